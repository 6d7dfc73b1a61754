"""Makes rows of a table's lines: a cell may take several, and a label alone may name a group of rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from statistics import median

from search_agent.adapters.extract.builder import RowGroup
from search_agent.adapters.extract.pdf.sheets import Rule
from search_agent.adapters.extract.pdf.spans import Line, Span
from search_agent.adapters.extract.pdf.tables.alignment import nearest
from search_agent.adapters.extract.pdf.tables.parts import Column, Row
from search_agent.adapters.extract.unwrap import Unwrapper
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.terms import is_function_word

_TOTAL = Cue("%<tables.total_row>%", re.IGNORECASE)
_AMOUNT = re.compile(r"\d[,.]\d{3}\b")
_INDENT = 0.2


@dataclass
class _Placed:
    line: Line
    cells: dict[int, list[Span]]

    @property
    def figures(self) -> set[int]:
        return {index for index, spans in self.cells.items() if index and spans[0].is_figure}

    @property
    def is_lone(self) -> bool:
        return len(self.cells) == 1

    @property
    def goes_on(self) -> bool:
        return self.line.text.lstrip("(")[:1].islower()


def rows_of(
    lines: Sequence[Line], columns: Sequence[Column], rules: Sequence[Rule], unwrapper: Unwrapper
) -> list[Row]:
    placed = [_place(line, columns) for line in lines]
    steps = [below.line.baseline - above.line.baseline for above, below in pairwise(placed) if above.figures]
    pitch = median(steps) if steps else 0
    groups = _by_row(placed, columns, rules, pitch)
    rows = [_row(group, columns, unwrapper) for group in groups]
    bounds = [(above[-1].line, below[0].line) for above, below in pairwise(groups)]
    ruled = [_is_ruled_off(above, below, columns[-1], rules) for above, below in bounds]
    for row, (above, below), is_ruled in zip(rows[1:], bounds, ruled, strict=True):
        row.is_ruled_off = is_ruled and 2 * sum(ruled) < len(rows)
        row.follows_gap = below.baseline - above.baseline > 1.6 * pitch > 0
    return rows


def _by_row(
    placed: Sequence[_Placed], columns: Sequence[Column], rules: Sequence[Rule], pitch: float
) -> list[list[_Placed]]:
    steps = [below.line.baseline - above.line.baseline for above, below in pairwise(placed)]
    ruled = [_is_ruled_off(above.line, below.line, columns[0], rules) for above, below in pairwise(placed)]
    are_all_ruled = sum(ruled) >= max(
        2, 0.6 * (sum(0 in one.cells and not one.is_lone for one in placed) - 1)
    )
    rows = [[placed[0]]]
    for one, is_ruled, step, next_step in zip(placed[1:], ruled, steps, [*steps[1:], inf], strict=False):
        row, size = rows[-1], one.line.size
        figures = {index for other in row for index in other.figures}
        # A label that stands a little above its figures is nearer to them than to the row before.
        is_early = figures and one.is_lone and not one.figures and next_step < min(0.9 * step, 0.8 * size)
        is_apart = is_early or figures & one.figures or (is_ruled and not (row[-1].is_lone and one.goes_on))
        is_inside = are_all_ruled and step < 1.5 * size and not all(other.is_lone for other in row)
        if not is_apart and ((is_inside and not one.figures) or _continues(row, one, columns, pitch)):
            row.append(one)
        else:
            rows.append([one])
    return rows


def grouped(rows: Sequence[Row]) -> Iterator[tuple[Row, RowGroup | None]]:
    """Each row, with the group that it names, or that applies again from it on."""
    opened: list[_Group] = []
    shown = 0
    for row in rows:
        while opened and opened[-1].ends_before(row):
            opened.pop()
        summed = [] if row.is_label else [index for index, one in enumerate(opened) if one.is_summed_by(row)]
        del opened[summed[-1] + 1 if summed else len(opened) :]
        names = [group.name for group in opened]
        if row.is_label:
            yield row, RowGroup(row.cells[0], "".join(names[-1:]))
        else:
            yield row, RowGroup(within=" > ".join(names[-2:])) if len(opened) < shown else None
        for group in opened:
            group.first = group.first or row
        if row.is_label:
            opened.append(_Group(row))
        shown = len(opened)
        if summed:
            opened.pop()


@dataclass
class _Group:
    """It ends after its total, where its indentation ends, or at a label of its own rank."""

    label: Row
    first: Row | None = None

    @property
    def name(self) -> str:
        return self.label.cells[0].rstrip(":")

    @property
    def is_indented(self) -> bool:
        return bool(self.first and self.first.indent > self.label.indent + _INDENT)

    def ends_before(self, row: Row) -> bool:
        if row.indent > self.label.indent + _INDENT:
            return False
        if row.is_label:
            is_capitals = self.name.isupper() and not row.cells[0].isupper()
            leads_in = not self.first and self.label.cells[0].endswith(":")
            return not (leads_in or is_capitals or (self.label.is_bold and not row.is_bold))
        is_outside = self.is_indented or (row.follows_gap and self.first and not self.label.is_bold)
        return bool(is_outside) and not self.is_summed_by(row)

    def is_summed_by(self, row: Row) -> bool:
        """A total that names something else, and stands among the members, sums only some of them."""
        name, label = self.name.casefold(), row.cells[0].casefold()
        if not (total := _TOTAL.match(label)):
            return bool(self.first) and row.is_ruled_off and (not label or name in label)
        rest = set(re.findall(r"\w{4,}", label[total.end() :]))
        is_level = not self.is_indented and not self.label.is_bold
        return not rest or is_level or not rest.isdisjoint(re.findall(r"\w+", name))


def _place(line: Line, columns: Sequence[Column]) -> _Placed:
    if is_banner(line, columns):
        return _Placed(line, {0: line.spans})
    cells: dict[int, list[Span]] = {}
    for span in line.spans:
        is_label = span.left < columns[0].right and not cells
        cells.setdefault(0 if is_label else nearest(columns, span), []).append(span)
    return _Placed(line, cells)


def is_banner(line: Line, columns: Sequence[Column]) -> bool:
    """Whether it is a name for the rows beneath it, in the middle of the table or of its figures."""
    span = line.spans[0]
    if len(line.spans) > 1 or span.is_figure or span.text[0].islower() or span.text[0] == "(":
        return False
    if any(abs(span.left - column.left) < 1 for column in columns):
        return False
    middles = [(first.left + columns[-1].right) / 2 for first in columns[: 1 + (len(columns) > 2)]]
    return any(abs(span.middle - middle) < 1.5 * span.size for middle in middles)


def _is_ruled_off(above: Line, below: Line, column: Column, rules: Sequence[Rule]) -> bool:
    return any(
        above.baseline < rule.at < below.baseline
        and rule.start < column.middle
        and column.right - 0.6 * below.size < rule.end
        for rule in rules
    )


def _continues(row: Sequence[_Placed], one: _Placed, columns: Sequence[Column], pitch: float) -> bool:
    """Whether a line is of the row above it. `pitch` is the usual step from one row to the next."""
    above, size = row[-1], one.line.size
    step = one.line.baseline - above.line.baseline
    if step < 0.8 * size:  # Figures that are centred beside a label of two lines.
        return True
    if step > max(1.65 * size, 1.3 * pitch if one.goes_on else 0):
        return False
    if 0 not in one.cells:
        return not (one.figures and any(other.figures for other in row))
    if 0 not in above.cells:
        return one.goes_on and one.is_lone
    label, rest = above.cells[0][-1], one.cells[0][0]
    if label.text.endswith(":") or (label.face.bold != rest.face.bold and not one.goes_on):
        return False
    is_open = all(other.is_lone for other in row)
    if label.text.endswith((",", "-", "–", "—", "&")) or _is_link(label.words[-1].text):
        return is_open or not one.figures
    if one.goes_on:
        is_wide = label.right > columns[0].middle or (is_open and _is_link(rest.words[0].text))
        return is_wide and (is_open or one.is_lone or not (one.figures or row[0].goes_on))
    reach = label.right + rest.words[0].right - rest.words[0].left
    is_full = reach > max(columns[0].right, columns[1].left - 3 * size) and label.right < columns[1].left
    if is_open and (is_full or ((label.text + rest.text).isupper() and step < 0.9 * pitch)):
        return True
    return (is_open or one.is_lone) and step < 0.85 * pitch and reach > columns[0].right


def _is_link(word: str) -> bool:
    """Such as "of" or "and", which no label begins or ends with."""
    return word.islower() and is_function_word(word, "en")


def _row(group: Sequence[_Placed], columns: Sequence[Column], unwrapper: Unwrapper) -> Row:
    cells = [
        unwrapper.join([span.text for one in group for span in one.cells.get(index, ())])
        for index in range(len(columns))
    ]
    label = next((one.cells[0][0] for one in group if 0 in one.cells), group[0].line.spans[0])
    indent = -1 if is_banner(group[0].line, columns) else (label.left - columns[0].left) / label.size
    return Row(cells, indent, label.face.bold, not any(cells[1:]) and not _AMOUNT.search(cells[0]))
