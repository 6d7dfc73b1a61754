"""Where a question names a table's columns and the texts of its cells."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from search_agent.adapters.reasoning.embedded.tables.words import IDLE, Span, Words, stems_of, words_in
from search_agent.domain.measures.wording import ASIDE
from search_agent.domain.queries.columns import Column
from search_agent.domain.text.terms import fold

_LONGEST = 12
_LONGEST_CELL = 120
_WORDS_OF_PROSE = 7
_KIND_OF_NAME = frozenset(stems_of("id no nr number name code date # usd eur gbp"))
_OF_A_HEAD = re.compile(r" (?:of|per|in|at|on|by) .*", re.IGNORECASE)


@dataclass(frozen=True)
class Named:
    """Words that name a column, or that fit several."""

    span: Span
    columns: Sequence[Column]


@dataclass(frozen=True)
class Valued:
    """Words that stand in cells: for each column, the cells."""

    span: Span
    cells: dict[Column, list[str]]
    is_whole: bool = True


def whole_mentions(
    words: Words, columns: Sequence[Column], reserved: str
) -> tuple[list[Named], list[Valued]]:
    """A whole name or a whole cell. `reserved` words alone are left for what they usually mean."""
    names: dict[tuple[str, ...], list[Column]] = defaultdict(list)
    for column in columns:
        for key in {stems_of(column.name), stems_of(ASIDE.sub(" ", column.name))}:
            names[key].append(column)
    cells = _cells_by_stems(words, columns)
    named, valued = [], []
    for span in words.spans(_LONGEST):
        key, said = tuple(words.stems[span.start : span.end]), words.plain[span.start : span.end]
        is_plain = all(word in IDLE or re.fullmatch(reserved, word) for word in said)
        # "IT", "US" and "Top" in the middle of a question are names.
        is_marked = span.start > 0 and words.written[span.start][0].isupper() and said != ["i"]
        is_order = span.start == 0 and said[0] in IDLE
        if key in names and not is_order and (not is_plain or len(key) > 1 or said[0] in ("name", "place")):
            named.append(Named(words.take(span), names[key]))
        elif key in cells and (is_marked or not (is_plain or len(words.said(span)) == 1)):
            valued.append(Valued(words.take(span), cells[key]))
    return named, valued


def partial_names(words: Words, columns: Sequence[Column]) -> list[Named]:
    """ "Price" names "Unit price", and "order" "Order ID". "Tax" does not name "Tax rate"."""
    found = []
    for span in words.spans(4):
        if not words.has_open_ends(span):
            continue
        said = {words.stems[at] for at in range(span.start, span.end) if words.plain[at] not in IDLE}
        fitting = [one for one in columns if said <= set(stems_of(one.name)) and _is_named_by(one, said)]
        if fitting:
            found.append(Named(words.take(span), fitting))
    return found


def partial_cells(words: Words, columns: Sequence[Column]) -> list[Valued]:
    """ "Acme" stands in "Acme Corp"."""
    found, texts = [], {column: _short_cells(column) for column in columns if words.left}
    for span in words.spans(6):
        said = words.plain[span.start : span.end]
        if not words.has_open_ends(span) or len(words.said(span)) < 2 or words.before(span) == "which":
            continue
        inside = re.compile(rf"(?<![^\W_]){'[^0-9a-z]{0,3}'.join(map(re.escape, said))}(?![^\W_])")
        cells = {
            column: holding
            for column in columns
            if (
                holding := [
                    cell for cell, plain in texts[column] if said[0] in plain and inside.search(plain)
                ]
            )
        }
        if cells:
            found.append(Valued(words.take(span), cells, is_whole=False))
    return found


def _is_named_by(column: Column, said: set[str]) -> bool:
    main = stems_of(_OF_A_HEAD.sub("", ASIDE.sub(" ", column.name)))
    heads = [one for one in main if one not in _KIND_OF_NAME and one != column.unit and one.isalpha()]
    is_of_a_kind = (column.kind != "number" or column.holds_years) and not said.isdisjoint(main)
    return is_of_a_kind or not said.isdisjoint((*heads[-1:], *main[-1:]))


def _short_cells(column: Column) -> list[tuple[str, str]]:
    """Each with its folded text. A word in a long remark says little of its row."""
    texts = list(column.written.values()) if column.kind == "text" else []
    is_prose = sum(cell.count(" ") + 1 for cell in texts) > _WORDS_OF_PROSE * len(texts)
    return [] if is_prose else [(cell, fold(cell)) for cell in texts]


def _cells_by_stems(
    words: Words, columns: Sequence[Column]
) -> dict[tuple[str, ...], dict[Column, list[str]]]:
    """Only the cells that could be in the question are stemmed."""
    openings = {word[:3] for word in words.plain}
    numbers = {word for word in words.plain if not word.isalpha()}
    found: dict[tuple[str, ...], dict[Column, list[str]]] = defaultdict(dict)
    for column in columns:
        for cell in column.written.values() if column.kind == "text" else ():
            for text in {cell, ASIDE.sub(" ", cell)} if "(" in cell else (cell,):
                own = words_in(text) if len(text) <= _LONGEST_CELL else []
                if own and all(word[:3] in openings if word.isalpha() else word in numbers for word in own):
                    found[stems_of(text)].setdefault(column, []).append(cell)
    return found
