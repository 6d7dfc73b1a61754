"""What the run store needs of its database, given by a PostgreSQL that many machines may share."""

import hashlib
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from search_agent.adapters.store import tables
from search_agent.domain.text.inert import one_line
from search_agent.ports.errors import StoreUnavailable

_WRITERS_TURN = 0x5EA2C4
_CONNECTION: dict[str, Any] = {
    "connect_timeout": 5,
    "tcp_user_timeout": 30_000,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
}
# A machine that vanishes, or a process that freezes, gives up its runs and its turn within half a minute.
_SESSION = """
SET search_path = search_agent; SET lock_timeout = '60s'; SET idle_in_transaction_session_timeout = '30s';
SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3
"""
# A table's files do not shrink when rows go, so the size of the bodies is counted as they come and go.
_COUNTER = """
CREATE TABLE store_size AS SELECT 0::bigint AS bytes;
CREATE FUNCTION count_bytes() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE store_size
    SET bytes = bytes + TG_ARGV[0]::int * (SELECT coalesce(sum(length(body)), 0) FROM changed);
    RETURN NULL;
END $$
"""
_TRIGGERS = """
CREATE TRIGGER added AFTER INSERT ON {0} REFERENCING NEW TABLE changed EXECUTE FUNCTION count_bytes(1);
CREATE TRIGGER removed AFTER DELETE ON {0} REFERENCING OLD TABLE changed EXECUTE FUNCTION count_bytes('-1')
"""
_HELD = """
SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


class Postgres:
    """Its tables are in the schema `search_agent`."""

    exists = True

    def __init__(self, url: str) -> None:
        self._url = url.replace("postgresql+psycopg://", "postgresql://", 1)
        self._engine = create_engine(
            "postgresql+psycopg://", creator=self._connect, pool_size=2, max_overflow=2, pool_pre_ping=True
        )
        self._readying, self._holding = threading.Lock(), threading.Lock()
        self._is_ready = False
        self._keeper: psycopg.Connection[Any] | None = None
        self._held: set[str] = set()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Connection]:
        with self._failing_clearly():
            with self._readying:
                if not self._is_ready:
                    self._make_ready()
            with self._begin(writes) as connection:
                yield connection

    def used_bytes(self, connection: Connection) -> int:
        return int(connection.exec_driver_sql("SELECT bytes FROM store_size").scalar_one())

    def hold(self, run_id: str) -> bool:
        """By a lock that the server frees when this process's connection ends."""
        with self._holding, self._failing_clearly():
            if run_id in self._held or not self._ask("SELECT pg_try_advisory_lock(%s)", _key(run_id))[0]:
                return False
            self._held.add(run_id)
            return True

    def release(self, run_id: str) -> None:
        with self._holding, suppress(psycopg.Error):
            if run_id in self._held:
                self._held.remove(run_id)
                self._ask("SELECT pg_advisory_unlock(%s)", _key(run_id))

    def held_among(self, run_ids: Collection[str]) -> set[str]:
        with self._holding, self._failing_clearly():
            keys = set(self._ask(_HELD)) if run_ids else set()
        return {run_id for run_id in run_ids if _key(run_id) in keys}

    def damaged(self, how: str) -> StoreUnavailable:
        return _unavailable(f"is damaged ({how}) and is left as it is")

    def close(self) -> None:
        with self._holding:
            if self._keeper:
                self._keeper.close()
            self._keeper, self._held = None, set()
        self._engine.dispose()

    def _ask(self, query: str, *values: int) -> list[Any]:
        """On the connection that holds the locks. A new one takes them again."""
        if self._keeper:
            with suppress(psycopg.OperationalError):
                return [value for (value,) in self._keeper.execute(query, values or None)]
            self._keeper.close()
        self._keeper = self._connect()
        self._keeper.autocommit = True
        for run_id in self._held:
            self._keeper.execute("SELECT pg_try_advisory_lock(%s)", [_key(run_id)])
        return [value for (value,) in self._keeper.execute(query, values or None)]

    def _connect(self) -> psycopg.Connection[Any]:
        try:
            given: dict[str, Any] = conninfo_to_dict(self._url)
        except psycopg.Error:
            # Its message would repeat the password.
            raise _unavailable("has an address that cannot be read") from None
        connection = psycopg.connect(**(_CONNECTION | given))
        connection.execute(_SESSION)
        connection.commit()
        return connection

    def _make_ready(self) -> None:
        with self._begin(writes=True) as connection:
            if not connection.exec_driver_sql("SELECT to_regnamespace('search_agent')").scalar():
                connection.exec_driver_sql("CREATE SCHEMA search_agent")
            connection.dialect.default_schema_name = "search_agent"
            is_new = not tables.format_of(connection)
            tables.migrate(connection)
            if is_new:
                connection.exec_driver_sql(_COUNTER)
                for table in (tables.parts, tables.calls, tables.events, tables.texts):
                    connection.exec_driver_sql(_TRIGGERS.format(table.name))
        self._is_ready = True

    @contextmanager
    def _begin(self, writes: bool) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql(
                f"SELECT pg_advisory_xact_lock({_WRITERS_TURN})"
                if writes
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
            )
            yield connection

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except tables.WrongFormat as error:
            raise _unavailable(str(error)) from None
        except (DBAPIError, PoolTimeout, psycopg.Error) as error:
            cause = one_line(str(getattr(error, "orig", error)).partition("\n")[0])
            raise _unavailable(f"cannot be used ({cause})") from None


def _key(run_id: str) -> int:
    return int.from_bytes(hashlib.sha256(run_id.encode()).digest()[:8]) >> 1


def _unavailable(problem: str) -> StoreUnavailable:
    return StoreUnavailable(f"The run store at CLUSTER_DATABASE_URL {problem}.")
