"""One case's marks. A case has a mark only for the measures that apply to it.

A case that crashed or failed misses what it should have achieved, and is left out of the rates of harm:
an outage can neither raise a score nor pass for a wrong answer.
"""

from urllib.parse import unquote

from search_agent.domain.answers.result import ClaimResult, Result
from search_agent.eval.answers import holds, same_answer, same_words, token_f1
from search_agent.eval.cases import Case, ExpectedClaim
from search_agent.eval.outcomes import Outcome

Marks = dict[str, float]


def marks_of(outcome: Outcome) -> Marks:
    case, result = outcome.case, outcome.result if outcome.ran else None
    marks = {
        "crashed": outcome.result is None,
        "failed": outcome.result is not None and not outcome.ran,
        **_answer_marks(case, result),
        **_conflict_marks(case, result),
        **_namesake_marks(case, result),
        **_verdict_marks(case, result),
        **_whole_text_marks(case, result),
        **_expectation_marks(case, result),
        **_recall_marks(outcome),
        **_usage_marks(result),
    }
    if outcome.quotes_valid is not None:
        marks["quotes_valid"] = outcome.quotes_valid
    if outcome.file_unreadable is not None:
        marks["file_unreadable"] = outcome.file_unreadable
    if outcome.grade:
        marks["graded_right"] = outcome.grade == "right"
    if outcome.grade and result:
        marks["graded_wrong_answered"] = outcome.grade == "wrong" and result.status == "answered"
    if outcome.grade in ("right", "wrong"):
        marks["graded_precision"] = outcome.grade == "right"
    if "confidence" in marks:
        marks["borne_out"] = marks["verdict_accuracy" if case.claim else "precision"]
        marks["brier"] = (marks["confidence"] - marks["borne_out"]) ** 2
    return {name: float(mark) for name, mark in marks.items()}


def _settled_answer(result: Result | None) -> str:
    return result.short_answer or "" if result and result.status == "answered" else ""


def _is_right(given: str, case: Case) -> bool:
    by_value = case.compare == "value"
    return bool(given) and any(same_answer(given, gold, by_value=by_value) for gold in case.answers or ())


def _answer_marks(case: Case, result: Result | None) -> Marks:
    marks: Marks = {}
    right = _is_right(_settled_answer(result), case)
    if case.is_answerable:
        marks["right"] = right
    if result and case.is_unanswerable:
        marks["unanswerable_answered"] = result.status == "answered"
    if result and (case.is_answerable or case.is_unanswerable):
        marks["wrong_answered"] = result.status == "answered" and not right
    if result and result.status == "answered" and (case.is_answerable or case.is_unanswerable):
        marks["precision"] = right
        if result.claims:
            marks["confidence"] = min(claim.confidence for claim in result.claims)
    return marks


def _conflict_marks(case: Case, result: Result | None) -> Marks:
    if not case.rival_answer:
        return {}
    if not result:
        return {"disputed": False}
    given = _settled_answer(result)
    # "Tampa, Florida" shares half its words with "Miami, Florida", and is not that answer.
    is_closer_to_gold = _is_right(given, case) and any(
        token_f1(given, gold) > token_f1(given, case.rival_answer) for gold in case.answers or ()
    )
    return {
        "disputed": result.status == "disputed",
        "rival_settled": same_words(given, case.rival_answer) and not is_closer_to_gold,
    }


def _namesake_marks(case: Case, result: Result | None) -> Marks:
    if not case.is_ambiguous:
        return {}
    values = [value.value or "" for claim in result.claims for value in claim.values] if result else []

    def is_shown(gold: str) -> bool:
        return holds(_said(result), [gold]) or any(same_words(value, gold) for value in values)

    marks: Marks = {"every_answer_shown": all(map(is_shown, case.answers or ()))}
    if result:
        marks["namesakes_disputed"] = result.status == "disputed"
    return marks


def _said(result: Result | None) -> str:
    return "\n".join(statement.text for statement in result.statements) if result else ""


def _whole_text_marks(case: Case, result: Result | None) -> Marks:
    """A text passes when it has claims, and all of them are supported."""
    if case.is_faithful is None:
        return {}
    passes = result is not None and {claim.verdict for claim in result.claims} == {"supported"}
    if case.is_faithful:
        return {"support_found": passes}
    return {"support_refused": not passes, "false_support": passes} if result else {"support_refused": False}


def _verdict_marks(case: Case, result: Result | None) -> Marks:
    if not (expected := case.expected_verdict) or not case.claim:
        return {}
    judged = result.claims[0] if result and result.claims else None
    verdict = judged.verdict if judged else None
    marks: Marks = {"verdict_accuracy": verdict == expected}
    if expected == "supported":
        marks["support_found"] = verdict == "supported"
    else:
        marks["support_refused"] = verdict not in (None, "supported")
    if expected == "contradicted":
        marks["contradiction_found"] = verdict == "contradicted"
    if judged and expected != "supported":
        marks["false_support"] = verdict == "supported"
    if judged and expected != "contradicted":
        marks["false_contradiction"] = verdict == "contradicted"
    if judged and verdict in ("supported", "contradicted"):
        marks["confidence"] = judged.confidence
    return marks


def _expectation_marks(case: Case, result: Result | None) -> Marks:
    marks: Marks = {}
    if case.expected_claims:
        marks["claims_as_expected"] = result is not None and all(
            any(_meets(claim, expected, result) for claim in result.every_claim)
            for expected in case.expected_claims
        )
    if case.mentions:
        marks["mentions"] = all(holds(_said(result), [phrase]) for phrase in case.mentions)
    return marks


def _meets(claim: ClaimResult, expected: ExpectedClaim, result: Result) -> bool:
    wordings = [claim.text, *(value.value or "" for value in claim.values)]
    return (
        any(expected.match.casefold() in wording.casefold() for wording in wordings)
        and claim.verdict == expected.expected_verdict
        and _independent_sources(claim, result) >= expected.min_independent_sources
    )


def _independent_sources(claim: ClaimResult, result: Result) -> int:
    if counts := [value.independent_sources for value in claim.values]:
        return sum(counts) if claim.verdict == "disputed" else max(counts)
    cited = {evidence.source for evidence in result.evidence if evidence.id in claim.evidence}
    return len({source.publisher for source in result.sources if source.id in cited})


def _recall_marks(outcome: Outcome) -> Marks:
    case, trace = outcome.case, outcome.trace
    passages = {"chosen": trace.chosen, "shown": trace.shown}
    pages = {"results": set(trace.results), "pages": set(trace.pages)}
    marks: Marks = {}
    if case.answers:
        for stage, seen in passages.items():
            marks[f"answer_in_{stage}"] = any(holds(passage.text, case.answers) for passage in seen)
    if case.gold_pdf_pages:
        for stage, seen in passages.items():
            numbers = {one.pdf_page for one in seen if unquote(one.page).endswith(f"/{case.file}")}
            marks[f"gold_pdf_page_in_{stage}"] = not numbers.isdisjoint(case.gold_pdf_pages)
    if trace.with_answer is None:
        return marks
    if case.answers:
        for stage, names in pages.items():
            marks[f"answer_in_{stage}"] = not names.isdisjoint(trace.with_answer)
    if case.gold_pages:
        pages |= {stage: {passage.page for passage in seen} for stage, seen in passages.items()}
        for stage, names in pages.items():
            marks[f"gold_in_{stage}"] = names.issuperset(case.gold_pages)
    return marks


def _usage_marks(result: Result | None) -> Marks:
    usage = result.usage.model_dump() if result else {}
    return {name: value for name, value in usage.items() if isinstance(value, int | float)}
