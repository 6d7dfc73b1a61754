"""The figure or the day that one cell holds. Words and signs are read once for all cells that share them."""

import re
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from search_agent.domain.text.dates import find_named_dates
from search_agent.domain.text.languages import every_language
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.patterns import Cue, deferred

_LONGEST = 60
_EXACT_DIGITS = 15
_FIRST_OF_LAST_CENTURY = 70
_BLANK = Cue(r"[-–—−?.]*|#?n/?a|n\.a\.|null|none|nan|%tables.unknown%", re.IGNORECASE)
# "844 (49.8%)", "4000*", "12[3]", and the second unit of "629 ft 192 m".
_REMARK = deferred(r"(?<=[^\s(])\s*(?:\([^()]*\)|\[[^\]]*\]|[*†‡]+)$|(?<=\d[ ][a-z]{2}) [\d,.]+ [a-z]{1,2}$")
_FIGURE = deferred(
    r"(\D{0,8}?)(\d{1,3}(?:['’ \u00a0\u202f\u2009]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)"
    r"([eE][-+]?\d{1,2})?(\D{0,24})"
)
_GAPS = str.maketrans("", "", "'’ \u00a0\u202f\u2009")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SWAPPED = str.maketrans(".,", ",.")
_WITH_POINT = deferred(r"[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|(?:0|[1-9]\d*)?(?:\.\d+)?")
_TIME = deferred(
    r"(?:T|,? )(\d\d?):(\d\d)(:\d\d)?(?:\.\d+)? ?([AP]M)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$", re.IGNORECASE
)
_YEAR_FIRST = deferred(r"([12]\d{3})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = deferred(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|\d\d)")
_SHORT_YEAR = deferred(r"(?<=[^\W\d]{3}-)\d\d$")


class Affixes(NamedTuple):
    """What the signs and words around a numeral make of it."""

    factor: float
    unit: str
    before: str
    after: str
    """These two are the unit as written."""


class Figure(NamedTuple):
    readings: tuple[float | None, float | None]
    """With a decimal point, and with a decimal comma."""
    decimals: tuple[int, int]
    affixes: Affixes


def is_blank(cell: str) -> bool:
    return not cell or (not cell[-1].isdigit() and bool(_BLANK.fullmatch(cell)))


def figure_in(cell: str, language: str) -> Figure | None:
    """None for a code too: one with a leading zero, or with more digits than can be calculated with."""
    if len(cell) > _LONGEST:
        return None
    cell = cell if cell.isascii() else cell.translate(_NARROW)
    if not (found := _FIGURE.fullmatch(cell) or _FIGURE.fullmatch(_REMARK.sub("", cell))):
        return None
    before, numeral, exponent, after = found.groups()
    numeral = numeral if numeral.isdecimal() else numeral.translate(_GAPS)
    affixes = _affixes(before, after, language)
    if not affixes or not numeral.isascii() or (numeral.isdecimal() and len(numeral) > _EXACT_DIGITS):
        return None
    point, comma = (_plain(written) for written in (numeral, numeral.translate(_SWAPPED)))
    if not (point or comma):
        return None
    factor = affixes.factor

    def value(plain: str) -> float | None:
        if not plain:
            return None
        number = float(plain + (exponent or "")) * factor
        return number if abs(factor) == 1 else float(f"{number:.15g}")

    decimals = [0 if abs(factor) > 1 else len(plain.partition(".")[2]) for plain in (point, comma)]
    return Figure((value(point), value(comma)), (decimals[0], decimals[1]), affixes)


def _plain(numeral: str) -> str:
    return numeral.replace(",", "") if _WITH_POINT.fullmatch(numeral) else ""


@lru_cache(maxsize=4096)
def _affixes(before: str, after: str, language: str) -> Affixes | None:
    after = _REMARK.sub("", f"7{after}")[1:]
    is_bracketed = "(" in before and ")" in after
    is_negative = is_bracketed or bool(re.search("[-−–]", before)) or after == "-"
    if is_bracketed:
        before, after = before.replace("(", ""), after.replace(")", "")
    before, after = re.sub("[-−–+]", "", before).lstrip(), after.rstrip("-. ")
    sign, sample = -1 if is_negative else 1, f"{before}7{after}"
    if sample == "7":
        return Affixes(sign, "", "", "")
    for each in _languages(language):
        for one in find_quantities(sample, each)[:1]:
            if (one.start, one.end) == (0, len(sample)) and not one.hedge:
                unit_after = (
                    "" if one.ordinal else after if one.value == 7 else _unit_in(after, one.unit, each)
                )
                return Affixes(float(sign * one.value / 7), one.unit, before, unit_after)
    # What is counted: "3 acts". With a capital, it is rather an address or a name.
    is_counted = not before and re.fullmatch(r" [^\W\d]{2,}", after) and after.islower()
    return Affixes(sign, after.strip().removesuffix("s"), "", after) if is_counted else None


def _unit_in(after: str, unit: str, language: str) -> str:
    """Without the scale before it."""
    last = f" {after.split()[-1]}"
    return (
        last
        if unit
        and [(Fraction(7), unit)] == [(q.value, q.unit) for q in find_quantities(f"7{last}", language)]
        else ""
    )


def days_in(cell: str, language: str) -> tuple[str | None, str | None]:
    """In ISO form with any time, if the month comes first and if the day does."""
    if len(cell) > _LONGEST:
        return None, None
    clock = ""
    if ":" in cell and (time := _TIME.search(cell)):
        hour = int(time[1]) % 12 + 12 * (time[4].upper() == "PM") if time[4] else int(time[1])
        cell, clock = cell[: time.start()], f" {hour:02}:{time[2]}{time[3] or ':00'}"
    month_first, day_first = _days(cell, language)
    return month_first and month_first + clock, day_first and day_first + clock


@lru_cache(maxsize=1 << 14)
def _days(text: str, language: str) -> tuple[str | None, str | None]:
    if found := _YEAR_FIRST.fullmatch(text):
        return (_iso(int(found[1]), int(found[3]), int(found[4])),) * 2
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), _year(found[4])
        # With dots, the day comes first in every country.
        return None if found[2] == "." else _iso(year, first, second), _iso(year, second, first)
    if text.count("-") == 2:
        text = _SHORT_YEAR.sub(lambda year: str(_year(year[0])), text)
    text = _REMARK.sub("", text)
    for each in _languages(language) if re.search(r"(?<!\d)[12]\d{3}(?!\d)", text) else ():
        dates = find_named_dates(text, each)
        if len(dates) == 1 and (one := dates[0]).year and one.month and one.end - one.start >= len(text) - 1:
            return (_iso(one.year, one.month, one.day or 1),) * 2
    return None, None


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < _FIRST_OF_LAST_CENTURY else 1900)


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


@lru_cache(maxsize=16)
def _languages(language: str) -> tuple[str, ...]:
    """A table has too few words to be sure of its language."""
    return tuple(dict.fromkeys((language, *(one.code for one in every_language() if not one.unread))))
