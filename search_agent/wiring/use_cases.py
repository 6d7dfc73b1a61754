"""Takes a request to its use case."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from search_agent.adapters.system.extras import require_extra
from search_agent.application.retrieval.backends import Backend
from search_agent.application.retrieval.page_fetcher import PageFetcher
from search_agent.application.retrieval.scopes import Scopes
from search_agent.application.retrieval.searcher import Searcher
from search_agent.application.runtime.model_calls import with_prefix
from search_agent.application.runtime.run import Earlier, start_run
from search_agent.application.use_cases.ask import Ask
from search_agent.application.use_cases.context import RunContext
from search_agent.application.use_cases.recheck import PastTheCache, Rechecker
from search_agent.application.use_cases.request import Options, Request
from search_agent.config.settings import ReasoningSettings, RunnerSettings, Settings
from search_agent.domain.answers.result import Result
from search_agent.domain.research.cues import asks_for_calculation, asks_for_chart
from search_agent.domain.runs.budget import Budget, Usage
from search_agent.domain.runs.events import EventSink
from search_agent.domain.runs.rechecks import Recheck
from search_agent.domain.runs.stored import Conclusion
from search_agent.ports.errors import InvalidInput
from search_agent.wiring.adapter_factory import UPLOAD
from search_agent.wiring.container import Container
from search_agent.wiring.run_context import build_context
from search_agent.wiring.scopes import scopes_for

if TYPE_CHECKING:
    from search_agent.application.use_cases.research.research import Research


async def conduct(
    container: Container, request: Request, listener: EventSink | None, earlier: Earlier | None = None
) -> Result:
    """Carry it out, and store it. A wrong request or setting raises `InvalidInput` before it starts."""
    context = build_context(container, request, await check_request(container, request), listener, earlier)
    use_case: Callable[[], Awaitable[Conclusion]]
    if request.task == "ask":
        use_case = Ask(context, request)
    elif request.task == "research":
        use_case = _research(container.settings(), context, request)
    else:
        from search_agent.application.use_cases.check import Check

        use_case = Check(context, request)

    def begin() -> Awaitable[Conclusion]:
        if request.effort != "normal" and not container.language_model():
            context.run.reporter.warn("Without a language model, --effort changes nothing.")
        return use_case()

    return await context.run.conduct(request.saved(), begin, container.clock())


async def plan_report(
    container: Container, request: Request, listener: EventSink | None
) -> tuple[list[str], Usage]:
    """The sub-questions that a report would begin with, and what they cost. It is not stored."""
    request = request.model_copy(update={"no_save": True})
    context = build_context(container, request, await check_request(container, request), listener)
    async with context.run.turn():
        outline = await _research(container.settings(), context, request).plan()
    return [topic.question for topic in outline.topics], context.run.meter.usage


def _research(settings: Settings, context: RunContext, request: Request) -> "Research":
    from search_agent.application.use_cases.research.research import Depth, Research

    threshold, retries = request.relevance_threshold, request.plan_retries
    depth = Depth(
        rounds=request.max_rounds or settings.max_rounds,
        subquestions=request.max_subquestions or settings.max_subquestions,
        relevance_threshold=settings.relevance_threshold if threshold is None else threshold,
        plan_retries=settings.plan_retries if retries is None else retries,
    )
    return Research(context, request, depth)


async def recheck(container: Container, run_id: str, listener: EventSink | None) -> Recheck:
    conclusion, entries = await container.archive().record(run_id)
    settings, tuning, clock = container.settings(), container.tuning(), container.clock()
    cache, secrets = PastTheCache(container.cache()), container.layers().secrets
    run = start_run(clock(), Budget(), cache, listener, secrets)

    def backend_named(name: str) -> Backend | None:
        if name == "docs" or name.startswith(UPLOAD):
            from search_agent.adapters.search.docs.cited_files import CitedFiles

            return Backend(name, CitedFiles(settings.extract_max_chars, clock))
        is_backend = name in container.registry().names("search backend")
        return container.adapters().backend(name) if is_backend else None

    rechecker = Rechecker(
        run=run,
        fetcher=PageFetcher(container.fetcher(), run, tuning),
        searcher=Searcher((), run, tuning, settings.search_cache_ttl),
        backend_named=backend_named,
    )
    async with run.turn():
        return await rechecker(conclusion, entries)


async def check_request(container: Container, request: Request) -> Scopes:
    """Raise `InvalidInput` for whatever would keep this run from working."""
    request.check(container.tuning())
    scopes = check_setup(container, request)
    if request.task in ("ask", "research") and container.language_model():
        if asks_for_chart(request.query):
            require_extra("analysis", "A chart")
        needs_runner = asks_for_calculation(request.query) and not container.settings().code_runner
        if needs_runner and not await asyncio.to_thread(container.code_runner):
            require_extra("analysis", "A calculation")
    return scopes


def check_setup(container: Container, options: Options) -> Scopes:
    """Build all that a run with these options needs, which is what finds a wrong setting."""
    container.unknown_settings()
    scopes = scopes_for(options, container.settings(), container.adapters())
    container.fetcher()
    container.ranker()
    if (runner := container.settings().code_runner) and runner.lower() != "none":
        container.registry().factory("code runner", runner)
    container.layers().read(RunnerSettings)
    if first := container.language_model():
        container.prompts()
        for model in filter(None, (first, container.reasoning_model())):
            if options.max_cost is not None and not model.price and not model.reports_cost:
                advice = "set LLM_PROMPT_PRICE and LLM_COMPLETION_PRICE in US dollars for a million tokens"
                raise InvalidInput(
                    f"--max-cost needs the price of {model.name}; {with_prefix(advice, model.prefix)}."
                )
    elif container.layers().read(ReasoningSettings).reasoning_llm_model:
        raise InvalidInput(
            "REASONING_LLM_MODEL only plans and evaluates; set LLM_MODEL too, which reads and writes."
        )
    return scopes
