"""Calendar dates in a text, whole or partial."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache

from search_agent.domain.text.calendar_words import month_abbreviations, month_names
from search_agent.domain.text.function_words import word_set
from search_agent.domain.text.language import base_language, detect_language
from search_agent.domain.text.number_words import han_number, number_words
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.patterns import deferred
from search_agent.domain.text.relative_dates import resolve_relative_dates
from search_agent.domain.text.scripts import LETTER
from search_agent.domain.text.terms import fold_in_place

_LEAP_YEAR = 2000
_LONGEST_OPTION = 100

_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)"
_DAY_MARK = r"(?:st|nd|rd|th|er|\.?[º°]|-?го|-?е|\.(?= ))?"
_ENGLISH_MARK = "(?:st|nd|rd|th)?"
_YEAR = (
    r"(?P<year>[12]\d{3}|(?<=[a-zа-я] )\d{3}(?= г|\.(?!\d)|$))(?!\d|[.,]\d)(?:\s?(?:года?|году|г\.)(?!\w))?"
)
_TO = r"(?:\s?[-–—]\s?|\s(?:to|and|through|по|и|до|a|al|e|y)\s)"
_HAN_PART = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
_NUMERIC = (
    r"(?<![\d.])(?P<year>[12]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d|\.\d)",
    r"(?<![\d.])(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<year>[12]\d{3})(?!\d|\.\d)",
    r"^(?P<year>[12]\d{3})-(?P<month>\d\d)$",
    r"(?<!\d)(?:(?P<year>\d{3,4}|[〇零一二三四五六七八九]{4})\s?年\s?)?"
    rf"(?P<month>{_HAN_PART})\s?月份?(?:\s?(?P<day>{_HAN_PART})\s?"
    rf"(?:[日号]?\s?[至到和\-–~]\s?(?P<last>{_HAN_PART})\s?)?[日号])?",
)
# Months that are also names or other words count, when alone, only after a word such as "in".
_AMBIGUOUS_MONTHS = word_set("may march april june august marco julio mars марта марте август августа")
_INTRODUCES_MONTH = re.compile(
    r"\b(?:in|on|of|by|since|until|from|to|and|last|next|this|early|late|mid|during|between"
    r"|em|en|de|desde|ate|hasta|в|с|до|по|начале|конце|середине)[ -]$"
)


@dataclass(frozen=True, slots=True)
class PartialDate:
    year: int | None
    month: int | None
    day: int | None
    start: int = 0
    end: int = 0

    @classmethod
    def of(cls, day: date) -> "PartialDate":
        return cls(day.year, day.month, day.day)

    @property
    def parts(self) -> tuple[int | None, int | None, int | None]:
        return self.year, self.month, self.day

    @classmethod
    def spanning(cls, first: date, last: date) -> "PartialDate":
        """The day, month or year that holds both; with no part at all if none does."""
        if first.year != last.year:
            return cls(None, None, None)
        if first.month != last.month:
            return cls(first.year, None, None)
        return cls(first.year, first.month, first.day if first == last else None)

    def follows_from(self, source: "PartialDate") -> bool:
        """Whether the source states every part that this date does."""
        return all(ours in (None, theirs) for ours, theirs in zip(self.parts, source.parts, strict=True))


def find_dates(text: str, language: str) -> list[PartialDate]:
    """In order of appearance, lone years and months too. "7-9 May" gives both of its days."""
    dates = find_named_dates(text, language)
    rest = find_quantities(without_dates(text, dates), language)
    years = [PartialDate(int(year.value), None, None, year.start, year.end) for year in rest if year.is_year]
    return sorted(dates + years, key=lambda found: found.start)


def find_named_dates(text: str, language: str) -> list[PartialDate]:
    """The dates that name a month, and so cannot be mistaken for a count."""
    language = base_language(language)
    folded = fold_in_place(text)
    dates: list[PartialDate] = []
    patterns = _patterns(language)
    for pattern in patterns if _any_month(language).search(folded) else patterns[: len(_NUMERIC)]:
        found = [day for match in pattern.finditer(folded) for day in _read(match, text, language)]
        folded = without_dates(folded, found)
        dates += found
    return sorted(dates, key=lambda found: found.start)


def without_dates(text: str, dates: list[PartialDate]) -> str:
    """The text with the dates blanked out and every offset unchanged."""
    characters = list(text)
    for found in dates:
        characters[found.start : found.end] = "\0" * (found.end - found.start)
    return "".join(characters)


def parse_date(text: str, today: date) -> date | None:
    """The first day of the date or period that the whole text names: "2024-10", "7 Oct", "3 days ago"."""
    text = text.strip()
    if not text or len(text) > _LONGEST_OPTION:
        return None
    for language in dict.fromkeys((detect_language(text), "en", "pt", "es", "ru", "zh")):
        dates = find_dates(text, language)
        if len(dates) == 1 and dates[0].end - dates[0].start >= len(text.rstrip(".")):
            return _first_day(dates[0], today)
        resolved = resolve_relative_dates(text, today, language)
        if resolved.text != text and resolved.periods[0].phrase == text:
            return resolved.periods[0].start
    return None


def _first_day(found: PartialDate, today: date) -> date | None:
    month, day = found.month or 1, found.day or 1
    year = found.year or today.year - ((month, day) > (today.month, today.day))
    return date(year, month, day) if _exists(year, month, day) else None


@cache
def _any_month(language: str) -> re.Pattern[str]:
    """Far cheaper to compile than the patterns which need a month's name."""
    return re.compile(
        f"(?<![a-z])(?:{'|'.join([*month_names(language), *month_abbreviations(language)])})(?![a-z])"
    )


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], ...]:
    """The most specific first."""
    full, short = "|".join(month_names(language)), "|".join(month_abbreviations(language))
    month = rf"(?<!{LETTER})(?P<month>(?:{full})(?!{LETTER})|(?:{short})(?!{LETTER})\.?)"
    year = rf"(?:(?:,?\s|\sdel?\s|\sof\s|-){_YEAR})"
    ordinals = "|".join(w for w, n in number_words(language).items() if n.role == "ordinal" and n.value <= 20)
    day_first = (
        rf"(?<![\d.,])(?P<day>{_DAY}){_DAY_MARK}(?:{_TO}(?P<last>{_DAY}){_DAY_MARK})?(?:\s(?:of|de)\s|[\s-])?"
    )
    days_after = (
        rf"\s(?:the )?(?P<day>{_DAY})(?![.,:]\d{{1,3}}\b|\s?%){_ENGLISH_MARK}"
        rf"(?:{_TO}(?P<last>{_DAY}){_ENGLISH_MARK}(?=[,.](?!\d)|$| \d{{4}}))?"
    )
    patterns = (
        *_NUMERIC,
        f"{day_first}{month}{year}?",
        rf"\b(?<!-)(?P<day>{ordinals})\s(?:(?:of|de)\s|(?=[а-я])){month}{year}?",
        f"{month}{year}",
        *([f"{month}{days_after}{year}?"] if language not in ("ru", "pt", "es") else []),
        rf"(?<!{LETTER})(?P<month>{full})(?!{LETTER})",
    )
    return tuple(map(deferred, patterns))


