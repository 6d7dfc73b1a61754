"""What belongs to one run and to no other."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from secrets import token_hex

from search_agent.application.calls import OutsideCalls
from search_agent.application.journal import Journal
from search_agent.application.meter import Meter
from search_agent.application.recorder import Recorder, Shelf
from search_agent.application.reporter import Reporter
from search_agent.domain.budget import Budget
from search_agent.domain.events import EventSink, Finished, Queued, Started
from search_agent.domain.result import Result, was_cut_short
from search_agent.domain.runs import Conclusion, Entry, Order, SavedRun
from search_agent.ports.cache import Cache
from search_agent.ports.clock import Clock
from search_agent.ports.errors import InvalidInput


@dataclass(frozen=True)
class Earlier:
    """A stored run that this process holds, to resume it."""

    run: SavedRun
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Run:
    id: str
    started: datetime
    journal: Journal
    meter: Meter
    reporter: Reporter
    calls: OutsideCalls
    recorder: Recorder
    is_resumed: bool
    slots: asyncio.Semaphore | None = None
    """Shared by the runs that take turns."""

    async def conduct(self, order: Order, work: Callable[[], Awaitable[Conclusion]], clock: Clock) -> Result:
        """Do the work, and store it however it ends."""
        self.recorder.begin(self.started, None if self.is_resumed else order)
        was_refused = False
        try:
            if self.slots:
                # Whoever hears that it has started may rely on finding it after a crash.
                await self.recorder.flush()
            self.reporter.emit(
                Started(run_id=self.id, resumed=self.is_resumed, saved=self.recorder.is_saving)
            )
            try:
                async with self.turn():
                    conclusion = await work()
            finally:
                await self.journal.close()
            is_cut = was_cut_short(conclusion.result) or self.meter.was_spent or self.journal.has_model_failed
            stored = conclusion.model_copy(update={"result": self._as_it_stands(conclusion.result)})
            await self.recorder.conclude(stored, clock(), resumable=is_cut)
        except InvalidInput:
            was_refused = not (self.is_resumed or self.meter.usage.llm_calls)
            raise
        finally:
            await self.recorder.close(discard=was_refused)
        result = stored.result if self.recorder.is_saving else self._as_it_stands(stored.result)
        self.reporter.emit(Finished(result=result))
        return result

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self.slots and self.slots.locked():
            self.reporter.emit(Queued())
        async with self.slots or nullcontext():
            self.meter.start_clock()
            yield

    def _as_it_stands(self, result: Result) -> Result:
        return result.model_copy(
            update={"saved": self.recorder.is_saving, "warnings": self.reporter.warnings}
        )


def start_run(
    now: datetime,
    budget: Budget,
    cache: Cache | None,
    listener: EventSink | None,
    secrets: Collection[str] = (),
    *,
    shelf: Shelf | None = None,
    earlier: Earlier | None = None,
    slots: asyncio.Semaphore | None = None,
) -> Run:
    run_id = earlier.run.id if earlier else f"{now:%Y%m%d-%H%M%S}-{token_hex(4)}"
    meter, reporter = Meter(budget, earlier.run.usage if earlier else None), Reporter(listener)
    recorder = Recorder(shelf, run_id, meter, reporter)
    reporter.add_listener(recorder.hear)
    journal = Journal(recorder.keep, earlier.entries if earlier else ())
    calls = OutsideCalls(journal, cache, meter, reporter, secrets)
    started = earlier.run.started if earlier else now
    return Run(run_id, started, journal, meter, reporter, calls, recorder, earlier is not None, slots)
