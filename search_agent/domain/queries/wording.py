"""A query's result in words. Code writes all of them, from the table's own names and cells."""

import math
import re
from collections.abc import Sequence

from search_agent.domain.queries.columns import Column, Value
from search_agent.domain.queries.records import Records
from search_agent.domain.queries.selection import Condition, Origin, Selection
from search_agent.domain.text.inert import one_line, shortened
from search_agent.domain.text.languages import record_of
from search_agent.domain.text.phrases import phrase

_NO_VALUE = "—"
_SIGNIFICANT = 4
_MOST_DECIMALS = 12
_CONDITION_CHARS = 80


def written_number(value: float, language: str, decimals: int = 0) -> str:
    """With at least `decimals`, and with more only where the value has them."""
    size = math.floor(math.log10(abs(value))) + 1 if value else 1
    most = min(max(decimals, 2, _SIGNIFICANT - size), _MOST_DECIMALS)
    whole, _, fraction = f"{round(value, most) + 0:,.{most}f}".partition(".")
    text = f"{whole}.{fraction.rstrip('0').ljust(min(decimals, most), '0')}".rstrip(".")
    # Every language with a decimal comma allows a space between thousands.
    return text.replace(",", " ").replace(".", ",") if record_of(language).numerals.decimal_comma else text


def written_value(value: Value, origin: Origin, records: Records, language: str) -> str:
    """A cell as the table has it, and any other figure in the unit and scale of its column."""
    column = records.named(origin.column) if origin.operation != "distinct" else None
    if value is None:
        return _NO_VALUE
    if not origin.is_figure:
        return f"{value:g}" if isinstance(value, float) else one_line(value)
    if column and origin.operation in ("cell", "largest", "smallest") and value in column.written:
        return _with_measure(one_line(column.written[value]), column)
    if isinstance(value, str):
        return one_line(value)
    if not column or column.kind != "number":
        return written_number(value, language) + "%" * origin.is_percentage
    number = written_number(abs(value), language, column.decimals)
    sign = "-" if value < 0 and number.strip("0.,") else ""
    return _with_measure(sign + column.form.replace("{}", number), column)


def _with_measure(text: str, column: Column) -> str:
    if not column.measure:
        return text
    return f"{text} {column.measure}" if column.scale == 1 else f"{text} ({column.measure})"


def label_of(origin: Origin, language: str) -> str:
    form = "{}" if origin.operation == "cell" else phrase(f"query_{origin.operation}", language)
    label = form.format(origin.column)
    return f"{label} ({written_condition(origin.condition, language)})" if origin.condition else label


def written_rows(selection: Selection, records: Records, language: str) -> list[list[str]]:
    return [
        [
            written_value(value, origin, records, language)
            for value, origin in zip(row, selection.origins, strict=True)
        ]
        for row in selection.rows
    ]


def as_line(row: Sequence[str], selection: Selection, scope: str, language: str) -> str:
    said = "; ".join(
        f"{label_of(origin, language)}: {text}" for text, origin in zip(row, selection.origins, strict=True)
    )
    return one_line(f"{said} ({scope})" if scope else said)


def written_condition(condition: Condition | None, language: str) -> str:
    if condition is None:
        return "…"
    column, relation, values = condition
    if not values:
        return f"{column} = {relation}"
    texts = [_month(value, language) or value for value in values]
    if relation == "~":
        texts = [text.replace("%", "…") for text in texts]
    listed = shortened((" – " if relation == "–" else ", ").join(texts), _CONDITION_CHARS)
    return f"{column} {'=' if relation in '–~' else relation} {listed}"


def _month(value: str, language: str) -> str:
    months = record_of(language).calendar.months.split()
    is_month = months and re.fullmatch(r"--(?:0[1-9]|1[0-2])", value)
    return months[int(value[2:]) - 1].partition("/")[0] if is_month else value.removeprefix("--")
