"""Begins the investigations of a run, for as long as its model proves able to lead them."""

from collections.abc import Sequence
from dataclasses import dataclass

from search_agent.application.claims.gatekeeper import Gatekeeper
from search_agent.application.claims.investigation.facts import Facts
from search_agent.application.claims.investigation.investigation import Investigation
from search_agent.application.claims.investigation.sources import Sources
from search_agent.application.claims.judges import CheckedJudge
from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.claims.table_answers import TableAnswers
from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.application.retrieval.gatherer import Gatherer
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.retrieval.papers import PaperLookup
from search_agent.application.retrieval.passage_chooser import PassageChooser
from search_agent.application.retrieval.scopes import Scopes
from search_agent.application.runtime.run import Run
from search_agent.domain.questions.claims import Question
from search_agent.domain.runs.effort import Reach
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.urls import is_web_url, publisher_of
from search_agent.domain.tuning import Tuning
from search_agent.ports.reasoning import Engine


@dataclass(kw_only=True)
class Investigations:
    engine: Engine
    reach: Reach
    scopes: Scopes
    gatherer: Gatherer
    papers: PaperLookup
    chooser: PassageChooser
    tables: TableAnswers
    meaning: MeaningChecks
    authority: Authority
    tuning: Tuning
    run: Run
    _is_given_up: bool = False

    @property
    def are_possible(self) -> bool:
        may_go_on = self.reach.steps and self.tuning.max_iterations > 1
        return bool(self.engine.investigator and may_go_on) and not self._is_given_up

    def give_up(self) -> None:
        self._is_given_up = True
        self.run.reporter.warn(
            "The model gave no usable next step, so the fixed ones were taken; --effort quick skips the try."
        )

    def begin(
        self, research: ClaimResearch, question: Question, linked: Sequence[Reading], *, only_gathers: bool
    ) -> Investigation | None:
        if not (self.engine.investigator and self.are_possible):
            return None
        tokens, claim = self.reach.prompt_tokens, research.claim
        sources = Sources(
            research=research,
            scope=self.scopes.of(claim),
            users_words="\n".join((question.request, question.text, claim.text, *claim.queries)),
            users_sites={publisher_of(one.url) for one in linked if is_web_url(one.url)},
            gatherer=self.gatherer,
            papers=self.papers,
            chooser=self.chooser,
            passages=tokens // (2 * self.tuning.passage_tokens),
            tokens=tokens // 2,
        )
        facts = Facts(
            claim=claim,
            question=question,
            judge=CheckedJudge(self.engine, self.meaning, self.run.reporter),
            gatekeeper=Gatekeeper(self.engine.writer, self.meaning, self.run),
            tables=self.tables,
            authority=self.authority,
            tuning=self.tuning,
            run=self.run,
        )
        return Investigation(
            investigator=self.engine.investigator,
            sources=sources,
            facts=facts,
            reporter=self.run.reporter,
            steps=self.reach.claim_steps if only_gathers else self.reach.steps,
            prompt_tokens=tokens // 2 if only_gathers else tokens,
            only_gathers=only_gathers,
        )
