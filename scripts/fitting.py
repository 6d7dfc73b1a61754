"""What the scripts that fit weights share."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from search_agent.domain.evidence.logistic import Features, Logistic
from search_agent.eval.cases import Case, Dataset
from search_agent.eval.datasets import load_dataset


def half_of(name: str, *, tuning: bool) -> Dataset:
    """A set's half to tune on, or that to report on. The name `FILE:200` takes a random 200 of it."""
    file, limit = re.fullmatch(r"(.+?)(?::(\d+))?", name).groups()
    dataset = load_dataset(Path(file))
    cases = tuple(case for case in dataset.cases if _is_for_tuning(case) == tuning)
    sample = dataset.model_copy(update={"cases": cases}).sample(limit and int(limit), seed=0)
    return dataset.model_copy(update={"cases": sample})


def _is_for_tuning(case: Case) -> bool:
    """Cases that share a claim, a file or a page are in the same half."""
    group = case.claim or case.file or next(iter(case.only_pages or case.gold_pages), case.text)
    return hashlib.sha256(group.encode()).digest()[0] % 2 == 0


def fit(
    rows: Sequence[Features],
    labels: Sequence[bool],
    weights: Sequence[float] | None = None,
    freedom: float = 1,
) -> Logistic:
    """`weights` are those of the rows. With less `freedom`, the fitted weights stay nearer to zero."""
    names = list(rows[0])
    table = [[float(row[name]) for name in names] for row in rows]
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=freedom, max_iter=1000).fit(scaler.transform(table), labels, weights)
    slopes = model.coef_[0] / scaler.scale_
    return Logistic(
        intercept=round(model.intercept_[0] - slopes @ scaler.mean_, 3),
        weights={name: round(slope, 3) for name, slope in zip(names, slopes, strict=True)},
    )
