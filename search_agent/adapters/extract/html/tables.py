"""HTML tables: which hold data, and what stands in each of their rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml.html import HtmlElement

from search_agent.adapters.extract.rows import (
    Row,
    column_names,
    could_name,
    filled,
    header_depth,
    names_figures,
)

_LONGEST_CELL = 1500
_WIDEST_SPAN = 50
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")


class Part(NamedTuple):
    """The rows under one header."""

    notes: list[str]
    """What is written across the whole table above them."""
    header: list[str]
    rows: list[Row]


class _Line(NamedTuple):
    row: Row
    names: list[str]
    """A cell's text in every column that it spans, where the row has it only in the first."""
    is_header: bool
    is_in_head: bool


def holds_data(table: HtmlElement) -> bool:
    """False for a table that only lays out a page."""
    if table.get("role") in ("presentation", "none"):
        return False
    if next(table.iterdescendants("table", "h1", "h2"), None) is not None:
        return False
    rows = [_cells(row) for row in table.iter("tr")]
    if max(map(len, rows), default=0) < 2:
        return False
    has_header = any(cell.tag == "th" for cell in rows[0])
    if not has_header and any("\n" in code.text_content().strip() for code in table.iter("pre")):
        return False
    return has_header or all(len(cell.text_content()) <= _LONGEST_CELL for row in rows for cell in row)


def table_parts(table: HtmlElement, texts: Mapping[HtmlElement, str]) -> Iterator[Part]:
    """A second header among the rows starts a new part."""
    lines = [line for line in _lines(table, texts) if any(line.row)]
    starts = [
        index
        for index, line in enumerate(lines[:-1])
        if not index
        or (_heads_columns(line) and not any(one.is_header for one in lines[index - 1 : index + 2 : 2]))
    ] or [0]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield _part(lines[start:end])


def _heads_columns(line: _Line) -> bool:
    return line.is_header and len(filled(line.row)) > 1 and could_name(line.row)


def _part(lines: Sequence[_Line]) -> Part:
    count = next((index for index, line in enumerate(lines) if not line.is_header), 0)
    notes: list[str] = []
    head: list[_Line] = []
    body = list(lines[count:])
    last = max((index for index in range(count) if not _is_banner(lines[index])), default=-1)
    for index, line in reversed(list(enumerate(lines[:count]))):
        if not _is_banner(line):
            head.insert(0, line)
        # Under the names of the columns, or the first of several, it names the rows that follow.
        elif index > last and _names_rows(line, body, is_under_header=last >= 0):
            body.insert(0, line)
        else:
            notes.insert(0, filled(line.row)[0])
    rows = [line.row for line in (*head, *body)]
    depth = len(head) or int(_is_unmarked_header(rows))
    depth = depth and header_depth(rows, depth)
    return Part(notes, column_names([line.names for line in (*head, *body)[:depth]]), rows[depth:])


def _is_banner(line: _Line) -> bool:
    return len(filled(line.row)) == 1 and bool(line.row[0])


def _names_rows(line: _Line, body: Sequence[_Line], *, is_under_header: bool) -> bool:
    if line.row[0].startswith("("):
        return False
    return (is_under_header and not line.is_in_head) or any(one.is_header and _is_banner(one) for one in body)


def _is_unmarked_header(rows: Sequence[Row]) -> bool:
    """With two columns, it may as well be the first of several labels and their values."""
    if len(rows) < 2 or not could_name(rows[0]):
        return False
    heads_a_group = rows[1].is_merged and len(filled(rows[1])) == 1
    if rows[0][0] and len(filled(rows[0])) + rows[0].is_merged + heads_a_group < 3:
        return False
    return names_figures(rows[0], rows[1:21]) or (rows[0].is_merged and header_depth(rows) > 1)


def _lines(table: HtmlElement, texts: Mapping[HtmlElement, str]) -> Iterator[_Line]:
    number, section = 0, None
    for row, cells in _grid(table):
        parent = row.getparent()
        number, section = number + 1 + (parent is not section), parent
        is_covered = [bool(column) and cell is cells[column - 1] for column, cell in enumerate(cells)]
        shown = ["" if covered else texts[cell] for cell, covered in zip(cells, is_covered, strict=True)]
        own = [cell for cell in _cells(row) if texts[cell]]
        is_bold = bool(own) and _is_bold(own[0])
        is_merged = any(_span(cell, "colspan") > 1 for cell in own)
        is_in_head = parent is not None and parent.tag == "thead"
        yield _Line(
            Row(shown, number, is_bold=is_bold, is_merged=is_merged),
            [texts[cell] for cell in cells],
            is_in_head or all(map(_is_bold, own)),
            is_in_head,
        )


def _grid(table: HtmlElement) -> Iterator[tuple[HtmlElement, list[HtmlElement]]]:
    """Each row, with a cell in every place that it spans."""
    hanging: dict[int, tuple[HtmlElement, int]] = {}
    for index, row in enumerate(table.iter("tr")):
        hanging = {column: (cell, last) for column, (cell, last) in hanging.items() if last >= index}
        places: list[HtmlElement] = []
        for cell in _cells(row):
            while len(places) in hanging:
                places.append(hanging[len(places)][0])
            for _ in range(min(_span(cell, "colspan"), _WIDEST_SPAN)):
                hanging[len(places)] = (cell, index + _span(cell, "rowspan") - 1)
                places.append(cell)
        while len(places) in hanging:
            places.append(hanging[len(places)][0])
        yield row, places


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 6 else 1


def _is_bold(cell: HtmlElement) -> bool:
    if cell.tag == "th":
        return True
    bold = (
        one for one in cell.iter() if one.tag in ("b", "strong") or _BOLD_STYLE.search(one.get("style", ""))
    )
    return "".join("".join(one.text_content() for one in bold).split()) == "".join(
        cell.text_content().split()
    )
