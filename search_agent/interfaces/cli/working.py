"""One piece of work on an agent, which is then closed."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from search_agent.agent import SearchAgent

Done = TypeVar("Done")


def do(agent: SearchAgent, work: Callable[[SearchAgent], Awaitable[Done]]) -> Done:
    async def once() -> Done:
        async with agent:
            return await work(agent)

    return asyncio.run(once())
