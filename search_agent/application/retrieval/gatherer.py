"""From queries to read pages: search, filter, route, fetch."""

from collections.abc import Sequence

from search_agent.application.retrieval.backends import Backend
from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.application.retrieval.page_reader import PageReader, Reading
from search_agent.application.retrieval.scopes import Scopes
from search_agent.application.retrieval.searcher import Searcher
from search_agent.application.runtime.reporter import Reporter
from search_agent.domain.questions.claims import Claim
from search_agent.domain.questions.literature import asks_for_counts
from search_agent.domain.retrieval.candidates import Shortlist, SourceRules, shortlist
from search_agent.domain.retrieval.fusion import Candidate, Ranking
from search_agent.domain.retrieval.refinement import bridge_query, worth_following
from search_agent.domain.retrieval.routes import choose_route
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.retrieval.selection import is_covered
from search_agent.domain.runs.events import Routed, StageStarted
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.urls import canonical, is_web_url
from search_agent.domain.text.detection import query_language
from search_agent.domain.text.terms import terms
from search_agent.domain.tuning import Tuning


class Gatherer:
    def __init__(
        self,
        *,
        searcher: Searcher,
        reader: PageReader,
        scopes: Scopes,
        authority: Authority,
        reporter: Reporter,
        tuning: Tuning,
        cited_files: Backend | None = None,
    ) -> None:
        self._cited_files = cited_files
        self._searcher = searcher
        self._reader = reader
        self._scopes = scopes
        self._authority = authority
        self._reporter = reporter
        self._tuning = tuning

    async def prepare(self) -> None:
        await self._searcher.prepare()

    def query(self, claim: Claim, text: str) -> SearchQuery:
        scope = self._scopes.of(claim)
        return SearchQuery(
            text=text,
            language=scope.profile.language or query_language(text, claim.language),
            freshness=claim.freshness,
            news=claim.news,
            limit=self._tuning.hits_per_query,
            sites=scope.rules.sites,
            excluded_sites=scope.rules.excluded_sites,
            since=scope.rules.since,
        )

    def with_best_first(self, claim: Claim, opening: SearchQuery | None) -> list[SearchQuery]:
        """A backend with few searches to give should spend them on the plan's words."""
        if not opening:
            return []
        is_scarce = len(self._ample(claim)) < len(self._scopes.of(claim).backends)
        asked = set(terms(opening.text, claim.language))
        better = [text for text in claim.queries if is_scarce and set(terms(text, claim.language)) != asked]
        return [*(self.query(claim, text) for text in better[:2]), opening]

    async def read_links(self, urls: Sequence[str], *, fresh: bool) -> list[Reading]:
        """The user named these pages, so no rule filters them and each failure is a warning."""
        readings = await self._reader.read([(Hit(url=url), None) for url in urls], SourceRules(), fresh=fresh)
        for reading in readings:
            if reading.problem:
                self._reporter.warn(f"Could not read {reading.url}: {reading.problem}")
            self._warn_if_cut(reading)
        return readings

    async def read_cited(self, url: str, claim: Claim) -> Reading:
        """A text's links are not the user's own choice, so the user's rules on sites and dates hold."""
        files = None if is_web_url(url) else self._cited_files
        readings = await self._reader.read([(Hit(url=url), files)], self._scopes.of(claim).rules, fresh=True)
        self._warn_if_cut(readings[0])
        return readings[0]

    async def follow(self, url: str, backend: str, claim: Claim) -> Reading:
        """A link or a result that a model picked. A file comes only from the index of the user's files."""
        scope = self._scopes.of(claim)
        files = (one for one in scope.backends if one.traits.local and not is_web_url(url))
        source = self._searcher.backend(backend) if backend else next(files, None)
        return (await self._reader.read([(Hit(url=url), source)], scope.rules, fresh=claim.is_fresh))[0]

    def _warn_if_cut(self, reading: Reading) -> None:
        # The index of --docs tells of its own files.
        if reading.page and reading.page.unread and is_web_url(reading.url):
            first, *rest = reading.page.unread
            more = f", and {len(rest):,} more" if rest else ""
            self._reporter.warn(f"In {reading.url}, skipped {first}{more}.")
        if reading.page and reading.page.is_cut:
            self._reporter.warn(
                f"Only the first {len(reading.page.text):,} characters of {reading.url} were read; "
                "raise EXTRACT_MAX_CHARS for the rest."
            )

    async def collect(
        self,
        research: ClaimResearch,
        queries: Sequence[SearchQuery],
        *,
        ahead: bool = False,
        only_local: bool = False,
    ) -> None:
        """Search, and read the most promising of the pages that the claim lacks.

        `ahead` of the plan, it reports nothing and spends no scarce quota.
        """
        claim = research.claim
        emit = Reporter().emit if ahead else self._reporter.emit
        emit(StageStarted(stage="searching", claim=claim.text))
        research.queries += queries
        backends = self._ample(claim) if ahead else self._scopes.of(claim).backends
        backends = [one for one in backends if one.traits.local or not only_local]
        research.outcomes += await self._searcher.search(queries, backends, research.rankings, claim.is_fresh)
        kept = self._shortlist(research.rankings, claim)
        if unread := research.unread(kept.candidates):
            route = choose_route(kept.candidates, self._tuning)
            urls = tuple(found.hit.url for found in kept.candidates)
            emit(Routed(claim=claim.text, route=route, kept=urls, dropped=kept.dropped))
            emit(StageStarted(stage="reading", claim=claim.text))
            # What came with its hit costs nothing to read.
            to_fetch = [found for found in unread if not found.hit.is_whole][: route.pages]
            chosen = [found for found in unread if found.hit.is_whole or found in to_fetch]
            await self._read(research, chosen, ahead=ahead)

    async def count(self, research: ClaimResearch) -> bool:
        """Ask one database, once: others, or other words, would count other things and seem to disagree."""
        claim = research.claim
        counters = [backend for backend in self._scopes.of(claim).backends if backend.traits.counts]
        if counters and asks_for_counts(claim.text):
            counter = max(counters, key=lambda backend: backend.name in claim.text.lower())
            query = self.query(claim, claim.text).model_copy(update={"count": True})
            research.outcomes += await self._searcher.search([query], [counter], (), claim.is_fresh)
            await self._read(research, self._shortlist(research.rankings, claim).candidates)
        return any(ranking.hits for ranking in research.rankings)

    async def follow_names(self, research: ClaimResearch) -> None:
        """Read the pages about those whom the best passages name, with one more search to find them."""
        claim = research.claim
        found: list[Ranking] = []
        if text := bridge_query(claim, research.best[0]):
            # A scarce quota is not spent on a guess.
            outcomes = await self._searcher.search(
                [self.query(claim, text)], self._ample(claim), (), claim.is_fresh
            )
            found = [outcome for outcome in outcomes if isinstance(outcome, Ranking)]
        known, bridged = (
            self._shortlist(rankings, claim).candidates for rankings in (research.rankings, found)
        )
        chosen = worth_following(research.unread(known), research.unread(bridged), research.best)
        await self._read(research, chosen[: self._tuning.followed_pages])

    def _ample(self, claim: Claim) -> list[Backend]:
        return [one for one in self._scopes.of(claim).backends if one.traits.searches_per_claim is None]

    def _shortlist(self, rankings: Sequence[Ranking], claim: Claim) -> Shortlist:
        return shortlist(rankings, claim, self._scopes.of(claim).rules, self._authority, self._tuning)

    async def _read(
        self, research: ClaimResearch, candidates: Sequence[Candidate], *, ahead: bool = False
    ) -> None:
        claim = research.claim
        hits: list[tuple[Hit, Backend | None]] = [
            (found.hit, self._searcher.backend(found.backend)) for found in candidates
        ]

        def enough(readings: Sequence[Reading]) -> bool:
            passages = (passage for reading in readings for passage in reading.passages)
            return not ahead and is_covered(claim, passages, self._tuning.covering_share)

        rules = self._scopes.of(claim).rules
        for reading in await self._reader.read_enough(hits, rules, fresh=claim.is_fresh, enough=enough):
            research.readings[canonical(reading.url)] = reading
