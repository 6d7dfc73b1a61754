"""Passages as the encoders can read them. They were trained on prose, and mix up the rows of a table."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from search_agent.adapters.extract.lines import ends_sentence
from search_agent.domain.questions.claims import Claim
from search_agent.domain.retrieval.selection import timeliness
from search_agent.domain.sources.pages import CELL_BAR
from search_agent.domain.sources.passages import Passage, within_paragraph
from search_agent.domain.text.sentences import Span
from search_agent.domain.text.terms import terms

TIMELINESS_WORTH = 4
"""The ranker cannot see a page's date. In its logits, this is what being from the right week is worth."""

_ROWS_PER_PASSAGE = 2
# With more rows or columns that fit equally well, any one of them is an arbitrary answer.
_MOST_TIES = 3
_COMPARES_ROWS = re.compile(
    r"\b(?:highest|lowest|largest|smallest|biggest|longest|shortest|deepest|oldest|newest|cheapest|best|worst"
    r"|most|least|fewest|total|average|sum|combined)\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<![\d$€£.,])\d{3,}(?![\d%]|[.,]\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


@dataclass(frozen=True)
class Prose:
    passage: Passage
    text: str
    copied: tuple[tuple[int, int, int], ...]
    """The stretches of `text` that are the page's own: start, end, and the start on the page."""

    @property
    def body_start(self) -> int:
        return self.copied[0][0]

    def on_page(self, start: int, end: int) -> Span | None:
        """Where a span of `text` stands on the page, cut to the stretch in which it ends."""
        for first, last, offset in reversed(self.copied):
            if first < end and start < last:
                return offset + max(start, first) - first, offset + min(end, last) - first
        return None


@dataclass(frozen=True)
class Ranked:
    prose: Prose
    relevance: float
    """The ranker's logit."""
    place: int
    """Its place by utility, from 0."""
    question: str
    """In the passage's own words for what it names."""


class AnsweringRow(NamedTuple):
    passage: Passage
    other_periods: frozenset[int]
    """The columns that are about another time than the question."""


def worth_of(ranked: Ranked, claim: Claim) -> float:
    return ranked.relevance + TIMELINESS_WORTH * timeliness(ranked.prose.passage.page.published, claim)


def as_prose(passages: Sequence[Passage], question: str) -> list[Prose]:
    """Of a table, only the rows closest to the question, each by itself and with its columns named."""
    written: list[Prose] = []
    rows = _answering_rows(
        [passage for passage in passages if passage.page.table_at(passage.start)], question
    )
    for passage in passages:
        if passage.page.table_at(passage.start):
            written += (_row_as_prose(*row) for row in rows if passage.holds(row.passage))
        elif not _only_heads_a_table(passage):
            written.append(_as_it_is(passage))
    return written


def in_context(prose: Prose, max_chars: int) -> Prose:
    """The reader learnt on whole paragraphs, whose other sentences tell who "he" is."""
    passage = prose.passage
    is_row = passage.page.table_at(passage.start)
    return prose if is_row else _as_it_is(within_paragraph(passage, max_chars))


def _only_heads_a_table(passage: Passage) -> bool:
    """Titles and column names state nothing by themselves, and each row is read with them."""
    return bool(passage.page.table_at(passage.end + 1)) and not any(
        map(ends_sentence, passage.text.split("\n"))
    )


def _as_it_is(passage: Passage) -> Prose:
    text = passage.labelled_text
    return Prose(passage, text, ((len(text) - len(passage.text), len(text), passage.start),))


def _row_as_prose(row: Passage, other_periods: Collection[int]) -> Prose:
    page = row.page
    names = [name for _, name in cells_of(page.table_header_at(row.start))]
    cells = cells_of(row.text)
    subject = cells[0][1]
    # As in an infobox, where the first cell names the second.
    if len(cells) == 2 and not any(names):
        names, cells, subject = [subject], cells[1:], ""
    text = " — ".join(filter(None, dict.fromkeys((page.title, page.heading_at(row.start))))) + "\n"
    copied = []
    for column, (offset, cell) in enumerate(cells):
        if cell and column not in other_periods:
            name = names[column] if column < len(names) else ""
            owner = f" of {subject}" if column and subject else ""
            text += f"The {name}{owner} is " if name else ""
            copied.append((len(text), len(text) + len(cell), row.start + offset))
            text += f"{cell}. "
    return Prose(row, text, tuple(copied) or ((len(text), len(text), row.start),))


def _answering_rows(tables: Sequence[Passage], question: str) -> list[AnsweringRow]:
    """Those that may be read for the question. The reader would take a cell from any row that it got."""
    chosen: list[tuple[int, AnsweringRow]] = []
    for table in tables:
        wanted = set(terms(question, table.language))
        scored = [
            (len(wanted.intersection(terms(row.text, row.language))), AnsweringRow(row, columns))
            for row in _rows(table)
            if _can_answer(row, question) and (columns := _other_periods(row, question)) is not None
        ]
        most = max((shared for shared, _ in scored), default=0)
        chosen += [(shared, row) for shared, row in scored if shared == most]
    kept: list[AnsweringRow] = []
    for shared, row in chosen:
        rivals = [count for count, other in chosen if _table_of(other) == _table_of(row)]
        is_arbitrary = shared and sum(count >= shared for count in rivals) > _MOST_TIES
        if not is_arbitrary and (
            shared or sum(_table_of(one) == _table_of(row) for one in kept) < _ROWS_PER_PASSAGE
        ):
            kept.append(row)
    return kept


def cells_of(line: str) -> list[tuple[int, str]]:
    """Each with its offset. An empty one is a single space between two bars."""
    cells, offset = [], 0
    for piece in CELL_BAR.split(line):
        cells.append((offset + len(piece) - len(piece.lstrip()), piece.strip()))
        offset += len(piece) + 1
    return cells


def _rows(table: Passage) -> Iterator[Passage]:
    header, start = table.page.table_header_at(table.start), table.start
    for line in table.text.split("\n"):
        end = start + len(line)
        if line.strip() and line != header:
            yield table.model_copy(update={"start": start, "end": end, "spans": ((start, end),)})
        start = end + 1


def _table_of(row: AnsweringRow) -> tuple[str, object]:
    return row.passage.page.key, row.passage.page.table_at(row.passage.start)


def _can_answer(row: Passage, question: str) -> bool:
    """Not if it lacks the year or the number that is asked about, or if rows would have to be compared."""
    around = row.labelled_text.lower()
    has_figures = set(_FIGURE.findall(question)) <= set(re.findall(r"\d+", around))
    return has_figures and all(word.lower() in around for word in _COMPARES_ROWS.findall(question))


def _other_periods(row: Passage, question: str) -> frozenset[int] | None:
    """None if the question leaves open which of many periods it means."""
    names = (name for _, name in cells_of(row.page.table_header_at(row.start)))
    periods = {column: name for column, name in enumerate(names) if _YEAR.search(name)}
    years, wanted = set(_YEAR.findall(question)), set(terms(question, row.language))
    # "Mar" heads the column for March.
    stems = {term[:3] for term in wanted}
    fitting = {
        column: len(stems.intersection(term[:3] for term in terms(name, row.language)))
        for column, name in periods.items()
        if not years or not years.isdisjoint(_YEAR.findall(name))
    }
    best = {column for column, shared in fitting.items() if shared == max(fitting.values())}
    return frozenset(periods.keys() - best) if len(best) <= _MOST_TIES else None
