"""The dates and quantities of a text, and whether two short answers are the same answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from search_agent.domain.text.dates import PartialDate, find_named_dates, without_dates
from search_agent.domain.text.languages import base_language, listed, record_of
from search_agent.domain.text.languages.scripts import CJK, CYRILLIC
from search_agent.domain.text.names import initials, name_forms, words_of
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.patterns import in_language
from search_agent.domain.text.quantity import CURRENCIES, DURATIONS, Quantity, same_unit, units_named
from search_agent.domain.text.terms import fold, fold_in_place, is_function_word, stem

LABEL = re.compile(r"\b[A-Z]\d+\b(?![.,]\d)")
"""Such as Q4 or A380, which are names, and no rounding of 4.2 or 380."""

_MORE_YEARS = r"(?:,? %numerals.or_and %?[12]\d{3}(?![.,]?\d))+"


@dataclass(frozen=True)
class Figures:
    text: str
    language: str
    dates: list[PartialDate]
    quantities: list[Quantity]
    """Those outside the dates."""

    @cached_property
    def folded(self) -> str:
        return fold_in_place(self.text)

    @cached_property
    def rest(self) -> str:
        """The text with a 0 for each date and measure, whose capitals ("May", "GB") are no names."""
        characters = list(self.text)
        measured = [q for q in self.quantities if q.unit or not (q.digits or q.incidental)]
        for start, end in [(q.start, q.end) for q in measured] + [(d.start, d.end) for d in self.dates]:
            characters[start:end] = " 0".rjust(end - start)[-(end - start) :]
        return "".join(characters)

    @cached_property
    def years(self) -> set[int]:
        lone = {int(quantity.value) for quantity in self.quantities if quantity.is_year}
        return lone | {found.year for found in self.dates if found.year}

    @cached_property
    def _shared_units(self) -> set[str]:
        """Those of a table's header, and measures, which a text names once for several numbers."""
        measures = {quantity.unit for quantity in self.quantities} - CURRENCIES - {"%"}
        doubtful = record_of(self.language).units.doubtful.items()
        measures |= {unit for unit, word in doubtful if re.search(rf"\b(?:{word})\b", self.folded)}
        return measures | units_named(fold_in_place(self.rest), self.language)

    @cached_property
    def _words(self) -> set[str]:
        return {word for word in words_of(self.text) if not word.islower()}

    @cached_property
    def _repeated_dates(self) -> list[PartialDate]:
        """ "June 30, 2023 and 2022" names that day of both years."""
        more = in_language(_MORE_YEARS, self.language)
        lists = ((one, more.match(self.folded, one.end)) for one in self.dates if one.year)
        return [
            replace(one, year=int(year))
            for one, years in lists
            if years
            for year in re.findall(r"\d+", years[0])
        ]

    @property
    def is_partly_read(self) -> bool:
        """Then its words for months and units may have gone unrecognised."""
        return bool(record_of(self.language).unread)

    @property
    def asserted(self) -> list[Quantity]:
        """The quantities that need evidence: "one" does only as a whole answer."""
        whole = len(self.text.strip(" \n.。"))
        return [q for q in self.quantities if not q.incidental or q.end - q.start == whole]

    def holds_date(self, stated: PartialDate, statement: "Figures") -> bool:
        # A lone "May" may be the person that this text speaks of.
        if statement.text[stated.start : stated.end] in self._words:
            return True
        if any(stated.follows_from(found) for found in (*self.dates, *self._repeated_dates)):
            return True
        if stated.year is not None and stated.year not in self.years:
            return False
        if self.is_partly_read and not self.dates:
            return stated.day is None or any(quantity.value == stated.day for quantity in self.quantities)
        # The year is often given once, in a heading or at the end of a range.
        return any(
            found.year is None and replace(stated, year=None).follows_from(found) for found in self.dates
        )

    def allows(self, unit: str) -> bool:
        """Whether a number without a unit here may have this one. "Aged 66" needs no "years"."""
        if not unit or unit in DURATIONS or (self.is_partly_read and unit != "%"):
            return True
        return any(same_unit(unit, named) for named in self._shared_units)


# One quote is held against many statements.
@lru_cache(maxsize=256)
def read_figures(text: str, language: str) -> Figures:
    dates = find_named_dates(text, language)
    return Figures(
        text, base_language(language), dates, find_quantities(without_dates(text, dates), language)
    )


_T = TypeVar("_T")

_LONGEST_ANSWER = 300
_SAME_SPELLING = 0.8
_LATIN_OF = dict(zip(
    "абвгдежзийклмнопрстуфхцчшщъыьэюя",
    [*"abvgde", "zh", *"ziiklmnoprstuf", "h", "ts", "ch", "sh", "sh", "", "i", "", "e", "u", "ia"],
    strict=True,
))  # fmt: skip


class _Answer(NamedTuple):
    dates: list[PartialDate]
    quantities: list[Quantity]
    words: list[str]
    """What is left beside the dates and the quantities."""
    han: str
    language: str


def same_value(a: str, b: str, language_a: str, language_b: str | None = None) -> bool:
    """One may be less exact than the other: a surname, a month, a rounded figure."""
    language_a, language_b = base_language(language_a), base_language(language_b or language_a)
    if fold(a).split() == fold(b).split() and (language_a == language_b or not re.search(r"\d[.,]\d{3}", a)):
        return True
    if max(len(a), len(b)) > _LONGEST_ANSWER:
        return False
    first, second = _read(a, language_a), _read(b, language_b)
    if _is_negated(a, language_a) != _is_negated(b, language_b):
        return False
    if _may_be_one_day(first, second):
        return True
    ours, theirs = (set(LABEL.findall(text)) for text in (a, b))
    return (ours <= theirs and _is_within(first, second)) or (theirs <= ours and _is_within(second, first))


