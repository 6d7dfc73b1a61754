"""Finds the rows that only sum up other rows, so that nothing is counted twice."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate

from search_agent.domain.queries.cells import is_blank
from search_agent.domain.queries.columns import Column
from search_agent.domain.text.patterns import Cue

_TOTAL = Cue(r"\W*%tables.total%\W*(?:\(.*\))?", re.IGNORECASE)
_HAS_TOTAL = Cue(r"^\W*%tables.total>%|%<tables.total%\W*$", re.IGNORECASE)
_LONGEST_LABEL = 60
# Below these, a row may equal the sum of the others by chance.
_FEWEST_ROWS, _LEAST_SUM = 4, 100


def total_rows(columns: Sequence[Column]) -> dict[int, str]:
    """Each with its label. A firm may be called Total, so the word alone does not decide."""
    size = len(columns[0].cells)
    figures = [one for one in columns if one.kind == "number" and not one.holds_years]
    if not figures or size < 3:
        return {}
    words = [one for one in columns if one not in figures]
    labels: dict[int, str] = {}
    for column in columns:
        cells = (
            column.written.values() if column.kind == "text" else (column.cells[at] for at in column.unread)
        )
        named = {cell for cell in cells if len(cell) <= _LONGEST_LABEL and _HAS_TOTAL.search(cell)}
        labels |= {row: cell for row, cell in enumerate(column.cells) if cell in named} if named else {}
    sums = [_Sums(one, labels) for one in figures]

    def stands_apart(row: int) -> bool:
        """It lacks what describes the other rows."""
        others = [one for one in words if one.cells[row] != labels.get(row)]
        is_bare = all(is_blank(one.cells[row]) for one in others)
        return is_bare and (bool(others) or row >= size - 1 or row + 1 in labels or row not in labels)

    totals: dict[int, str] = {}
    marks = [-1, *sorted(labels), size]
    for before, row, after in zip(marks, marks[1:], marks[2:], strict=False):
        spans = (before + 1, row), (row + 1, after), (0, row), (0, size)
        adds_up = any(one.is_sum(row, *span) for one in sums for span in spans)
        # Further to the right, the word may be a kind of thing, such as an eclipse.
        leads = labels[row] == next(one.cells[row] for one in columns if one.cells[row])
        is_last = leads and (row == size - 1 or row - 1 in totals)
        is_plain = _TOTAL.fullmatch(labels[row]) and (is_last or stands_apart(row))
        if adds_up or is_plain or (len(words) > 2 and stands_apart(row)):
            totals[row] = labels[row]
    for row in {0, size - 1} - labels.keys():
        # "World", "All regions", or no label at all.
        given = [one for one in sums if one.values[row]]
        agreeing = [one for one in given if one.is_sum(row, 0, size, with_itself=True)]
        is_large = size > _FEWEST_ROWS and any(abs(one.values[row]) >= _LEAST_SUM for one in agreeing)
        if agreeing and ((words and stands_apart(row)) or (is_large and 2 * len(agreeing) >= len(given))):
            totals[row] = next(one.cells[row] for one in columns if one.cells[row])
    return dict(sorted(totals.items()))


class _Sums:
    def __init__(self, column: Column, labelled: dict[int, str]) -> None:
        self.values = [value if isinstance(value, float) else 0.0 for value in column.values]
        counted = (0.0 if row in labelled else value for row, value in enumerate(self.values))
        self._running = [0.0, *accumulate(counted)]
        self._step = 10.0**-column.decimals

    def is_sum(self, row: int, start: int, end: int, *, with_itself: bool = False) -> bool:
        """A row with a label may be off by the rounding of its parts."""
        value = self.values[row]
        total = self._running[end] - self._running[start] - value * with_itself
        slack = self._step / 2 if with_itself else min(self._step * (end - start) / 2, abs(value) / 200)
        return bool(value) and math.isclose(value, total, abs_tol=slack)
