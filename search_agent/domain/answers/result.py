"""The one result that every interface returns and every format is rendered from."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, Self

from pydantic import model_validator

from search_agent.domain.answers.statements import Backing, Block
from search_agent.domain.checking.opinions import Why
from search_agent.domain.evidence.findings import Stance
from search_agent.domain.evidence.meaning import MeaningCheck
from search_agent.domain.evidence.verdicts import Reason, Ruling, Verdict
from search_agent.domain.frozen import Stored
from search_agent.domain.questions.claims import Intent
from search_agent.domain.runs.budget import Usage
from search_agent.domain.tables.model import Chart, DataTable
from search_agent.domain.text.inert import one_line

Status = Literal["answered", "disputed", "partial", "abstained", "failed"]
CitationStatus = Literal[
    "supported", "contradicted", "disputed", "only_reported", "not_stated", "dead_link", "unreadable",
    "no_link", "unchecked",
]  # fmt: skip

_FAILURES: tuple[Reason, ...] = ("invalid_input", "model_unavailable", "search_unavailable")
# When open claims have different reasons, the one that the user can act on is told.
_MOST_TELLING: tuple[Reason, ...] = (
    *_FAILURES,
    "budget_spent",
    "unsupported_language",
    "unsupported_question",
    "computation_failed",
    "pages_unreadable",
    "nothing_found",
    "insufficient_evidence",
)


class Work(Stored):
    """What a scholarly database's record says of a source."""

    authors: tuple[str, ...]
    year: int | None
    venue: str
    doi: str
    preprint: bool
    retracted: bool


class Source(Stored):
    id: str
    url: str
    title: str
    published: date | None
    fetched_at: datetime
    sha256: str
    publisher: str
    paper: Work | None = None


class QuotedCell(Stored):
    column: str
    text: str


class Evidence(Stored):
    id: str
    kind: Literal["quote", "snippet", "computed"]
    source: str | None
    quote: str
    start: int
    end: int
    page: int | None
    context: str
    stance: Stance
    link: str
    abstract_only: bool = False
    """Whether it is from a paper's abstract or record, not from its full text."""
    place: str = ""
    """Its slide, its sheet and row, its chapter, or its message and attachment."""
    ocr: bool = False
    is_code: bool = False
    rows: tuple[tuple[QuotedCell, ...], ...] = ()
    """Of a table with a header: each quoted row's cells with their columns, the row's own name first."""
    computation: str | None = None
    """For computed evidence, which has no source: the id of the computation that printed `quote`."""
    inputs: tuple[str, ...] = ()
    """And the evidence for the figures that it was given."""

    @property
    def marker(self) -> str:
        """What stands in the text's brackets: 1 for the source s1, and c1 for the computation c1."""
        return self.source[1:] if self.source else self.computation or ""


class TableQuery(Stored):
    """The table that a query ran over."""

    source: str
    start: int
    """Of its first row, in the source's text."""
    sha256: str
    """Of that text."""
    file_sha256: str = ""
    """Of the bytes that the text was extracted from, if they are known."""
    rows: int
    matched: int | None = None
    """How many of them meet the query's conditions, if it has some and code can tell."""
    notes: tuple[str, ...] = ()
    """On the totals and blank cells that were left out."""
    written_by: Literal["model", "rules"]
    reader_version: int


class Operand(Stored):
    name: str
    value: str
    evidence: tuple[str, ...] = ()


class Formula(Stored):
    label: str
    expression: str
    operands: tuple[Operand, ...]

    @property
    def code(self) -> str:
        return "\n".join([*(f"{one.name} = {one.value}" for one in self.operands), self.expression])


class Computation(Stored):
    id: str
    code: str
    runner: str
    table: str | None
    output: str
    images: tuple[str, ...] = ()
    """PNGs in base64, which the code drew and nothing has checked."""
    query: TableQuery | None = None
    """Set if `code` is a query over a source's table."""
    formula: Formula | None = None
    """Set if `code` shows a formula over quoted values."""


class SearchMade(Stored):
    query: str
    backend: str
    hits: int
    error: str | None = None


class Statement(Stored):
    text: str
    block: Block
    evidence: tuple[str, ...]
    backing: Backing = "values_only"
    meaning: MeaningCheck | None = None


def is_printed(text: str, cited: Sequence[Evidence]) -> bool:
    """Whether these are a program's own words, and cite nothing else."""
    is_computed = all(one.kind == "computed" for one in cited)
    return bool(text) and is_computed and any(text == one_line(one.quote) for one in cited)


def with_backing(statements: Sequence[Statement], evidence: Sequence[Evidence]) -> tuple[Statement, ...]:
    """A statement that names no backing, such as one of an old run, gets the one that it plainly has."""
    known = {one.id: one for one in evidence}

    def backed(statement: Statement) -> Statement:
        if "backing" in statement.model_fields_set:
            return statement
        if is_printed(statement.text, [known[name] for name in statement.evidence if name in known]):
            return statement.model_copy(update={"backing": "computed"})
        return statement.model_copy(update={"backing": "quoted"}) if statement.block == "quote" else statement

    return tuple(map(backed, statements))


class ClaimValue(Stored):
    """One answer to a claim, with its evidence. A disputed claim has several."""

    value: str | None
    evidence: tuple[str, ...]
    independent_sources: int
    subject: str | None = None
    """Which thing it is true of, if the name that was asked about fits several."""