def _read(match: re.Match[str], text: str, language: str) -> Iterator[PartialDate]:
    parts = match.groupdict()
    year, month, day, last = (_value(parts.get(part), language) for part in ("year", "month", "day", "last"))
    if month is None or not _is_month(match, text, language):
        return
    # 10/07/2024 is in October for an American, unless that makes no date.
    if day and parts.get("mark") and match.start("day") < match.start("month"):
        american = language == "en" and parts["mark"] != "." and day <= 12
        month, day = (day, month) if american or month > 12 else (month, day)
    for each in (day, last) if last else (day,):
        if _exists(year or _LEAP_YEAR, month, 1 if each is None else each):
            yield PartialDate(year, month, each, *match.span())


def _is_month(match: re.Match[str], text: str, language: str) -> bool:
    name, written = match["month"].rstrip("."), text[slice(*match.span("month"))]
    if (
        len(name) < 3
        or not name.isalpha()
        or name[0] in "一二三四五六七八九十"
        or match.groupdict().get("year")
    ):
        return True
    if len(text.strip(" .")) <= len(match[0]):
        return True
    if match[0] != match["month"]:
        # "5 may be wrong", "os 3 set" and "5 ago" hold no date.
        return not written.islower() or (name in month_names(language) and name not in ("may", "march"))
    following = text[match.end() : match.end() + 2]
    if language in ("en", "de"):
        if written.islower() and name in _AMBIGUOUS_MONTHS:
            return False
    elif name == "marco":
        return written == "março"
    elif not written.islower() and name in _AMBIGUOUS_MONTHS:
        return False
    introduced = _INTRODUCES_MONTH.search(match.string, max(0, match.start() - 12), match.start())
    return name not in _AMBIGUOUS_MONTHS or (bool(introduced) and not following[1:].isupper())


def _value(written: str | None, language: str) -> int | None:
    if written is None:
        return None
    if written.isdecimal():
        return int(written)
    name = written.rstrip(".")
    if month := month_names(language).get(name) or month_abbreviations(language).get(name):
        return month
    word = number_words(language).get(name)
    return int(word.value) if word else han_number(name)[0]


def _exists(year: int, month: int, day: int) -> bool:
    try:
        date(year, month, day)
    except ValueError:
        return False
    return True
