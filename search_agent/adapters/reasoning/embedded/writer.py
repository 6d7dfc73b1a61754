"""Writes nothing of its own: a survey is a digest of the most relevant quotes."""

import re
from collections.abc import Sequence
from itertools import groupby

from search_agent.adapters.reasoning.embedded.answers.whole import (
    asks_how_or_why,
    narrowed,
    section_asked_for,
    wholes_in,
)
from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.answers.gate import Objection
from search_agent.domain.answers.statements import Brief, Draft, Manuscript
from search_agent.domain.evidence.independence import is_copy
from search_agent.domain.questions.claims import Question
from search_agent.domain.questions.wording import names_a_subject
from search_agent.domain.research.rules import conflicts_among
from search_agent.domain.retrieval.selection import overview
from search_agent.domain.sources.passages import Passage, Quote, by_page
from search_agent.domain.sources.urls import is_web_url
from search_agent.domain.text.sentences import Span
from search_agent.domain.text.terms import keywords, terms
from search_agent.domain.tuning import Tuning

# The ranker's logit is above zero for a passage that answers, and down to about here for one on the topic.
_ON_TOPIC = -3.0
_ANSWERS, _NEARLY_AS_GOOD = 0.0, 2.0
_MOST_INSTRUCTIONS = 3
_MOST_RANKED, _RANKED_CHARS = 48, 1000
_MIN_WORDS = 6
_LINE = re.compile(r"\S[^\n]*")
_FORM = frozenset(
    [
        "news",
        "latest",
        "recent",
        "headlines",
        "updates",
        "summarise",
        "summarize",
        "summary",
        "page",
        "article",
    ]
)


class QuoteWriter:
    def __init__(self, models: Models, tuning: Tuning) -> None:
        self._models = models
        self._tuning = tuning

    async def write(self, brief: Brief) -> Manuscript:
        if brief.intent == "factual":
            return Manuscript()
        if not brief.request and asks_how_or_why(brief.question.text):
            wholes = await run_detached(lambda: self._instructions(brief))
            return Manuscript(drafts=tuple(Draft(quotes=whole, is_whole=True) for whole in wholes))
        quotes = await run_detached(lambda: self._digest(brief))
        sentences = [
            sentence for passage in brief.passages if brief.request for sentence in passage.sentences
        ]
        pairs = (
            pair for pair in conflicts_among(sentences) if any(q.holds(one) for q in quotes for one in pair)
        )
        return Manuscript(
            drafts=tuple(Draft(quotes=(quote,)) for quote in quotes),
            conflicts=tuple(((first,), (second,)) for first, second in pairs),
        )

    async def rewrite(self, draft: Draft, objections: Sequence[Objection], question: Question) -> str:
        return ""

    def _instructions(self, brief: Brief) -> list[tuple[Quote, ...]]:
        """The passages that tell how, each whole, the best first."""
        if section := section_asked_for(brief.question.text, brief.passages):
            return [section]
        found = (whole for one in brief.passages for whole in wholes_in(one) if whole)
        wholes = list({whole[0].place: whole for whole in found}.values())[:_MOST_RANKED]
        texts = [
            "\n".join([whole[0].label, *(one.text for one in whole)])[:_RANKED_CHARS] for whole in wholes
        ]
        scores = self._models.ranker().score(brief.question.text, texts)
        least = max(_ANSWERS, max(scores, default=0) - _NEARLY_AS_GOOD)
        best: list[tuple[Quote, ...]] = []
        for score, whole in sorted(zip(scores, wholes, strict=True), key=lambda scored: -scored[0]):
            said = (quote for other in best for quote in other)
            if score >= least and not any(a.overlaps(b) or a.text == b.text for a in said for b in whole):
                best.append(whole)
        return best[:_MOST_INSTRUCTIONS]

    def _digest(self, brief: Brief) -> list[Quote]:
        passages = [one.without_heading for one in brief.passages if _is_prose(one)]
        question, limit = brief.question, brief.statements or self._tuning.digest_quotes
        if brief.intent == "synthesis" and (headed := _under_its_heading(question, passages)):
            return headed[:limit]
        passages = list(filter(None, map(_whole_sentences, passages))) if brief.request else passages
        if not names_a_subject(question.text, question.language):
            return [match.passage for match in overview(passages, limit)]
        scores = self._models.ranker().score(_topic(question), [one.labelled_text for one in passages])
        best: list[Passage] = []
        for score, passage in sorted(zip(scores, passages, strict=True), key=lambda scored: -scored[0]):
            if score >= _ON_TOPIC and len(best) < limit and not any(is_copy(passage, one) for one in best):
                best.append(passage)
        if brief.intent == "news_digest":
            # It keeps the order of its dates.
            return [passage for passage in passages if passage in best]
        return [quote for page in by_page(best) for quote in sorted(page, key=lambda quote: quote.start)]


def _is_prose(passage: Passage) -> bool:
    """Rows of a table cannot be read once they are run together."""
    return len(passage.text.split()) >= _MIN_WORDS and not passage.page.table_at(passage.start)


def _under_its_heading(question: Question, passages: Sequence[Passage]) -> list[Quote]:
    """The lines of a user's file under a heading that names the topic. The ranker thinks little of lists."""
    topic = set(terms(_topic(question), question.language))

    def is_headed(passage: Passage) -> bool:
        heading = set(terms(passage.page.heading_at(passage.start), passage.language))
        is_section = heading and passage.page.heading_at(passage.start) != passage.page.title
        return bool(is_section) and heading <= topic and 2 * len(heading) >= len(topic)

    own = (one for one in passages if not is_web_url(one.page.url) and is_headed(one))
    return [
        Quote(page=one.page, start=line.start(), end=line.end(), language=one.language)
        for page in by_page(own)
        for one in sorted(page, key=lambda quote: quote.start)
        for line in _LINE.finditer(one.page.text, one.start, one.end)
    ]


def _whole_sentences(passage: Passage) -> Passage | None:
    """Its longest stretch without code, labels and pieces of lists, which cannot be read out of place."""

    def is_whole(span: Span) -> bool:
        text = passage.page.text[span[0] : span[1]]
        return not text[0].islower() and text.rstrip('"”)').endswith(".")

    stretches = (tuple(spans) for whole, spans in groupby(passage.spans, is_whole) if whole)
    if not (spans := max(stretches, key=lambda spans: spans[-1][1] - spans[0][0], default=None)):
        return None
    cut = narrowed(passage, spans)
    return cut if _is_prose(cut) else None


def _topic(question: Question) -> str:
    """The ranker knows questions and topics; "news" and "summarise" say only what form is wanted."""
    words = keywords(question.text, question.language)
    if _FORM.isdisjoint(word.lower() for word in words):
        return question.text
    dates = " ".join(period.phrase for period in question.periods)
    subject = [
        word for word in words if word.lower() not in _FORM and word not in dates and not word.isdigit()
    ]
    return " ".join(subject or words)
