"""Fits the embedded engine's trust in an answer and then its confidence, on the tuning half of each set.

Usage: python -m scripts.fit_confidence trust SET...         sets of questions
       python -m scripts.fit_confidence calibration SET...   sets of questions, of claims, or of both

Run the second after the first, and after scripts.fit_claim_judge.
"""

import asyncio
import math
import os
import sys
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unittest.mock import patch

from scripts.fitting import fit, half_of
from search_agent.adapters.reasoning.embedded import judge
from search_agent.adapters.reasoning.embedded.answers.findings import apt
from search_agent.adapters.reasoning.embedded.answers.trust import WEIGHTS_FILE, features_of
from search_agent.adapters.reasoning.embedded.calibration import CALIBRATION_FILE, Calibrations
from search_agent.domain.evidence import verdicts
from search_agent.domain.evidence.logistic import Features, Logistic
from search_agent.eval.answers import same_answer
from search_agent.eval.marks import marks_of
from search_agent.eval.outcomes import Outcome
from search_agent.eval.runner import evaluate

_FREEDOM = 0.3
# Trust only decides whether to answer. With even odds, it refuses more answers at much the same precision.
_ODDS_FOR_ANSWERING = 1.4


class Row(NamedTuple):
    set_name: str
    is_of_a_claim: bool
    features: Features
    is_right: bool


async def calls_in(set_name: str, module, name: str) -> list[tuple[Outcome, list[tuple]]]:
    """Each tuning case's outcome, with the arguments of the calls that it made to a function."""
    calls: list[list[tuple]] = []
    function = getattr(module, name)

    def noting(*arguments):
        calls[-1].append(arguments)
        return function(*arguments)

    # The answers of low confidence are needed too.
    with patch.object(module, name, noting), patch.dict(os.environ, TUNING_MIN_CONFIDENCE="0"):
        dataset = half_of(set_name, tuning=True)
        evaluation = await evaluate(dataset, on_progress=lambda done, total: calls.append([]))
    return list(zip(evaluation.cases, calls, strict=False))


async def answers_in(set_name: str) -> list[Row]:
    """Every answer of the reader to a whole question. Those to its parts have no label."""
    rows = []
    for outcome, calls in await calls_in(set_name, judge, "findings_of"):
        whole = outcome.result and outcome.result.interpreted_query, outcome.case.query
        for replies, claim, *_ in [call for call in calls if call[1].text in whole][:1]:
            for reply in (replies := apt(replies, claim)):
                is_right = any(
                    same_answer(reply.value, gold, by_value=False) for gold in outcome.case.answers or ()
                )
                rows.append(Row(set_name, False, features_of(reply, replies, claim), is_right))
    return rows


async def verdicts_in(set_name: str) -> list[Row]:
    features_of = verdicts.confidence_features
    return [
        Row(set_name, bool(outcome.case.claim), features_of(*calls[-1]), bool(marks["borne_out"]))
        for outcome, calls in await calls_in(set_name, verdicts, "confidence_features")
        if calls and "borne_out" in (marks := marks_of(outcome))
    ]


def fitted(rows: Sequence[Row], *without: str) -> Logistic:
    """Every set counts the same. The features in `without` are left out."""
    sizes = Counter(row.set_name for row in rows)
    weights = [len(rows) / len(sizes) / sizes[row.set_name] for row in rows]
    features = [{name: value for name, value in row.features.items() if name not in without} for row in rows]
    return fit(features, [row.is_right for row in rows], weights, _FREEDOM)


def trust_for(rows: Sequence[Row]) -> Logistic:
    model = fitted(rows)
    return model.model_copy(update={"intercept": round(model.intercept + math.log(_ODDS_FOR_ANSWERING), 3)})


def calibrations_for(rows: Sequence[Row]) -> Calibrations:
    """Weight and best score go together, so with both, one may come out negative. Each keeps its better.

    A question's length only tells which set it is from.
    """
    old = Calibrations.model_validate_json(CALIBRATION_FILE.read_bytes())
    answers, claims = ([row for row in rows if row.is_of_a_claim == kind] for kind in (False, True))
    return Calibrations(
        answers=fitted(answers, "weight", "words") if answers else old.answers,
        assertions=fitted(claims, "best_score") if claims else old.assertions,
    )


if __name__ == "__main__":
    rows_in, fitting, file = {
        "trust": (answers_in, trust_for, WEIGHTS_FILE),
        "calibration": (verdicts_in, calibrations_for, CALIBRATION_FILE),
    }[sys.argv[1]]
    found = [row for name in sys.argv[2:] for row in asyncio.run(rows_in(name))]
    file.write_text(fitting(found).model_dump_json(indent=2) + "\n", encoding="utf-8")
