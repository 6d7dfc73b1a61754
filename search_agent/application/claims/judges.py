"""The two ways of judging passages: by findings for a fact, and by statements for a survey."""

from collections.abc import Sequence
from typing import Any

from search_agent.application.claims.gatekeeper import Gatekeeper
from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.runtime.reporter import Reporter
from search_agent.domain.answers.statements import Brief, Draft, as_answer, not_checked
from search_agent.domain.evidence.findings import Assessment, Finding, admit, unbacked_values
from search_agent.domain.evidence.meaning import MeaningCheck, Proposition
from search_agent.domain.evidence.occasions import on_one_occasion
from search_agent.domain.evidence.partial_support import places_of, without
from search_agent.domain.questions.claims import Claim, Intent, Question
from search_agent.domain.questions.wording import polarity
from search_agent.domain.research.rules import may_conflict
from search_agent.domain.retrieval.selection import authoritative_first, one_for_each_publisher
from search_agent.domain.runs.events import Gated
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.passages import Passage, Quote, by_page, join_adjacent
from search_agent.domain.text.terms import terms
from search_agent.ports.reasoning import Engine, Writer

# A writer gives no score; what it wrote has passed the gate.
_STATEMENT_SCORE = 0.8


class CheckedJudge:
    """Lets a finding count only if its quotes hold its value, and bear it out as the claim's answer."""

    def __init__(self, engine: Engine, meaning: MeaningChecks, reporter: Reporter) -> None:
        self._engine = engine
        self._meaning = meaning
        self._reporter = reporter

    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        return await self.vet(
            await self._engine.judge.judge(claim, passages, question), claim, question, passages
        )

    async def vet(
        self, assessment: Assessment, claim: Claim, question: Question, passages: Sequence[Passage] = ()
    ) -> Assessment:
        admitted = [kept for finding in assessment.findings for kept in admit(finding, claim, question)]
        if claim.is_assertion:
            admitted = on_one_occasion(claim, admitted, passages)
            if not self._engine.entailment_model:
                assessment = await self._with_rest_checked(assessment, claim)
        for one in admitted:
            said = (
                (claim.text, claim.language) if claim.is_assertion else (one.value, question.answer_language)
            )
            # A name that is copied from its quote, such as "van Rossum", is in no language of its own.
            is_copied = any(said[0] in quote.text for quote in one.quotes)
            for warning in not_checked("" if is_copied else said[0], said[1], one.quotes):
                self._reporter.warn(warning)
        checked = [await self._checked(one, claim) for one in admitted]
        if not all(checked):
            self._reporter.emit(Gated(faults=("meaning",), outcome="dropped"))
            self._reporter.warn("An answer does not follow from its quote (meaning); it does not count.")
        doubted = (one for one, kept in zip(admitted, checked, strict=True) if not kept)
        return assessment.model_copy(
            update={
                "findings": tuple(filter(None, checked)),
                "doubted": tuple(quote for one in doubted for quote in (*one.quotes, *one.bridges)),
            }
        )

    async def _with_rest_checked(self, assessment: Assessment, claim: Claim) -> Assessment:
        """To mark some words as unsupported is to say that the others are, so they pass the same checks."""
        spans, quotes = places_of(assessment.unsupported, claim.text), join_adjacent(assessment.partial)
        rest = claim.model_copy(update={"text": without(claim.text, spans, claim.language)})
        if spans and quotes and terms(rest.text, claim.language) and not unbacked_values(rest, quotes):
            check = await self._meaning.check(Proposition(text=rest.gist, language=claim.language), quotes)
            if check is None or check.has_passed:
                stretches = tuple(claim.text[start:end] for start, end in spans)
                return assessment.model_copy(update={"unsupported": stretches, "partial": quotes})
        return assessment.model_copy(update={"unsupported": (), "partial": ()})

    async def _checked(self, finding: Finding, claim: Claim) -> Finding | None:
        # Hearsay settles nothing, and is shown as what it is.
        if finding.speaker is not None or finding.is_a_passage:
            return finding
        extracts = bool(self._engine.entailment_model)
        if extracts and (finding.stance == "contradicts" or polarity(finding.value) is not None):
            own = MeaningCheck(
                checker=self._engine.entailment_model, score=round(finding.score, 3), threshold=0
            )
            return finding.model_copy(update={"check": finding.check or own})
        proposition = as_answer(finding.value, claim.gist, claim.language).model_copy(
            update={"is_denied": finding.stance == "contradicts", "is_extracted": extracts}
        )
        check = await self._meaning.check(proposition, (*finding.quotes, *finding.bridges))
        return finding.after(check, is_fitted=extracts)


class Survey:
    """Judges by writing: a synthesis or a digest is supported by the statements that pass the gate."""

    def __init__(
        self, intent: Intent, writer: Writer, gatekeeper: Gatekeeper, authority: Authority, **of_a_report: Any
    ) -> None:
        """`of_a_report` are the fields that a section's `Brief` has."""
        self._of_a_report = of_a_report
        self._intent = intent
        self._writer = writer
        self._gatekeeper = gatekeeper
        self._authority = authority
        self.drafts: list[Draft] = []
        self.has_dropped = False
        self.conflicts: list[tuple[tuple[Quote, ...], ...]] = []

    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        if self._intent == "news_digest":
            passages = one_for_each_publisher(passages)
        else:
            passages = authoritative_first(passages, claim, self._authority)
        brief = Brief(question=question, intent=self._intent, passages=tuple(passages), **self._of_a_report)
        manuscript = await self._writer.write(brief)
        findings = []
        # A no is the answer to its question, and no false premise.
        if manuscript.refutation and not any(one.form == "yes_or_no" for one in manuscript.drafts):
            refutation = Finding(quotes=manuscript.refutation, stance="contradicts", score=_STATEMENT_SCORE)
            findings = await self._refuting(admit(refutation, claim, question), claim)
        if not findings:
            self.drafts, self.has_dropped = await self._gatekeeper.clear(manuscript.drafts, question)
            self.has_dropped |= manuscript.is_cut
            self.conflicts = [
                tuple(map(join_adjacent, pair)) for pair in manuscript.conflicts if may_conflict(*pair)
            ]
            sides = [
                *(draft.quotes for draft in self.drafts),
                *(side for pair in self.conflicts for side in pair),
            ]
            pages = by_page(quote for quotes in sides for quote in quotes)
            findings = [Finding(quotes=tuple(quotes), score=_STATEMENT_SCORE) for quotes in pages]
        return Assessment(findings=tuple(findings), missing_dimensions=manuscript.missing_dimensions)

    async def _refuting(self, findings: Sequence[Finding], claim: Claim) -> list[Finding]:
        denial = Proposition(text=claim.gist, language=claim.language, is_denied=True)
        checked = [one.after(await self._gatekeeper.meaning.check(denial, one.quotes)) for one in findings]
        return list(filter(None, checked))
