"""A page as it was read. Its text never changes, so offsets into it stay true."""

import hashlib
import re
from bisect import bisect_right
from datetime import date, datetime
from typing import Literal

from search_agent.domain.frozen import Frozen
from search_agent.domain.measures.notes import Note, has_figures, note_of_lines, note_of_table
from search_agent.domain.sources.papers import Paper, is_marked_retracted

PageKind = Literal["html", "pdf", "text", "snippet", "abstract", "computed"]
StretchKind = Literal["list", "code", "footnote", "ocr"]

CELL_BAR = re.compile(r"(?<![^ ])\|(?![^ ])")
"""What parts the cells of a table's row: a bar that stands alone."""

_MOST_BOLD_ROWS = 10


class Heading(Frozen):
    """What the text from `start` up to the next heading stands under. Empty means: under nothing."""

    start: int
    text: str


class Place(Frozen):
    """Where in its file the text from `start` up to the next place is: "Slide 3", or an attachment's name."""

    start: int
    name: str
    row: int | None = None
    """In a sheet, the number of the row at `start`. Each further line is the next row."""


class Stretch(Frozen):
    """Whole lines that belong together, or that were read in one way."""

    start: int
    end: int
    kind: StretchKind


class Link(Frozen):
    url: str
    labels: tuple[str, ...]


class Table(Frozen):
    """The rows of a table, one a line, and the header that gives their cells a meaning."""

    start: int
    end: int
    header: str
    groups: tuple[Heading, ...] = ()
    """The rows that name a group of the rows beneath them."""
    caption: str = ""


class Page(Frozen):
    """Extracted text with one block (paragraph, list item, table row, heading, line of code) a line."""

    url: str
    title: str = ""
    text: str
    kind: PageKind = "html"
    published: date | None = None
    fetched_at: datetime
    headings: tuple[Heading, ...] = ()
    tables: tuple[Table, ...] = ()
    page_starts: tuple[int, ...] = ()
    """For a PDF, the offset at which each of its pages begins, empty ones too."""
    places: tuple[Place, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    links: tuple[Link, ...] = ()
    paper: Paper | None = None
    file_sha256: str = ""
    """Of the bytes that it was extracted from. Only a page with tables has it."""
    is_cut: bool = False
    """Whether its end was left out, to stay within a limit."""
    unread: tuple[str, ...] = ()
    """Each part that could not be read, with the reason: "its attachment a.doc: it is damaged"."""

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def key(self) -> str:
        """A paper's full text and two databases' records of it may have one URL, and are three texts."""
        return f"{self.kind} {len(self.text)} {self.url}"

    @property
    def is_retracted(self) -> bool:
        return bool(self.paper and self.paper.retracted) or is_marked_retracted(self.title)

    def heading_at(self, offset: int) -> str:
        return _heading_at(self.headings, offset)

    def place_at(self, offset: int, end: int | None = None) -> str:
        """Such as "Slide 3". In a sheet it names the row, or the rows up to `end`."""
        name, first = self._place_and_row(offset)
        last = self._place_and_row(end - 1)[1] if end else first
        rows = f"rows {first}–{last}" if first and last and last > first else f"row {first}"
        return name if not first else f"{name}, {rows}" if name else rows.capitalize()

    def _place_and_row(self, offset: int) -> tuple[str, int | None]:
        if not (index := bisect_right(self.places, offset, key=lambda place: place.start)):
            return "", None
        place = self.places[index - 1]
        return place.name, place.row and place.row + self.text.count("\n", place.start, offset)

    def stretch_at(self, offset: int, kind: StretchKind) -> Stretch | None:
        of_kind = (one for one in self.stretches if one.kind == kind)
        return next((one for one in of_kind if one.start <= offset < one.end), None)

    def table_at(self, offset: int) -> Table | None:
        index = bisect_right(self.tables, offset, key=lambda table: table.start)
        return self.tables[index - 1] if index and offset < self.tables[index - 1].end else None

    def table_header_at(self, offset: int) -> str:
        return table.header if (table := self.table_at(offset)) else ""

    def row_group_at(self, offset: int) -> str:
        return _heading_at(table.groups, offset) if (table := self.table_at(offset)) else ""

    def context_at(self, offset: int, *, with_note: bool = True) -> str:
        """The heading, caption, unit note, group of rows and header that a reader would apply here."""
        heading, note = self.heading_at(offset), self.note_at(offset).text if with_note else ""
        caption = table.caption if (table := self.table_at(offset)) and table.caption not in heading else ""
        note = "" if note in heading or note in caption else note
        parts = heading, caption, note, self.row_group_at(offset), self.table_header_at(offset)
        return " — ".join(filter(None, parts))

    def note_at(self, offset: int) -> Note:
        """What gives the scale or unit of the table at this place: "(In millions, except per share)"."""
        table = self.table_at(offset)
        start, end = self._room_around(table.start if table else offset, table)
        if not table:
            return note_of_lines(self.text, offset, (start, end)) if start <= offset < end else Note()
        is_after_a_table = bool(start and self.table_at(start - 2))
        return note_of_table(
            self.text, (table.start, table.end), (start, end), table.header, not is_after_a_table
        )

    def _room_around(self, offset: int, own: Table | None) -> tuple[int, int]:
        """The stretch that has no other table, and stands under one heading on one page of a PDF."""
        starts, ends = [0], [len(self.text)]
        index = bisect_right(self.headings, offset, key=lambda heading: heading.start)
        # A PDF's row in bold type may have been taken for a heading.
        above = self.headings[max(0, index - _MOST_BOLD_ROWS) : index]
        starts += (one.start for one in above if self.kind != "pdf" or not has_figures(one.text))
        ends += (heading.start for heading in self.headings[index : index + 1])
        index = bisect_right(self.page_starts, offset)
        starts += self.page_starts[max(0, index - 1) : index]
        ends += self.page_starts[index : index + 1]
        index = bisect_right(self.tables, offset, key=lambda table: table.start)
        starts += (table.end + 1 for table in self.tables[max(0, index - 2) : index] if table is not own)
        for table in self.tables[index : index + 1]:
            ends.append(self.text.rfind("\n", 0, table.start - 1) + 1 if table.header else table.start)
        return max(starts), min(ends)

    def page_number_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None


def _heading_at(headings: tuple[Heading, ...], offset: int) -> str:
    index = bisect_right(headings, offset, key=lambda heading: heading.start)
    return headings[index - 1].text if index else ""
