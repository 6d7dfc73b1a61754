"""A model writes a formula over the names of facts, and code works it out exactly. Nothing is executed."""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import Any, TypeVar

from search_agent.domain.investigation.amounts import (
    Amount,
    Day,
    FormulaFault,
    Value,
    converted,
    duration,
    value_of,
)
from search_agent.domain.text.dates import PartialDate
from search_agent.domain.text.phrases import phrase
from search_agent.domain.text.quantity import DURATIONS, conversions
from search_agent.domain.text.terms import fold
from search_agent.domain.text.values import read_figures

_LONGEST = 500
_CONSTANTS = {*range(13), 24, 52, 60, 100, 360, 365, 1000, 3600, Fraction(1, 2)}
_OF_THE_CALENDAR = {7, 12, 24, 52, 60, 360, 365, 3600}
_LARGEST_POWER = 100
_LARGEST = 10**30
_ORDERS = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
_Kind = TypeVar("_Kind")


def names_in(expression: str) -> list[str]:
    """In the order in which they stand. Raises `FormulaFault`."""
    tree = _parsed(expression)
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name) and id(node) not in called)
    return list(dict.fromkeys(node.id for node in sorted(names, key=lambda node: node.col_offset)))


def worked_out(expression: str, values: Mapping[str, str], *, asked: str, known: str, language: str) -> str:
    """Beside `values`, only the user's words may give it figures. Texts may also come from what is `known`.

    Raises `FormulaFault`.
    """
    if not values:
        raise FormulaFault("it uses no fact")
    try:
        return _written(_Evaluation(values, asked, known, language).of(_parsed(expression)), language)
    except ZeroDivisionError:
        raise FormulaFault("it divides by zero") from None
    except (OverflowError, RecursionError):
        raise FormulaFault("it is too large") from None


