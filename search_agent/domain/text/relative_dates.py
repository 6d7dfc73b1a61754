"""Relative dates in a question, resolved from the clock rather than from a model's idea of now."""

import math
import re
from calendar import monthrange
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple

from search_agent.domain.frozen import Frozen
from search_agent.domain.retrieval.search import Freshness
from search_agent.domain.text.languages import base_language, read_in, record_of
from search_agent.domain.text.languages.record import TimeUnit
from search_agent.domain.text.languages.scripts import LATIN_SCRIPT
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.numerals import han_pattern, number_words
from search_agent.domain.text.patterns import NOTHING
from search_agent.domain.text.terms import fold, fold_in_place

_Kind = Literal["day", "weekday", "shift", "ago", "trailing", "recent", "present", "vague"]

_WINDOWS: dict[Freshness, int] = {"day": 0, "week": 7, "month": 31, "year": 366}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_RECENT_DAYS = 30
# "66 million years ago" and "2000 years ago" are about history, and no source gives them as a date.
_MOST_YEARS = 150
_QUOTED = re.compile(
    r'"[^"]{1,80}"|“[^“”]{1,80}”|«[^«»]{1,80}»|《[^《》]{1,80}》|「[^「」]{1,80}」|„[^„“]{1,80}“|`[^`]{1,80}`'
)


class Period(Frozen):
    """The days that a phrase stands for, both ends included."""

    phrase: str
    start: date
    end: date
    written: str = ""
    """The words that took the phrase's place in the question, if any did."""


class ResolvedQuestion(Frozen):
    text: str
    periods: tuple[Period, ...] = ()
    freshness: Freshness = "any"
    about_present: bool = False
    unresolved: tuple[str, ...] = ()
    """Relative expressions that were noticed but are beyond the rules."""


class Reckoning(NamedTuple):
    """How one phrase is read."""

    now: tuple[date, date] | None
    """The first and the last day that it may count from. With none, it is left alone."""
    rewrites: bool = True


Reckon = Callable[[int, int, tuple[date, date] | None], Reckoning]
"""From a phrase's place in the text, and its days by the clock."""


class _Mention(NamedTuple):
    kind: _Kind
    shift: int
    match: re.Match[str]


@lru_cache(maxsize=64)
def month_names(language: str) -> dict[str, int]:
    """Folded full names in every form. Those of English and of other scripts are read in its texts too."""
    own, *borrowed = read_in(language)
    records = (*(one for one in borrowed if one.code == "en" or one.script is not LATIN_SCRIPT), own)
    return {
        form: number
        for one in records
        for number, forms in enumerate(fold(one.calendar.months).split(), 1)
        for form in forms.split("/")
    }


def resolve_relative_dates(
    text: str, today: date, language: str, reckon: Reckon | None = None
) -> ResolvedQuestion:
    """Write dates in place of "yesterday" or "last year". "Latest" and "current" stay: people search so."""
    language = base_language(language)
    pieces, periods, unresolved, position, about_present = [], [], [], 0, False
    windows: set[Freshness] = set()
    for mention in _mentions(text, language):
        start, end = mention.match.span()
        days = _days(mention, today, language)
        now, rewrites = reckon(start, end, days) if reckon else Reckoning((today, today))
        if not (is_by_clock := now == (today, today)):
            days = now and _days_from(mention, now, language)
        if days is None:
            is_vague = mention.kind == "vague" or (mention.kind == "ago" and not _part(mention, "count"))
            if is_vague and is_by_clock and rewrites:
                unresolved.append(text[start:end])
            continue
        written = ""
        about_present |= days == (today, today)
        if mention.kind != "present":
            windows.add(_freshness(*days, today))
        if rewrites and mention.kind not in ("present", "recent"):
            possessive = record_of(language).relative.possessive
            possessive = possessive if mention.match.string.startswith(possessive, end) else ""
            written = _written(mention, days, language, bool(possessive))
            pieces += [text[position:start], written]
            position = end + len(possessive)
        periods.append(Period(phrase=text[start:end], start=days[0], end=days[1], written=written))
    widest_first: tuple[Freshness, ...] = ("any", "year", "month", "week", "day")
    return ResolvedQuestion(
        text="".join(pieces) + text[position:],
        periods=tuple(periods),
        freshness=next((window for window in widest_first if window in windows), "any"),
        about_present=about_present,
        unresolved=tuple(unresolved),
    )


