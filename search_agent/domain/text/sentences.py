"""Sentence bounds as offsets, so that a quote can be cut from a page's text unchanged."""

import re
from collections.abc import Iterator

import sentencex

from search_agent.domain.text.languages import base_language
from search_agent.domain.text.patterns import in_language
from search_agent.domain.text.terms import is_function_word

Span = tuple[int, int]

# The splitter slows down faster than its input grows, so it sees a long line through a window.
_WINDOW = 4000

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENDS_IN_ABBREVIATION = r"(?<![\w.])%abbreviations%\.\n|%runs_on%"
_ENDS_IN_SHORT_WORD = re.compile(r"(?<![\w.])(?:\w{1,4}\.)+$|(?<=\d)\w{1,4}\.$|[!?][\"”»)]*$")
_ITEM_NUMBER = re.compile(r"(?:[^\W\d]{1,12} )?\d{1,3}(?:\.\d{1,3})*\.\s*|(?:[A-Za-z]|[IVXivx]{2,5})\.\s*")
_LETTER_AND_DOT = re.compile(r"[A-Za-z_]\.\Z")
_LATIN_WORD = re.compile(r"[A-Za-z_]+")
_CLAUSE_MARKS = (r"[.!?;]\s|[。！？；]", r"[,:—–|]\s|[，、：]", r"\s")


def split_sentences(text: str, language: str, max_chars: int = 600) -> list[Span]:
    """Trimmed, non-empty spans of code points, each within one line and at most `max_chars` long."""
    language = base_language(language) if language.isascii() else "en"
    return [
        piece
        for line in _LINE.finditer(text)
        for sentence in _sentences(text, *line.span(), language)
        for piece in _cut(text, *sentence, max(1, max_chars))
    ]


def _sentences(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    may_part = not (line := text[start : end - 1]).isascii() or "." in line or "!" in line or "?" in line
    first = start
    for bound in _proposed_bounds(text, start, end, language) if may_part else ():
        before, after = text[max(start, bound - 24) : bound], text[bound : min(end, bound + 16)]
        is_number = start == first and _ITEM_NUMBER.fullmatch(text, start, bound)
        is_in_a_name = _is_in_a_dotted_name(before, after, language)
        if not (is_number or is_in_a_name) and not _continues(before.rstrip(), after.lstrip(), language):
            yield start, bound
            start = bound
    yield start, end


def _proposed_bounds(text: str, start: int, end: int, language: str) -> Iterator[int]:
    while start < end:
        stop = min(end, start + _WINDOW)
        window = _SURROGATE.sub("\ufffd", text[start:stop])
        found = sentencex.get_sentence_boundaries(language, window)
        bounds = sorted({start + s["start_index"] for s in found[1:] if 0 < s["start_index"] < len(window)})
        yield from bounds
        # The window's last sentence may be unfinished, so the next window starts with it.
        start = bounds[-1] if stop < end and bounds and bounds[-1] > start + _WINDOW // 2 else stop


def _is_in_a_dotted_name(before: str, after: str, language: str) -> bool:
    """As in "struct.Struct" and "non-U.S.", but not where a space was lost: "It ended.The next"."""
    word = _LATIN_WORD.match(after) if _LETTER_AND_DOT.search(before) else None
    return bool(word and (word[0].isupper() or not is_function_word(word[0].lower(), language)))


def _continues(before: str, after: str, language: str) -> bool:
    """Whether a proposed bound lies inside a sentence."""
    if after.startswith((",", ";", "，")):
        return True
    if in_language(_ENDS_IN_ABBREVIATION, language).search(f"{before}\n{after}"):
        return True
    # Only after a short word: documentation does start sentences with a lower-case identifier.
    return after.lstrip("(—– ")[:1].islower() and _ENDS_IN_SHORT_WORD.search(before) is not None


def _cut(text: str, start: int, end: int, max_chars: int) -> Iterator[Span]:
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        stop = end if end - start <= max_chars else _break_point(text, start, end, max_chars)
        yield start, start + len(text[start:stop].rstrip())
        start = stop


def _break_point(text: str, start: int, end: int, max_chars: int) -> int:
    limit = start + max_chars
    if end - limit <= max_chars and text[limit:end].isspace():
        return limit
    earliest = start + max_chars // 3
    for marks in _CLAUSE_MARKS:
        if ends := [mark.end() for mark in re.finditer(marks, text[earliest:limit])]:
            return earliest + ends[-1]
    return limit
