"""Finds the columns of a table that has no vertical lines."""

from collections.abc import Sequence

from search_agent.adapters.extract.pdf.spans import Line, Span
from search_agent.adapters.extract.pdf.tables.parts import Column

_MOST_COLUMNS = 60


def nearest(columns: Sequence[Column], span: Span) -> int:
    return max(range(len(columns)), key=lambda index: columns[index].overlap(span.left, span.right))


def columns_of(body: Sequence[Line], head: Sequence[Line]) -> list[Column]:
    full = [line for line in body if len(line.spans) > 1]
    if not (columns := _overlapping(full)):
        return []
    filled = [{nearest(columns, span) for span in line.spans} for line in (*full, *head[-1:])]
    # A dash in the middle of its column, or a short label that is indented, overlaps no other cell.
    for index in range(len(columns) - 1, 0, -1):
        is_close = columns[index].left - columns[index - 1].right < 2.5 * full[0].size
        is_stray = head and index not in filled[-1] and 6 * sum(index in row for row in filled) < len(full)
        if is_close and (is_stray or not any({index - 1, index} <= row for row in filled)):
            columns[index - 1].right = columns.pop(index).right
            filled = [{place - (place >= index) for place in row} for row in filled]
    # Labels may stand a little above or below their figures, and so on lines of their own.
    labels = [line for line in body if line.right < columns[0].left]
    if 2 * len(labels) > len(full) and all(line.spans[0].is_figure for line in full):
        columns.insert(0, Column(min(line.left for line in labels), max(line.right for line in labels)))
    return columns


def _overlapping(lines: Sequence[Line]) -> list[Column]:
    """The fullest rows come first, so that a cell that spans two columns does not make them one."""
    columns: list[Column] = []
    for span in (span for line in sorted(lines, key=lambda line: -len(line.spans)) for span in line.spans):
        match [column for column in columns if column.overlap(span.left, span.right) > 0]:
            case []:
                columns.append(Column(span.left, span.right))
            case [column]:
                column.left, column.right = min(column.left, span.left), max(column.right, span.right)
        if len(columns) > _MOST_COLUMNS:
            return []
    return sorted(columns, key=lambda column: column.left)
