"""Opens the run store on first need, and in whichever thread needs it: SQLAlchemy is slow to import."""

import asyncio
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from search_agent.ports.runs import RunStore

if TYPE_CHECKING:
    from search_agent.adapters.store.sqlite_file import SqliteFile


class RunFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._opening = threading.Lock()
        self._database: SqliteFile | None = None

    def __call__(self) -> RunStore:
        with self._opening:
            from search_agent.adapters.store.sql_runs import SqlRunStore
            from search_agent.adapters.store.sqlite_file import SqliteFile

            self._database = self._database or SqliteFile(self._path)
            return SqlRunStore(self._database)

    async def aclose(self) -> None:
        if self._database:
            await asyncio.to_thread(self._database.close)
