"""Gather, judge and refine, until a claim is settled or nothing new comes."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from search_agent.application.claims.conclusion import reason_for
from search_agent.application.claims.investigation.investigation import Investigation
from search_agent.application.claims.investigation.investigations import Investigations
from search_agent.application.claims.table_answers import TableAnswers
from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.application.retrieval.gatherer import Gatherer
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.retrieval.papers import PaperLookup
from search_agent.application.retrieval.passage_chooser import PassageChooser
from search_agent.application.runtime.run import Run
from search_agent.domain.checking.assertions import origin_query
from search_agent.domain.evidence.independence import untraced_origins
from search_agent.domain.evidence.verdicts import Reason, Ruling, rule
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.retrieval.paper_hits import may_be_cited
from search_agent.domain.retrieval.refinement import needs_second_page, next_queries, untried
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.retrieval.selection import overview
from search_agent.domain.runs.events import Judged, PassagesChosen, StageStarted, excerpts
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Passage
from search_agent.domain.sources.urls import canonical, is_web_url, publisher_of
from search_agent.domain.tuning import Tuning
from search_agent.ports.errors import MODEL_FAULTS, PromptTooLong, UnusableReply
from search_agent.ports.reasoning import Engine, Judge

Method = Literal["as_needed", "one_hop", "broad", "to_origins", "linked_only", "summary", "query_only"]
"""How far a claim is pursued.

