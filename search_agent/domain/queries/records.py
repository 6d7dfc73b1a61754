"""A page's table as records: one a row, in named and typed columns."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from search_agent.domain.measures.wording import measure_in, measure_noted
from search_agent.domain.queries.columns import Column, read_columns, text_column
from search_agent.domain.queries.totals import total_rows
from search_agent.domain.sources.pages import CELL_BAR, Page, Table
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.inert import one_line, shortened
from search_agent.domain.text.quantity import unit_spans
from search_agent.domain.text.terms import fold_in_place

READER_VERSION = 1
"""Of how a table is read and a result is worded. An audit only warns if another one disagrees."""

TABLE_NAME = "t"
"""What a query calls its table."""

_NAME_CHARS = 80
_FEWEST_ROWS = 2
_SAMPLE_ROWS = 20
_GAP_CHARS = 400
_DATA_SHARE = 0.6
_RARE = 0.1


@dataclass(frozen=True, eq=False)
class PageTable:
    """A table with the parts that continue it. Its cells are read on first use."""

    page: Page
    parts: tuple[Table, ...]

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def header_span(self) -> tuple[int, int]:
        return self.page.text.rfind("\n", 0, self.start - 1) + 1, self.start - 1

    @cached_property
    def header(self) -> list[str]:
        return _cells(self.page.text[slice(*self.header_span)])

    @cached_property
    def size(self) -> int:
        """In lines."""
        return sum(self.page.text.count("\n", part.start, part.end) + 1 for part in self.parts)

    @property
    def name(self) -> str:
        page = self.page
        names = page.title, page.heading_at(self.start), self.parts[0].caption
        return one_line(", ".join(dict.fromkeys(filter(None, names))))

    @property
    def is_cut(self) -> bool:
        return self.page.is_cut and self.end >= len(self.page.text)

    @cached_property
    def language(self) -> str:
        return detect_language(self.page.text)

    @cached_property
    def records(self) -> "Records":
        return _records(self)


@dataclass(frozen=True)
class Records:
    columns: Sequence[Column]
    starts: Sequence[int]
    """Where each row is in the page's text."""
    totals: Sequence[str] = ()
    """The labels of the rows that were left out as totals."""

    def __len__(self) -> int:
        return len(self.starts)

    def named(self, name: str) -> Column | None:
        return next((one for one in self.columns if one.name.lower() == name.lower()), None)


def tables_of(page: Page) -> list[PageTable]:
    """Those that have a header."""
    joined: list[list[Table]] = []
    for table in page.tables:
        if joined and _continues(page, joined[-1], table):
            joined[-1].append(table)
        else:
            joined.append([table])
    tables = (PageTable(page, tuple(parts)) for parts in joined if parts[0].header)
    return [one for one in tables if one.size >= _FEWEST_ROWS]


def is_data(page: Page) -> bool:
    """Whether it is tables and little else, as a spreadsheet is. A report with many tables is not."""
    in_tables = sum(table.end - table.start + len(table.header) for table in page.tables)
    return in_tables >= _DATA_SHARE * len(page.text)


def text_name(column: str) -> str:
    """Of the column that has a typed one's cells as they are written."""
    return f"{column} (as written)"


def _continues(page: Page, parts: Sequence[Table], table: Table) -> bool:
    first, last = parts[0], parts[-1]
    if not first.header or _place(page, first) != _place(page, table):
        return False
    gap = table.start - last.end - len(table.header)
    turns_page = page.page_number_at(last.end - 1) != page.page_number_at(table.start) and gap < _GAP_CHARS
    first_row = page.text[table.start : table.end].partition("\n")[0]
    is_as_wide = turns_page and not table.header and len(_cells(first_row)) == len(_cells(first.header))
    is_under_same = page.heading_at(first.start) == page.heading_at(table.start)
    return is_under_same and (is_as_wide or (table.header == first.header and (gap <= 2 or turns_page)))


def _place(page: Page, table: Table) -> str:
    index = bisect_right(page.places, table.start, key=lambda place: place.start)
    return page.places[index - 1].name if index else ""


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in CELL_BAR.split(line)]


