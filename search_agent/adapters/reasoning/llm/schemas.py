"""The replies that the prompts ask for, with their fields read as leniently as is safe."""

import math
import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from search_agent.domain.questions.claims import Intent
from search_agent.domain.retrieval.search import Freshness
from search_agent.domain.text.inert import one_line

_NUMBERS = re.compile(r"[\[\], ]*(?:[0-9]{1,4}(?: ?[-–] ?[0-9]{1,4})?(?:[\[\], ]+|$))*")
_RANGE = re.compile(r"([0-9]+)(?: ?[-–] ?([0-9]+))?")
_LONGEST_RANGE = 100


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    text = one_line(str(value)) if isinstance(value, str | int | float) else ""
    # Small models copy the prompt's placeholder.
    return "" if not text.strip(".…") else text


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _texts(value: Any) -> list[str]:
    return [text for item in _list(value) if (text := _text(item))]


def _numbers(value: Any) -> list[int]:
    """What is not a sentence's number becomes 0, which names no sentence."""
    found: list[int] = []
    for item in map(str, _list(value)):
        for first, last in _RANGE.findall(item) if _NUMBERS.fullmatch(item) else [("0", "")]:
            numbers = range(int(first), int(last or first) + 1)
            found += numbers if 0 < len(numbers) <= _LONGEST_RANGE else [0]
    return found


def _score(value: Any) -> float:
    try:
        score = float(value)
    except (TypeError, ValueError, OverflowError):
        return {"high": 0.9, "medium": 0.6}.get(str(value).lower(), 0.0)
    if not math.isfinite(score):
        return 0.0
    return min(max(score / 100 if score > 10 else score / 10 if score > 1 else score, 0.0), 1.0)


def one_of(default: str, *others: str) -> BeforeValidator:
    return BeforeValidator(lambda value: word if (word := _text(value).lower()) in others else default)


def objects(field: str) -> BeforeValidator:
    """A list of objects, where a bare value stands for an object with only this field."""
    return BeforeValidator(
        lambda value: [one if isinstance(one, dict) else {field: one} for one in _list(value)]
    )


Text = Annotated[str, BeforeValidator(_text)]
Flag = Annotated[bool, BeforeValidator(lambda value: _text(value).lower() in ("yes", "true", "1"))]
Texts = Annotated[list[str], BeforeValidator(_texts)]
Number = Annotated[int, BeforeValidator(lambda value: next(iter(_numbers(value)), 0))]
Numbers = Annotated[list[int], BeforeValidator(_numbers)]


class LenientReply(BaseModel):
    model_config = ConfigDict(defer_build=True)


def _stance(value: Any) -> str:
    word = _text(value).lower()
    if word.startswith(("contra", "refut")):
        return "contradicts"
    return "supports" if word.startswith("support") else word


def _findings(value: Any) -> list[Any]:
    """A finding with a stance of the model's own, such as "neutral", finds nothing."""
    known = ("supports", "contradicts")
    return [
        item
        for item in _list(value)
        if not isinstance(item, dict) or _stance(item.get("stance", "supports")) in known
    ]


class ClaimReply(LenientReply):
    text: Text = ""
    queries: Texts = []


class QuestionPlanReply(LenientReply):
    intent: Annotated[Intent, one_of("factual", "synthesis", "news_digest", "analysis")] = "factual"
    language: Text = ""
    freshness: Annotated[Freshness, one_of("any", "day", "week", "month", "year")] = "any"
    profile: Annotated[Literal["web", "science"], one_of("web", "science")] = "web"
    queries: Texts = []
    claims: Annotated[list[ClaimReply], objects("text")] = []


class FollowUpPlanReply(QuestionPlanReply):
    question: Text = ""


class DatesReply(LenientReply):
    phrase: Text = ""
    start: Text = ""
    end: Text = ""


class FindingReply(LenientReply):
    sentences: Numbers = []
    stance: Annotated[Literal["supports", "contradicts"], BeforeValidator(_stance)] = "supports"
    value: Text = ""
    which: Text = ""
    score: Annotated[float, BeforeValidator(_score)] = 0.7


class JudgeReply(LenientReply):
    rationale: Text = ""
    findings: Annotated[list[FindingReply], BeforeValidator(_findings)]
    answer: Text = ""
    missing_dimensions: Texts = []


class VerifyReply(JudgeReply):
    unsupported: Texts = []
    rest: Numbers = []


class SplitClaimReply(LenientReply):
    sentence: Number = 0
    text: Text = ""
    speaker: Text = ""
    said: Text = ""
    query: Text = ""


class SplitReply(LenientReply):
    claims: Annotated[list[SplitClaimReply], objects("text")]
    opinions: Numbers = []


class StatementReply(LenientReply):
    text: Text = ""
    sentences: Numbers = []


class CellReply(LenientReply):
    row: Text = ""
    column: Text = ""
    text: Text = ""
    sentences: Numbers = []


class ComposeReply(LenientReply):
    short_answer: Text = ""
    statements: Annotated[list[StatementReply], objects("text")]
    steps: Annotated[list[StatementReply], objects("text")] = []
    cells: Annotated[list[CellReply], objects("text")] = []


class SynthesisReply(LenientReply):
    yes_or_no: Text = ""
    statements: Annotated[list[StatementReply], objects("text")]
    steps: Annotated[list[StatementReply], objects("text")] = []
    cells: Annotated[list[CellReply], objects("text")] = []
    false_premise: Numbers = []
    missing_dimensions: Texts = []


class SurveyReply(LenientReply):
    statements: Annotated[list[StatementReply], objects("text")]
    false_premise: Numbers = []
    missing_dimensions: Texts = []


class ConflictReply(LenientReply):
    first: Numbers = []
    second: Numbers = []


class SectionReply(SurveyReply):
    conflicts: Annotated[list[ConflictReply], objects("text")] = []


class RewriteReply(LenientReply):
    text: Text
