"""Plans by rules. They know English; any other question is one claim."""

import re

from search_agent.adapters.reasoning.embedded.grammar import is_statement
from search_agent.adapters.reasoning.embedded.questions import self_contained, split_question
from search_agent.domain.questions.claims import Claim, Intent, Plan, Question, whole_claim
from search_agent.domain.questions.literature import asks_year_by_year
from search_agent.domain.text.terms import keywords
from search_agent.domain.tuning import Tuning

_NEWS = re.compile(
    r"^(?:(?:what(?:'s| is| are)|give me|show me|any) )?(?:the )?(?:(?:latest|recent|top|today's) )?"
    r"(?:news|headlines|developments|updates)\b|^(?:what(?:'s| is) )?(?:the )?latest (?:on|about|from)\b"
    r"|^what(?:'s| is| has been) (?:happening|going on)\b"
    r"|^(?!wh(?:o|en|ere|ich|y)\b|how\b)[^?]{0,40}\bnews(?: \(?[\w ,-]*\d{4}\)?)?\W*$",
    re.IGNORECASE,
)
_SYNTHESIS = re.compile(
    r"^(?:please )?(?:explain|describe|summari[sz]e|compare|outline|tell me about"
    r"|give (?:me )?an? (?:overview|summary))\b"
    r"|\b(?:pros and cons|advantages and disadvantages)\b"
    r"|^(?!how (?:much|big|large)).*\bdifferences? between\b"
    r"|^what (?:do|does) (?:the |recent )?(?:research|literature|studies|papers|science) (?:say|show)\b"
    r"|^how (?:do|does) .+ work\W*$|^how (?:do i|can i|to)\b|^what is (?:this|the) \w+ about\b",
    re.IGNORECASE,
)


class RulePlanner:
    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning

    async def resolve_dates(self, question: Question) -> Question:
        return question

    async def plan(self, question: Question) -> Plan:
        whole = whole_claim(question)
        if question.language != "en":
            earlier = [keywords(turn.question, question.language) for turn in question.history[-1:]]
            return Plan(whole=_asking(whole, question.text, *(word for words in earlier for word in words)))
        text = self_contained(question.text, question.history[-1]) if question.history else question.text
        is_survey = _SYNTHESIS.search(text) or asks_year_by_year(text)
        intent: Intent = "news_digest" if _NEWS.search(text) else "synthesis" if is_survey else "factual"
        if intent == "news_digest":
            freshness = "week" if whole.freshness == "any" else whole.freshness
            whole = whole.model_copy(update={"news": True, "freshness": freshness})
        if intent == "factual" and is_statement(text):
            return Plan(whole=_asking(whole.model_copy(update={"is_assertion": True}), text))
        parts = split_question(text) if intent == "factual" else []
        if len(parts) > self._tuning.max_claims:
            # The last claim takes the rest, so that no part of the question is silently lost.
            last = self._tuning.max_claims - 1
            parts[last:] = [" ".join(parts[last:])]
        claims = tuple(_asking(whole, part) for part in parts) if len(parts) > 1 else ()
        return Plan(intent=intent, whole=_asking(whole, text), parts=claims)


def _asking(claim: Claim, text: str, *context: str) -> Claim:
    words = [
        *(["{1}"] if "{1}" in text else []),
        *keywords(text.replace("{1}", ""), claim.language),
        *context,
    ]
    return claim.model_copy(update={"text": text, "queries": (" ".join(words),) if words else ()})
