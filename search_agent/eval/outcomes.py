"""What came of one case: all that is needed to score it again without the pages or a model."""

from collections.abc import Iterable, Sequence
from typing import Literal

from search_agent.domain.answers.result import Result
from search_agent.domain.runs.budget import Usage
from search_agent.domain.runs.events import Event, PageRead, PassagesChosen, PassagesShown, Searched
from search_agent.eval.answers import holds
from search_agent.eval.cases import Case, FromFile
from search_agent.eval.closed_web import ClosedWeb

Grade = Literal["right", "wrong", "no_answer"]


class Seen(FromFile):
    page: str
    """The page's id in a closed web, or else its address."""
    text: str
    pdf_page: int | None = None


class Trace(FromFile):
    """How far the evidence got."""

    results: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    with_answer: tuple[str, ...] | None = None
    """The results and pages whose text holds an answer. Known only in a closed web."""
    chosen: tuple[Seen, ...] = ()
    shown: tuple[Seen, ...] = ()
    """Like `chosen`, only of the first time that each claim was judged."""


class Outcome(FromFile):
    case: Case
    result: Result | None = None
    crash: str | None = None
    trace: Trace = Trace()
    quotes_valid: bool | None = None
    """Whether each quote stands at its offsets in the page with its hash. Known only in a closed web."""
    file_unreadable: bool | None = None
    """For a case with a file: whether it was refused because the file cannot be read."""
    grade: Grade | None = None
    grader_usage: Usage | None = None
    grader_error: str | None = None

    @property
    def ran(self) -> bool:
        """Whether it neither crashed nor failed."""
        return self.result is not None and self.result.status != "failed"

    @property
    def is_final(self) -> bool:
        """Whether trying again would be pointless."""
        is_refused = self.result is not None and self.result.reason == "invalid_input"
        return is_refused or (self.ran and not self.grader_error)


def trace_of(events: Sequence[Event], case: Case, web: ClosedWeb | None) -> Trace:
    def name(url: str) -> str:
        return web.page_id(url) if web else url

    def first(judgings: Iterable[PassagesChosen | PassagesShown]) -> tuple[Seen, ...]:
        by_claim: dict[str, PassagesChosen | PassagesShown] = {}
        for judging in judgings:
            by_claim.setdefault(judging.claim, judging)
        passages = (passage for judging in by_claim.values() for passage in judging.passages)
        return tuple(Seen(page=name(one.url), text=one.text, pdf_page=one.page) for one in passages)

    results = dict.fromkeys(url for event in events if isinstance(event, Searched) for url in event.urls)
    read = dict.fromkeys(event.url for event in events if isinstance(event, PageRead))
    with_answer = None
    if web:
        pages = filter(None, map(web.page, results | read)) if case.answers else ()
        with_answer = tuple(name(page.url) for page in pages if holds(page.text, case.answers or ()))
    return Trace(
        results=tuple(map(name, results)),
        pages=tuple(map(name, read)),
        with_answer=with_answer,
        chosen=first(event for event in events if isinstance(event, PassagesChosen)),
        shown=first(event for event in events if isinstance(event, PassagesShown)),
    )


def quotes_valid(result: Result, web: ClosedWeb | None) -> bool | None:
    quotes = [evidence for evidence in result.evidence if evidence.kind == "quote"]
    if not web or not quotes:
        return None
    pages = {
        source.id: page.text
        for source in result.sources
        if (page := web.page(source.url)) and page.sha256 == source.sha256
    }
    return all(e.source in pages and pages[e.source][e.start : e.end] == e.quote for e in quotes)
