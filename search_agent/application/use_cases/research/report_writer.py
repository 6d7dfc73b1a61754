"""Lays a report out, section by section. Each statement is emitted as it takes its place."""

from collections.abc import Iterable, Sequence

from search_agent.application.claims.gatekeeper import Cleared
from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.use_cases.research.sections import Section
from search_agent.domain.answers.answer import Answer
from search_agent.domain.answers.gate import Ground
from search_agent.domain.answers.result import Statement
from search_agent.domain.answers.statements import Block, Draft, as_proposition, own_heading
from search_agent.domain.evidence.meaning import MeaningCheck, is_doubted
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.queries.evidence import queried_in
from search_agent.domain.questions.claims import Question
from search_agent.domain.research.outline import Topic
from search_agent.domain.research.rules import asked_in, is_fit_label, repeats
from search_agent.domain.runs.events import EventSink, Stated
from search_agent.domain.sources.passages import Quote, join_adjacent
from search_agent.domain.sources.urls import without_links
from search_agent.domain.text.phrases import phrase

_PARAGRAPH_STATEMENTS = 4


class ReportWriter:
    def __init__(
        self, question: Question, request: str, meaning: MeaningChecks, emit: EventSink, *, is_digest: bool
    ) -> None:
        self.answer = Answer(question.answer_language)
        self.as_bullets = False
        self.written: list[list[Draft]] = []
        """For each section, the drafts that are in the report."""
        self._question = question
        self._asked = asked_in(request, question.periods, question.language)
        self._meaning = meaning
        self._emit = emit
        self._is_digest = is_digest
        self._conflicts: list[Sequence[Sequence[Quote]]] = []

    async def add(self, section: Section) -> None:
        answer, ruling = self.answer, section.ruling
        if section.computed:
            section.computed.register(answer, None)
        self._conflicts += section.conflicts
        drafts = self._unsaid(section.drafts)
        if section.unsourced:
            await self._head(section.topic, ())
            answer.without_source(section.unsourced)
        elif ruling and ruling.verdict == "contradicted":
            quotes = ruling.positions[0].findings[0].quotes
            await self._head(section.topic, quotes)
            answer.note(f"“{without_links(section.topic.question)}”", phrase("contradicted", answer.language))
            self._tell(answer.state(quote.text, [quote], "quote", "contradicts") for quote in quotes)
        elif ruling and (outputs := queried_in(ruling)):
            await self._head(section.topic, ())
            self._tell(statement for output in outputs for statement in answer.state_output(output))
            self.written.append(list(section.drafts))
        elif drafts:
            if has_heading := bool(section.topic.heading) or not self._is_digest:
                await self._head(section.topic, [quote for draft in drafts for quote in draft.quotes])
            self._state(answer, drafts, level=(3 if has_heading else 2) if self._is_digest else None)
            self.written.append(drafts)
        if section.has_dropped:
            answer.leave_out()

    def publish(self) -> None:
        if news := self.answer.news():
            self._emit(news)

    async def close(self, title: str, summary: Cleared, unsettled: Sequence[Ruling]) -> str:
        """Gives the title that the report got."""
        answer, language = self.answer, self.answer.language
        self._disagreements()
        if unsettled:
            answer.heading(phrase("open_questions", language), 2)
        for ruling in unsettled:
            answer.item(f"“{without_links(ruling.claim.text)}”", phrase(ruling.reason, language))
        front = Answer(language, answer.citations)
        quotes = [quote for drafts in self.written for one in drafts for quote in one.quotes]
        is_fit = is_fit_label(title, quotes, self._asked, self._question)
        if not is_fit or is_doubted(await self._checked(title, quotes)):
            title = self._question.text
        front.heading(title, 1)
        if self._is_digest and self.written:
            front.note(phrase("digest", language))
        if summary.drafts:
            front.heading(phrase("summary", language), 2)
            self._state(front, summary.drafts, level=None)
        if summary.has_dropped:
            front.leave_out()
        answer.put_first(front)
        return title

    def _unsaid(self, drafts: Sequence[Draft]) -> list[Draft]:
        said = [draft for section in self.written for draft in section]
        for draft in drafts:
            if not any(repeats(draft, earlier, self.answer.language) for earlier in said):
                said.append(draft)
        return said[sum(map(len, self.written)) :]

    async def _head(self, topic: Topic, quotes: Sequence[Quote]) -> None:
        """A heading may state something, so one that is doubted gives way to its section's question."""
        text = topic.heading
        if not is_fit_label(text, quotes, self._asked, self._question):
            text = text and topic.question
        check = await self._checked(text, quotes)
        if is_doubted(check):
            self._heading(self.answer, topic.question if _only_asks(topic.question) else "", 2, quotes)
        else:
            self._heading(self.answer, text, 2, quotes, check)

    async def _checked(self, label: str, quotes: Sequence[Quote]) -> MeaningCheck | None:
        """Only a model's own words are checked: not a question, the user's words or a page's heading."""
        is_given = label.casefold() in self._asked.quote.casefold() or label in map(own_heading, quotes)
        if self._is_digest or is_given or _only_asks(label) or not quotes:
            return None
        heading = as_proposition(label, self._question).model_copy(update={"is_heading": True})
        return await self._meaning.check(heading, quotes)

    def _heading(
        self,
        answer: Answer,
        text: str,
        level: int,
        quotes: Sequence[Quote],
        check: MeaningCheck | None = None,
    ) -> None:
        """It is a statement if its section's quotes bear it out. It may also repeat the user's words."""

        def fits(label: str, cited: Sequence[Quote], asked: Ground | None = None) -> bool:
            return is_fit_label(label, cited, asked, self._question)

        if quotes and fits(text, quotes) and not _only_asks(text):
            alone = next(([one] for one in quotes if fits(text, [one])), quotes)
            self._tell([answer.heading(text, level, quotes if check else alone, check)])
        else:
            # A page's own heading is evidence, and says more than a fixed phrase.
            labels = (text, *(own_heading(quote) for quote in quotes[:1]))
            fitting = (one for one in labels if fits(one, quotes, self._asked))
            answer.heading(next(fitting, phrase("part", answer.language)), level)

    def _state(self, answer: Answer, drafts: Sequence[Draft], level: int | None) -> None:
        """With a `level`, quotes stand under the title and heading that their page gives them."""
        block: Block = "item" if self.as_bullets else "paragraph"
        label, in_paragraph = "", 0
        for draft in drafts:
            if draft.text:
                runs_on = block == "paragraph" and in_paragraph % _PARAGRAPH_STATEMENTS > 0
                statement = answer.state(
                    draft.text, draft.quotes, block, "supports", meaning=draft.meaning, runs_on=runs_on
                )
                in_paragraph += bool(statement)
                self._tell([statement])
                continue
            in_paragraph = 0
            for quote in join_adjacent(draft.quotes):
                if level and quote.label not in ("", label):
                    label = quote.label
                    self._heading(answer, own_heading(quote), level, [quote])
                self._tell([answer.state(quote.text, [quote], "quote", "supports")])

    def _disagreements(self) -> None:
        answer = self.answer
        pairs = {frozenset(quote.place for side in pair for quote in side): pair for pair in self._conflicts}
        if pairs:
            answer.heading(phrase("disagreements", answer.language), 2)
        for pair in pairs.values():
            answer.note(phrase("disputed", answer.language))
            quotes = (quote for side in pair for quote in side)
            self._tell(
                answer.state(one.text, [one], "quote", "supports", dated=True, again=True) for one in quotes
            )

    def _tell(self, statements: Iterable[Statement | None]) -> None:
        for statement in filter(None, statements):
            self._emit(Stated(statement=statement))


def _only_asks(label: str) -> bool:
    return label.rstrip().endswith(("?", "？"))