class Hearsay(Stored):
    """Evidence that someone says so, which settles nothing. `speaker` is empty for a rumour."""

    speaker: str
    evidence: tuple[str, ...]


class CitationResult(Stored):
    """What came of testing a claim against one source that its sentence cites."""

    label: str
    url: str | None
    borrowed: bool
    """Whether it is a later sentence's, in the same paragraph."""
    status: CitationStatus
    detail: str | None
    evidence: tuple[str, ...]
    for_other_part: bool = False
    """Whether it supports other words than this claim's, among those that it is cited for."""

    @property
    def is_faulty(self) -> bool:
        is_excused = self.borrowed or (self.for_other_part and self.status == "not_stated")
        return not is_excused and self.status not in ("supported", "unchecked")


class PassedOver(Stored):
    text: str
    why: Why
    start: int
    end: int
    line: int
    page: int | None


class ClaimResult(Stored):
    text: str
    verdict: Verdict
    confidence: float
    rationale: str
    missing_dimensions: tuple[str, ...]
    evidence: tuple[str, ...]
    values: tuple[ClaimValue, ...]
    reason: Reason | Literal["only_reported", "not_stated", "dead_link", "uncited"] | None = None
    hearsay: tuple[Hearsay, ...] = ()

    # The rest is set by `check`.
    start: int | None = None
    end: int | None = None
    """The place of its sentence in the result's `query`."""
    line: int | None = None
    page: int | None = None
    speaker: str | None = None
    """If it is that someone said something, the verdict is on the saying."""
    reported: "ClaimResult | None" = None
    """Then this is the verdict on what was said."""
    citations: tuple[CitationResult, ...] = ()
    unsupported: tuple[str, ...] = ()
    """The stretches of `text` that no quote supports, if the rest of it is supported."""

    @property
    def all_evidence(self) -> tuple[str, ...]:
        """With that for its hearsay and its citations."""
        parts: list[ClaimValue | Hearsay | CitationResult] = [*self.values, *self.hearsay, *self.citations]
        return tuple(dict.fromkeys((*self.evidence, *(name for part in parts for name in part.evidence))))


class Lead(Stored):
    """A passage that looks relevant and that nothing has verified."""

    url: str
    title: str
    text: str
    link: str
    retracted: bool = False
    place: str = ""
    ocr: bool = False
    is_code: bool = False


class Result(Stored):
    schema_version: Literal[1] = 1
    run_id: str
    query: str
    engine: str
    status: Status
    reason: Reason | None = None
    short_answer: str | None = None
    text: str
    statements: tuple[Statement, ...] = ()
    claims: tuple[ClaimResult, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    sources: tuple[Source, ...] = ()
    leads: tuple[Lead, ...] = ()
    warnings: tuple[str, ...] = ()
    usage: Usage = Usage()
    model: str | None = None
    language: str = "en"
    intent: Intent = "factual"
    profile: str = "web"
    interpreted_query: str = ""
    """The question as it was researched: dates resolved, a follow-up made self-contained."""
    detail: str | None = None
    """One line on `reason`, such as the setting to check."""
    task: Literal["ask", "check", "research"] = "ask"
    saved: bool = False
    """Whether the run store has it under `run_id`."""
    passed_over: tuple[PassedOver, ...] = ()
    text_date: date | None = None
    """The day that a checked text says it was written."""
    title: str = ""
    tables: tuple[DataTable, ...] = ()
    charts: tuple[Chart, ...] = ()
    computations: tuple[Computation, ...] = ()
    unsourced: tuple[str, ...] = ()
    """The blocks of a report that are a model's own definitions or reasoning."""
    searches: tuple[SearchMade, ...] = ()
    short_answer_meaning: MeaningCheck | None = None
    """The check of `short_answer` as the answer to its question."""

    @model_validator(mode="after")
    def _has_backing(self) -> Self:
        object.__setattr__(self, "statements", with_backing(self.statements, self.evidence))
        return self

    @property
    def every_claim(self) -> list[ClaimResult]:
        """With the verdicts on what was said."""
        return [one for claim in self.claims for one in (claim, claim.reported) if one]

    def table_named(self, name: str | None) -> DataTable | None:
        return next((table for table in self.tables if table.id == name), None)

    @property
    def has_failure(self) -> bool:
        return self.reason in _FAILURES


def was_cut_short(result: Result) -> bool:
    """Whether a claim is open for a reason that may pass."""
    reasons = {result.reason, *(claim.reason for claim in result.every_claim)}
    return not reasons.isdisjoint((*_FAILURES, "budget_spent", "pages_unreadable"))


def most_telling(rulings: Sequence[Ruling]) -> Ruling | None:
    """The open claim whose reason stands for the run."""
    still_open = [ruling for ruling in rulings if ruling.is_open]
    return min(still_open, key=lambda ruling: _MOST_TELLING.index(ruling.reason), default=None)


def status_of(rulings: Sequence[Ruling]) -> Status:
    if any(ruling.verdict == "disputed" for ruling in rulings):
        return "disputed"
    blocked = most_telling(rulings)
    if blocked is None:
        return "answered"
    if any(ruling.is_settled for ruling in rulings):
        return "partial"
    return "failed" if blocked.reason in _FAILURES else "abstained"
