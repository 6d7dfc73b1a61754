"""Where work that only computes is done, so that the event loop stays free."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

Done = TypeVar("Done")


class Offload(Protocol):
    """`asyncio.to_thread` is one. The work may go to another process, so it and its result must pickle."""

    def __call__(self, work: Callable[[], Done], /) -> Awaitable[Done]: ...
