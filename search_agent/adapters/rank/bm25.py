"""Okapi BM25, with the passages at hand as its collection."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from search_agent.domain.text.terms import terms

# Passages are short and alike in length, so neither repetition nor length should count for much.
_SATURATION = 0.9
_LENGTH_WEIGHT = 0.4


class Bm25Ranker:
    async def score(self, query: str, texts: Sequence[str], language: str) -> Sequence[float]:
        return await asyncio.to_thread(_scores, query, texts, language)


def _scores(query: str, texts: Sequence[str], language: str) -> list[float]:
    asked = dict.fromkeys(terms(query, language))
    documents = [terms(text, language) for text in texts]
    mean_length = sum(map(len, documents)) / max(len(documents), 1) or 1
    matches = [list(filter(asked.__contains__, document)) for document in documents]
    holders = Counter(chain.from_iterable(map(set, matches)))
    rarity = {
        term: math.log(1 + (len(texts) - holders[term] + 0.5) / (holders[term] + 0.5)) for term in asked
    }

    def score(found: list[str], length: int) -> float:
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / mean_length)
        counts = ((term, found.count(term)) for term in asked if term in found)
        return sum(rarity[term] * count / (count + damping) for term, count in counts)

    return [
        score(found, len(whole)) if found else 0.0 for found, whole in zip(matches, documents, strict=True)
    ]
