"""Whether passages entail or contradict an assertion."""

from collections.abc import Sequence
from itertools import pairwise

from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.domain.findings import Finding
from search_agent.domain.gate import objections
from search_agent.domain.passages import Passage, Quote
from search_agent.domain.text.terms import coverage, terms

_WINDOWS = 6
_SURE = 0.9
# The entailment model calls unrelated text a contradiction, so a contradiction must be about the same thing.
_SAME_TOPIC = 0.6


def check_assertion(models: Models, assertion: str, passages: Sequence[Passage]) -> list[Finding]:
    findings = []
    for window, shared in _closest_windows(assertion, passages):
        verdict = models.entailment().judge(as_premise(window), assertion)
        unbacked = objections(assertion, "en", [window.ground])
        if verdict.entailment > verdict.neutral + verdict.contradiction and not unbacked:
            findings.append(Finding(quotes=(window,), value="yes", score=verdict.entailment))
        elif verdict.contradiction >= _SURE and shared >= _SAME_TOPIC:
            score = verdict.contradiction * shared
            findings.append(Finding(quotes=(window,), stance="contradicts", value="no", score=score))
    confirming = {finding.url for finding in findings if finding.value == "yes"}
    # A sentence that says so outweighs one that says something else, but not another source's value.
    return [
        finding
        for finding in findings
        if finding.value == "yes"
        or not confirming
        or (finding.url not in confirming and _differs_in_a_value(assertion, finding.quotes[0]))
    ]


def _differs_in_a_value(assertion: str, window: Quote) -> bool:
    """Whether it has all of the assertion's words but one number, date or name."""
    faults = objections(assertion, "en", [window.ground])
    if len(faults) != 1 or faults[0].kind not in ("number", "date", "name"):
        return False
    rest = terms(assertion.replace(faults[0].text, " "), "en")
    is_the_subject = faults[0].kind == "name" and faults[0].text in " ".join(assertion.split()[:3])
    return not is_the_subject and set(terms(f"{window.label}\n{window.text}", "en")).issuperset(rest)


def refute_premise(models: Models, premise: str, passages: Sequence[Passage]) -> list[Finding]:
    """Only a number or date that no passage has can make a premise false; wording alone is too unsure."""
    faults = objections(premise, "en", [passage.ground for passage in passages])
    if not faults or any(fault.kind not in ("number", "date") for fault in faults):
        return []
    return [
        finding.model_copy(update={"value": ""})
        for finding in check_assertion(models, premise, passages)
        if finding.stance == "contradicts" and any(map(str.isdigit, finding.quotes[0].text))
    ]


def _closest_windows(assertion: str, passages: Sequence[Passage]) -> list[tuple[Quote, float]]:
    """Single sentences and neighbouring pairs, with the share of the assertion's words that each holds."""
    wanted = terms(assertion, "en")
    scored = []
    for passage in passages:
        sentences = passage.without_heading.sentences
        pairs = [one.model_copy(update={"end": two.end}) for one, two in pairwise(sentences)]
        for window in (*sentences, *pairs):
            scored.append((window, coverage(wanted, set(terms(f"{passage.label}\n{window.text}", "en")))))
    chosen: list[tuple[Quote, float]] = []
    for window, shared in sorted(scored, key=lambda item: (-item[1], len(item[0].text))):
        if shared and not any(window.overlaps(other) for other, _ in chosen):
            chosen.append((window, shared))
    return chosen[:_WINDOWS]


def as_premise(window: Quote) -> str:
    label = window.label
    return f"{label}: {window.text}" if label and label not in window.text else window.text
