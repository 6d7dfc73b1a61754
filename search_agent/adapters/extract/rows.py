"""The rows of a table in any format: which of them name its columns, and which a group of its rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from search_agent.adapters.extract.builder import RowGroup
from search_agent.domain.text.patterns import Cue

Cells = Sequence[str]

_FIGURE = re.compile(r"\W{0,3}(?:[A-Z]{1,3}\W? ?)?\d[\d\s.,:/'’-]*(?:[eE][-+]?\d+)?\W{0,3}")
_PERIOD = re.compile(r"(?:FY ?|Q[1-4] ?)?(?:1[789]|20)\d\d(?:[-/]\d\d(?:[-/]\d\d)?)?|[QH][1-4]")
_TOTAL = Cue(r"%tables.total_row>%", re.IGNORECASE)
_ROWS_COMPARED = 50
# "n/a" and "TBD" stand for a figure.
_NO_VALUE_CHARS = 3
_LONGEST_NAME = 120
_LONGEST_UNIT = 15
_MOST_HEADER_ROWS = 4
_SAMPLE_ROWS = 20
_MOST_ROWS_BY_HAND = 60
_DIGITS = re.compile(r"\d+")


class Row(list[str]):
    """Its cells, and what its file says of it. Where numbers are skipped, the table has a gap."""

    __slots__ = ("is_bold", "is_merged", "number")

    def __init__(
        self, cells: Iterable[str] = (), number: int = 0, *, is_bold: bool = False, is_merged: bool = False
    ) -> None:
        """`is_bold` is said of its first filled cell, and `is_merged` of any that spans columns."""
        super().__init__(cells)
        self.number, self.is_bold, self.is_merged = number, is_bold, is_merged

    def with_cells(self, cells: Iterable[str]) -> "Row":
        return Row(cells, self.number, is_bold=self.is_bold, is_merged=self.is_merged)


def is_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether it names the columns. Two columns of words may as well be labels and their values."""
    if not could_name(row) or not below:
        return False
    return len(filled(row)) > 2 or names_figures(row, below)


def header_depth(rows: Sequence[Row], depth: int = 1) -> int:
    """How many rows the header has, given that it has the first `depth`."""
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 1):
        upper, lower, below = rows[depth - 1], rows[depth], rows[depth + 1 : depth + 1 + _SAMPLE_ROWS]
        if not _divides(upper, lower, below):
            return depth + _gives_units(lower, below)
        depth += 1
    return depth


def column_names(head: Sequence[Cells]) -> list[str]:
    """One name for each column, of a header with any number of rows."""
    columns = zip_longest(*head, fillvalue="")
    return [" ".join(dict.fromkeys(name for name in names if name.strip("-"))) for names in columns]


def grouped(rows: Sequence[Row]) -> Iterator[tuple[int, Row | RowGroup]]:
    """The rows as a `PageBuilder` takes them, each with its number."""
    gaps = {index for index, (a, b) in enumerate(pairwise(rows), 1) if b.number > a.number + 1}
    gaps = gaps if 2 * len(gaps) < len(rows) else set()
    heads = _group_rows(rows, gaps)
    outers = {index for index in heads if index + 1 in heads}
    totals = [index for index, row in enumerate(rows) if heads and _TOTAL.match(_label(row))]
    is_total = set(totals)
    outer = name = ""
    for index, row in enumerate(rows):
        if index in outers:
            outer = _label(row)
            yield row.number, RowGroup(outer)
        elif index in heads:
            # With one wider group only, nothing shows how far it reaches.
            outer = outer if len(outers) > 1 or index - 1 in outers else ""
            yield row.number, RowGroup(name := _label(row), outer)
        elif name and (
            (index in gaps and index - 1 not in heads)
            or index - 1 in is_total
            or (totals == [index] and len(heads) > 1 and name.lower().strip(":") not in _label(row).lower())
        ):
            name = ""
            yield from ((row.number, RowGroup()), (row.number, row))
        else:
            yield row.number, row


