"""Which files a model must have, what its `config.json` says, and whether it can do the job at hand."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, PositiveInt, ValidationError

Role = Literal["ranker", "reader", "entailment", "embedder"]
Files = dict[str, Path]

ENTAILMENT_LABELS = ("entailment", "neutral", "contradiction")
_TOKENIZER_FORMS = (("tokenizer.json",), ("vocab.json", "merges.txt"), ("vocab.txt", "tokenizer_config.json"))


class UnusableModel(Exception):
    """The message completes "Cannot use the model NAME: ..."."""

    def __init__(self, reason: str, remedy: str = "choose another model") -> None:
        super().__init__(f"{reason}; {remedy}")


class DamagedFile(UnusableModel):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged", "replace it")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def files_in(folder: Path) -> Files:
    return {file: folder / file for file in needed_files(lambda file: (folder / file).is_file())}


def needed_files(exists: Callable[[str], bool]) -> list[str]:
    for file in ("config.json", "model.safetensors"):
        if not exists(file):
            raise UnusableModel(f"it has no {file}")
    for form in _TOKENIZER_FORMS:
        if all(map(exists, form)):
            return ["config.json", *form, "model.safetensors"]
    raise UnusableModel(f"it has no {', nor '.join(' with '.join(form) for form in _TOKENIZER_FORMS)}")


class ModelConfig(BaseModel, frozen=True, protected_namespaces=()):
    """The names and defaults are those of `transformers`; a `Literal` lists what the graph implements."""

    model_type: Literal["bert", "roberta", "xlm-roberta", "deberta-v2"]
    architectures: tuple[str, ...] = ()
    id2label: dict[int, str] = {0: "LABEL_0", 1: "LABEL_1"}
    vocab_size: PositiveInt
    hidden_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    max_position_embeddings: PositiveInt
    type_vocab_size: int
    layer_norm_eps: float = 1e-12
    pad_token_id: int = 1
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False

    # DeBERTa only.
    relative_attention: bool = False
    position_biased_input: bool = True
    share_att_key: bool = False
    norm_rel_ebd: str = "none"
    pos_att_type: tuple[str, ...] | str | None = None
    position_buckets: int = -1
    max_relative_positions: int = -1
    conv_kernel_size: Literal[0] = 0
    pooler_hidden_act: Literal["gelu"] = "gelu"

    @classmethod
    def read(cls, path: Path, role: Role) -> Self:
        try:
            config = cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            if error.errors()[0]["type"] == "json_invalid":
                raise DamagedFile(path) from error
            raise UnusableModel(_describe(error)) from error
        if config.family == "deberta" and not config._is_deberta_v3():
            raise UnusableModel("its architecture is not supported (of DeBERTa, only v3 is)")
        config._check_head(role)
        return config

    @property
    def family(self) -> str:
        return {"xlm-roberta": "roberta", "deberta-v2": "deberta"}.get(self.model_type, self.model_type)

    @property
    def is_bare(self) -> bool:
        """Whether it has no head, as models of sentence embeddings are published."""
        return any(name.endswith("Model") for name in self.architectures)

    @property
    def prefix(self) -> str:
        """Of the names of the encoder's weights."""
        return "" if self.is_bare else f"{self.family}."

    @property
    def first_position(self) -> int:
        return self.pad_token_id + 1 if self.family == "roberta" else 0

    @property
    def max_tokens(self) -> int:
        # The cost of attention grows with the square of the length.
        return min(self.max_position_embeddings - self.first_position, 512)

    @property
    def labels(self) -> list[str]:
        return [label.lower() for _, label in sorted(self.id2label.items())]

    @property
    def finds_spans(self) -> bool:
        return self._has_head("ForQuestionAnswering")

    def _has_head(self, suffix: str) -> bool:
        return any(name.endswith(suffix) for name in self.architectures)

    def _is_deberta_v3(self) -> bool:
        return (
            self.relative_attention
            and self.share_att_key
            and not self.position_biased_input
            and self.norm_rel_ebd == "layer_norm"
            and self.position_buckets > 0
            and all(term in (self.pos_att_type or ()) for term in ("c2p", "p2c"))
        )

    def _check_head(self, role: Role) -> None:
        classifies = self._has_head("ForSequenceClassification")
        if role == "reader" and not self.finds_spans:
            raise UnusableModel("a reader needs a question-answering head")
        if role == "embedder" and (not self.is_bare or self.family == "deberta"):
            raise UnusableModel("an embedding model must be a BERT, RoBERTa or XLM-R without a head")
        if role == "ranker" and not (classifies and len(self.labels) == 1):
            raise UnusableModel("a ranker needs a sequence-classification head with one output")
        if role == "entailment" and not (classifies and sorted(self.labels) == sorted(ENTAILMENT_LABELS)):
            raise UnusableModel(f"an entailment model needs the labels {', '.join(ENTAILMENT_LABELS)}")


def _describe(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    if problem["type"] == "literal_error":
        expected = problem["ctx"]["expected"]
        return f"its architecture is not supported ({field} is {problem['input']!r}, not {expected})"
    return f"its config.json is not valid ({field or 'the file'}: {problem['msg']})"
