"""What the run store needs of its database, given by an SQLite file that several processes may share."""

import hashlib
import re
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from search_agent.adapters.store import tables
from search_agent.ports.errors import StoreUnavailable

_BUSY_SECONDS = 10
# Long enough for another process's glance at a lock to be over.
_HOLD_SECONDS = 0.5
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PRAGMAS = (
    "synchronous = NORMAL",
    "foreign_keys = ON",
    # A deleted run may have been private.
    "secure_delete = ON",
    "journal_size_limit = 4000000",
)


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn = threading.RLock()
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=StaticPool)
        self._is_ready = False
        self._is_snapshot = False
        self._damage: str | None = None
        self._held: dict[str, BaseFileLock] = {}

    @property
    def exists(self) -> bool:
        with self._failing_clearly():
            return self._path.exists()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Connection]:
        with self._turn, self._failing_clearly():
            if writes and self._damage:
                raise self.damaged(self._damage)
            if not self._is_ready:
                self._make_ready()
            with self._begin(writes) as connection:
                yield connection

    def used_bytes(self, connection: Connection) -> int:
        size, pages, free = (
            connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
            for name in ("page_size", "page_count", "freelist_count")
        )
        return int(size * (pages - free))

    def hold(self, run_id: str) -> bool:
        """By a lock that the system frees when its process dies. False if the run is held already."""
        with self._failing_clearly():
            # Runs hold questions, and the text of private files.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = self._lock(run_id)
            try:
                lock.acquire(timeout=_HOLD_SECONDS)
            except Timeout:
                return False
        self._held[run_id] = lock
        return True

    def release(self, run_id: str) -> None:
        if lock := self._held.pop(run_id, None):
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()

    def held_among(self, run_ids: Collection[str]) -> set[str]:
        return set(filter(self._is_held, run_ids))

    def _is_held(self, run_id: str) -> bool:
        lock = self._lock(run_id)
        try:
            if Path(lock.lock_file).exists():
                lock.acquire(blocking=False)
                lock.release()
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def damaged(self, how: str) -> StoreUnavailable:
        """Nothing more is written to it."""
        self._damage = how
        return self._unavailable(f"is damaged ({how}) and is left as it is; move it away to start a new one")

    def close(self) -> None:
        with self._turn:
            for run_id in list(self._held):
                self.release(run_id)
            self._engine.dispose()

    def _make_ready(self) -> None:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._path.exists():
            self._path.touch(mode=0o600)
        if self._read_format() != tables.FORMAT_VERSION:
            # SQLite does not wait for another process when it changes its journal's mode.
            with FileLock(self._path.with_suffix(".lock"), timeout=_BUSY_SECONDS):
                if not self._read_format():
                    with self._engine.connect() as connection:
                        connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
                        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                with self._begin(writes=True) as connection:
                    tables.migrate(connection)
        self._is_ready = True

    def _read_format(self) -> int:
        try:
            with self._begin(writes=False) as connection:
                return tables.format_of(connection)
        except DBAPIError as error:
            # Even a reader makes files beside the store. Where it cannot, nobody is writing either.
            has_log = self._path.with_name(f"{self._path.name}-wal").exists()
            is_shut_out = _code_of(error) in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
            if self._is_snapshot or has_log or not is_shut_out:
                raise
        self._is_snapshot = True
        self._engine.dispose()
        return self._read_format()

    def _connect(self) -> sqlite3.Connection:
        # SQLite takes no host, so a Windows share's server must be part of the path.
        uri = re.sub(r"^file://(?!/)", "file:////", self._path.as_uri())
        address = f"{uri}?{'mode=ro&immutable=1' if self._is_snapshot else 'mode=rw'}"
        connection = sqlite3.connect(
            address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _begin(self, writes: bool) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            # A transaction that read first could not wait for its turn to write.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection

    def _lock(self, run_id: str) -> BaseFileLock:
        name = hashlib.sha256(run_id.encode()).hexdigest()[:16]
        return FileLock(self._path.with_name(f"run-{name}.lock"), thread_local=False)

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except tables.WrongFormat as error:
            raise self._unavailable(str(error)) from None
        except (DBAPIError, OSError) as error:
            cause = error.strerror or "it is busy" if isinstance(error, OSError) else str(error.orig)
            if _code_of(error) in _DAMAGE or cause.startswith("no such "):
                raise self.damaged(cause) from None
            advice = "set SEARCH_AGENT_HOME to a folder that can be written, and has room"
            is_busy = isinstance(error, Timeout) or _code_of(error) == sqlite3.SQLITE_BUSY
            raise self._unavailable(
                "is locked by another program" if is_busy else f"cannot be used ({cause}); {advice}"
            ) from None

    def _unavailable(self, problem: str) -> StoreUnavailable:
        return StoreUnavailable(f"The run store {self._path} {problem}.")


def _code_of(error: Exception) -> int:
    return int(getattr(getattr(error, "orig", None), "sqlite_errorcode", 0)) & 0xFF
