"""The conditions that a question puts on rows: texts, comparisons, and days, months or years."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from search_agent.adapters.reasoning.embedded.tables.mentions import Named, Valued
from search_agent.adapters.reasoning.embedded.tables.roles import Roles, is_called
from search_agent.adapters.reasoning.embedded.tables.words import NotUnderstood, Span, Words
from search_agent.domain.queries.columns import Column
from search_agent.domain.text.dates import PartialDate, find_named_dates, without_dates
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.quantity import Quantity, same_unit

_MORE = "more|greater|higher|larger|bigger|later|taller|longer|heavier"
_LESS = "less|fewer|lower|smaller|earlier|shorter|lighter"
_RELATIONS = {
    ">=": f"at least|(?:no|not) (?:{_LESS}) than|since",
    "<=": f"at most|(?:no|not) (?:{_MORE}) than|up to",
    ">": f"(?:{_MORE}) than|over|above|exceed(?:s|ed|ing)?|after",
    "<": f"(?:{_LESS}) than|under|below|before|prior to",
    "BETWEEN": "between",
    "=": "exactly|equal to|equals",
}
_RELATIONS_AFTER = {">=": f"or (?:{_MORE}|above|over)", "<=": f"or (?:{_LESS}|below|under)"}
_MEASURED = {
    "higher|lower|taller": "height|elevation", "longer|shorter": "length|distance",
    "heavier|lighter": "weight",
}  # fmt: skip
_IN_TIME = "since|after|before|prior|later|earlier|year"
_PLACED = "placed?|finish(?:ed)?|rank(?:ed)?|came|position"
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq,
}  # fmt: skip
_MOST_LISTED = 12
_NEAR = 3
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Filter:
    column: Column
    sql: str
    rows: frozenset[int]
    span: Span
    choices: int = 0
    """How many texts the question names for it: "Oslo or Rome"."""
    is_whole: bool = True
    """False if the question has only a part of those texts."""


@dataclass(frozen=True)
class Bound:
    """A figure or a date of the question, before it is known which column it speaks of."""

    span: Span
    relation: str
    limits: tuple[Quantity | PartialDate, ...]
    columns: Sequence[Column] = ()
    """Those that its own words point to."""


def name_of(column: Column) -> str:
    return f'"{column.name}"'


def comparisons(words: Words, roles: Roles) -> list[Bound]:
    """Only figures and dates that a word such as "over" or "finished" goes with."""
    found, limits = [], _limits(words)
    for at, (span, limit) in enumerate(limits):
        if not words.is_free(span):
            continue
        if roles.ranks and isinstance(limit, Quantity) and limit.ordinal:
            placed = [
                one for one in words.matches(_PLACED) if one.start == span.end or words.are_joined(one, span)
            ]
            if placed and len(roles.ranks) == 1:
                words.take_all("place|position" if placed[0].start < span.start else _PLACED)
                words.take(placed[0])
                found.append(Bound(words.take(span), "=", (limit,), roles.ranks))
                continue
        # A hedge, such as "over", is no part of its quantity.
        year_word = next((one for one in words.matches("(?:the )?year") if one.end == span.start), span)
        before = ((name, one) for name, cue in _RELATIONS.items() for one in words.matches(cue))
        after = ((name, one) for name, cue in _RELATIONS_AFTER.items() for one in words.matches(cue))
        cues = [
            *((name, one) for name, one in before if one.end == year_word.start),
            *((name, one) for name, one in after if span.end <= one.start <= span.end + 1),
        ]
        for relation, cue in cues[:1]:
            own, ends = [limit], span
            if relation == "BETWEEN":
                if at + 1 == len(limits) or words.said(Span(span.end, limits[at + 1][0].start)) != "and":
                    raise NotUnderstood
                ends, own = limits[at + 1][0], [limit, limits[at + 1][1]]
            words.take(cue)
            whole = words.take(Span(min(cue.start, span.start), ends.end))
            names = [name for word, name in _MEASURED.items() if re.search(word, words.said(cue))]
            measured = [one for one in roles.figures if names and is_called(one, names[0])]
            found.append(Bound(whole, relation, tuple(own), measured))
    return found


def equalities(words: Words) -> list[Bound]:
    free = ((span, limit) for span, limit in _limits(words) if words.is_free(span))
    return [Bound(words.take(span), "=", (limit,)) for span, limit in free]


def _limits(words: Words) -> list[tuple[Span, Quantity | PartialDate]]:
    # People type "in march", and the reader of dates takes that for the verb.
    text = re.sub(r"\b(?:march|august|(?<=in )may)\b", lambda month: month[0].title(), words.text)
    dates = find_named_dates(text, "en")
    figures = (
        one
        for one in find_quantities(without_dates(text, dates), "en")
        if one.digits or one.ordinal or not one.incidental
    )
    both: list[Quantity | PartialDate] = [*dates, *figures]
    placed = (
        (words.at_characters(one.start, one.end), one) for one in sorted(both, key=lambda one: one.start)
    )
    return [(span, one) for span, one in placed if words.covers(span, one.start, one.end)]


class Filters:
    """Takes from `named` the mentions that only say which column a condition is on."""

    def __init__(self, words: Words, roles: Roles, named: list[Named]) -> None:
        self._words, self._roles, self._named = words, roles, named

    def on_texts(self, valued: Sequence[Valued]) -> list[Filter]:
        by_column: dict[Column, list[Valued]] = {}
        for one in sorted(valued, key=lambda one: one.span.start):
            column = self._nearest(one.span, list(one.cells), len(self._words)) or _only(one.cells)
            by_column.setdefault(column, []).append(one)
        return [self._on_text(column, values) for column, values in by_column.items()]

    def _on_text(self, column: Column, values: Sequence[Valued]) -> Filter:
        words, span = self._words, Span(values[0].span.start, values[-1].span.end)
        cells = list(dict.fromkeys(cell for one in values for cell in one.cells[column]))
        for one in values[1:]:
            words.take_before(one.span, "or")
        if len(cells) <= _MOST_LISTED:
            listed = ", ".join(map(_literal, cells))
            sql = f"{name_of(column)} IN ({listed})" if cells[1:] else f"{name_of(column)} = {listed}"
        else:
            part = words.said(span)
            if {cell for cell in column.written.values() if part in cell.lower()} != set(cells):
                raise NotUnderstood
            sql = f"{name_of(column)} LIKE {_literal(f'%{part}%')}"
        wanted = {cell.lower() for cell in cells}
        rows = _rows(column, lambda cell: cell.lower() in wanted)
        if words.take_before(span, "not|other than|except|excluding|besides|(?:aside|apart) from"):
            sql = f"{name_of(column)} IS NOT {listed}" if len(cells) == 1 else f"({sql}) IS NOT TRUE"
            return Filter(column, sql, frozenset(range(len(column.cells))) - rows, span)
        return Filter(column, sql, rows, span, len(values), all(one.is_whole for one in values))

    def on_bound(self, bound: Bound) -> Filter:
        first, span = bound.limits[0], bound.span
        figures = [
            one for one in self._roles.columns if one.kind == "number" and one not in self._roles.times
        ]
        if isinstance(first, PartialDate) or (first.is_year and self._is_of_time(bound, figures)):
            return self._on_time(bound)
        fitting = [
            one for one in figures if not first.unit or not one.unit or same_unit(first.unit, one.unit)
        ]
        is_placed = first.ordinal and bound.columns
        column = None if is_placed else self._nearest(span, fitting, _NEAR)
        column = column or _only(bound.columns or self._by_unit(first, span, fitting))
        limits = [float(one.value) for one in bound.limits if isinstance(one, Quantity)]
        if len(limits) < len(bound.limits) or (first.ordinal and column not in self._roles.ranks):
            raise NotUnderstood
        # Whether "over 5" is in the column's millions is anyone's guess.
        if column.scale != 1 and first.digits and limits[0] < column.scale:
            raise NotUnderstood
        return _compared(column, name_of(column), bound, [one / column.scale for one in limits], float)

    def _is_of_time(self, bound: Bound, figures: Sequence[Column]) -> bool:
        """ "Since 2000" is, and "over 2000" and "2000 units" are not."""
        if re.search(_IN_TIME, self._words.said(bound.span)):
            return True
        beside = self._beside(bound.span, figures, 0)
        is_counted = any(bound.relation != "=" or one.span.start >= bound.span.end for _, one, _ in beside)
        return bound.relation in ("=", "BETWEEN") and not is_counted

    def _by_unit(self, limit: Quantity, span: Span, columns: Sequence[Column]) -> list[Column]:
        if limit.unit:
            with_unit, amount = [one for one in columns if one.unit], self._roles.amount
            return [amount] if amount and amount in with_unit else with_unit
        counted = self._words.said(Span(span.end, span.end + 1)).removesuffix("s")
        fitting = [one for one in columns if counted and one.unit == counted]
        self._words.take(Span(span.end, span.end + bool(fitting)))
        return fitting

    def _on_time(self, bound: Bound) -> Filter:
        days = [
            one if isinstance(one, PartialDate) else PartialDate(int(one.value), None, None)
            for one in bound.limits
        ]
        shape = tuple(part is not None for part in days[0].parts)
        if any(tuple(part is not None for part in day.parts) != shape for day in days):
            raise NotUnderstood
        only_years = shape == (True, False, False)
        timed = [one for one in self._roles.times if one.kind == "date" or only_years]
        self._words.take_before(bound.span, "year|month")
        named = self._nearest(bound.span, timed, len(self._words))
        found = [_on_days(one, bound, days, shape) for one in ([named] if named else timed)]
        # The start and the end of a trip are in one month, and a birth and a death are not.
        if not found or any(
            len(one.rows & found[0].rows) < _NEARLY_ALL * len(one.rows | found[0].rows) for one in found
        ):
            raise NotUnderstood
        return found[0]

    def _beside(
        self, span: Span, columns: Sequence[Column], reach: int
    ) -> list[tuple[int, Named, list[Column]]]:
        fitting = ((one, [each for each in one.columns if each in columns]) for one in self._named)
        near = [(one.span.distance(span), one, own) for one, own in fitting if own]
        return sorted((one for one in near if one[0] <= reach), key=lambda one: (one[0], -one[1].span.start))

    def _nearest(self, span: Span, columns: Sequence[Column], reach: int) -> Column | None:
        for _, mention, own in self._beside(span, columns, reach)[:1]:
            self._named.remove(mention)
            return _only(own)
        return None


def _on_days(column: Column, bound: Bound, days: Sequence[PartialDate], shape: tuple[bool, ...]) -> Filter:
    if column.kind == "number":
        return _compared(column, name_of(column), bound, [float(day.year or 0) for day in days], float)
    if not shape[0] and bound.relation != "=":
        raise NotUnderstood
    form = "-".join(mark for mark, is_given in zip(("%Y", "%m", "%d"), shape, strict=True) if is_given)
    limits = ["-".join(f"{part:02}" for part in day.parts if part) for day in days]
    start = 0 if shape[0] else 5
    subject = f"strftime('{form}', {name_of(column)})"
    return _compared(column, subject, bound, limits, lambda day: day[start : start + len(limits[0])])


def _compared(
    column: Column, subject: str, bound: Bound, limits: Sequence[str | float], key: Callable[[Any], Any]
) -> Filter:
    sql = f"{subject} {bound.relation} {' AND '.join(map(_literal, limits))}"
    if bound.relation == "BETWEEN":
        rows = _rows(column, lambda value: limits[0] <= key(value) <= limits[1])
    else:
        rows = _rows(column, lambda value: _TESTS[bound.relation](key(value), limits[0]))
    return Filter(column, sql, rows, bound.span)


def _rows(column: Column, test: Callable[[Any], bool]) -> frozenset[int]:
    passing = set(filter(test, column.written))
    return frozenset(row for row, value in enumerate(column.values) if value in passing)


def _literal(value: str | float) -> str:
    return "'{}'".format(value.replace("'", "''")) if isinstance(value, str) else f"{value:.15g}"


def _only(columns: Iterable[Column]) -> Column:
    if len(found := list(columns)) != 1:
        raise NotUnderstood
    return found[0]
