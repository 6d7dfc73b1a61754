"""The pages of one investigation, and the actions that look through them or bring more."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.application.retrieval.gatherer import Gatherer
from search_agent.application.retrieval.papers import PaperLookup
from search_agent.application.retrieval.passage_chooser import PassageChooser
from search_agent.application.retrieval.scopes import Scope
from search_agent.domain.investigation.links import is_private, is_public, links_worth_offering
from search_agent.domain.investigation.moves import OfferedLink
from search_agent.domain.investigation.sections import reading_on, with_its_table
from search_agent.domain.retrieval.paper_hits import may_be_cited
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.sources.urls import canonical, is_web_url, publisher_of

_WIDENED = 2
_RESULTS_OFFERED = 5


class Found(NamedTuple):
    passages: Sequence[Passage] = ()
    note: str = ""
    """What the model should know of how it went."""
    research: ClaimResearch | None = None


@dataclass(kw_only=True)
class Sources:
    """An action works on its own copy of the research, so that none depends on which ends first."""

    research: ClaimResearch
    scope: Scope
    users_words: str
    users_sites: set[str]
    """Those of the pages that the user gave."""
    gatherer: Gatherer
    papers: PaperLookup
    chooser: PassageChooser
    passages: int
    tokens: int
    """What one action's passages may take."""
    has_shown_files: bool = False
    """From then on, the user's files could steer what the model writes and picks."""

    async def search(self, words: str) -> Found:
        research = self._for(words)
        pages = (page.text for page in self.research.pages if is_web_url(page.url))
        stays_here = self.has_shown_files and not is_public(words, [self.users_words, *pages])
        await self.gatherer.collect(
            research, [self.gatherer.query(research.claim, words)], only_local=stays_here
        )
        note = "" if research.hits else "no results" if research.rankings else "the search did not work"
        if stays_here and self._has_web:
            note = "only the user's files were searched, as its words may be private"
        return Found(await self._best(research), note, research)

    async def open(self, link: OfferedLink, wanted: str) -> Found:
        reading = await self.gatherer.follow(link.url, link.backend, self.research.claim)
        research = replace(self._for(f"{wanted}\n{link.label}"), readings={canonical(link.url): reading})
        best = await self._best(research)
        # A page of links may have none of the question's words.
        opening = (one for one in reading.passages[:_WIDENED] if may_be_cited(one, research.claim))
        return Found([*best, *opening], reading.problem, research)

    async def find(self, words: str, within: Page | None) -> Found:
        research = self._for(words)
        if within:
            of_page = ((url, one) for url, one in research.readings.items() if one.page)
            research.readings = {url: one for url, one in of_page if one.page and one.page.key == within.key}
        return Found(await self._best(research))

    def read(self, sentence: Quote) -> Found:
        return Found(reading_on(sentence, self._passages_of(sentence.page, self.research), self.tokens))

    def keep(self, other: ClaimResearch) -> None:
        self.research.readings |= other.readings
        self.research.queries += other.queries
        self.research.outcomes += other.outcomes

    def widened(self, best: Sequence[Passage], research: ClaimResearch) -> list[Passage]:
        """The best come with the rest of their tables."""
        whole = (
            row
            for one in best[:_WIDENED]
            for row in with_its_table(one, self._passages_of(one.page, research), self.tokens // _WIDENED)
        )
        return [*whole, *best[_WIDENED:]]

    def links(self, passages: Sequence[Passage], wanted: str) -> list[OfferedLink]:
        """A few results that were not read, and the links of the pages that were."""
        research = self.research
        results = {
            canonical(hit.url): OfferedLink(url=hit.url, label=hit.title, backend=ranking.backend)
            for ranking in reversed(research.rankings)
            for hit in ranking.hits
            if not hit.is_whole and self._may_open(None, hit.url)
        }
        language = research.claim.language
        on_pages = links_worth_offering(passages, research.pages, wanted, language, self._may_open)
        first = dict(list(results.items())[:_RESULTS_OFFERED])
        return [*first.values(), *(one for one in on_pages if canonical(one.url) not in first)]

    @property
    def _has_web(self) -> bool:
        return any(not backend.traits.local for backend in self.scope.backends)

    def _may_open(self, page: Page | None, url: str) -> bool:
        """Even the choice among a stranger's links could spell out a secret."""
        if canonical(url) in self.research.readings or not self.scope.rules.allow_site(url):
            return False
        if not is_web_url(url):
            has_files = any(backend.traits.local for backend in self.scope.backends)
            return has_files and (page is None or is_private(page))
        if self.has_shown_files or (page and is_private(page)):
            return False
        return self._has_web or publisher_of(url) in self.users_sites

    def _for(self, words: str) -> ClaimResearch:
        claim = self.research.claim.model_copy(update={"text": words, "queries": (), "freshness": "any"})
        return ClaimResearch(claim, readings=dict(self.research.readings), ignores=self.research.ignores)

    async def _best(self, research: ClaimResearch) -> list[Passage]:
        await self.chooser.choose(research, self.passages)
        if await self.papers.vet(research):
            await self.chooser.choose(research, self.passages)
        return self.widened(
            [one for one in research.best if may_be_cited(one, self.research.claim)], research
        )

    def _passages_of(self, page: Page, research: ClaimResearch) -> list[Passage]:
        key = page.key
        return [one for one in research.passages if one.page.key == key and may_be_cited(one, research.claim)]
