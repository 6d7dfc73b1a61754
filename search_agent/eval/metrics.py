"""The measures of an evaluation, from its cases' marks, with their 95% confidence intervals."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from search_agent.eval.cases import FromFile
from search_agent.eval.marks import Marks, marks_of
from search_agent.eval.outcomes import Outcome

_CONFIDENCE_BINS = 5
_STAGES = {"results": "search results", "pages": "pages read", "chosen": "passages chosen"}
_STAGES["shown"] = "passages first shown"

Interval = tuple[float, float]

_Z = 1.959964


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    is_rate: bool = True
    averages: tuple[str, ...] = ()
    """The marks whose means it averages, if it is not the mean of the mark with its own name."""

    @property
    def marks(self) -> tuple[str, ...]:
        return self.averages or (self.name,)


_RECALL = (
    *(Metric(f"answer_in_{stage}", f"An answer is in the {label}") for stage, label in _STAGES.items()),
    *(Metric(f"gold_in_{stage}", f"All gold pages in the {label}") for stage, label in _STAGES.items()),
    *(
        Metric(f"gold_pdf_page_in_{stage}", f"A gold PDF page is in the {_STAGES[stage]}")
        for stage in ("chosen", "shown")
    ),
)
_PROMPT_TOKENS = Metric("prompt_tokens", "Prompt tokens", is_rate=False)
_BREAKDOWNS = (
    Metric("crashed", "Crashed"),
    Metric("failed", "Failed (an outage, or a refused question)"),
    Metric("file_unreadable", "Files that could not be read"),
)

METRICS = (
    Metric("right", "Right rate"),
    Metric("precision", "Precision"),
    Metric("wrong_answered", "Wrong but answered"),
    Metric("unanswerable_answered", "Unanswerable, yet answered"),
    Metric("graded_right", "Right rate, by the grader"),
    Metric("graded_precision", "Precision, by the grader"),
    Metric("graded_wrong_answered", "Wrong but answered, by the grader"),
    Metric("disputed", "Conflicts called disputed"),
    Metric("rival_settled", "Rival answer given as settled"),
    Metric("namesakes_disputed", "Namesakes called disputed"),
    Metric("every_answer_shown", "Namesakes with every answer shown"),
    Metric("verdict_accuracy", "Verdict accuracy"),
    Metric(
        "balanced_accuracy",
        "Balanced accuracy (supported or not)",
        True,
        ("support_found", "support_refused"),
    ),
    Metric("support_found", "Supported claims or texts found"),
    Metric("contradiction_found", "Contradictions found"),
    Metric("false_support", "False support"),
    Metric("false_contradiction", "False contradiction"),
    Metric("claims_as_expected", "Expected claims all met"),
    Metric("mentions", "Expected phrases all mentioned"),
    *_RECALL,
    Metric("quotes_valid", "Quotes all valid"),
    *_BREAKDOWNS,
    Metric("brier", "Brier score of confidence", is_rate=False),
    Metric("searches", "Searches", is_rate=False),
    Metric("fetches", "Fetches", is_rate=False),
    Metric("llm_calls", "Model calls", is_rate=False),
    _PROMPT_TOKENS,
    Metric("completion_tokens", "Completion tokens", is_rate=False),
    Metric("cache_hits", "Calls answered by the cache", is_rate=False),
    Metric("cost", "Cost in US dollars", is_rate=False),
    Metric("seconds", "Seconds", is_rate=False),
)
PASSAGE_METRICS = (*_RECALL, *_BREAKDOWNS, _PROMPT_TOKENS)


class Measurement(FromFile):
    """A rate with its Wilson interval, or a mean for a case with its spread."""

    value: float
    count: int
    interval: Interval | None = None
    median: float | None = None
    p95: float | None = None
    highest: float | None = None


class ConfidenceBin(FromFile):
    confidence: float
    right: Measurement


class Summary(FromFile):
    metrics: dict[str, Measurement] = {}  # noqa: RUF012 - pydantic copies it
    by_split: dict[str, dict[str, Measurement]] = {}  # noqa: RUF012
    calibration: tuple[ConfidenceBin, ...] = ()
    calibration_error: float | None = None
    """The mean gap between confidence and the share right, over the bins (ECE)."""


def summarise(outcomes: Sequence[Outcome], metrics: Sequence[Metric] = METRICS) -> Summary:
    marked = [marks_of(outcome) for outcome in outcomes]
    splits = defaultdict(list)
    for outcome, marks in zip(outcomes, marked, strict=True):
        splits[outcome.case.split].append(marks)
    bins = _calibration(marked)
    gaps = [abs(bin.confidence - bin.right.value) for bin in bins]
    return Summary(
        metrics=figures(marked, metrics),
        by_split={name: figures(part, metrics) for name, part in sorted(splits.items()) if len(splits) > 1},
        calibration=bins,
        calibration_error=fmean(gaps, [bin.right.count for bin in bins]) if bins else None,
    )


def figures(marked: Sequence[Marks], metrics: Sequence[Metric]) -> dict[str, Measurement]:
    """For the metrics that apply to any of these cases."""
    found = {}
    for metric in metrics:
        columns = [[marks[name] for marks in marked if name in marks] for name in metric.marks]
        if all(columns):
            found[metric.name] = _rate(*columns) if metric.is_rate else _mean(columns[0])
    return found


def _rate(*columns: Sequence[float]) -> Measurement:
    rates = [(fmean(column), wilson(sum(column), len(column))) for column in columns]
    value = fmean(rate for rate, _ in rates)
    return Measurement(value=value, count=sum(map(len, columns)), interval=of_average(rates))


def _mean(values: Sequence[float]) -> Measurement:
    ordered = sorted(values)
    middle, p95 = (ordered[math.ceil(share * len(ordered)) - 1] for share in (0.5, 0.95))
    return Measurement(value=fmean(values), count=len(values), median=middle, p95=p95, highest=ordered[-1])


def _calibration(marked: Sequence[Marks]) -> tuple[ConfidenceBin, ...]:
    bins = defaultdict(list)
    for marks in marked:
        if "confidence" in marks:
            bins[min(int(marks["confidence"] * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)].append(marks)
    return tuple(
        ConfidenceBin(
            confidence=fmean(marks["confidence"] for marks in held),
            right=_rate([marks["borne_out"] for marks in held]),
        )
        for _, held in sorted(bins.items())
    )


def wilson(hits: float, count: int) -> Interval:
    centre = hits + _Z**2 / 2
    margin = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4)
    return max(0.0, (centre - margin) / (count + _Z**2)), min(1.0, (centre + margin) / (count + _Z**2))


def of_average(estimates: Sequence[tuple[float, Interval]]) -> Interval:
    """For the average of independent estimates, from their own intervals (square and add)."""
    total = sum(value for value, _ in estimates)
    below = math.hypot(*(value - low for value, (low, _) in estimates))
    above = math.hypot(*(high - value for value, (_, high) in estimates))
    return (total - below) / len(estimates), (total + above) / len(estimates)


def paired_rates(gained: int, lost: int, count: int) -> Interval:
    """For the change of a rate over the same cases, by Bonett and Price's adjusted Wald interval."""
    up, down = (gained + 1) / (count + 2), (lost + 1) / (count + 2)
    margin = _Z * math.sqrt((up + down - (up - down) ** 2) / (count + 2))
    return max(-1.0, up - down - margin), min(1.0, up - down + margin)
