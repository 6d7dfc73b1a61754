"""The first, cheap ordering of all the passages of the pages that were read."""

from collections.abc import Sequence
from typing import Protocol

from search_agent.domain.runs.events import EventSink


class Ranker(Protocol):
    async def score(self, query: str, texts: Sequence[str], language: str) -> Sequence[float]:
        """One score for each text: higher is better, and 0 means that it has nothing to do with the query."""
        ...


class MeaningRanker(Ranker, Protocol):
    """A ranker that needs no shared word, and is slow on a text that it has not been prepared for."""

    async def prepare(self, emit: EventSink) -> None:
        """Raises `ModelUnavailable`."""
        ...

    def knows_any(self, texts: Sequence[str]) -> bool: ...
