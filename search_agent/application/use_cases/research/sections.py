"""Answers one sub-question of a report: by the claim loop, by a computation, or by the model's own words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from search_agent.application.claims.claim_loop import Inquiry, Method
from search_agent.application.claims.judges import Survey
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.use_cases.analysis.computation import Computed, compute
from search_agent.application.use_cases.context import RunContext
from search_agent.domain.answers.statements import Draft
from search_agent.domain.evidence.verdicts import Ruling, with_conflicts
from search_agent.domain.queries.evidence import queried_in
from search_agent.domain.questions.claims import Claim, Plan, Question, whole_claim
from search_agent.domain.research.outline import Topic
from search_agent.domain.research.rules import relevance, without_facts
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Quote
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.terms import terms
from search_agent.ports.errors import MODEL_FAULTS

_OPENING_CHARS = 4000


@dataclass(frozen=True)
class Section:
    topic: Topic
    ruling: Ruling | None = None
    """None if it has no source."""
    drafts: Sequence[Draft] = ()
    conflicts: Sequence[Sequence[Sequence[Quote]]] = ()
    unsourced: str = ""
    computed: Computed | None = None
    has_dropped: bool = False

    @property
    def findings(self) -> list[str]:
        """What a model is told of it when it looks for gaps. Words with no source feed nothing."""
        if self.unsourced:
            return ["(answered)"]
        sides = (quote.text for pair in self.conflicts for side in pair for quote in side)
        return [*(draft.text or draft.quotes[0].text for draft in self.drafts), *sides]


class Sections:
    """`question` is the user's, which `request` gives with any sub-questions of their own."""

    def __init__(
        self,
        context: RunContext,
        question: Question,
        request: str,
        linked: Sequence[Reading],
        threshold: float,
    ) -> None:
        self._context = context
        self._question = question
        self._request = request
        self._linked = linked
        self._threshold = threshold
        self._irrelevant: dict[tuple[str, str], bool] = {}

    async def study(self, topic: Topic, statements: int) -> Section:
        if topic.route == "compute" and (analyst := self._context.engine.analyst):
            if self._context.has_own_sources(self._linked):
                section = await self._searched(topic, statements, "query_only")
                if section.ruling and section.ruling.is_settled:
                    return section
            question = self._question.model_copy(update={"text": self._request})
            computed = await compute(self._context, analyst, topic.question, question, None)
            return Section(topic, computed.ruling, computed.drafts, computed=computed)
        if topic.route == "none" and (text := await self._explained(topic)):
            return Section(topic, unsourced=text)
        return await self._searched(topic, statements)

    async def _explained(self, topic: Topic) -> str:
        try:
            async with self._context.run.meter.deadline():
                text = await self._context.engine.researcher.explain(topic, self._question)
        except MODEL_FAULTS:
            return ""
        return without_facts(text, self._question.answer_language)

    async def _searched(self, topic: Topic, statements: int, method: Method = "broad") -> Section:
        context = self._context
        language = detect_language(topic.question, self._question.language)
        question = self._question.model_copy(
            update={"text": topic.question, "language": language, "request": self._request}
        )
        claim = whole_claim(question).model_copy(update={"queries": topic.queries})
        claim = context.scopes.applied_to(Plan(whole=claim)).whole
        brief = {"request": self._question.text, "statements": min(statements, context.tuning.max_statements)}
        survey = Survey("synthesis", context.engine.writer, context.gatekeeper, context.authority, **brief)
        inquiry = Inquiry(
            question=question,
            judge=survey,
            passages=max(context.engine.passages, context.tuning.synthesis_passages),
            linked=self._linked,
            method=method,
            queries_tables=True,
            is_guided=True,
            ignores=partial(self._is_irrelevant, claim),
        )
        ruling = await context.loop.settle(claim, inquiry)
        if ruling.verdict != "supported":
            return Section(topic, ruling)
        if outputs := queried_in(ruling):
            lines = (
                line
                for one in outputs
                for line in one.lines(question.answer_language)[bool(one.outcome.value) :]
            )
            return Section(topic, ruling, [Draft(text=line.text, quotes=(line,)) for line in lines])
        ruling = with_conflicts(ruling, survey.conflicts)
        return Section(topic, ruling, survey.drafts, survey.conflicts, has_dropped=survey.has_dropped)

    def _is_irrelevant(self, claim: Claim, page: Page) -> bool:
        if not self._threshold or any(reading.page is page for reading in self._linked):
            return False
        if (key := (claim.text, page.key)) not in self._irrelevant:
            language = detect_language(page.text)
            # Its opening mostly has enough of the words, and a page can be long.
            texts = (
                f"{page.title}\n{text}" for text in (page.text[:_OPENING_CHARS].rpartition(" ")[0], page.text)
            )
            shares = (relevance(claim, set(terms(text, language)), language) for text in texts)
            self._irrelevant[key] = all(share < self._threshold for share in shares)
        return self._irrelevant[key]
