"""Finds running heads, footers and page numbers, which are no part of the text."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from search_agent.adapters.extract.lines import ends_sentence
from search_agent.adapters.extract.pdf.spans import Span, side_by_side
from search_agent.adapters.extract.pdf.tables.headers import is_unit_note

_PAGE_NUMBER = re.compile(
    r"(?:[-–—] ?)?(?:[A-Z]-)?(?:\d{1,3}(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,5})(?: ?[-–—])?"
    r"|\w{3,8} \d{1,3} ?(?:/|[a-zа-я]{2,3}) ?\d{1,3}"
    r"|(?:.*[-–—|·•,] ?)?[Pp]age \d{1,5}(?: ?(?:/|of) ?\d{1,5})?"
)
_NUMBER = re.compile(r"(?<![\d.])\d{1,9}(?!\.?\d)")
_ROWS_AT_AN_EDGE = 4
_NEIGHBOURS = 4
_MARGIN_SHARE = 0.12


class _Row(NamedTuple):
    page: int
    spans: list[Span]
    text: str
    in_margin: bool

    @property
    def wording(self) -> str:
        """Left and right pages may have the number at opposite ends."""
        return " ".join(sorted(_NUMBER.sub("0", self.text).split()))


def without_margins(pages: Sequence[list[Span]], heights: Sequence[float], size: float) -> list[list[Span]]:
    """`size` is that of the body's type. A head that recurs stays on the first page if it is the title."""
    rows = [side_by_side(page) for page in pages]
    running = {span for page in rows for span in _line_numbers(page)}
    for is_top in (True, False):
        edges = [
            [
                _row(number, row, heights[number])
                for row in (page if is_top else page[::-1])[: _ROWS_AT_AN_EDGE + 1]
            ]
            for number, page in enumerate(rows)
        ]
        alike = defaultdict(list)
        for edge in edges:
            for row in edge[:_ROWS_AT_AN_EDGE]:
                alike[row.wording].append(row)
        for edge in edges:
            for row in edge[: _running_rows(edge, alike, size, len(pages))]:
                if row.page or not is_top or not _may_be_title(row, pages):
                    running.update(row.spans)
    return [[span for span in page if span not in running] for page in pages]


def _line_numbers(rows: Sequence[list[Span]]) -> list[Span]:
    """As manuscripts and pleadings have: they count up beside lines of running text."""
    numbered = [row for row in rows if row[0].text.isdecimal() and len(row[0].text) < 6]
    counting = sum(int(below[0].text) - int(above[0].text) == 1 for above, below in pairwise(numbered))
    running = sum(len(row) == 2 and row[1].text[0].islower() and len(row[1].words) > 5 for row in numbered)
    is_counted = counting >= max(7, 0.8 * len(numbered)) and running > 0.25 * len(numbered)
    return [row[0] for row in numbered] if is_counted else []


def _may_be_title(row: _Row, pages: Sequence[list[Span]]) -> bool:
    is_largest = all(span.size < row.spans[0].size + 0.5 for span in pages[0])
    return is_largest and not _PAGE_NUMBER.fullmatch(row.text)


def _row(page: int, spans: list[Span], height: float) -> _Row:
    in_margin = not _MARGIN_SHARE < spans[0].baseline / (height or 1) < 1 - _MARGIN_SHARE
    return _Row(page, spans, " ".join(span.text for span in spans), in_margin)


def _running_rows(edge: list[_Row], alike: dict[str, list[_Row]], size: float, pages: int) -> int:
    """How many rows, from the edge inwards, recur and are set off from the text by a gap."""
    count = 0
    for index, row in enumerate(edge[:_ROWS_AT_AN_EDGE]):
        inner = edge[index + 1] if index + 1 < len(edge) else None
        is_number = bool(_PAGE_NUMBER.fullmatch(row.text)) and (not index or row.in_margin)
        if not is_number and not _recurs(row, inner, alike[row.wording], size, pages):
            break
        gap = abs(inner.spans[0].baseline - row.spans[0].baseline) if inner else 0
        is_counted = is_number and sum(_counts_pages(row, one) for one in _near(row, alike[row.wording])) > 1
        if (
            gap > 1.6 * row.spans[0].size
            or is_counted
            or (not inner and pages > 1 and (is_number or row.in_margin))
        ):
            count = index + 1
    return count


def _near(row: _Row, alike: list[_Row]) -> list[_Row]:
    index = bisect_left(alike, row.page, key=lambda other: other.page)
    around = alike[max(0, index - 3 * _NEIGHBOURS) : index + 3 * _NEIGHBOURS]
    return [other for other in around if 0 < abs(other.page - row.page) <= _NEIGHBOURS]


def _recurs(row: _Row, inner: _Row | None, alike: list[_Row], size: float, pages: int) -> bool:
    near = _near(row, alike)
    is_small = row.spans[0].size < 1.15 * size
    if is_small and sum(_counts_pages(row, other) for other in near) >= (
        1 if row.in_margin and pages < 4 else 2
    ):
        return True
    heads_columns = inner and 1 < len(row.spans) <= len(inner.spans) + 1 and len(inner.spans) > 1
    if heads_columns or is_unit_note(row.text) or (row.spans[-1].is_figure and len(row.spans) > 1):
        return False
    same = [other for other in near if other.text == row.text]
    if is_small and row.in_margin and not row.spans[0].face.bold:
        return len(same) >= (1 if pages < 5 and not ends_sentence(row.text) else 2)
    # A title that a few pages share is their heading.
    return len(same) >= 2 and sum(other.text == row.text for other in alike) > pages / 2


def _counts_pages(row: _Row, other: _Row) -> bool:
    """Whether one of its numbers rises with the page, and the others stay."""
    ours, theirs = (set(map(int, _NUMBER.findall(one.text))) for one in (row, other))
    step = other.page - row.page
    moved = [number for number in ours if number + step in theirs and number < row.page + 1000]
    return any(ours - {number} <= theirs for number in moved)
