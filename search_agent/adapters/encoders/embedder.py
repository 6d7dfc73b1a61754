"""What a model of sentence embeddings makes of a text: one vector, slowly, or one for each word, at once."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from search_agent.adapters.encoders.encoder import Encoder
from search_agent.adapters.encoders.weights import Floats

# Such models are trained on no more.
_EMBEDDED_TOKENS = 126
_LEVELS = 127
_REMEMBERED_TEXTS = 4096
# Unrelated words are about this alike.
_CHANCE_SIMILARITY = 0.15
_ROWS_AT_ONCE = 16_384


class Embedder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.embed = lru_cache(maxsize=_REMEMBERED_TEXTS)(self._embed)
        self.near_words = lru_cache(maxsize=16)(self._near_words)

    def _embed(self, text: str) -> bytes:
        """The mean over its tokens at unit length, with a byte for each dimension."""
        vector = self._encoder.logits(self._encoder.tokenizer.single(text, _EMBEDDED_TOKENS)).mean(axis=0)
        return np.rint(_unit(vector) * _LEVELS).astype(np.int8).tobytes()

    def similarities(self, query: str, vectors: bytes) -> Floats:
        """The cosine of the query with each of the vectors, which stand one after another."""
        asked = np.frombuffer(self.embed(query), np.int8).astype(np.float32) / _LEVELS**2
        return np.asarray(np.frombuffer(vectors, np.int8).reshape(-1, len(asked)) @ asked)

    def word_matches(self, query: str, texts: Sequence[str]) -> list[float]:
        """For each token of the query, how near a text's nearest token is; rare ones count for more.

        It needs only the model's first layer, and is some hundred times faster than `embed`. It knows
        translations and close synonyms, but no paraphrase.
        """
        encode = self._encoder.tokenizer.encode
        tokens = [encode(text) or [0] for text in texts]
        distinct, places = np.unique(np.concatenate(tokens), return_inverse=True)
        starts = np.cumsum([0, *map(len, tokens[:-1])])
        asked = self._word_vectors(list(dict.fromkeys(encode(query)))[:_EMBEDDED_TOKENS])
        scores = np.zeros(len(texts))
        for nearness in (asked @ self._word_vectors(distinct.tolist()).T - _CHANCE_SIMILARITY).clip(0):
            best = np.maximum.reduceat(nearness[places], starts) / (1 - _CHANCE_SIMILARITY)
            best /= np.sqrt(best.max()) or 1
            scores += best * np.log(1 + len(texts) / (best.sum() + 0.5))
        return list(map(float, scores))

    def _near_words(self, text: str, count: int) -> list[list[str]]:
        """For each token of the text, the words of any language that are nearest to it, the nearest first."""
        tokenizer, size = self._encoder.tokenizer, self._encoder.config.vocab_size
        asked = self._word_vectors(list(dict.fromkeys(tokenizer.encode(text)))[:_EMBEDDED_TOKENS])
        parts = (slice(first, first + _ROWS_AT_ONCE) for first in range(0, size, _ROWS_AT_ONCE))
        nearness = np.hstack([asked @ self._word_vectors(part).T for part in parts])
        nearest = (sorted(row.argpartition(-count)[-count:], key=(-row).item) for row in nearness)
        return [[tokenizer.decode(int(token)) for token in tokens] for tokens in nearest]

    def _word_vectors(self, tokens: Sequence[int] | slice) -> Floats:
        return _unit(self._encoder.word_vectors(tokens) - self._mean_word)

    @cached_property
    def _mean_word(self) -> Floats:
        return np.asarray(self._encoder.word_vectors(slice(None, None, 25)).mean(0))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 1e-9))
