"""A day as a user types it, or as a spreadsheet saves it. What could be two days is not guessed at."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from search_agent.domain.text.dates import parse_date

_TIME = re.compile(
    r"(?<=\d)(?:T|,? )\d\d?:\d\d[\d:.]* ?(?:[AP]M)? ?(?:Z|UTC|[+-][\d:]{2,5})?$", re.IGNORECASE
)
# With dots, the day comes first in every country.
_EITHER_ORDER = re.compile(r"(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)")
_FORMS = (
    (r"\d{8}", "%Y%m%d"),
    (r"[\d.]+", "%d.%m.%y"),
    (r"[\w-]+", "%d-%b-%y"),
)
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_BEFORE_SERIALS = date(1899, 12, 30)
_LONGEST = 100


def given_day(text: str, today: date) -> date:
    """The first day of the date or period. Raises `ValueError`, with words for the user."""
    written = _TIME.sub("", text.strip()) if len(text) <= _LONGEST else ""
    days = sorted(_readings(written, today))
    if len(days) > 1:
        raise ValueError(f"{text!r} may be {days[0]} or {days[1]}; write the year first")
    if not days:
        raise ValueError(f"{text[:_LONGEST]!r} is not a date such as {today}")
    return days[0]


def _readings(written: str, today: date) -> set[date]:
    if _SERIAL.fullmatch(written):
        return {_BEFORE_SERIALS + timedelta(int(float(written)))}
    if numeric := _EITHER_ORDER.fullmatch(written):
        mark, year = numeric[2], "%Y" if len(numeric[4]) == 4 else "%y"
        forms = [mark.join((*order, year)) for order in (("%d", "%m"), ("%m", "%d"))]
    elif day := parse_date(written, today):
        return {day}
    else:
        forms = [form for shape, form in _FORMS if re.fullmatch(shape, written)]
    days = set()
    for form in forms:
        with suppress(ValueError):
            days.add(datetime.strptime(written, form).date())
    return days
