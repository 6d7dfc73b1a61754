"""Puts the LLM engine together for one run."""

from search_agent.adapters.reasoning.embedded.planner import RulePlanner
from search_agent.adapters.reasoning.embedded.splitter import RuleSplitter
from search_agent.adapters.reasoning.llm.asking import Asker
from search_agent.adapters.reasoning.llm.judge import LlmJudge
from search_agent.adapters.reasoning.llm.planner import LlmPlanner
from search_agent.adapters.reasoning.llm.splitter import LlmSplitter
from search_agent.adapters.reasoning.llm.writer import LlmWriter
from search_agent.domain.events import EventSink
from search_agent.ports.llm import ModelCaller
from search_agent.ports.reasoning import Engine, SecondOpinion
from search_agent.tuning import Tuning


def llm_engine(
    name: str,
    model: ModelCaller,
    emit: EventSink,
    tuning: Tuning,
    second_opinion: SecondOpinion | None = None,
) -> Engine:
    asker = Asker(model, tuning.reply_retries)
    return Engine(
        name="llm",
        model=name,
        planner=LlmPlanner(asker, RulePlanner(tuning), emit, tuning),
        judge=LlmJudge(asker, emit, tuning),
        writer=LlmWriter(asker, tuning),
        splitter=LlmSplitter(asker, RuleSplitter(), emit, tuning),
        rule_splitter=RuleSplitter(),
        second_opinion=second_opinion,
        passages=tuning.judged_passages,
    )
