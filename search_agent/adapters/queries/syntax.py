"""What a query does, read from its syntax: the columns it names, and where each of its results comes from."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from search_agent.domain.queries.selection import Condition, Operation, Origin, QueryFailed
from search_agent.domain.text.inert import without_colours

Node = Any
"""The base class of sqlglot's trees differs between its releases."""

_LONGEST = 4000
_MOST_RESULTS = 40
_AGGREGATES: dict[type, Operation] = {
    exp.Sum: "sum",
    exp.Avg: "mean",
    exp.Median: "median",
    exp.Max: "largest",
    exp.Min: "smallest",
}
_RELATIONS = {
    exp.EQ: "=",
    exp.NEQ: "≠",
    exp.NullSafeNEQ: "≠",
    exp.GT: ">",
    exp.GTE: "≥",
    exp.LT: "<",
    exp.LTE: "≤",
    exp.Like: "~",
}
_SAME_VALUE = (exp.Alias, exp.Paren, exp.Round, exp.Subquery, exp.Coalesce, exp.Window)
_CLOCK = re.compile(r"(?:date|time|julianday) *\((?:[^()]*'(?:now|localtime|utc)'| *\))", re.IGNORECASE)
_OF_A_DAY = ("%Y", "%m", "%Y-%m", "%Y-%m-%d")

# It would print a warning for each statement that it does not know.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


