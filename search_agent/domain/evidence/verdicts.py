"""The one step from findings to a verdict."""

from collections.abc import Sequence
from datetime import date
from math import log1p, prod
from typing import Literal

from search_agent.domain.evidence.findings import Assessment, Finding, Stance
from search_agent.domain.evidence.independence import independent_groups
from search_agent.domain.evidence.logistic import Features, log_odds
from search_agent.domain.frozen import Frozen
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.authority import RELIABILITY, Authority
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.terms import terms
from search_agent.domain.text.values import same_value
from search_agent.domain.tuning import Tuning

Verdict = Literal["supported", "contradicted", "disputed", "insufficient_evidence"]
Reason = Literal[
    "nothing_found",
    "insufficient_evidence",
    "pages_unreadable",
    "unsupported_language",
    "unsupported_question",
    "budget_spent",
    "computation_failed",
    "search_unavailable",
    "model_unavailable",
    "invalid_input",
]

# A snippet is cut by a search engine and may have lost a "not".
_SNIPPET_DISCOUNT = 0.8
_MAX_CONFIDENCE = 0.99
OUTAGES: tuple[Reason, ...] = ("search_unavailable", "model_unavailable")
CUT_SHORT: tuple[Reason, ...] = (*OUTAGES, "budget_spent")
"""The reasons that say nothing of the claim itself."""

_CITED_FINDINGS = 3
_PREVAILING: tuple[Verdict, ...] = ("disputed", "supported", "contradicted")


class Position(Frozen):
    """The findings that agree with each other, the weightiest first."""

    findings: tuple[Finding, ...]
    votes: tuple[float, ...]
    """One for each independent source: its best finding's score times its reliability."""
    credible: bool

    @property
    def stance(self) -> Stance:
        return self.findings[0].stance

    @property
    def value(self) -> str:
        return self.findings[0].value

    @property
    def subject(self) -> str:
        return self.findings[0].subject

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return tuple({quote.place: quote for finding in self.findings for quote in finding.quotes}.values())

    @property
    def cited(self) -> tuple[Quote, ...]:
        """The quotes that an answer shows for it; more would only lengthen the source list."""
        return tuple(quote for finding in self.findings[:_CITED_FINDINGS] for quote in finding.quotes)

    @property
    def weight(self) -> float:
        """The chance that not all of its sources are wrong."""
        return 1 - prod(1 - vote for vote in self.votes)

    @property
    def newest(self) -> date | None:
        return max((quote.page.published for quote in self.quotes if quote.page.published), default=None)


class Ruling(Frozen):
    """Where the loop left a claim."""

    claim: Claim
    verdict: Verdict = "insufficient_evidence"
    confidence: float = 0.0
    positions: tuple[Position, ...] = ()
    """The one that settled the claim, or the rivals in a dispute; for each thing, if a name fits several."""
    superseded: tuple[Position, ...] = ()
    assessment: Assessment = Assessment()
    reason: Reason = "insufficient_evidence"
    """Why an open claim stayed open."""
    detail: str = ""
    leads: tuple[Passage, ...] = ()
    hearsay: tuple[Finding, ...] = ()

    @property
    def is_settled(self) -> bool:
        return self.verdict in ("supported", "contradicted")

    @property
    def is_open(self) -> bool:
        return self.verdict == "insufficient_evidence"

    @property
    def values(self) -> list[str]:
        """Its answer, or that for each namesake."""
        return list(dict.fromkeys(one.value for one in self.positions if one.value and self.is_settled))

    @property
    def value(self) -> str:
        return "; ".join(self.values)

    @property
    def has_namesakes(self) -> bool:
        """Whether the name that was asked about fits several things, each with its own answer."""
        return len({position.subject for position in self.positions}) > 1


def rule(claim: Claim, assessment: Assessment, authority: Authority, tuning: Tuning) -> Ruling:
    """Weigh admitted findings by independence, authority and date. Only those on one thing can disagree."""
    on_things: dict[str, list[Finding]] = {}
    for finding in assessment.findings:
        on_things.setdefault(finding.subject, []).append(finding)
    rulings = [
        _calibrated(_on_one_thing(findings, claim, authority, tuning), assessment, tuning)
        for findings in on_things.values()
    ]
    closed = [ruling for ruling in rulings if not ruling.is_open]
    # That a premise is false of one namesake says nothing against the answer for another.
    closed = [ruling for ruling in closed if ruling.positions[0].value or not ruling.is_settled] or closed[:1]
    reached = {ruling.verdict for ruling in closed}
    return Ruling(
        claim=claim,
        verdict=next((verdict for verdict in _PREVAILING if verdict in reached), "insufficient_evidence"),
        confidence=min((ruling.confidence for ruling in closed), default=0),
        positions=tuple(position for ruling in closed for position in ruling.positions),
        superseded=tuple(position for ruling in closed for position in ruling.superseded),
        assessment=assessment,
        hearsay=tuple(finding for ruling in rulings for finding in ruling.hearsay),
    )