def _mentions(text: str, language: str) -> list[_Mention]:
    """Where two overlap, the earlier rule wins. Quoted titles are left alone."""
    folded = fold_in_place(text)
    taken = {place for quoted in _QUOTED.finditer(text) for place in range(*quoted.span())}
    mentions = []
    for kind, shift, pattern in _rules(language):
        for match in pattern.finditer(folded):
            places = range(*match.span())
            if taken.isdisjoint(places) and not _is_name(text, *match.span(), language):
                taken.update(places)
                mentions.append(_Mention(kind, shift, match))
    return sorted(mentions, key=lambda mention: mention.match.start())


def _is_name(text: str, start: int, end: int, language: str) -> bool:
    """As in "USA Today", "Last Week Tonight", `datetime.now()`."""
    before, after = text[max(0, start - 3) : start], text[end : end + 2]
    if re.search(r"\w[._]$", before) or re.match(r"\(\)|_", after):
        return True
    first, *rest = text[start:end].split()
    if text[:200].isupper() or (text[:200].istitle() and text.count(" ", 0, 200) > 3):
        return False
    record = record_of(language)
    plain = {*record.calendar.weekdays.split(), *record.relative.holidays.split(), *month_names("en")}
    if not record.names.capitalises_nouns and any(one.istitle() and fold(one) not in plain for one in rest):
        return True
    opens = not before.strip() or before.rstrip()[-1] in ".?!¿¡:,"
    return first.istitle() and not opens


@lru_cache(maxsize=64)
def _rules(language: str) -> list[tuple[_Kind, int, re.Pattern[str]]]:
    record = record_of(language)
    grammar = record.relative
    cardinals = (word for word, number in number_words(language).items() if number.role == "cardinal")
    numerals = "|".join(cardinals).replace(" ", "[ -]") or NOTHING
    spelled = rf"(?:{numerals})(?:(?:[ -]| (?:{record.numerals.joiner or NOTHING}) )(?:{numerals}))?"
    in_words = f"{grammar.one or NOTHING}|{spelled}" if record.script.spaced else han_pattern(language)
    amount = rf"(?<![\d.,])(?<!\d )\d{{1,4}}|{in_words}"
    serial = count()
    placeholders = {
        "UNIT": f"(?P<unit>{'|'.join(grammar.units.values())})",
        "COUNT": f"(?P<count>{amount})",
        "WEEKDAY": f"(?P<weekday>{'|'.join(record.calendar.weekdays.split())})",
        "MONTH": f"(?:{'|'.join(month_names(language))})",
    }

    def compiled(pattern: str) -> re.Pattern[str]:
        pattern = re.sub("|".join(placeholders), lambda found: placeholders[found[0]], pattern)
        # A group's name may not repeat, even in different alternatives.
        pattern = re.sub(r"\(\?P<(\w+)>", lambda group: f"(?P<{group[1]}_{next(serial)}>", pattern)
        return re.compile(rf"\b(?:{pattern})\b" if record.script.spaced else pattern)

    tables: dict[_Kind, Mapping[str, int]] = {
        "weekday": grammar.weekdays,
        "shift": grammar.shifts,
        "trailing": {grammar.trailing: 0},
        "ago": {grammar.ago: 0},
        "day": grammar.days,
        "vague": {grammar.vague: 0},
        "recent": {grammar.recent: 0},
        "present": {grammar.present: 0},
    }
    return [
        (kind, shift, compiled(pattern))
        for kind, table in tables.items()
        for pattern, shift in table.items()
        if pattern
    ]


def _part(mention: _Mention, name: str) -> str:
    return next(
        (word for group, word in mention.match.groupdict().items() if word and group.startswith(name)), ""
    )


def _unit(mention: _Mention, language: str) -> TimeUnit:
    word, units = _part(mention, "unit"), record_of(language).relative.units
    return next((unit for unit, words in units.items() if re.fullmatch(words, word)), "day")


def _days(mention: _Mention, today: date, language: str) -> tuple[date, date] | None:
    try:
        if mention.kind in ("ago", "trailing"):
            return _counted_back(mention, today, language)
        if mention.kind in ("day", "present"):
            return _calendar_period("day", mention.shift, today)
        if mention.kind == "recent":
            return today - timedelta(_RECENT_DAYS), today
        if mention.kind == "weekday":
            weekday = record_of(language).calendar.weekdays.split().index(_part(mention, "weekday"))
            day = _weekday(weekday, mention.shift, today, language)
            return day, day
        if mention.kind == "shift" and _unit(mention, language) not in ("hour", "day"):
            return _calendar_period(_unit(mention, language), mention.shift, today)
    except (OverflowError, ValueError):  # beyond the calendar's ends
        return None
    return None


