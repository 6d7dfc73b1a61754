"""The `ask` use case: a question in, a verified and cited answer out."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from search_agent.application.claims.claim_loop import Inquiry, Method, settle_plan
from search_agent.application.claims.composer import Composer
from search_agent.application.claims.conclusion import conclude, cut_short
from search_agent.application.claims.doubted_answers import state_sentences
from search_agent.application.claims.judges import Survey
from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.use_cases.analysis.analysis import Analysis
from search_agent.application.use_cases.context import RunContext
from search_agent.application.use_cases.request import Request
from search_agent.domain.answers.answer import Answer
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.queries.evidence import queried_in
from search_agent.domain.questions.claims import Plan, Question, whole_claim
from search_agent.domain.questions.wording import names_a_subject
from search_agent.domain.research.cues import asks_for_analysis, asks_for_chart
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.runs.events import Planned, StageStarted, Stated
from search_agent.domain.runs.stored import Conclusion
from search_agent.domain.text.phrases import phrase
from search_agent.ports.errors import BudgetSpent, ModelUnavailable


@dataclass(frozen=True)
class Ask:
    context: RunContext
    request: Request

    async def __call__(self) -> Conclusion:
        context, request = self.context, self.request
        question, has_unresolved_date = request.question(context.tuning)
        question = question.model_copy(update={"search_language": context.scopes.language})
        plan = context.scopes.applied_to(Plan(whole=whole_claim(question)))
        analysis, opening = None, None
        try:
            async with context.run.meter.deadline():
                question, linked = await context.prepare(request, question, has_unresolved_date)
                is_ordered = not question.history and asks_for_analysis(question.text)
                if is_ordered and (queried := await self._queried(plan, question, linked)):
                    return queried
                is_cued = is_ordered and context.wants_analysis(question)
                analysis = await self._analysis(question) if is_cued else None
                if not analysis:
                    plan, opening = await self._plan(question, linked)
                if plan.intent == "analysis" and not is_cued:
                    if queried := await self._queried(plan, question, linked):
                        return queried
                    analysis = await self._analysis(
                        question.model_copy(update={"text": plan.whole.text})
                        if question.history
                        else question
                    )
        except (BudgetSpent, ModelUnavailable) as error:
            rulings = [cut_short(plan.whole, error)]
            composer = self._composer(question)
            await composer.write_facts(plan, rulings)
            return self._conclude(plan, rulings, composer.answer)
        if analysis:
            return await self._analysed(plan, analysis, linked)

        plan = plan.model_copy(update={"intent": "synthesis"}) if plan.intent == "analysis" else plan
        language = plan.whole.language
        understood = {
            "text": plan.whole.text,
            "language": language,
            "answer_language": request.lang or language,
        }
        answer, rulings = await self._answer(plan, question.model_copy(update=understood), linked, opening)
        return self._conclude(plan, rulings, answer)

    async def _queried(self, plan: Plan, question: Question, linked: Sequence[Reading]) -> Conclusion | None:
        """One query over the user's own table does what an analysis would do cell by cell, for a few rows."""
        context = self.context
        if asks_for_chart(question.text) or not context.has_own_sources(linked):
            return None
        inquiry = Inquiry(
            question=question,
            judge=context.judge,
            passages=context.engine.passages,
            linked=linked,
            method="query_only",
            queries_tables=True,
        )
        claim = plan.whole.model_copy(update={"text": plan.whole.text if question.history else question.text})
        if not (ruling := await context.loop.settle(claim, inquiry)).is_settled:
            return None
        composer, plan = self._composer(question), Plan(whole=claim)
        await composer.write_facts(plan, [ruling])
        return self._conclude(plan, [ruling], composer.answer)

    async def _analysis(self, question: Question) -> Analysis | None:
        if not self.context.engine.analyst:
            return None
        analysis = Analysis(
            self.context, self.context.engine.analyst, question, Answer(question.answer_language)
        )
        return analysis if await analysis.prepare() else None

    async def _analysed(self, plan: Plan, analysis: Analysis, linked: Sequence[Reading]) -> Conclusion:
        answer = analysis.answer
        await analysis.carry_out(linked, 1)
        answer.short_answer = None if analysis.unsettled else analysis.bare_answer
        for reason in dict.fromkeys(ruling.reason for ruling in analysis.unsettled):
            answer.note(phrase(reason, answer.language))
        whole = plan.whole.model_copy(
            update={"text": analysis.question.text, "periods": analysis.question.periods}
        )
        return self._conclude(Plan(intent="analysis", whole=whole), analysis.rulings, answer)

    async def _plan(self, question: Question, linked: Sequence[Reading]) -> tuple[Plan, SearchQuery | None]:
        """Plan while the question itself is searched, unless it leans on earlier turns or on its links."""
        context = self.context
        context.run.reporter.emit(StageStarted(stage="planning"))
        claim = context.scopes.applied_to(Plan(whole=whole_claim(question))).whole
        if _wants_summary(question, linked):
            return Plan(intent="synthesis", whole=claim), None
        opening = (
            None if question.history or question.linked_titles else context.gatherer.query(claim, claim.text)
        )
        head_start = asyncio.create_task(
            context.gatherer.collect(ClaimResearch(claim), [opening] if opening else [], ahead=True)
        )
        try:
            plan = await context.engine.planner.plan(question)
        finally:
            # Its calls go on in the journal, where the claim loop meets them again.
            head_start.cancel()
            await asyncio.gather(head_start, return_exceptions=True)
        plan = context.scopes.applied_to(plan)
        context.run.reporter.emit(Planned(plan=plan))
        return plan, opening

    async def _answer(
        self, plan: Plan, question: Question, linked: Sequence[Reading], opening: SearchQuery | None
    ) -> tuple[Answer, list[Ruling]]:
        context, composer = self.context, self._composer(question)
        inquiry = Inquiry(
            question=question,
            judge=context.judge,
            passages=context.engine.passages,
            long_passages=context.tuning.long_passages if context.engine.pays_for_calls else 0,
            linked=linked,
            # The words of the whole would rank each part's pages and passages by the other parts.
            opening=None if plan.has_independent_parts else opening,
            method="one_hop" if plan.has_independent_parts and context.engine.pays_for_calls else "as_needed",
            queries_tables=True,
        )
        if plan.intent == "factual":
            plan, rulings = await settle_plan(plan, partial(context.loop.settle, inquiry=inquiry))
            for statement in await state_sentences(composer.answer, rulings, question, context.gatekeeper):
                context.run.reporter.emit(Stated(statement=statement))
            await composer.write_facts(plan, rulings)
            return composer.answer, rulings
        survey = Survey(plan.intent, context.engine.writer, context.gatekeeper, context.authority)
        passages = max(context.engine.passages, context.tuning.synthesis_passages)
        method: Method = "summary" if _wants_summary(question, linked) else "as_needed" if linked else "broad"
        inquiry = replace(inquiry, judge=survey, passages=passages, long_passages=0, method=method)
        ruling = await context.loop.settle(plan.whole, inquiry)
        if queried_in(ruling):
            await composer.write_facts(plan, [ruling])
        else:
            composer.write_survey(plan.intent, ruling, survey.drafts, survey.has_dropped)
        return composer.answer, [ruling]

    def _composer(self, question: Question) -> Composer:
        return Composer(question, self.context.engine.writer, self.context.gatekeeper, self.context.run)

    def _conclude(self, plan: Plan, rulings: Sequence[Ruling], answer: Answer) -> Conclusion:
        return conclude(
            self.context.run,
            self.context.engine,
            answer,
            rulings,
            plan.whole.periods,
            query=self.request.query,
            claims=tuple(answer.report(ruling) for ruling in rulings),
            intent=plan.intent,
            profile=plan.whole.profile,
            interpreted_query=plan.whole.text,
        )


def _wants_summary(question: Question, linked: Sequence[Reading]) -> bool:
    return bool(linked) and not names_a_subject(question.text, question.language)
