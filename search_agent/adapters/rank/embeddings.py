"""The embedding model of a process, and the vectors of the indexed files that were lately read."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from search_agent.domain.runs.events import EventSink
from search_agent.ports.errors import ModelUnavailable

if TYPE_CHECKING:
    from search_agent.adapters.encoders.embedder import Embedder
    from search_agent.adapters.encoders.library import ModelLibrary

KEY_BYTES = 8

# A hub that is out of reach would otherwise cost every question a timeout.
_REST_SECONDS = 600
_MOST_HELD = 100_000


def key_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=KEY_BYTES).digest()


class Embeddings:
    """Every method blocks."""

    def __init__(self, library: ModelLibrary, name: str) -> None:
        self.name = name
        self._library = library
        self._model: Embedder | None = None
        self._failure = 0.0, ""
        self._held: dict[bytes, bytes] = {}

    @property
    def is_here(self) -> bool:
        return bool(self._model) or self._library.has(self.name)

    def model(self, emit: EventSink = lambda _: None) -> Embedder:
        """Raises `ModelUnavailable`, and then does so at once for a while."""
        if not self._model and time.monotonic() >= self._failure[0]:
            try:
                self._model = self._library.embedder(self.name, emit)
            except ModelUnavailable as error:
                message = f"Passages are found by their words alone (DENSE_MODEL=none chooses that). {error}"
                self._failure = time.monotonic() + _REST_SECONDS, message
        if not self._model:
            raise ModelUnavailable(self._failure[1])
        return self._model

    def hold(self, vectors: Mapping[bytes, bytes]) -> None:
        """Keep an index's vectors at hand, each under the key of its text."""
        if len(self._held) > _MOST_HELD:
            self._held = {}
        self._held.update(vectors)

    def held(self, text: str) -> bytes | None:
        return self._held.get(key_of(text)) if self._held else None