def _read(text: str, language: str) -> _Answer:
    dates = find_named_dates(text, language)
    text = without_dates(text, dates)
    found = find_quantities(text, language)
    firm = [quantity for quantity in found if not quantity.incidental]
    # "One" is a number in "one" and "one goal"; the VIII of "Henry VIII" is one always.
    one_counts = record_of(language).numerals.one_counts
    quantities = firm or [
        q for q in found if q.ordinal or (q.start == 0 and (q.end == len(text) or one_counts))
    ]
    for quantity in quantities:
        text = text[: quantity.start] + "\0" * (quantity.end - quantity.start) + text[quantity.end :]
    words = [word for word in words_of(text) if word.isupper() or not is_function_word(fold(word), language)]
    words = [word for word in words if word != "s"] + re.findall(r"(?<=\w)(?:\+\+|#)", text)
    return _Answer(dates, quantities, words, "".join(re.findall(f"[{CJK}]", text)), language)


def _may_be_one_day(first: _Answer, second: _Answer) -> bool:
    """Each gives a part that the other leaves out, as "April 1793" and "6 April" do."""
    if any(len(one.dates) != 1 or one.quantities or one.words for one in (first, second)):
        return False
    pairs = [(a, b) for a, b in zip(first.dates[0].parts, second.dates[0].parts, strict=True) if a and b]
    return bool(pairs) and all(a == b for a, b in pairs)


def _is_negated(text: str, language: str) -> bool:
    return bool(in_language(r"\s*%questions.negated %", language).match(f"{fold(text)} "))


def _is_within(short: _Answer, full: _Answer) -> bool:
    """Whether the full answer says all that the short one does."""
    if not (short.dates or short.quantities):
        return _has_words(short, full) and not (full.dates and not full.words)
    years = [Quantity.of_year(found.year) for found in full.dates if found.year]
    if not _each_follows(short.dates, full.dates, PartialDate.follows_from):
        return False
    if not _each_follows(short.quantities, full.quantities + years, _same_quantity):
        return False
    if len(short.quantities) == 1 < len(full.quantities) and len({q.unit for q in full.quantities}) == 1:
        return False  # one end of a range is not the range
    # "Apollo 11" is not "Gemini 11", but "128 entries" is "128 items".
    ours, theirs = (
        answer._replace(words=[w for w in answer.words if not w.islower()], han="")
        for answer in (short, full)
    )
    if short.language != full.language or not (ours.words and theirs.words):
        return True
    return _has_words(ours, theirs) or _has_words(theirs, ours)


def _each_follows(ours: Sequence[_T], theirs: Sequence[_T], follows: Callable[[_T, _T], bool]) -> bool:
    return all(any(follows(one, other) for other in theirs) for one in ours)


def _same_quantity(short: Quantity, full: Quantity) -> bool:
    # With nothing around them, 3.1 and 3.11 may well be versions.
    if all(re.fullmatch(r"\d{1,2}\.\d{1,2}", q.digits) and not (q.unit or q.hedge) for q in (short, full)):
        return short.digits == full.digits
    return short.follows_from(full)


def _has_words(short: _Answer, full: _Answer) -> bool:
    if short.han:
        return short.han in full.han and (len(short.han) > 1 or short.han == full.han)
    if not short.words:
        return False
    first, *others = short.words
    if not others and len(first) > 1 and first.isupper() and fold(first) == initials(" ".join(full.words)):
        return True
    ours, theirs = ([word for word in answer.words if len(word) == 1] for answer in (short, full))
    if ours and theirs and ours != theirs:  # George W. Bush and George H. W. Bush
        return False
    extra = {fold(word) for word in full.words} - {fold(word) for word in short.words}
    if len(full.words) > len(short.words) and extra & {
        *listed("names.distinguishing", full.language),
        "++",
        "#",
    }:
        return False
    return _each_follows(
        short.words,
        full.words,
        lambda a, b: _same_word(a, b, short.language, full.language, len(short.words) > 1),
    )


def _same_word(a: str, b: str, language_a: str, language_b: str, may_be_initial: bool) -> bool:
    if may_be_initial and min(len(a), len(b)) == 1:
        return fold(a)[:1] == fold(b)[:1]
    if name_forms(a, language_a) & name_forms(b, language_b):
        return True
    if a.islower() or b.islower():
        return stem(fold(a), language_a) == stem(fold(b), language_b)
    if bool(re.match(f"[{CYRILLIC}]", a)) == bool(re.match(f"[{CYRILLIC}]", b)):
        return False
    return SequenceMatcher(None, _by_sound(a), _by_sound(b)).ratio() >= _SAME_SPELLING


def _by_sound(word: str) -> str:
    """A rough Latin spelling in which Кюри meets Curie."""
    latin = "".join(_LATIN_OF.get(letter, letter) for letter in fold(word))
    for written, sound in (
        ("ph", "f"),
        ("th", "t"),
        ("c(?!h)|q", "k"),
        ("w", "v"),
        ("[yj]", "i"),
        (r"(.)\1", r"\1"),
    ):
        latin = re.sub(written, sound, latin)
    return latin
