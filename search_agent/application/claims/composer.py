"""From rulings to an answer in which every statement has passed the gate."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from search_agent.application.claims.gatekeeper import Gatekeeper
from search_agent.application.runtime.run import Run
from search_agent.domain.answers.answer import Answer
from search_agent.domain.answers.forms import set_out
from search_agent.domain.answers.result import Statement
from search_agent.domain.answers.statements import (
    Brief,
    Draft,
    Manuscript,
    as_answer,
    as_proposition,
    is_a_sentence,
    is_backed_answer,
    is_said_by_its_parts,
    open_parts,
    own_draft,
    repeats_question,
)
from search_agent.domain.evidence.findings import Stance
from search_agent.domain.evidence.meaning import MeaningCheck, is_doubted, weakest
from search_agent.domain.evidence.qualifiers import is_an_assumption
from search_agent.domain.evidence.verdicts import Position, Ruling
from search_agent.domain.queries.evidence import QueryOutput, queried_in
from search_agent.domain.questions.claims import Intent, Plan, Question
from search_agent.domain.questions.wording import asks_twice
from search_agent.domain.research.rules import asked_in, label_objections
from search_agent.domain.runs.events import StageStarted, Stated
from search_agent.domain.sources.passages import Quote, join_adjacent
from search_agent.domain.text.phrases import phrase
from search_agent.ports.errors import MODEL_FAULTS
from search_agent.ports.reasoning import Writer

_ENDINGS = tuple(".?!。？！…")
_PLAINLY = 0.9


class Composer:
    def __init__(self, question: Question, writer: Writer, gatekeeper: Gatekeeper, run: Run) -> None:
        self._question = question
        self._writer = writer
        self._gatekeeper = gatekeeper
        self._run = run
        self.answer = Answer(question.answer_language)

    def write(self, drafts: Sequence[Draft], *, has_dropped: bool = False, dated: bool = False) -> None:
        """Add drafts that the gatekeeper has cleared, each in its form."""
        for statement in set_out(self.answer, drafts, dated=dated):
            self._emit(statement)
        # The gap in a list of steps has told of it already.
        if has_dropped and phrase("left_out", self.answer.language) not in self.answer.text:
            self.answer.leave_out()

    def name_what_is_open(self, rulings: Sequence[Ruling]) -> None:
        """`rulings` are all of the question's, since an open claim may repeat the others' answers."""
        language = self.answer.language
        for part, ruling in open_parts(rulings, self._question).items():
            why = phrase(ruling.reason, language)
            named = phrase("not_established", language), part if part.endswith(_ENDINGS) else f"{part}."
            self.answer.note(*(named if len(rulings) > 1 else ()), why)

    async def write_facts(self, plan: Plan, rulings: Sequence[Ruling]) -> None:
        if any(ruling.has_namesakes for ruling in rulings):
            self._write_for_each_thing(rulings)
            return
        supported = [ruling for ruling in rulings if ruling.verdict == "supported"]
        needs_writer = len(supported) > 1 and not is_said_by_its_parts(plan, supported, self._question)
        manuscript = await self._combined(supported) if needs_writer else Manuscript()
        drafts, has_dropped = await self._gatekeeper.clear(manuscript.drafts, self._question)
        # Whatever the writer left out or lost at the gate is said in its judge's words.
        unsaid = [ruling for ruling in supported if not (_is_cited(ruling, drafts) or queried_in(ruling))]
        own = [own_draft(ruling, self._question) for ruling in unsaid]
        drafts += (await self._gatekeeper.clear(own, self._question)).drafts
        drafts += [
            Draft(quotes=ruling.positions[0].findings[0].quotes)
            for ruling in unsaid
            if not _is_cited(ruling, drafts)
        ]

        # Its parts' values do not answer a question for their difference.
        is_unbacked = not plan.is_chain and _is_worked_out(manuscript.short_answer, supported, self._question)
        has_dropped |= is_unbacked
        if all(ruling.is_settled and ruling.value for ruling in rulings) and not is_unbacked:
            short_answer = await self._short_answer(plan, rulings, manuscript)
            self.answer.short_answer, self.answer.short_answer_meaning = short_answer
        outputs = [output for ruling in supported for output in queried_in(ruling)]
        if self.answer.short_answer and not (outputs or any(draft.text for draft in drafts)):
            self._lead_with_short_answer(rulings)
        self.write(drafts)
        self._write_outputs(outputs)
        self.write((), has_dropped=has_dropped)
        self._write_the_rest(rulings, await self._reasons_for_no(rulings))

    async def write_investigated(
        self, rulings: Sequence[Ruling], answering: Ruling | None, judgement: str
    ) -> None:
        """Each fact in turn, so that the reader can follow the chain."""
        answer, settled = self.answer, [one for one in rulings if one.is_settled]
        drafts = await asyncio.gather(*map(self._said_of, settled))
        if answering and answering.value:
            answer.short_answer = answer.spoken_value(answering.value)
            answer.short_answer_meaning = answering.positions[0].findings[0].check
            is_said = own_draft(answering, self._question).text and drafts[settled.index(answering)][0].text
            is_plain = (is_said or _is_computed(answering)) and answering.value not in ("yes", "no")
            if not (is_plain or queried_in(answering)):
                self._lead_with_short_answer([answering])
        for ruling, said in zip(settled, drafts, strict=True):
            outputs = queried_in(ruling)
            self.write(() if outputs else said)
            self._write_outputs(outputs)
        if judgement:
            await self._judgement(
                judgement, [quote for said in drafts for one in said for quote in one.quotes]
            )
        for ruling in (one for one in rulings if one.verdict == "disputed"):
            self._list(phrase("disputed", answer.language), ruling.positions)
        self.name_what_is_open(rulings)

    async def _said_of(self, fact: Ruling) -> list[Draft]:
        position = fact.positions[0]
        if _is_computed(fact):
            return [Draft(text=position.quotes[0].text, quotes=position.quotes)]
        draft, sentence = own_draft(fact, self._question), fact.assessment.sentence
        # "It used $962 million" says what the value -$962 million does.
        if not (draft.text or draft.is_whole) and is_a_sentence(sentence, self.answer.language):
            draft = Draft(text=sentence, quotes=position.cited)
        return (await self._gatekeeper.clear([draft], self._question)).drafts or [
            Draft(quotes=position.cited)
        ]

    async def _judgement(self, text: str, quotes: Sequence[Quote]) -> None:
        """No quote entails an inference. It must bring no value, and they must not plainly deny it."""
        question, answer = self._question, self.answer
        asked = asked_in(question.text, question.periods, question.language)
        is_sound = not label_objections(text, quotes, asked, question.answer_language, question.periods)
        # What a short answer assumes is a caveat, and the checker takes "this assumes" for a denial.
        is_a_caveat = answer.short_answer and is_an_assumption(text, question.answer_language)
        sourced = [quote for quote in quotes if quote.page.kind != "computed"]
        if is_sound and sourced and not is_a_caveat:
            denial = as_proposition(text, question).model_copy(update={"is_denied": True})
            check = await self._gatekeeper.meaning.check(denial, sourced)
            is_sound = not check or check.score < _PLAINLY
        if is_sound:
            self._emit(answer.state(text, quotes, "paragraph", "supports", is_judgement=True))
        else:
            self._run.reporter.warn("The model's conclusion went beyond its facts; it was dropped.")
            answer.short_answer = answer.short_answer_meaning = None
            answer.leave_out()

    def write_survey(
        self, intent: Intent, ruling: Ruling, drafts: Sequence[Draft], has_dropped: bool
    ) -> None:
        if ruling.verdict == "supported":
            self.write(drafts, has_dropped=has_dropped, dated=intent == "news_digest")
        self._write_the_rest([ruling], {})

    async def _reasons_for_no(self, rulings: Sequence[Ruling]) -> dict[str, Draft]:
        """By claim, the judge's sentence where it has passed. A false premise gets only its quote."""
        reasons = {}
        for ruling in (one for one in rulings if one.verdict == "contradicted" and one.value == "no"):
            if (draft := own_draft(ruling, self._question)).text:
                cleared, _ = await self._gatekeeper.clear([draft], self._question)
                if cleared and cleared[0].text:
                    reasons[ruling.claim.text] = cleared[0]
        return reasons

    def _write_for_each_thing(self, rulings: Sequence[Ruling]) -> None:
        """In the pages' words alone, since a writer's sentence would take the name for one thing."""
        if len(rulings) == 1 and rulings[0].is_settled:
            positions = rulings[0].positions
            self.answer.short_answer = "; ".join(map(self.answer.spoken_value, rulings[0].values))
            self.answer.short_answer_meaning = weakest(*(one.findings[0].check for one in positions))
        for ruling in rulings:
            if ruling.verdict == "supported" and ruling.has_namesakes:
                self._list(phrase("namesakes", self.answer.language), ruling.positions, dated=False)
            elif ruling.verdict == "supported":
                self._list(self._wording(ruling, rulings), ruling.positions, dated=False)
        self._write_the_rest(rulings, {})

    def _wording(self, ruling: Ruling, rulings: Sequence[Ruling]) -> str:
        if repeats_question(ruling.claim, self._question, rulings):
            return ruling.claim.text
        return phrase("part_of_the_question", self.answer.language)

    async def _combined(self, rulings: Sequence[Ruling]) -> Manuscript:
        self._run.reporter.emit(StageStarted(stage="writing"))
        try:
            async with self._run.meter.deadline():
                brief = Brief(question=self._question, intent="factual", rulings=tuple(rulings))
                return await self._writer.write(brief)
        except MODEL_FAULTS as error:
            self._run.reporter.warn(f"The claims are answered one by one. {error}")
            return Manuscript()

    async def _short_answer(
        self, plan: Plan, rulings: Sequence[Ruling], manuscript: Manuscript
    ) -> tuple[str, MeaningCheck | None]:
        question, positions = self._question, [ruling.positions[0] for ruling in rulings]
        values = [self.answer.spoken_value(position.value) for position in positions]
        of_values = weakest(*(position.findings[0].check for position in positions))
        if len(rulings) == 1 or (plan.is_chain and not asks_twice(plan.whole.text)):
            return values[-1], of_values
        if is_backed_answer(manuscript.short_answer, rulings, question):
            proposition = as_answer(manuscript.short_answer, plan.whole.gist, question.language)
            quotes = [quote for position in positions for quote in position.findings[0].quotes]
            if not is_doubted(check := await self._gatekeeper.meaning.check(proposition, quotes)):
                return self.answer.spoken_value(manuscript.short_answer), check
            self._run.reporter.warn(
                "The short answer does not follow from its quotes (meaning); each part's is given instead."
            )
        return "; ".join(values), of_values

    def _lead_with_short_answer(self, rulings: Sequence[Ruling]) -> None:
        """Quotes alone do not show where in them the answer stands."""
        text = self.answer.short_answer or ""
        if any(ruling.value in ("yes", "no") for ruling in rulings):
            self.answer.note(f"{text}.")
        else:
            quotes = [quote for ruling in rulings for quote in ruling.positions[0].cited]
            meaning = self.answer.short_answer_meaning
            self._emit(self.answer.state(text, quotes, "paragraph", "supports", meaning=meaning))

    def _write_the_rest(self, rulings: Sequence[Ruling], reasons: Mapping[str, Draft]) -> None:
        language = self.answer.language
        for ruling in rulings:
            if ruling.verdict == "contradicted":
                if not self.answer.short_answer:
                    self.answer.note(phrase("contradicted", language))
                if said := reasons.get(ruling.claim.text):
                    state = self.answer.state
                    self._emit(
                        state(said.text, said.quotes, "paragraph", "contradicts", meaning=said.meaning)
                    )
                else:
                    self._quote(ruling.positions[0].findings[0].quotes, "contradicts")
            elif ruling.verdict == "disputed":
                self._list(phrase("disputed", language), ruling.positions)
            if ruling.superseded:
                self._list(phrase("superseded", language), ruling.superseded)
        self.name_what_is_open(rulings)

    def _list(self, opening: str, positions: Sequence[Position], *, dated: bool = True) -> None:
        self.answer.note(opening)
        for position in positions:
            best = position.findings[0]
            has_value = position.value not in ("", "yes", "no")
            # A thing that its page does not introduce is known only by its quote.
            subject = "" if best.subject == best.quotes[0].text else best.subject
            if text := ": ".join(filter(None, (subject, position.value if has_value else ""))):
                quotes = (*position.cited, *([best.subject_quote] if best.subject_quote else ()))
                meaning = best.check if has_value else None
                self._emit(self.answer.state(text, quotes, "item", "supports", meaning=meaning, dated=dated))
            self._quote(best.quotes, position.stance, dated=dated and not text)

    def _quote(self, quotes: Iterable[Quote], stance: Stance, *, dated: bool = False) -> None:
        for quote in join_adjacent(quotes):
            self._emit(self.answer.state(quote.text, [quote], "quote", stance, dated=dated))

    def _write_outputs(self, outputs: Iterable[QueryOutput]) -> None:
        for output in outputs:
            for statement in self.answer.state_output(output):
                self._emit(statement)

    def _emit(self, statement: Statement | None) -> None:
        if statement:
            self._run.reporter.emit(Stated(statement=statement))


def _is_worked_out(short_answer: str, rulings: Sequence[Ruling], question: Question) -> bool:
    return any(map(str.isdigit, short_answer)) and not is_backed_answer(short_answer, rulings, question)


def _is_computed(ruling: Ruling) -> bool:
    return ruling.positions[0].quotes[0].page.kind == "computed"


def _is_cited(ruling: Ruling, drafts: Sequence[Draft]) -> bool:
    cited = [quote for draft in drafts for quote in draft.quotes]
    return any(ours.overlaps(theirs) for ours in ruling.positions[0].quotes for theirs in cited)
