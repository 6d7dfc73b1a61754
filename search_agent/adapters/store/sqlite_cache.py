"""The cache as one SQLite file that several processes may share."""

import asyncio
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from search_agent.ports.errors import ServiceError

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, stored REAL, expires REAL, value BLOB);
CREATE INDEX IF NOT EXISTS replies_by_expiry ON replies (expires);
"""


class SqliteCache:
    def __init__(self, path: Path, now: Callable[[], float] = time.time) -> None:
        self._path = path
        self._now = now
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    async def get(self, key: str, max_age: float) -> str | None:
        now = self._now()
        query = "SELECT value FROM replies WHERE key = ? AND stored >= ? AND expires > ?"
        row = await asyncio.to_thread(self._execute, query, (key, now - max_age, now))
        try:
            return zlib.decompress(row[0]).decode() if row else None
        except (zlib.error, TypeError, UnicodeDecodeError):
            return None

    async def put(self, key: str, value: str, lifetime: float) -> None:
        def write() -> None:
            now = self._now()
            row = key, now, now + lifetime, zlib.compress(value.encode(), 1)
            self._execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", row)

        await asyncio.to_thread(write)

    async def aclose(self) -> None:
        await asyncio.to_thread(self._close)

    def _execute(self, statement: str, parameters: Sequence[object]) -> Any:
        try:
            with self._lock:
                self._connection = self._connection or self._open()
                return self._connection.execute(statement, parameters).fetchone()
        except (sqlite3.Error, OSError) as error:
            raise ServiceError(
                f"The cache {self._path} cannot be used ({error}); delete it or set SEARCH_AGENT_HOME."
            ) from error

    def _open(self) -> sqlite3.Connection:
        # It holds questions and quotes from private files.
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._path.exists():
            self._path.touch(mode=0o600)
        connection = sqlite3.connect(self._path, timeout=5, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript(_SCHEMA)
            connection.execute("DELETE FROM replies WHERE expires <= ?", (self._now(),))
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None
