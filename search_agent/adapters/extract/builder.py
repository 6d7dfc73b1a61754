"""Assembles a `Page` block by block, keeping the offsets of its headings, tables and pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import TypeVar

from search_agent.adapters.extract.lines import clean_line, code_lines, shorten
from search_agent.domain.sources.pages import (
    CELL_BAR,
    Heading,
    Page,
    PageKind,
    Place,
    Stretch,
    StretchKind,
    Table,
)
from search_agent.domain.text.patterns import Cue
from search_agent.ports.errors import PageUnreadable

_Mark = TypeVar("_Mark", Heading, Place, Stretch, Table)

_TITLE_CHARS = 300
_HEADING_CHARS = 160
_PARENT_CHARS = 60
_TABLE_HEADER_CHARS = 800
# Not "Table 2 shows that".
_CAPTION = Cue(r"%tables.caption% ?[A-Z]?[\dIVX]+(?:[.-]\d+)*+(?: ?[.:：–—-] ?|\s(?-i:(?![a-zа-я])))\S", re.I)


@dataclass
class _Scope:
    """A heading with its level, or a defined term with its depth."""

    rank: int
    text: str


@dataclass(frozen=True)
class RowGroup:
    """Among a table's rows, one that names those beneath it. One without a name only ends a group."""

    name: str = ""
    within: str = ""
    """The name of a wider group that it is part of."""


