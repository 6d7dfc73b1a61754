"""A column's cells as numbers, dates or text, each read as the rest of the column suggests."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from search_agent.domain.queries.cells import Figure, days_in, figure_in, is_blank
from search_agent.domain.text.languages import record_of

Value = str | float | None
Kind = Literal["text", "number", "date"]

_SAMPLE = 60
_YEARS = range(1000, 2200)


@dataclass(frozen=True, kw_only=True, eq=False)
class Column:
    name: str
    cells: Sequence[str]
    values: Sequence[Value]
    """A date is in ISO form. None stands for a cell that is blank or `unread`."""
    kind: Kind = "text"
    unread: Sequence[int] = ()
    """The rows whose cell holds something else than the others do."""
    other_reading: Sequence[Value] | None = None
    """If nothing tells whether 03/04 is in March, or whether 1.200 is over a thousand."""
    decimals: int = 0
    unit: str = ""
    form: str = "{}"
    """How its cells write their unit: "${}"."""
    measure: str = ""
    """The scale and unit that only its name, or a note on the table, gives."""
    scale: float = 1

    @cached_property
    def written(self) -> Mapping[Value, str]:
        """Each value, with the first cell that holds it."""
        written: dict[Value, str] = {}
        for value, cell in zip(self.values, self.cells, strict=True):
            written.setdefault(value, cell)
        written.pop(None, None)
        return written

    @cached_property
    def holds_years(self) -> bool:
        is_year = (
            re.match(r"\d{4}(?![\d.,])", cell) and int(cell[:4]) in _YEARS for cell in self.written.values()
        )
        return self.kind == "number" and not self.unit and all(is_year)


def text_column(name: str, cells: Sequence[str]) -> Column:
    return Column(name=name, cells=cells, values=[cell or None for cell in cells])


def read_columns(names: Sequence[str], cells: Sequence[Sequence[str]], language: str) -> list[Column]:
    """`cells` are by column. One that shows which mark is the decimal one settles it for the others."""
    counts = [Counter(column) for column in cells]
    filled = [{cell: times for cell, times in count.items() if not is_blank(cell)} for count in counts]
    figures = [_figures(one, language) for one in filled]
    of_table = _votes(one.readings for column in figures for one in column.values())
    return [
        _numbers(name, column, own, found, of_table, language)
        if found
        else _dates(name, column, own, language) or text_column(name, column)
        for name, column, own, found in zip(names, cells, filled, figures, strict=True)
    ]


def _sample(filled: Mapping[str, int]) -> list[str]:
    return list(filled)[:: len(filled) // _SAMPLE + 1]


def _are_most(read: Mapping[str, object], filled: Mapping[str, int]) -> bool:
    """By cells, or by different cells, since one word such as "pending" may fill half of a column."""
    return 2 * sum(filled[cell] for cell in read) > sum(filled.values()) or 3 * len(read) > 2 * len(filled)


def _figures(filled: Mapping[str, int], language: str) -> dict[str, Figure]:
    sample = _sample(filled)
    is_coded = any(re.fullmatch(r"0\d+", cell) for cell in sample) and all(map(str.isdecimal, sample))
    if is_coded or 4 * sum(bool(figure_in(cell, language)) for cell in sample) < len(sample):
        return {}
    figures = {cell: figure for cell in filled if (figure := figure_in(cell, language))}
    return figures if _are_most(figures, filled) else {}


def _votes(readings: Iterable[tuple[Value, Value]]) -> Counter[int]:
    """How many cells allow only the first of two readings, and how many only the second."""
    return Counter(int(first is None) for first, second in readings if (first is None) != (second is None))


def _winner(votes: Counter[int]) -> int | None:
    return votes.most_common(1)[0][0] if votes else None


def _numbers(
    name: str,
    cells: Sequence[str],
    filled: Mapping[str, int],
    figures: Mapping[str, Figure],
    of_table: Counter[int],
    language: str,
) -> Column:
    known = _winner(_votes(one.readings for one in figures.values()) or of_table)
    way = int(record_of(language).numerals.decimal_comma) if known is None else known
    units = Counter(one.affixes for one in figures.values() if one.affixes.unit)
    usual = units.most_common(1)[0][0] if units else None
    # One percentage does not make the other figures percentages, as one $ makes them dollars.
    if usual and usual.unit == "%" and 2 * units[usual] < len(figures):
        figures, usual = {cell: one for cell, one in figures.items() if not one.affixes.unit} or figures, None
    # Euros cannot be added to dollars, nor Canadian dollars to those of the US.
    alike = {
        cell: one
        for cell, one in figures.items()
        if not (usual and one.affixes.unit)
        or (one.affixes.unit, _letters(one.affixes.before)) == (usual.unit, _letters(usual.before))
    }
    open_to_doubt = [cell for cell, one in alike.items() if len(set(one.readings) - {None}) == 2]
    # Thousands are usual. Three decimals are not, beside cells that have none or another mark.
    is_doubtful = (
        len(of_table) != 1 and 0 < len(open_to_doubt) < len(alike) and alike[open_to_doubt[0]].decimals[way]
    )
    column = _typed(name, "number", cells, filled, {cell: one.readings for cell, one in alike.items()}, way)
    return replace(
        column,
        other_reading=column.other_reading if is_doubtful else None,
        decimals=max(one.decimals[way] for one in alike.values()),
        unit=usual.unit if usual else "",
        form=f"{usual.before}{{}}{usual.after}" if usual else "{}",
    )


def _letters(sign: str) -> str:
    return re.sub(r"USD?|\W", "", sign) if "$" in sign else ""


def _dates(name: str, cells: Sequence[str], filled: Mapping[str, int], language: str) -> Column | None:
    sample = _sample(filled)[::3]
    if not sample or 4 * sum(any(days_in(cell, language)) for cell in sample) < len(sample):
        return None
    days = {cell: both for cell in filled if any(both := days_in(cell, language))}
    if not _are_most(days, filled):
        return None
    known = _winner(_votes(days.values()))
    way = int(not record_of(language).calendar.month_before_day) if known is None else known
    column = _typed(name, "date", cells, filled, days, way)
    return column if known is None else replace(column, other_reading=None)


def _typed(
    name: str,
    kind: Kind,
    cells: Sequence[str],
    filled: Mapping[str, int],
    readings: Mapping[str, tuple[Value, Value]],
    way: int,
) -> Column:
    chosen, other = ({cell: both[at] for cell, both in readings.items()} for at in (way, 1 - way))
    values = list(map(chosen.get, cells))
    return Column(
        name=name,
        kind=kind,
        cells=cells,
        values=values,
        unread=[row for row, value in enumerate(values) if value is None and cells[row] in filled],
        other_reading=list(map(other.get, cells)) if chosen != other else None,
    )
