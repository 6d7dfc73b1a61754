"""Gather, judge and refine, until a claim is settled or nothing new comes."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from search_agent.application.choosing import PassageChooser
from search_agent.application.concluding import reason_for
from search_agent.application.dossier import Dossier
from search_agent.application.gathering import Gatherer
from search_agent.application.papers import Librarian
from search_agent.application.reading import Reading
from search_agent.application.run import Run
from search_agent.domain.authority import Authority
from search_agent.domain.checking.assertions import origin_query
from search_agent.domain.claims import Claim, Question
from search_agent.domain.events import Judged, PassagesChosen, StageStarted, excerpts
from search_agent.domain.following import needs_second_page
from search_agent.domain.independence import untraced_origins
from search_agent.domain.pages import Page
from search_agent.domain.paper_pages import may_be_cited
from search_agent.domain.passages import Passage
from search_agent.domain.refining import next_queries, untried
from search_agent.domain.search import SearchQuery
from search_agent.domain.selection import overview
from search_agent.domain.urls import canonical, is_web_url, publisher_of
from search_agent.domain.verdicts import Reason, Ruling, rule
from search_agent.ports.errors import (
    MODEL_FAULTS,
)
from search_agent.ports.reasoning import Engine, Judge
from search_agent.tuning import Tuning


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    """How the claims of one question are looked into."""

    question: Question
    judge: Judge
    passages: int
    linked: Sequence[Reading] = ()
    opening: SearchQuery | None = None
    """A search that is under way. If its hits or the linked pages cover a claim, they are judged first."""
    broad: bool = False
    """Whether many sources are wanted, so that the planned searches are made in any case."""
    is_one_hop: bool = False
    """Whether a model has split the question, and found that no claim needs another's answer."""
    summary: bool = False
    """Whether the linked pages are themselves the subject, so that there is nothing to search for."""
    closed: bool = False
    """Whether only the linked pages count."""
    traces_origins: bool = False
    """Whether to look for the site of whoever the evidence credits."""
    ignores: Callable[[Page], bool] | None = None
    iterations: int | None = None
    """In place of the usual number."""