class ParsedQuery:
    """Raises `QueryFailed` unless it is one SELECT that takes its result from the table."""

    def __init__(self, sql: str, columns: Sequence[str], table: str) -> None:
        self._columns, self._table = {name.lower(): name for name in columns}, table
        try:
            self._tree = tree = _parsed(sql)
            self._aliases = {one.alias.lower(): one.this for one in tree.find_all(exp.Alias)}
            self._check_names()
            results = [one for item in tree.selects for one in self._expanded(item)]
            self.origins = [self._origin(one, frozenset()) for one in results]
            self.constants = [value for one in tree.find_all(exp.Select) for value in _constants(one)]
        except RecursionError:
            raise QueryFailed("It is nested too deeply.") from None
        if len(results) > max(_MOST_RESULTS, len(columns)):
            raise QueryFailed("It selects too many columns.")
        named = {one.name.lower() for one in tree.find_all(exp.Column)}
        has_star = any(one.is_star for select in tree.find_all(exp.Select) for one in select.selects)
        self.read = [name for key, name in self._columns.items() if has_star or key in named]

    @property
    def conditions(self) -> list[Condition | None]:
        """Those on the table's rows, and None for any others that may change a figure."""
        where = self._base.args.get("where") if self._base else None
        parts = [] if not where else where.this.flatten() if isinstance(where.this, exp.And) else [where.this]
        clauses = self._tree.find_all(exp.Where, exp.Having, exp.Case)
        others = (one for one in clauses if one is not where and not one.find_ancestor(exp.Where, exp.Having))
        has_others = any(not self._extreme_in(one.this) for one in others)
        return [*(self._condition(one) for one in parts if not _is_filled(one)), *[None] * has_others]

    def for_matching_rows(self) -> str:
        """Empty if the table is read in several places, or its conditions lean on the rest of the query."""
        base = self._base
        if not base or any(one.name.lower() != self._table for one in base.find_all(exp.Table)):
            return ""
        rows = base.select("rowid", append=False)
        for clause in ("group", "having", "order", "limit", "offset", "distinct"):
            rows.set(clause, None)
        is_own = all(one.name.lower() in (*self._columns, "rowid") for one in rows.find_all(exp.Column))
        return str(rows.sql("sqlite")) if is_own else ""

    def for_leaders(self) -> str:
        """If it takes the first by some order: a query for the first two, each followed by what orders it."""
        tree = self._tree
        limit, order = tree.args.get("limit"), tree.args.get("order")
        if not (isinstance(tree, exp.Select) and order and limit and limit.expression.name == "1"):
            return ""
        own = {one.alias.lower(): one.this for one in tree.selects if isinstance(one, exp.Alias)}
        own |= {str(place): one.unalias() for place, one in enumerate(tree.selects, 1)}
        keys = (one.this for one in order.expressions)
        named = (
            own.get(key.name.lower(), key) if isinstance(key, exp.Column | exp.Literal) else key
            for key in keys
        )
        return str(tree.select(*(key.copy() for key in named)).limit(2).sql("sqlite"))

    @cached_property
    def _base(self) -> Node:
        """The one SELECT that takes rows from the table, leaving aside those in conditions."""
        own = (one for one in self._tree.find_all(exp.Table) if one.name.lower() == self._table)
        first, *others = [one for one in own if not one.find_ancestor(exp.Where, exp.Having)] or [None]
        select = first.find_ancestor(exp.Select) if first and not others else None
        return select if select and not select.args.get("joins") else None

    def _check_names(self) -> None:
        """SQLite would take a misspelt column in double quotes for a text, and sum it to 0."""
        tree = self._tree
        declared = (name.name.lower() for one in tree.find_all(exp.TableAlias) for name in one.columns)
        known = {*self._columns, *self._aliases, *declared, "rowid", "*"}
        for one in tree.find_all(exp.Column):
            if one.name.lower() not in known:
                raise QueryFailed(f"There is no column {one.name!r}. Texts go in single quotes.")
        is_shadowed = any(one.alias.lower() == self._table for one in tree.find_all(exp.CTE))
        if is_shadowed or not any(one.name.lower() == self._table for one in tree.find_all(exp.Table)):
            raise QueryFailed(f"It does not read the table {self._table}.")
        for select in tree.find_all(exp.Select):
            fixed = [
                one for one in select.selects if not one.find(exp.Column, exp.Star, exp.Count, exp.Window)
            ]
            is_made_up = len(fixed) == len(select.selects) or any(
                not one.unalias().is_string for one in fixed
            )
            if is_made_up and not isinstance(select.parent, exp.Exists):
                raise QueryFailed("It selects a constant. Every result must come from the table's cells.")

    def _expanded(self, item: Node) -> list[Node]:
        if item.is_star and self._base is not self._tree:
            raise QueryFailed("Name the columns in place of *.")
        return [exp.column(name) for name in self._columns.values()] if item.is_star else [item]

    def _origin(self, node: Node, seen: frozenset[str]) -> Origin:
        if isinstance(node, _SAME_VALUE):
            return self._origin(node.this, seen)
        if isinstance(node, exp.Select | exp.Filter):
            where = node.args.get("where" if isinstance(node, exp.Select) else "expression")
            found = self._origin(node.selects[0] if isinstance(node, exp.Select) else node.this, seen)
            return found._replace(condition=self._condition(where.this)) if where else found
        if isinstance(node, exp.Column):
            name = node.name.lower()
            if (
                name in self._aliases
                and name not in seen
                and not (self._base is self._tree and name in self._columns)
            ):
                return self._origin(self._aliases[name], seen | {name})
            return Origin("cell", self._columns[name]) if name in self._columns else Origin("other")
        if isinstance(node, exp.Count):
            if not isinstance(node.this, exp.Distinct):
                return Origin(
                    "count",
                    condition=self._counted_by(node.this) if isinstance(node.this, exp.Case) else None,
                )
            counted = self._origin(node.this.expressions[0], seen)
            return Origin("distinct", counted.column) if counted.operation == "cell" else Origin("other")
        return self._aggregated(node, seen)

    def _counted_by(self, node: Node) -> Condition | None:
        """Of a test, or of a CASE that gives 1 where a test holds."""
        if isinstance(node, exp.Case) and len(tests := node.args["ifs"]) == 1 and not node.this:
            is_tally = tests[0].args["true"].name == "1" and node.text("default") in ("", "0", "NULL")
            return self._condition(tests[0].this) if is_tally else None
        return self._condition(node)

    def _aggregated(self, node: Node, seen: frozenset[str]) -> Origin:
        if isinstance(node, exp.Sum) and (condition := self._counted_by(node.this)):
            return Origin("count", condition=condition)
        if type(node) in _AGGREGATES and not node.expressions:
            inner = self._origin(node.this, seen)
            is_direct = inner.operation == "cell"
            return inner._replace(
                operation=_AGGREGATES[type(node)] if is_direct else "other",
                column=inner.column if inner.operation not in ("count", "distinct") else "",
            )
        return self._worked_out(node, seen)

    def _worked_out(self, node: Node, seen: frozenset[str]) -> Origin:
        if isinstance(node, exp.Case):
            branches = [*(one.args["true"] for one in node.args["ifs"]), node.args.get("default")]
            found = {self._origin(one, seen) for one in branches if one and one.find(exp.Column)}
            test = self._condition(node.args["ifs"][0].this) if len(branches) == 2 else None
            is_chosen = len(found) == 1 and node.args["ifs"][0].args["true"].find(exp.Column)
            return found.pop()._replace(condition=test) if is_chosen else Origin("other")
        if isinstance(node, exp.Add | exp.Sub | exp.Abs):
            sides = [self._origin(one, seen) for one in (node.this, node.args.get("expression")) if one]
            shared = {one.column if one.operation != "distinct" else "" for one in sides}
            return Origin("other", shared.pop() if len(shared) == 1 else "")
        if day := self._day_in(node.this if isinstance(node, exp.Cast) else node):
            return Origin("cell", day[0], is_figure=False)
        factors = (one for one in node.find_all(exp.Literal) if isinstance(one.parent, exp.Mul))
        is_share = node.find(exp.Div, exp.Avg) and any(re.fullmatch(r"100\.?0*", one.name) for one in factors)
        return Origin("other", is_percentage=bool(is_share))

    def _day_in(self, node: Node) -> tuple[str, str] | None:
        """The column and the format of a part of a date."""
        inner = list(node.find_all(exp.Column))
        if isinstance(node, exp.TimeToStr | exp.Date) and len(inner) == 1:
            form = node.args["format"].name if isinstance(node, exp.TimeToStr) else "%Y-%m-%d"
            is_plain = len(list(node.find_all(exp.Literal))) == isinstance(node, exp.TimeToStr)
            name = self._columns.get(inner[0].name.lower())
            return (name, form) if name and is_plain and form in _OF_A_DAY else None
        return None

    @staticmethod
    def _extreme_in(node: Node) -> str:
        """For a condition that something equals its own largest or smallest."""
        if not (isinstance(node, exp.EQ) and isinstance(node.expression, exp.Subquery)):
            return ""
        found = node.expression.this.selects[0]
        return found.key if isinstance(found, exp.Max | exp.Min) and found.this == node.this else ""

    def _condition(self, node: Node) -> Condition | None:
        if isinstance(node, exp.In) and node.expressions:
            relation, given = "=", node.expressions
        elif isinstance(node, exp.Between):
            relation, given = "–", [node.args["low"], node.args["high"]]
        elif type(node) in _RELATIONS and not node.args.get("negate"):
            relation, given = _RELATIONS[type(node)], [node.expression]
        else:
            return None
        is_column = isinstance(node.this, exp.Column)
        name, form = (
            (self._columns.get(node.this.name.lower()), "")
            if is_column
            else self._day_in(node.this) or ("", "")
        )
        if name and (extreme := self._extreme_in(node)):
            return Condition(name, extreme, ())
        if not name or not all(isinstance(one, exp.Literal) for one in given):
            return None
        return Condition(
            name, relation, tuple(f"--{one.name}" if form == "%m" else one.name for one in given)
        )


