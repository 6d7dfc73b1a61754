"""The engine that runs a query over a table."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from search_agent.domain.queries.columns import Value
from search_agent.domain.queries.selection import Selection


class QueryEngine(Protocol):
    name: str

    def select(self, sql: str, columns: Mapping[str, Sequence[Value]]) -> Selection:
        """Blocks. The query can only read these columns, within a deadline and a cap on memory.

        Raises `QueryFailed`, or `RunnerUnavailable` if the engine itself does not work.
        """
        ...
