"""A result as plain blocks, so that a page can show it without parsing Markdown."""

from collections.abc import Iterator
from typing import Literal, get_args

from pydantic import BaseModel, Field

from search_agent.domain.answers.layout import Kind, Part, Place, Words
from search_agent.domain.answers.result import ClaimResult, Result
from search_agent.domain.answers.statements import Backing
from search_agent.domain.checking.report import notes_on
from search_agent.domain.evidence.meaning import MeaningCheck
from search_agent.domain.evidence.verdicts import Reason
from search_agent.domain.runs.events import Written
from search_agent.domain.text.phrases import phrase
from search_agent.interfaces.render.assets import image_names
from search_agent.interfaces.render.backing import (
    ALL_UNCHECKED,
    backing_counts,
    remark_on,
    short_answer_of,
    shown_parts,
)
from search_agent.interfaces.render.sources import count_faulty_citations, shows_leads
from search_agent.interfaces.render.unsupported import places_in, places_in_query

_TELL_OF_A_GAP = (*get_args(Reason), "not_established", "empty_cells", "short_list")


class Span(BaseModel):
    text: str
    evidence: tuple[str, ...] = ()
    backing: Backing | None = None
    meaning: MeaningCheck | None = None
    has_remark: bool = Field(False, description="Whether its backing is to be told beside it.")


class TextBlock(BaseModel):
    kind: Kind | Literal["dispute"]
    spans: list[Span]
    level: int = 0
    rows: list[list[Span]] = Field(
        [], description="A table's rows. A dispute's sides: a value, then its quotes."
    )
    name: str = Field(
        "", description="A chart's id, a caution's kind, or the label of a block with no source."
    )
    number: int = Field(0, description="An item's, if it is a step.")
    is_gap: bool = Field(False, description="Whether it tells what could not be established.")


class Unsupported(BaseModel):
    """Where the words that no quote supports begin and end, counted in code points."""

    query: list[Place] = []
    claims: list[list[Place]] = []
    reported: list[list[Place]] = []


class LaidOut(BaseModel):
    blocks: list[TextBlock]
    notes: list[list[str]] = Field(
        [], description="For each claim: why it is open, and its faulty citations."
    )
    reported_notes: list[list[str]] = Field([], description="The same for what its speaker said.")
    images: dict[str, list[str]] = Field({}, description="The files that each computation drew.")
    shows_leads: bool = False
    short_answer: Span | None = None
    backing: dict[Backing, int] = Field({}, description="How many statements have each, if that is news.")
    unsupported: Unsupported = Unsupported()
    faulty_citations: list[bool] = Field([], description="For each claim: whether it has one.")
    faulty_count: int = 0


def laid_out(result: Result | Written) -> LaidOut:
    blocks, language = list(_blocks(result)), result.language
    if isinstance(result, Written):
        return LaidOut(blocks=blocks)
    return LaidOut(
        blocks=blocks,
        notes=[notes_on(claim, language) for claim in result.claims],
        reported_notes=[notes_on(one.reported, language) if one.reported else [] for one in result.claims],
        images={one.id: image_names(one) for one in result.computations},
        shows_leads=shows_leads(result),
        short_answer=_short_answer(result, is_cautioned=any(one.name == ALL_UNCHECKED for one in blocks)),
        backing=backing_counts(result),
        unsupported=Unsupported(
            query=places_in_query(result),
            claims=list(map(_places, result.claims)),
            reported=[_places(claim.reported) for claim in result.claims],
        ),
        faulty_citations=[any(one.is_faulty for one in claim.citations) for claim in result.claims],
        faulty_count=count_faulty_citations(result),
    )


def _places(claim: ClaimResult | None) -> list[Place]:
    return places_in(claim.text, claim) if claim else []


def _short_answer(result: Result, *, is_cautioned: bool) -> Span | None:
    if not (one := short_answer_of(result)):
        return None
    remark = "" if is_cautioned else remark_on(one, result.language)
    return _span(Words(one.text, evidence=one.evidence, statement=one, remark=remark))


def _blocks(result: Result | Written) -> Iterator[TextBlock]:
    language = result.language
    source_of = {one.id: one.source for one in result.evidence}
    gaps = tuple(phrase(key, language).partition("{")[0] for key in _TELL_OF_A_GAP)
    dispute, is_under_gaps = None, False
    for part in shown_parts(result):
        if dispute and part.kind in ("item", "quote") and part.words[0].statement:
            _take_side(dispute.rows, part, source_of)
            continue
        spans, rows = list(map(_span, part.words)), [list(map(_span, row)) for row in part.rows]
        block = TextBlock(
            kind=part.kind, spans=spans, level=part.level, rows=rows, name=part.name, number=part.number
        )
        note = spans[0].text if part.kind == "paragraph" and not spans[0].backing else ""
        if part.kind == "heading":
            is_under_gaps = spans[0].text == phrase("open_questions", language)
        block.is_gap = is_under_gaps or note.startswith(gaps)
        if dispute := block if note == phrase("disputed", language) else None:
            block.kind = "dispute"
        yield block


def _take_side(sides: list[list[Span]], part: Part, source_of: dict[str, str | None]) -> None:
    """A value opens a side. Where none is named, each source is one."""
    words = part.words[0]
    span = _span(words._replace(text=words.statement.text) if words.statement else words)
    if part.kind == "item":
        sides.append([span])
    elif sides and (sides[-1][0].text or source_of[sides[-1][-1].evidence[0]] == source_of[span.evidence[0]]):
        sides[-1].append(span)
    else:
        sides.append([Span(text=""), span])


def _span(words: Words) -> Span:
    if not (one := words.statement):
        return Span(text=words.text, evidence=words.evidence)
    return Span(
        text=words.text,
        evidence=one.evidence,
        backing=one.backing,
        meaning=one.meaning,
        has_remark=bool(words.remark),
    )
