"""The `ask` use case: a question in, a verified and cited answer out."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from search_agent.application.bench import Bench
from search_agent.application.claim_loop import Inquiry
from search_agent.application.composing import Composer
from search_agent.application.concluding import conclude
from search_agent.application.dossier import Dossier
from search_agent.application.judging import Survey
from search_agent.application.reading import Reading
from search_agent.application.request import Request
from search_agent.application.settling import settle_plan
from search_agent.domain.answer import Answer
from search_agent.domain.claims import Plan, Question, whole_claim
from search_agent.domain.events import Planned, StageStarted
from search_agent.domain.runs import Conclusion
from search_agent.domain.search import SearchQuery
from search_agent.domain.verdicts import Ruling
from search_agent.domain.wording import names_a_subject
from search_agent.ports.errors import BudgetSpent, ModelUnavailable


class Ask(Bench):
    async def __call__(self, request: Request) -> Conclusion:
        question, has_unresolved_date = request.question(self.tuning)
        question = question.model_copy(update={"search_language": self.scopes.language})
        plan = self.scopes.applied_to(Plan(whole=whole_claim(question)))
        if request.language and not self.engine.reads(request.language):
            self.run.reporter.warn("Without a language model, --lang changes only the fixed phrases.")
        try:
            async with self.run.meter.deadline():
                await self.loop.prepare()
                if has_unresolved_date:
                    question = await self.engine.planner.resolve_dates(question)
                linked = await self.gatherer.read_links(request.links, fresh=plan.whole.is_fresh)
                titles = tuple(reading.page.title for reading in linked if reading.page)
                question = question.model_copy(update={"linked_titles": titles})
                plan, opening = await self._plan(question, linked)
        except (BudgetSpent, ModelUnavailable) as error:
            reason = "budget_spent" if isinstance(error, BudgetSpent) else "model_unavailable"
            rulings = [Ruling(claim=plan.whole, reason=reason, detail=str(error))]
            composer = self._composer(question)
            await composer.write_facts(plan, rulings)
            return self._conclude(request, plan, rulings, composer.answer)

        language = plan.whole.language
        understood = {
            "text": plan.whole.text,
            "language": language,
            "answer_language": request.language or language,
        }
        answer, rulings = await self._answer(plan, question.model_copy(update=understood), linked, opening)
        return self._conclude(request, plan, rulings, answer)

    async def _plan(self, question: Question, linked: Sequence[Reading]) -> tuple[Plan, SearchQuery | None]:
        """Plan while the question itself is searched, unless it leans on earlier turns or on its links."""
        self.run.reporter.emit(StageStarted(stage="planning"))
        claim = self.scopes.applied_to(Plan(whole=whole_claim(question))).whole
        if _wants_summary(question, linked):
            return Plan(intent="synthesis", whole=claim), None
        opening = (
            None if question.history or question.linked_titles else self.gatherer.query(claim, claim.text)
        )
        head_start = asyncio.create_task(
            self.gatherer.collect(Dossier(claim), [opening] if opening else [], ahead=True)
        )
        try:
            plan = await self.engine.planner.plan(question)
        finally:
            # Its calls go on in the journal, where the claim loop meets them again.
            head_start.cancel()
            await asyncio.gather(head_start, return_exceptions=True)
        plan = self.scopes.applied_to(plan)
        self.run.reporter.emit(Planned(plan=plan))
        return plan, opening

    async def _answer(
        self, plan: Plan, question: Question, linked: Sequence[Reading], opening: SearchQuery | None
    ) -> tuple[Answer, list[Ruling]]:
        composer = self._composer(question)
        inquiry = Inquiry(
            question=question,
            judge=self.judge,
            passages=self.engine.passages,
            linked=linked,
            opening=opening,
        )
        if plan.intent == "factual":
            plan, rulings = await settle_plan(plan, partial(self.loop.settle, inquiry=inquiry))
            await composer.write_facts(plan, rulings)
            return composer.answer, rulings
        survey = Survey(plan.intent, self.engine.writer, self.gatekeeper, self.authority)
        passages = max(self.engine.passages, self.tuning.synthesis_passages)
        summary = _wants_summary(question, linked)
        inquiry = replace(inquiry, judge=survey, passages=passages, broad=not linked, summary=summary)
        ruling = await self.loop.settle(plan.whole, inquiry)
        composer.write_survey(plan.intent, ruling, survey.drafts)
        return composer.answer, [ruling]

    def _composer(self, question: Question) -> Composer:
        return Composer(question, self.engine.writer, self.gatekeeper, self.run)

    def _conclude(
        self, request: Request, plan: Plan, rulings: Sequence[Ruling], answer: Answer
    ) -> Conclusion:
        return conclude(
            self.run,
            self.engine,
            answer,
            rulings,
            plan.whole.periods,
            query=request.query,
            claims=tuple(answer.report(ruling) for ruling in rulings),
            intent=plan.intent,
            profile=plan.whole.profile,
            interpreted_query=plan.whole.text,
        )


def _wants_summary(question: Question, linked: Sequence[Reading]) -> bool:
    return bool(linked) and not names_a_subject(question.text, question.language)
