"""Embeds the passages of an index's files, and finds the files that are nearest to a query in meaning."""

import threading
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from search_agent.adapters.rank.embeddings import KEY_BYTES, Embeddings, key_of
from search_agent.adapters.search.docs.index import ChunkMatch, FileVectors, Index, Unembedded
from search_agent.adapters.search.docs.storage import Storage
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.runs.events import EventSink, Progressed, Warned
from search_agent.domain.sources.passages import cut_passages
from search_agent.domain.text.terms import keywords, terms
from search_agent.domain.tuning import Tuning

_TASK = "Embedding documents"
_UNFINISHED = "not embedded yet, so a passage in other words than the question's may be missed"
_REMEDY = "; `search-agent index` with the same --docs does the rest"
_MOST_TURNS = 3
_START_BYTES = 4
_SECONDS_A_REPORT = 15
_NEAR_WORDS = 40
_USED_WORDS = 3
_GUESSED_CHUNKS = 300


@dataclass(frozen=True)
class Vectors:
    embeddings: Embeddings
    tuning: Tuning
    is_upload: bool = False

    def fill(self, storage: Storage, emit: EventSink, stop: threading.Event, *, is_whole: bool) -> None:
        """Embed all files, or those that a question can wait for."""
        with storage.transaction() as index:
            lacking, files = index.unembedded(self.embeddings.name), index.readable_files()
        if due := lacking if is_whole else self._due(lacking):
            self._embed(due, storage, emit, stop)
        elif not self.embeddings.is_here:
            # A search has no way to tell of a download.
            self.embeddings.model(emit)
        if left := len(lacking) - len(due):
            some = f"{left:,} of {files:,} files {'are' if left > 1 else 'is'}"
            remedy = "" if self.is_upload else _REMEDY
            emit(Warned(message=f"{some if files > 1 else 'The file is'} {_UNFINISHED}{remedy}."))

    def _due(self, lacking: Sequence[Unembedded]) -> Sequence[Unembedded]:
        """The smallest, if a few questions can finish them. A sliver of a large folder is worth no wait."""
        room = self.tuning.dense_index_chars
        small = [file for file in lacking if file.chars <= room]
        totals = list(accumulate(file.chars for file in small))
        return small[: bisect_right(totals, room)] if totals and totals[-1] <= _MOST_TURNS * room else []

    def _embed(
        self, files: Sequence[Unembedded], storage: Storage, emit: EventSink, stop: threading.Event
    ) -> None:
        """Each file is kept when it is done, and other runs may use and update the index meanwhile."""
        model = self.embeddings.model(emit)
        progress = _Progress(files, emit)
        for file in files:
            with storage.transaction() as index:
                page = index.page(file.url)
            keys, starts, vectors = bytearray(), bytearray(), bytearray()
            for passage in cut_passages(page, self.tuning.passage_tokens) if page else ():
                if stop.is_set():
                    return
                keys += key_of(text := passage.searched_text)
                starts += passage.start.to_bytes(_START_BYTES)
                vectors += model.embed(text)
                progress.advance(passage.start)
            with storage.sole_writer(while_waiting=lambda: None), storage.transaction() as index:
                index.put_vectors(
                    file, self.embeddings.name, FileVectors(*map(bytes, (keys, starts, vectors)))
                )
            progress.finish(file)

    def offer(self, index: Index, url: str) -> None:
        """Spare the ranker of passages the work that the index has done."""
        if stored := index.vectors_of(url, self.embeddings.name):
            keys = list(_pieces(stored.keys, KEY_BYTES))
            vectors = _pieces(stored.vectors, len(stored.vectors) // len(keys))
            self.embeddings.hold(dict(zip(keys, vectors, strict=True)))

    def nearest(self, index: Index, query: SearchQuery) -> list[ChunkMatch]:
        """Of each embedded file that has one, the chunk with the passage that is near enough; best first."""
        found = []
        for file, starts, vectors in index.vectors(self.embeddings.name):
            similarities = self.embeddings.model().similarities(query.text, vectors)
            at = int(similarities.argmax())
            if (similarity := float(similarities[at])) >= self.tuning.least_similarity:
                start = int.from_bytes(starts[at * _START_BYTES : (at + 1) * _START_BYTES])
                found.append(ChunkMatch(file, start, similarity))
        best = sorted(found, key=lambda match: -match.score)[: query.limit]
        return list(filter(None, map(index.chunk_around, best)))

    def guessed(self, index: Index, query: SearchQuery) -> list[ChunkMatch]:
        """For files that are not embedded yet: chunks with translations or synonyms of the query's words."""
        model, languages = self.embeddings.model(), index.languages()
        phrases = terms(query.text, query.language)
        for words in model.near_words(" ".join(keywords(query.text, query.language)), _NEAR_WORDS):
            stems = dict.fromkeys(term for word in words for code in languages for term in terms(word, code))
            phrases += [term for term in stems if len(term) > 2 and index.holds(term)][:_USED_WORDS]
        if not (chunks := index.matches(dict.fromkeys(phrases), _GUESSED_CHUNKS) if phrases else []):
            return []
        scores = model.word_matches(query.text, index.texts(chunks))
        rescored = (chunk._replace(score=score) for chunk, score in zip(chunks, scores, strict=True))
        return sorted(rescored, key=lambda match: -match.score)


class _Progress:
    """In hundredths of the text, with the time that is left once that can be told."""

    def __init__(self, files: Sequence[Unembedded], emit: EventSink) -> None:
        self._total, self._before = sum(file.chars for file in files), 0
        self._emit = emit
        self._started = self._reported = time.monotonic()
        self._report(0)

    def advance(self, within_file: int) -> None:
        now, done = time.monotonic(), self._before + within_file
        if done and now - self._reported >= _SECONDS_A_REPORT:
            self._reported = now
            self._report(done, (now - self._started) / done * (self._total - done))

    def finish(self, file: Unembedded) -> None:
        self._before += file.chars
        if self._before == self._total:
            self._report(self._total)

    def _report(self, done: int, seconds_left: float | None = None) -> None:
        percent = 100 * done // max(self._total, 1)
        self._emit(Progressed(task=_TASK, done=percent, total=100, unit="steps", seconds_left=seconds_left))


def _pieces(data: bytes, size: int) -> Iterator[bytes]:
    return (data[at : at + size] for at in range(0, len(data), size))
