"""The search backend behind `--docs`."""

import asyncio
import hashlib
import math
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from search_agent.adapters.search.docs.files import list_files, reason, resolve_roots, shown
from search_agent.adapters.search.docs.index import DAMAGE, Index
from search_agent.adapters.search.docs.scores import find_hits
from search_agent.adapters.search.docs.storage import DiskStorage, MemoryStorage, Storage
from search_agent.adapters.search.docs.update import Update
from search_agent.adapters.search.docs.vectors import Vectors
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.runs.events import EventSink, Warned
from search_agent.domain.sources.pages import Page
from search_agent.ports.clock import Clock
from search_agent.ports.errors import ModelUnavailable, PageUnreadable, SearchUnavailable
from search_agent.ports.sources import Traits

T = TypeVar("T")


class DocsBackend:
    """Searches folders and files, and serves their pages from its index: a URL never opens a file.

    `prepare` looks for changes. Raises `InvalidInput` for a path that is missing or has nothing to read.
    """

    traits = Traits(local=True)

    def __init__(
        self,
        paths: Iterable[str | os.PathLike[str]],
        *,
        index_folder: Path,
        max_chars: int,
        clock: Clock,
        vectors: Vectors | None = None,
        picture_seconds: float = math.inf,
    ) -> None:
        self._picture_seconds = picture_seconds
        self._vectors = vectors
        self._roots = resolve_roots(paths)
        self._folder = Path(index_folder)
        self._max_chars = max_chars
        self._clock = clock
        name = hashlib.sha256(ascii([*map(str, self._roots), max_chars]).encode()).hexdigest()[:24]
        self._storage: Storage = DiskStorage(self._folder / f"docs-{name}.sqlite")
        self._storage_warning: Warned | None = None
        self._updating = asyncio.Lock()
        self._embedding = asyncio.Lock()
        self._is_prepared = False

    async def prepare(self, emit: EventSink) -> None:
        await self._refresh(emit)
        try:
            await self._embed(emit, is_whole=False)
        except (ModelUnavailable, SearchUnavailable) as error:
            emit(Warned(message=str(error)))

    async def complete(self, emit: EventSink) -> None:
        """Like `prepare`, but it reads every picture and embeds every file, however long that takes."""
        self._picture_seconds = math.inf
        await self._refresh(emit)
        await self._embed(emit, is_whole=True)

    async def search(self, query: SearchQuery) -> Sequence[Hit]:
        return await self._read(lambda index: find_hits(index, query, self._vectors))

    async def fetch(self, url: str) -> Page:
        address = url.partition("#")[0]
        try:
            page = await self._read(lambda index: self._page(index, address)) if address.isascii() else None
        except SearchUnavailable as error:
            raise PageUnreadable(str(error)) from error
        if page is None:
            raise PageUnreadable("it is not among the readable files of --docs")
        return page.model_copy(update={"fetched_at": self._clock()})

    async def aclose(self) -> None:
        await asyncio.to_thread(self._storage.close)

    def _page(self, index: Index, url: str) -> Page | None:
        if self._vectors:
            self._vectors.offer(index, url)
        return index.page(url)

    async def _refresh(self, emit: EventSink) -> None:
        await self._update(emit, lambda _: None)
        if self._storage_warning:
            emit(self._storage_warning)

    async def _embed(self, emit: EventSink, *, is_whole: bool) -> None:
        if not (vectors := self._vectors):
            return
        stop = threading.Event()
        try:
            async with self._embedding:
                await run_detached(lambda: vectors.fill(self._storage, emit, stop, is_whole=is_whole))
        except (OSError, *DAMAGE) as error:
            raise SearchUnavailable(f"The vectors of --docs cannot be kept in the index: {error}.") from error
        finally:
            stop.set()

    async def _read(self, look_up: Callable[[Index], T]) -> T:
        if self._is_prepared:
            with suppress(*DAMAGE):
                return await asyncio.to_thread(self._read_built, look_up)
        return await self._update(lambda _: None, look_up)

    def _read_built(self, look_up: Callable[[Index], T]) -> T:
        with self._storage.transaction() as index:
            if not index.is_built():
                raise ValueError("the index was removed, or is being rebuilt")
            return look_up(index)

    async def _update(self, emit: EventSink, look_up: Callable[[Index], T]) -> T:
        async with self._updating:
            listing = await asyncio.to_thread(list_files, self._roots)
            update = Update(
                listing, self._clock(), self._max_chars, emit, threading.Event(), self._picture_seconds
            )
            try:
                found = await asyncio.to_thread(self._apply, update, look_up)
            except sqlite3.Error as error:
                raise SearchUnavailable(f"SQLite with FTS5 could not index --docs: {error}.") from error
            finally:
                update.stop.set()
        self._is_prepared = True
        return found

    def _apply(self, update: Update, look_up: Callable[[Index], T]) -> T:
        try:
            return update.apply(self._storage, look_up)
        except (OSError, sqlite3.Error) as error:
            why = reason(error) if isinstance(error, OSError) else error
            self._storage_warning = Warned(
                message=f"The index cannot be kept in {shown(self._folder)} ({why}), so it is built anew at"
                " each start; set SEARCH_AGENT_HOME to a folder that can be written."
            )
            self._storage = MemoryStorage()
            return update.apply(self._storage, look_up)
