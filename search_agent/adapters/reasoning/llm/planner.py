"""Intent, queries and claims in one model call."""

import re
from collections.abc import Sequence
from datetime import date

from search_agent.adapters.reasoning.llm.asker import Asker, Step
from search_agent.adapters.reasoning.llm.messages import request_lines
from search_agent.adapters.reasoning.llm.schemas import (
    ClaimReply,
    DatesReply,
    FollowUpPlanReply,
    QuestionPlanReply,
)
from search_agent.domain.questions.claims import Claim, Plan, Question, whole_claim
from search_agent.domain.runs.events import EventSink, Warned
from search_agent.domain.sources.urls import without_links
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.given_dates import is_dated_by_user
from search_agent.domain.text.languages import base_language
from search_agent.domain.text.relative_dates import Period
from search_agent.domain.tuning import Tuning
from search_agent.ports.errors import BudgetSpent, PromptTooLong, UnusableReply
from search_agent.ports.reasoning import Planner

_MAX_QUERIES = 5
MAX_QUERY_CHARS = 200


class LlmPlanner:
    """A plan that cannot be had is no reason to give up: `fallback` makes one, with a warning."""

    def __init__(self, asker: Asker, fallback: Planner, emit: EventSink, tuning: Tuning) -> None:
        self._asker = asker
        self._fallback = fallback
        self._emit = emit
        self._tuning = tuning

    async def resolve_dates(self, question: Question) -> Question:
        system = self._asker.prompts("dates", today=question.today, weekday=f"{question.today:%A}")
        step = Step(
            name="dates", system=system, reply=DatesReply, max_tokens=self._tuning.time_normalize_max_tokens
        )
        try:
            reply = await self._asker.ask(step, lambda _: f"Question: {question.text}")
            start, end = date.fromisoformat(reply.start), date.fromisoformat(reply.end or reply.start)
        except (BudgetSpent, PromptTooLong, UnusableReply, ValueError):
            return question
        if not reply.phrase or reply.phrase not in question.text or end < start:
            return question
        if is_dated_by_user(reply.phrase, question.text, question.today, question.language):
            return question
        written = f"{reply.phrase} ({start})" if start == end else f"{reply.phrase} ({start} – {end})"
        return question.model_copy(
            update={
                "text": question.text.replace(reply.phrase, written, 1),
                "periods": (
                    *question.periods,
                    Period(phrase=reply.phrase, start=start, end=end, written=written),
                ),
            }
        )

    async def plan(self, question: Question) -> Plan:
        leans = bool(question.history or question.linked_titles)
        system = self._asker.prompts("plan", question_field=',"question":"..."' if leans else "")
        step: Step[QuestionPlanReply] = Step(
            name="plan",
            system=f"{system}\n{self._asker.prompts('plan_follow_up')}" if leans else system,
            reply=FollowUpPlanReply if leans else QuestionPlanReply,
            max_tokens=self._tuning.claim_decompose_max_tokens,
        )
        try:
            reply = await self._asker.ask(
                step, lambda _: request_lines(question, "Question", question.history)
            )
        except (BudgetSpent, PromptTooLong, UnusableReply) as error:
            self._emit(Warned(message=f"Rules planned the search in place of the model. {error}"))
            return await self._fallback.plan(question)
        whole = await self._whole(question, reply)
        parts = _parts(whole, reply.claims) if reply.intent == "factual" else []
        if len(parts) > self._tuning.max_claims:
            # To leave some out would answer another question.
            return Plan(intent="synthesis", whole=whole)
        return Plan(intent=reply.intent, whole=whole, parts=tuple(parts) if len(parts) > 1 else ())

    async def _whole(self, question: Question, reply: QuestionPlanReply) -> Claim:
        text = without_links(reply.question) if isinstance(reply, FollowUpPlanReply) else ""
        if not text:
            text = (await self._fallback.plan(question)).whole.text
        # The model's word on the language counts only where the text itself does not tell.
        named = base_language(reply.language)
        is_plausible = re.fullmatch("[a-z]{2}", named) and not question.history
        return whole_claim(question).model_copy(
            update={
                "text": text,
                "language": detect_language(question.text, named) if is_plausible else question.language,
                "queries": plain_queries(reply.queries),
                "freshness": reply.freshness if question.freshness == "any" else question.freshness,
                "news": reply.intent == "news_digest",
                "profile": reply.profile,
            }
        )


def plain_queries(queries: Sequence[str]) -> tuple[str, ...]:
    plain = (without_links(query)[:MAX_QUERY_CHARS] for query in queries)
    return tuple(dict.fromkeys(filter(None, plain)))[:_MAX_QUERIES]


def _parts(whole: Claim, replies: Sequence[ClaimReply]) -> list[Claim]:
    """No parts at all, if one is empty, repeated or waits for an answer that never comes."""
    parts: list[Claim] = []
    for position, reply in enumerate(replies, start=1):
        text = without_links(reply.text)
        language = detect_language(text, whole.language)
        claim = whole.model_copy(update={"text": text, "language": language})
        known = dict.fromkeys(claim.waits_for(position), "")
        if not text or "{" in claim.with_answers(known).text or any(text == part.text for part in parts):
            return []
        fillable = [
            q
            for q in plain_queries(reply.queries)
            if all(int(n) in known for n in re.findall(r"\{(\d)\}", q))
        ]
        parts.append(claim.model_copy(update={"queries": tuple(fillable)}))
    return parts
