"""What the reader points at in each passage."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from search_agent.adapters.reasoning.embedded.answers.abbreviations import definition_of
from search_agent.adapters.reasoning.embedded.answers.figures import (
    figures_in,
    fits,
    for_every_year,
    in_full,
    is_of_the_kind_asked,
    respective,
)
from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.adapters.reasoning.embedded.prose import Ranked
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.sentences import Span
from search_agent.domain.text.terms import terms

_EDGE_MARKS = " \n\"'“”‘’,;:!?—–…*`"
_SPANS_TRIED = 3
_WORDS_BESIDE_A_FIGURE = 4
_WHICH = re.compile(r"(?:in )?(?:which|what) (\w+ \w+)", re.IGNORECASE)
_WORDS_OF_A_NOTE = 4
_FAIRLY_SURE = 5
_BOUND = re.compile(
    r"\b(?:up to|at (?:least|most)|(?:more|less|fewer|greater) than|over|under) $", re.IGNORECASE
)


@dataclass(frozen=True)
class ReaderAnswer:
    """What the reader points at in one passage."""

    source: Ranked
    value: str
    quotes: tuple[Quote, ...]
    margin: float
    """By how much the reader prefers it to no answer."""
    lead: float
    """By how much it prefers it to the passage's next best answer."""
    is_a_figure: bool = False
    definition: tuple[Quote, ...] = ()
    """The sentence that spells out `value`, where `quotes` only abbreviate it."""

    @property
    def passage(self) -> Passage:
        return self.source.prose.passage

    @property
    def conviction(self) -> float:
        """The reader's margin and the ranker's logit together."""
        return self.margin + self.source.relevance


def read(models: Models, claim: Claim, ranked: Sequence[Ranked]) -> Iterator[ReaderAnswer]:
    """Of each passage, the best answer that is not a figure of another year or kind."""
    for source in ranked:
        prose = source.prose
        question = for_every_year(source.question, prose.passage)
        spans = models.reader().read(question, prose.text, _SPANS_TRIED + 1, prose.body_start)
        for rank, span in enumerate(spans[:_SPANS_TRIED]):
            place = prose.on_page(span.start, span.end)
            lead = span.margin - spans[min(rank + 1, len(spans) - 1)].margin
            found = place and _answer(source, place, claim, span.margin, lead)
            if found and (found.is_a_figure or not rank):
                yield found
                break


def _answer(source: Ranked, place: Span, claim: Claim, margin: float, lead: float) -> ReaderAnswer | None:
    passage, (start, end) = source.prose.passage, place
    quotes = tuple(one for one in passage.sentences if one.start < end and start < one.end)
    value = _tidy(passage.page.text[start:end])
    if not (value and quotes):
        return None
    if _is_named_by_its_kind(value, quotes[0], claim.gist):
        margin = max(margin, _FAIRLY_SURE)
    if defined := definition_of(value, quotes[0]):
        return ReaderAnswer(source, f"{defined[0]} ({value})", quotes, margin, lead, definition=defined[1:])
    figure = _as_figure(quotes[0], (start - quotes[0].start, end - quotes[0].start), passage, claim.gist)
    if figure is None:
        return ReaderAnswer(source, value, quotes, margin, lead)
    return ReaderAnswer(source, figure, quotes, margin, lead, is_a_figure=True) if figure else None


def _is_named_by_its_kind(value: str, sentence: Quote, question: str) -> bool:
    """Asked which version, it has "version 3" under the right heading. The reader doubts so terse a note."""
    asked = _WHICH.match(question)
    if not (asked and value[0].isdigit()) or len(terms(sentence.text, "en")) > _WORDS_OF_A_NOTE:
        return False
    kind = sentence.text.partition(value)[0].lower().split()[-1:]
    subject = terms(question[asked.end() :], "en")[-1:]
    is_about_it = bool(subject) and subject[0] in terms(sentence.label, "en")
    return is_about_it and bool(kind) and kind[0] in asked[1].lower().split()


def _as_figure(sentence: Quote, span: Span, passage: Passage, question: str) -> str | None:
    """With its bound, scale and unit. Empty if it does not fit; None if the answer is no figure."""
    (start, end), text = span, sentence.text
    inside = [one for one in figures_in(sentence) if one.start < end and start < one.end]
    if not inside or end > len(text):
        return None
    if (meant := respective(inside[0], sentence, question)) and inside != [meant]:
        inside, start, end = [meant], meant.start, meant.end
    figure, before = inside[0], text[start : inside[0].start]
    beside = f"{before} {text[figure.end : end]}".split()
    is_a_name = re.search(r"\b[A-Z]|\w$|\w-$", before) and not figure.hedge
    if len(inside) > 1 or is_a_name or len(beside) > _WORDS_BESIDE_A_FIGURE:
        return None if any(is_of_the_kind_asked(one.unit, question) for one in inside) or is_a_name else ""
    if not fits(figure, sentence, passage, question):
        return ""
    start = bound.start() if (bound := _BOUND.search(text, 0, min(start, figure.start))) else start
    return in_full(figure, sentence) or _tidy(text[min(start, figure.start) : max(end, figure.end)])


def _tidy(value: str) -> str:
    """Without the marks that cling to its first and last word."""
    value = re.sub(r"(?: ?\[[\d, –-]+\])+\W*$", "", value.strip(_EDGE_MARKS))
    value = re.sub(r"^([^()]+)\) .*", r"\1", value)
    if value.count("(") != value.count(")") or (value.startswith("(") and value.endswith(")")):
        value = value.removeprefix("(").removesuffix(")") if value[0] == "(" or value[-1] == ")" else value
        value = value.partition(" (")[0] if value.count("(") > value.count(")") else value
    is_abbreviation = re.search(r"(?:\b\w\.\w|\b[JS]r|\bInc|\bLtd|\bCo)\.$", value)
    return (value if is_abbreviation else value.rstrip(".")).strip(_EDGE_MARKS)
