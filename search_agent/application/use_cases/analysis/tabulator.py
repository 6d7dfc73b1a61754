"""Gathers a table through the claim loop: first its list, then each row, then each cell that is missing."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from search_agent.application.claims.claim_loop import Inquiry
from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.use_cases.context import RunContext
from search_agent.domain.answers.statements import not_checked
from search_agent.domain.evidence.findings import Assessment, Finding, states
from search_agent.domain.evidence.meaning import MeaningCheck, Proposition, is_doubted, weakest
from search_agent.domain.evidence.verdicts import Ruling, rule
from search_agent.domain.queries.candidates import has_unseen_rows
from search_agent.domain.questions.claims import Claim, Plan, Question, whole_claim
from search_agent.domain.research.rules import asked_in
from search_agent.domain.sources.passages import Passage, Quote, by_page, cut_passages
from search_agent.domain.tables.entries import CellEntry, admit_entries, as_findings
from search_agent.domain.tables.grid import FoundRow, Slot
from search_agent.domain.tables.model import AnalysisPlan, Column
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.terms import coverage, fold, keywords, terms
from search_agent.ports.reasoning import Analyst

_WORTH_ANOTHER_SEARCH = ("insufficient_evidence", "nothing_found", "pages_unreadable")


@dataclass
class _Lister:
    analyst: Analyst
    meaning: MeaningChecks
    wanted: int
    limit: int
    items: list[Finding] = field(default_factory=list)
    doubted: set[str] = field(default_factory=set)
    longest: int = 0
    seen: list[Passage] = field(default_factory=list)

    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        self.seen += passages
        assessment = await self.analyst.items(claim, _in_likely_language(passages, question), self.limit)
        named = (one for one in assessment.findings if states(one.value, one.quotes, question))
        items = list({fold(one.value): one for one in named}.values())
        self.longest = max(self.longest, len(items))
        items = [await self._checked(item, claim) for item in items[: self.limit]]
        # Two lists may rank by different things, so they are not mixed.
        self.items = max(self.items, items, key=len)
        return assessment.model_copy(
            update={"findings": self.findings if len(self.items) >= self.wanted else ()}
        )

    async def _checked(self, item: Finding, claim: Claim) -> Finding:
        """A rank follows from a whole list, not from one quote, so an item in doubt stays, and is named."""
        proposition = Proposition(text=claim.gist, language=claim.language, answer=item.value)
        if not (checked := item.after(await self.meaning.check(proposition, item.quotes))):
            self.doubted.add(item.value)
        return checked or item

    @property
    def findings(self) -> tuple[Finding, ...]:
        pages = by_page(quote for item in self.items for quote in item.quotes)
        return tuple(Finding(quotes=tuple(quotes), score=self.items[0].score) for quotes in pages)


@dataclass
class _RowReader:
    analyst: Analyst
    row: str
    others: Sequence[str]
    wanted: Sequence[Column]
    entries: dict[Column, list[CellEntry]]
    read: set[tuple[str, int, int]]
    deciding: int
    warn: Callable[[str], None]
    meaning: MeaningChecks
    checks: dict[tuple[Column, tuple[tuple[str, int, int], ...]], MeaningCheck | None] = field(
        default_factory=dict
    )

    @property
    def missing(self) -> list[Column]:
        return [one for one in self.wanted if all(entry.flag for entry in self.entries[one])]

    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        columns, best = self.missing, {passage.place for passage in passages[: self.deciding]}
        if not self.read >= best:
            self.read |= best
            for proposal in await self.analyst.cells(
                claim, self.row, columns, _in_likely_language(passages, question)
            ):
                column = columns[proposal.column]
                admitted = admit_entries(proposal, self.row, self.others, column, question)
                self.entries[column] += [one for one in admitted if await self._passes(one, column, claim)]
                for warning in not_checked(proposal.value, question.answer_language, proposal.quotes):
                    self.warn(warning)
        if missing := self.missing:
            return Assessment(missing_dimensions=tuple(column.name for column in missing))
        return Assessment(findings=tuple(as_findings(self.entries[self.wanted[0]][:1])))

    def findings(self, column: Column) -> tuple[Finding, ...]:
        found = as_findings(self.entries[column])
        return tuple(filter(None, (one.after(self.checks[column, _places(one.quotes)]) for one in found)))

    async def _passes(self, entry: CellEntry, column: Column, claim: Claim) -> bool:
        """A cell answers what its row and column ask. A figure of another period is flagged as that."""
        measure = f"{column.measure} {entry.period}".strip()
        subject = f"{self.row}, {measure}"
        asked = f"What is the {measure} of {self.row}?" if claim.language == "en" else subject
        proposition = Proposition(text=asked, language=claim.language, answer=entry.text)
        check = await self.meaning.check(proposition, entry.quotes)
        if is_doubted(check):
            self.warn(f"A value for “{subject}” does not follow from its quote (meaning); it does not count.")
            return False
        self.checks[column, _places(entry.quotes)] = check
        return True


@dataclass(frozen=True)
class Gathered:
    rows: Sequence[FoundRow]
    listing: Ruling | None
    labels: Mapping[str, MeaningCheck | None]
    """For each row that was listed, the check that it belongs on the list."""

    @property
    def checks(self) -> dict[tuple[int, int], MeaningCheck | None]:
        """By row and column, where a row's label is column 0."""
        checks = {(at, 0): self.labels.get(row.label) for at, row in enumerate(self.rows)}
        for at, row in enumerate(self.rows):
            for column, slot in enumerate(row.slots, 1):
                checks[at, column] = weakest(*(side.findings[0].check for side in slot.ruling.positions))
        return checks


