"""A workbook of Excel 97 to 2003, with values as their cells show them."""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any

import olefile
import xlrd

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office.archive import DAMAGED, LOCKED, OLD_FORMAT
from search_agent.adapters.extract.office.flow import Look
from search_agent.adapters.extract.sheets.book import Book, Merge, Sheet, StoredRow
from search_agent.adapters.extract.sheets.values import shown_runs, shown_value
from search_agent.ports.errors import PageUnreadable

# In the header of the file, which olefile takes on trust.
_SECTOR_SIZES = (b"\x09\0\x06\0", b"\x0c\0\x06\0")
_SECTOR_COUNTS = (44, 64, 72)


def read_xls(content: bytes, builder: PageBuilder, *, name: str) -> Metadata:
    Book().write(xls_sheets(content), builder)
    return Metadata(name)


def xls_sheets(content: bytes) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=_workbook_stream(content),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
        for index in range(book.nsheets):
            if not (sheet := book.sheet_by_index(index)).visibility:
                yield Sheet(sheet.name, _rows(sheet))
            book.unload_sheet(index)
    except (xlrd.XLRDError, OSError, struct.error, AssertionError, LookupError) as error:
        raise PageUnreadable(LOCKED if "encrypted" in str(error) else DAMAGED) from error


def _workbook_stream(content: bytes) -> bytes:
    """xlrd would find it too, but never ends where the sectors of a damaged file form a circle."""
    counts = (int.from_bytes(content[at : at + 4], "little") for at in _SECTOR_COUNTS)
    if content[30:34] not in _SECTOR_SIZES or 512 * max(counts) > len(content):
        raise PageUnreadable(DAMAGED)
    file = olefile.OleFileIO(io.BytesIO(content))
    for name in filter(file.exists, ("Workbook", "Book")):
        if max(file.get_size(name), file.root.size) > len(content):
            break
        stream: bytes = file.openstream(name).read()
        if stream.startswith(b"\x09"):
            return stream
    # A document of Word may embed a workbook.
    is_other = file.exists("WordDocument") or file.exists("PowerPoint Document")
    raise PageUnreadable(OLD_FORMAT if is_other else DAMAGED)


def _rows(sheet: Any) -> Iterator[StoredRow]:
    book, merges = sheet.book, defaultdict(list)
    for top, bottom, left, right in sheet.merged_cells:
        merges[top].append(Merge(range(left + 1, right + 1), bottom))
    for row in range(sheet.nrows):
        texts: dict[int, str] = {}
        is_bold = False
        for column, cell in enumerate(sheet.row(row)):
            if cell.value == "":
                continue
            style = book.xf_list[cell.xf_index]
            look = _look(book, style.font_index)
            is_bold = is_bold if texts else look.is_bold
            form = book.format_map[style.format_key].format_str
            text = shown_value(_value(cell, book.datemode, form), form)
            fonts = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ()), (None, 0)]
            runs = ((text[start:end], _look(book, font)) for (start, font), (end, _) in pairwise(fonts))
            texts[column + 1] = shown_runs(runs)
        yield StoredRow(row + 1, texts, is_bold, merges.get(row, ()))


def _value(cell: Any, date_mode: int, form: str | None) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and "[h" in (form or "").lower():
        return timedelta(seconds=round(cell.value * 86400))
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_958_466:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def _look(book: Any, index: int) -> Look:
    font = book.font_list[index]
    return Look(bool(font.struck_out), {1: "sup", 2: "sub"}.get(font.escapement, ""), font.weight >= 600)
