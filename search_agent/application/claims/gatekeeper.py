"""Takes drafts through the gate: one rewrite, then the quote stands in, or the draft is dropped."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.runtime.run import Run
from search_agent.domain.answers.forms import as_its_answer, objections_to_answer, substitute_for
from search_agent.domain.answers.gate import Objection
from search_agent.domain.answers.statements import (
    Draft,
    as_proposition,
    not_checked,
    objections_to,
    with_earned_citations,
)
from search_agent.domain.evidence.meaning import is_doubted
from search_agent.domain.questions.claims import Question
from search_agent.domain.runs.events import Gated
from search_agent.domain.sources.passages import join_adjacent
from search_agent.ports.errors import MODEL_FAULTS
from search_agent.ports.reasoning import Writer

# These are no sentences, so they are checked as answers, and are not rewritten.
_ANSWERS = ("cell", "yes_or_no")
_TOLD = {
    "rewritten": "it was rewritten",
    "quoted": "its quote stands in for it",
    "dropped": "it was dropped",
}


class Cleared(NamedTuple):
    drafts: list[Draft]
    """Each has passed the gate, or has no words but its quotes'."""
    has_dropped: bool = False


class Gatekeeper:
    def __init__(self, writer: Writer, meaning: MeaningChecks, run: Run) -> None:
        self.meaning = meaning
        self._writer = writer
        self._run = run

    async def clear(self, drafts: Sequence[Draft], question: Question) -> Cleared:
        drafts = [draft for draft in drafts if draft.text.strip() or draft.quotes]
        cleared = await asyncio.gather(*(self._clear(draft, question) for draft in drafts))
        passed = [draft for draft in cleared if draft]
        for draft in (draft for draft in passed if draft.text):
            for warning in not_checked(draft.text, question.answer_language, draft.quotes):
                self._run.reporter.warn(warning)
        return Cleared(passed, has_dropped=len(passed) < len(drafts))

    async def _clear(self, draft: Draft, question: Question) -> Draft | None:
        if not draft.text.strip():
            return (
                None if draft.form == "yes_or_no" else draft.model_copy(update={"text": "", "meaning": None})
            )
        objections = await self._examined(draft, question)
        if isinstance(objections, Draft):
            return objections
        faults = tuple(dict.fromkeys(objection.kind for objection in objections))
        if rewritten := await self._rewritten(draft, objections, question):
            self._record(Gated(faults=faults, outcome="rewritten"))
            return rewritten
        substitute = substitute_for(draft, question)
        self._record(Gated(faults=faults, outcome="quoted" if substitute else "dropped"))
        return substitute

    async def _rewritten(
        self, draft: Draft, objections: Sequence[Objection], question: Question
    ) -> Draft | None:
        if not draft.quotes or draft.form in _ANSWERS:
            return None
        try:
            async with self._run.meter.deadline():
                text = await self._writer.rewrite(draft, objections, question)
        except MODEL_FAULTS:
            return None
        if not text.strip():
            return None
        outcome = await self._examined(draft.model_copy(update={"text": text}), question)
        return outcome if isinstance(outcome, Draft) else None

    async def _examined(self, draft: Draft, question: Question) -> Draft | Sequence[Objection]:
        """The draft as it may reach the reader, or why it may not. Values come first."""
        is_answer, cited = draft.form in _ANSWERS, join_adjacent(draft.quotes)
        if objections := (objections_to_answer if is_answer else objections_to)(draft, question):
            return objections
        earned = cited if is_answer else with_earned_citations(draft, question).quotes
        proposition = as_its_answer(draft, question) if is_answer else as_proposition(draft.text, question)
        # A page that adds no value may yet be needed for the meaning.
        for quotes in [earned] if len(earned) == len(cited) else [earned, cited]:
            check = await self.meaning.check(proposition, quotes)
            if not is_doubted(check):
                return draft.model_copy(update={"quotes": quotes, "meaning": check})
        return [Objection(kind="meaning", text=draft.text)]

    def _record(self, event: Gated) -> None:
        self._run.reporter.emit(event)
        faults = ", ".join(event.faults).replace("_", " ")
        self._run.reporter.warn(f"A statement went beyond its evidence ({faults}); {_TOLD[event.outcome]}.")
