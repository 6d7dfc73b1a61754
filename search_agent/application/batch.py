"""The `batch` use case: many questions and claims, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from search_agent.application.containment import place_of
from search_agent.domain.result import Result
from search_agent.domain.runs import Task
from search_agent.domain.text.inert import one_line
from search_agent.ports.errors import InvalidInput, SearchAgentError

Item = TypeVar("Item")
LineId = str | int | float

_OUTAGES = ("search_unavailable", "model_unavailable")
_MAX_ERROR_CHARS = 300


@dataclass(frozen=True, kw_only=True)
class Line:
    id: LineId
    number: int
    key: str
    """Follows what the line says, not where it stands. No two lines of a file share one."""
    text: str
    task: Task = "ask"
    cited: bool = False
    urls: Sequence[str] = ()
    today: str | None = None
    problem: str | None = None


async def run_batch(
    lines: Iterable[Line],
    answer: Callable[[Line], Awaitable[Result]],
    deliver: Callable[[Line, Result], None],
    concurrency: int,
) -> None:
    """Every line gets one result, delivered as soon as it is there, and no line can stop the others."""

    async def work(line: Line) -> None:
        try:
            result = refusal(line.text, line.problem) if line.problem else await answer(line)
        except InvalidInput as error:
            result = refusal(line.text, f"Line {line.number}: {error}")
        except Exception as error:  # noqa: BLE001 - a bug on one line must not cost the rest
            is_known = isinstance(error, SearchAgentError)
            why = str(error) if is_known else f"search-agent crashed: {describe_crash(error)}"
            result = refusal(line.text, why).model_copy(update={"reason": None})
        deliver(line, result)

    await each_at_once(lines, work, concurrency)


def is_worth_retrying(status: str, reason: str | None) -> bool:
    """An answer that an outage left partial is, too."""
    return status == "failed" or reason in _OUTAGES


async def each_at_once(items: Iterable[Item], work: Callable[[Item], Awaitable[None]], limit: int) -> None:
    """Takes an item only when there is room to work on it. The first error stops the rest."""
    waiting = iter(items)

    async def worker() -> None:
        for item in waiting:
            await work(item)
            # Work that never waits would otherwise keep an interruption out.
            await asyncio.sleep(0)

    workers = [asyncio.create_task(worker()) for _ in range(limit)]
    try:
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
        await asyncio.wait(workers)


def refusal(query: str, detail: str) -> Result:
    """The result of what could not be asked. No run began, so it has no run id and no engine."""
    return Result(
        run_id="", query=query, engine="", status="failed", reason="invalid_input", text="", detail=detail
    )


def describe_crash(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return f"{type(error).__name__}: {one_line(str(error))[:_MAX_ERROR_CHARS]}{place_of(error)}"
