"""A set's own pages as the whole web. It enters as any plugin does, and is never given a gold label."""

import asyncio
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from search_agent.adapters.extract.lines import clean_line
from search_agent.domain.retrieval.search import SITE_OPERATOR, Hit, SearchQuery
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.urls import is_within
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.terms import keywords, terms
from search_agent.eval.cases import SetPage
from search_agent.ports.clock import system_clock
from search_agent.ports.errors import PageUnreadable
from search_agent.ports.sources import Fetcher, SearchBackend, Traits
from search_agent.wiring.hookspecs import Register, hookimpl

NAME = "closed-web"

_only_pages: ContextVar[frozenset[str] | None] = ContextVar("only_pages", default=None)

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
_SNIPPET_CHARS = 300
_PIECE = re.compile(r"(?s).{1,100}(?:\s+|$|(?<=[。！？，]))|.{1,100}")
_LANGUAGE_SAMPLE_CHARS = 2000


@contextmanager
def seeing_only(page_ids: Iterable[str] | None) -> Iterator[None]:
    """Runs that start inside get these pages from every search, and no others. None lifts the limit."""
    token = _only_pages.set(None if page_ids is None else frozenset(page_ids))
    try:
        yield
    finally:
        _only_pages.reset(token)


def only_pages() -> frozenset[str] | None:
    """For a backend that stands in for the web: the pages to which the current run is limited."""
    return _only_pages.get()


class ClosedWeb:
    """Building it indexes the pages, which takes a second or two for each million words."""

    traits = Traits(local=True)

    def __init__(self, pages: Sequence[SetPage]) -> None:
        self._ids = [page.id for page in pages]
        self._pages = [_served(page, number) for number, page in enumerate(pages, 1)]
        self._places = {page.url: place for place, page in enumerate(self._pages)}
        self._index = SearchIndex(self._pages)

    @hookimpl
    def register_search_backends(self, register: Register[SearchBackend]) -> None:
        register(NAME, lambda context: self)

    @hookimpl
    def register_fetchers(self, register: Register[Fetcher]) -> None:
        register(NAME, lambda context: _NoWayOut())

    async def search(self, query: SearchQuery) -> Sequence[Hit]:
        return await asyncio.to_thread(self._hits, query, only_pages())

    async def fetch(self, url: str) -> Page:
        page, only = self.page(url), only_pages()
        if not page or not page.text or (only is not None and self.page_id(url) not in only):
            raise PageUnreadable("the data set has no text for it")
        return page

    def page(self, url: str) -> Page | None:
        return self._pages[self._places[url]] if url in self._places else None

    def page_id(self, url: str) -> str:
        return self._ids[self._places[url]] if url in self._places else url

    def _hits(self, query: SearchQuery, only: frozenset[str] | None) -> list[Hit]:
        words = SITE_OPERATOR.sub(" ", query.text)
        scores = self._index.scores(words, query.language)
        found = scores if only is None else [place for place, id in enumerate(self._ids) if id in only]
        places = sorted(found, key=lambda place: (-scores.get(place, 0), place))
        if filters := SITE_OPERATOR.findall(query.text.lower()):
            places = [place for place in places if _passes(self._pages[place].url, filters)]
        return [self._hit(place, words, query.language) for place in places[: query.limit]]

    def _hit(self, place: int, words: str, language: str) -> Hit:
        page, snippet = self._pages[place], self._index.snippet(place, words, language)
        return Hit(url=page.url, title=page.title, snippet=snippet, published=page.published)


class _NoWayOut:
    """Reads the links in a question."""

    async def fetch(self, url: str) -> Page:
        raise PageUnreadable("links are not followed in a closed web")


def _passes(url: str, filters: list[tuple[str, str]]) -> bool:
    wanted = [site for minus, site in filters if not minus]
    unwanted = [site for minus, site in filters if minus]
    return (not wanted or is_within(url, wanted)) and not is_within(url, unwanted)


def _served(page: SetPage, number: int) -> Page:
    return Page(
        # By number, as a model sees the publisher and an id might tell it something.
        url=page.url or f"https://site{number}.example/",
        title=clean_line(page.title),
        text="\n".join(filter(None, map(clean_line, page.text.splitlines()))),
        published=page.published,
        fetched_at=system_clock(),
    )


class SearchIndex:
    """Pages are known by their place in the list."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        self._languages = [detect_language(page.text[:_LANGUAGE_SAMPLE_CHARS]) for page in pages]
        self._postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        lengths = []
        for place, page in enumerate(pages):
            counts = Counter(terms(f"{page.title}\n{page.text}", self._languages[place]))
            lengths.append(counts.total())
            for term, count in counts.items():
                self._postings[term].append((place, count))
        mean = sum(lengths) / max(len(lengths), 1) or 1
        self._damping = [_SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * n / mean) for n in lengths]

    def scores(self, query: str, language: str) -> dict[int, float]:
        """For each page that shares a word with the query."""
        scores: dict[int, float] = defaultdict(float)
        for page_language in set(self._languages):
            for term in self._wanted(query, language, page_language):
                rarity = self._rarity(term)
                for place, count in self._postings.get(term, ()):
                    if self._languages[place] == page_language:
                        scores[place] += rarity * count / (count + self._damping[place])
        return scores

    def snippet(self, place: int, query: str, language: str) -> str:
        """The stretch of the page that has the most of the query's rare words."""
        text, page_language = self._pages[place].text, self._languages[place]
        wanted = set(self._wanted(query, language, page_language))
        pieces = _PIECE.findall(text)
        found = [wanted.intersection(terms(piece, page_language)) for piece in pieces]
        width = _SNIPPET_CHARS // 100
        windows = [set[str]().union(*found[i : i + width]) for i in range(max(1, len(pieces) - width + 1))]
        weights = [self._weight(window) for window in windows]
        start = weights.index(max(weights))
        return " ".join("".join(pieces[start : start + width]).split())

    def _wanted(self, query: str, language: str, page_language: str) -> list[str]:
        """A page is matched by the stems of its own language."""
        text = query if language == page_language else " ".join(keywords(query, language))
        return list(dict.fromkeys(terms(text, page_language)))

    def _weight(self, found: Collection[str]) -> float:
        return math.fsum(map(self._rarity, found))

    def _rarity(self, term: str) -> float:
        holders = len(self._postings.get(term, ()))
        return math.log(1 + (len(self._pages) - holders + 0.5) / (holders + 0.5))
