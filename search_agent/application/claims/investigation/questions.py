"""When a question goes on from its opening to an investigation, and what that begins with."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from search_agent.application.claims.claim_loop import ClaimLoop, Inquiry
from search_agent.application.claims.conclusion import cut_short
from search_agent.application.claims.investigation.investigation import Investigation
from search_agent.application.claims.judges import Survey
from search_agent.application.claims.plans import settle_plan
from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.domain.answers.statements import Draft, is_said_by_its_parts
from search_agent.domain.evidence.findings import Assessment, Finding
from search_agent.domain.evidence.verdicts import CUT_SHORT, Position, Ruling
from search_agent.domain.questions.claims import Claim, Plan
from search_agent.domain.runs.events import Judged
from search_agent.ports.errors import MODEL_FAULTS, PromptTooLong, UnusableReply

_WITH_AN_ASSUMPTION = 0.6


class Investigated(NamedTuple):
    rulings: list[Ruling]
    """The facts in the order of the reasoning, and last the question itself if it stays open."""
    answering: Ruling | None
    """The fact whose value is the short answer."""
    judgement: str
    """The model's own inference: a conclusion that no source states, or what the answer assumes."""


@dataclass
class QuestionLoop:
    loop: ClaimLoop
    inquiry: Inquiry
    _opened: dict[str, ClaimResearch] = field(default_factory=dict)
    _surveyed: Ruling | None = None

    async def settle(self, plan: Plan) -> Investigated | tuple[Plan, list[Ruling]]:
        """The fixed steps repeat the opening, which costs nothing, since its calls are in the journal."""
        if self.loop.investigations.are_possible:
            _, rulings = await settle_plan(plan, self.open, falls_back=False)
            supported = [one for one in rulings if one.verdict == "supported"]
            is_whole = len(rulings) == 1 or is_said_by_its_parts(plan, supported, self.inquiry.question)
            if not any(one.is_open for one in rulings) and (is_whole or not _are_plain(rulings)):
                return plan, rulings
            if any(one.is_open and one.reason in CUT_SHORT for one in rulings):
                return plan, rulings
            if _are_plain(rulings) and (investigated := await self.investigate(plan.whole, rulings)):
                return investigated
        return await settle_plan(plan, partial(self.loop.settle, inquiry=self.inquiry))

    async def complete(self, claim: Claim, survey: Survey) -> Investigated | None:
        """Goes on from a synthesis that names a gap, or that lost a statement, which may have been a sum."""
        if not self.loop.investigations.are_possible:
            return None
        ruling = await self.open(claim)
        self._surveyed = None if ruling.is_open and ruling.reason not in CUT_SHORT else ruling
        has_gap = ruling.is_open or ruling.assessment.missing_dimensions or survey.has_dropped
        if not has_gap or not _are_plain([ruling]) or (ruling.is_open and self._surveyed):
            return None
        said = [_as_ruling(draft, ruling) for draft in survey.drafts]
        investigated = await self.investigate(
            claim, [*said, Ruling(claim=claim, assessment=ruling.assessment)]
        )
        # What it has said stands, unless there is more to say.
        is_more = investigated and any(not one.is_open and one not in said for one in investigated.rulings)
        return investigated if is_more or not said else None

    async def finished(self, claim: Claim) -> Ruling:
        """The synthesis as it stands, or else by the fixed steps."""
        return self._surveyed or await self.loop.settle(claim, self.inquiry)

    async def open(self, claim: Claim) -> Ruling:
        return await self.loop.settle(claim, replace(self.inquiry, iterations=1, researched=self._opened))

    async def investigate(
        self, claim: Claim, opening: Sequence[Ruling], searches: Sequence[str] = ()
    ) -> Investigated | None:
        """None if the fixed steps are to stand in."""
        loop, inquiry = self.loop, self.inquiry
        research = self._opened.get(claim.text) or loop.research_for(claim, inquiry)
        investigation = loop.investigations.begin(
            research, inquiry.question, inquiry.linked, only_gathers=False
        )
        if not investigation:
            return None
        try:
            async with loop.run.meter.deadline():
                await self._prepare(investigation, opening, searches)
                if not (research.pages or investigation.facts.rulings):
                    return None
                while await investigation.step():
                    pass
            rest = self._rest(investigation, opening)
        except (PromptTooLong, UnusableReply):
            loop.investigations.give_up()
            return None
        except MODEL_FAULTS as error:
            if opening and all(one.is_settled for one in opening):
                return None
            rest = [cut_short(claim, error)]
        rulings = [*investigation.shown, *rest]
        for one in (ruling for ruling in rulings if ruling not in opening):
            loop.run.reporter.emit(
                Judged(claim=one.claim.text, verdict=one.verdict, confidence=one.confidence)
            )
        if rest or not investigation.finish:
            return Investigated(rulings, None, "")
        answering, judgement = investigation.answering, investigation.finish.label
        if answering and judgement:
            at, confidence = rulings.index(answering), min(answering.confidence, _WITH_AN_ASSUMPTION)
            answering = rulings[at] = answering.model_copy(update={"confidence": confidence})
        return Investigated(rulings, answering, judgement)

    async def _prepare(
        self, investigation: Investigation, opening: Sequence[Ruling], searches: Sequence[str]
    ) -> None:
        sources, claim = investigation.sources, investigation.facts.claim
        wanted = []
        for number, ruling in enumerate(opening, 1):
            research = self._opened.get(ruling.claim.text)
            if research and research is not sources.research:
                sources.keep(research)
            if not ruling.is_open:
                investigation.facts.rulings[f"part_{number}"] = ruling
            elif research:
                wanted.append(ruling.claim.gist)
                lacking = "; ".join(ruling.assessment.missing_dimensions)
                investigation.log.append(
                    f"Still open: {ruling.claim.text} {lacking and f'Lacking: {lacking}'}"
                )
        if (wanted or not opening) and claim.text not in self._opened:
            await self.loop.open(sources.research, self.inquiry)
        await investigation.begin_with(searches, [*wanted, claim.gist] if wanted or not opening else [])

    def _rest(self, investigation: Investigation, opening: Sequence[Ruling]) -> list[Ruling]:
        if investigation.is_complete:
            return []
        research = investigation.sources.research
        reason, detail = research.why_open()
        # The opening may know better why, and what someone is only said to have said.
        own = next((one for one in opening if one.is_open and one.claim == research.claim), None)
        if own and own.reason == "computation_failed":
            reason, detail = own.reason, own.detail
        leads = (lead for one in opening for lead in one.leads)
        best = (*investigation.passages, *leads)[: self.loop.tuning.leads]
        ruling = own or Ruling(claim=research.claim)
        return [ruling.model_copy(update={"reason": reason, "detail": detail, "leads": best})]


def _as_ruling(draft: Draft, of_all: Ruling) -> Ruling:
    findings = (
        Finding(quotes=draft.quotes, score=of_all.confidence, whole=draft.quotes if draft.is_whole else ()),
    )
    position = Position(findings=findings, votes=(of_all.confidence,), credible=True)
    assessment = Assessment(findings=findings, sentence=draft.text)
    return of_all.model_copy(update={"positions": (position,), "assessment": assessment})


def _are_plain(rulings: Sequence[Ruling]) -> bool:
    """A dispute, a false premise and a name that fits several things are results in themselves."""
    return not any(
        one.verdict == "disputed" or one.has_namesakes or (one.verdict == "contradicted" and not one.value)
        for one in rulings
    )
