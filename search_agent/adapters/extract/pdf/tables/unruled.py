"""Finds the tables among a column's lines, by how their cells line up. Most have no ruled grid."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from search_agent.adapters.extract.lines import ends_sentence
from search_agent.adapters.extract.pdf.sheets import Rule
from search_agent.adapters.extract.pdf.spans import Line, Span
from search_agent.adapters.extract.pdf.tables.alignment import columns_of
from search_agent.adapters.extract.pdf.tables.headers import is_unit_note, read_header
from search_agent.adapters.extract.pdf.tables.parts import Column, PrintedTable
from search_agent.adapters.extract.pdf.tables.rows import is_banner, rows_of
from search_agent.adapters.extract.unwrap import Unwrapper
from search_agent.domain.measures.wording import YEAR

_PERIOD = re.compile(
    r"(?:19|20)\d\d(?: ?[-–/] ?(?:\d\d){1,2})?(?: ?(?:\[\w+\]|\(\w\)|\*| [A-Za-z]+))*+"
    r"|\d[QH]|\d\d?[./]\d\d?[./](?:\d\d){1,2}"
)
_WIDEST_GAP_EMS = 4.5
_MOST_LINES_BETWEEN_ROWS = 5
_MOST_HEADER_LINES = 10


def with_tables(
    lines: Sequence[Line], rules: Sequence[Rule], unwrapper: Unwrapper
) -> Iterator[PrintedTable | list[Line]]:
    """The tables, and the runs of other lines between them."""
    done = index = 0
    while index < len(lines):
        if len(lines[index].spans) < 2 or lines[index].spans[0].words[-1].is_entry:
            index += 1
            continue
        end = _end(lines, index)
        if found := _table(lines, done, index, end, rules, unwrapper):
            start, end, table = found
            if start > done:
                yield list(lines[done:start])
            yield table
            done = end
        index = end
    if done < len(lines):
        yield list(lines[done:])


def _values(line: Line) -> list[Span]:
    """Its figures, apart from a row's label and from the years that name columns."""
    cells = line.spans[1:] or line.spans
    return [span for span in cells if span.is_figure and not _PERIOD.fullmatch(span.text)]


def _is_valued_row(line: Line) -> bool:
    return len(line.spans) > 1 and bool(_values(line))


def _is_bold(line: Line) -> bool:
    return all(span.face.bold for span in line.spans)


