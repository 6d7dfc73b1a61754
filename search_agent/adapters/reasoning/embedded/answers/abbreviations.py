"""The abbreviations that a page defines, as in "reactive oxygen species (ROS)". The models lack them.

The long form is found by the method of Schwartz and Hearst.
"""

import re
from functools import lru_cache

from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.sentences import Span, split_sentences

_DEFINED = re.compile(r" \((?=[\w-]*[A-Z][\w-]*[A-Z])([\w-]{2,10})\)")
_CLAUSE_START = re.compile(r".*[\n(),;:.]", re.DOTALL)
_CHARS_AROUND = 400


def in_its_words(question: str, passage: Passage) -> str:
    """The question with the abbreviation where the passage has only that, and the question the long form."""
    text = passage.page.text
    for short, (start, end) in _defined_in(text).items():
        if short in passage.text and short not in question:
            long = re.compile(rf"\b{re.escape(text[start:end].removesuffix('s'))}s?\b", re.IGNORECASE)
            question = question if long.search(passage.text) else long.sub(short, question)
    return question


def definition_of(short: str, quote: Quote) -> tuple[str, Quote] | None:
    """Its long form on the quote's page, with the sentence that gives it."""
    text = quote.page.text
    if not (span := _defined_in(text).get(short.removesuffix("s"))):
        return None
    first = max(text.rfind("\n", 0, span[0]) + 1, span[0] - _CHARS_AROUND)
    sentences = split_sentences(text[first : span[1] + _CHARS_AROUND], quote.language)
    start, end = next((first + a, first + b) for a, b in sentences if first + b >= span[1])
    sentence = Quote(page=quote.page, start=min(start, span[0]), end=end, language=quote.language)
    return text[span[0] : span[1]], sentence


@lru_cache(maxsize=32)
def _defined_in(text: str) -> dict[str, Span]:
    found: dict[str, Span] = {}
    for match in _DEFINED.finditer(text):
        short, end = match[1].removesuffix("s"), match.start()
        if short not in found and (long := _long_form(short, text[max(0, end - _CHARS_AROUND) : end])):
            found[short] = end - len(long), end
    return found


def _long_form(short: str, before: str) -> str:
    """The fewest last words that have its letters in order, and begin with its first."""
    words = _CLAUSE_START.sub("", before).split(" ")[-min(len(short) + 5, 2 * len(short)) :]
    letters = "".join(filter(str.isalnum, short))
    forms = (" ".join(words[at:]) for at in reversed(range(len(words))))
    return next((one for one in forms if short not in one and _spells(letters, one)), "")


def _spells(letters: str, words: str) -> bool:
    rest = iter(words.lower())
    return words[:1].lower() == letters[0].lower() and all(one in rest for one in letters.lower())