def _days_from(mention: _Mention, now: tuple[date, date], language: str) -> tuple[date, date] | None:
    """None if it matters which of those days is meant, as for "yesterday" in March."""
    first, last = (_days(mention, day, language) for day in now)
    is_long = first and last and mention.kind == "trailing" and first[1] - first[0] > now[1] - now[0]
    return last if first == last or is_long else None


def _counted_back(mention: _Mention, today: date, language: str) -> tuple[date, date] | None:
    unit = _unit(mention, language)
    stated = find_quantities(_part(mention, "count"), language)
    amount = int(stated[0].value) if stated else 1
    plural = record_of(language).relative.plural or NOTHING
    uncounted = not stated and re.search(f"(?:{plural})$", _part(mention, "unit"))
    if uncounted or (unit == "year" and amount > _MOST_YEARS):
        return None
    if mention.kind == "ago":
        return _calendar_period(unit, -amount, today)
    if unit in _MONTHS_IN:
        first, last = _calendar_period("month", -amount * _MONTHS_IN[unit], today)
        return first.replace(day=min(today.day, last.day)), today
    days = math.ceil(amount / 24) if unit == "hour" else amount if unit == "day" else 7 * amount
    return today - timedelta(days), today


def _calendar_period(unit: TimeUnit, shift: int, today: date) -> tuple[date, date]:
    if unit in ("hour", "day"):
        day = today + timedelta(int(shift / 24) if unit == "hour" else shift)
        return day, day
    if unit in ("week", "weekend"):
        monday = today + timedelta(7 * shift - today.weekday())
        return monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6)
    length = _MONTHS_IN[unit]
    first = ((today.year * 12 + today.month - 1) // length + shift) * length
    start, following = (date(month // 12, month % 12 + 1, 1) for month in (first, first + length))
    return start, following - timedelta(1)


def _weekday(weekday: int, shift: int, today: date, language: str) -> date:
    ahead = weekday - today.weekday()
    if shift == 0 or record_of(language).relative.weekday_by_week:
        return today + timedelta(ahead + 7 * shift)
    return today + timedelta(shift * ((shift * ahead) % 7 or 7))


def _freshness(start: date, end: date, today: date) -> Freshness:
    """The narrowest window of a search engine that holds the period. What is ahead is announced earlier."""
    age = max(abs((today - start).days), (end - start).days)
    return next((window for window, days in _WINDOWS.items() if age <= days), "any")


def _written(mention: _Mention, days: tuple[date, date], language: str, possessive: bool) -> str:
    phrase, folded, start = mention.match[0], mention.match.string, mention.match.start()
    grammar = record_of(language).relative
    if grammar.genitive and re.match(grammar.genitive[0], phrase):
        return grammar.genitive[1].format(write_period(*days, language, when=False))
    if grammar.adverbial:
        when = bool(re.match(grammar.adverbial, phrase)) or mention.kind == "ago"
    else:
        when = not possessive and phrase != folded
    preposition = re.compile(rf"\b(?:{grammar.preposition or NOTHING}) $")
    return write_period(
        *days, language, when=when and not preposition.search(folded, max(0, start - 10), start)
    )


def write_period(start: date, end: date, language: str, *, when: bool) -> str:
    """A day, a month, a year or a stretch of days; as the answer to "when?" it has its preposition."""
    calendar = record_of(language).calendar
    forms = calendar.written

    def write(day: date, bare: str, as_answer: str = "") -> str:
        month = (calendar.months.split() or [""] * 12)[day.month - 1].split("/")
        form = (when and as_answer) or bare
        return form.format(day=day.day, number=day.month, month=month, year=day.year)

    whole_months = start.day == 1 and end.day == monthrange(end.year, end.month)[1] and start.year == end.year
    if start == end:
        return write(start, forms.day, forms.on_day)
    if whole_months and end.month - start.month == 11:
        return write(start, forms.year, forms.in_year)
    if whole_months and start.month == end.month:
        return write(start, forms.month, forms.in_month)
    one_month = (start.year, start.month) == (end.year, end.month)
    ends = write(start, forms.first_day if one_month else forms.day), write(end, forms.day)
    return (forms.from_to if when else "{}–{}").format(*ends)
