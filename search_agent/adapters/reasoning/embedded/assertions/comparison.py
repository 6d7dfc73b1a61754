"""An assertion against the sentences of one page: what the entailment model says, and what the words do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from search_agent.adapters.reasoning.embedded.assertions.sentences import (
    PageSentences,
    Sentence,
    words_wanted,
)
from search_agent.adapters.reasoning.embedded.clauses import subject_of
from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.adapters.reasoning.meaning.premises import as_premise, sentences_of
from search_agent.domain.answers.gate import Objection
from search_agent.domain.answers.restatement import restate
from search_agent.domain.evidence.findings import unbacked_values, unnamed_subject
from search_agent.domain.evidence.frames import framed_figures
from search_agent.domain.evidence.logistic import Features, log_odds
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.passages import Quote, join_adjacent
from search_agent.domain.text.dates import find_dates
from search_agent.domain.text.names import find_names
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.terms import coverage, fold, terms

if TYPE_CHECKING:
    from search_agent.adapters.encoders.heads import Entailment

_NEGATION = Cue("%speech.negation%")
_OPENING_WORDS = 10
_SURE = 0.9


@dataclass(frozen=True)
class Comparison:
    """The model runs only for what is asked of it."""

    models: Models
    claim: Claim
    page: PageSentences

    @cached_property
    def in_lead(self) -> "Entailment":
        return self.judge([self.page.lead], self.claim.gist)

    @cached_property
    def together(self) -> "Entailment":
        return self.in_lead if self.is_said_outright else self.judge(self.page.chosen, self.claim.gist)

    @cached_property
    def in_likeliest(self) -> "Entailment":
        return self.in_lead if self.is_said_outright else self.judge(self.page.likeliest, self.claim.gist)

    @cached_property
    def is_said_outright(self) -> bool:
        """By one sentence, in the assertion's own words."""
        return not self._missing([self.page.lead]) and self.in_lead.entailment >= _SURE

    @cached_property
    def unbacked(self) -> list[Objection]:
        return unbacked_values(self.claim, quotes_of(self.page.chosen))

    @property
    def shared_words(self) -> float:
        return coverage(self._wanted, self.terms_in(self.page.chosen))

    @cached_property
    def may_contradict(self) -> bool:
        """Not about someone else, nor by a figure that the assertion only rounds or takes from a likeness."""
        text, missing = self.claim.gist, [fault.text for fault in self.unbacked]
        is_stranger = any(name in missing for name in find_names(subject_of(text) or text, "en")[:1])
        is_rounded = not missing and any(one.hedge == "about" for one in find_quantities(text, "en"))
        grounds = [quote.ground for quote in quotes_of(self.page.chosen)]
        return not (is_stranger or is_rounded or framed_figures(text, "en", grounds))

    @cached_property
    def signs_of_support(self) -> Features:
        views = self.in_lead, self.in_likeliest, self.together
        return {
            "entailed": log_odds(self.together.entailment),
            "most_entailed": log_odds(max(one.entailment for one in views)),
            "most_contradicted": log_odds(max(one.contradiction for one in views)),
            "relevance": self.page.relevance,
            "words": len(self._wanted),
            "words_not_in_chosen": len(self._missing(self.page.chosen)),
            "share_not_on_page": len(self._missing(self.page.every)) / max(len(self._wanted), 1),
        }

    @cached_property
    def signs_of_contradiction(self) -> Features:
        """The model calls unrelated text a contradiction, so most of these ask if it is about the same."""
        text, lead = self.claim.gist, self.page.lead
        subject = terms(subject_of(text) or " ".join(text.split()[:3]), "en")
        opening = " ".join(self._premise([lead], "").split()[:_OPENING_WORDS])
        in_reverse = self._contradiction_in_reverse()
        shared = ("most_entailed", "most_contradicted", "relevance", "words")
        return {name: self.signs_of_support[name] for name in shared} | {
            "contradicted_by_lead": log_odds(self.in_lead.contradiction),
            "contradicted_in_reverse": log_odds(in_reverse),
            "least_contradicted": log_odds(
                min(self.in_lead.contradiction, self.together.contradiction, in_reverse)
            ),
            "is_negated_alone": bool(_NEGATION.search(text)) and not _NEGATION.search(lead.quote.text),
            "share_not_in_lead": len(self._missing([lead])) / max(len(self._wanted), 1),
            "same_subject": coverage(subject, set(terms(opening, "en"))),
            "lacks_rival_figure": self._lacks_rival_figure(),
        }

    def judge(self, sentences: Sequence[Sentence], text: str) -> "Entailment":
        grounds = [quote.ground for quote in quotes_of(sentences)]
        hypothesis = restate(text, "en", grounds, self.claim.periods).text
        premise = self._premise(sentences, hypothesis)
        return self.models.entailment().judge(premise, self._with_names_as_in(premise, hypothesis))

    def terms_in(self, sentences: Sequence[Sentence]) -> set[str]:
        return {term for one in sentences for term in (*one.terms, *terms(one.quote.label, "en"))}

    @cached_property
    def _wanted(self) -> set[str]:
        return words_wanted(self.claim, self.page.chosen[0].quote)

    def _contradiction_in_reverse(self) -> float:
        """Two statements that cannot both be true contradict each other either way round."""
        views = [self.page.lead], self.page.likeliest, self.page.chosen
        verdicts = self.in_lead, self.in_likeliest, self.together
        verdict, sentences = max(zip(verdicts, views, strict=True), key=lambda one: one[0].contradiction)
        if verdict.contradiction < 0.5:
            return verdict.contradiction
        return self.models.entailment().judge(self.claim.gist, self._premise(sentences, "")).contradiction

    def _lacks_rival_figure(self) -> bool:
        """The assertion has a date or a number that the quotes lack, and the lead offers none instead."""
        lacking, text = {fault.kind for fault in self.unbacked}, self.page.lead.quote.text
        return ("date" in lacking and not find_dates(text, "en")) or (
            "number" in lacking and not find_quantities(text, "en")
        )

    def _with_names_as_in(self, premise: str, hypothesis: str) -> str:
        """To the model, "Curie" does not entail "Marie Curie", though the page has said who that is."""
        page = self.page.lead.quote.page
        told = fold(f"{page.title}\n{page.text[: self.page.chosen[-1].quote.end]}")
        for name in find_names(hypothesis, "en"):
            *first, last = name.split()
            alone = re.search(rf"\b{re.escape(last)}\b", premise) and not any(
                other.endswith(f" {last}") for other in find_names(f"a {premise}", "en")
            )
            if len(first) == 1 and alone and fold(name) not in fold(premise) and fold(name) in told:
                hypothesis = hypothesis.replace(name, last)
        return hypothesis

    def _missing(self, sentences: Sequence[Sentence]) -> set[str]:
        return self._wanted - self.terms_in(sentences)

    def _premise(self, sentences: Sequence[Sentence], hypothesis: str) -> str:
        premise = as_premise(sentences_of([one.quote for one in sentences], hypothesis, "en"))
        subject = unnamed_subject(self.claim, sentences[0].quote)
        return f"{subject}: {premise}" if subject else premise


def quotes_of(sentences: Sequence[Sentence]) -> tuple[Quote, ...]:
    return join_adjacent(one.quote for one in sentences)
