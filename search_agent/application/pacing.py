"""The `Pace` of one process."""

import asyncio
import time


class Pacer:
    """Hands out start times that lie at least `interval` seconds apart for each key."""

    def __init__(self) -> None:
        self._next_start: dict[str, float] = {}

    async def wait(self, key: str, interval: float, burst: int = 1) -> None:
        now = time.monotonic()
        self._next_start = {name: start for name, start in self._next_start.items() if start > now}
        start = self._next_start.get(key, now)
        self._next_start[key] = start + interval
        await asyncio.sleep(start - now - (burst - 1) * interval)
