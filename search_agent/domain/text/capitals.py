"""The names that a statement asserts. Where any word would have a capital, an ordinary word is none."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from search_agent.domain.text.languages import listed, record_of
from search_agent.domain.text.languages.scripts import LETTER
from search_agent.domain.text.names import name_forms, name_spans, words_of
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.patterns import deferred, in_language
from search_agent.domain.text.terms import fold, fold_in_place, is_function_word, stem

_OPENS = deferred(r"(?:^|[.!?:;\n。！？|•“«\"(—]|\s[-*–]\s)[\s*_#>\0-]*$")
_LABEL = deferred(r"(?:^|(?<=[.!?;\n]) )(?:[^\s:.,;]+ ){0,4}[^\s:.,;]+(?=\s?:\**\s| [—–] )")
_ITEM_NUMBER = (
    r"(?:^|(?<=[.!?:;] ))\W{0,3}%names.numbered %(\d{1,2})(?=[* ]*[:.)]\**\s| [—–-] )"
    r"|^(\d{1,2})(?=\) |\. [^\W\d])"
)
_OPENING_WORD = deferred(r"(?:^|(?<=[.!?:;] ))\w+(?=, )")
_AMPERSAND = deferred(r"(?<=[A-Z])&[A-Z]{1,2}\b")
_SHORTEST_ROOT = 4
_LOOK_BACK = 12
_WORDS_OF_A_TITLE = 4


class StatedName(NamedTuple):
    start: int
    end: int
    rest: str = ""
    """Without its first word, if that may be an ordinary one: "Python" of "Packaging Python"."""


def stated_names(text: str, language: str, pages: Sequence[str], *, bare: bool) -> Iterator[StatedName]:
    """A `bare` answer may well be a name of ordinary words, as "General Motors" is."""
    spans = name_spans(text, language, bare=bare)
    words = _Words(language, pages)
    labels = [label.span() for label in _LABEL.finditer(text)] if spans else []
    is_title = not bare and _is_in_title_case(text, language)
    for start, end in spans:
        # "SG&A" is one word.
        end = joined.end() if (joined := _AMPERSAND.match(text, end)) else end
        name = text[start:end]
        if not bare and all(map(words.is_a_noun, name.split())):
            continue
        label = next((text[a:b] for a, b in labels if a <= start and end <= b), "")
        if is_title or label:
            others = [word for word in re.finditer(f"{LETTER}+", name) if not words.fits_a_label(word[0])]
            # With no list of its own to tell by, one word before a colon is taken for a label.
            is_plain = words_of(label) == [name] and name.istitle() and not _own_list(language)
            if others and not is_plain:
                yield StatedName(start + others[0].start(), start + others[-1].end())
            continue
        first, _, rest = name.partition(" ")
        opens = not bare and first[1:].islower() and _OPENS.search(text, max(0, start - _LOOK_BACK), start)
        if rest and fold(first).rstrip(".") in listed("names.roles", language):
            yield StatedName(end - len(rest), end)
        elif not (opens and all(words.is_ordinary(word) for word in words_of(first))):
            yield StatedName(start, end)
        elif rest:
            yield StatedName(start, end, "" if fold(first) in listed("names.distinguishing") else rest)


def without_item_numbers(text: str, language: str) -> str:
    """ "Step 2:", "2." and "Third," give the order of a list, and count nothing."""
    spans = [
        one.span(one.lastindex or 0)
        for one in in_language(_ITEM_NUMBER, language).finditer(fold_in_place(text))
    ]
    # In German, "2. Mai" is a date.
    spans = [
        span
        for span in spans
        if span[0] or text[span[1]] == ")" or not record_of(language).numerals.decimal_comma
    ]
    for word in _OPENING_WORD.finditer(text):
        if word[0].isalpha() and any(one.ordinal for one in find_quantities(word[0], language)):
            spans.append(word.span())
    for start, end in spans:
        text = text[:start] + "\0" * (end - start) + text[end:]
    return text


def _is_in_title_case(text: str, language: str) -> bool:
    words = [word for word in words_of(text) if not is_function_word(fold(word), language)]
    return len(words) >= _WORDS_OF_A_TITLE and not any(map(str.islower, words)) and not text.endswith(".")


class _Words(NamedTuple):
    """Tells whether a word is an ordinary one, by its language's list and by how its pages write it."""

    language: str
    pages: Sequence[str]

    def is_ordinary(self, word: str) -> bool:
        folded, listed_words = fold(word), _own_list(self.language) or _list_of("others")
        if is_function_word(folded, self.language) or folded in listed_words:
            return True
        if folded.title() in listed_words:
            return False
        # The list has few of the forms of an inflected word.
        roots = (root for root in name_forms(word, self.language) if len(root) >= _SHORTEST_ROOT)
        return (
            not _own_list(self.language) and not listed_words.isdisjoint(roots)
        ) or self._is_plain_on_a_page(word)

    def fits_a_label(self, word: str) -> bool:
        return self.is_ordinary(word) or fold(word).title() in _own_list(self.language)

    def is_a_noun(self, word: str) -> bool:
        """Where every noun has a capital, an article tells it from a name."""
        names = record_of(self.language).names
        if not (names.capitalises_nouns and word.istitle() and word.isalpha()):
            return False
        noun = re.compile(rf"\b(?i:{'|'.join(names.articles.split())}) {word}\w{{0,2}}\b(?! [A-ZÄÖÜ])")
        return any(word in page and noun.search(page) for page in self.pages)

    def _is_plain_on_a_page(self, word: str) -> bool:
        root = word[: max(len(stem(fold(word), self.language)), _SHORTEST_ROOT)].lower()
        plain, capital = (
            re.compile(rf" (?<=[\w,] ){form}{LETTER}{{0,{len(word) - len(root) + 2}}}[ ,]")
            for form in (root, root.title())
        )
        return any(len(plain.findall(page)) > len(capital.findall(page)) for page in self.pages)


def is_listed(word: str, language: str) -> bool:
    """Whether it is a common word of the language, as far as the lists know."""
    folded, listed_words = fold(word), _own_list(language) or _list_of("others")
    return folded in listed_words or folded.title() in listed_words or is_function_word(folded, language)


def _own_list(language: str) -> frozenset[str]:
    return _list_of(language) if language.isalpha() else frozenset()


@lru_cache(maxsize=32)
def _list_of(name: str) -> frozenset[str]:
    """`scripts/list_ordinary_words.py` writes them. A word with a capital is often a name too."""
    file = files("search_agent.domain.text.languages") / f"{name}_ordinary.txt"
    lines = file.read_text("utf-8").splitlines() if file.is_file() else []
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
