"""The roles that an engine plays. None of them can search, fetch or write a quote."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from search_agent.domain.answers.gate import Objection
from search_agent.domain.answers.statements import Brief, Draft, Manuscript
from search_agent.domain.checking.assertions import Dissection
from search_agent.domain.checking.documents import Document
from search_agent.domain.evidence.findings import Assessment
from search_agent.domain.evidence.meaning import MeaningCheck, Proposition
from search_agent.domain.investigation.moves import Move, View
from search_agent.domain.queries.records import PageTable
from search_agent.domain.questions.claims import Claim, Plan, Question
from search_agent.domain.research.outline import Outline, Topic
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.tables.entries import Proposal
from search_agent.domain.tables.model import AnalysisPlan, Column
from search_agent.domain.tables.programs import Data


class Planner(Protocol):
    async def resolve_dates(self, question: Question) -> Question:
        """Resolve the relative dates that the rules noticed and could not resolve."""
        ...

    async def plan(self, question: Question) -> Plan: ...


class Judge(Protocol):
    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        """`passages` come best first; a judge with little room reads only the first of them."""
        ...


class Investigator(Protocol):
    async def step(self, view: View) -> Move:
        """What the passages establish, and what to do next. It carries nothing out."""
        ...


class Writer(Protocol):
    async def write(self, brief: Brief) -> Manuscript: ...

    async def rewrite(self, draft: Draft, objections: Sequence[Objection], question: Question) -> str:
        """The statement again without what the gate objected to, or "" if that cannot be done."""
        ...


class Splitter(Protocol):
    async def split(self, document: Document) -> Sequence[Dissection]:
        """One for each sentence, in order."""
        ...


class Researcher(Protocol):
    """Plans and rounds off a report. Its sections come from the `Writer`."""

    async def outline(self, question: Question, limit: int, retries: int) -> Outline: ...

    async def route(self, question: Question, given: Sequence[str]) -> Outline:
        """The user's own sub-questions, each with a route."""
        ...

    async def follow_ups(
        self, question: Question, found: Mapping[str, Sequence[str]], limit: int
    ) -> list[Topic]:
        """`found` has the statements under each question that was asked."""
        ...

    async def explain(self, topic: Topic, question: Question) -> str: ...

    async def summarise(
        self, question: Question, sections: Sequence[Sequence[Draft]], limit: int
    ) -> list[Draft]: ...


class Analyst(Protocol):
    """Plans a table, points at its cells, and writes programs. It runs none."""

    async def plan(self, question: Question) -> AnalysisPlan: ...

    async def items(self, claim: Claim, passages: Sequence[Passage], limit: int) -> Assessment:
        """A finding for each thing on the list."""
        ...

    async def cells(
        self, claim: Claim, row: str, columns: Sequence[Column], passages: Sequence[Passage]
    ) -> list[Proposal]: ...

    async def program(
        self, task: str, question: Question, data: Data, offers: str, failed: tuple[str, str] | None
    ) -> str:
        """`failed` is the last program, and what was wrong with it."""
        ...


class Query(NamedTuple):
    table: PageTable
    sql: str


class QueryWriter(Protocol):
    async def write(
        self, claim: Claim, tables: Sequence[PageTable], failed: tuple[str, str] | None
    ) -> list[Query]:
        """One for each table that answers the claim. `failed` is the last query, and what was wrong."""
        ...


class MeaningChecker(Protocol):
    """Reads what is said beside its quotes. It is independent of whoever wrote it."""

    def prepare(self, languages: Collection[str]) -> None:
        """Begin to get ready for texts in these languages, and return at once."""
        ...

    async def check(self, proposition: Proposition, quotes: Sequence[Quote]) -> MeaningCheck:
        """Whether the quotes, taken together, bear it out. Raises `ModelUnavailable`."""
        ...


@dataclass(frozen=True, kw_only=True)
class Engine:
    name: str
    model: str
    planner: Planner
    judge: Judge
    writer: Writer
    splitter: Splitter
    rule_splitter: Splitter
    """Needs no model, so that a check which is cut short can still name the claims that are open."""
    researcher: Researcher
    rule_researcher: Researcher
    analyst: Analyst | None = None
    investigator: Investigator | None = None
    passages: int
    """How many passages its judge wants to be given."""
    languages: Collection[str] | None = None
    """The languages that it can verify, or None for any."""
    pays_for_calls: bool = False
    """A call to its judge is worth sparing."""
    entailment_model: str = ""
    """Set if its judge writes nothing: it cuts values from quotes, and says yes or no by this model."""

    def reads(self, language: str) -> bool:
        return self.languages is None or language in self.languages
