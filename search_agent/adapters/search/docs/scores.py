"""From a query to pages, each ranked by its best chunks."""

from collections.abc import Iterable
from contextlib import suppress

from search_agent.adapters.search.docs.entries import DATA_TERM
from search_agent.adapters.search.docs.index import ChunkMatch, FileTraits, Index
from search_agent.adapters.search.docs.vectors import Vectors
from search_agent.adapters.search.queries import without_sites
from search_agent.domain.queries.candidates import spans_rows
from search_agent.domain.retrieval.copies import copies_first, pairs_of
from search_agent.domain.retrieval.fusion import fuse_rankings
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.text.terms import coverage, keywords, terms
from search_agent.ports.errors import ModelUnavailable

_MOST_TERMS = 64
_CHUNKS_A_HIT = 200
_POSSIBLE_COPIES = 20
_ALWAYS_READ = 3
_SECOND_CHUNK_WEIGHT = 0.2
_LISTING_WEIGHT = 0.5


def find_hits(index: Index, query: SearchQuery, vectors: Vectors | None) -> list[Hit]:
    phrases = _phrases(query, index.languages())
    # "What is the total?" need not have a word of the table that answers it.
    if (
        spans_rows(query.text)
        and not (phrases and index.matches(phrases, 1))
        and index.matches([DATA_TERM], 1)
    ):
        phrases = [DATA_TERM]
    if not phrases or query.limit < 1:
        return []
    by_file: dict[int, list[ChunkMatch]] = {}
    for match in index.matches(phrases, _CHUNKS_A_HIT * max(query.limit, 10)):
        by_file.setdefault(match.file, []).append(match)
    traits = {file: index.traits(file) for file in by_file}
    scores = {file: _page_score(matches, traits[file]) for file, matches in by_file.items()}
    ranked = [by_file[file][0] for file in _ranked(scores, traits)[: query.limit]]
    if vectors:
        # Preparing has warned of a model that cannot be had.
        with suppress(ModelUnavailable):
            ranked = _with_meaning(index, ranked, query, vectors)
    best: dict[int, ChunkMatch] = {}
    for match in _with_copies_first(index, ranked, query):
        best.setdefault(match.file, match)
    return [index.hit(match) for match in best.values()][: query.limit]


def _with_meaning(
    index: Index, ranked: list[ChunkMatch], query: SearchQuery, vectors: Vectors
) -> list[ChunkMatch]:
    """Unless words alone have found a chunk with nearly all of them, or each of a few files."""
    wanted = terms(without_sites(query.text), query.language)
    covered = max((coverage(wanted, index.labelled_terms(match)) for match in ranked), default=0)
    if covered >= vectors.tuning.literal_share or index.readable_files() == len(ranked) <= _ALWAYS_READ:
        return ranked
    rankings = [ranked, vectors.nearest(index, query)]
    if covered < vectors.tuning.covering_share and index.unembedded(vectors.embeddings.name, limit=1):
        rankings.append(vectors.guessed(index, query))
    chunks = {match.file: match for ranking in reversed(rankings) for match in reversed(ranking)}
    scores = fuse_rankings(dict.fromkeys(match.file for match in ranking) for ranking in rankings)
    return [chunks[file] for file in sorted(scores, key=lambda file: -scores[file])[: query.limit]]


def _with_copies_first(index: Index, ranked: list[ChunkMatch], query: SearchQuery) -> list[ChunkMatch]:
    """For a query that is a whole statement, and may have been taken from a file."""
    wanted = terms(query.text, query.language)[:_MOST_TERMS] if query.text.endswith((".", "。")) else []
    if not (pairs := pairs_of(wanted)):
        return ranked
    in_order = index.matches(sorted(map(" ".join, pairs)), _POSSIBLE_COPIES)
    known = {(match.file, match.start) for match in ranked}
    others = [match for match in in_order if (match.file, match.start) not in known]
    return copies_first([*ranked, *others], wanted, index.terms)


def _phrases(query: SearchQuery, languages: Iterable[str]) -> list[str]:
    """The query's content words, stemmed as each language in the index would stem them."""
    words = " ".join(keywords(without_sites(query.text), query.language))
    phrases: list[str] = []
    for language in languages:
        phrases += terms(words, language)[:_MOST_TERMS]
    return list(dict.fromkeys(phrases))


def _page_score(matches: list[ChunkMatch], traits: FileTraits) -> float:
    score = matches[0].score + sum(_SECOND_CHUNK_WEIGHT * match.score for match in matches[1:2])
    return score * _LISTING_WEIGHT if traits.is_listing else score


def _ranked(scores: dict[int, float], traits: dict[int, FileTraits]) -> list[int]:
    """A source file goes last when the HTML that was made of it matches too. The two may still differ."""
    rendered = {each.work for each in traits.values() if each.kind == "html"}

    def is_source_copy(file: int) -> bool:
        return traits[file].kind == "text" and traits[file].work in rendered

    return sorted(scores, key=lambda file: (is_source_copy(file), -scores[file], file))
