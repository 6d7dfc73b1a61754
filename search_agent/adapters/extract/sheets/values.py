"""The value of a cell, as its format shows it."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from search_agent.adapters.extract.lines import lowered, raised
from search_agent.adapters.extract.office.flow import Look

_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,.]*|\.[#0?]+)|(.)')
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def shown_value(value: object, number_format: str | None) -> str:
    """Dates are written year first, which cannot be misread."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        if value.time() != time():
            return f"{value:%Y-%m-%d %H:%M}"
        has_day = "d" in re.sub(r'\[[^\]]*\]|"[^"]*"', "", number_format or "d").lower()
        return value.date().isoformat() if has_day or value.day != 1 else f"{value:%B %Y}"
    if isinstance(value, date | time | timedelta):
        return str(value)
    if isinstance(value, int | float):
        return shown_number(value, number_format or "")
    return str(value)


def shown_runs(runs: Iterable[tuple[str, Look]]) -> str:
    """The text of a cell whose parts may be struck out or raised."""
    shown = ""
    for text, look in runs:
        shift = {"sup": raised, "sub": lowered}.get(look.shift)
        shown += "" if look.is_gone else shift(text, shown) if shift else text
    return shown


def shown_number(number: float, number_format: str) -> str:
    # A spreadsheet keeps 15 digits, and shows 0.1 + 0.2 as 0.3.
    value = Decimal(f"{number:.15g}")
    before, after, digits = "", "", ""
    section = number_format.partition(";")[0]
    pieces = _PIECE.findall(section)
    if sum(bool(piece[3]) for piece in pieces) != 1 or not value.is_finite():
        # General, scientific, fractions and telephone numbers.
        return f"{value:f}"
    for quoted, escaped, currency, pattern, other in pieces:
        if pattern:
            digits = pattern
        elif digits:
            after += quoted or escaped or currency or other
        else:
            before += quoted or escaped or currency or other
        value *= 100 if other == "%" else 1
    # Commas at the end show thousands. With no unit beside them, the whole number is the safer one.
    thousands = len(digits) - len(digits.rstrip(","))
    value = value.scaleb(-3 * thousands) if any(map(str.isalpha, after)) else value
    whole, _, decimals = digits.rstrip(",").partition(".")
    rounded = _EXACT.quantize(abs(value), Decimal(1).scaleb(-len(decimals)))
    text = f"{rounded:,f}" if "," in whole else f"{rounded:f}".zfill(whole.count("0"))
    return f"{'-' if value < 0 else ''}{before.strip()}{text}{after.rstrip()}"
