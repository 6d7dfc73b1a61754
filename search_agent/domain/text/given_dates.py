"""Dates that a user gave win over the clock: "last year (2022)", "as of March 2021, last month"."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice

from search_agent.domain.text.dates import PartialDate, find_named_dates, without_dates
from search_agent.domain.text.patterns import deferred, in_own_language
from search_agent.domain.text.relative_dates import Reckoning, ResolvedQuestion, resolve_relative_dates
from search_agent.domain.text.terms import fold_in_place

# In the patterns, \0 is a date that has been blanked out.
_YEAR_OR_ITS_PART = deferred(
    r"(?<![\d.,$€£])(?:fy ?)?(?P<year>1[89]\d\d|2[01]\d\d)(?:[-–/]\d\d)?(?!\d|[.,]\d)(?:[qh][1-4]\b)?"
    r"|\b(?:[qh][1-4]|fy ?\d\d)\b"
)
_DATE = r"\x00++(?:[ /]\x00++){0,2}(?:\s?(?:%calendar.after_year%)(?!\w)|年)?"
_PAUSE = r"[\s,，、:：=–—-]*"
_WORDS = r"(?:[\w']{1,12} )"
_RANGE = rf"{_DATE}(?:\s?[-–—~〜至到]\s?|から| {_WORDS}){_DATE}"
_AFTER = (
    r"(?:(?:'s|的|の) ?\w{1,15})?\s*[(（\[][^)）\]\x00]{0,30}\x00"
    rf"|{_PAUSE}%<relative.that_is%{_PAUSE}{_WORDS}{{0,4}}\x00"
    rf"|{_PAUSE}%<relative.opens_range %{_RANGE}"
    rf"|{_PAUSE}{_DATE}(?:\s?[-–—~〜至到]\s?{_DATE})?\s*(?:$|[^\w\s\x00])"
)
_BEFORE = rf"{_DATE}(?:\s*[(（\[]|{_PAUSE}%<relative.that_is%{_PAUSE})(?:%relative.preposition% )?$"
_ANCHOR = rf"%<relative.now_is%[\s:,]*{_WORDS}{{0,2}}?{_DATE}|{_DATE}%calendar.as_of_after%"
_SET_OFF = deferred(r"(?:^|[.?!,;:(。？！，、；（])\s*$")
_NEXT_SENTENCE = deferred(r"(?s)\W*+\w.*?(?:[.?!](?:\s|$)|[。？！])")
_NEAR = 80
_MOST_ANCHORS = 5


def resolve_users_dates(text: str, today: date, language: str) -> ResolvedQuestion:
    return resolve_relative_dates(text, today, language, _Dated(text, today, language).reckoning)


def is_dated_by_user(phrase: str, text: str, today: date, language: str) -> bool:
    """Whether the text says which days these words of it mean, or which day they count from."""
    dated, start = _Dated(text, today, language), text.index(phrase)
    has_year = any(one.year for one in dated.within(start, start + len(phrase)))
    return has_year or dated.reckoning(start, start + len(phrase), None) != Reckoning((today, today))


@dataclass
class _Dated:
    text: str
    today: date
    language: str

    @cached_property
    def _dates(self) -> list[PartialDate]:
        named = find_named_dates(self.text, self.language)
        rest = _YEAR_OR_ITS_PART.finditer(without_dates(fold_in_place(self.text), named))
        years = (PartialDate(int(one["year"] or 0) or None, None, None, *one.span()) for one in rest)
        return [*named, *years]

    @cached_property
    def _blanked(self) -> str:
        return without_dates(fold_in_place(self.text), self._dates)

    @cached_property
    def _anchors(self) -> list[re.Match[str]]:
        """Each "as of" with its date. In a comparison it dates only one side."""
        found = () if self._compares(self._blanked) else self._pattern(_ANCHOR).finditer(self._blanked)
        return [
            one for one in islice(found, _MOST_ANCHORS) if any(day.year for day in self.within(*one.span()))
        ]

    def within(self, start: int, end: int) -> list[PartialDate]:
        return [one for one in self._dates if one.start < end and start < one.end]

    def reckoning(self, start: int, end: int, by_clock: tuple[date, date] | None) -> Reckoning:
        clock = self.today, self.today
        # "Last March" is no date of its own.
        if all(start <= one.start and one.end <= end for one in self._dates):
            return Reckoning(clock)
        if anchored := self._anchored(start, end):
            return anchored._replace(rewrites=anchored.rewrites and not self._gloss(start, end))
        if given := self._gloss(start, end):
            agrees = by_clock and all(_overlaps(one, *by_clock) for one in given)
            return Reckoning(clock if agrees else None, rewrites=False)
        return Reckoning(clock)

    def _gloss(self, start: int, end: int) -> list[PartialDate]:
        """The dates that stand beside these words to say what they mean."""
        text = self._blanked
        after = self._pattern(_AFTER).match(text, end, end + _NEAR)
        found = after or self._pattern(_BEFORE).search(text, max(0, start - _NEAR), start)
        if not found or self._compares(found[0].partition("\0")[0]):
            return []
        return self.within(*found.span())

    def _anchored(self, start: int, end: int) -> Reckoning | None:
        """None if no "as of" bears on these words."""
        text = self._blanked
        for anchor in self._anchors:
            given = self.within(*anchor.span())
            between = text[min(end, anchor.end()) : max(start, anchor.start())]
            if _NEXT_SENTENCE.match(between):
                continue
            is_within = anchor.start() < end and start < anchor.end()
            if len(given) == 1 and _overlaps(given[0], self.today, self.today):
                return Reckoning((self.today, self.today), rewrites=not is_within)
            # In the middle of a sentence it may date something else, so neither it nor the clock decides.
            frames = _SET_OFF.search(text[: anchor.start()][-_NEAR:]) or not between.strip()
            return Reckoning(_days_of(given[0]) if frames and len(given) == 1 and not is_within else None)
        return None

    def _compares(self, text: str) -> bool:
        return bool(self._pattern("%<relative.against>%").search(text))

    def _pattern(self, template: str) -> re.Pattern[str]:
        return in_own_language(template, self.language)


def _days_of(given: PartialDate) -> tuple[date, date]:
    year, last_month = given.year or 1, given.month or 12
    first = date(year, given.month or 1, given.day or 1)
    return first, date(year, last_month, given.day or monthrange(year, last_month)[1])


def _overlaps(given: PartialDate, first: date, last: date) -> bool:
    if not given.year:
        return bool(given.month) and any(given.follows_from(PartialDate.of(day)) for day in (first, last))
    start, end = _days_of(given)
    return start <= last and first <= end