def _group_rows(rows: Sequence[Row], gaps: set[int]) -> set[int]:
    """Those with a name and no values, unless they are rows like the others whose values are missing."""
    is_full = [len(filled(row)) > 1 for row in rows]
    lone = [index for index, row in enumerate(rows) if not is_full[index] and could_name(row)]
    heading = [index for index in lone if any(is_full[index + 1 : index + 3])]
    if not heading:
        return set()
    full = [row for row, has_values in zip(rows, is_full, strict=True) if has_values]
    bold_tells = 2 * sum(row.is_bold for row in full) <= len(full)
    capitals_tell = 2 * sum(_label(row).isupper() for row in full) <= len(full)
    is_outline = 2 * sum(not row[0] for row in full) > len(full)

    def is_set_off(index: int) -> bool:
        row = rows[index]
        is_loud = (row.is_bold and bold_tells) or (row[0].isupper() and len(row[0]) > 4 and capitals_tell)
        is_placed = bool(row[0]) and (row[0].endswith(":") or index in gaps or is_outline)
        return row.is_merged or is_loud or is_placed

    if marked := set(filter(is_set_off, heading)):
        # No gap sets the first one off.
        return marked | ({0} & set(heading) if marked & gaps else set())
    column = rows[heading[0]].index(_label(rows[heading[0]]))
    plain = [index for index in heading if any(rows[index][column : column + 1])]
    labels = ["".join(row[column : column + 1]) for row in rows]
    return (
        set(plain)
        if len(plain) > 1 and plain == lone and plain[0] == 0 and _part_evenly(labels, plain)
        else set()
    )


def _part_evenly(labels: Sequence[str], heads: Sequence[int]) -> bool:
    """With no formatting to go by: whether each has several rows under it, or labels return under them."""
    groups = [set(labels[start + 1 : end]) for start, end in pairwise([*heads, len(labels)])]
    under = set[str]().union(*groups)
    # A day or a code without values is written like the others.
    shapes = {_DIGITS.sub("0", label) for label in under}
    if any(_DIGITS.sub("0", labels[index]) in shapes for index in heads):
        return False
    is_even = min(map(len, groups)) > 1 and len(labels) <= _MOST_ROWS_BY_HAND
    return is_even or sum(map(len, groups)) > len(under)


def _label(row: Cells) -> str:
    return next(filter(None, row), "")


def _divides(upper: Row, lower: Row, below: Sequence[Row]) -> bool:
    """Whether the names in `upper` stand over several of those in `lower`."""
    is_sparse = len(set(filled(upper[1:]))) < len(lower) - 1
    if not is_sparse or not could_name(lower) or len(filled(lower)) < 2:
        return False
    return names_figures(lower, below) or (upper.is_merged and lower[0] in ("", upper[0]))


def _gives_units(row: Cells, below: Sequence[Cells]) -> bool:
    is_terse = max(map(len, row), default=0) <= _LONGEST_UNIT
    return could_name(row) and not row[0] and is_terse and names_figures(row, below)


def names_figures(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a word or a year in it stands over a column of other figures."""
    for index, name in enumerate(row):
        column = [other[index] for other in below if index < len(other) and other[index]]
        figures = [cell for cell in column if _FIGURE.fullmatch(cell)]
        is_like_them = _PERIOD.fullmatch(name) and any(map(_PERIOD.fullmatch, figures))
        if name and 2 * len(figures) > len(column) and not is_like_them:
            return True
    return False


def has_a_word_over_digits(rows: Sequence[Cells]) -> bool:
    """Then the first row is a header, though it names other columns by figures, such as "100+" or "03.30"."""
    columns = zip_longest(*rows[:_ROWS_COMPARED], fillvalue="")
    worded = (filled(below) for name, *below in columns if name[:1].isalpha() and len(name) > _NO_VALUE_CHARS)
    return any(len(cells) > 2 and all(cell[0].isdigit() for cell in cells) for cells in worded)


def could_name(row: Cells) -> bool:
    cells = filled(row)
    figures = [cell for cell in cells if _FIGURE.fullmatch(cell) and not _PERIOD.fullmatch(cell)]
    return bool(cells) and not figures and max(map(len, cells)) <= _LONGEST_NAME


def filled(row: Cells) -> list[str]:
    return [cell for cell in row if cell]