class Tabulator:
    def __init__(
        self, context: RunContext, analyst: Analyst, question: Question, linked: Sequence[Reading]
    ) -> None:
        self._context = context
        self._analyst = analyst
        self._question = question
        self._linked = list(linked)
        self.is_cut = False
        """Whether there are rows that the table should have, or may have, and lacks."""
        self.listed_from: list[Passage] = []

    async def gather(self, plan: AnalysisPlan) -> Gathered:
        tuning = self._context.tuning
        limit = max(1, min(tuning.table_max_rows, tuning.table_max_cells // len(plan.columns)))
        self._tell_if_cut(max(plan.count, len(plan.rows)), limit)
        listing, items = None, dict.fromkeys(plan.rows[:limit], tuple[Quote, ...]())
        listed: Sequence[Finding] = ()
        if not items or not all(map(self._is_given, items)):
            listing, listed = await self._list(plan, limit)
            items = {item.value: item.quotes for item in listed}
        rows = await asyncio.gather(*(self._row(label, items, plan.columns) for label in items))
        return Gathered(rows, listing, {item.value: item.check for item in listed})

    def _tell_if_cut(self, rows: int, limit: int) -> None:
        if rows > limit:
            self.is_cut = True
            self._context.run.reporter.warn(
                f"The table is cut to {limit} rows; raise TUNING_TABLE_MAX_ROWS and …_CELLS."
            )

    def _is_given(self, row: str) -> bool:
        """A model must not list from memory. A year is only what to look for."""
        asked = asked_in(self._question.text, self._question.periods, self._question.language)
        return (
            row.isdigit()
            or coverage(terms(row, asked.language), set(terms(asked.quote, asked.language))) >= 0.5
        )

    async def _list(self, plan: AnalysisPlan, limit: int) -> tuple[Ruling, Sequence[Finding]]:
        count = min(plan.count or len(plan.rows), limit)
        lister = _Lister(self._analyst, self._context.meaning, count or 1, count or limit)
        text = plan.list_question or self._question.text
        claim = self._claim(text, [" ".join(keywords(text, self._question.language))])
        ruling = await self._context.loop.settle(claim, self._inquiry(lister))
        if not count:
            self._tell_if_cut(lister.longest, limit)
            self.is_cut |= any(has_unseen_rows(one.quotes[0], lister.seen) for one in lister.findings)
        quotes = [one.quotes[0] for one in lister.findings]
        self.listed_from = [one for one in lister.seen if any(map(one.overlaps, quotes))]
        if doubted := [one.value for one in lister.items if one.value in lister.doubted and not one.check]:
            self._context.run.reporter.warn(
                f"No quote plainly shows that these belong on the list (meaning): {'; '.join(doubted)}."
            )
        if ruling.is_open and lister.items:
            ruling = rule(
                claim, Assessment(findings=lister.findings), self._context.authority, self._context.tuning
            )
        # The page with the list often has the figures too.
        for page in (finding.quotes[0].page for finding in lister.findings):
            passages = await asyncio.to_thread(cut_passages, page, self._context.tuning.passage_tokens)
            self._linked.append(Reading(page.url, page, passages))
        return ruling, lister.items

    async def _row(
        self, label: str, items: Mapping[str, tuple[Quote, ...]], columns: Sequence[Column]
    ) -> FoundRow:
        others = [other for other in items if other != label]
        entries: dict[Column, list[CellEntry]] = {column: [] for column in columns}
        reader = _RowReader(
            self._analyst,
            label,
            others,
            columns,
            entries,
            set(),
            self._context.tuning.deciding_passages,
            self._context.run.reporter.warn,
            self._context.meaning,
        )
        words = dict.fromkeys(word for column in columns for word in (column.measure, column.period) if word)
        queries = list(dict.fromkeys(f"{label} {column.measure}" for column in columns))
        whole = await self._context.loop.settle(
            self._claim(" ".join((label, *words)), queries), self._inquiry(reader)
        )
        slots = []
        for column in columns:
            claim, ending = self._claim(f"{label}: {column.name}", [f"{label} {column.name}"]), whole
            if column in reader.missing and len(columns) > 1 and whole.reason in _WORTH_ANOTHER_SEARCH:
                # The row's own second round has refined the search already.
                inquiry = replace(self._inquiry(replace(reader, wanted=[column])), iterations=1)
                ending = await self._context.loop.settle(claim, inquiry)
            assessment = Assessment(findings=reader.findings(column))
            ruling = rule(claim, assessment, self._context.authority, self._context.tuning)
            why = {"reason": ending.reason, "detail": ending.detail} if ruling.is_open else {}
            slots.append(Slot(ruling.model_copy(update=why), entries[column]))
        return FoundRow(label, items[label], slots)

    def _claim(self, text: str, queries: Sequence[str]) -> Claim:
        # A table is of set periods, so neither a date filter nor a newer page may decide a cell.
        fields = {"text": text, "queries": tuple(queries), "freshness": "any", "about_present": False}
        claim = whole_claim(self._question).model_copy(
            update=fields | {"language": detect_language(text, self._question.language)}
        )
        return self._context.scopes.applied_to(Plan(whole=claim)).whole

    def _inquiry(self, judge: _Lister | _RowReader) -> Inquiry:
        passages = self._context.engine.passages
        return Inquiry(
            question=self._question, judge=judge, passages=passages, linked=self._linked, method="broad"
        )


def _places(quotes: Sequence[Quote]) -> tuple[tuple[str, int, int], ...]:
    return tuple(quote.place for quote in quotes)


def _in_likely_language(passages: Sequence[Passage], question: Question) -> list[Passage]:
    """A page that is all table shows no language, and yet its 1.230 must be read in one."""
    languages = {one.page.key: detect_language(one.page.text, question.language) for one in passages}
    return [one.model_copy(update={"language": languages[one.page.key]}) for one in passages]
