"""The replies of several searches as one list, in which each page and each scholarly work stands once."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import TypeVar

from search_agent.domain.frozen import Frozen
from search_agent.domain.groups import connected
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.sources.papers import Paper, work_keys
from search_agent.domain.sources.urls import canonical
from search_agent.domain.text.names import find_names
from search_agent.domain.text.terms import coverage, terms

Item = TypeVar("Item")

# Reciprocal rank fusion. The usual 60 is made for lists of a thousand; these hold ten.
_RANK_DAMPING = 5


class Ranking(Frozen):
    """One backend's reply to one query."""

    backend: str
    query: SearchQuery
    hits: tuple[Hit, ...]


class Candidate(Frozen):
    hit: Hit
    backend: str
    query: SearchQuery
    """The query that ranked it highest. Lexical scores compare with this one, whatever its language."""
    score: float

    @property
    def shown_terms(self) -> set[str]:
        return set(terms(f"{self.hit.title}\n{self.hit.snippet or self.hit.text}", self.query.language))

    @property
    def match(self) -> float:
        return coverage(terms(self.query.text, self.query.language), self.shown_terms)

    @property
    def names_an_entity(self) -> bool:
        names = find_names(self.query.text, self.query.language)
        return not names or not self.shown_terms.isdisjoint(terms(" ".join(names), self.query.language))


def fuse(rankings: Iterable[Ranking], allow: Callable[[Hit], bool]) -> list[Candidate]:
    """Best first; a page that several searches found rises."""
    sightings = [
        (Candidate(hit=hit, backend=ranking.backend, query=ranking.query, score=_score(rank)), _keys(hit))
        for ranking in rankings
        for rank, hit in enumerate(ranking.hits)
    ]
    groups = connected(sightings, lambda one, other: not one[1].isdisjoint(other[1]))
    fused = (_as_one([seen for seen, _ in group], allow) for group in groups)
    return sorted(filter(None, fused), key=lambda one: -one.score)


def fuse_rankings(rankings: Iterable[Iterable[Item]]) -> dict[Item, float]:
    """A score for each item that is in any of the rankings, each of which has its best first."""
    scores: dict[Item, float] = {}
    for ranking in rankings:
        for rank, item in enumerate(ranking):
            scores[item] = scores.get(item, 0) + _score(rank)
    return scores


def fuse_scores(*scorings: Sequence[float]) -> list[float]:
    """Several rankers' scores for the same texts as one, by rank. What all of them give 0 keeps it."""

    def ranking(scores: Sequence[float]) -> list[int]:
        return sorted((at for at, score in enumerate(scores) if score > 0), key=lambda at: -scores[at])

    fused = fuse_rankings(map(ranking, scorings))
    return [fused.get(at, 0.0) for at in range(len(scorings[0]))]


def retractions(hits: Iterable[Hit]) -> dict[str, Paper]:
    """The records that say that their work was retracted, by each of its keys."""
    return {key: hit.paper for hit in hits if hit.paper and hit.paper.retracted for key in _keys(hit)}


def _score(rank: int) -> float:
    return _RANK_DAMPING / (_RANK_DAMPING + rank)


def _keys(hit: Hit) -> set[str]:
    return {canonical(hit.url), *work_keys(hit.url, hit.title, hit.paper)}


def _as_one(sightings: Sequence[Candidate], allow: Callable[[Hit], bool]) -> Candidate | None:
    """A work is read from a record that has its abstract, and from the published version's if it can be."""

    def worth(seen: Candidate) -> tuple[bool, bool, bool, float]:
        paper = seen.hit.paper
        return bool(paper), bool(seen.hit.text), bool(paper and not paper.preprint), seen.score

    if not (allowed := [seen for seen in sightings if allow(seen.hit)]):
        return None
    best = max(allowed, key=worth)
    hit = best.hit
    if hit.paper:
        # A page that a web search found for the work may hold its full text.
        others = (seen.hit.paper or Paper(pdf_url=seen.hit.url) for seen in sightings)
        hit = hit.model_copy(update={"paper": reduce(Paper.joined_with, others, hit.paper)})
    return best.model_copy(update={"hit": hit, "score": sum(seen.score for seen in allowed)})
