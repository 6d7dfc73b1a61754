"""An OpenDocument workbook, whose file has each value as its cell shows it."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from lxml import etree
from lxml.etree import _Element as Element

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office.archive import (
    Archive,
    attribute,
    local_name,
    reading_archive,
    whole,
)
from search_agent.adapters.extract.office.flow import Look
from search_agent.adapters.extract.office.odf import Styles
from search_agent.adapters.extract.sheets.book import Book, Merge, Sheet, StoredRow
from search_agent.adapters.extract.sheets.values import shown_runs, shown_value

_MOST_COLUMNS = 16_384


def read_ods(content: bytes, builder: PageBuilder, *, name: str) -> Metadata:
    Book().write(ods_sheets(content), builder)
    return Metadata(name)


def ods_sheets(content: bytes) -> Iterator[Sheet]:
    for name, rows in groupby(_Reader(Archive(content)).rows(), itemgetter(0)):
        yield Sheet(name, map(itemgetter(1), rows))


class _Reader:
    def __init__(self, archive: Archive) -> None:
        self._xml = archive.whole("content.xml")
        self._shared = archive.tree("styles.xml", is_optional=True)
        self._styles = Styles()
        self._date_parts: dict[str, set[str]] = {}
        self._column_styles: list[str] = []

    def rows(self) -> Iterator[tuple[str, StoredRow]]:
        """Each with the name of its sheet. The tree never holds more than one."""
        tags = [f"{{*}}{name}" for name in ("automatic-styles", "table", "table-column", "table-row")]
        number = 1
        with reading_archive():
            for _, element in etree.iterparse(io.BytesIO(self._xml), tag=tags, resolve_entities=False):
                name, sheet = local_name(element), next(element.iterancestors("{*}table"), None)
                if name == "automatic-styles":
                    self._learn_styles(element)
                elif name == "table":
                    number, self._column_styles = 1, []
                elif name == "table-column":
                    repeats = min(_repeats(element, "columns"), _MOST_COLUMNS - len(self._column_styles))
                    self._column_styles += [attribute(element, "default-cell-style-name")] * repeats
                else:
                    is_hidden = (
                        self._styles.settings(attribute(sheet, "style-name")).get("display") == "false"
                    )
                    row, repeats = self._row(element, number), _repeats(element, "rows")
                    # The last row of a sheet stands for a million empty ones.
                    for step in range(0 if is_hidden else repeats if any(row.texts.values()) else 1):
                        yield attribute(sheet, "name"), row._replace(number=number + step)
                    number += repeats
                    element.clear()

    def _learn_styles(self, own: Element) -> None:
        self._styles = Styles(style for part in (self._shared, own) for style in part.iter("{*}style"))
        for style in (*self._shared.iter("{*}date-style"), *own.iter("{*}date-style")):
            self._date_parts[attribute(style, "name")] = set(map(local_name, style))

    def _row(self, row: Element, number: int) -> StoredRow:
        texts: dict[int, str] = {}
        merges, column, is_bold = [], 1, False
        for cell in row:
            settings = {key.rpartition("}")[2]: value for key, value in cell.items()}
            repeats = max(0, min(whole(settings.get("number-columns-repeated")), _MOST_COLUMNS + 1 - column))
            style = settings.get("style-name") or "".join(self._column_styles[column - 1 : column])
            look = self._styles.look(style, Look())._replace(shift="")
            if text := self._text(cell, settings, style, look):
                is_bold = is_bold if texts else look.is_bold
                texts |= dict.fromkeys(range(column, column + repeats), text)
            width, height = (whole(settings.get(f"number-{way}-spanned")) for way in ("columns", "rows"))
            if width > 1 or height > 1:
                merges.append(Merge(range(column, column + width), number + height - 1))
            column += repeats
        return StoredRow(number, texts, is_bold, merges)

    def _text(self, cell: Element, settings: dict[str, str], style: str, look: Look) -> str:
        if "date-value" in settings and not look.is_gone:
            parts = self._date_parts.get(self._styles.settings(style).get("data-style-name", ""), {"day"})
            with suppress(ValueError):
                return shown_value(
                    datetime.fromisoformat(settings["date-value"]), "d" if "day" in parts else "m"
                )
        lines = [shown_runs(self._runs(line, look)) for line in cell.iterchildren("{*}p")]
        return " ".join(lines) if lines or look.is_gone else settings.get("value", "")

    def _runs(self, element: Element, outer: Look) -> Iterator[tuple[str, Look]]:
        for piece, look in self._styles.runs(element, outer):
            yield from [(piece, look)] if isinstance(piece, str) else self._runs(piece, look)


def _repeats(element: Element, way: str) -> int:
    return whole(attribute(element, f"number-{way}-repeated"))
