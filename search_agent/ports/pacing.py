"""Spacing between calls to one service or host."""

from typing import Protocol


class Pace(Protocol):
    async def wait(self, key: str, interval: float, burst: int = 1) -> None:
        """For a turn. Turns lie `interval` seconds apart; after a rest, `burst` come at once."""
        ...
