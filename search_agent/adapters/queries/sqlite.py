"""SQLite as the engine of queries, in a child process that has the one table and nothing else."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from search_agent.domain.queries.columns import Value
from search_agent.domain.queries.records import TABLE_NAME
from search_agent.domain.queries.selection import MOST_ROWS, QueryFailed, Selection
from search_agent.ports.errors import RunnerUnavailable

_GUEST = Path(__file__).with_name("guest.py")
_TIED = "Several rows tie for first place, and LIMIT 1 hides all but one. Keep all of them."


@dataclass
class SqliteEngine:
    seconds: float
    megabytes: int
    name: str = "sqlite"

    def select(self, sql: str, columns: Mapping[str, Sequence[Value]]) -> Selection:
        from search_agent.adapters.queries.syntax import ParsedQuery

        query = ParsedQuery(sql, list(columns), TABLE_NAME)
        needed = {name: columns[name] for name in query.read or list(columns)[:1]}
        size = len(next(iter(needed.values())))
        further = {"matched": (query.for_matching_rows(), size + 1), "leaders": (query.for_leaders(), 2)}
        further = {name: one for name, one in further.items() if one[0]}
        rows, *rest = self.run([(sql, MOST_ROWS + 1), *further.values()], needed)
        found, width = dict(zip(further, rest, strict=True)), len(query.origins)
        if len(leaders := found.get("leaders", [])) == 2:
            first, second = leaders
            if first[width:] == second[width:] and first != second:
                raise QueryFailed(_TIED)
        return Selection(
            rows=rows,
            origins=query.origins,
            read=query.read,
            constants=query.constants,
            conditions=query.conditions,
            matched=[int(row[0] or 0) - 1 for row in found["matched"]] if "matched" in found else None,
        )

    def run(
        self, queries: Sequence[tuple[str, int]], columns: Mapping[str, Sequence[Value]]
    ) -> list[list[list[Value]]]:
        """Each query comes with the number of rows to fetch. The guards do not rely on its being parsed."""
        job = {
            "queries": queries,
            "columns": columns,
            "bytes": self.megabytes * 10**6,
            "seconds": self.seconds,
        }
        try:
            ended = subprocess.run(
                [sys.executable, "-I", "-S", str(_GUEST)],
                input=json.dumps(job).encode(),
                capture_output=True,
                timeout=self.seconds,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise QueryFailed(f"It took more than {self.seconds:g} s (TUNING_QUERY_SECONDS).") from None
        except (OSError, subprocess.CalledProcessError) as error:
            raise RunnerUnavailable("The process that runs queries did not start, or crashed.") from error
        reply = json.loads(ended.stdout)
        if "error" in reply:
            raise QueryFailed(f"SQLite refused it: {reply['error'].rstrip('.')}.")
        return [[list(map(_value, row)) for row in rows] for rows in reply["results"]]


def _value(given: str | float | None) -> Value:
    return float(given) if isinstance(given, int) else given