def _end(lines: Sequence[Line], first: int) -> int:
    """Where the lines end that may be of one table: at prose, at a wide gap, or at the next header."""
    end, values = first + 1, _values(lines[first])
    cells = lines[first].spans[1:]
    for index in range(first + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        if line.baseline - above.baseline > _WIDEST_GAP_EMS * line.size * (1.5 if values else 1):
            break
        if values and (line.size > 1.35 * above.size or _is_another_table(lines, index, end, values)):
            break
        is_wrapped = not values or line.baseline - above.baseline < 1.5 * line.size
        is_in_a_cell = line.right > cells[0].left if _values(line) else line.left > cells[0].left - line.size
        if len(line.spans) > 1 or (is_in_a_cell and (is_wrapped or _values(line))):
            end = index + 1
            if len(line.spans) > len(cells) or (_values(line) and not values):
                cells = line.spans[1:] or cells
            if len(found := _values(line)) >= len(values):
                values = found
        elif index - end >= _MOST_LINES_BETWEEN_ROWS or _is_prose(lines[index : index + 4], values or cells):
            break
    return end


def _is_prose(lines: Sequence[Line], cells: Sequence[Span]) -> bool:
    """Of the first line. A row's label stays clear of the figures, though a group's may reach among them."""
    line = lines[0]
    if line.right > cells[0].left and not any(map(_values, lines)):
        return True
    leads_a_row = len(lines) > 1 and len(_values(lines[1])) >= max(2, len(cells) - 1)
    if leads_a_row and len(line.text) < 140 and not ends_sentence(line.text):
        return False
    if line.right < cells[0].left or line.left > cells[0].left - 4 * line.size:
        is_lead_in = (
            line.text.endswith(":") and len(lines) > 1 and 0 < len(_values(lines[1])) < len(cells) - 1
        )
        return (line.text.endswith(".") or is_lead_in) and len(line.text.split()) > 7
    is_title = (line.face.bold or line.text.endswith(":") or line.text[0] == "(") and len(line.text) < 90
    return not is_title and (line.right > cells[0].right or ends_sentence(line.text))


def _is_another_table(lines: Sequence[Line], index: int, end: int, values: Sequence[Span]) -> bool:
    """A header where the rows up to `end` have their figures, or after a gap, figures elsewhere."""
    line, last = lines[index], lines[end - 1]
    step = (line.baseline - last.baseline) / line.size
    if found := _values(line):
        is_elsewhere = any(
            all(abs(one.right - other.right) > 2 * one.size for other in values) for one in found
        )
        return step > _WIDEST_GAP_EMS and is_elsewhere
    following = lines[index + 1 : index + _MOST_HEADER_LINES]
    if not any(map(_values, following)) or (len(line.spans) == 1 and _is_valued_row(following[0])):
        return False
    left, right = values[0].left, values[-1].right
    names = [one for one in line.spans if left - 6 * one.size < one.left < right and one.right > left]
    if any(_PERIOD.fullmatch(one.text) for one in names) and len(names) > 1:
        return True
    # A row may have words in the place of figures, such as "n/a".
    usual_step = (last.baseline - lines[end - 2].baseline) / line.size if end > 1 else 1.5
    has_label = line.left < last.spans[0].right
    is_a_row = has_label and not line.face.bold and step < 1.2 * usual_step
    return any(len(one.text) > 4 or one.text[0].isdigit() for one in names) and not is_a_row


def _table(
    lines: Sequence[Line], earliest: int, first: int, end: int, rules: Sequence[Rule], unwrapper: Unwrapper
) -> tuple[int, int, PrintedTable] | None:
    """With the lines that it takes up, which may begin above `first` and go on past `end`."""
    body = _body_start(lines, first, end, rules)
    has_header = body > first
    full = [line for line in lines[body:end] if len(line.spans) > 1]
    columns = columns_of(lines[body:end], lines[first:body])
    if not _is_table(full, columns, has_header=has_header):
        return None
    start = first + _is_title(lines[first:body], columns)
    while first >= start > earliest and _is_header_line(lines[start - 1], lines[start], columns, has_header):
        start -= 1
    # Labels between the header and the first figures name a group of rows, or begin a long label.
    while body > start and _is_label(lines[start:body], columns, rules):
        body -= 1
    if start == body > earliest and _opens_rows(lines[body - 1], lines[body], columns):
        start = body = body - 1
    while end < len(lines) and _ends_label(lines[end - 1], lines[end], columns):
        end += 1
    notes, header = read_header(lines[start:body], columns, rules)
    rows = rows_of(lines[body:end], columns, rules, unwrapper)
    is_guessed = not lines[first].face.bold and not any(map(_values, full))
    return start, end, PrintedTable(columns, notes, header, rows, is_guessed)


def _body_start(lines: Sequence[Line], first: int, end: int, rules: Sequence[Rule]) -> int:
    """The header ends at the first figures. In a table of words, other type or a line sets it off."""
    top = lines[first]
    limit = min(end, first + _MOST_HEADER_LINES)
    labelled = [index for index in range(first, end) if len(lines[index].spans) > 1]
    valued = [index for index in labelled if _values(lines[index])]
    if len(valued) > 1 and _is_named_by_figures(lines, valued[0], valued[1]):
        del valued[0]
    if valued and valued[0] < limit and 3 * len(valued) >= len(labelled) - (valued[0] - first):
        body = valued[0]
        # Rows may have words in the place of figures: a header has no label but in its corner.
        margin = lines[body].left + 2 * top.size
        rows = [index for index in labelled if index < body and lines[index].left < margin]
        plain = [index for index in rows[1:] if lines[index].face == lines[body].face != top.face]
        is_pairs = len(top.spans) == 2 and top.spans[0].text.endswith(":")
        return first if is_pairs else plain[0] if plain and not _is_corner(lines[plain[0]]) else body
    for index in range(first + 1, min(limit, first + 5)):
        if _is_bold(top) and not _is_bold(lines[index]):
            return index
    is_named = all(
        len(span.text) < 40 and not span.is_figure and span.text[-1] not in ".:" for span in top.spans
    )
    is_ruled = end > first + 1 and any(top.baseline < rule.at < lines[first + 1].baseline for rule in rules)
    return first + (is_named and end > first + 1 and (len(top.spans) > 2 or is_ruled))


def _is_named_by_figures(lines: Sequence[Line], first: int, second: int) -> bool:
    """As models or sizes name columns: the first figures have no label beside them, or are alone in bold."""
    line, below = lines[first], lines[second]
    beside = [
        one
        for one in lines[max(0, first - 1) : first + 2]
        if abs(one.baseline - line.baseline) < 0.8 * line.size
    ]
    is_bold = _is_bold(line) and not any(span.face.bold for span in below.spans)
    is_plain = not first or (len(lines[first - 1].spans) == 1 and lines[first - 1].left < line.spans[0].right)
    are_names = all(span.text.isdigit() or not span.is_figure for span in line.spans) and len(line.spans) > 3
    return min(one.left for one in beside) > below.spans[0].right or (is_bold and is_plain and are_names)


def _is_table(full: Sequence[Line], columns: Sequence[Column], *, has_header: bool) -> bool:
    """The wide spaces of justified prose do not line up."""
    if len(columns) < 2:
        return False
    valued = sum(bool(_values(line)) for line in full)
    if len(full) == 1:
        return bool(valued) and (has_header or len(_values(full[0])) > 1)
    if all(line.spans[0].text.endswith(":") and len(line.spans) == 2 for line in full):
        return False
    spans = [span for line in full for span in line.spans]
    astride = sum(sum(column.overlap(span.left, span.right) > 0 for column in columns) > 1 for span in spans)
    if 2 * valued >= len(full):
        return astride < 0.3 * len(spans)
    gutters = [right.left - left.right for left, right in pairwise(columns)]
    return astride < 0.15 * len(spans) and max(gutters) > 0.85 * full[0].size


def _is_title(head: Sequence[Line], columns: Sequence[Column]) -> bool:
    """Whether the first line is the table's title, with the company's name at the far right."""
    if len(head) < 2 or len(head[0].spans) != 2 or len(columns) < 3:
        return False
    (title, name), is_far = head[0].spans, head[1].baseline - head[0].baseline > 2 * head[0].size
    is_flush = name.right > columns[-1].right - name.size and len(name.words) > 3
    return is_far and is_flush and title.left < columns[0].middle and not YEAR.search(name.text)


def _is_header_line(line: Line, below: Line, columns: Sequence[Column], has_header: bool) -> bool:
    """Above the first line of several cells, a name over the figures."""
    is_near = below.baseline - line.baseline < 2.6 * line.size and line.size < 1.3 * below.size
    is_inside = (
        line.left > (columns[0].right + columns[1].left) / 2 or line.left > columns[1].left - 6 * line.size
    )
    page_middle = (columns[0].left + columns[-1].right) / 2
    is_title = abs((line.left + line.right) / 2 - page_middle) < line.size and line.left < columns[1].left
    is_inside &= line.left > columns[0].left + 2 * line.size
    return (
        is_near and is_inside and not is_title and not _values(line) and (has_header or len(line.text) < 40)
    )


def _is_label(head: Sequence[Line], columns: Sequence[Column], rules: Sequence[Rule]) -> bool:
    """Whether the last of these lines is below the header."""
    *above, line = head
    if above and is_banner(line, columns):
        return (
            any(above[-1].baseline < rule.at < line.baseline for rule in rules) and len(above[-1].spans) > 1
        )
    is_level = above and line.baseline - above[-1].baseline < 0.7 * line.size
    is_left = line.right < columns[1].left or (len(line.spans) == 1 and line.left < columns[0].middle)
    return is_left and not is_level and not _is_corner(line)


def _is_corner(line: Line) -> bool:
    return line.text[0] == "(" and line.text[-1] == ")" and is_unit_note(line.text)


def _opens_rows(line: Line, below: Line, columns: Sequence[Column]) -> bool:
    """Above a table without a header, the name of its first group or the start of its first label."""
    is_near = below.baseline - line.baseline < 1.7 * line.size and line.right < columns[1].left
    is_start = below.text[0].islower() or (line.text.endswith(":") and len(line.text) < 40)
    return is_near and is_start and line.text[0].isupper() and abs(line.size - below.size) < 0.5


def _ends_label(last: Line, line: Line, columns: Sequence[Column]) -> bool:
    step = line.baseline - last.baseline
    is_tail = step < 0.8 * line.size or (step < 1.4 * line.size and line.text[0].islower())
    return is_tail and len(line.spans) == 1 and line.right < columns[1].left