def _parsed(expression: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            if len(expression) <= _LONGEST:
                return ast.parse(expression.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    raise FormulaFault(f"it is not one expression of at most {_LONGEST} characters")


def _written(value: Value, language: str) -> str:
    if isinstance(value, bool):
        return phrase("yes" if value else "no", language)
    if isinstance(value, Amount):
        return value.written(language)
    return value.text if isinstance(value, Day) else value


class _Evaluation:
    def __init__(self, values: Mapping[str, str], asked: str, known: str, language: str) -> None:
        self._values = values
        self._asked, self._known = asked, f"{asked}\n{known}"
        self._language = language
        self._given = read_figures(asked, language)

    def of(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(id=name) if name in self._values:
                return value_of(self._values[name], self._language)
            case ast.Constant(value=str() as text):
                return self._text(text)
            case ast.Constant(value=int() | float() as number) if abs(number) < _LARGEST:
                return self._number(Fraction(str(+number)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                amount = _a(Amount, self.of(operand))
                return amount.of(-amount.value)
            case ast.BinOp(left=left, op=sign, right=right):
                return self._combined(self.of(left), sign, self.of(right))
            case ast.Compare(left=left, ops=[sign], comparators=[right]) if type(sign) in _ORDERS:
                return bool(_ORDERS[type(sign)](_order(self.of(left), self.of(right)), 0))
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as arguments, keywords=[]):
                return self._called(name, arguments)
        raise FormulaFault(f"it cannot use {ast.unparse(node)[:60]}")

    def _number(self, number: Fraction) -> Amount:
        given = next((one for one in self._given.quantities if one.value == number), None)
        if given and number not in _CONSTANTS:
            return Amount(number, is_year=given.is_year)
        if number not in _CONSTANTS:
            raise FormulaFault(f"{float(number):g} is neither a fact nor in the question")
        return Amount(number, is_constant=True)

    def _text(self, text: str) -> Value:
        value = value_of(text, self._language)
        if isinstance(value, Day) and any(map(value.date.follows_from, self._given.dates)):
            return value
        if not text.strip() or fold(text) not in fold(self._asked):
            raise FormulaFault(f"“{text[:60]}” is not in the question")
        return value

    def _combined(self, left: Value, sign: ast.operator, right: Value) -> Amount:
        if isinstance(sign, ast.Sub) and isinstance(left, Day) and isinstance(right, Day):
            return self._between("day", right, left)
        a, b = _a(Amount, left), _a(Amount, right)
        is_scaled = isinstance(sign, ast.Mult | ast.Div) and any(
            one.is_constant and one.value == 100 for one in (a, b)
        )
        if is_scaled and any("%" in text for text in self._values.values()):
            raise FormulaFault("a percentage counts as its share already; use percent() in place of 100")
        result = _arithmetic(a, sign, b)
        if isinstance(sign, ast.Sub) and a.unit == b.unit == "%" and self._language == "en":
            return Amount(result.value, "%", "{} percentage points")
        if abs(result.value) > _LARGEST or result.value.denominator > _LARGEST**3:
            raise OverflowError
        return result

    def _called(self, name: str, nodes: Sequence[ast.expr]) -> Value:
        match name, nodes:
            case "largest" | "smallest" | "ranked", [ast.Dict(keys=[_, _, *_] as keys, values=values)]:
                return _ranked(name, list(map(self._label, keys)), list(map(self.of, values)))
            case "convert", [figure, ast.Constant(value=str() as words)]:
                amount = _a(Amount, self.of(figure))
                if amount.unit in ("°C", "°F", "K") and not isinstance(figure, ast.Name):
                    raise FormulaFault("convert each temperature first")
                return converted(amount, words, self._language)
            case "days" | "months" | "years", [first, last]:
                return self._between(name[:-1], self.of(first), self.of(last))
            case "round", [figure, ast.Constant(value=int() as places)] if 0 <= places <= 6:
                return _rounded(_a(Amount, self.of(figure)), places)
        is_listed = len(nodes) == 1 and isinstance(nodes[0], ast.List | ast.Tuple)
        items = getattr(nodes[0], "elts", nodes) if is_listed else nodes
        if not items or name not in _FUNCTIONS:
            raise FormulaFault(f"there is no such function as {name} with these arguments")
        return _FUNCTIONS[name](list(map(self.of, items)))

    def _label(self, node: ast.expr | None) -> str:
        text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
        if not text.strip() or fold(text) not in fold(self._known):
            raise FormulaFault("each key must be a name that the question or a fact has")
        return text

    def _between(self, unit: str, first: Value, last: Value) -> Amount:
        """Whole months and years, as an age is counted."""
        start, end = _date(first).parts, _date(last).parts
        needed = ("year", "month", "day").index(unit) + 1
        if None in (*start[:needed], *end[:needed]):
            raise FormulaFault(f"both dates must give the {unit}")
        ours, theirs = zip(*((a, b) for a, b in zip(start, end, strict=True) if a and b), strict=True)
        sign = 1 if ours <= theirs else -1
        early, late = sorted((ours, theirs))
        if unit == "day":
            count = (date(*late) - date(*early)).days
        elif unit == "month":
            count = 12 * (late[0] - early[0]) + late[1] - early[1] - (late[2:] < early[2:])
        else:
            count = late[0] - early[0] - (late[1:] < early[1:])
        span = duration(sign * count, unit, self._known, self._language)
        # From 1867 to 1934 may be 66 whole years.
        return span._replace(form=f"≈ {span.form}") if len(ours) == needed < 3 else span


def _a(kind: type[_Kind], value: Value) -> _Kind:
    if not isinstance(value, kind):
        shown = value.text if isinstance(value, Day) else value
        raise FormulaFault(f"“{shown}” is not one plain figure")
    return value


def _date(value: Value) -> PartialDate:
    if isinstance(value, Amount) and value.is_year:
        return PartialDate(int(value.value), None, None)
    if not isinstance(value, Day) or not value.date.year:
        raise FormulaFault("it needs dates with their years")
    return value.date


def _arithmetic(a: Amount, sign: ast.operator, b: Amount) -> Amount:
    a, b = _beside(a, sign, b), _beside(b, sign, a)
    worded = a if a.unit or (a.form != "{}" and not b.unit) else b
    if isinstance(sign, ast.Add | ast.Sub):
        x, y = a.in_unit_of(worded), b.in_unit_of(worded)
        total = x + y if isinstance(sign, ast.Add) else x - y
        is_a_year = a.is_year and not b.is_year and total.denominator == 1
        return Amount(total, is_year=True) if is_a_year else worded.of(total)
    if isinstance(sign, ast.Mult) and a.unit and b.unit:
        if a.unit == b.unit == "%":
            return a.of(a.value * b.value / 100)
        return Amount(a.value * (conversions(b.value, b.unit, a.unit) or [b.value])[0])
    if isinstance(sign, ast.Mult):
        return worded.of(a.value * b.value)
    if isinstance(sign, ast.Div):
        return _quotient(a, b)
    if isinstance(sign, ast.Pow) and abs(b.value) <= _LARGEST_POWER and a.value > 0:
        return Amount(Fraction(float(a.value) ** float(b.value)).limit_denominator(10**12))
    raise FormulaFault("it may use + - * / and ** only")


def _beside(amount: Amount, sign: ast.operator, other: Amount) -> Amount:
    """A percentage is a share of what it meets, as in sales * (1 + growth). Twice 5% is still 10%."""
    if amount.unit != "%" or other.unit == "%":
        return amount
    is_added = isinstance(sign, ast.Add | ast.Sub)
    if is_added and not other.is_constant:
        raise FormulaFault("a percentage cannot be added to a figure; multiply it by what it is a share of")
    stays = other.is_constant and not (is_added and other.value == 1)
    return amount if stays else Amount(amount.value / 100)


def _quotient(a: Amount, b: Amount) -> Amount:
    if a.unit in DURATIONS and b.is_constant and b.value in _OF_THE_CALENDAR:
        return Amount(a.value / b.value)
    if b.form == "{}" and not b.unit:
        return a.of(a.value / b.value)
    try:
        if bool(a.unit) == bool(b.unit):
            return Amount(a.value / b.in_unit_of(a))
    except FormulaFault:
        return Amount(a.value / b.value, "", f"{{}} {a.unit}/{b.unit}")
    # Millions of dollars over thousands of people are plain dollars.
    sign = a.form.partition("{}")[0] if a.unit else ""
    return Amount(a.value / b.value, a.unit, f"{sign}{{}}" if sign else f"{{}} {a.unit}".strip())


def _rounded(amount: Amount, places: int) -> Amount:
    step = amount.scale / 10**places
    size = int(abs(amount.value) / step + Fraction(1, 2)) * step
    return amount.of(-size if amount.value < 0 else size)._replace(decimals=places)


def _order(first: Value, second: Value) -> int:
    ours: Any
    theirs: Any
    if isinstance(first, Day) or isinstance(second, Day):
        pairs = zip(_date(first).parts, _date(second).parts, strict=True)
        ours, theirs = zip(*((a, b) for a, b in pairs if a and b), strict=True)
        if ours == theirs and len(ours) < 3:
            raise FormulaFault("the dates are not exact enough to be compared")
    else:
        a, b = _a(Amount, first), _a(Amount, second)
        ours, theirs = a.value, b.in_unit_of(a)
    return int(ours > theirs) - int(ours < theirs)


def _ranked(name: str, labels: Sequence[str], values: Sequence[Value]) -> str:
    """Those that are level are all named."""
    key = cmp_to_key(_order)
    places = sorted(range(len(labels)), key=lambda at: key(values[at]), reverse=name != "smallest")
    first = places[0]
    level = [at for at in places if at == first or not _order(values[at], values[first])]
    return ", ".join(labels[at] for at in (places if name == "ranked" else level))


def _sum(values: Sequence[Value]) -> Amount:
    return reduce(lambda a, b: _arithmetic(a, ast.Add(), b), (_a(Amount, one) for one in values))


def _only(values: Sequence[Value]) -> Amount:
    if len(values) != 1:
        raise FormulaFault("that function takes one figure")
    return _a(Amount, values[0])


_FUNCTIONS: dict[str, Callable[[Sequence[Value]], Value]] = {
    "sum": _sum,
    "mean": lambda values: _sum(values).of(_sum(values).value / len(values)),
    "max": lambda values: max(values, key=cmp_to_key(_order)),
    "min": lambda values: min(values, key=cmp_to_key(_order)),
    "abs": lambda values: _only(values).of(abs(_only(values).value)),
    "round": lambda values: _rounded(_only(values), 0),
    "number": lambda values: Amount(_only(values).value),
    "percent": lambda values: Amount(100 * _only(values).value, "%", "{}%"),
}
