"""Runs in a process of its own, with nothing but the standard library: a table and queries in, rows out.

SQLite's limit on memory holds for a whole process, and only a process can be stopped inside a function.
"""

import json
import math
import sqlite3
import sys
from contextlib import suppress
from typing import Any

# Each gives the same result at any time, and none touches a file.
_FUNCTIONS = """
    abs avg coalesce count cume_dist date datetime dense_rank first_value glob group_concat ifnull iif instr
    julianday lag last_value lead length like lower ltrim max median min nth_value ntile nullif percent_rank
    rank replace round row_number rtrim sqrt strftime substr substring sum time total trim typeof upper
    """
_LONGEST_VALUE = 100_000
_LONGEST_CELL = 2000
_MOST_VALUES = 3_000_000


class _Median:
    def __init__(self) -> None:
        self._values: list[float] = []

    def step(self, value: float | None) -> None:
        # This list is outside SQLite's limit on memory.
        if len(self._values) == _MOST_VALUES:
            raise ValueError("too many values")
        if value is not None:
            self._values.append(float(value))

    def finalize(self) -> Any:
        values = sorted(self._values)
        return (values[len(values) // 2] + values[~(len(values) // 2)]) / 2 if values else None


def _authorize(action: int, table: str | None, name: str | None, *_: str | None) -> int:
    is_allowed = (
        action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        or (action == sqlite3.SQLITE_READ and not (table or "").lower().startswith(("sqlite_", "pragma_")))
        or (action == sqlite3.SQLITE_FUNCTION and name in _FUNCTIONS.split())
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def _loaded(job: dict[str, Any]) -> sqlite3.Connection:
    database, columns = sqlite3.connect(":memory:"), job["columns"]
    database.execute(f"PRAGMA hard_heap_limit = {int(job['bytes'])}")
    database.execute("PRAGMA temp_store = MEMORY")
    # As REAL, so that 7 / 2 is not 3, and '7' equals 7.
    kinds = ("REAL" if float in map(type, values) else "TEXT COLLATE NOCASE" for values in columns.values())
    names = (name.replace('"', '""') for name in columns)
    declared = ", ".join(f'"{name}" {kind}' for name, kind in zip(names, kinds, strict=True))
    database.execute(f"CREATE TABLE t ({declared})")
    rows = zip(*columns.values(), strict=True)
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})", rows)
    database.commit()
    # Not every build has these.
    database.create_aggregate("median", 1, _Median)
    database.create_function("sqrt", 1, lambda value: value and math.sqrt(value), deterministic=True)
    database.execute("PRAGMA query_only = ON")
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    longest = max((len(one) for values in columns.values() for one in values if type(one) is str), default=0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE + 4 * longest)
    database.set_authorizer(_authorize)
    return database


def _plain(value: object) -> object:
    if isinstance(value, bytes) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("its result is neither text nor a finite number")
    if isinstance(value, str) and len(value) > _LONGEST_CELL:
        return f"{value[:_LONGEST_CELL]}…"
    return value


def _limit_process(job: dict[str, Any]) -> None:
    """It also ends a process whose parent was killed."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(job["seconds"]) + 1,) * 2)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def answer(job: dict[str, Any]) -> dict[str, Any]:
    try:
        database = _loaded(job)
        fetched = (database.execute(sql).fetchmany(most) for sql, most in job["queries"])
        return {"results": [[list(map(_plain, row)) for row in rows] for rows in fetched]}
    except MemoryError:
        return {"error": f"it needs more than {job['bytes'] // 10**6} MB of memory (TUNING_QUERY_MEGABYTES)"}
    except (sqlite3.Error, ValueError) as error:
        return {"error": str(error)}


if __name__ == "__main__":
    _job = json.load(sys.stdin.buffer)
    _limit_process(_job)
    json.dump(answer(_job), sys.stdout)