def _lines(table: PageTable) -> Iterator[tuple[int, str, str]]:
    """Each row with its place and its group."""
    group = ""
    for part in table.parts:
        groups, start = {one.start: one.text for one in part.groups}, part.start
        for line in table.page.text[part.start : part.end].split("\n"):
            group = groups.get(start, group)
            if not groups.get(start) or len(set(filter(None, _cells(line)))) > 1:
                yield start, line, group
            start += len(line) + 1


def _records(table: PageTable) -> Records:
    header, lines = table.header, list(_lines(table))
    rows = [_cells(line) for _, line, _ in lines]
    # A row with too many cells has slipped, as when a comma in it was not quoted.
    slipped = [at for at, row in enumerate(rows) if len(row) > len(header)]
    slipped = slipped if len(slipped) <= max(1, _RARE * len(rows)) and header[-1] else []
    for at in slipped:
        rows[at] = rows[at][: len(header)]
    cells = [column[1:] for column in zip_longest(header, *rows, fillvalue="")]
    names = _names([*header, *[""] * (len(cells) - len(header)), "Group"])
    columns = [
        _measured(_without_values(one, slipped, [line for _, line, _ in lines]), table)
        for one in read_columns(names[:-1], cells, table.language)
    ]
    totals = total_rows(columns)
    if any(group for _, _, group in lines):
        columns.append(text_column(names[-1], [group for _, _, group in lines]))
    kept = [at for at in range(len(rows)) if at not in totals]
    columns = [_only(one, kept) for one in columns] if totals else columns
    columns += [
        text_column(text_name(one.name), one.cells)
        for one in columns
        if one.unread and text_name(one.name) not in names
    ]
    return Records(columns, [lines[at][0] for at in kept], tuple(totals.values()))


def _names(header: Sequence[str]) -> list[str]:
    """Each is different, and has nothing that could end its quotes in a query."""
    taken: Counter[str] = Counter(["rowid"])
    names = []
    for number, written in enumerate(header, 1):
        name = plain = shortened(re.sub(r'["\u00ad]', "", written), _NAME_CHARS) or f"Column {number}"
        while taken[name.lower()]:
            taken[plain.lower()] += 1
            name = f"{plain} {taken[plain.lower()]}"
        taken[name.lower()] += 1
        names.append(name)
    return names


def _without_values(column: Column, rows: Sequence[int], lines: Sequence[str]) -> Column:
    if not rows or column.kind == "text":
        return column
    values, cells = list(column.values), list(column.cells)
    for row in rows:
        values[row], cells[row] = None, lines[row]
    return replace(column, values=values, cells=cells, unread=sorted({*column.unread, *rows}))


def _measured(column: Column, table: PageTable) -> Column:
    if column.kind != "number" or column.holds_years:
        return column
    name, language = column.name.replace("_", " "), table.language
    measure = measure_in(name, language)
    # Under "km² (sq mi)", the figure in brackets is not the one that was read.
    if any("(" in cell[1:] for cell in column.cells[:_SAMPLE_ROWS]):
        measure = outer if (outer := measure_in(name, language, False)).is_told else measure
    if not measure.is_told and column.unit != "%":
        measure = measure_noted(table.page.note_at(table.start).text, table.language)
    units = unit_spans(fold_in_place(measure.words), language) if measure.scale == 1 else []
    words = next((measure.words[start:end].strip() for start, end, _ in units), measure.words)
    is_news = measure.scale != 1 or (measure.unit and not column.unit)
    return replace(
        column,
        unit=column.unit or measure.unit,
        measure=words if is_news else "",
        scale=float(measure.scale),
    )


def _only(column: Column, rows: Sequence[int]) -> Column:
    unread, other = set(column.unread), column.other_reading
    return replace(
        column,
        cells=[column.cells[at] for at in rows],
        values=[column.values[at] for at in rows],
        unread=[new for new, at in enumerate(rows) if at in unread],
        other_reading=other and [other[at] for at in rows],
    )
