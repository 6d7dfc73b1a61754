"""Ranks passages with a cross-encoder, then reads the best for an answer or tests them for entailment."""

from collections.abc import Sequence
from dataclasses import replace

from search_agent.adapters.reasoning.embedded.answers.abbreviations import in_its_words
from search_agent.adapters.reasoning.embedded.answers.cells import has_periods, looked_up
from search_agent.adapters.reasoning.embedded.answers.findings import findings_of
from search_agent.adapters.reasoning.embedded.answers.labels import sentences_naming
from search_agent.adapters.reasoning.embedded.answers.limits import inability
from search_agent.adapters.reasoning.embedded.answers.reading import read
from search_agent.adapters.reasoning.embedded.answers.whole import (
    explains,
    list_asked_for,
    section_asked_for,
    whole_of,
)
from search_agent.adapters.reasoning.embedded.assertions.comparison import quotes_of
from search_agent.adapters.reasoning.embedded.assertions.findings import assess, compare, refute_premise
from search_agent.adapters.reasoning.embedded.calibration import calibration_for
from search_agent.adapters.reasoning.embedded.grammar import as_assertion, is_polar, premise_of
from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.adapters.reasoning.embedded.prose import Ranked, as_prose, in_context, worth_of
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.evidence.findings import Assessment, Finding
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.runs.events import PassagesShown, excerpts
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.terms import keywords, terms
from search_agent.domain.text.values import same_value
from search_agent.domain.tuning import Tuning

_LIKELY_CELL, _SURE_OF_A_CELL = 0.4, 0.6
_GOOD_SHORT_ANSWER = 0.55
_PASSAGE_SCORE = 0.75
_PLACE_OF_A_SENTENCE = 3


class EncoderJudge:
    def __init__(self, models: Models, tuning: Tuning) -> None:
        self._models = models
        self._tuning = tuning

    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        return await run_detached(lambda: self._assess(claim, passages))

    def _assess(self, claim: Claim, passages: Sequence[Passage]) -> Assessment:
        shown: Sequence[Quote]
        if claim.is_assertion or is_polar(claim.text):
            assertion = claim if claim.is_assertion else _asserting(claim, as_assertion(claim.gist))
            comparisons = compare(self._models, assertion, passages)
            shown = [quote for one in comparisons for quote in quotes_of(one.page.chosen)]
            assessment = assess(comparisons)
            if not claim.is_assertion:
                assessment = Assessment(findings=assessment.findings)
            assessment = assessment.model_copy(update={"calibration": calibration_for(assessment.findings)})
        elif found := _by_structure(claim, passages, cells := looked_up(claim, passages)):
            shown = [quote for one in found for quote in one.quotes]
            assessment = Assessment(findings=tuple(found))
        else:
            best = self._best(claim, passages)
            shown = [one.prose.passage for one in best]
            assessment = _borne_out(self._by_reading(claim, best), cells)
        self._models.emit(PassagesShown(claim=claim.text, passages=excerpts(shown)))
        convincing = sum(one.score >= self._tuning.min_finding_score for one in assessment.findings)
        process = {
            "inability": "" if claim.is_assertion else inability(claim.gist),
            "missing_dimensions": () if convincing else _unmentioned(claim, shown or passages),
            "rationale": f"{len(passages)} passages ranked; {convincing} of the best {len(shown)} answer.",
        }
        return assessment.model_copy(update=process)

    def _best(self, claim: Claim, passages: Sequence[Passage]) -> list[Ranked]:
        texts = [one for one in as_prose(passages, claim.gist) if not has_periods(one.passage)]
        asked = [(one, place, in_its_words(claim.gist, one.passage)) for place, one in enumerate(texts)]
        for said, question in sentences_naming(claim, passages):
            asked += ((one, _PLACE_OF_A_SENTENCE, question) for one in as_prose([said], question))
        score = self._models.ranker().score
        ranked = [Ranked(one, score(words, [one.text])[0], place, words) for one, place, words in asked]
        best: list[Ranked] = []
        for one in sorted(ranked, key=lambda one: -worth_of(one, claim))[: self._tuning.read_passages]:
            if not any(other.prose.passage.holds(one.prose.passage) for other in best):
                best.append(replace(one, prose=in_context(one.prose, self._tuning.read_chars)))
        return best

    def _by_reading(self, claim: Claim, best: Sequence[Ranked]) -> Assessment:
        premise, passages = premise_of(claim.text), [one.prose.passage for one in best]
        if premise and (refuted := refute_premise(self._models, _asserting(claim, premise), passages)):
            return Assessment(findings=tuple(refuted), calibration=calibration_for(refuted))
        replies, convincing = list(read(self._models, claim, best)), self._tuning.min_finding_score
        findings = findings_of(replies, claim, convincing, self._models.contradiction)
        has_a_short_answer = any(one.score >= _GOOD_SHORT_ANSWER for one in findings)
        is_explained = not has_a_short_answer and best and explains(best[0], claim.gist)
        if is_explained and (whole := whole_of(best[0].prose.passage)):
            return Assessment(findings=(Finding(quotes=whole, whole=whole, score=_PASSAGE_SCORE),))
        return Assessment(findings=tuple(findings), calibration=calibration_for(findings))


def _by_structure(claim: Claim, passages: Sequence[Passage], cells: Sequence[Finding]) -> list[Finding]:
    """A cell that its labels name, or what stands under a heading. The models read neither well."""
    if sure := [one for one in cells if one.score >= _SURE_OF_A_CELL]:
        return sure
    whole = list_asked_for(claim.gist, passages) or section_asked_for(claim.gist, passages)
    return [Finding(quotes=whole, whole=whole, score=_PASSAGE_SCORE)] if whole else []


def _borne_out(read: Assessment, cells: Sequence[Finding]) -> Assessment:
    """Where the tables have a likely figure, a sentence may confirm it, and not bring another."""
    likely = [one.value for one in cells if one.score >= _LIKELY_CELL]
    kept = (one for one in read.findings if not likely or any(same_value(one.value, a, "en") for a in likely))
    return read.model_copy(update={"findings": tuple(kept)})


def _asserting(claim: Claim, text: str) -> Claim:
    return claim.model_copy(update={"text": text})


def _unmentioned(claim: Claim, quotes: Sequence[Quote]) -> tuple[str, ...]:
    present = {term for one in quotes[:1] for term in terms(f"{one.label} {one.text}", claim.language)}
    missing = [
        word for word in keywords(claim.gist, claim.language) if set(terms(word, claim.language)) - present
    ]
    return (" ".join(missing),) if missing else ()