class ClaimLoop:
    def __init__(
        self,
        *,
        gatherer: Gatherer,
        librarian: Librarian,
        chooser: PassageChooser,
        engine: Engine,
        authority: Authority,
        run: Run,
        tuning: Tuning,
    ) -> None:
        self._gatherer = gatherer
        self._librarian = librarian
        self._chooser = chooser
        self._engine = engine
        self._authority = authority
        self._run = run
        self._tuning = tuning
        self._slots = asyncio.Semaphore(tuning.concurrent_claims)

    async def prepare(self) -> None:
        await self._gatherer.prepare()
        await self._chooser.prepare(self._run.reporter.emit)
        if self._engine.second_opinion:
            await self._engine.second_opinion.prepare()

    async def settle(self, claim: Claim, inquiry: Inquiry) -> Ruling:
        linked = {canonical(reading.url): reading for reading in inquiry.linked}
        dossier = Dossier(claim, readings=linked, ignores=inquiry.ignores)
        ruling = Ruling(claim=claim)
        try:
            async with self._run.meter.deadline(), self._slots:
                if inquiry.summary or inquiry.closed:
                    ruling = await self._judge_linked(dossier, inquiry)
                else:
                    await self._open(dossier, inquiry)
                    ruling = await self._iterate(dossier, inquiry)
                    if inquiry.traces_origins:
                        ruling = await self._trace_origin(dossier, ruling, inquiry)
            reason, detail = self._why_open(dossier)
        except MODEL_FAULTS as error:
            reason, detail = reason_for(error), str(error)
        if ruling.is_open:
            leads = tuple(dossier.best[: self._tuning.leads])
            ruling = ruling.model_copy(update={"reason": reason, "detail": detail, "leads": leads})
        self._run.reporter.emit(
            Judged(claim=claim.text, verdict=ruling.verdict, confidence=ruling.confidence)
        )
        return ruling

    async def _judge_linked(self, dossier: Dossier, inquiry: Inquiry) -> Ruling:
        async def choose() -> None:
            if inquiry.summary:
                dossier.matches = overview(dossier.passages, inquiry.passages)
            else:
                await self._chooser.choose(dossier, inquiry.passages)

        await choose()
        if await self._librarian.vet(dossier):
            await choose()
        passages = self._usable(dossier)
        return await self._judge(dossier, passages, inquiry) if passages else Ruling(claim=dossier.claim)

    async def _open(self, dossier: Dossier, inquiry: Inquiry) -> None:
        claim, opening = dossier.claim, inquiry.opening
        if await self._gatherer.count(dossier):
            await self._chooser.choose(dossier, inquiry.passages)
            return
        await self._gather(dossier, self._gatherer.with_best_first(claim, opening), inquiry)
        is_covered = any(match.coverage >= self._tuning.covering_share for match in dossier.matches)
        if inquiry.broad or not is_covered or (opening and opening.text != claim.text):
            # The opening search knew nothing of the plan, so news or a date filter makes it a new one.
            done = [
                query.text for query in dossier.queries if query == self._gatherer.query(claim, query.text)
            ]
            planned = untried([*claim.queries[:2], claim.text, *claim.queries[2:]], done)
            await self._gather(dossier, [self._gatherer.query(claim, text) for text in planned], inquiry)
        may_follow = dossier.matches and dossier.rankings and not (inquiry.broad or inquiry.is_one_hop)
        if may_follow and needs_second_page(claim, dossier.matches[0], self._tuning):
            await self._gatherer.follow_names(dossier)
            await self._chooser.choose(dossier, inquiry.passages)

    async def _iterate(self, dossier: Dossier, inquiry: Inquiry) -> Ruling:
        claim = dossier.claim
        ruling = Ruling(claim=claim)
        judged: set[tuple[str, int, int]] = set()

        async def judge_if_new() -> Ruling | None:
            if await self._librarian.vet(dossier):
                await self._chooser.choose(dossier, inquiry.passages)
            passages = self._usable(dossier)
            # A newcomer at the end of the list is no reason to pay for another call.
            if judged.issuperset(passage.place for passage in passages[: self._tuning.deciding_passages]):
                return None
            judged.update(passage.place for passage in passages)
            return await self._judge(dossier, passages, inquiry)

        for iteration in range(inquiry.iterations or self._tuning.max_iterations):
            known = len(judged)
            if iteration:
                await self._gather(dossier, self._refined_queries(dossier, ruling, inquiry), inquiry)
            ruling = await judge_if_new() or ruling
            if (
                ruling.is_open
                and self._engine.reads(claim.language)
                and await self._librarian.read_further(dossier)
            ):
                await self._chooser.choose(dossier, inquiry.passages)
                ruling = await judge_if_new() or ruling
            if iteration and len(judged) == known:
                break
            if not ruling.is_open or dossier.search_is_down or not self._engine.reads(claim.language):
                break
        return ruling

    async def _trace_origin(self, dossier: Dossier, ruling: Ruling, inquiry: Inquiry) -> Ruling:
        """One more search, and one more judging if it brings a page that matters."""
        claim, findings = dossier.claim, ruling.assessment.findings
        texts = untried([origin_query(claim, name) for name in untraced_origins(findings)[:1]], dossier.tried)
        if not texts:
            return ruling
        known = {passage.page.url for passage in dossier.passages}
        await self._gather(dossier, [self._gatherer.query(claim, texts[0])], inquiry)
        passages = self._usable(dossier)
        if known.issuperset(passage.page.url for passage in passages):
            return ruling
        # The retellings have been read, and would crowd the original out.
        newcomers = [passage for passage in passages if passage.page.url not in known]
        added = await self._judge(dossier, newcomers, inquiry)
        joined = ruling.assessment.model_copy(update={"findings": (*added.assessment.findings, *findings)})
        return rule(claim, joined, self._authority, self._tuning)

    async def _gather(self, dossier: Dossier, queries: Sequence[SearchQuery], inquiry: Inquiry) -> None:
        if queries:
            await self._gatherer.collect(dossier, queries[: self._tuning.queries_per_iteration])
        if queries or not dossier.matches:
            await self._chooser.choose(dossier, inquiry.passages)

    async def _judge(self, dossier: Dossier, passages: Sequence[Passage], inquiry: Inquiry) -> Ruling:
        claim, emit = dossier.claim, self._run.reporter.emit
        emit(PassagesChosen(claim=claim.text, considered=len(dossier.passages), passages=excerpts(passages)))
        emit(StageStarted(stage="judging", claim=claim.text))
        assessment = await inquiry.judge.judge(claim, passages, inquiry.question)
        return rule(claim, assessment, self._authority, self._tuning)

    def _refined_queries(self, dossier: Dossier, ruling: Ruling, inquiry: Inquiry) -> list[SearchQuery]:
        claim = dossier.claim
        texts = next_queries(
            claim, ruling.assessment.missing_dimensions, dossier.tried, self._own_site(dossier)
        )
        # A date filter, or a fact that is no news, may be why the first round failed. Ranking still prefers
        # what is recent.
        undated = claim.model_copy(update={"freshness": "any", "news": claim.news and inquiry.broad})
        return [self._gatherer.query(undated, text) for text in texts]

    def _own_site(self, dossier: Dossier) -> str | None:
        subjects = dossier.claim.subjects
        urls = (hit.url for ranking in dossier.rankings for hit in ranking.hits if is_web_url(hit.url))
        return next((publisher_of(url) for url in urls if self._authority.tier(url, subjects) == "own"), None)

    def _usable(self, dossier: Dossier) -> list[Passage]:
        for page in (passage.page for passage in dossier.best if passage.page.is_retracted):
            self._run.reporter.warn(
                f"“{page.title}” ({page.url}) is retracted; its findings are not evidence."
            )
        return [passage for passage in self._readable(dossier) if may_be_cited(passage, dossier.claim)]

    def _readable(self, dossier: Dossier) -> list[Passage]:
        if not self._engine.reads(dossier.claim.language):
            return []
        return [passage for passage in dossier.best if self._engine.reads(passage.language)]

    def _why_open(self, dossier: Dossier) -> tuple[Reason, str]:
        reason, detail = dossier.why_open()
        # Finding nothing says little where the engine cannot try the question in another language.
        is_foreign = not self._engine.reads(dossier.claim.language) and reason in (
            "insufficient_evidence",
            "nothing_found",
        )
        if is_foreign or (dossier.best and not self._readable(dossier)):
            return "unsupported_language", ""
        return reason, detail
