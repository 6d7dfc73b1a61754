"""What every use case works with, built for one run."""

from dataclasses import dataclass

from search_agent.application.claim_loop import ClaimLoop
from search_agent.application.gatekeeper import Gatekeeper
from search_agent.application.gathering import Gatherer
from search_agent.application.judging import CheckedJudge
from search_agent.application.run import Run
from search_agent.application.scopes import Scopes
from search_agent.domain.authority import Authority
from search_agent.ports.reasoning import Engine
from search_agent.tuning import Tuning


@dataclass(frozen=True, kw_only=True)
class Bench:
    run: Run
    engine: Engine
    scopes: Scopes
    gatherer: Gatherer
    loop: ClaimLoop
    authority: Authority
    tuning: Tuning

    @property
    def judge(self) -> CheckedJudge:
        return CheckedJudge(self.engine.judge, self.engine.second_opinion, self.run.reporter)

    @property
    def gatekeeper(self) -> Gatekeeper:
        return Gatekeeper(self.engine.writer, self.engine.second_opinion, self.run)
