"""What an engine gives for a query: its rows, and what the query does, as far as code can tell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from search_agent.domain.queries.columns import Value

Operation = Literal["cell", "sum", "mean", "median", "largest", "smallest", "count", "distinct", "other"]

MOST_ROWS = 50
"""Of a result."""


class QueryFailed(Exception):
    """The query is wrong, forbidden, or past a limit. The message can be sent back to its writer."""


class Condition(NamedTuple):
    column: str
    relation: str
    values: tuple[str, ...]
    """A month of any year is "--03". There are none if the relation is max or min."""


class Origin(NamedTuple):
    """Of one column of a result."""

    operation: Operation
    column: str = ""
    """The table's column whose unit it has, if there is one."""
    is_figure: bool = True
    """False for a part of a date."""
    is_percentage: bool = False
    condition: Condition | None = None
    """One that holds for this column alone."""


@dataclass(frozen=True, kw_only=True)
class Selection:
    rows: Sequence[Sequence[Value]]
    """One more than `MOST_ROWS` at most."""
    origins: Sequence[Origin]
    read: Sequence[str]
    """The columns that the query names."""
    constants: Sequence[float] = ()
    """The numbers that it brings into its result by itself."""
    conditions: Sequence[Condition | None] = ()
    """None for one that has no plain form."""
    matched: Sequence[int] | None = None
    """The rows, from 0, that meet its conditions. None if it is too involved to tell."""


Select = Callable[[str, Mapping[str, Sequence[Value]]], Selection]
"""Runs a query over these columns. Raises `QueryFailed`."""
