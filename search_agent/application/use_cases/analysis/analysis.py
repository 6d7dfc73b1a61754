"""A table, its charts and a computation on it, written into an answer."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from search_agent.application.claims.conclusion import cut_short
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.use_cases.analysis.computation import compute
from search_agent.application.use_cases.analysis.tabulator import Gathered, Tabulator
from search_agent.application.use_cases.context import RunContext
from search_agent.domain.answers.answer import Answer
from search_agent.domain.answers.result import Statement
from search_agent.domain.answers.statements import Block, Draft
from search_agent.domain.evidence.verdicts import CUT_SHORT, Ruling
from search_agent.domain.queries.evidence import queried_in
from search_agent.domain.questions.claims import Question, whole_claim
from search_agent.domain.research.rules import asked_in, is_fit_label
from search_agent.domain.runs.events import StageStarted, Stated
from search_agent.domain.sources.passages import Passage
from search_agent.domain.tables.charts import charts_for
from search_agent.domain.tables.grid import build_table
from search_agent.domain.tables.model import AnalysisPlan, Column, DataTable
from search_agent.domain.text.phrases import phrase
from search_agent.ports.errors import MODEL_FAULTS
from search_agent.ports.reasoning import Analyst

# The table may spend this much of what the analysis has; the rest is for the computation.
_TABLE_SHARE = 0.85
_NOT_CALCULATED = "Nothing is calculated from a table that lacks some of its rows."


@dataclass
class Analysis:
    context: RunContext
    analyst: Analyst
    question: Question
    answer: Answer
    plan: AnalysisPlan = field(default_factory=AnalysisPlan)
    rulings: list[Ruling] = field(default_factory=list)
    unsettled: list[Ruling] = field(default_factory=list)
    """The open rulings but for single cells, which the table shows by itself."""
    drafts: list[Draft] = field(default_factory=list)
    """What was computed, for a summary."""
    bare_answer: str | None = None

    async def prepare(self) -> bool:
        """Whether there is anything to do, or to report."""
        self.context.run.reporter.emit(StageStarted(stage="planning"))
        try:
            async with self.context.run.meter.deadline():
                self.plan = await self.analyst.plan(self.question)
        except MODEL_FAULTS as error:
            self._note(cut_short(whole_claim(self.question), error))
        return bool(self.rulings) or not self.plan.is_empty

    async def carry_out(self, linked: Sequence[Reading], share: float, heading: str = "") -> None:
        """`share` is how much of the run's budget may be spent by its end."""
        context, plan, table = self.context, self.plan, None
        if plan.columns:
            searches = context.tuning.table_searches, "TUNING_TABLE_SEARCHES"
            with context.run.meter.stage(share * _TABLE_SHARE if plan.calculation else share, searches):
                tabulator = Tabulator(context, self.analyst, self.question, linked)
                gathered = await tabulator.gather(plan)
            table = self._write_table(gathered, heading)
            if table and tabulator.is_cut:
                self.answer.has_left_out = True
                self.answer.note(phrase("query_part", self.answer.language))
                if plan.calculation:
                    with context.run.meter.stage(share):
                        await self._query(tabulator.listed_from)
                return
        if plan.calculation and (table or not plan.columns):
            with context.run.meter.stage(share):
                computed = await compute(context, self.analyst, plan.calculation, self.question, table)
            computed.register(self.answer, table)
            self._note(computed.ruling)
            self.drafts, self.bare_answer = computed.drafts, computed.bare_answer
            if heading and not table and self.drafts:
                self.answer.heading(heading, 2)
            block: Block = "item" if len(self.drafts) > 2 else "paragraph"
            self._emit([self.answer.state(one.text, one.quotes, block, "supports") for one in self.drafts])

    async def _query(self, passages: Sequence[Passage]) -> None:
        """A sum or a count of some rows would be wrong, so only the source's whole table can give it."""
        claim = whole_claim(self.question).model_copy(update={"text": self.plan.calculation})
        ruling = Ruling(claim=claim, reason="computation_failed", detail=_NOT_CALCULATED)
        pages = list({one.page.key: one.page for one in passages}.values())
        whole = claim.model_copy(update={"text": f"{self.question.text} ({claim.text})"})
        try:
            async with self.context.run.meter.deadline():
                attempt = await self.context.loop.tables.attempt(whole, self.question, pages, passages)
            ruling = attempt.ruling or ruling
        except MODEL_FAULTS as error:
            ruling = cut_short(claim, error)
        self._note(ruling)
        for output in queried_in(ruling):
            self._emit(self.answer.state_output(output))

    def _note(self, ruling: Ruling) -> None:
        self.rulings.append(ruling)
        self.unsettled += [ruling] if ruling.is_open else []

    def _write_table(self, gathered: Gathered, heading: str) -> DataTable | None:
        answer, rows = self.answer, gathered.rows
        if gathered.listing:
            self._note(gathered.listing)
        cells = [slot.ruling for row in rows for slot in row.slots]
        self.rulings += cells
        empty = [one for one in cells if one.is_open]
        if len(empty) == len(cells):
            self.unsettled += [
                one.model_copy(update={"claim": whole_claim(self.question)}) for one in empty[:1]
            ]
            return None
        if heading:
            answer.heading(heading, 2)
        table = build_table(*self._labels(gathered), rows, answer.citations)
        charts = charts_for(table, self.plan.charts, sys.maxsize) if self.context.can_draw else []
        if len(charts) > (most := self.context.tuning.max_charts):
            self.context.run.reporter.warn(
                f"{most} of {len(charts)} charts are drawn; raise TUNING_MAX_CHARTS."
            )
            charts = charts[:most]
        if self.plan.charts and not charts:
            why = (
                "the table has too few figures" if self.context.can_draw else "it needs the `analysis` extra"
            )
            self.context.run.reporter.warn(f"No chart is drawn: {why}.")
        self._emit(answer.tabulate(table, charts, gathered.checks))
        if len(rows) < self.plan.count:
            answer.note(phrase("short_list", answer.language).format(len(rows), self.plan.count))
            self.rulings += [Ruling(claim=gathered.listing.claim)] if gathered.listing else []
        skipped = [one for one in empty if one.reason in CUT_SHORT]
        self.unsettled += skipped
        if unknown := len(empty) - len(skipped):
            answer.note(phrase("empty_cells", answer.language).format(unknown))
        return table

    def _labels(self, gathered: Gathered) -> tuple[str, list[Column]]:
        """A model's words for the columns, if they name nothing that the request and the quotes lack."""
        rows, asked = (
            gathered.rows,
            asked_in(self.question.text, self.question.periods, self.question.language),
        )
        sides = (side for row in rows for slot in row.slots for side in slot.sides)
        quotes = [quote for side in sides for quote in side.quotes]

        def backed(label: str) -> str:
            words = [word for word in label.split() if is_fit_label(word, quotes, asked, self.question)]
            fitting = (
                one for one in (label, " ".join(words)) if is_fit_label(one, quotes, asked, self.question)
            )
            return next(fitting, "")

        columns: list[Column] = []
        for column in self.plan.columns:
            named = column.model_copy(update={"measure": backed(column.measure) or "?"})
            while named.name in (one.name for one in columns):
                named = named.model_copy(update={"measure": f"{named.measure}?"})
            columns.append(named)
        return backed(self.plan.row_label), columns

    def _emit(self, statements: Sequence[Statement | None]) -> None:
        for statement in filter(None, statements):
            self.context.run.reporter.emit(Stated(statement=statement))
