"""What has become of a result's quotes on their pages as they are now."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from search_agent.domain.answers.gate import Ground, objections
from search_agent.domain.answers.result import Result
from search_agent.domain.evidence.verdicts import Verdict
from search_agent.domain.frozen import Frozen
from search_agent.domain.queries.records import tables_of
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Quote
from search_agent.domain.text.sentences import split_sentences
from search_agent.domain.text.terms import terms

Standing = Literal["stands", "changed", "gone", "unreadable"]

_SAME_PASSAGE = 0.5
_MOST_PLACES = 20
_WORST_FIRST: tuple[Standing, ...] = ("changed", "unreadable", "gone", "stands")


class Absence(NamedTuple):
    """Why there is no page to compare with."""

    standing: Standing
    detail: str


class RecheckedQuote(Frozen):
    id: str
    source: str
    url: str
    status: Standing
    quote: str
    now: str | None = None
    """What stands in its place."""
    lost: tuple[str, ...] = ()
    """Its numbers, dates and names that `now` lacks."""
    detail: str | None = None


class RecheckedClaim(Frozen):
    number: int | None = None
    """Its place among the result's claims, from 1. None for a statement."""
    text: str
    verdict: Verdict
    """As the run gave it. Nothing is judged again."""
    status: Standing
    evidence: tuple[str, ...]


class Recheck(Frozen):
    run_id: str
    query: str
    checked_at: datetime
    status: Standing
    claims: tuple[RecheckedClaim, ...]
    evidence: tuple[RecheckedQuote, ...]
    warnings: tuple[str, ...] = ()


def standing_of(name: str, source: str, old: Quote, page: Page | Absence) -> RecheckedQuote:
    known = RecheckedQuote(id=name, source=source, url=old.page.url, status="stands", quote=old.text)
    if isinstance(page, Absence):
        return known.model_copy(update={"status": page.standing, "detail": page.detail})
    return known.model_copy(update=_difference(old, page))


def with_rows(header: RecheckedQuote, old: Page, start: int, page: Page | Absence) -> RecheckedQuote:
    """The header of a table that was queried stands only if all of its rows do."""
    if isinstance(page, Absence) or header.status != "stands":
        return header
    was = {old.text[one.start : one.end] for one in tables_of(old) if one.start == start}
    if was.isdisjoint(page.text[one.start : one.end] for one in tables_of(page)):
        return header.model_copy(update={"status": "changed", "detail": "the rows of its table have changed"})
    return header


def rechecked_claims(result: Result, quotes: Mapping[str, RecheckedQuote]) -> Iterator[RecheckedClaim]:
    """Those that have a verdict; then each statement that cites more, such as a two-hop answer's link."""
    inputs = {one.id: one.inputs for one in result.evidence if one.kind == "computed"}

    def rechecked(names: Sequence[str]) -> tuple[Standing, tuple[str, ...]]:
        """What was computed stands only if all that it was computed from does."""
        own = [quotes[name] for name in names if name in quotes]
        given = [quotes[each] for name in names for each in inputs.get(name, ())]
        status = worst([_of_one_side(own), *(one.status for one in given)])
        return status, tuple(
            dict.fromkeys(one.id for one in (*own, *given) if one in own or one.status != "stands")
        )

    for number, claim in enumerate(result.claims, 1):
        for one in filter(None, (claim, claim.reported)):
            if sides := [rechecked(side.evidence) for side in one.values]:
                evidence = tuple(dict.fromkeys(name for _, names in sides for name in names))
                status = worst(status for status, _ in sides)
                yield RecheckedClaim(
                    number=number, text=one.text, verdict=one.verdict, status=status, evidence=evidence
                )
    told = {name for claim in result.every_claim for name in claim.all_evidence}
    for statement in (one for one in result.statements if one.block not in ("heading", "cell")):
        # The statements of a synthesis each stand on their own sources.
        if result.intent in ("synthesis", "news_digest") or not told.issuperset(statement.evidence):
            evidence = rechecked(statement.evidence)[1]
            status = worst(quotes[name].status for name in evidence)
            yield RecheckedClaim(text=statement.text, verdict="supported", status=status, evidence=evidence)


def worst(standings: Iterable[Standing]) -> Standing:
    return min(standings, key=_WORST_FIRST.index, default="stands")


def _of_one_side(quotes: Sequence[RecheckedQuote]) -> Standing:
    """One whole source is enough, unless another now says something else."""
    sources = [worst(one.status for one in quotes if one.source == quote.source) for quote in quotes]
    return "stands" if "stands" in sources and "changed" not in sources else worst(sources)


def _difference(old: Quote, page: Page) -> dict[str, object]:
    if page.is_retracted and not old.page.is_retracted:
        return {"status": "changed", "detail": "the paper has since been retracted"}
    if places := _places(old, page):
        # "It is false that" before a quote, or new column names above it, change what it says.
        same = [new for new in places if _words(_whole(new)) == _words(_whole(old))]
        if old.page.kind == "snippet" or any(_header(new) == _header(old) for new in same):
            return {}
        if same:
            return {"status": "changed", "detail": f"its table's header is now: {_header(same[0]) or 'none'}"}
        return {"status": "changed", "now": _whole(places[0]).text}
    if new := _closest(old, page):
        lost = objections(old.text, old.language, [Ground(quote=new.text, language=old.language)])
        values = tuple(one.text for one in lost if one.kind in ("number", "date", "name"))
        return {"status": "changed", "now": new.text, "lost": values}
    if old.page.kind == "snippet":
        return {"status": "unreadable", "detail": "it was a search engine's snippet, which is not given now"}
    return {"status": "gone", "detail": "the page no longer has this passage"}


def _places(old: Quote, page: Page) -> list[Quote]:
    found = re.finditer(r"\s+".join(map(re.escape, old.text.split())), page.text)
    spans = (match.span() for match, _ in zip(found, range(_MOST_PLACES), strict=False))
    return [Quote(page=page, start=start, end=end, language=old.language) for start, end in spans]


def _whole(quote: Quote) -> Quote:
    """With the rest of the sentences that it touches."""
    text = quote.page.text
    first = text.rfind("\n", 0, quote.start) + 1
    last = found if (found := text.find("\n", quote.end)) >= 0 else len(text)
    spans = ((first + start, first + end) for start, end in split_sentences(text[first:last], quote.language))
    touched = [(start, end) for start, end in spans if start < quote.end and quote.start < end]
    return quote.model_copy(update={"start": touched[0][0], "end": touched[-1][1]}) if touched else quote


def _words(quote: Quote) -> list[str]:
    return quote.text.split()


def _header(quote: Quote) -> str:
    return quote.page.table_header_at(quote.start)


def _closest(old: Quote, page: Page) -> Quote | None:
    """Among the passages that are new: a similar row or sentence that was always there is no rewording."""
    wanted = set(terms(old.text, old.language))
    spans = split_sentences(page.text, old.language)
    held = [set(terms(page.text[start:end], old.language)) for start, end in spans]
    best, most = None, _SAME_PASSAGE
    for size in {1, len(split_sentences(old.text, old.language))}:
        for index in range(len(spans) - size + 1):
            theirs = set().union(*held[index : index + size])
            likeness = 2 * len(wanted & theirs) / (len(wanted) + len(theirs) or 1)
            start, end = spans[index][0], spans[index + size - 1][1]
            if likeness >= most and page.text[start:end] not in old.page.text:
                best, most = Quote(page=page, start=start, end=end, language=old.language), likeness
    return best
