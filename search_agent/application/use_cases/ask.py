"""The `ask` use case: a question in, a verified and cited answer out."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from search_agent.application.claims.claim_loop import Inquiry, Method
from search_agent.application.claims.composer import Composer
from search_agent.application.claims.conclusion import conclude, cut_short
from search_agent.application.claims.doubted_answers import state_sentences
from search_agent.application.claims.investigation.questions import Investigated, QuestionLoop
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
from search_agent.domain.research.cues import asks_for_analysis, asks_for_chart, asks_for_table
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.runs.events import Planned, StageStarted, Stated
from search_agent.domain.runs.stored import Conclusion
from search_agent.domain.text.phrases import phrase
from search_agent.ports.errors import BudgetSpent, ModelUnavailable

_FEW_FIGURES = 12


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
            worked = await self._worked_out(plan, analysis, linked)
            return worked or await self._analysed(plan, analysis, linked)

        plan = plan.model_copy(update={"intent": "synthesis"}) if plan.intent == "analysis" else plan
        language = plan.whole.language
        understood = {
            "text": plan.whole.text,
            "language": language,
            "answer_language": request.lang or language,
        }
        question = question.model_copy(update=understood)
        inquiry, composer = self._inquiry(plan, question, linked, opening), self._composer(question)
        rulings = await (self._facts if plan.intent == "factual" else self._survey)(plan, inquiry, composer)
        return self._conclude(plan, rulings, composer.answer)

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

    async def _worked_out(
        self, plan: Plan, analysis: Analysis, linked: Sequence[Reading]
    ) -> Conclusion | None:
        """A calculation on a few named figures needs no table, and takes fewer calls without one."""
        question, wanted = analysis.question, analysis.plan
        figures = [f"{row} {column.name}" for row in wanted.rows or [""] for column in wanted.columns]
        is_listed = bool(wanted.count or wanted.list_question) and not wanted.rows
        if (
            is_listed
            or wanted.charts
            or asks_for_table(question.text)
            or not 0 < len(figures) <= _FEW_FIGURES
        ):
            return None
        whole = plan.whole.model_copy(update={"text": question.text, "periods": question.periods})
        loop = QuestionLoop(self.context.loop, self._inquiry(plan, question, linked, None))
        if not (investigated := await loop.investigate(whole, [], figures)):
            return None
        composer = self._composer(question)
        await composer.write_investigated(*investigated)
        return self._conclude(Plan(intent="analysis", whole=whole), investigated.rulings, composer.answer)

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

    def _inquiry(
        self, plan: Plan, question: Question, linked: Sequence[Reading], opening: SearchQuery | None
    ) -> Inquiry:
        context = self.context
        return Inquiry(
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

    async def _facts(self, plan: Plan, inquiry: Inquiry, composer: Composer) -> list[Ruling]:
        context = self.context
        settled = await QuestionLoop(context.loop, inquiry).settle(plan)
        rulings = settled.rulings if isinstance(settled, Investigated) else settled[1]
        for statement in await state_sentences(
            composer.answer, rulings, inquiry.question, context.gatekeeper
        ):
            context.run.reporter.emit(Stated(statement=statement))
        if isinstance(settled, Investigated):
            await composer.write_investigated(*settled)
        else:
            await composer.write_facts(*settled)
        return rulings

    async def _survey(self, plan: Plan, inquiry: Inquiry, composer: Composer) -> list[Ruling]:
        context, linked = self.context, inquiry.linked
        survey = Survey(plan.intent, context.engine.writer, context.gatekeeper, context.authority)
        passages = max(context.engine.passages, context.tuning.synthesis_passages)
        method: Method = (
            "summary" if _wants_summary(inquiry.question, linked) else "as_needed" if linked else "broad"
        )
        inquiry = replace(inquiry, judge=survey, passages=passages, long_passages=0, method=method)
        loop = QuestionLoop(context.loop, inquiry)
        may_go_on = plan.intent == "synthesis" and method != "summary"
        if may_go_on and (investigated := await loop.complete(plan.whole, survey)):
            await composer.write_investigated(*investigated)
            return investigated.rulings
        ruling = await loop.finished(plan.whole)
        if queried_in(ruling):
            await composer.write_facts(plan, [ruling])
        else:
            composer.write_survey(plan.intent, ruling, survey.drafts, survey.has_dropped)
        return [ruling]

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
