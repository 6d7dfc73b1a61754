"""The pages of one run: each is fetched and cut once, however many claims use it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from search_agent.application.backends import Backend
from search_agent.application.fetching import PageFetcher
from search_agent.application.run import Run
from search_agent.domain.candidates import SourceRules
from search_agent.domain.events import PageRead, PageSkipped
from search_agent.domain.obstacles import obstacle
from search_agent.domain.pages import Page
from search_agent.domain.paper_pages import record_page
from search_agent.domain.passages import Passage, cut_passages
from search_agent.domain.search import Hit
from search_agent.domain.urls import canonical
from search_agent.ports.errors import OutOfBounds, PageGone, PageUnreadable
from search_agent.tuning import Tuning


@dataclass(frozen=True)
class Reading:
    """What came of opening a hit: its page, or else a `problem` and at most its snippet."""

    url: str
    page: Page | None
    passages: Sequence[Passage] = ()
    problem: str = ""
    is_gone: bool = False


class PageReader:
    def __init__(self, fetcher: PageFetcher, run: Run, tuning: Tuning) -> None:
        self._fetcher = fetcher
        self._run = run
        self._tuning = tuning
        self._readings: dict[tuple[str, SourceRules], asyncio.Task[Reading]] = {}

    async def read(
        self, hits: Sequence[tuple[Hit, Backend | None]], rules: SourceRules, *, fresh: bool
    ) -> list[Reading]:
        """A hit that brings its text or a paper's record is not fetched."""
        tasks = [
            asyncio.create_task(self._cut(hit, page_of_hit(hit, self._run.started)))
            if hit.is_whole
            else self._start(hit, backend, rules, fresh)
            for hit, backend in hits
        ]
        return await self._in_time(tasks, [hit for hit, _ in hits])

    async def read_in_full(self, papers: Sequence[Hit], rules: SourceRules) -> list[Reading]:
        return await self._in_time([self._start(hit, None, rules, False) for hit in papers], papers)

    async def close(self) -> None:
        for task in self._readings.values():
            task.cancel()
        await asyncio.gather(*self._readings.values(), return_exceptions=True)

    async def _in_time(self, tasks: Sequence[asyncio.Task[Reading]], hits: Sequence[Hit]) -> list[Reading]:
        """Under a time limit, pages get half of what is left, so that there is time to judge them."""
        if tasks:
            seconds = self._run.meter.seconds_left
            await asyncio.wait(tasks, timeout=None if seconds is None else seconds / 2)
        return [
            task.result() if task.done() else self._snippet(hit, "it did not arrive within --max-seconds")
            for task, hit in zip(tasks, hits, strict=True)
        ]

    def _start(
        self, hit: Hit, backend: Backend | None, rules: SourceRules, fresh: bool
    ) -> asyncio.Task[Reading]:
        key = canonical(hit.url), rules
        if key not in self._readings:
            self._readings[key] = asyncio.create_task(self._read(hit, backend, rules, fresh))
        return self._readings[key]

    async def _read(self, hit: Hit, backend: Backend | None, rules: SourceRules, fresh: bool) -> Reading:
        try:
            page = await self._fetcher.fetch(hit.url, backend, rules, fresh)
            page = page.model_copy(update=_known_of(page, hit))
            # A redirect or the page's own date may break a rule that its hit did not.
            if not rules.allow(page):
                raise OutOfBounds
        except PageUnreadable as error:
            self._run.reporter.emit(PageSkipped(url=hit.url, reason=str(error)))
            if isinstance(error, OutOfBounds):
                return Reading(hit.url, None, problem=str(error))
            return replace(self._snippet(hit, str(error)), is_gone=isinstance(error, PageGone))
        return await self._cut(hit, page)

    async def _cut(self, hit: Hit, page: Page) -> Reading:
        self._run.reporter.emit(PageRead(url=page.url, title=page.title))
        passages = await asyncio.to_thread(cut_passages, page, self._tuning.passage_tokens)
        return Reading(hit.url, page, passages)

    def _snippet(self, hit: Hit, problem: str) -> Reading:
        page = page_of_hit(hit, self._run.started, is_snippet=True)
        # The search engine may have been shown the same notice.
        if not hit.snippet.strip() or obstacle(page):
            return Reading(hit.url, None, problem=problem)
        return Reading(hit.url, page, cut_passages(page, self._tuning.passage_tokens), problem)


def page_of_hit(hit: Hit, now: datetime, *, is_snippet: bool = False) -> Page:
    if hit.paper and not is_snippet:
        return record_page(hit, hit.paper, now)
    return Page(
        url=hit.url,
        title=hit.title,
        text=hit.snippet if is_snippet else hit.text,
        kind="snippet" if is_snippet else "text",
        published=hit.published,
        fetched_at=now,
        paper=hit.paper,
    )


def _known_of(page: Page, hit: Hit) -> dict[str, object]:
    """A database's record knows a paper better than its file does; for any other page, the page is right."""
    first, second = (hit, page) if hit.paper else (page, hit)
    return {
        "title": first.title or second.title,
        "published": first.published or second.published,
        "paper": first.paper or second.paper,
    }
