"""Writes the query for an English question on one table. A word that has no part in it means no query."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from search_agent.adapters.reasoning.embedded.tables.filters import name_of
from search_agent.adapters.reasoning.embedded.tables.reading import LATEST, Reading
from search_agent.adapters.reasoning.embedded.tables.roles import FLOW, is_called
from search_agent.adapters.reasoning.embedded.tables.words import NotUnderstood, Span
from search_agent.domain.measures.wording import YEAR
from search_agent.domain.queries.columns import Column, Value
from search_agent.domain.queries.records import PageTable, text_name

_NEXT, _PREVIOUS = "after|below|next to|following", "before|previous to|prior to|above"
_OF_MANY = ("most", "least", "fewest", "more", "fewer", "less")
_GOODS = "item|product|article|part|sku"
_POLAR = ("is", "are", "was", "were", "do", "does", "did", "has", "have")
_PERIODS = {"year": "%Y", "month": "%Y-%m", "date": "%Y-%m-%d"}


Use = Literal["counted", "asked for", "mentioned"]


class Parse(NamedTuple):
    sql: str
    rows: int
    """How many meet its conditions."""
    is_lookup: bool
    nouns: Mapping[str, Use]
    """Words that the table lacks. The query is right only if they say what its rows are about."""


def parse(question: str, table: PageTable) -> Parse | None:
    try:
        return _Query(Reading(question, table), table).parse()
    except NotUnderstood:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise NotUnderstood


class _Query:
    def __init__(self, reading: Reading, table: PageTable) -> None:
        self._read, self._words, self._roles = reading, reading.words, reading.roles
        self._records = table.records
        self._where = [one.sql for one in reading.filters]
        self._counts_nouns = False

    def parse(self) -> Parse:
        read = self._read
        _require(self._words.plain and self._words.plain[0] not in _POLAR)
        adds = read.count or read.mean or read.sums or read.how_much
        is_lookup = not (adds or read.end or read.extreme)
        _require(read.extreme or not read.than_any)
        named = [one for one in read.filters if one.choices and one.column in self._roles.keys]
        # "The last Zelda" is not the one row called so. And not every ferry has "ferry" in its name.
        _require(not (named and (read.end or read.extreme) and len(read.rows) == 1))
        _require(
            not any(read.count and read.count.end == one.span.start and not one.is_whole for one in named)
        )
        if is_lookup:
            sql = self._neighbour() or self._lookup()
        elif read.end:
            _require(not (adds or read.extreme))
            sql = self._at_an_end()
        else:
            sql = self._superlative() if read.extreme else self._aggregate()
        nouns = {self._words.said(one): self._use_of(one) for one in read.nouns()}
        return Parse(sql, len(read.rows), is_lookup, nouns)

    def _use_of(self, noun: Span) -> Use:
        read, words = self._read, self._words
        counting = (read.count, read.extreme, *(one.span for one in read.filters if one.choices))
        if self._counts_nouns and any(one and words.are_joined(one, noun) for one in counting):
            return "counted"
        return "asked for" if words.before(noun) in ("which", "what") else "mentioned"

    def _select(self, results: str, *conditions: str) -> str:
        where = " AND ".join((*self._where, *conditions))
        return f"SELECT {results} FROM t" + (f" WHERE {where}" if where else "")

    def _shown(self, column: Column) -> str:
        """A cell that is no figure, such as "withdrew", is shown as it is written."""
        is_read = self._read.rows.isdisjoint(column.unread)
        return name_of(column) if is_read else f'"{text_name(column.name)}"'

    def _lookup(self) -> str:
        read, roles = self._read, self._roles
        _require(read.filters)
        column = read.take_target()
        read.take_row_noun()
        _require(not any(one.column is column and one.choices for one in read.filters))
        has_figures = any(one in roles.figures for one in (column, *(each.column for each in read.filters)))
        _require(has_figures or read.has_idle_gains)
        if column in roles.figures and len({column.values[row] for row in read.rows}) > 1:
            _require(roles.is_flow(column))
            return self._select(f"SUM({name_of(column)})")
        return self._select(f"DISTINCT {self._shown(column)}")

    def _neighbour(self) -> str:
        """The row after or before one that the question names."""
        read, words = self._read, self._words
        if len(read.filters) != 1 or len(read.rows) != 1:
            return ""
        anchor = read.filters[0]
        after = words.take_before(anchor.span, _NEXT)
        if not (cue := after or words.take_before(anchor.span, _PREVIOUS)):
            return ""
        words.take_all(f"{'next' if after else 'previous'}|immediately|directly|right|just")
        is_as_listed = not {"listed", "ranked"}.isdisjoint(words.plain) or words.said(cue) in (
            "above",
            "below",
        )
        step = 1 if bool(after) != (self._roles.runs_backwards and not is_as_listed) else -1
        target = read.take_target() if read.wanted else anchor.column
        for rank in read.naming(self._roles.ranks):
            _require(rank.columns[0].values[0] == 1)
            read.take(rank)
        self._where = [f"rowid = (SELECT rowid {step:+} FROM t WHERE {anchor.sql})"]
        return self._select(name_of(target))

    def _at_an_end(self) -> str:
        """The first or the last: in time if the table tells it, and else as listed."""
        read, words, times = self._read, self._words, self._roles.times
        _require(read.end and read.has_idle_gains)
        said = words.said(read.end) if read.end else ""
        function = "MAX" if re.fullmatch(LATEST, said) else "MIN"
        target = read.take_target()
        if ranks := read.naming(self._roles.ranks):
            _require(said in ("first", "last", "bottom"))
            return self._at_extreme(target, read.take(ranks[0], self._roles.ranks), function)
        # In "the last that was sold", the cell "Sold in 1990" has the time that is meant.
        _require(not any(not one.is_whole and YEAR.search(one.sql) for one in read.filters))
        named = read.naming(times)
        times = [read.take(named[0], times)] if named else [target] if target in times else times
        read.take_row_noun()
        is_as_listed = not times or not {"listed", "list", "table", "chart"}.isdisjoint(words.plain[1:])
        _require(said != "bottom" or is_as_listed)
        if said in ("first", "last", "top", "bottom") and is_as_listed:
            return self._select(self._shown(target), f"rowid = ({self._select(f'{function}(rowid)')})")
        _require(len(times) == 1)
        return self._at_extreme(target, times[0], function)

    def _aggregate(self) -> str:
        read, roles = self._read, self._roles
        _require(not read.when)
        if read.count and (counted := self._counted()):
            _require(not read.mean)
            return self._select(counted)
        is_of_a_number = read.count or (read.mean and read.mean.end - read.mean.start > 1)
        _require(read.naming(roles.figures) or not is_of_a_number or self._is_of_a_total())
        column, rows = read.take_measure(), read.take_row_noun()
        if read.mean:
            if rows:
                self._words.take_before(rows, "per")
            return self._select(f"AVG({name_of(column)})")
        # "Total revenue" is not the sum of "Product revenue" and "Cost of revenue".
        loose = [one for one in read.filters if one.column in roles.keys and not one.is_whole]
        _require(not loose or (len(read.rows) == 1 and not (read.sums and self._records.totals)))
        if len(read.rows) == 1 and read.filters:
            return self._select(self._shown(column))
        _require(not roles.is_rank(column) and (read.sums or roles.adds_up(column)))
        return self._select(f"SUM({name_of(column)})")

    def _is_of_a_total(self) -> bool:
        """ "How many medals in total" asks for the named row's cell in a column called Total."""
        read = self._read
        return (
            bool((read.sums or read.tallies) and read.filters)
            and len(read.rows) == 1
            and self._roles.has_totals
        )

    def _counted(self) -> str:
        """Empty if what is counted is itself a column of figures."""
        read, words, roles = self._read, self._words, self._roles
        opener = read.distinct or read.count
        assert opener
        leading = [one.span for one in read.filters if one.span.start == opener.end]
        heads = [
            one for one in read.named if any(words.are_joined(span, one.span) for span in (opener, *leading))
        ]
        if heads and (things := [one for one in heads[0].columns if one not in roles.figures]):
            column = read.take(heads[0], [one for one in things if one in roles.keys][:1] or things)
            is_each_row = (
                column in roles.keys and not read.distinct and len(column.written) == len(column.cells)
            )
            counted, read.distinct = "COUNT(*)" if is_each_row else f"COUNT(DISTINCT {name_of(column)})", None
        elif read.naming(roles.figures) or self._is_of_a_total():
            # "How many items have a discount?" asks for no sum.
            is_of_rows = any(words.are_joined(opener, one) for one in (*read.row_nouns, *words.left))
            _require(heads or not is_of_rows or self._is_of_a_total())
            return ""
        else:
            if (
                leading
                and roles.quantities
                and not any(one.start == leading[0].end for one in read.row_nouns)
            ):
                return self._in_stock()
            # "How many medals does Peru have?" is not answered by its one row.
            is_of_one = len(read.rows) == 1 and any(
                one.column is roles.label(False, ()) for one in read.filters
            )
            _require(not (words.left and is_of_one))
            counted, self._counts_nouns = "COUNT(*)", True
        _require(read.has_idle_gains or any(one.column in roles.figures for one in read.filters))
        return counted

    def _in_stock(self) -> str:
        """ "How many lamps?" asks for the sum of their quantities, and not for their rows."""
        read, quantities = self._read, self._roles.quantities
        goods = min(read.filters, key=lambda one: one.span.start).column
        _require(len(quantities) == 1 and is_called(goods, _GOODS))
        self._words.take_all("stock|left|available")
        return f"SUM({name_of(quantities[0])})"

    def _superlative(self) -> str:
        read, roles = self._read, self._roles
        assert read.extreme
        said, function = self._words.plain[read.extreme.start], "MAX" if read.wants_largest else "MIN"
        is_comparative = re.search(r"\b(?:more|less)\b|er\b(?<!number)", self._words.said(read.extreme))
        _require(not (read.count or read.how_much))
        _require(not is_comparative or read.than_any or any(one.choices == 2 for one in read.filters))
        if ranks := read.naming(roles.ranks):
            # A low rank has a high number, or so some say.
            _require(said in ("top", "highest", "higher"))
            rank = read.take(ranks[0], roles.ranks)
            return self._at_extreme(read.take_target(rank), rank, "MIN")
        has_figures = any(one is not read.asked for one in read.naming(roles.figures))
        if said in _OF_MANY and not (has_figures or read.measured or read.sums) and read.has_idle_gains:
            return self._most_frequent(function)
        return self._by_measure(function, has_figures, said in _OF_MANY)

    def _most_frequent(self, function: str) -> str:
        read, words = self._read, self._words
        words.take_first("common|frequent(?:ly)?|often")
        if not (group := self._period()):
            column = read.take_target()
            _require(column not in self._roles.keys)
            group = name_of(column)
        # "The most sales" and "the most lamps" may be sums.
        rows = read.take_row_noun()
        _require(not (rows and re.fullmatch(FLOW, words.said(rows))))
        _require(rows or not self._roles.quantities or not read.filters)
        self._counts_nouns = True
        return self._best_group(group, "COUNT(*)", function)

    def _by_measure(self, function: str, is_named: bool, is_of_many: bool) -> str:
        read, words, roles = self._read, self._words, self._roles
        column = read.take_measure()
        if period := self._period():
            return self._best_group(period, self._added(column), function)
        asks_for_a_thing = read.asked or read.when or {"who", "which"} & set(words.plain[:2])
        if (is_named or read.sums) and not asks_for_a_thing and not any(map(read.is_asked_for, words.left)):
            _require(not read.mean)
            read.take_row_noun()
            return self._select(f"{function}({name_of(column)})")
        target, rows = read.take_target(column), read.take_row_noun()
        is_flow = roles.is_flow(column) or bool(rows and re.fullmatch(FLOW, words.said(rows)))
        is_of_one_row = bool(rows and read.extreme and read.extreme.end == rows.start and not is_flow)
        names = [target.values[row] for row in read.rows if target.values[row] is not None]
        if is_of_one_row or len(set(names)) == len(names):
            return self._at_extreme(target, column, function)
        may_add = roles.adds_up(column) and not read.measured
        if read.mean or read.sums or (may_add and (is_of_many or is_flow)):
            return self._best_group(name_of(target), self._added(column), function)
        _require(not may_add or self._has_one_leader(target, column))
        return self._at_extreme(target, column, function)

    def _added(self, column: Column) -> str:
        _require(self._read.mean or self._read.sums or self._roles.adds_up(column))
        return f"{'AVG' if self._read.mean else 'SUM'}({name_of(column)})"

    def _has_one_leader(self, target: Column, column: Column) -> bool:
        """Whether the leading row and the leading sum are of the same thing, so that either may be meant."""
        sign = 1 if self._read.wants_largest else -1
        figures: dict[Value, list[float]] = defaultdict(list)
        for row in self._read.rows:
            if isinstance(value := column.values[row], float):
                figures[target.values[row]].append(sign * value)
        return bool(figures) and max(figures.values(), key=max) is max(figures.values(), key=sum)

    def _period(self) -> str:
        if not (span := self._read.take_period()):
            return ""
        _require(len(times := self._roles.times) == 1)
        said = self._words.said(span)
        _require(times[0].kind == "date" or said == "year")
        return (
            f"strftime('{_PERIODS[said]}', {name_of(times[0])})"
            if times[0].kind == "date"
            else name_of(times[0])
        )

    def _at_extreme(self, target: Column, column: Column, function: str) -> str:
        extreme = self._select(f"{function}({name_of(column)})")
        shown = ", ".join(dict.fromkeys(map(name_of, (target, column))))
        return self._select(f"DISTINCT {shown}", f"{name_of(column)} = ({extreme})")

    def _best_group(self, group: str, figure: str, function: str) -> str:
        """With all that tie."""
        groups = self._select(f"{group} AS thing, {figure} AS figure", f"{group} IS NOT NULL")
        best = f"SELECT thing, figure FROM g WHERE figure = (SELECT {function}(figure) FROM g)"
        return f"WITH g AS ({groups} GROUP BY 1)\n{best}"
