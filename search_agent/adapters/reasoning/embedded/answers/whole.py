"""Answers that are a whole paragraph, list or block of code, since a few words of it would not do."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from search_agent.adapters.reasoning.embedded.prose import Ranked
from search_agent.domain.sources.pages import Page, Stretch
from search_agent.domain.sources.passages import Passage, Quote, within_paragraph
from search_agent.domain.text.sentences import Span
from search_agent.domain.text.terms import coverage, terms

_HOW_OR_WHY = re.compile(
    r"^\W*(?:why|how (?:to|come|do|does|did|can|could|should|would|is|are|was|were))\b"
    r"|^what (?:should|do) (?:i|we) do\b",
    re.IGNORECASE,
)
_MAY_ASK_FOR_A_LIST = re.compile(
    r"^\W*(?:please )?(?:list|name)\b|^\W*(?:what|which|who)\b(?! (?:is|was)\b)", re.IGNORECASE
)
_ASKS_FOR_NOTHING = frozenset(terms("list name steps kinds types need get all", "en"))
_PARAGRAPH_CHARS = 1300
_LONGEST_BLOCK, _LONGEST_SECTION = 6000, 3000
_MOST_WORDS = 0.65
# A logit of the ranker.
_EXPLAINS = 3


def asks_how_or_why(question: str) -> bool:
    return bool(_HOW_OR_WHY.search(question))


def explains(best: Ranked, question: str) -> bool:
    """Whether the passage itself answers a how or a why: the ranker is sure, and it has most words."""
    share = coverage(terms(question, "en"), set(terms(best.prose.text, "en")))
    return asks_how_or_why(question) and best.relevance >= _EXPLAINS and share >= _MOST_WORDS


def whole_of(passage: Passage) -> tuple[Quote, ...]:
    """With the rest of its paragraph, list or code, the line that leads to that, and what it leads to."""
    page, body = passage.page, passage.without_heading
    if page.table_at(body.start):
        return (body,)
    paragraph = within_paragraph(body, _PARAGRAPH_CHARS)
    start, end = paragraph.start, paragraph.end
    if first := _block_at(page, start):
        start = _lead_in(page, first)
    leads_on = page.text[end - 1] == ":" or passage.text == _own_heading(page, start)
    following = _block_at(page, end + 1)
    if following and not (leads_on or following.kind == "code"):
        following = None
    if (last := _block_at(page, end - 1) or following) and page.heading_at(last.start) == page.heading_at(
        start
    ):
        end = last.end
    return _in_pieces(body, start, end)


def wholes_in(passage: Passage) -> list[tuple[Quote, ...]]:
    """One for each of its lines, since a passage may hold several examples."""
    body = passage.without_heading
    lines = groupby(body.spans, lambda span: body.page.text.rfind("\n", 0, span[0]))
    return [whole_of(narrowed(body, tuple(spans))) for _, spans in lines]


def narrowed(passage: Passage, spans: tuple[Span, ...]) -> Passage:
    return passage.model_copy(update={"start": spans[0][0], "end": spans[-1][1], "spans": spans})


def section_asked_for(question: str, passages: Sequence[Passage]) -> tuple[Quote, ...]:
    """All that stands under a heading which says what a how or a why does: "Claiming expenses"."""
    asked = set(terms(question, "en"))
    for passage in passages if asks_how_or_why(question) else ():
        page, heading = passage.page, _own_heading(passage.page, passage.start)
        if asked and heading != page.title and asked == set(terms(heading, "en")):
            start = max(one.start for one in page.headings if one.start <= passage.start)
            end = next((one.start for one in page.headings if one.start > start), len(page.text))
            return _in_pieces(passage, start, end) if end - start <= _LONGEST_SECTION else ()
    return ()


def _own_heading(page: Page, offset: int) -> str:
    return page.heading_at(offset).rpartition(" > ")[2]


def _in_pieces(quote: Quote, start: int, end: int) -> tuple[Quote, ...]:
    """Without the heading, which is shown anyway. Code is a quote of its own."""
    heading = _own_heading(quote.page, start)
    start += len(heading) * (quote.page.text[start:end].partition("\n")[0] == heading)
    code = (one for one in quote.page.stretches if one.kind == "code" and start < one.end and one.start < end)
    cuts = sorted(
        {start, end, *(edge for one in code for edge in (one.start, one.end) if start < edge < end)}
    )
    pieces = (_trimmed(quote, a, b) for a, b in pairwise(cuts))
    return tuple(piece for piece in pieces if piece.text.strip())


def list_asked_for(question: str, passages: Sequence[Passage]) -> tuple[Quote, ...]:
    """The list whose heading and opening line have the question's words. One item is not asked about."""
    if not _MAY_ASK_FOR_A_LIST.search(question):
        return ()
    asked = [term for term in terms(question, "en") if term not in _ASKS_FOR_NOTHING]
    best: tuple[float, tuple[Quote, ...]] = _MOST_WORDS, ()
    for passage in reversed(passages):
        page = passage.page
        lists = (
            one for one in page.stretches if one.kind == "list" and one.end - one.start <= _LONGEST_BLOCK
        )
        for one in (one for one in lists if one.start <= passage.end + 1 and passage.start < one.end):
            start, heading = _lead_in(page, one), _own_heading(page, one.start)
            named = set(terms(f"{heading}\n{page.text[start : one.start].rpartition('. ')[2]}", "en"))
            wanted = [term for term in asked if term in named or term not in terms(page.title, "en")]
            in_items = set(terms(page.text[one.start : one.end], "en")) - named
            # The first word is what is asked for, as in "What colours do the products have?".
            is_named = named.issuperset(wanted[:1]) and in_items.isdisjoint(wanted)
            if is_named and (share := coverage(wanted, named)) >= best[0]:
                best = share, (_trimmed(passage, start, one.end),)
    return best[1]


def _block_at(page: Page, offset: int) -> Stretch | None:
    found = page.stretch_at(offset, "list") or page.stretch_at(offset, "code")
    return found if found and found.end - found.start <= _LONGEST_BLOCK else None


def _lead_in(page: Page, block: Stretch) -> int:
    """Where the line before it starts, if that ends in a colon; else where the block does."""
    start = page.text.rfind("\n", 0, max(block.start - 1, 0)) + 1
    line = page.text[start : block.start].strip()
    is_a_lead = line.endswith(":") and len(line) <= _PARAGRAPH_CHARS and not page.stretch_at(start, "code")
    return start if is_a_lead and page.heading_at(start) == page.heading_at(block.start) else block.start


def _trimmed(quote: Quote, start: int, end: int) -> Quote:
    text = quote.page.text[start:end]
    start += len(text) - len(text.lstrip("\n"))
    return Quote(page=quote.page, start=start, end=start + len(text.strip("\n")), language=quote.language)
