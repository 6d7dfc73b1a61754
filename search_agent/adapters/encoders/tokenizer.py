"""Text to token ids and pairs of texts to a model's input, from a tokenizer in any of its published forms."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from search_agent.adapters.encoders.config import DamagedFile, Files, UnusableModel

_WHITESPACE = re.compile(r"\s+")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")

Spec = dict[str, Any]


@dataclass(frozen=True)
class Pair:
    ids: list[int]
    segments: list[int]
    second_at: int
    """Where in `ids` the second text begins."""


class PairTokenizer:
    def __init__(self, path: Path, *, max_tokens: int) -> None:
        spec = Tokenizer.from_file(path)
        if spec.post_processor is None:
            raise UnusableModel("its tokenizer does not say how to join two texts")
        templates = json.loads(spec.post_processor.__getstate__())
        self._template, self._single_template = templates["pair"], templates["single"]
        self._compiled = spec.compile()
        self.room = max_tokens - sum(len(part.get("ids", ())) for part in self._template)
        """How many tokens the two texts of a pair can have together."""

    def encode(self, text: str) -> list[int]:
        """Any whitespace is one space: to byte-level BPE, a word after a line break is another word."""
        plain = _WHITESPACE.sub(" ", _LONE_SURROGATE.sub("\ufffd", text))
        return self._compiled.encode(plain, add_special_tokens=False, encode_special_tokens=True).ids

    def decode(self, token: int) -> str:
        return self._compiled.decode([token])

    def pair(self, first: str, second: str) -> Pair:
        """What does not fit is cut from the end of the longer text."""
        first_ids, second_ids = self.encode(first.strip()), self.encode(second.strip())
        first_ids = first_ids[: max(self.room // 2, self.room - len(second_ids))]
        return self.join(first_ids, second_ids[: self.room - len(first_ids)])

    def single(self, text: str, max_tokens: int) -> Pair:
        """One text alone, cut at its end."""
        tokens = self.encode(text.strip())[: min(max_tokens, self.room)]
        ids = [token for part in self._single_template for token in part.get("ids", tokens)]
        return Pair(ids, [0] * len(ids), len(ids))

    def join(self, first: Sequence[int], second: Sequence[int]) -> Pair:
        ids: list[int] = []
        segments: list[int] = []
        second_at = 0
        for part in self._template:
            if part.get("seq") == "B":
                second_at = len(ids)
            tokens = part["ids"] if "ids" in part else {"A": first, "B": second}[part["seq"]]
            ids += tokens
            segments += [part.get("type_id", 0)] * len(tokens)
        return Pair(ids, segments, second_at)


def tokenizer_json(files: Files) -> str:
    if "tokenizer.json" in files:
        spec = _json(files["tokenizer.json"])
    elif "vocab.json" in files:
        spec = _byte_level_bpe(files["vocab.json"], files["merges.txt"])
    else:
        spec = _word_piece(files["vocab.txt"], files["tokenizer_config.json"])
    _hide_special_tokens(spec)
    return Tokenizer.from_str(json.dumps(spec | {"padding": None, "truncation": None})).to_str()


def _hide_special_tokens(spec: Spec) -> None:
    """Make sure that no text, such as "[SEP]" in a page, can spell a special token.

    `encode_special_tokens` is not enough: a Unigram model has them among its ordinary pieces too. There
    they get a space in their name, which no input still has by the time it reaches the model.
    """
    if spec["model"].get("type") != "Unigram":
        return
    special = {token["content"] for token in spec["added_tokens"] if token["special"]}
    for piece in spec["model"]["vocab"]:
        if piece[0] in special:
            piece[0] = f"special {piece[0]}"
    for token in spec["added_tokens"]:
        if token["special"]:
            token["content"] = f"special {token['content']}"


def _byte_level_bpe(vocabulary_file: Path, merges_file: Path) -> Spec:
    vocabulary = _json(vocabulary_file)
    merges = [line.split(" ") for line in _lines(merges_file) if line and not line.startswith("#version")]
    options = {"add_prefix_space": False, "trim_offsets": True}
    ends = {"cls": ["<s>", vocabulary["<s>"]], "sep": ["</s>", vocabulary["</s>"]]}
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "ByteLevel", **options},
        "post_processor": {"type": "RobertaProcessing", **ends, **options},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges},
    }


def _word_piece(vocabulary_file: Path, options_file: Path) -> Spec:
    vocabulary = {token: index for index, token in enumerate(_lines(vocabulary_file))}
    options = _json(options_file)
    ends = {"cls": ["[CLS]", vocabulary["[CLS]"]], "sep": ["[SEP]", vocabulary["[SEP]"]]}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": options.get("tokenize_chinese_chars", True),
            "strip_accents": options.get("strip_accents"),
            "lowercase": options.get("do_lower_case", True),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", **ends},
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }


def _json(path: Path) -> Spec:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise DamagedFile(path) from error


def _lines(path: Path) -> list[str]:
    try:
        # Not `splitlines`: characters such as U+2028 can be tokens.
        return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    except UnicodeDecodeError as error:
        raise DamagedFile(path) from error
