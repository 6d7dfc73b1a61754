"""What a document says about itself."""

import re
from dataclasses import dataclass
from datetime import date

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)")


@dataclass(frozen=True)
class Metadata:
    title: str = ""
    published: date | None = None


def year_first_date(text: str) -> date | None:
    """A date that starts with its year. Other orders are ambiguous, and no date beats a wrong one."""
    match = _YEAR_FIRST.match(text.strip())
    try:
        return date(*map(int, match.groups())) if match else None
    except ValueError:
        return None
