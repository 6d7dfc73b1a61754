"""Runs a query over a table, and tells what came of it and what that leaves out. An audit does the same."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from search_agent.domain.frozen import Stored
from search_agent.domain.queries.columns import Column, Value
from search_agent.domain.queries.records import PageTable, text_name
from search_agent.domain.queries.selection import MOST_ROWS, Condition, QueryFailed, Select
from search_agent.domain.queries.wording import as_line, written_condition, written_number, written_rows
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.inert import one_line, shortened
from search_agent.domain.text.languages import listed
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.phrases import phrase
from search_agent.domain.text.quantity import CURRENCIES, units_named
from search_agent.domain.text.terms import fold

NO_ROW = "No row of the table meets the conditions and has a value."

_PLAIN_CONSTANTS = frozenset(
    (
        0,
        0.5,
        1,
        2,
        3,
        4,
        7,
        12,
        24,
        52,
        60,
        365,
        365.25,
        1440,
        3600,
        86_400,
        *(10**power for power in range(13)),
    )
)
_FAR = 1e15
_MOST_LISTED = 10
_MOST_CITED_ROWS = 3
_EXAMPLE_CHARS = 60
_MOST_CURRENCIES = 30
_WORD = re.compile(r"\w+")


class Outcome(Stored):
    error: str = ""
    value: str = ""
    """The short answer, if the result is one and nothing is in doubt."""
    lines: tuple[str, ...] = ()
    """One for each row of the result."""
    doubts: tuple[str, ...] = ()
    """Why it may not be the whole truth."""
    notes: tuple[str, ...] = ()
    """What was rightly left out."""
    rows: int = 0
    matched: int | None = None
    row_starts: tuple[int, ...] = ()
    """Of the rows that it rests on, if they are few."""

    @property
    def output(self) -> str:
        return "\n".join(filter(None, (self.value, *self.lines, *self.doubts)))


def outcome_of(sql: str, table: PageTable, select: Select, *, asked: str, language: str) -> Outcome:
    """Only the question that was `asked` and the table may give the result its words and figures."""
    try:
        return _Examination(sql, table, select, asked, language).outcome()
    except QueryFailed as error:
        return Outcome(error=one_line(str(error)))


@dataclass
class _Examination:
    sql: str
    table: PageTable
    select: Select
    asked: str
    language: str

    def __post_init__(self) -> None:
        self._records = self.table.records
        self._values = {one.name: one.values for one in self._records.columns}
        self._found = found = self.select(self.sql, self._values)
        self._read = [one for one in self._records.columns if one.name in found.read]
        self._rows = range(len(self._records)) if found.matched is None else found.matched

    def outcome(self) -> Outcome:
        found, language = self._found, self.language
        if all(value is None for row in found.rows for value in row):
            raise QueryFailed(" ".join((NO_ROW, *self._doubts())))
        self._refuse_own_words()
        self._refuse_sums_of_text()
        origins = [one._replace(condition=self._if_given(one.condition)) for one in found.origins]
        found = replace(found, origins=origins)
        rows = written_rows(found, self._records, language)
        conditions = (written_condition(self._if_given(one), language) for one in found.conditions)
        scope = "; ".join((self.table.name, *dict.fromkeys(conditions))).removeprefix("; ")
        lines = [as_line(row, found, scope if len(rows) == 1 else "", language) for row in rows[:MOST_ROWS]]
        doubts = tuple(self._doubts())
        # Several rows with figures worked out for each are a table, unless they tie.
        is_a_list = (
            all(one.operation == "cell" for one in origins) or len({tuple(row[1:]) for row in rows}) == 1
        )
        is_short = len(rows) <= _MOST_LISTED and is_a_list and not doubts
        is_few = found.matched is not None and len(found.matched) <= _MOST_CITED_ROWS
        return Outcome(
            value="; ".join(dict.fromkeys(row[0] for row in rows)) if is_short else "",
            lines=(*([f"{scope}:"] if scope and len(rows) > 1 else []), *lines),
            doubts=doubts,
            notes=tuple(self._notes()),
            rows=len(self._records),
            matched=None if found.matched is None or not found.conditions else len(found.matched),
            row_starts=tuple(self._records.starts[row] for row in self._rows) if is_few else (),
        )

    def _refuse_sums_of_text(self) -> None:
        """SQLite would take "1,200 or so" for 1, and any word for 0."""
        for origin in self._found.origins:
            column = self._records.named(origin.column)
            if (
                origin.operation in ("sum", "mean", "median")
                and origin.is_figure
                and column
                and column.kind != "number"
            ):
                raise QueryFailed(f"The cells of {column.name!r} are not numbers.")

    def _refuse_own_words(self) -> None:
        for constant in set(self._found.constants) - _PLAIN_CONSTANTS - self._asked_figures:
            raise QueryFailed(f"The number {constant:g} is not from the question.")
        for row in self._found.rows:
            for value, origin in zip(row, self._found.origins, strict=True):
                if isinstance(value, str) and origin.is_figure and not self._is_given(value):
                    raise QueryFailed(f"The text {shortened(value, _EXAMPLE_CHARS)!r} is not from the table.")
        if self._found.constants:
            without = self.select(self.sql, dict.fromkeys(self._values, ()))
            figures = [value for row in without.rows for value in row if isinstance(value, float)]
            if any(figures) and without.rows == self._found.rows:
                raise QueryFailed("Its result does not depend on the table.")

    @cached_property
    def _asked_figures(self) -> set[float]:
        found = find_quantities(self.asked, detect_language(self.asked, self.language))
        shares = [one.value / 100 for one in found if one.unit == "%"]
        values = (
            *(one.value for one in found),
            *shares,
            *(1 + one for one in shares),
            *(1 - one for one in shares),
        )
        return set(map(float, values))

    def _is_given(self, text: str) -> bool:
        if any(text in one.written for one in self._read) or re.fullmatch(r"[\d :.-]*", text):
            return True
        known = listed("questions.yes") | listed("questions.no")
        words = _WORD.findall(fold(text.removesuffix("…")))
        return all(word in known or word in self._all_words for word in words)

    @cached_property
    def _all_words(self) -> str:
        table = self.table
        return fold(f"{self.asked}\n{table.page.text[table.header_span[0] : table.end]}")

    def _if_given(self, condition: Condition | None) -> Condition | None:
        is_given = condition and all(self._is_given(value.replace("%", " ")) for value in condition.values)
        return condition if is_given else None

    def _doubts(self) -> Iterator[str]:
        if self.table.is_cut:
            yield self._said("query_cut", len(self._records))
        if len(self._found.rows) > MOST_ROWS:
            yield self._said("query_more", MOST_ROWS)
        for column in self._read:
            if (
                column.unread
                and text_name(column.name) not in self._found.read
                and self._unread_matter(column)
            ):
                inside = sorted(set(column.unread).intersection(self._rows)) or column.unread
                count = len(column.unread if self._is_chosen_by(column) else inside)
                yield self._said(
                    "query_unread", column.name, count, shortened(column.cells[inside[0]], _EXAMPLE_CHARS)
                )
            if column.other_reading and (other := self._otherwise(column, column.other_reading)) is not None:
                yield self._ambiguity(column, other)
        yield from self._currencies()

    def _is_chosen_by(self, column: Column) -> bool:
        return any(one is None or one.column == column.name for one in self._found.conditions)

    def _unread_matter(self, column: Column) -> bool:
        """Whether the result would change if those cells held a very large or a very small figure."""
        if column.kind == "date":
            return self._is_chosen_by(column) or not set(column.unread).isdisjoint(self._rows)
        unread = set(column.unread)
        filled = (
            [far if row in unread else value for row, value in enumerate(column.values)]
            for far in (_FAR, -_FAR)
        )
        is_in_a_range = any(
            one and one.column == column.name and one.relation == "–" for one in self._found.conditions
        )
        return is_in_a_range or any(self._otherwise(column, values) is not None for values in filled)

    def _otherwise(self, column: Column, values: Sequence[Value]) -> str | None:
        """The result if the column had these values, or None if it would be the same."""
        changed: Mapping[str, Sequence[Value]] = {**self._values, column.name: values}
        try:
            found = self.select(self.sql, changed)
        except QueryFailed:
            return "—"
        columns = [replace(one, values=values) if one is column else one for one in self._records.columns]
        rows = written_rows(found, replace(self._records, columns=columns), self.language)
        if rows == written_rows(self._found, self._records, self.language):
            return None
        return shortened("; ".join(", ".join(row) for row in rows), 2 * _EXAMPLE_CHARS) or "—"

    def _ambiguity(self, column: Column, other: str) -> str:
        pairs = enumerate(zip(column.values, column.other_reading or (), strict=True))
        row, taken = next((row, ours) for row, (ours, theirs) in pairs if ours != theirs)
        shown = f"{taken:g}" if isinstance(taken, float) else taken or ""
        return self._said("query_ambiguous", column.name, column.cells[row], shown, other)

    def _currencies(self) -> Iterator[str]:
        """Where one column has the amounts, and another their currencies."""
        is_compared = any(one and not one.values for one in self._found.conditions)
        added = (self._records.named(one.column) for one in self._found.origins if one.operation != "cell")
        if not (is_compared or any(one and one.kind == "number" and not one.unit for one in added)):
            return
        shown = {one.column for one in self._found.origins if one.operation == "cell"}
        rows = range(len(self._records)) if is_compared else self._rows
        for column in self._records.columns:
            if column.kind == "text" and column.name not in shown and len(column.written) <= _MOST_CURRENCIES:
                if is_compared and column in self._read:
                    continue
                named = [
                    cell
                    for cell in column.written.values()
                    if len(cell) <= 3 and units_named(fold(cell), "en") & CURRENCIES
                ]
                mixed = sorted({column.cells[row] for row in rows} - {""}) if len(named) > 1 else []
                if len(mixed) > 1:
                    yield self._said("query_currencies", column.name, ", ".join(mixed))

    def _notes(self) -> Iterator[str]:
        if totals := self._records.totals:
            labels = shortened(", ".join(dict.fromkeys(totals)), _EXAMPLE_CHARS)
            yield self._said("query_totals", len(totals), labels)
        for column in (one for one in self._read if one.kind != "text"):
            rows = range(len(self._records)) if self._is_chosen_by(column) else self._rows
            unread = set(column.unread)
            if blank := sum(column.values[row] is None and row not in unread for row in rows):
                yield self._said("query_blanks", column.name, blank)

    def _said(self, key: str, *parts: str | int) -> str:
        written = (written_number(one, self.language) if isinstance(one, int) else one for one in parts)
        return one_line(phrase(key, self.language).format(*written))
