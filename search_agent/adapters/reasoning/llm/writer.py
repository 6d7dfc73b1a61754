"""Statements that cite numbered sentences."""

from collections.abc import Sequence

from search_agent.adapters.reasoning.embedded.grammar import is_polar
from search_agent.adapters.reasoning.llm.asker import Asker, Step, whole
from search_agent.adapters.reasoning.llm.messages import (
    NumberedPassages,
    PassageMessage,
    numbered,
    plain,
)
from search_agent.adapters.reasoning.llm.schemas import (
    ComposeReply,
    RewriteReply,
    SectionReply,
    StatementReply,
    SurveyReply,
    SynthesisReply,
)
from search_agent.domain.answers.gate import Objection
from search_agent.domain.answers.statements import Brief, Draft, Manuscript
from search_agent.domain.questions.claims import Question
from search_agent.domain.questions.wording import is_open_question, polarity
from search_agent.domain.runs.events import EventSink, Warned
from search_agent.domain.text.detection import language_name
from search_agent.domain.tuning import Tuning

_REQUEST_CHARS = 500
_QUESTION_ENDINGS = ("?", "？", "吗", "か", "か。")
_REPLIES: dict[str, type[SurveyReply | SynthesisReply]] = {
    "section": SectionReply,
    "synthesis": SynthesisReply,
}


class LlmWriter:
    def __init__(self, asker: Asker, emit: EventSink, tuning: Tuning) -> None:
        self._emit = emit
        self._asker = asker
        self._tuning = tuning

    async def write(self, brief: Brief) -> Manuscript:
        return await (self._compose(brief) if brief.intent == "factual" else self._survey(brief))

    async def rewrite(self, draft: Draft, objections: Sequence[Objection], question: Question) -> str:
        faults = "; ".join(map(self._fault, objections))
        system = self._asker.prompts(
            "rewrite", faults=faults, language=language_name(question.answer_language)
        )
        step = Step(
            name="rewrite",
            system=system,
            reply=RewriteReply,
            max_tokens=self._tuning.compose_answer_max_tokens,
        )
        message = f"{numbered(draft.quotes).text}\n\nStatement: {draft.text}"
        return (await self._asker.ask(step, whole(message))).text

    def _fault(self, objection: Objection) -> str:
        if objection.kind == "meaning":
            return self._asker.prompts("meaning_fault").strip()
        return f"{objection.kind} {objection.text}".strip()

    async def _compose(self, brief: Brief) -> Manuscript:
        system = self._asker.prompts("compose", language=language_name(brief.question.answer_language))
        step = Step(
            name="compose",
            system=system,
            reply=ComposeReply,
            max_tokens=self._tuning.compose_answer_max_tokens,
        )
        positions = [ruling.positions[0] for ruling in brief.rulings]
        shown = numbered(quote for p in positions for quote in (*p.cited, *p.findings[0].bridges))
        facts = "\n".join(f"- {ruling.claim.text} {ruling.value}" for ruling in brief.rulings)
        message = f"{shown.text}\n\nVerified facts:\n{facts}\n\nQuestion: {brief.question.text}"
        reply = await self._asker.ask(step, whole(message))
        return Manuscript(drafts=self._in_forms(reply, shown), short_answer=reply.short_answer)

    async def _survey(self, brief: Brief) -> Manuscript:
        language = language_name(brief.question.answer_language)
        name = "section" if brief.request else brief.intent
        step: Step[SurveyReply | SynthesisReply] = Step(
            name=name,
            system=self._asker.prompts(name, language=language, count=brief.statements),
            reply=_REPLIES.get(name, SurveyReply),
            max_tokens=self._tuning.rag_analysis_max_tokens,
            prompt_tokens=self._tuning.synthesis_prompt_tokens,
        )
        passages = [passage.sentences for passage in brief.passages]
        label = f"Request: {plain(brief.request)[:_REQUEST_CHARS]}\nQuestion" if brief.request else "Question"
        message = PassageMessage(passages, brief.question.text, brief.question.today, label)
        reply = await self._asker.ask(step, message)
        if isinstance(reply, SynthesisReply):
            drafts = self._in_forms(reply, message.shown)
            drafts = (*_yes_or_no(reply.yes_or_no, drafts, brief.question), *drafts)
        else:
            drafts = self._drafts(reply.statements, message.shown, brief.statements)
        if brief.request:
            # A small model often cites nothing. Then the sentence that it meant stands, not its words.
            drafts = tuple(
                Draft(quotes=meant)
                if not one.quotes and (meant := message.shown.closest_to(one.text))
                else one
                for one in drafts
            )
        conflicts = reply.conflicts if isinstance(reply, SectionReply) else ()
        return Manuscript(
            drafts=drafts,
            conflicts=tuple(
                (message.shown.cited(one.first), message.shown.cited(one.second)) for one in conflicts
            ),
            refutation=message.shown.cited(reply.false_premise),
            missing_dimensions=tuple(reply.missing_dimensions),
            is_cut=not brief.request and len(reply.statements) > self._tuning.max_statements,
        )

    def _in_forms(self, reply: ComposeReply | SynthesisReply, shown: NumberedPassages) -> tuple[Draft, ...]:
        return drafts_in_forms(reply, shown, self._tuning.max_statements, self._emit)

    def _drafts(
        self, statements: Sequence[StatementReply], shown: NumberedPassages, wanted: int | None = None
    ) -> tuple[Draft, ...]:
        drafts = [
            Draft(text=said.text, quotes=shown.cited(said.sentences)) for said in statements if said.text
        ]
        return within_limit(drafts, wanted or self._tuning.max_statements, self._emit)


def drafts_in_forms(
    reply: ComposeReply | SynthesisReply, shown: NumberedPassages, limit: int, emit: EventSink
) -> tuple[Draft, ...]:
    """Its statements, then its steps, then its cells. Without text, an entry may only point at code."""

    def drafts(entries: Sequence[StatementReply]) -> list[Draft]:
        every = (Draft(text=one.text, quotes=shown.cited(one.sentences)) for one in entries)
        return [one for one in every if one.text or any(quote.is_code for quote in one.quotes)]

    steps, number = drafts(reply.steps), 0
    is_a_list = sum(bool(one.text) for one in steps) > 1
    for at, step in enumerate(steps):
        if step.text and is_a_list:
            number += 1
            # Half of a procedure is of no use. Its quotes cost no rewrite, so they finish a long one.
            text = step.text if number <= limit else ""
            steps[at] = Draft(text=text, quotes=step.quotes, form="step", number=number)
    cells = (
        Draft(text=one.text, quotes=shown.cited(one.sentences), form="cell", row=one.row, column=one.column)
        for one in reply.cells
        if one.text
    )
    return (*within_limit(drafts(reply.statements), limit, emit), *steps, *cells)


def _yes_or_no(word: str, drafts: Sequence[Draft], question: Question) -> list[Draft]:
    """It rests on its reason, which comes first. A small model gives one where none was asked for."""
    text = question.text
    is_asked = is_polar(text) or (text.endswith(_QUESTION_ENDINGS) and not is_open_question(text))
    if not (drafts and is_asked) or polarity(word) is None:
        return []
    return [Draft(text=word, quotes=drafts[0].quotes, form="yes_or_no")]


def within_limit(drafts: Sequence[Draft], limit: int, emit: EventSink) -> tuple[Draft, ...]:
    if len(drafts) > limit:
        emit(Warned(message=f"The model wrote {len(drafts)} statements; only the first {limit} are used."))
    return tuple(drafts[:limit])
