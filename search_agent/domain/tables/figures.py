"""The figure that a model points at, read by code from its quote, with its scale, unit and years."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from search_agent.domain.pages import CELL_BAR
from search_agent.domain.passages import Quote
from search_agent.domain.text.figures import read_figures
from search_agent.domain.text.numbers import Quantity, find_quantities
from search_agent.domain.text.scripts import HAN
from search_agent.domain.text.terms import fold
from search_agent.domain.text.units import CURRENCIES, DURATIONS, units_named

_NUMERAL = re.compile(r"\d(?:[\d.,]|\s(?=\d{3}\b))*")
_YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![\d%]|[.,]\d)")
_ASIDE = re.compile(r"[(（]([^()（）]{1,40})[)）]|(?:, | in )([^,()]{1,40})$")
_HEDGES = {"": "", "about": "≈", "over": ">", "under": "<"}
_WORDS_BESIDE_A_FIGURE = 3
# What a float can hold.
_LARGEST = 10**100


class Figure(NamedTuple):
    text: str
    value: Fraction
    precision: Fraction
    unit: str
    written_in: str
    """The header's words for its scale and unit."""
    years: frozenset[str]
    """Those of its own column in a table."""


def years_in(text: str) -> frozenset[str]:
    return frozenset(_YEAR.findall(text))


def is_a_figure(value: str, language: str) -> bool:
    """Not a range, a date, a version, or words with a number among them."""
    figures = read_figures(value, language)
    if figures.dates or len(figures.asserted) != 1 or not _NUMERAL.search(value):
        return False
    found = figures.asserted[0]
    beside = f"{value[: found.start]} {value[found.end :]}"
    is_name = bool(re.search(r"\b[A-Z][a-z]", value[: found.start]) and not found.hedge)
    return (
        not (found.is_version or found.ordinal or is_name) and len(beside.split()) <= _WORDS_BESIDE_A_FIGURE
    )


def figures_like(value: str, quotes: Sequence[Quote]) -> Iterator[Figure]:
    """Each place at which the quotes have the value's numeral."""
    for quote in quotes:
        for text, header in _cells(quote):
            for found in read_figures(text, quote.language).asserted:
                if _numeral(text[found.start : found.end]) == _numeral(value) and abs(found.value) < _LARGEST:
                    yield _figure(text, found, header, quote)


def _numeral(text: str) -> str:
    return re.sub(r"\D", "", found[0]) if (found := _NUMERAL.search(text)) else ""


def _cells(quote: Quote) -> Iterator[tuple[str, str | None]]:
    """Each with its column's name; or the whole quote, if it is no row."""
    if not quote.page.table_at(quote.start):
        yield quote.text, None
        return
    names = CELL_BAR.split(quote.page.table_header_at(quote.start))
    for line in quote.text.split("\n"):
        cells = CELL_BAR.split(line)
        # As in an infobox, where the first cell names the second.
        own = cells[:1] * 2 if len(cells) == 2 and len(names) < 2 else names
        yield from ((cell, own[place] if len(own) == len(cells) else "") for place, cell in enumerate(cells))


def _figure(text: str, found: Quantity, header: str | None, quote: Quote) -> Figure:
    scale, unit, written_in = Fraction(1), found.unit, ""
    if header is not None:
        # Over a column that is only a year, the table's heading tells what is counted.
        told = header if re.search(r"[^\W\d]", header) else quote.page.heading_at(quote.start)
        scale, named, written_in = _measure_in(told, quote.language)
        scale = scale if found.digits else Fraction(1)
        written_in = written_in if scale != 1 or (named and not unit) else ""
        unit = unit or named
    return Figure(
        text=_HEDGES[found.hedge] + text[found.start : found.end],
        value=found.value * scale,
        precision=found.precision * scale,
        unit=unit,
        written_in=written_in,
        years=years_in(header or ""),
    )


def _measure_in(header: str, language: str) -> tuple[Fraction, str, str]:
    asides = [(first or second).strip() for first, second in _ASIDE.findall(header)]
    for words in asides or [header.strip()]:
        # "Rate per 1,000" and "cases per million" name no scale of the cells.
        counted = re.split(r"\b(?:per|por|на)\b|/|每", fold(words))[0]
        units = units_named(counted) - (frozenset() if asides else DURATIONS)
        unit = min(units, key=lambda name: (name not in CURRENCIES, name), default="")
        scale = _scale_in(counted, language, is_money=unit in CURRENCIES)
        if unit or scale != 1:
            return scale, unit, words if asides else ""
    return Fraction(1), "", ""


def _scale_in(folded: str, language: str, *, is_money: bool) -> Fraction:
    if re.search(r"['’]000\b|\b000s\b|[x×] ?1[,.]?000$", folded):
        return Fraction(1000)
    for word in re.findall(rf"[十百千万亿]+|[^\W\d{HAN}]+", folded):
        for form in dict.fromkeys((word, word.removesuffix("s"))):
            for spelling in (f"1 {form}", *([f"$1{form}"] if is_money else [])):
                if (found := find_quantities(spelling, language)) and found[0].value >= 1000:
                    return found[0].value
    return Fraction(1)
