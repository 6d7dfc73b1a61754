"""Joins hard-wrapped lines, so that no sentence is split."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from search_agent.adapters.extract.lines import UNSPACED
from search_agent.domain.text.capitals import is_listed
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.numerals import number_word

LIST_MARK = re.compile(r"(?:[-*+–—]\s+|[•◦▪‣●■·☐☑☒\uf0b7]\s*)(?=\S)")
NUMBER_MARK = re.compile(r"(?:\d{1,3}[.)]|\(\d{1,3}\)|\[\d{1,3}\]|[a-z#][.)])\s+\S|\d{1,3}、")

_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(rf"({_WORD.pattern})[-‐]$")
_HYPHEN_BREAK = re.compile(r"\w{1,40}[-‐][ \t]*\n\s*\w+")


def is_unspaced(character: str) -> bool:
    return bool(_UNSPACED.match(character))


def display_width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_UNSPACED.findall(line))


class Unwrapper:
    """Tells a word broken at a line's end from a compound by how the document or a dictionary spells it.

    `hyphenated` says whether the format breaks words at all, which decides where the document does not.
    """

    def __init__(self, document: str, *, hyphenated: bool = True) -> None:
        self._document = document
        self._hyphenated = hyphenated

    def join(self, lines: Sequence[str]) -> str:
        parts: list[str] = []
        for line in filter(None, map(str.strip, lines)):
            if parts:
                parts[-1] = self._ready_for(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def _ready_for(self, line: str, following: str) -> str:
        if line.endswith("\xad") or is_unspaced(line[-1]) or is_unspaced(following[0]):
            return line
        if line[-1] not in "-‐" or not line[-2:-1].isalnum():
            return line + " "
        head, tail = _BROKEN_WORD.search(line[-60:]), _WORD.match(following)
        if tail and tail[0] in ("and", "or"):  # "pre- and post-war"
            return line + " "
        return line[:-1] if head and tail and self._is_one_word(head[1], tail[0]) else line

    def _is_one_word(self, head: str, tail: str) -> bool:
        changes_case, is_name = tail[0].isupper() != head[-1].isupper(), head[0].isupper()
        is_chain = "-" in head + tail
        head, tail = head.lower().rpartition("-")[2], tail.lower().partition("-")[0]
        if f"{head}-{tail}" in self._words:
            return False
        if head + tail in self._words:
            return True
        if not self._hyphenated or changes_case or len(head) == 1:
            return False
        if number_word(head, self._language) and number_word(tail, self._language):
            return bool(number_word(head + tail, self._language)) and self._is_known(head + tail)
        if self._is_known(head + tail):
            return True
        are_words = all(
            part in self._words or (not is_name and self._is_known(part)) for part in (head, tail)
        )
        return not (is_chain or (are_words and len(tail) > 2))

    def _is_known(self, word: str) -> bool:
        return is_listed(word, self._language) or is_listed(word.removesuffix("s"), self._language)

    @cached_property
    def _language(self) -> str:
        return detect_language(self._document)

    @cached_property
    def _words(self) -> set[str]:
        """The words of the document, the parts of its compounds, and each pair of such parts."""
        words: set[str] = set()
        for word in set(_WORD.findall(_HYPHEN_BREAK.sub(" ", self._document).lower())):
            parts = word.split("-")
            words.update(parts, map("-".join, pairwise(parts)))
        return words
