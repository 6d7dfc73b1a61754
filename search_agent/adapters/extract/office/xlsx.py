"""An Excel workbook: each visible sheet under its name, with values as their cells show them."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet.cell_range import CellRange

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.grids import write_grid
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office.archive import reading_archive
from search_agent.adapters.extract.rows import Row
from search_agent.ports.errors import PageUnreadable

_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,.]*|\.[#0?]+)|(.)')
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_MAX_CELLS = 20_000_000

warnings.filterwarnings("ignore", module="openpyxl")


def shown_value(value: object, number_format: str | None) -> str:
    """Dates are written year first, which cannot be misread."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        if value.time() != time():
            return f"{value:%Y-%m-%d %H:%M}"
        has_day = "d" in re.sub(r'\[[^\]]*\]|"[^"]*"', "", number_format or "d").lower()
        return value.date().isoformat() if has_day or value.day != 1 else f"{value:%B %Y}"
    if isinstance(value, date | time | timedelta):
        return str(value)
    if isinstance(value, int | float):
        # A spreadsheet keeps 15 digits, and shows 0.1 + 0.2 as 0.3.
        return _number(Decimal(f"{value:.15g}"), number_format or "")
    return str(value)


def _number(value: Decimal, number_format: str) -> str:
    before, after, digits = "", "", ""
    section = number_format.partition(";")[0]
    pieces = _PIECE.findall(section)
    if sum(bool(piece[3]) for piece in pieces) != 1 or not value.is_finite():
        # General, scientific, fractions and telephone numbers.
        return f"{value:f}"
    for quoted, escaped, currency, pattern, other in pieces:
        if pattern:
            digits = pattern
        elif digits:
            after += quoted or escaped or currency or other
        else:
            before += quoted or escaped or currency or other
        value *= 100 if other == "%" else 1
    # Commas at the end show thousands. With no unit beside them, the whole number is the safer one.
    thousands = len(digits) - len(digits.rstrip(","))
    value = value.scaleb(-3 * thousands) if any(map(str.isalpha, after)) else value
    whole, _, decimals = digits.rstrip(",").partition(".")
    rounded = _EXACT.quantize(abs(value), Decimal(1).scaleb(-len(decimals)))
    text = f"{rounded:,f}" if "," in whole else f"{rounded:f}".zfill(whole.count("0"))
    return f"{'-' if value < 0 else ''}{before.strip()}{text}{after.rstrip()}"


class _CellCount:
    """Empty cells count too: one far to the right costs a few bytes in the file, and a whole row here."""

    def __init__(self) -> None:
        self._cells = 0

    def add(self, cells: int) -> None:
        self._cells += cells
        if self._cells > _MAX_CELLS:
            raise PageUnreadable(
                f"it spans more than {_MAX_CELLS:,} cells; delete unused rows and columns, or split it"
            )


def read_xlsx(content: bytes, builder: PageBuilder, *, name: str) -> Metadata:
    count = _CellCount()
    with reading_archive():
        # Row by row, since a workbook that is loaded whole takes about 100 times its size.
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        reader.read()
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        for sheet in reader.wb.worksheets:
            if sheet.sheet_state != "visible" or builder.full:
                continue
            merges = _merges(reader.archive.read(parts[sheet.title]))
            if rows := list(_rows(sheet, merges, builder.room, count)):
                builder.start_place(f"Sheet {sheet.title}")
                builder.heading(sheet.title, 2)
                write_grid(rows, builder, level=3)
    return Metadata(name)


def _merges(sheet_xml: bytes) -> dict[int, list[CellRange]]:
    """By their first row. Read row by row, openpyxl does not tell them."""
    merges = defaultdict(list)
    for found in _MERGE.finditer(sheet_xml):
        cells = CellRange(found[1].decode())
        merges[cells.min_row].append(cells)
    return merges


def _rows(sheet: Any, merges: dict[int, list[CellRange]], max_chars: int, count: _CellCount) -> Iterator[Row]:
    # Some programs write a wrong size.
    sheet.reset_dimensions()
    merged: dict[int, tuple[int, str]] = {}  # By column, the last row and the text.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        # A row that the file leaves out still takes a step.
        count.add(len(cells) or 1)
        filled = [cell for cell in cells if cell.value is not None]
        texts = {cell.column: shown_value(cell.value, cell.number_format) for cell in filled}
        for one in merges.get(number, ()):
            # A merged cell speaks for each of its rows, and hides whatever the cells under it hold.
            count.add(one.size["columns"])
            merged |= dict.fromkeys(range(one.min_col, one.max_col + 1), (one.max_row, ""))
            merged[one.min_col] = (one.max_row, texts.get(one.min_col, ""))
        if not any(texts.values()):
            continue
        merged = {column: (last, text) for column, (last, text) in merged.items() if last >= number}
        count.add(len(merged))
        texts |= {column: text for column, (_, text) in merged.items()}
        yield Row(
            (texts.get(column, "") for column in range(1, max(texts) + 1)),
            number,
            is_bold=bool(filled and filled[0].font.b),
            is_merged=any(one.size["columns"] > 1 for one in merges.get(number, ())),
        )
        if (max_chars := max_chars - sum(map(len, texts.values()))) < 0:
            return
