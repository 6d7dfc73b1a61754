"""How a stored run finds a worker."""

from collections.abc import Mapping
from typing import Any, Protocol

from search_agent.ports.errors import SearchAgentError


class RunQueue(Protocol):
    """It may lose or repeat a message, and forget all that it knew: the store says what has been done.

    Its methods raise `QueueUnavailable`.
    """

    async def check(self) -> None: ...

    async def offer(self, run_id: str, options: Mapping[str, Any]) -> None:
        """Call for a worker, unless a recent call stands. Raises what a worker has refused it with."""
        ...

    async def accept(self, run_id: str) -> bool:
        """A worker answers the call. False if none stands."""
        ...

    async def refuse(self, run_id: str, error: SearchAgentError) -> None:
        """Another try would end the same."""
        ...

    async def withdraw(self, run_id: str) -> None:
        """Until it is offered again."""
        ...

    async def is_withdrawn(self, run_id: str) -> bool: ...
