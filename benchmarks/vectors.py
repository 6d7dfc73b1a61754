"""A search by meaning among 100,000 pages with random vectors: python -m benchmarks.vectors MODELS_FOLDER"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.measuring import spread, tell
from search_agent.adapters.encoders.library import ModelLibrary
from search_agent.adapters.rank.embeddings import KEY_BYTES, Embeddings
from search_agent.adapters.search.docs.entries import Chunk, IndexEntry
from search_agent.adapters.search.docs.index import FileVectors, Index, Unembedded
from search_agent.adapters.search.docs.scores import find_hits
from search_agent.adapters.search.docs.storage import DiskStorage
from search_agent.adapters.search.docs.vectors import Vectors
from search_agent.config.settings import Settings
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.sources.pages import Page
from search_agent.domain.tuning import Tuning
from search_agent.ports.clock import system_clock

_PAGES = 100_000
_PASSAGES_A_PAGE = 6
_SOUGHT = "The tenant pays 900 pounds a month."


def fill(index: Index, embeddings: Embeddings) -> None:
    chance, sought = np.random.default_rng(1), embeddings.model().embed(_SOUGHT)
    for number in range(_PAGES):
        text = _SOUGHT if number == _PAGES // 2 else f"Page {number}"
        page = Page(url=f"file:///{number}", text=text, fetched_at=system_clock())
        index.put(page.url, "1", IndexEntry(page, "en", "", [Chunk(0, len(text), "", text)], False, ""))
        # About as long as a real vector.
        noise = chance.integers(-11, 12, _PASSAGES_A_PAGE * len(sought), np.int8).tobytes()
        vectors = sought * _PASSAGES_A_PAGE if text == _SOUGHT else noise
        stored = FileVectors(bytes(KEY_BYTES * _PASSAGES_A_PAGE), bytes(4 * _PASSAGES_A_PAGE), vectors)
        index.put_vectors(Unembedded(page.url, "1", len(text)), embeddings.name, stored)


def main() -> None:
    embeddings = Embeddings(ModelLibrary(Path(sys.argv[1])), Settings.model_fields["dense_model"].default)
    with tempfile.TemporaryDirectory() as folder:
        storage = DiskStorage(path := Path(folder, "index.sqlite"))
        storage.reset()
        with storage.transaction() as index:
            fill(index, embeddings)
        tell(f"The index, with {_PAGES * _PASSAGES_A_PAGE:,} vectors", f"{path.stat().st_size / 1e6:.0f} MB")
        seconds = []
        for text in ("How much is the rent?", "¿Cuánto es el alquiler?", "Сколько стоит аренда?"):
            started = time.process_time()
            with storage.transaction() as index:
                hits = find_hits(index, SearchQuery(text=text), Vectors(embeddings, Tuning()))
            seconds.append(time.process_time() - started)
            assert hits[0].snippet == _SOUGHT
        tell("A search, in processor time", spread(seconds))


if __name__ == "__main__":
    main()
