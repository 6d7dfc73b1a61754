"""A workbook in any format: each visible sheet under its name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pkgutil import resolve_name
from typing import NamedTuple

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.grids import write_grid
from search_agent.adapters.extract.office.archive import DAMAGED, office_format
from search_agent.adapters.extract.rows import Row
from search_agent.ports.errors import PageUnreadable

_MAX_CELLS = 20_000_000
_LAST_ROW = 2**24


class Merge(NamedTuple):
    columns: range
    last_row: int


class StoredRow(NamedTuple):
    """Rows and columns count from 1."""

    number: int
    texts: Mapping[int, str]
    is_bold: bool = False
    merges: Sequence[Merge] = ()
    """Those that begin in it."""


class Sheet(NamedTuple):
    name: str
    rows: Iterable[StoredRow]
    problem: str = ""


def rows_by_sheet(content: bytes) -> dict[str, list[Row]]:
    """All of them, or `PageUnreadable`."""
    if (form := office_format(content)) not in ("xlsx", "xls", "ods"):
        raise PageUnreadable("it is not the workbook that its name says")
    book, rows = Book(), {}
    for sheet in resolve_name(f"{__package__}.{form}:{form}_sheets")(content):
        if sheet.problem:
            raise PageUnreadable(f"in some cells of the sheet {sheet.name}, {sheet.problem}")
        rows[sheet.name] = list(book.rows(sheet))
    return rows


class Book:
    """Empty cells count too: one far to the right costs a few bytes in the file, and a whole row here."""

    def __init__(self) -> None:
        self._cells = 0

    def write(self, sheets: Iterable[Sheet], builder: PageBuilder) -> None:
        for sheet in sheets:
            rows = self.rows(sheet)
            if sheet.problem:
                builder.leave_unread(f"some cells of the sheet {sheet.name}", sheet.problem)
            if first := next(rows, None):
                builder.start_place(sheet.name if sheet.name.startswith("Sheet") else f"Sheet {sheet.name}")
                builder.heading(sheet.name, 2)
                write_grid(chain([first], rows), builder, level=3)
            if builder.full:
                return

    def rows(self, sheet: Sheet) -> Iterator[Row]:
        """Those that have any text."""
        merged: dict[int, tuple[int, str]] = {}  # By column, the last row and the text.
        for number, own, is_bold, merges in sheet.rows:
            for columns, last_row in merges:
                # A merged cell speaks for each of its rows, and hides whatever the cells under it hold.
                self._count(len(columns))
                merged |= dict.fromkeys(columns, (last_row, ""))
                merged[columns.start] = (last_row, own.get(columns.start, ""))
            self._count(1)
            if number > _LAST_ROW:
                raise PageUnreadable(DAMAGED)
            if not any(own.values()):
                continue
            merged = {column: (last, text) for column, (last, text) in merged.items() if last >= number}
            texts = {**own, **{column: text for column, (_, text) in merged.items()}}
            self._count(max(texts))
            cells = (texts.get(column, "") for column in range(1, max(texts) + 1))
            is_merged = any(len(one.columns) > 1 and own.get(one.columns.start) for one in merges)
            yield Row(cells, number, is_bold=is_bold, is_merged=is_merged)

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > _MAX_CELLS:
            raise PageUnreadable(
                f"it spans more than {_MAX_CELLS:,} cells; delete unused rows and columns, or split it"
            )
