"""What an evaluation asks, what it expects, and the pages that a set brings."""

import hashlib
import random
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, PositiveInt, model_validator

from search_agent.domain.evidence.verdicts import Verdict
from search_agent.domain.frozen import Frozen, Stored
from search_agent.domain.text.dates import given_day


class FromFile(Stored):
    """A file may have fields of its author's too, and may give an id or an answer as a number."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


def _several(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _day(value: Any) -> Any:
    return given_day(value, date.today()) if isinstance(value, str) else value


Texts = Annotated[tuple[str, ...], BeforeValidator(_several)]
Day = Annotated[date, BeforeValidator(_day)]


class ExpectedClaim(FromFile):
    match: str
    """Words of the claim's text, or of its value."""
    expected_verdict: Verdict
    min_independent_sources: int = Field(default=0, ge=0)


class Case(FromFile):
    case_id: str
    split: str = ""
    """A group with figures of its own. "faithful", "unfaithful" and "ambiguous" are labels too."""
    query: str | None = None
    claim: str | None = None
    document: str | None = None
    """A text to split and check, which `expected_claims` are about."""
    profile: str | None = None
    asked_on: Day | None = None
    only_pages: Texts | None = None
    file: str | None = None
    """The one document that it is put to, by its path within the set's `files` folder."""
    attachment: str | None = None
    """A document in that folder that is read beside the usual sources."""

    answers: Texts | None = None
    """Any one is right. Empty means that the question must get no answer; None, that it has no short one."""
    compare: Literal["words", "value"] = "words"
    rival_answer: str | None = None
    """What other sources say, which makes `disputed` the right result."""
    mentions: Texts = ()
    """Phrases that a longer answer must all contain."""
    expected_verdict: Verdict | None = None
    expected_claims: tuple[ExpectedClaim, ...] = ()
    gold_pages: Texts = ()
    gold_pdf_pages: Annotated[tuple[PositiveInt, ...], BeforeValidator(_several)] = ()
    """The pages of `file` that hold the evidence, counted from 1."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if sum(map(bool, (self.query, self.claim, self.document))) != 1:
            raise ValueError("a case needs either a query or a claim, or else a text")
        if self.document and not self.expected_claims and self.is_faithful is None:
            raise ValueError("a text needs expected_claims, or the split faithful or unfaithful")
        if self.claim and not self.expected_verdict:
            raise ValueError("a claim needs an expected_verdict")
        if self.file and self.attachment:
            raise ValueError("a case has a file or an attachment, not both")
        if self.gold_pdf_pages and not self.file:
            raise ValueError("gold_pdf_pages need a file")
        return self

    @property
    def text(self) -> str:
        return self.query or self.claim or self.document or ""

    @property
    def is_faithful(self) -> bool | None:
        """Whether its pages support the whole of a text. None if the case does not say."""
        return {"faithful": True, "unfaithful": False}.get(self.split.lower()) if self.document else None

    @property
    def is_ambiguous(self) -> bool:
        """Whether the question's name fits several things, so that each of `answers` is true of one."""
        return self.is_answerable and self.split.lower() == "ambiguous"

    @property
    def is_answerable(self) -> bool:
        return bool(self.query and self.answers and not self.rival_answer)

    @property
    def is_unanswerable(self) -> bool:
        verdicts = {expected.expected_verdict for expected in self.expected_claims}
        return bool(self.query) and self.answers == () and verdicts <= {"insufficient_evidence"}


class SetPage(FromFile):
    id: str
    title: str = ""
    text: str
    url: str | None = None
    published: Day | None = None


class Dataset(Frozen):
    name: str
    cases: tuple[Case, ...]
    pages: tuple[SetPage, ...] = ()
    files: Path | None = None
    """The folder in which each case's `file` or `attachment` is."""

    @property
    def sha256(self) -> str:
        """Of what the set says, however its files were saved."""
        digest = hashlib.sha256()
        for item in (*self.cases, *self.pages):
            digest.update(item.model_dump_json(exclude_defaults=True).encode())
        for path in filter(Path.is_file, dict.fromkeys(filter(None, map(self.file_of, self.cases)))):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def file_of(self, case: Case) -> Path | None:
        name = case.file or case.attachment
        return self.files / name if self.files and name else None

    def sample(self, limit: int | None, seed: int) -> tuple[Case, ...]:
        """A random `limit` of the cases, in the set's order. A larger sample holds every smaller one."""
        places = list(range(len(self.cases)))
        random.Random(seed).shuffle(places)
        return tuple(self.cases[place] for place in sorted(places[:limit]))
