"""Reads the tables whose every cell has a border, as word processors draw them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from search_agent.adapters.extract.pdf.sheets import Face, Rule, Sheet, Word
from search_agent.adapters.extract.pdf.spans import Line, Span, lines_of, spans_of
from search_agent.adapters.extract.pdf.tables.parts import Column, PrintedTable, Row
from search_agent.adapters.extract.rows import is_header
from search_agent.adapters.extract.unwrap import Unwrapper

_SLACK = 4
"""In points: a double border is one line, and borders need not quite meet."""
_MOST_CELLS = 5000
_MOST_LINES = 40

Cell = tuple[int, int]


class Grid(Span):
    """It stands in for a table's words while the page is put in order."""

    stands_alone = True

    def __init__(self, table: PrintedTable, top: float, first: Word) -> None:
        left, right = table.columns[0].left + _SLACK, table.columns[-1].right - _SLACK
        super().__init__([Word("#", left, right, top + first.size, first.size, Face(), order=first.order)])
        self.table = table


def with_grids(spans: list[Span], sheet: Sheet, unwrapper: Unwrapper) -> list[Span]:
    for xs, ys in _frames(sheet):
        inside = [one for one in spans if xs[0] < one.middle < xs[-1] and ys[0] < one.baseline < ys[-1]]
        if not inside or _is_a_part(inside, [one for one in spans if not xs[0] < one.middle < xs[-1]]):
            continue
        if table := _table(inside, xs, ys, sheet, unwrapper):
            taken = set(inside)
            spans = [*(one for one in spans if one not in taken), Grid(table, ys[0], inside[0].words[0])]
    return spans


def _is_a_part(inside: Sequence[Span], beside: Sequence[Span]) -> bool:
    """Whether its rows go on outside it, as where only some columns are framed."""
    rows = {round(span.baseline) for span in inside}
    return len(rows & {round(span.baseline) for span in beside}) > 0.7 * len(rows)


def _frames(sheet: Sheet) -> Iterator[tuple[list[float], list[float]]]:
    """For each set of vertical lines that horizontal ones join, where its columns and its rows part."""
    bands: list[list[Rule]] = []
    bottom = float("-inf")
    for wall in sorted(sheet.walls, key=lambda wall: wall.start):
        if wall.end - wall.start < sheet.height * 0.9:  # Not a border around the page.
            if wall.start > bottom + _SLACK:
                bands.append([])
            bands[-1].append(wall)
            bottom = max(bottom, wall.end)
    for band in bands:
        top, bottom = band[0].start, max(wall.end for wall in band)
        rules = [rule for rule in sheet.rules if top - _SLACK < rule.at < bottom + _SLACK]
        sets: list[list[float]] = [[]]
        for x in _distinct(wall.at for wall in band):
            if sets[-1] and not any(
                rule.start < sets[-1][-1] + _SLACK and x - _SLACK < rule.end for rule in rules
            ):
                sets.append([])
            sets[-1].append(x)
        for xs in (one for one in sets if len(one) > 2):
            walls = [wall for wall in band if xs[0] <= wall.at <= xs[-1]]
            ends = min(wall.start for wall in walls), max(wall.end for wall in walls)
            borders = (rule.at for rule in rules if _is_border(rule, xs) and ends[0] < rule.at < ends[1])
            if len(ys := _distinct([*ends, *borders])) > 1 and len(xs) * len(ys) < _MOST_CELLS:
                yield xs, ys


def _distinct(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > _SLACK:
            kept.append(place)
    return kept


def _is_border(rule: Rule, xs: Sequence[float]) -> bool:
    """Rather than an underlining."""
    return any(rule.start < left + 2 and right - 2 < rule.end for left, right in pairwise(xs))


def _owners(xs: Sequence[float], ys: Sequence[float], sheet: Sheet) -> dict[Cell, Cell]:
    """For each cell, the first of those that it is merged with."""
    walls = [[wall for wall in sheet.walls if abs(wall.at - x) <= _SLACK] for x in xs]
    owners: dict[Cell, Cell] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        rules = [rule for rule in sheet.rules if abs(rule.at - top) <= _SLACK]
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not any(wall.start < (top + bottom) / 2 < wall.end for wall in walls[column]):
                owners[row, column] = owners[row, column - 1]
            elif row and not any(rule.start < (left + right) / 2 < rule.end for rule in rules):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = row, column
    return owners


def _table(
    spans: Sequence[Span], xs: list[float], ys: list[float], sheet: Sheet, unwrapper: Unwrapper
) -> PrintedTable | None:
    """None for a chart or a diagram, and where the lines only frame groups of rows or columns."""
    owners, words = _owners(xs, ys, sheet), defaultdict(list)
    for span in spans:
        row = bisect_right(ys, span.baseline - 0.3 * span.size, 1, len(ys) - 1) - 1
        for word in span.words:
            column = bisect_right(xs, (word.left + word.right) / 2, 1, len(xs) - 1) - 1
            words[owners[row, column]].append(word)
    lines = {cell: lines_of(spans_of(own, spans[0].notes)) for cell, own in words.items()}
    count = len(set(owners.values()))
    is_regular = count >= 0.6 * len(owners) and len(lines) > max(1, count / 4)
    if not is_regular or any(map(_holds_several, lines.values())):
        return None
    texts = {cell: unwrapper.join([line.text for line in own]) for cell, own in lines.items()}
    places = [[owners[row, column] for column in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    places = [row for row in places if not texts.keys().isdisjoint(row)]
    notes = []
    while len(places) > 1 and len(set(places[0])) == 1:
        notes.append(texts[places.pop(0)[0]])
    rows = [_row(row, texts, lines) for row in places]
    head = _header_rows(rows, places)
    names = (dict.fromkeys(column) for column in zip(*places[:head], strict=True))
    header = [" ".join(texts.get(cell, "") for cell in column) for column in names]
    is_guessed = (
        head == 1 and not rows[0].is_bold and not any(own[0].spans[0].is_figure for own in lines.values())
    )
    return PrintedTable([Column(*pair) for pair in pairwise(xs)], notes, header, rows[head:], is_guessed)


def _row(places: Sequence[Cell], texts: dict[Cell, str], lines: dict[Cell, list[Line]]) -> Row:
    """A cell that is merged downwards holds for each of its rows."""
    cells = [texts.get(cell, "") if cell[1] == column else "" for column, cell in enumerate(places)]
    is_bold = all(lines[cell][0].face.bold for cell in places if cell in lines)
    return Row(cells, 0, is_bold, is_label=not any(cells[1:]) and (is_bold or len(set(places)) == 1))


def _header_rows(rows: Sequence[Row], places: Sequence[list[Cell]]) -> int:
    """A row of merged names has another beneath it. A form's first row, of labels and entries, is none."""
    cells = [row.cells for row in rows]
    is_set_off = rows[0].is_bold and not all(row.is_bold for row in rows)
    if any(cell.endswith(":") for cell in cells[0]) or not (is_set_off or is_header(cells[0], cells[1:])):
        return 0
    for head in range(1, len(rows)):
        if len(set(places[head - 1])) >= len(set(places[head])) or not is_header(
            cells[head], cells[head + 1 :]
        ):
            return head
    return 1


def _holds_several(lines: Sequence[Line]) -> bool:
    figures = sum(span.is_figure for line in lines for span in line.spans)
    return figures > (1 if any(len(line.spans) > 1 for line in lines) else 2) or len(lines) > _MOST_LINES