- as_needed: the planned searches and a second page, only if what is at hand does not cover the claim
- one_hop: the same with no second page, since a model found that no claim needs another's answer
- broad: the planned searches in any case, since many sources are wanted
- to_origins: broad, and then the site of whoever the evidence credits
- linked_only: only the linked pages count
- summary: the linked pages are themselves the subject, so there is nothing to search for
- query_only: only a query over a table counts, and no passage is judged
"""


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    """How the claims of one question are looked into."""

    question: Question
    judge: Judge
    passages: int
    long_passages: int = 0
    """In place of `passages`, for a hard question on a long document."""
    linked: Sequence[Reading] = ()
    opening: SearchQuery | None = None
    """A search that is under way. If its hits or the linked pages cover a claim, they are judged first."""
    method: Method = "as_needed"
    ignores: Callable[[Page], bool] | None = None
    iterations: int | None = None
    """In place of the usual number."""
    queries_tables: bool = False
    """Whether a query over a table may settle a claim."""
    is_guided: bool = False
    """Whether a model that is able to may choose where to look next, in place of the fixed searches."""
    researched: dict[str, ClaimResearch] | None = None
    """Is given what was searched and read for each claim, under its text."""

    @property
    def is_broad(self) -> bool:
        return self.method in ("broad", "to_origins")


@dataclass(kw_only=True)
class ClaimLoop:
    gatherer: Gatherer
    papers: PaperLookup
    chooser: PassageChooser
    tables: TableAnswers
    investigations: Investigations
    engine: Engine
    authority: Authority
    run: Run
    tuning: Tuning

    def __post_init__(self) -> None:
        self._slots = asyncio.Semaphore(self.tuning.concurrent_claims)

    async def prepare(self) -> None:
        await self.gatherer.prepare()
        await self.chooser.prepare(self.run.reporter.emit)

    def research_for(self, claim: Claim, inquiry: Inquiry) -> ClaimResearch:
        linked = {canonical(reading.url): reading for reading in inquiry.linked}
        return ClaimResearch(
            claim, readings=linked, ignores=inquiry.ignores, long_passages=inquiry.long_passages
        )

    async def settle(self, claim: Claim, inquiry: Inquiry) -> Ruling:
        research = self.research_for(claim, inquiry)
        if inquiry.researched is not None:
            inquiry.researched[claim.text] = research
        ruling = Ruling(claim=claim)
        try:
            async with self.run.meter.deadline(), self._slots:
                if inquiry.method in ("summary", "linked_only"):
                    ruling = await self._judge_linked(research, inquiry)
                else:
                    await self.open(research, inquiry)
                    ruling = await self._query_or_judge(research, inquiry)
                    if inquiry.method == "to_origins":
                        ruling = await self._trace_origin(research, ruling, inquiry)
            reason, detail = (
                (ruling.reason, ruling.detail) if ruling.detail else self._why_open(research, ruling)
            )
        except MODEL_FAULTS as error:
            reason, detail = reason_for(error), str(error)
        if ruling.is_open:
            leads = tuple(research.best[: self.tuning.leads])
            ruling = ruling.model_copy(update={"reason": reason, "detail": detail, "leads": leads})
        self.run.reporter.emit(Judged(claim=claim.text, verdict=ruling.verdict, confidence=ruling.confidence))
        return ruling

    async def _judge_linked(self, research: ClaimResearch, inquiry: Inquiry) -> Ruling:
        async def choose() -> None:
            if inquiry.method == "summary":
                research.matches = overview(research.passages, inquiry.passages)
            else:
                await self.chooser.choose(research, inquiry.passages)

        await choose()
        if await self.papers.vet(research):
            await choose()
        passages = self._usable(research)
        return await self._judge(research, passages, inquiry) if passages else Ruling(claim=research.claim)

    async def open(self, research: ClaimResearch, inquiry: Inquiry) -> None:
        claim, opening = research.claim, inquiry.opening
        if await self.gatherer.count(research):
            await self.chooser.choose(research, inquiry.passages)
            return
        await self._gather(research, self.gatherer.with_best_first(claim, opening), inquiry, opens=True)
        is_covered = any(match.coverage >= self.tuning.covering_share for match in research.matches)
        if inquiry.is_broad or not is_covered or (opening and opening.text != claim.text):
            # The opening search knew nothing of the plan, so news or a date filter makes it a new one.
            done = [
                query.text for query in research.queries if query == self.gatherer.query(claim, query.text)
            ]
            planned = untried([*claim.queries[:2], claim.text, *claim.queries[2:]], done)
            await self._gather(
                research, [self.gatherer.query(claim, text) for text in planned], inquiry, opens=True
            )
        may_follow = research.matches and research.rankings and inquiry.method == "as_needed"
        if may_follow and needs_second_page(claim, research.matches[0], self.tuning):
            await self.gatherer.follow_names(research)
            await self.chooser.choose(research, inquiry.passages)

    async def _query_or_judge(self, research: ClaimResearch, inquiry: Inquiry) -> Ruling:
        if not inquiry.queries_tables:
            return await self._iterate(research, inquiry)
        pages = [page for page in research.pages if not page.is_retracted]
        attempt = await self.tables.attempt(research.claim, inquiry.question, pages, research.best)
        if attempt.ruling and attempt.ruling.is_settled:
            return attempt.ruling
        if inquiry.method == "query_only":
            return Ruling(claim=research.claim)
        if research.has_only_data:
            await self.chooser.choose(research, inquiry.passages)
        ruling = attempt.ruling or await self._iterate(research, inquiry)
        return await self.tables.without_a_query(ruling, attempt)

    async def _iterate(self, research: ClaimResearch, inquiry: Inquiry) -> Ruling:
        claim = research.claim
        ruling = Ruling(claim=claim)
        judged: set[tuple[str, int, int]] = set()
        guide = self._guide(research, inquiry)
        found: Sequence[Passage] = ()

        async def judge_if_new() -> Ruling | None:
            if await self.papers.vet(research):
                await self.chooser.choose(research, inquiry.passages)
            passages = list({one.place: one for one in (*found, *self._usable(research))}.values())
            # A newcomer at the end of the list is no reason to pay for another call.
            if judged.issuperset(passage.place for passage in passages[: self.tuning.deciding_passages]):
                return None
            judged.update(passage.place for passage in passages)
            return await self._judge(research, passages, inquiry)

        iterations = inquiry.iterations or self.tuning.max_iterations
        for iteration in range(max(iterations, 1 + guide.steps) if guide and iterations > 1 else iterations):
            known = len(judged)
            if iteration:
                found = await self._look_further(research, ruling, inquiry, guide)
            ruling = await judge_if_new() or ruling
            if (
                ruling.is_open
                and self.engine.reads(claim.language)
                and await self.papers.read_further(research)
            ):
                await self.chooser.choose(research, inquiry.passages)
                ruling = await judge_if_new() or ruling
            if iteration and len(judged) == known:
                break
            if not ruling.is_open or research.search_is_down or not self.engine.reads(claim.language):
                break
        return ruling

    def _guide(self, research: ClaimResearch, inquiry: Inquiry) -> Investigation | None:
        if not inquiry.is_guided:
            return None
        return self.investigations.begin(research, inquiry.question, inquiry.linked, only_gathers=True)

    async def _look_further(
        self, research: ClaimResearch, ruling: Ruling, inquiry: Inquiry, guide: Investigation | None
    ) -> Sequence[Passage]:
        """Where the model points, or else by fixed searches. It gives what the judge is to see first."""
        if guide and research.pages and self.investigations.are_possible:
            guide.show([guide.passages, self._usable(research)])
            guide.log.append(f"Searched already: {'; '.join(research.tried)}")
            guide.log += (f"Lacking: {one}" for one in ruling.assessment.missing_dimensions)
            try:
                return guide.passages[: inquiry.passages] if await guide.step() else ()
            except (PromptTooLong, UnusableReply):
                self.investigations.give_up()
        await self._gather(research, self._refined_queries(research, ruling, inquiry), inquiry)
        return ()

    async def _trace_origin(self, research: ClaimResearch, ruling: Ruling, inquiry: Inquiry) -> Ruling:
        """One more search, and one more judging if it brings a page that matters."""
        claim, findings = research.claim, ruling.assessment.findings
        texts = untried(
            [origin_query(claim, name) for name in untraced_origins(findings)[:1]], research.tried
        )
        if not texts:
            return ruling
        known = {passage.page.url for passage in research.passages}
        await self._gather(research, [self.gatherer.query(claim, texts[0])], inquiry)
        passages = self._usable(research)
        if known.issuperset(passage.page.url for passage in passages):
            return ruling
        # The retellings have been read, and would crowd the original out.
        newcomers = [passage for passage in passages if passage.page.url not in known]
        added = await self._judge(research, newcomers, inquiry)
        joined = ruling.assessment.model_copy(update={"findings": (*added.assessment.findings, *findings)})
        return rule(claim, joined, self.authority, self.tuning)

    async def _gather(
        self,
        research: ClaimResearch,
        queries: Sequence[SearchQuery],
        inquiry: Inquiry,
        *,
        opens: bool = False,
    ) -> None:
        if queries:
            await self.gatherer.collect(research, queries[: self.tuning.queries_per_iteration])
        # A query needs no passages, and a large table has very many to rank.
        is_for_a_query = opens and inquiry.queries_tables and research.has_only_data
        if (queries or not research.matches) and not is_for_a_query:
            await self.chooser.choose(research, inquiry.passages)

    async def _judge(self, research: ClaimResearch, passages: Sequence[Passage], inquiry: Inquiry) -> Ruling:
        claim, emit = research.claim, self.run.reporter.emit
        emit(PassagesChosen(claim=claim.text, considered=len(research.passages), passages=excerpts(passages)))
        emit(StageStarted(stage="judging", claim=claim.text))
        assessment = await inquiry.judge.judge(claim, passages, inquiry.question)
        return rule(claim, assessment, self.authority, self.tuning)

    def _refined_queries(
        self, research: ClaimResearch, ruling: Ruling, inquiry: Inquiry
    ) -> list[SearchQuery]:
        claim = research.claim
        texts = next_queries(
            claim, ruling.assessment.missing_dimensions, research.tried, self._own_site(research)
        )
        # A date filter, or a fact that is no news, may be why the first round failed. Ranking still prefers
        # what is recent.
        undated = claim.model_copy(update={"freshness": "any", "news": claim.news and inquiry.is_broad})
        return [self.gatherer.query(undated, text) for text in texts]

    def _own_site(self, research: ClaimResearch) -> str | None:
        subjects = research.claim.subjects
        urls = (hit.url for ranking in research.rankings for hit in ranking.hits if is_web_url(hit.url))
        return next((publisher_of(url) for url in urls if self.authority.tier(url, subjects) == "own"), None)

    def _usable(self, research: ClaimResearch) -> list[Passage]:
        for page in (passage.page for passage in research.best if passage.page.is_retracted):
            self.run.reporter.warn(
                f"“{page.title}” ({page.url}) is retracted; its findings are not evidence."
            )
        return [passage for passage in self._readable(research) if may_be_cited(passage, research.claim)]

    def _readable(self, research: ClaimResearch) -> list[Passage]:
        if not self.engine.reads(research.claim.language):
            return []
        return [passage for passage in research.best if self.engine.reads(passage.language)]

    def _why_open(self, research: ClaimResearch, ruling: Ruling) -> tuple[Reason, str]:
        reason, detail = research.why_open()
        # Finding nothing says little where the engine cannot try the question in another language.
        is_foreign = not self.engine.reads(research.claim.language) and reason in (
            "insufficient_evidence",
            "nothing_found",
        )
        if is_foreign or (research.best and not self._readable(research)):
            return "unsupported_language", ""
        if reason == "insufficient_evidence" and ruling.assessment.inability:
            return "unsupported_question", ruling.assessment.inability
        return reason, detail
