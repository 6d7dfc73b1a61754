"""The `recheck` use case: a run's sources read again, each in the way that the run came by it."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from search_agent.application.retrieval.backends import Backend
from search_agent.application.retrieval.page_fetcher import PageFetcher
from search_agent.application.retrieval.page_reader import page_of_hit
from search_agent.application.retrieval.searcher import Searcher
from search_agent.application.runtime.run import Run
from search_agent.domain.retrieval.candidates import SourceRules
from search_agent.domain.retrieval.fusion import Ranking
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.runs.events import PageRead, PageSkipped, StageStarted
from search_agent.domain.runs.rechecks import (
    Absence,
    Recheck,
    rechecked_claims,
    standing_of,
    with_rows,
    worst,
)
from search_agent.domain.runs.stored import Conclusion, Entry
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Quote
from search_agent.domain.sources.urls import canonical
from search_agent.ports.cache import Cache
from search_agent.ports.errors import InvalidInput, PageGone, PageUnreadable


@dataclass(frozen=True)
class PastTheCache:
    """Gives nothing, and keeps the new replies so that the next run does not meet the old ones."""

    cache: Cache

    async def get(self, key: str, max_age: float) -> None:
        return None

    async def put(self, key: str, value: str, lifetime: float) -> None:
        await self.cache.put(key, value, lifetime)


@dataclass(frozen=True, kw_only=True)
class Rechecker:
    run: Run
    fetcher: PageFetcher
    searcher: Searcher
    backend_named: Callable[[str], Backend | None]
    """None if it is no backend's name. Raises `InvalidInput` for one that is no longer set up."""

    async def __call__(self, conclusion: Conclusion, entries: Sequence[Entry]) -> Recheck:
        result, cited = conclusion.result, {one.source: one for one in conclusion.basis.pages}
        self.run.reporter.emit(StageStarted(stage="reading"))
        fetches, searches = await asyncio.to_thread(_origins, entries)
        pages = await asyncio.gather(*(self._again(one.page, fetches, searches) for one in cited.values()))
        now = dict(zip(cited, pages, strict=True))

        def compare() -> Recheck:
            quotes = {}
            for one in result.evidence:
                if source := cited.get(one.source or ""):
                    old = Quote(page=source.page, start=one.start, end=one.end, language=source.language)
                    quotes[one.id] = standing_of(one.id, source.source, old, now[source.source])
            for made in result.computations:
                if made.query and (source := cited.get(made.query.source)):
                    header = next(one.inputs[0] for one in result.evidence if one.computation == made.id)
                    quotes[header] = with_rows(
                        quotes[header], source.page, made.query.start, now[source.source]
                    )
            claims = tuple(rechecked_claims(result, quotes))
            return Recheck(
                run_id=result.run_id,
                query=result.query,
                checked_at=self.run.started,
                status=worst(claim.status for claim in claims),
                claims=claims,
                evidence=tuple(quotes.values()),
                warnings=self.run.reporter.warnings,
            )

        return await asyncio.to_thread(compare)

    async def _again(
        self, old: Page, fetches: dict[tuple[str, str], Entry], searches: dict[str, Entry]
    ) -> Page | Absence:
        try:
            if fetch := fetches.get((old.url, old.text)):
                page = await self._fetched(fetch.request["url"], self.backend_named(fetch.request["fetcher"]))
            else:
                page = await self._found(old, searches.get(canonical(old.url)))
        except (PageUnreadable, InvalidInput) as error:
            self.run.reporter.emit(PageSkipped(url=old.url, reason=str(error)))
            return Absence("gone" if isinstance(error, PageGone) else "unreadable", str(error))
        self.run.reporter.emit(PageRead(url=page.url, title=page.title))
        return page

    async def _fetched(self, url: str, backend: Backend | None) -> Page:
        return await self.fetcher.fetch(url, backend, SourceRules(), fresh=False)

    async def _found(self, old: Page, search: Entry | None) -> Page:
        """Its text came with a search's hit."""
        if search and (backend := self.backend_named(search.request["backend"])):
            fields = {
                name: search.request[name] for name in SearchQuery.model_fields if name in search.request
            }
            outcomes = await self.searcher.search([SearchQuery(**fields)], [backend], (), fresh=False)
            for hit in (hit for one in outcomes if isinstance(one, Ranking) for hit in one.hits):
                if canonical(hit.url) == canonical(old.url):
                    page = page_of_hit(hit, self.run.started, is_snippet=old.kind == "snippet")
                    # An engine picks another snippet each time, so only the page can tell of a change.
                    if old.kind != "snippet" or page.text == old.text:
                        return page
        if old.kind == "abstract":
            raise PageUnreadable("the search that gave its record does not give it now")
        return await self._fetched(old.url, None)


def _origins(entries: Sequence[Entry]) -> tuple[dict[tuple[str, str], Entry], dict[str, Entry]]:
    """The fetches by the address and text that they gave, and the searches by their hits' addresses."""
    fetches: dict[tuple[str, str], Entry] = {}
    searches: dict[str, Entry] = {}
    for entry in entries:
        if entry.reply and entry.kind == "fetch":
            page = json.loads(entry.reply)
            fetches[page["url"], page["text"]] = entry
        elif entry.reply and entry.kind == "search":
            searches |= {canonical(hit["url"]): entry for hit in json.loads(entry.reply)}
    return fetches, searches
