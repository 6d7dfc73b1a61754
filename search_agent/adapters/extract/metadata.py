"""What a document says about itself."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from search_agent.domain.sources.pages import Link
from search_agent.domain.text.dates import given_day
from search_agent.domain.text.patterns import Cue

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)")
DATE_LABEL = Cue(r"\W*%pages.date_label%\b\W*(?:by \D+)?")
"""For lower-case text."""
_OPENING_LINES = 4


@dataclass(frozen=True)
class Metadata:
    title: str = ""
    published: date | None = None
    links: tuple[Link, ...] = ()


def year_first_date(text: str) -> date | None:
    """A date that starts with its year. Other orders are ambiguous, and no date beats a wrong one."""
    match = _YEAR_FIRST.match(text.strip())
    try:
        return date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


def labelled_date(text: str, today: date) -> date | None:
    """From an opening line that only says "Last updated 3 March 2026", or the like."""
    for line in text[:1000].lower().split("\n")[:_OPENING_LINES]:
        written = line[label.end() :].rstrip(". ") if (label := DATE_LABEL.match(line)) else ""
        # A bare year may as well be that of the data.
        if re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", written) and not written.isdigit():
            with suppress(ValueError):
                return given_day(written, today)
    return None