class PageBuilder:
    """Every block becomes one clean line. Blocks that would pass `max_chars` are left out."""

    def __init__(self, *, max_chars: int) -> None:
        self._max_chars = max_chars
        self._lines: list[str] = []
        self._next = 0
        self._headings: list[Heading] = []
        self._tables: list[Table] = []
        self._page_starts: list[int] = []
        self._places: list[Place] = []
        self._stretches: list[Stretch] = []
        self._sections: list[_Scope] = []
        self._terms: list[_Scope] = []
        self._last_term_end = -1
        self._last_list = -1
        self._line_of_place = 0
        self._unread: list[str] = []
        self._outer = ""
        self.first_heading = ""
        self.full = False

    @property
    def room(self) -> int:
        return self._max_chars - self._next

    def paragraph(self, text: str) -> None:
        start, text = self._next, clean_line(text)
        last = self._tables[-1] if self._tables else None
        if self._add(text) and last and last.end + 1 == start and not last.caption and _CAPTION.match(text):
            self._tables[-1] = last.model_copy(update={"caption": shorten(text, _HEADING_CHARS)})

    def code(self, text: str) -> None:
        """Preformatted text, which keeps its indentation, its spacing and its blank lines."""
        with self.stretch("code"):
            self._add("\n".join(code_lines(text)))

    @contextmanager
    def stretch(self, kind: StretchKind) -> Iterator[None]:
        """Mark the blocks that are added meanwhile. A list that touches the last one continues it."""
        start = self._next
        yield
        if self._next == start:
            return
        if kind == "list":
            if self._last_list >= 0 and self._stretches[self._last_list].end + 1 >= start:
                start = min(start, self._stretches.pop(self._last_list).start)
            self._last_list = len(self._stretches)
        self._stretches.append(Stretch(start=start, end=self._next - 1, kind=kind))

    def start_place(self, name: str, row: int | None = None) -> None:
        if self._places and self._places[-1].start == self._next:
            self._places.pop()
        name = shorten(clean_line(name), 2 * _HEADING_CHARS)
        self._places.append(Place(start=self._next, name=name, row=row))
        self._line_of_place = len(self._lines)

    def start_row(self, number: int | None) -> None:
        """The next line is this row of the sheet, or none of its rows."""
        last = self._places[-1] if self._places else Place(start=0, name="")
        if number != (last.row and last.row + len(self._lines) - self._line_of_place):
            self.start_place(last.name, number)

    def leave_unread(self, part: str, reason: str) -> None:
        """The user is told of it."""
        self._unread.append(f"{shorten(clean_line(part), _HEADING_CHARS)}: {reason}")

    @contextmanager
    def inside(self, heading: str) -> Iterator[None]:
        """Put what is added meanwhile, with its own headings, under one that is not in the text."""
        self._outer = clean_line(heading)
        self.end_sections()
        try:
            yield
        finally:
            self._outer = ""

    def end_sections(self) -> None:
        self._sections, self._terms = [], []
        self._mark_heading(self._next)

    def include(self, page: Page, place: str, part: str) -> None:
        """Add all of another page, such as an attachment's. The pages of a PDF become places."""
        start = self._next
        self._unread += (f"{problem} (in {part})" for problem in page.unread)
        was_added = len(page.text) <= self.room and self._add(page.text)
        self.full |= page.is_cut or not was_added
        if not was_added:
            return

        def moved(mark: _Mark) -> _Mark:
            offsets = {name: value + start for name, value in mark if name in ("start", "end")}
            return mark.model_copy(update=offsets)

        pages = [Place(start=at, name=f"p. {number}") for number, at in enumerate(page.page_starts, 1)]
        for one in map(moved, (Place(start=0, name=""), *(page.places or pages))):
            self._places.append(one.model_copy(update={"name": ", ".join(filter(None, (place, one.name)))}))
        for heading in map(moved, page.headings):
            self._headings.append(Heading(start=heading.start, text=self._under_outer(heading.text)))
        for table in map(moved, page.tables):
            self._tables.append(table.model_copy(update={"groups": tuple(map(moved, table.groups))}))
        self._stretches += map(moved, page.stretches)

    def heading(self, text: str, level: int) -> None:
        """Level 1 is the document's own title, which is not repeated before the headings below it."""
        start, text = self._next, clean_line(text)
        if self._add(text):
            self.first_heading = self.first_heading or text
            self._terms.clear()
            self._sections = [scope for scope in self._sections if scope.rank < level]
            self._sections.append(_Scope(level, text))
            self._mark_heading(start)

    def term(self, text: str, depth: int = 0) -> None:
        """Head what follows, until `end_terms`. Terms in a row, like overloads, share their definition."""
        start, text = self._next, clean_line(text)
        if not self._add(text):
            return
        if start == self._last_term_end and self._terms and self._terms[-1].rank == depth:
            if len(self._terms[-1].text) + len(text) < _HEADING_CHARS:
                self._terms[-1].text += f"; {text}"
        else:
            self._terms = [scope for scope in self._terms if scope.rank < depth]
            self._terms.append(_Scope(depth, text))
        self._last_term_end = self._next
        self._mark_heading(start)

    def end_terms(self, depth: int = 0) -> None:
        """Leave the definitions at `depth` and deeper, so that the enclosing heading applies again."""
        if self._terms and self._terms[-1].rank >= depth:
            self._terms = [scope for scope in self._terms if scope.rank < depth]
            self._mark_heading(self._next)

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[str] | RowGroup], caption: str = ""
    ) -> None:
        """The header, which may be empty, is a line of its own above the rows.

        The caption is a paragraph of its own too. One that opens with "Table 3." need not be named here.
        """
        caption = shorten(clean_line(caption), _HEADING_CHARS) or self._caption_above()
        header_line = _row_line(header)
        self._add(header_line)
        start = self._next
        groups = []
        for row in rows:
            if isinstance(row, RowGroup):
                name = clean_line(row.name)
                path = " > ".join(filter(None, (clean_line(row.within).rstrip(":"), name.rstrip(":"))))
                groups.append(Heading(start=self._next, text=shorten(path, _HEADING_CHARS)))
                self._add(name)
            else:
                self._add(_row_line(row))
        if self._next > start:
            short, end = shorten(header_line, _TABLE_HEADER_CHARS), self._next - 1
            self._tables.append(
                Table(start=start, end=end, header=short, groups=tuple(groups), caption=caption)
            )

    def _caption_above(self) -> str:
        """A note on the units may stand between it and the table."""
        last = self._tables[-1] if self._tables else Table(start=0, end=-1, header="")
        start = self._next
        for line in reversed(self._lines[-2:]):
            start -= len(line) + 1
            if start <= last.end or (start == last.end + 1 and last.caption == shorten(line, _HEADING_CHARS)):
                break
            if _CAPTION.match(line):
                return shorten(line, _HEADING_CHARS)
        return ""

    def start_page(self, run_on: str = "") -> None:
        """Begin a page of a PDF. `run_on` is the end of a paragraph that the last page left unfinished."""
        if self.full:
            return
        self._page_starts.append(self._next)
        if self._add(clean_line(run_on)) and len(self._lines) > 1:
            self._lines[-2:] = [" ".join(self._lines[-2:])]

    def build(
        self,
        *,
        url: str,
        title: str,
        fetched_at: datetime,
        kind: PageKind = "html",
        published: date | None = None,
    ) -> Page:
        """Raises `PageUnreadable` if no block had any text."""
        text = "\n".join(self._lines)
        if not text:
            raise PageUnreadable(self._unread[0] if self._unread else "it has no text")
        return Page(
            url=url,
            title=shorten(clean_line(title), _TITLE_CHARS),
            text=text,
            kind=kind,
            published=published,
            fetched_at=fetched_at,
            headings=tuple(heading for heading in self._headings if heading.start < len(text)),
            tables=tuple(self._tables),
            page_starts=tuple(min(start, len(text)) for start in self._page_starts),
            places=tuple(place for place in self._places if place.start < len(text)),
            stretches=tuple(sorted(self._stretches, key=lambda one: one.start)),
            is_cut=self.full,
            unread=tuple(self._unread),
        )

    def _add(self, line: str) -> bool:
        if self.full or not line:
            return False
        room = self.room
        if len(line) > room:
            self.full = True
            # A block that no page could hold is cut instead, or a text without breaks would be lost.
            if len(line) <= self._max_chars or room < self._max_chars // 2:
                return False
            line = _whole_sentences(line, room)
        self._lines.append(line)
        self._next += len(line) + 1
        return True

    def _mark_heading(self, start: int) -> None:
        outer = [scope for scope in self._sections if scope.rank > 1] + self._terms
        path = [scope.text for scope in (outer or self._sections)[-2:]]
        text = shorten(path[-1], _HEADING_CHARS) if path else ""
        if len(path) == 2 and len(text) <= _PARENT_CHARS and path[0] not in text:
            text = f"{shorten(path[0], _PARENT_CHARS)} > {text}"
        if self._headings and self._headings[-1].start == start:
            self._headings.pop()
        self._headings.append(Heading(start=start, text=self._under_outer(text)))

    def _under_outer(self, heading: str) -> str:
        return " > ".join(filter(None, (self._outer, heading)))


def _row_line(cells: Sequence[str]) -> str:
    """Empty cells keep their place, and no cell seems to be two, so that a value stays in its column."""
    texts = [CELL_BAR.sub("¦", clean_line(cell)) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return clean_line(" | ".join(texts))


def _whole_sentences(line: str, limit: int) -> str:
    end = max(line.rfind(". ", 0, limit + 1), line.rfind("。", 0, limit))
    return line[: end + 1] if end > 0 else shorten(line, limit)
