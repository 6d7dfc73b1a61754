"""Looks a figure up in the tables of a page, by its row's label, its group and its column.

A report has one label in many tables: for the whole, for each segment, and for the year's change. So every
cell that fits votes, and the figure must be well ahead of the others.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from search_agent.adapters.reasoning.embedded.answers.figures import (
    asks_for_a_change,
    is_of_the_kind_asked,
    may_be_a_share,
    years_named,
)
from search_agent.adapters.reasoning.embedded.answers.labels import (
    ACCOUNTS,
    Asked,
    Label,
    asked_of_each,
    label_of,
    rows_of,
)
from search_agent.adapters.reasoning.embedded.prose import cells_of
from search_agent.domain.answers.gate import figures_of
from search_agent.domain.evidence.findings import Finding
from search_agent.domain.measures.readings import Reading
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.pages import Page, Table
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.quantity import Quantity
from search_agent.domain.text.terms import fold, terms

_FIGURE = re.compile(r"\W{0,4}(\d[\d,.]*)\W{0,4}(?:[a-z]{1,9})?(?:\[\w{1,2}\])*")
_STATEMENT, _OUTFLOW, _CASH_FLOWS = (
    re.compile(rf"\b(?:{one})\b") for one in (ACCOUNTS.statement, ACCOUNTS.outflow, ACCOUNTS.cash_flows)
)
_BALANCES = frozenset(terms(ACCOUNTS.balances, "en"))
_CHANGES = re.compile(r"\b(?:changes?|increase|decrease)\b", re.IGNORECASE)
_CAPTION_CHARS, _CAPTION_LINES = 400, 3

# What a cell's vote is multiplied by.
_IN_A_STATEMENT, _IN_A_PARTS_STATEMENT = 4, 0.3
_FOR_A_LABELS_OWN_WORD = 0.05
_FOR_A_GROUPS_OWN_WORD = 0.7
_FOR_A_LIGHT_WORD = 0.8
_FOR_WORDS_FROM_ABOVE = 0.6
_FOR_AN_UNASKED_PERCENTAGE = 0.3
_FOR_THE_LARGEST = 2
_WELL_ABOVE = 1.1
# The vote for the figure being in no table.
_DOUBT = 0.25
_SERIOUS = 0.5
_MOST_TRUST = 0.95


class _Cell(NamedTuple):
    row: Quote
    digits: str
    readings: list[Reading]
    vote: float
    year: int

    @property
    def figure(self) -> Quantity:
        return self.readings[0].quantity


def looked_up(claim: Claim, passages: Sequence[Passage]) -> list[Finding]:
    """For each page of these passages, its likeliest figure. The score is its share of the votes."""
    found = (_on_page(page, asked) for page, asked in asked_of_each(claim, passages) if page.tables)
    return [finding for finding in found if finding]


def has_periods(row: Passage) -> bool:
    """Whether it is a row of figures under years, of which the reader would take any."""
    figures = [cell for _, cell in cells_of(row.text)[1:] if _FIGURE.fullmatch(cell)]
    return bool(figures and years_named(row.page.table_header_at(row.start)))


def _on_page(page: Page, asked: Asked) -> Finding | None:
    cells = [cell for table in page.tables for cell in _meant(list(_in_table(page, table, asked)), asked)]
    if may_be_a_share(asked.text) and any(one.figure.unit == "%" and one.vote >= _SERIOUS for one in cells):
        cells = [one for one in cells if one.figure.unit == "%"]
    if not (cells := sorted(cells, key=lambda cell: -cell.vote)):
        return None
    # A question that names no year means the last.
    latest = max(cell.year for cell in cells if 2 * cell.vote > cells[0].vote)
    alike: dict[str, list[_Cell]] = {}
    for cell in (cell for cell in cells if cell.year in (latest, 0)):
        alike.setdefault(cell.digits, []).append(cell)
    votes = {digits: sum(cell.vote for cell in same) for digits, same in alike.items()}
    size = {digits: abs(same[0].figure.value) for digits, same in alike.items()}
    serious = [digits for digits, vote in votes.items() if 2 * vote > max(votes.values())]
    largest, *smaller = sorted(serious, key=lambda digits: -size[digits])
    is_in_several = len({page.table_at(cell.row.start) for cell in cells}) > 1
    # A whole is well above its parts. A figure close to it is the whole by another reckoning.
    if is_in_several and all(size[largest] > _WELL_ABOVE * size[one] for one in smaller):
        votes[largest] *= _FOR_THE_LARGEST
    best, *others = sorted(votes, key=lambda digits: -votes[digits])
    score = min(votes[best] / (votes[best] + sum(votes[one] for one in others[:2]) + _DOUBT), _MOST_TRUST)
    # One table may lack the sign of the currency, or the note on its scale.
    cell = max(alike[best], key=lambda cell: (bool(cell.figure.unit), cell.figure.precision))
    return Finding(quotes=(cell.row,), value=_wording(cell, asked.text), score=round(score, 3))


def _meant(cells: list[_Cell], asked: Asked) -> list[_Cell]:
    """If one table has both "Net sales" and "Total revenues", the question's own word tells which."""
    wording = set(terms(asked.text, "en")) - asked.label.light

    def is_in_its_words(cell: _Cell) -> bool:
        return not wording.isdisjoint(terms(cells_of(cell.row.text)[0][1], "en"))

    has_its_words = any(cell.vote >= _SERIOUS and is_in_its_words(cell) for cell in cells)
    return list(filter(is_in_its_words, cells)) if has_its_words else cells


