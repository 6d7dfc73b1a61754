"""Stores a run as it goes. A store that fails costs a warning, never the answer."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from search_agent.application.meter import Meter
from search_agent.application.reporter import Reporter
from search_agent.domain.events import Event, Finished, Progressed
from search_agent.domain.runs import Conclusion, Entry, Order
from search_agent.ports.errors import InvalidInput, StoreUnavailable
from search_agent.ports.runs import OpenStore, RunStore

_SECONDS_BETWEEN_WRITES = 0.5


@dataclass(frozen=True)
class Shelf:
    """A store, and how much it may hold."""

    open: OpenStore
    max_bytes: int
    max_days: float | None = None


class Recorder:
    """With no `shelf` it keeps nothing."""

    def __init__(
        self,
        shelf: Shelf | None,
        run_id: str,
        meter: Meter,
        reporter: Reporter,
        *,
        keeps_progress: bool = False,
    ) -> None:
        self._left_out = (Finished,) if keeps_progress else (Finished, Progressed)
        self._shelf = shelf
        self._run_id = run_id
        self._meter = meter
        self._reporter = reporter
        self._is_saving = shelf is not None
        self._entries: deque[Entry] = deque()
        self._events: deque[Event] = deque()
        self._turn = asyncio.Lock()
        self._writes: set[asyncio.Task[None]] = set()
        self._ticker: asyncio.Task[None] | None = None

    @property
    def is_saving(self) -> bool:
        return self._is_saving

    def begin(self, started: datetime, order: Order | None) -> None:
        """The store opens while the first calls are under way. A resumed run is there, and has no `order`."""
        if order:
            self._queue(lambda store: store.begin(self._run_id, started, order))
        self._ticker = asyncio.create_task(self._write_now_and_then())

    def hear(self, event: Event) -> None:
        """From any thread. The result is stored by itself, and a progress bar is of no use later."""
        if self._is_saving and not isinstance(event, self._left_out):
            self._events.append(event)

    async def keep(self, entry: Entry) -> None:
        """Returns once the call is stored, so that nothing is built on a reply that a crash would lose."""
        if self._is_saving:
            self._entries.append(entry)
            await self.flush()

    async def flush(self) -> None:
        await self._write(self._append)

    async def conclude(self, conclusion: Conclusion, now: datetime, *, resumable: bool) -> None:
        await self.flush()
        await self._write(lambda store: store.conclude(self._run_id, conclusion, resumable=resumable))
        if self._is_saving and (shelf := self._shelf):
            before = now - timedelta(shelf.max_days) if shelf.max_days else None
            # The run is safe by now, and the next one trims again.
            with suppress(StoreUnavailable):
                await asyncio.to_thread(lambda: shelf.open().trim(shelf.max_bytes, before))

    async def close(self, *, discard: bool = False) -> None:
        if self._ticker:
            self._ticker.cancel()
        await self.flush()
        if shelf := self._shelf:
            with suppress(StoreUnavailable, InvalidInput):
                await asyncio.to_thread(self._let_go, shelf, discard)

    def _let_go(self, shelf: Shelf, discard: bool) -> None:
        store = shelf.open()
        store.release(self._run_id)
        if discard:
            store.delete(self._run_id)

    async def _write_now_and_then(self) -> None:
        while self._is_saving:
            await asyncio.sleep(_SECONDS_BETWEEN_WRITES)
            if self._events:
                await self.flush()

    def _append(self, store: RunStore) -> None:
        entries = [self._entries.popleft() for _ in range(len(self._entries))]
        events = [self._events.popleft() for _ in range(len(self._events))]
        if entries or events:
            store.append(self._run_id, entries, events, self._meter.usage)

    async def _write(self, step: Callable[[RunStore], None]) -> None:
        # A thread cannot be cancelled, so the next write must go on waiting for this one.
        await asyncio.shield(self._queue(step))

    def _queue(self, step: Callable[[RunStore], None]) -> asyncio.Task[None]:
        write = asyncio.create_task(self._in_turn(step))
        self._writes.add(write)
        write.add_done_callback(self._writes.discard)
        return write

    async def _in_turn(self, step: Callable[[RunStore], None]) -> None:
        async with self._turn:
            if self._is_saving and (shelf := self._shelf):
                try:
                    await asyncio.to_thread(lambda: step(shelf.open()))
                except (StoreUnavailable, InvalidInput) as error:
                    self._is_saving = False
                    self._reporter.warn(f"This run is not saved. {error}")
