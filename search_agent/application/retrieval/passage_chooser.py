"""From read pages to the few passages that a judge gets: first by the rankers, then by utility."""

import asyncio
import math
from collections.abc import Collection, Sequence
from operator import add

from search_agent.application.retrieval.claim_research import ClaimResearch
from search_agent.application.retrieval.dense_scores import DenseScores
from search_agent.application.runtime.containment import contained
from search_agent.domain.queries.records import is_data
from search_agent.domain.retrieval.fusion import fuse_scores
from search_agent.domain.retrieval.search import SITE_OPERATOR
from search_agent.domain.retrieval.selection import Match, is_literal, is_long, lexical_matches, most_useful
from search_agent.domain.retrieval.whole_tables import by_table, lent_scores, table_name, table_text
from search_agent.domain.runs.events import EventSink
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.passages import Passage
from search_agent.domain.sources.urls import is_web_url
from search_agent.domain.text.detection import detect_language
from search_agent.domain.tuning import Tuning
from search_agent.ports.errors import ModelUnavailable
from search_agent.ports.ranking import Ranker
from search_agent.ports.sources import Preparable


class PassageChooser:
    def __init__(
        self,
        ranker: Ranker,
        name: str,
        authority: Authority,
        tuning: Tuning,
        secrets: Collection[str],
        dense: DenseScores | None = None,
    ) -> None:
        self._dense = dense
        self._secrets = secrets
        self._ranker = ranker
        self._name = f"The ranker {name}"
        self._authority = authority
        self._tuning = tuning

    async def prepare(self, emit: EventSink) -> None:
        if isinstance(self._ranker, Preparable):
            with contained(self._name, ModelUnavailable, self._secrets):
                await self._ranker.prepare(emit)

    async def choose(self, research: ClaimResearch, limit: int) -> None:
        by_language: dict[str, list[Passage]] = {}
        for passage in research.passages:
            by_language.setdefault(passage.language, []).append(passage)
        has_long_page = any(
            one.page and is_long(one.page, self._tuning) for one in research.readings.values()
        )
        most = max(limit, research.long_passages * has_long_page)
        matches = [
            match
            for passages in by_language.values()
            for match in await self._matches(research, passages, most)
        ]
        best = await asyncio.to_thread(most_useful, matches, research.claim, self._authority, most)
        is_hard = best and is_long(best[0].passage.page, self._tuning) and not is_literal(best, self._tuning)
        research.matches = best if is_hard else best[:limit]

    async def _matches(self, research: ClaimResearch, passages: Sequence[Passage], limit: int) -> list[Match]:
        """Among passages of one language."""
        language, tuning = passages[0].language, self._tuning
        wordings = _wordings(research, language)
        query, texts = "\n".join(wordings), [passage.searched_text for passage in passages]
        scores = await self.scores(query, texts, language)
        pages = {passage.page.url: passage.page for passage in passages}
        kept = max(limit, tuning.lexical_passages)
        found = await asyncio.to_thread(lexical_matches, passages, scores, wordings, kept)
        # On a short web page, the search engine has done the finding.
        has_long_page = any(is_long(page, tuning) for page in pages.values())
        by_meaning = None
        if (has_long_page or not all(map(is_web_url, pages))) and not is_literal(found, tuning):
            if self._dense:
                have_words_failed = all(match.coverage < tuning.covering_share for match in found)
                is_needed = have_words_failed and not all(map(is_data, pages.values()))
                by_meaning = await self._dense.of(wordings[0], texts, language, is_needed=is_needed)
            scores = fuse_scores(scores, by_meaning) if by_meaning else scores
            scores = await self._with_tables(query, passages, scores) if has_long_page else scores
            found = await asyncio.to_thread(lexical_matches, passages, scores, wordings, kept)
        # Unless its meaning is known, a passage in another language may answer without sharing a word.
        keeps_all = language != research.claim.language and not by_meaning
        return [match for match in found if match.relevance > 0 or keeps_all]

    async def _with_tables(self, query: str, passages: Sequence[Passage], own: list[float]) -> list[float]:
        if len(tables := by_table(passages)) < 2:
            return own
        texts = [table_text([passages[at] for at in places]) for places in tables]
        names = [table_name(passages[places[0]]) for places in tables]
        by_text, by_name = [await self.scores(query, each, passages[0].language) for each in (texts, names)]
        return fuse_scores(own, lent_scores(tables, list(map(add, by_text, by_name)), own))

    async def scores(self, query: str, texts: Sequence[str], language: str) -> list[float]:
        with contained(self._name, ModelUnavailable, self._secrets):
            scores = [float(score) for score in await self._ranker.score(query, texts, language)]
        if len(scores) != len(texts) or not all(0 <= score < math.inf for score in scores):
            raise ModelUnavailable(f"{self._name} did not give each text one score of 0 or more.")
        return scores


def _wordings(research: ClaimResearch, language: str) -> list[str]:
    """The claim and its queries in this language, so that a page found in English is ranked in English."""
    claim = research.claim
    texts = (claim.text, *claim.queries, *research.tried)
    plain = dict.fromkeys(SITE_OPERATOR.sub("", claim.without_days(text)) for text in texts)
    return [text for text in plain if detect_language(text, claim.language) == language] or [claim.gist]