def _on_one_thing(found: Sequence[Finding], claim: Claim, authority: Authority, tuning: Tuning) -> Ruling:
    findings = [finding for finding in found if finding.score >= tuning.min_finding_score]
    hearsay = tuple(finding for finding in findings if finding.speaker is not None)
    stated = [finding for finding in findings if finding.speaker is None]
    positions = [p for p in _positions(stated, claim, authority) if p.weight >= tuning.settling_weight]
    if not positions:
        return Ruling(claim=claim, hearsay=hearsay)
    contenders = [position for position in positions if position.credible] or positions
    superseded = _superseded(contenders) if claim.about_present else []
    leader, *others = (position for position in contenders if position not in superseded)
    rivals = [other for other in others if _is_rival(other, leader, tuning)]
    verdict: Verdict
    if rivals:
        verdict, confidence = "disputed", min(leader.weight, rivals[0].weight)
    else:
        verdict = "supported" if leader.stance == "supports" else "contradicted"
        confidence = leader.weight * sum(leader.votes) / sum(sum(p.votes) for p in (leader, *others))
    return Ruling(
        claim=claim,
        verdict=verdict,
        confidence=round(min(confidence, _MAX_CONFIDENCE), 3),
        positions=(leader, *rivals),
        superseded=tuple(superseded),
        hearsay=hearsay,
    )


def _calibrated(ruling: Ruling, assessment: Assessment, tuning: Tuning) -> Ruling:
    """An answer that is likely to be wrong is none."""
    if not (assessment.calibration and ruling.is_settled):
        return ruling
    chance = assessment.calibration.chance(confidence_features(ruling, assessment))
    if chance < tuning.min_confidence and not ruling.claim.is_assertion:
        return Ruling(claim=ruling.claim, hearsay=ruling.hearsay)
    return ruling.model_copy(update={"confidence": round(min(chance, _MAX_CONFIDENCE), 3)})


def confidence_features(ruling: Ruling, assessment: Assessment) -> Features:
    claim, leader = ruling.claim, ruling.positions[0]
    on_it = [finding for finding in assessment.findings if finding.subject == leader.subject]
    checks = [finding.meaning for finding in leader.findings if finding.meaning is not None]
    return {
        "weight": log_odds(ruling.confidence),
        "best_score": log_odds(max(finding.score for finding in leader.findings)),
        "others": log1p(len(on_it) - len(leader.findings)),
        "meaning": log_odds(max(checks, default=0.5)),
        "words": log1p(len(terms(claim.gist, claim.language))),
    }


def with_conflicts(ruling: Ruling, conflicts: Sequence[Sequence[Sequence[Quote]]]) -> Ruling:
    """Disputed, if the writer of a section found pairs of passages that disagree."""
    score = ruling.positions[0].findings[0].score
    sides = tuple(
        Position(findings=(Finding(quotes=tuple(side), score=score),), votes=(score,), credible=True)
        for pair in conflicts
        for side in pair
    )
    return (
        ruling.model_copy(update={"verdict": "disputed", "positions": sides, "confidence": score})
        if sides
        else ruling
    )


def _positions(findings: Sequence[Finding], claim: Claim, authority: Authority) -> list[Position]:
    subjects = claim.subjects

    def reliability(finding: Finding) -> float:
        return authority.reliability(finding.url, subjects)

    def vote(finding: Finding) -> float:
        discount = _SNIPPET_DISCOUNT if finding.quotes[0].page.kind == "snippet" else 1
        return finding.score * reliability(finding) * discount

    camps: list[list[Finding]] = []
    for finding in sorted(findings, key=vote, reverse=True):
        if camp := next((camp for camp in camps if _agree(camp[0], finding)), None):
            camp.append(finding)
        else:
            camps.append([finding])
    positions = [
        Position(
            findings=tuple(camp),
            votes=tuple(max(map(vote, group)) for group in independent_groups(camp)),
            credible=max(map(reliability, camp)) > RELIABILITY["forum"],
        )
        for camp in camps
    ]
    return sorted(positions, key=lambda position: -sum(position.votes))


def _agree(first: Finding, second: Finding) -> bool:
    if first.stance != second.stance:
        return False
    if first.stance == "contradicts" or first.value == second.value:
        return True
    return same_value(first.value, second.value, first.quotes[0].language, second.quotes[0].language)


def _superseded(positions: Sequence[Position]) -> list[Position]:
    """An undated source is not known to be older, so it still disagrees."""
    newest = max((position.newest for position in positions if position.newest), default=date.min)
    return [position for position in positions if position.newest and position.newest < newest]


def _is_rival(other: Position, leader: Position, tuning: Tuning) -> bool:
    """Two values from the same pages are a list or a range, not a disagreement between sources."""
    ours, theirs = ({finding.url for finding in position.findings} for position in (leader, other))
    return ours != theirs and sum(other.votes) >= tuning.dispute_ratio * sum(leader.votes)


def computed_ruling(claim: Claim, finding: Finding) -> Ruling:
    """What code worked out has no rival sources to be weighed against."""
    return Ruling(
        claim=claim,
        verdict="supported",
        confidence=finding.score,
        positions=(Position(findings=(finding,), votes=(finding.score,), credible=True),),
        assessment=Assessment(findings=(finding,)),
    )
