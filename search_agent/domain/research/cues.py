"""What the wording of a request asks for: a chart, a calculation, a report, a length or a form."""

import re
from typing import NamedTuple

from search_agent.domain.research.outline import Length, Outline
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.terms import fold

# Patterns see folded text: lower case, without accents or full-width marks.
_HOW_TO = Cue(r"\W*%requests.how_to>%")
_CHART = Cue("%requests.chart%")
_CALCULATION = Cue(r"%requests.calculation%|\d ?(?:[*×÷^]|\*\*| \+ ) ?\(?\d")
_TABLE = Cue("%requests.table%")
_REPORT = Cue("%requests.report%")
_WORDS = Cue(r"(\d{1,3}[,. ]\d{3}|\d{2,6})[ -]?%requests.words%")
_LENGTHS: dict[Length, Cue] = {"short": Cue("%<requests.short%"), "long": Cue("%<requests.long%")}
_BULLETS = Cue("%<requests.bullets>%")
_STATEMENTS: dict[Length, float] = {"short": 0.5, "medium": 1, "long": 1.7}
_WORDS_A_STATEMENT = 24


class Wishes(NamedTuple):
    per_section: int
    in_all: int | None
    as_bullets: bool


def asks_for_chart(request: str) -> bool:
    text = fold(request)
    return bool(_CHART.search(text)) and not _HOW_TO.match(text)


def asks_for_calculation(request: str) -> bool:
    text = fold(request)
    return bool(_CALCULATION.search(text)) and not _HOW_TO.match(text)


def asks_for_report(request: str) -> bool:
    text = fold(request)
    return bool(_REPORT.search(text)) and not _HOW_TO.match(text)


def asks_for_table(request: str) -> bool:
    text = fold(request)
    return asks_for_chart(request) or bool(_TABLE.search(text) and not _HOW_TO.match(text))


def asks_for_analysis(request: str) -> bool:
    return asks_for_table(request) or asks_for_calculation(request)


def wishes_in(request: str, outline: Outline, usual: int) -> Wishes:
    """How many statements, and in what form. The user's own words stand above the planner's reading."""
    text = fold(request)
    as_bullets = outline.as_bullets or bool(_BULLETS.search(text))
    if words := _WORDS.search(text):
        in_all = max(2, int(re.sub(r"\D", "", words[1])) // _WORDS_A_STATEMENT)
        # The summary is one more section.
        return Wishes(max(1, round(in_all / (len(outline.topics) + 1))), in_all, as_bullets)
    length = next((name for name, cue in _LENGTHS.items() if cue.search(text)), outline.length)
    return Wishes(max(1, round(usual * _STATEMENTS[length])), None, as_bullets)
