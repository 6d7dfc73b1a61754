"""The `check` use case: anyone's text in, a verdict on each of its claims out."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from search_agent.application.claims.claim_loop import Inquiry
from search_agent.application.claims.conclusion import conclude, reason_for
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.runtime.concurrency import each_at_once
from search_agent.application.use_cases.context import RunContext
from search_agent.application.use_cases.request import Request
from search_agent.domain.checking.as_cited import (
    CitationTest,
    Tested,
    ruling_as_cited,
    status_as_cited,
    with_shares_known,
)
from search_agent.domain.checking.assertions import Assertion, Dissection, as_claim
from search_agent.domain.checking.documents import Citation, Document, Sentence, is_the_text_itself
from search_agent.domain.checking.report import Report, passed_over
from search_agent.domain.evidence.attribution import attribution_in
from search_agent.domain.evidence.verdicts import OUTAGES, Ruling
from search_agent.domain.questions.claims import Claim, Plan, Question
from search_agent.domain.runs.events import Progressed, StageStarted, Stated
from search_agent.domain.runs.stored import Conclusion
from search_agent.domain.sources.pages import Page
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.phrases import phrase
from search_agent.ports.errors import BudgetSpent, ModelUnavailable


@dataclass(frozen=True)
class Check:
    """A request with no `document` is one claim, which is judged whole."""

    context: RunContext
    request: Request

    async def __call__(self) -> Conclusion:
        request = self.request
        is_whole = request.document is None
        document = request.document or request.as_one_sentence()
        for part in document.unread:
            self.context.run.reporter.warn(f"Did not check {part}.")
        examiner = Examiner(self.context, request, document)
        dissections = await self._dissect(examiner, document, is_whole)
        tested = await self._test(dissections, examiner.test_as_cited if request.cited else examiner.test)

        report = Report(request.lang or document.language)
        for statement in (statement for one in with_shares_known(tested) for statement in report.add(one)):
            self.context.run.reporter.emit(Stated(statement=statement))
        unchecked = passed_over(dissections)
        if tested:
            report.name_unchecked(unchecked)
        else:
            report.answer.note(phrase("no_claims", report.answer.language))
        rulings = [one.ruling for one in tested]
        if is_whole and rulings[0].is_settled:
            report.answer.short_answer = report.answer.spoken_value(rulings[0].value) or None
        return conclude(
            self.context.run,
            self.context.engine,
            report.answer,
            rulings,
            [period for ruling in rulings for period in ruling.claim.periods],
            task="check",
            query=request.query,
            claims=tuple(report.claims),
            passed_over=unchecked,
            text_date=document.dated,
            profile=rulings[0].claim.profile if rulings else "web",
            interpreted_query=rulings[0].claim.text if is_whole else "",
        )

    async def _dissect(
        self, examiner: "Examiner", document: Document, is_whole: bool
    ) -> Sequence[Dissection]:
        dissections = [_whole(sentence) for sentence in document.sentences] if is_whole else None
        try:
            async with self.context.run.meter.deadline():
                await examiner.prepare()
                self.context.run.reporter.emit(StageStarted(stage="planning"))
                return dissections or await self.context.engine.splitter.split(document)
        except (BudgetSpent, ModelUnavailable) as error:
            examiner.give_up(error)
            return dissections or await self.context.engine.rule_splitter.split(document)

    async def _test(
        self, dissections: Sequence[Dissection], method: Callable[[Sentence, Assertion], Awaitable[Tested]]
    ) -> list[Tested]:
        waiting = [(one.sentence, assertion) for one in dissections for assertion in one.assertions]
        tested: dict[int, Tested] = {}

        def tell() -> None:
            if (total := len(waiting)) > 1:
                task = f"Checking {total:,} claims"
                self.context.run.reporter.emit(
                    Progressed(task=task, done=len(tested), total=total, unit="steps")
                )

        async def test(index: int) -> None:
            tested[index] = await method(*waiting[index])
            tell()

        tell()
        await each_at_once(range(len(waiting)), test, self.context.tuning.concurrent_claims)
        return [tested[index] for index in range(len(waiting))]


def _whole(sentence: Sentence) -> Dissection:
    found = attribution_in(sentence.text)
    assertion = Assertion(text=sentence.text, speaker=found.speaker if found else "")
    return Dissection(sentence=sentence, assertions=(assertion,))


class Examiner:
    """Tests the assertions of one text: against what a search finds, or against the pages that they cite."""

    def __init__(self, context: RunContext, request: Request, document: Document) -> None:
        self._context = context
        self._request = request
        self._document = document
        self._linked: Sequence[Reading] = ()
        self._rulings: dict[tuple[Claim, str], Ruling] = {}
        self._outages_in_a_row = 0
        self._given_up: dict[str, str] | None = None

    async def prepare(self) -> None:
        await self._context.loop.prepare()
        self._linked = await self._context.gatherer.read_links(self._request.links, fresh=False)

    def give_up(self, error: BudgetSpent | ModelUnavailable) -> None:
        self._given_up = {"reason": reason_for(error), "detail": str(error)}

    async def test(self, sentence: Sentence, assertion: Assertion) -> Tested:
        ruling = await self._settle(self._claim(assertion))
        content = await self._settle(self._claim(Assertion(text=assertion.said))) if assertion.said else None
        return Tested(sentence=sentence, assertion=assertion, ruling=ruling, content=content)

    async def test_as_cited(self, sentence: Sentence, assertion: Assertion) -> Tested:
        claim = self._claim(assertion)
        tests = await asyncio.gather(*(self._against(claim, citation) for citation in sentence.citations))
        ruling = ruling_as_cited(claim, tests, self._context.authority, self._context.tuning)
        return Tested(sentence=sentence, assertion=assertion, ruling=ruling, citations=tuple(tests))

    async def _against(self, claim: Claim, citation: Citation) -> CitationTest:
        test = partial(CitationTest, citation=citation)
        if not citation.url:
            return test(status="no_link")
        if self._given_up:
            return test(status="unchecked", ruling=Ruling.model_validate({"claim": claim, **self._given_up}))
        try:
            async with self._context.run.meter.deadline():
                reading = await self._context.gatherer.read_cited(citation.url, claim)
        except BudgetSpent as error:
            self.give_up(error)
            return await self._against(claim, citation)
        if reading.problem:
            return test(status="dead_link" if reading.is_gone else "unreadable", detail=reading.problem)
        ruling = await self._settle(claim, reading)
        return test(status=status_as_cited(ruling), ruling=ruling)

    def _claim(self, assertion: Assertion) -> Claim:
        today = self._request.today
        language = detect_language(assertion.text, default=self._document.language)
        claim = as_claim(assertion, language, self._document.dated or today, today)
        return self._context.scopes.applied_to(Plan(whole=claim)).whole

    async def _settle(self, claim: Claim, cited: Reading | None = None) -> Ruling:
        """A text may repeat itself. And a service that is down is not tried again for each claim."""
        key = claim, cited.url if cited else ""
        if key in self._rulings:
            return self._rulings[key]
        if self._given_up:
            return Ruling.model_validate({"claim": claim, **self._given_up})
        inquiry = (
            replace(self._inquiry(claim), linked=[cited], method="linked_only")
            if cited
            else self._inquiry(claim)
        )
        ruling = self._rulings[key] = await self._context.loop.settle(claim, inquiry)
        self._outages_in_a_row = self._outages_in_a_row + 1 if ruling.reason in OUTAGES else 0
        if self._outages_in_a_row >= self._context.tuning.outages_to_give_up:
            self._given_up = {"reason": ruling.reason, "detail": ruling.detail}
        return ruling

    def _inquiry(self, claim: Claim) -> Inquiry:
        question = Question(
            text=claim.text,
            language=claim.language,
            answer_language=self._request.lang or claim.language,
            today=claim.today,
            periods=claim.periods,
        )
        return Inquiry(
            question=question,
            judge=self._context.judge,
            passages=self._context.engine.passages,
            linked=self._linked,
            method="to_origins",
            is_guided=True,
            ignores=self._is_the_text_itself,
        )

    def _is_the_text_itself(self, page: Page) -> bool:
        if is_itself := is_the_text_itself(page, self._document):
            self._context.run.reporter.warn(f"{page.url} is the text itself, and is no evidence for it.")
        return is_itself
