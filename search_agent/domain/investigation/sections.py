"""The whole table or section that a passage is a piece of."""

from collections.abc import Sequence
from itertools import takewhile

from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.tokens import estimate_tokens


def with_its_table(passage: Passage, of_page: Sequence[Passage], tokens: int) -> list[Passage]:
    """Only the passage, unless it lies in a table that fits."""
    table = passage.page.table_at(passage.end - 1)
    rows = [one for one in of_page if table and one.end > table.start and one.start < table.end]
    fits = sum(estimate_tokens(one.text) for one in rows) <= tokens
    return [passage, *(one for one in rows if fits and one.place != passage.place)]


def reading_on(sentence: Quote, of_page: Sequence[Passage], tokens: int) -> list[Passage]:
    """From the start of its section if that is near, and on as far as there is room."""
    page = sentence.page
    heading, at = page.heading_at(sentence.start), sum(one.end <= sentence.start for one in of_page)
    above = takewhile(lambda one: page.heading_at(one.start) == heading, reversed(of_page[:at]))
    before = _within(list(above), tokens // 3)
    return _within([*reversed(before), *of_page[at:]], tokens)


def _within(passages: Sequence[Passage], tokens: int) -> list[Passage]:
    kept = []
    for passage in passages:
        if (tokens := tokens - estimate_tokens(passage.text)) < 0:
            break
        kept.append(passage)
    return kept
