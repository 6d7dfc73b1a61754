"""Puts the parts of a page in the order in which they are read."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from search_agent.adapters.extract.lines import ends_sentence
from search_agent.adapters.extract.pdf.spans import Span, side_by_side
from search_agent.adapters.extract.unwrap import is_unspaced

_MOST_GUTTERS_TRIED = 8
_DEEPEST = 6
_NARROWEST_EMS = 7
_WIDEST_INDENT_EMS = 2.5


def reading_order(spans: list[Span], depth: int = 0) -> list[list[Span]]:
    """Each part is one column wide."""
    for gutter in _gutters(spans) if depth < _DEEPEST else ():
        parts: list[list[Span]] = [[]]
        for band in _bands(spans, gutter):
            left = [span for span in band if span.left < gutter]
            right = [span for span in band if span.left >= gutter]
            if _are_columns(left, right, gutter):
                after = _resumed(left, right)
                parts += [left[:after], right, left[after:]]
            else:
                parts[-1] += band
        if len(parts) > 1:
            return [inner for part in parts if part for inner in reading_order(part, depth + 1)]
    return [spans] if spans else []


def _gutters(spans: Sequence[Span]) -> list[float]:
    """Places just before which several lines of words begin, well inside the text."""
    margin = min((span.left for span in spans), default=0)
    starts = Counter(
        round(span.left / 3) * 3
        for span in spans
        if span.left > margin + _NARROWEST_EMS * span.size and span.right - span.left > 4 * span.size
        if not span.is_figure
    )
    return sorted(left - 3 for left, count in starts.most_common(_MOST_GUTTERS_TRIED) if count > 1)


def _bands(spans: Sequence[Span], gutter: float) -> Iterator[list[Span]]:
    """What crosses the gutter parts the page into bands, and so does a table that is as wide as the page."""

    def crosses(row: list[Span]) -> bool:
        if any(span.left < gutter < span.right for span in row):
            return True
        before = [span for span in row if span.left < gutter]
        if not before or len(before) == len(row):
            return False
        last, first = before[-1], row[len(before)]
        is_drawn_across = 0 < first.words[0].order - last.words[-1].order < len(last.words[-1].text) + 4
        return is_drawn_across and (first.is_figure or (last.is_figure and len(before) > 1))

    for _, rows in groupby(side_by_side(spans), key=crosses):
        yield [span for row in rows for span in row]


def _are_columns(left: list[Span], right: list[Span], gutter: float) -> bool:
    """Rather than the cells of a table, which belong together from left to right."""
    if not left or not right or max(span.right for span in left) > gutter:
        return False
    (left_width, left_flow), (right_width, right_flow) = _flow(left), _flow(right)
    are_alike = min(left_width, right_width) > 0.7 * max(left_width, right_width)
    drawn = sorted(left + right, key=lambda span: span.words[0].order)
    switches = sum((one.left < gutter) != (other.left < gutter) for one, other in pairwise(drawn))
    if switches <= 2:  # One side was drawn, and then the other.
        ours, theirs = gutter - min(span.left for span in left), max(span.right for span in right) - gutter
        are_halves = min(ours, theirs) > 0.75 * max(ours, theirs)
        if are_halves and _is_table(left) and _is_table(right):
            return True
        least = 2 if are_alike else 3 if are_halves else 7
        is_beside = min(left[-1].baseline, right[-1].baseline) - max(left[0].baseline, right[0].baseline) > 5
        return is_beside and left_flow * (left_width > 0.45 * ours) + right_flow >= least
    if min(left_flow, right_flow) < (2 if are_alike else 5):
        return False
    starts, others = _paragraph_starts(left), _paragraph_starts(right)
    shared = sum(any(abs(one - other) < 2 for other in others) for one in starts)
    return shared < (3 if are_alike else 1) or shared < 0.7 * max(len(starts), len(others))


def _resumed(left: list[Span], right: list[Span]) -> int:
    """Where a short line stands below both columns, as a heading does, and was drawn after them."""
    last = max(span.words[0].order for span in right)
    for index, (above, span) in enumerate(pairwise(left), 1):
        is_below = span.baseline - max(above.baseline, right[-1].baseline) > 1.5 * span.size
        if is_below and span.words[0].order > last:
            return index
    return len(left)


def _first_column(side: list[Span]) -> list[Span]:
    margin = min(span.left for span in side)
    firsts = (row[0] for row in side_by_side(side))
    return [span for span in firsts if span.left < margin + _WIDEST_INDENT_EMS * span.size]


def _flow(side: list[Span]) -> tuple[float, int]:
    """The width of its first column, and how many of that column's lines run on into the next."""
    lines = _first_column(side)
    margin = min(span.left for span in lines)
    width = sorted(span.right for span in lines)[int(0.85 * len(lines))] - margin
    flowing = sum(
        line.right - margin > max(0.75 * width, _NARROWEST_EMS * line.size)
        and following.baseline - line.baseline < 2.2 * line.size
        and not ends_sentence(line.text)
        and (is_unspaced(first := following.text[0]) or (first.isalpha() and not first.isupper()))
        for line, following in pairwise(lines)
    )
    return width, flowing


def _is_table(side: list[Span]) -> bool:
    """With labels of its own."""
    rows = side_by_side(side)
    return 2 * sum(not row[0].is_figure and row[-1].is_figure for row in rows) > max(4, len(rows))


def _paragraph_starts(side: list[Span]) -> list[float]:
    """Below its first line. In a table of text, they are level on both sides."""
    baselines = [span.baseline for span in _first_column(side)]
    steps = sorted(below - above for above, below in pairwise(baselines))
    usual = median(steps[: bisect_left(steps, 2 * steps[0]) // 2 + 1])
    return [below for above, below in pairwise(baselines) if below - above > 1.15 * usual]
