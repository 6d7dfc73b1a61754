"""What every use case works with, built for one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from search_agent.application.claims.claim_loop import ClaimLoop
from search_agent.application.claims.gatekeeper import Gatekeeper
from search_agent.application.claims.judges import CheckedJudge
from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.retrieval.gatherer import Gatherer
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.retrieval.scopes import Scopes
from search_agent.application.runtime.code_runs import SharedRunner
from search_agent.application.runtime.run import Run
from search_agent.application.use_cases.request import Request
from search_agent.domain.questions.claims import Plan, Question, whole_claim
from search_agent.domain.research.cues import asks_for_analysis
from search_agent.domain.sources.authority import Authority
from search_agent.domain.tuning import Tuning
from search_agent.ports.reasoning import Engine


@dataclass(frozen=True, kw_only=True)
class RunContext:
    run: Run
    engine: Engine
    scopes: Scopes
    gatherer: Gatherer
    loop: ClaimLoop
    meaning: MeaningChecks
    authority: Authority
    tuning: Tuning
    find_runner: Callable[[], SharedRunner | None]
    """Blocks."""
    can_draw: bool

    @property
    def judge(self) -> CheckedJudge:
        return CheckedJudge(self.engine, self.meaning, self.run.reporter)

    @property
    def gatekeeper(self) -> Gatekeeper:
        return Gatekeeper(self.engine.writer, self.meaning, self.run)

    async def prepare(
        self, request: Request, question: Question, has_unresolved_date: bool
    ) -> tuple[Question, list[Reading]]:
        """The question with its dates resolved, and the pages that the user gave."""
        if request.lang and not self.engine.reads(request.lang):
            self.run.reporter.warn("Without a language model, --lang changes only the fixed phrases.")
        if not self.engine.entailment_model:
            self.meaning.prepare(question.language, question.answer_language)
        elif self.engine.reads(question.language) and request.task == "ask":
            self.meaning.prepare(question.language)
        await self.loop.prepare()
        is_fresh = self.scopes.applied_to(Plan(whole=whole_claim(question))).whole.is_fresh
        if has_unresolved_date:
            question = await self.engine.planner.resolve_dates(question)
        linked = await self.gatherer.read_links(request.links, fresh=is_fresh)
        titles = tuple(reading.page.title for reading in linked if reading.page)
        return question.model_copy(update={"linked_titles": titles}), linked

    def has_own_sources(self, linked: Sequence[Reading]) -> bool:
        """Whether the user gave files or pages, among which a table can be looked for at no cost."""
        return any(one.page for one in linked) or any(one.traits.local for one in self.scopes.backends)

    def wants_analysis(self, question: Question) -> bool:
        is_wanted = asks_for_analysis(question.text)
        if is_wanted and not self.engine.analyst:
            self.run.reporter.warn(
                "Tables, charts and calculations need a language model; quotes are given instead."
            )
        return is_wanted
