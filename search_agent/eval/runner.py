"""Runs the cases of a set through the real pipeline."""

import asyncio
import os
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from search_agent.agent import SearchAgent
from search_agent.application.runtime.concurrency import each_at_once
from search_agent.application.runtime.containment import describe_crash
from search_agent.application.runtime.model_calls import with_prefix
from search_agent.application.use_cases.batch import refusal
from search_agent.config.options import RunOptions
from search_agent.domain.answers.result import Result
from search_agent.domain.questions.profiles import WEB
from search_agent.domain.runs.events import Event, EventSink
from search_agent.domain.text.inert import one_line
from search_agent.eval.baseline import ask_plainly
from search_agent.eval.cases import Case, Dataset
from search_agent.eval.closed_web import ClosedWeb, seeing_only
from search_agent.eval.grader import Grader, grader_layers
from search_agent.eval.outcomes import Outcome, quotes_valid, trace_of
from search_agent.eval.saved import Destination, Evaluation, RunMetadata
from search_agent.eval.setup import Setup, describe, plain
from search_agent.ports.errors import InvalidInput
from search_agent.version import __version__
from search_agent.wiring.container import Container
from search_agent.wiring.registry import Registry


async def evaluate(
    dataset: Dataset,
    setup: Setup | None = None,
    *,
    limit: int | None = None,
    seed: int = 0,
    label: str = "",
    passages_only: bool = False,
    graded: bool = False,
    baseline: bool = False,
    concurrency: int = 1,
    destination: Destination | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_event: EventSink | None = None,
) -> Evaluation:
    """It is saved in a `destination`, and resumes from there. A wrong setting raises `InvalidInput`."""
    if graded and passages_only:
        raise InvalidInput("--passages-only gives no answers for --grader to grade.")
    if baseline and passages_only:
        raise InvalidInput("Give --baseline or --passages-only, not both.")
    if baseline and not all(case.query for case in dataset.cases):
        raise InvalidInput(f"--baseline only answers questions, and {dataset.name} has claims or texts.")
    setup = setup or Setup()
    has_own_sources = not setup.names_sources
    needs_files = has_own_sources and not dataset.pages and any(case.file for case in dataset.cases)
    if not dataset.files and (needs_files or any(case.attachment for case in dataset.cases)):
        raise InvalidInput(f"The cases of {dataset.name} name files, but it has no folder files/.")
    is_closed = bool(dataset.pages) and has_own_sources
    web = await asyncio.to_thread(ClosedWeb, dataset.pages) if is_closed else None
    setup = setup.within(web) if web else setup
    setup = setup.for_passages_only() if passages_only else setup
    cases = dataset.sample(limit, seed)
    async with AsyncExitStack() as stack:
        agent = await stack.enter_async_context(setup.agent())
        agent.check_setup(**setup.options)
        if baseline and not agent.container.language_model():
            raise InvalidInput("--baseline needs a language model; set LLM_BASE_URL and LLM_MODEL.")
        grader = _open_grader(setup, stack) if graded else None
        metadata = RunMetadata(
            **describe(setup),
            started_at=datetime.now(UTC).replace(microsecond=0),
            label=label,
            version=__version__,
            dataset=dataset.name,
            data_sha256=dataset.sha256,
            closed_web=is_closed,
            cases_in_set=len(dataset.cases),
            limit=limit,
            seed=seed,
            concurrency=concurrency,
            passages_only=passages_only,
            grader=plain(grader.model.name) if grader else None,
            baseline=baseline,
        )
        outcomes = destination.resume(metadata) if destination else {}
        runner = _CaseRunner(agent, setup.options, web, on_event, baseline)

        async def run(case: Case) -> None:
            outcome = await runner.run(
                case, dataset.file_of(case) if has_own_sources or case.attachment else None
            )
            outcomes[case.case_id] = outcome = await grader.graded(outcome) if grader else outcome
            if destination:
                destination.keep(metadata, outcome)
            on_progress(len(outcomes), len(cases))

        on_progress(len(outcomes), len(cases))
        await each_at_once([case for case in cases if case.case_id not in outcomes], run, concurrency)
    evaluation = Evaluation(run_metadata=metadata, cases=tuple(outcomes[case.case_id] for case in cases))
    evaluation = evaluation.rescored()
    if destination:
        destination.save(evaluation)
    return evaluation


def _open_grader(setup: Setup, stack: AsyncExitStack) -> Grader:
    layers, prefix = grader_layers(setup.layers())
    container = Container(layers=layers, registry=Registry(setup.plugins))
    stack.push_async_exit(container.exit_stack())
    try:
        model = container.language_model()
    except InvalidInput as error:
        raise InvalidInput(with_prefix(one_line(str(error)), prefix)) from None
    if not model:
        raise InvalidInput("--grader needs a language model; set GRADER_LLM_BASE_URL and GRADER_LLM_MODEL.")
    return Grader(model, container.tuning(), prefix)


@dataclass(frozen=True)
class _CaseRunner:
    agent: SearchAgent
    options: RunOptions
    web: ClosedWeb | None
    on_event: EventSink | None
    is_baseline: bool

    async def run(self, case: Case, file: Path | None) -> Outcome:
        events: list[Event] = []

        def hear(event: Event) -> None:
            events.append(event)
            if self.on_event:
                self.on_event(event)

        options, web = self._options(case, file), None if file else self.web
        result = crash = None
        try:
            with seeing_only(case.only_pages):
                if self.is_baseline:
                    result = await ask_plainly(self.agent, case.text, on_event=hear, **options)
                elif case.claim:
                    result = await self.agent.judge(case.claim, on_event=hear, **options)
                elif case.document:
                    result = await self.agent.check(case.document, on_event=hear, **options)
                else:
                    result = await self.agent.ask(case.text, on_event=hear, **options)
        except InvalidInput as error:
            result = refusal(case.text, str(error))
        except Exception as error:  # noqa: BLE001 - crashes are among the things measured
            crash = describe_crash(error)
        return Outcome(
            case=case,
            result=result,
            crash=crash,
            file_unreadable=bool(result and _is_refused_for(result, file)) if file else None,
            trace=await asyncio.to_thread(trace_of, events, case, web),
            quotes_valid=quotes_valid(result, web) if result else None,
        )

    def _options(self, case: Case, file: Path | None) -> RunOptions:
        options: RunOptions = {**self.options, "today": case.asked_on or self.options.get("today")}
        options["profile"] = options.get("profile") or case.profile
        options["no_save"] = True
        if file and case.attachment:
            docs = options.get("docs") or ()
            if not (docs or options.get("urls") or options.get("backend")):
                options["backend"] = WEB
            options["docs"] = [*([docs] if isinstance(docs, str | os.PathLike) else docs), file]
        elif file:
            options |= {"docs": file, "backend": None}
        return options


def _is_refused_for(result: Result, file: Path) -> bool:
    return result.reason == "invalid_input" and one_line(file.name) in (result.detail or "")
