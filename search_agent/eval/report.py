"""An evaluation as plain text."""

from collections.abc import Sequence

from search_agent.domain.runs.budget import Usage
from search_agent.domain.text.inert import one_line
from search_agent.eval.metrics import Measurement, Summary
from search_agent.eval.outcomes import Outcome
from search_agent.eval.saved import Evaluation, RunMetadata

_MAX_TROUBLES = 5
_MAX_SPLITS = 20
_HEADLINES = (
    *("right", "graded_right", "unanswerable_answered", "disputed", "verdict_accuracy"),
    *("claims_as_expected", "mentions", "answer_in_shown", "gold_in_shown", "gold_pdf_page_in_shown"),
    *("support_found", "false_support"),
)


def render(evaluation: Evaluation) -> str:
    summary = evaluation.summary
    found = [
        (metric, summary.metrics[metric.name])
        for metric in evaluation.metrics
        if metric.name in summary.metrics
    ]
    rates = [(metric.label, *_rate(figure)) for metric, figure in found if metric.is_rate]
    means = [
        (
            metric.label,
            *(number(value) for value in (figure.value, figure.median, figure.p95, figure.highest)),
        )
        for metric, figure in found
        if not metric.is_rate and figure.highest
    ]
    sections = [
        [heading(evaluation.run_metadata, len(evaluation.cases))],
        table(("Measure", "Rate", "95% interval", "Cases"), rates),
        _splits(evaluation),
        _calibration(summary),
        table(("For each case", "Mean", "Median", "95th", "Most"), means),
        _costs(evaluation.cases),
        _unreadable(evaluation.cases),
        _troubles([outcome for outcome in evaluation.cases if not outcome.file_unreadable]),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def heading(metadata: RunMetadata, cases: int) -> str:
    commit = f"{metadata.commit[:7]}{'+changes' * metadata.uncommitted_changes}" if metadata.commit else ""
    sample = f"{cases} of {metadata.cases_in_set} cases (seed {metadata.seed})"
    parts = [
        f"{metadata.dataset}: {sample if cases < metadata.cases_in_set else f'{cases} cases'}",
        "closed web" if metadata.closed_web else "",
        "one-prompt baseline" if metadata.baseline else "",
        metadata.models.get("llm", f"{metadata.engine} engine"),
        commit or f"version {metadata.version}",
        metadata.label,
    ]
    return one_line(", ".join(filter(None, parts)))


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    if not rows:
        return []
    cells = [[one_line(cell) for cell in row] for row in (header, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in cells]


def number(value: float | None, sign: str = "") -> str:
    if value is None:
        return ""
    places = 0 if abs(value) >= 100 or value == round(value) else 2 if abs(value) >= 1 else 4
    return f"{value:{sign},.{places}f}"


def _rate(figure: Measurement) -> tuple[str, str, str]:
    interval = " to ".join(f"{abs(end):.3f}" for end in figure.interval or ())
    return f"{figure.value:.3f}", interval, str(figure.count)


def _splits(evaluation: Evaluation) -> list[str]:
    labels = {metric.name: metric.label for metric in evaluation.metrics}
    splits = evaluation.summary.by_split
    rows = [
        (f"{split or '(none)'}: {labels[name].lower()}", *_rate(figures[name]))
        for split, figures in splits.items()
        for name in [name for name in _HEADLINES if name in figures][
            : 1 + bool(evaluation.run_metadata.passages_only or evaluation.run_metadata.grader)
        ]
    ]
    return table(("By split", "Rate", "95% interval", "Cases"), rows if len(splits) <= _MAX_SPLITS else [])


def _calibration(summary: Summary) -> list[str]:
    if summary.calibration_error is None:
        return []
    rows = [(f"about {bin.confidence:.2f}", *_rate(bin.right)) for bin in summary.calibration]
    lines = table(("Confidence", "Right", "95% interval", "Cases"), rows)
    return [*lines, f"Expected calibration error: {summary.calibration_error:.3f}"]


def _costs(outcomes: Sequence[Outcome]) -> list[str]:
    """Totals, in which the cases that failed count too."""
    parts = (
        ("Answering", "", [outcome.result.usage for outcome in outcomes if outcome.result]),
        ("Grading", "GRADER_", [outcome.grader_usage for outcome in outcomes if outcome.grader_usage]),
    )
    lines = []
    for work, prefix, usages in parts:
        if (total := sum(usages, Usage())).llm_calls:
            tokens = f"{total.prompt_tokens + total.completion_tokens:,} tokens"
            unknown = f"for its cost, set {prefix}LLM_PROMPT_PRICE and {prefix}LLM_COMPLETION_PRICE"
            cost = f"; {unknown}" if total.cost is None else f", and cost ${number(total.cost)}"
            lines.append(f"{work} took {tokens} in all{cost}.")
    return lines


def _unreadable(outcomes: Sequence[Outcome]) -> list[str]:
    lines = [
        one_line(f"{o.case.case_id}: {o.result.detail}") for o in outcomes if o.file_unreadable and o.result
    ]
    return (
        [f"Cases that count as missed because their file could not be read: {len(lines)}", *lines]
        if lines
        else []
    )


def _troubles(outcomes: Sequence[Outcome]) -> list[str]:
    lines = [one_line(f"{o.case.case_id} {trouble}") for o in outcomes if (trouble := _trouble(o))]
    more = len(lines) - _MAX_TROUBLES
    return lines[:_MAX_TROUBLES] + ([f"And {more} more."] if more > 0 else [])


def _trouble(outcome: Outcome) -> str | None:
    if not outcome.result:
        return f"crashed: {outcome.crash}"
    if not outcome.ran:
        return f"failed: {outcome.result.detail or outcome.result.reason}"
    return outcome.grader_error and f"was not graded: {outcome.grader_error}"
