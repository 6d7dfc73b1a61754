"""Ranks by meaning, in any language, with a model of sentence embeddings."""

from collections.abc import Sequence

from search_agent.adapters.rank.embeddings import Embeddings
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.retrieval.fusion import fuse_scores
from search_agent.domain.runs.events import EventSink
from search_agent.domain.tuning import Tuning


class DenseRanker:
    """Of the texts that no index has a vector for, it embeds only those whose words are nearest."""

    def __init__(self, embeddings: Embeddings, tuning: Tuning) -> None:
        self._embeddings = embeddings
        self._tuning = tuning

    async def prepare(self, emit: EventSink) -> None:
        await run_detached(lambda: self._embeddings.model(emit))

    def knows_any(self, texts: Sequence[str]) -> bool:
        return any(map(self._embeddings.held, texts))

    async def score(self, query: str, texts: Sequence[str], language: str) -> Sequence[float]:
        return await run_detached(lambda: self._scores(query, texts)) if texts else []

    def _scores(self, question: str, texts: Sequence[str]) -> list[float]:
        model = self._embeddings.model()
        by_words = model.word_matches(question, texts)
        vectors = {at: vector for at, text in enumerate(texts) if (vector := self._embeddings.held(text))}
        lacking = sorted((at for at in range(len(texts)) if at not in vectors), key=lambda at: -by_words[at])
        vectors |= {at: model.embed(texts[at]) for at in lacking[: self._tuning.dense_passages]}
        by_meaning = [0.0] * len(texts)
        similarities = model.similarities(question, b"".join(vectors.values())).tolist()
        for at, similarity in zip(vectors, similarities, strict=True):
            by_meaning[at] = similarity * (similarity >= self._tuning.least_similarity)
        # Some word is near in any text, so words alone admit none.
        admitted = [score * bool(similar) for score, similar in zip(by_words, by_meaning, strict=True)]
        return fuse_scores(by_meaning, admitted)