def _parsed(sql: str) -> Node:
    if len(sql) > _LONGEST:
        raise QueryFailed(f"It is longer than {_LONGEST} characters.")
    if _CLOCK.search(sql):
        raise QueryFailed("It may not read the clock. Write the date.")
    try:
        trees = [one for one in sqlglot.parse(sql, read="sqlite") if one]
    except SqlglotError as error:
        raise QueryFailed(f"It is not valid SQL: {without_colours(str(error)).splitlines()[0]}") from None
    if len(trees) != 1 or not isinstance(trees[0], exp.Query):
        raise QueryFailed("Only one SELECT statement is allowed.")
    if any(node.comments for node in trees[0].walk()):
        raise QueryFailed("It may have no comments.")
    return trees[0]


def _is_filled(node: Node) -> bool:
    """IS NOT NULL."""
    return (
        isinstance(node, exp.Not)
        and isinstance(node.this, exp.Is)
        and isinstance(node.this.expression, exp.Null)
    )


def _constants(select: Node) -> Iterator[float]:
    """Not those that only choose rows or say how to round."""
    for item in select.selects:
        for one in item.find_all(exp.Literal):
            is_choosing = (
                one.find_ancestor(exp.Predicate, exp.Substring, exp.Limit) or one.arg_key == "decimals"
            )
            if (
                re.fullmatch(r"[\d.]*\d(?:[eE][-+]?\d+)?", one.name)
                and one.name.count(".") < 2
                and not is_choosing
            ):
                yield float(one.name)
