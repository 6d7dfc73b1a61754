"""Writes a layout's blocks to a page. Paragraphs and tables go on from one printed page to the next."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from search_agent.adapters.extract.builder import PageBuilder, RowGroup
from search_agent.adapters.extract.pdf.layout import Block, Layout, interrupted
from search_agent.adapters.extract.pdf.paragraphs import Paragraph
from search_agent.adapters.extract.pdf.sheets import Sheet
from search_agent.adapters.extract.pdf.tables.parts import PrintedTable, Row
from search_agent.adapters.extract.pdf.tables.rows import grouped

_LONGEST_LEAD_IN = 160


class _Turn(NamedTuple):
    """A page begins, perhaps with the rest of the last one's paragraph."""

    run_on: str = ""


def write_layout(layout: Layout, sheets: Sequence[Sheet], builder: PageBuilder, title: str = "") -> None:
    for block in layout.pages[0]:
        if isinstance(block, Paragraph) and block.text == title:
            block.level = 1
    pages = zip(layout.pages, sheets, strict=True)
    for is_ocr, run in groupby(pages, key=lambda page: page[1].is_ocr):
        with builder.stretch("ocr") if is_ocr else nullcontext():
            _write(_in_sequence([blocks for blocks, _ in run], layout), builder)


def _in_sequence(pages: Sequence[list[Block]], layout: Layout) -> deque[Block | _Turn]:
    """A page's footnotes are put before the paragraph that it leaves unfinished."""
    sequence: deque[Block | _Turn] = deque()
    last: list[Block] = []
    for blocks in pages:
        turn = _Turn()
        if pair := interrupted(last, blocks):
            start, rest = pair
            for _ in last:
                sequence.pop()
            sequence += [*(block for block in last if block is not start), start]
            if start.text.endswith("-"):
                word, _, rest.text = rest.text.partition(" ")
                start.text = layout.unwrapper.join([start.text, word])
            turn, blocks = _Turn(rest.text), [block for block in blocks if block is not rest]
        sequence += [turn, *blocks]
        last = blocks
    return sequence


def _write(sequence: deque[Block | _Turn], builder: PageBuilder) -> None:
    lead_in, in_list = "", False
    while sequence and not builder.full:
        block = sequence.popleft()
        if isinstance(block, _Turn):
            with builder.stretch("list") if in_list else nullcontext():
                builder.start_page(block.run_on)
        elif isinstance(block, PrintedTable):
            for note in block.notes:
                builder.paragraph(note)
            table = _as_header(block, sequence)
            builder.table(table.header, _rows(table, sequence, builder), lead_in)
            _pass_on_header(table, sequence)
            lead_in, in_list = "", False
        else:
            _write_paragraph(block, builder)
            lead_in, in_list = lead_in if block.text[:1] == "(" else _lead_in(block), block.kind == "list"


def _as_header(table: PrintedTable, sequence: deque[Block | _Turn]) -> PrintedTable:
    """One bold row that ends a page is the header of the rows that open the next."""
    if len(table.rows) > 1 or any(table.header) or len(sequence) < 2 or sequence[0] != _Turn():
        return table
    header = replace(table, header=table.rows[0].cells, rows=[])
    return header if table.rows[0].is_bold and _continuation(header, sequence[1]) else table


def _pass_on_header(table: PrintedTable, sequence: deque[Block | _Turn]) -> None:
    """To the rest of it on the next page, where footnotes or a "(continued)" come between."""
    has_turned = False
    for block in sequence:
        if isinstance(block, _Turn):
            has_turned = True
        elif isinstance(block, PrintedTable):
            if has_turned and not any(block.header) and _continuation(table, block):
                block.header, block.notes = table.header, table.notes
            return
        elif block.kind not in ("footnote", "aside") and not (has_turned and block.text.endswith(")")):
            return


def _write_paragraph(paragraph: Paragraph, builder: PageBuilder) -> None:
    if paragraph.kind == "heading":
        builder.heading(paragraph.text, paragraph.level)
    elif paragraph.kind == "code":
        builder.code(paragraph.text)
    elif paragraph.kind == "list" or paragraph.kind == "footnote":
        with builder.stretch(paragraph.kind):
            builder.paragraph(paragraph.text)
    else:
        builder.paragraph(paragraph.text)


def _lead_in(paragraph: Paragraph) -> str:
    """A sentence such as "Inventories were as follows:" is the caption of a table that has no other."""
    sentence = paragraph.text[-2 * _LONGEST_LEAD_IN :].rpartition(". ")[2]
    is_whole = sentence[:1].isupper() and len(sentence) <= _LONGEST_LEAD_IN
    return sentence if paragraph.kind != "code" and is_whole and sentence.endswith(":") else ""


def _rows(
    table: PrintedTable, sequence: deque[Block | _Turn], builder: PageBuilder
) -> Iterator[Sequence[str] | RowGroup]:
    """With those of the following pages, which are taken from `sequence`."""
    rows, turns = list(table.rows), set()
    while len(sequence) > 1 and sequence[0] == _Turn() and (more := _continuation(table, sequence[1])):
        turns.add(len(rows))
        rows += more
        sequence.popleft()
        sequence.popleft()
    for index, (row, group) in enumerate(grouped(rows)):
        if index in turns:
            builder.start_page()
        if group:
            yield group
        if not row.is_label:
            yield row.cells


def _continuation(table: PrintedTable, block: Block | _Turn) -> list[Row]:
    """The rows of a table that opens a page with the same header, or with none and the same columns."""
    if not isinstance(block, PrintedTable) or len(block.columns) != len(table.columns):
        return []
    if block.notes not in ([], table.notes):
        return []
    if block.header == table.header and any(block.header):
        return block.rows
    if any(block.header) and (not block.is_header_guessed or not table.header):
        return []
    pairs = zip(table.columns, block.columns, strict=True)
    rows = [Row(block.header, 0, False, False), *block.rows] if any(block.header) else block.rows
    return rows if all(ours.overlap(its.left, its.right) > -10 for ours, its in pairs) else []
