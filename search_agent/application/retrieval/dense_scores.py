"""The dense ranker within one run: loaded on first need, and done without if it cannot be had."""

import hashlib
import json
from collections.abc import Sequence

from search_agent.application.runtime.run import Run
from search_agent.ports.errors import ModelUnavailable
from search_agent.ports.ranking import MeaningRanker


class DenseScores:
    """They depend on how much has been embedded, so the journal keeps them for a run that is resumed."""

    def __init__(self, ranker: MeaningRanker, run: Run) -> None:
        self._ranker = ranker
        self._run = run
        self._known: dict[str, str] = {}

    async def of(
        self, query: str, texts: Sequence[str], language: str, *, is_needed: bool
    ) -> list[float] | None:
        """Unless they are needed, there are none for texts that would all have to be embedded first."""
        digest = hashlib.sha256(json.dumps([query, is_needed, *texts]).encode()).hexdigest()
        request = {"dense_scores": digest}
        noted = self._known.get(digest) or await self._run.calls.recall(request, 0)
        if not noted:
            is_worth_it = is_needed or self._ranker.knows_any(texts)
            noted = json.dumps(await self._above_zero(query, texts, language) if is_worth_it else None)
            await self._run.calls.remember(request, noted, 0)
        self._known[digest] = noted
        scores = json.loads(noted)
        return None if scores is None else [scores.get(str(at), 0.0) for at in range(len(texts))]

    async def _above_zero(self, query: str, texts: Sequence[str], language: str) -> dict[int, float] | None:
        try:
            await self._ranker.prepare(self._run.reporter.emit)
            scores = await self._ranker.score(query, texts, language)
        except ModelUnavailable as error:
            self._run.reporter.warn(str(error))
            return None
        return {at: round(score, 4) for at, score in enumerate(scores) if score}
