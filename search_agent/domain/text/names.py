"""Names are capitalised words. Scripts without capitals show only the Latin names inside them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from search_agent.domain.text.calendar_words import month_names
from search_agent.domain.text.function_words import word_set
from search_agent.domain.text.language import base_language
from search_agent.domain.text.number_words import number_words
from search_agent.domain.text.ordinary_words import (
    has_ordinary_ending,
    is_listed,
    is_ordinary_before,
    knows_ordinary_words,
)
from search_agent.domain.text.patterns import deferred
from search_agent.domain.text.scripts import LETTER
from search_agent.domain.text.terms import fold, is_function_word

_LETTERS = rf"{LETTER}(?:{LETTER}|[\u0300-\u036f\u00ad]){{0,63}}+"
_WORD = deferred(
    rf"(?:{LETTER}\.){{2,8}}|{_LETTERS}(?:(?:-|['’](?!s\b)|\d{{1,4}}){_LETTERS}){{0,4}}+\d{{0,4}}"
)
_PIECE = deferred(rf"(?:{LETTER}\.){{2,8}}|{_LETTERS}")
_PARTICLES = word_set("of de da do dos das del della di du la le van von der den bin ibn al фон де ван")
_GERMAN_ARTICLES = word_set("das der den")
_TITLES = word_set("mr mrs ms dr prof st sr sra dra jr mt")
_OPENING = deferred(r"[.!?:;\n。！？|•“«\"(—]|(?:^|\s)[-*–]\s")


def find_names(text: str, language: str) -> list[str]:
    """Each name once, as written, with its words joined: "Marie Curie", "Bank of England"."""
    return list(dict.fromkeys(text[start:end] for start, end in name_spans(text, language)))


def name_spans(text: str, language: str, *, bare: bool = False) -> list[tuple[int, int]]:
    """In a `bare` answer the first word is a name unless it is a well-known ordinary word."""
    language = base_language(language)
    words = list(_WORD.finditer(text))
    spans: list[tuple[int, int]] = []
    for start, end in _capitalised(text, words, language, bare):
        if spans and _joins(text, *spans[-1], start, language):
            start = spans.pop()[0]
        spans.append((start, end))
    if language == "de" and not bare:  # every German noun has a capital
        spans = [
            (start, end) for start, end in spans if not text[start:end].isalpha() or text[start:end].isupper()
        ]
    return [(start, end) for start, end in spans if end - start > 1]


def name_words(name: str) -> list[str]:
    """The capitalised words of a name, without titles such as "Dr"."""
    return [word for word in words_of(name) if not word.islower() and fold(word) not in _TITLES]


def words_of(text: str) -> list[str]:
    return [word.replace(".", "") for word in _PIECE.findall(text)]


def initials(name: str) -> str:
    return "".join(fold(word[0]) for word in name_words(name))


def _capitalised(
    text: str, words: list[re.Match[str]], language: str, bare: bool
) -> Iterator[tuple[int, int]]:
    gaps = [text[a.end() : b.start()] for a, b in pairwise(words)]
    opens = [not any(map(str.isdecimal, text[: words[0].start()]))] if words else []
    opens += [
        bool(_OPENING.search(gap))
        and not gap.rstrip()[-1:].isdecimal()
        and not _is_abbreviation(word[0], gap)
        for word, gap in zip(words, gaps, strict=False)
    ]
    inside = {word[0] for word, first in zip(words, opens, strict=True) if not first}
    shouted = text.isupper() and len(words) > 3
    for index, word in enumerate(words):
        written, folded = word[0], fold(word[0])
        if written == written.lower() or written == "I" or written.startswith(("I'", "I’")):
            continue
        following = words[index + 1][0] if index < len(gaps) and gaps[index] == " " else ""
        if shouted or (opens[index] and written[1:] == written[1:].lower() and written not in inside):
            if _is_ordinary(written, following, language, bare):
                continue
        elif written.istitle() and _is_plain_month(folded, following):
            continue
        yield word.span()


def _is_ordinary(written: str, following: str, language: str, bare: bool) -> bool:
    """Whether a sentence's first word is no name."""
    word = fold(written)
    head = re.split("[-'’]", word)[0]
    if is_function_word(word, language) or head in number_words(language) or _is_plain_month(word, following):
        return True
    if not knows_ordinary_words(language):
        return not (bare or following[:1].isupper()) and language not in ("zh", "ja", "ko")
    if word in ("new", "новая", "nova", "nueva") and following[:1].isupper():
        return False
    if is_listed(word, language) or (len(head) > 2 and is_listed(head, language)):
        return True
    return not bare and (
        has_ordinary_ending(word, language) or is_ordinary_before(written, following, language)
    )


def _is_plain_month(word: str, following: str) -> bool:
    """A month that can be nothing else; May, April and August may be people."""
    return month_names("en").get(word) in (1, 2, 7, 9, 10, 11, 12) and not following[:1].isupper()


def _is_abbreviation(word: str, gap: str) -> bool:
    return gap.strip() == "." and ((len(word) == 1 and word.isupper()) or word.lower() in _TITLES)


def _joins(text: str, start: int, end: int, following: int, language: str) -> bool:
    gap = text[end:following]
    if len(gap) > 12 or "\n" in gap:
        return False
    if _is_abbreviation(re.split(r"[\s.]", text[max(start, end - 6) : end])[-1], gap):
        return True
    particles = _PARTICLES - _GERMAN_ARTICLES if language == "de" else _PARTICLES
    return gap[:1].isspace() and gap[-1].isspace() and particles.issuperset(gap.split())