def _in_table(page: Page, table: Table, asked: Asked) -> Iterator[_Cell]:
    names = [name for _, name in cells_of(table.header)]
    above, start = _above(page, table), table.start
    for line in rows_of(table, page):
        (_, label), *cells = cells_of(line)
        group = page.row_group_at(start)
        for (offset, cell), name in zip(cells, chain(names[1:], repeat("")), strict=False):
            if line == table.header or not (digits := _FIGURE.fullmatch(cell)):
                continue
            vote = _vote(asked, label, group, name, above)
            if vote and (year := _year(asked.label, (name, label, group, above))) is not None:
                row = Quote(page=page, start=start, end=start + len(line), language="en")
                for readings in figures_of(row.ground).in_quote:
                    figure = readings[0].quantity
                    if 0 < figure.end - offset <= len(cell) and is_of_the_kind_asked(figure.unit, asked.text):
                        is_unasked = figure.unit == "%" and not may_be_a_share(asked.text)
                        share = _FOR_AN_UNASKED_PERCENTAGE if is_unasked else 1
                        yield _Cell(row, digits[1], readings, vote * share, year)
        start += len(line) + 1


def _above(page: Page, table: Table) -> str:
    """The title, the headings, the caption and the corner of the header, which say what the figures are."""
    lines = page.text[max(0, table.start - len(table.header) - _CAPTION_CHARS) : table.start].split("\n")
    near: list[str] = []
    for line in reversed([line for line in lines if line and line != table.header][-_CAPTION_LINES:]):
        if " | " in line:
            break
        near.append(line.rpartition(". ")[2])
        if line.endswith((":", ".")):
            break
    corner = cells_of(table.header)[0][1]
    return "\n".join((page.title, page.heading_at(table.start), table.caption, *near, corner))


def _vote(asked: Asked, label: str, group: str, column: str, above: str) -> float:
    """0 unless the labels have every word of the question. Each word that only they have lowers it."""
    row, within, under, around = map(label_of, (label, group, column, above))
    wanted, said = asked.words, asked.label.all_words | asked.words
    near = row.all_words | within.all_words | under.all_words
    is_named = not wanted.isdisjoint(near)
    if under.words - said or not wanted <= near | around.all_words or (row.words and not is_named):
        return 0
    if _is_another_measure(asked, label, group, above):
        return 0
    # A row that bears only the firm's name is one of its brands.
    own = row.words if row.words <= asked.subject and "total" not in row.light else row.words - said
    # A bare "Total" is the total of whatever its caption says.
    of_others = (within.words if is_named else within.words | label_of(above.partition("\n")[2]).words) - said
    return (
        _FOR_A_LABELS_OWN_WORD ** len(own)
        * _FOR_A_GROUPS_OWN_WORD ** len(of_others)
        * _FOR_A_LIGHT_WORD ** len(row.light - said - {"total"})
        * (1 if wanted <= near else _FOR_WORDS_FROM_ABOVE)
        * _standing(above)
    )


def _standing(above: str) -> float:
    """High for a main statement, and low for that of a part: "Guarantor Balance Sheets"."""
    title, *lines = re.split(r"\n| > ", above)
    known = label_of(f"{title} condensed subsidiaries").words
    named = [found for line in lines if (found := _STATEMENT.search(fold(line)))]
    if any(label_of(one.string[: one.start()]).words <= known for one in named):
        return _IN_A_STATEMENT
    # A sentence only refers to a statement.
    return _IN_A_PARTS_STATEMENT if any(not one.string.endswith((".", ":")) for one in named) else 1


def _is_another_measure(asked: Asked, label: str, group: str, above: str) -> bool:
    """The year's change in a balance, or what a product brought in where its cost is asked for."""
    is_a_flow = not asked.words.isdisjoint(_BALANCES) and _CASH_FLOWS.search(fold(f"{above} {group}"))
    if (is_a_flow or _CHANGES.search(group)) and not asks_for_a_change(asked.text):
        return True
    told = f"{above}\n{group}\n{label}"
    is_an_income = label_of("revenue").words <= label_of(told).words - asked.words
    return is_an_income and not _OUTFLOW.search(fold(told)) and bool(_OUTFLOW.search(fold(asked.text)))


def _year(asked: Label, texts: Sequence[str]) -> int | None:
    """A cell's, by the nearest text that names one; 0 if none does, and None if another is asked for."""
    told = next((one for one in map(label_of, texts) if one.years), None)
    if told is None:
        return None if asked.years else 0
    if len(told.years) > 1:
        return None
    (year,), dates = told.years, [date for date in told.dates if date.year]
    if asked.dates and dates:
        return year if asked.dates[0].follows_from(dates[0]) else None
    if asked.dates and not asked.dates[0].day:
        return None
    # A year of 52 weeks may end in the first days of the next.
    year -= any(date.month == 1 and 0 < (date.day or 0) <= 7 for date in dates)
    return year if asked.years <= {year} else None


def _wording(cell: _Cell, question: str) -> str:
    """What was spent is no negative amount, though a statement of cash flows shows it as one."""
    first = cell.readings[0]
    if _OUTFLOW.search(fold(question)):
        return next((one.wording for one in cell.readings if one.quantity.value >= 0), first.wording)
    return first.wording
