"""The one stream of typed events that tells what a run is doing."""

from collections.abc import Callable, Iterable
from typing import Literal, Self

from pydantic import model_validator

from search_agent.domain.answers.result import Evidence, Result, Source, Statement, with_backing
from search_agent.domain.evidence.verdicts import Verdict
from search_agent.domain.frozen import Frozen
from search_agent.domain.questions.claims import Plan
from search_agent.domain.research.outline import Topic
from search_agent.domain.retrieval.routes import Route
from search_agent.domain.sources.passages import Quote
from search_agent.domain.tables.model import Chart, DataTable

Stage = Literal["planning", "searching", "reading", "judging", "computing", "evaluating", "writing"]


class Started(Frozen):
    """`saved` tells whether the run is to be stored. A store that then fails is a warning."""

    type: Literal["started"] = "started"
    run_id: str
    resumed: bool = False
    saved: bool


class Queued(Frozen):
    """The run waits for others to end."""

    type: Literal["queued"] = "queued"


class Progressed(Frozen):
    """A long preparation, such as indexing or a download, moved on. It ends when `done` is `total`."""

    type: Literal["progressed"] = "progressed"
    task: str
    done: int
    total: int
    unit: Literal["files", "bytes", "steps"]
    seconds_left: float | None = None
    """An estimate, where there is one."""


class Warned(Frozen):
    type: Literal["warned"] = "warned"
    message: str


class StageStarted(Frozen):
    type: Literal["stage_started"] = "stage_started"
    stage: Stage
    claim: str = ""


class Planned(Frozen):
    type: Literal["planned"] = "planned"
    plan: Plan


class Outlined(Frozen):
    """The sub-questions of one round of a report."""

    type: Literal["outlined"] = "outlined"
    round: int
    topics: tuple[Topic, ...]


class Searched(Frozen):
    type: Literal["searched"] = "searched"
    backend: str
    query: str
    urls: tuple[str, ...] = ()
    error: str | None = None


class Routed(Frozen):
    """What the result filter kept and dropped, and how many of those pages are opened."""

    type: Literal["routed"] = "routed"
    claim: str
    route: Route
    kept: tuple[str, ...]
    dropped: dict[str, int]


class PageRead(Frozen):
    type: Literal["page_read"] = "page_read"
    url: str
    title: str


class PageSkipped(Frozen):
    type: Literal["page_skipped"] = "page_skipped"
    url: str
    reason: str


class Excerpt(Frozen):
    url: str
    text: str
    page: int | None = None
    """Of a PDF, counted from 1."""


def excerpts(quotes: Iterable[Quote]) -> tuple[Excerpt, ...]:
    return tuple(
        Excerpt(url=one.page.url, text=one.text, page=one.page.page_number_at(one.start)) for one in quotes
    )


class PassagesChosen(Frozen):
    """The passages that a judge is given, best first."""

    type: Literal["passages_chosen"] = "passages_chosen"
    claim: str
    considered: int
    passages: tuple[Excerpt, ...]


class PassagesShown(Frozen):
    """Those of the chosen passages that a model had room or time to read."""

    type: Literal["passages_shown"] = "passages_shown"
    claim: str
    passages: tuple[Excerpt, ...]


class ModelCalled(Frozen):
    type: Literal["model_called"] = "model_called"
    step: str
    state: Literal["queued", "sent", "ended"]


class Judged(Frozen):
    type: Literal["judged"] = "judged"
    claim: str
    verdict: Verdict
    confidence: float


class Acted(Frozen):
    """Code carries out an action that the model chose. It is process, and no part of the answer."""

    type: Literal["acted"] = "acted"
    claim: str
    step: int
    action: Literal["search", "open", "find", "read", "query", "compute"]
    subject: str
    """The words searched for, the title of the link or page, or the query or formula."""


class Gated(Frozen):
    """The gate stopped a statement. Only the kinds of its faults are told, never its words."""

    type: Literal["gated"] = "gated"
    faults: tuple[str, ...]
    outcome: Literal["rewritten", "quoted", "dropped"]


class Stated(Frozen):
    """A statement of the answer. It has passed the gate and is never taken back."""

    type: Literal["stated"] = "stated"
    statement: Statement


class Written(Frozen):
    """The next piece of a report's text, with all that it cites. The title and the summary come in none."""

    type: Literal["written"] = "written"
    text: str
    language: str
    statements: tuple[Statement, ...]
    evidence: tuple[Evidence, ...]
    sources: tuple[Source, ...]
    tables: tuple[DataTable, ...]
    charts: tuple[Chart, ...]

    @model_validator(mode="after")
    def _has_backing(self) -> Self:
        object.__setattr__(self, "statements", with_backing(self.statements, self.evidence))
        return self


class Finished(Frozen):
    type: Literal["finished"] = "finished"
    result: Result


Event = (
    Started
    | Queued
    | Progressed
    | Warned
    | StageStarted
    | Planned
    | Outlined
    | Searched
    | Routed
    | PageRead
    | PageSkipped
    | PassagesChosen
    | PassagesShown
    | ModelCalled
    | Judged
    | Acted
    | Gated
    | Stated
    | Written
    | Finished
)
EventSink = Callable[[Event], None]
"""May be called from any thread."""
