"""Puts the LLM engine together for one run."""

from search_agent.adapters.reasoning.embedded.planner import RulePlanner
from search_agent.adapters.reasoning.embedded.researcher import RuleResearcher
from search_agent.adapters.reasoning.embedded.splitter import RuleSplitter
from search_agent.adapters.reasoning.llm.analyst import LlmAnalyst
from search_agent.adapters.reasoning.llm.asker import Asker
from search_agent.adapters.reasoning.llm.investigator import LlmInvestigator
from search_agent.adapters.reasoning.llm.judge import LlmJudge
from search_agent.adapters.reasoning.llm.planner import LlmPlanner
from search_agent.adapters.reasoning.llm.researcher import LlmResearcher
from search_agent.adapters.reasoning.llm.splitter import LlmSplitter
from search_agent.adapters.reasoning.llm.writer import LlmWriter
from search_agent.adapters.reasoning.namesakes.comparison import Contradiction
from search_agent.domain.runs.events import EventSink
from search_agent.domain.tuning import Tuning
from search_agent.ports.reasoning import Engine


def llm_engine(
    name: str,
    asker: Asker,
    emit: EventSink,
    tuning: Tuning,
    *,
    thinker: Asker | None = None,
    contradiction: Contradiction | None = None,
) -> Engine:
    """`thinker` asks a second model, which plans and evaluates a report."""
    return Engine(
        name="llm",
        pays_for_calls=True,
        model=name,
        planner=LlmPlanner(asker, RulePlanner(tuning), emit, tuning),
        judge=LlmJudge(asker, emit, tuning, contradiction),
        writer=LlmWriter(asker, emit, tuning),
        splitter=LlmSplitter(asker, RuleSplitter(), emit, tuning),
        rule_splitter=RuleSplitter(),
        researcher=LlmResearcher(asker, thinker or asker, RuleResearcher(), emit, tuning),
        rule_researcher=RuleResearcher(),
        analyst=LlmAnalyst(asker, tuning),
        investigator=LlmInvestigator(asker, tuning),
        passages=tuning.judged_passages,
    )
