"""Many pieces of work, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


async def each_at_once(items: Iterable[Item], work: Callable[[Item], Awaitable[None]], limit: int) -> None:
    """Takes an item only when there is room to work on it. The first error stops the rest."""
    waiting = iter(items)

    async def worker() -> None:
        for item in waiting:
            await work(item)
            # Work that never waits would otherwise keep an interruption out.
            await asyncio.sleep(0)

    workers = [asyncio.create_task(worker()) for _ in range(limit)]
    try:
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
        await asyncio.wait(workers)
