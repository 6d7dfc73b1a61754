"""An Excel workbook, with values as their cells show them."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office.archive import Archive, reading_archive
from search_agent.adapters.extract.office.flow import Look
from search_agent.adapters.extract.sheets.book import Book, Merge, Sheet, StoredRow
from search_agent.adapters.extract.sheets.values import shown_runs, shown_value

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# As a script writes it, which works nothing out.
_BARE_FORMULA = re.compile(rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_NOT_WORKED_OUT = "the formulas have no results; open the file in a spreadsheet program and save it"

warnings.filterwarnings("ignore", module="openpyxl")


def read_xlsx(content: bytes, builder: PageBuilder, *, name: str) -> Metadata:
    Book().write(xlsx_sheets(content), builder)
    return Metadata(name)


def xlsx_sheets(content: bytes) -> Iterator[Sheet]:
    archive = Archive(content)
    with reading_archive():
        # Row by row, since a workbook that is loaded whole takes about 100 times its size.
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, rich_text=True)
        # zipfile's own would first inflate a gigabyte of a part that lies about its size.
        reader.archive.read = archive.whole  # type: ignore[method-assign, assignment]
        reader.read()
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            xml = archive.whole(parts[sheet.title])
            problem = _NOT_WORKED_OUT if _BARE_FORMULA.search(xml) else ""
            yield Sheet(sheet.title, _rows(sheet, xml), problem)


def _rows(sheet: Any, xml: bytes) -> Iterator[StoredRow]:
    """The sheet's own iterator tells neither the merged cells nor the styles of text within a cell."""
    merges = defaultdict(list)
    for cells in (CellRange(found[1].decode()) for found in _MERGE.finditer(xml)):
        merges[cells.min_row].append(Merge(range(cells.min_col, cells.max_col + 1), cells.max_row))

    @cache
    def style(number: int) -> tuple[str | None, Look]:
        cell = ReadOnlyCell(sheet, 1, 1, None, style_id=number)
        return cell.number_format, _look(cell.font)._replace(shift="")

    book = sheet.parent
    formats = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
    parser = WorkSheetParser(
        io.BytesIO(xml), sheet._shared_strings, data_only=True, epoch=book.epoch, rich_text=True, **formats
    )
    with reading_archive():
        for number, stored in parser.parse():
            filled = [cell for cell in stored if cell["value"] is not None]
            texts = {cell["column"]: _text(cell["value"], *style(cell["style_id"])) for cell in filled}
            is_bold = bool(filled) and style(filled[0]["style_id"])[1].is_bold
            yield StoredRow(number, texts, is_bold, merges.get(number, ()))


def _text(value: Any, number_format: str | None, look: Look) -> str:
    if isinstance(value, list):
        return shown_runs(
            (one, look) if isinstance(one, str) else (one.text, _look(one.font)) for one in value
        )
    return "" if look.is_gone else shown_value(value, number_format)


def _look(font: Any) -> Look:
    return Look(bool(font.strike), (font.vertAlign or "")[:3], bool(font.b))
