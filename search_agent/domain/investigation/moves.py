"""What a model is shown before a step, and what it may reply."""

from typing import Literal, NamedTuple

from search_agent.domain.evidence.findings import Assessment
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.frozen import Frozen
from search_agent.domain.queries.records import PageTable
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.sources.passages import Passage, Quote

Verb = Literal["search", "open", "find", "read", "query", "compute", "finish"]


class Fact(Frozen):
    """A question with its checked answer, under the name by which formulas use it."""

    name: str
    ruling: Ruling


class OfferedLink(Frozen):
    url: str
    label: str
    backend: str = ""
    """The backend that gave it as a result, or that serves the file."""


class View(NamedTuple):
    question: Question
    claim: Claim
    facts: tuple[Fact, ...]
    log: tuple[str, ...]
    """What is open, what was tried, and what came of it."""
    passages: tuple[Passage, ...]
    """The best first. A model with little room sees only the first of them."""
    links: tuple[OfferedLink, ...]
    tables: tuple[PageTable, ...]
    steps_left: int
    prompt_tokens: int
    only_gathers: bool
    """Whether another role will judge what is found, so that facts are not wanted."""


class Action(NamedTuple):
    """A number in the model's reply has become the thing that it stood for, or None if there was none."""

    verb: Verb
    words: str = ""
    name: str = ""
    label: str = ""
    uses: tuple[str, ...] = ()
    sentence: Quote | None = None
    link: OfferedLink | None = None
    table: PageTable | None = None


class StatedFact(NamedTuple):
    """It has not been checked yet."""

    name: str
    question: str
    assessment: Assessment


class Move(NamedTuple):
    facts: tuple[StatedFact, ...]
    actions: tuple[Action, ...]
    shown: tuple[Quote, ...]
    """The sentences that the model saw."""
