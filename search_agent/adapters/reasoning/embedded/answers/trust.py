"""The chance that an answer is right, by weights that scripts/fit_confidence.py has fitted."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from search_agent.adapters.reasoning.embedded.answers.limits import described_in
from search_agent.adapters.reasoning.embedded.answers.neighbours import is_bridged
from search_agent.adapters.reasoning.embedded.answers.reading import ReaderAnswer
from search_agent.domain.evidence.logistic import Features, Logistic
from search_agent.domain.questions.claims import Claim
from search_agent.domain.retrieval.selection import timeliness
from search_agent.domain.text.terms import coverage, terms
from search_agent.domain.text.values import same_value

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

_MAX_LEAD = 10
_LONG_ANSWER = 12
# The models are too sure of themselves, so their logits are divided by this.
_SOFTNESS = 3
# In logits, what being from the right week is worth.
_TIMELY = 12
_ODDS_OF_NO_ANSWER = 1


@cache
def _weights() -> Logistic:
    return Logistic.model_validate_json(WEIGHTS_FILE.read_bytes())


def trust(reply: ReaderAnswer, replies: Sequence[ReaderAnswer], claim: Claim) -> float:
    return _weights().chance(features_of(reply, replies, claim))


def features_of(reply: ReaderAnswer, replies: Sequence[ReaderAnswer], claim: Claim) -> Features:
    asked = terms(reply.source.question, "en")
    agreeing = [one for one in replies if one is reply or same_value(one.value, reply.value, "en")]
    seconds = (one for one in agreeing if not any(a.overlaps(b) for a in reply.quotes for b in one.quotes))
    return {
        "share": _odds(agreeing, claim) / (_odds(replies, claim) + _ODDS_OF_NO_ANSWER),
        "lead": min(reply.lead, _MAX_LEAD),
        "place": math.log1p(reply.source.place),
        "words_in_passage": coverage(asked, set(terms(reply.source.prose.text, "en"))),
        "is_bridged": is_bridged(reply, replies, claim),
        "is_a_chain": bool(described_in(claim.gist)),
        "is_long": len(reply.value.split()) > _LONG_ANSWER,
        "timeliness": timeliness(reply.passage.page.published, claim),
        "seconded": math.log1p(sum(1 / (1 + math.exp(-one.margin / _SOFTNESS)) for one in seconds)),
    }


def _odds(replies: Sequence[ReaderAnswer], claim: Claim) -> float:
    """By the reader's and the ranker's logits together."""
    worth = (one.conviction + _TIMELY * timeliness(one.passage.page.published, claim) for one in replies)
    return sum(math.exp(one / _SOFTNESS) for one in worth)
