"""Turns printed pages into the blocks of a document, in the order in which they are read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from search_agent.adapters.extract.pdf.columns import reading_order
from search_agent.adapters.extract.pdf.margins import without_margins
from search_agent.adapters.extract.pdf.paragraphs import (
    Body,
    Paragraph,
    goes_on,
    leading_of,
    paragraphs_of,
    with_code,
)
from search_agent.adapters.extract.pdf.sheets import Face, Sheet
from search_agent.adapters.extract.pdf.spans import Line, body_size, lines_of, spans_of
from search_agent.adapters.extract.pdf.tables.parts import PrintedTable
from search_agent.adapters.extract.pdf.tables.ruled import Grid, with_grids
from search_agent.adapters.extract.pdf.tables.unruled import with_tables
from search_agent.adapters.extract.unwrap import Unwrapper

Block = Paragraph | PrintedTable

_PROSE = ("text", "list")
_NOTES = ("footnote", "aside")


class Layout:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        spans = [spans_of(sheet.words) for sheet in sheets]
        size = body_size(span for page in spans for span in page)
        spans = without_margins(spans, [sheet.height for sheet in sheets], size)
        self.unwrapper = Unwrapper("\n".join(span.text for page in spans for span in page))
        spans = [with_grids(page, sheet, self.unwrapper) for page, sheet in zip(spans, sheets, strict=True)]
        pages = [[lines_of(column) for column in reading_order(page)] for page in spans]
        columns = [column for page in pages for column in page]
        self.covers = [[line for column in page for line in column] for page in pages if page][:2]
        """The lines of the first pages that have any."""
        faces: Counter[Face] = Counter()
        for line in (line for column in columns for line in column):
            faces[line.face] += len(line.text)
        self.body = Body(size, max(faces, key=faces.__getitem__, default=Face()), leading_of(columns))
        self.pages = [self._page(page, sheet) for page, sheet in zip(pages, sheets, strict=True)]
        asides: set[str] = set()
        for blocks, sheet in zip(self.pages, sheets, strict=True):
            # A watermark is on every page.
            blocks += (Paragraph("aside", text, []) for text in sheet.asides if text not in asides)
            asides.update(sheet.asides)

    def _page(self, columns: Sequence[list[Line]], sheet: Sheet) -> list[Block]:
        blocks: list[Block] = []
        for column in columns:
            following = list(self._blocks(column, sheet))
            if pair := interrupted(blocks, following):
                start, rest = pair
                start.text = self.unwrapper.join([start.text, rest.text])
                start.lines, start.is_full = start.lines + rest.lines, rest.is_full
                following = [block for block in following if block is not rest]
            blocks += following
        for above, block in pairwise(blocks):
            is_below_table = isinstance(above, PrintedTable) or above.kind == "footnote"
            if (
                is_below_table
                and isinstance(block, Paragraph)
                and block.kind == "list"
                and block.text[0] in "([*"
            ):
                block.kind = "footnote"
        return blocks

    def _blocks(self, lines: list[Line], sheet: Sheet) -> Iterator[Block]:
        for is_grid, run in groupby(lines, key=lambda line: isinstance(line.spans[0], Grid)):
            if is_grid:
                yield from (span.table for line in run for span in line.spans if isinstance(span, Grid))
            else:
                yield from self._unruled(list(run), sheet)

    def _unruled(self, lines: list[Line], sheet: Sheet) -> Iterator[Block]:
        for part in with_code(lines, self.body):
            for inner in with_tables(part, sheet.rules, self.unwrapper) if isinstance(part, list) else [part]:
                if isinstance(inner, list):
                    yield from paragraphs_of(inner, self.body, sheet.rules, self.unwrapper)
                else:
                    yield inner


def interrupted(before: Sequence[Block], after: Sequence[Block]) -> tuple[Paragraph, Paragraph] | None:
    """The two parts of a paragraph that goes on in the next column or page."""
    ending = [block for block in before if isinstance(block, PrintedTable) or block.kind not in _NOTES]
    start, rest = ending[-1] if ending else None, after[0] if after else None
    if isinstance(start, Paragraph) and isinstance(rest, Paragraph) and goes_on(start, rest):
        return start, rest
    # Only a word in lower case shows that it goes on past tables, figures and their captions.
    starts, rests = (
        [one for one in blocks if isinstance(one, Paragraph) and one.kind in _PROSE and len(one.text) > 30]
        for blocks in (before, after)
    )
    for start in reversed(starts):
        if start.is_full and (start.text[-1].isalnum() or start.text[-1] in ",-"):
            if any(
                _are_alike(start, one) and len(one.lines) > 1 for one in starts[starts.index(start) + 1 :]
            ):
                break
            alike = [one for one in rests if _are_alike(start, one)][:2]
            return next(((start, one) for one in alike if one.text[0].islower()), None)
    return None


def _are_alike(one: Paragraph, other: Paragraph) -> bool:
    return abs(one.lines[-1].size - other.lines[0].size) < 0.3
