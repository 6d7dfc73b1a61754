"""Settles the claims of a plan together, each as soon as the answers that it needs are there."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import product

from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.questions.claims import Claim, Plan
from search_agent.ports.errors import InvalidInput

_WANT_OF_AN_ANSWER = ("insufficient_evidence", "nothing_found", "unsupported_question")

Settle = Callable[[Claim], Awaitable[Ruling]]


async def settle_plan(plan: Plan, settle: Settle, *, falls_back: bool = True) -> tuple[Plan, list[Ruling]]:
    """The rulings, and the plan that they belong to: a chain that breaks gives way to the whole question.

    After a name that fits several things, a chain goes on for each, so a claim may have several rulings.
    """
    tasks: dict[int, asyncio.Task[list[Ruling]]] = {}

    async def in_turn(position: int, claim: Claim) -> list[Ruling]:
        answers: dict[int, list[str]] = {}
        for number in sorted(claim.waits_for(position)):
            needed = await tasks[number]
            supported = (ruling for ruling in needed if ruling.verdict == "supported")
            answers[number] = list(dict.fromkeys(value for ruling in supported for value in ruling.values))
            if not answers[number]:
                return [Ruling(claim=claim, reason=needed[0].reason, detail=needed[0].detail)]
        ways = (dict(zip(answers, values, strict=True)) for values in product(*answers.values()))
        return [await settle(claim.with_answers(way)) for way in ways]

    try:
        async with asyncio.TaskGroup() as group:
            for position, claim in enumerate(plan.claims, start=1):
                tasks[position] = group.create_task(in_turn(position, claim))
    except* InvalidInput as wrong:
        # A setting that is read only on first use, such as a proxy.
        raise wrong.exceptions[0] from None
    rulings = [ruling for task in tasks.values() for ruling in task.result()]

    if any(ruling.verdict == "contradicted" for ruling in rulings):
        # A claim that builds on a false premise is not open; it does not arise.
        waiting = [claim for position, claim in enumerate(plan.claims, 1) if claim.waits_for(position)]
        return plan, [ruling for ruling in rulings if not (ruling.is_open and ruling.claim in waiting)]
    last = rulings[-1]
    # The question as a whole would be answered with one side, or for one namesake.
    has_sides = any(len(ruling.positions) > 1 for ruling in rulings)
    is_broken = plan.is_chain and last.is_open and last.reason in _WANT_OF_AN_ANSWER
    if falls_back and is_broken and not has_sides and not (whole := await settle(plan.whole)).is_open:
        return Plan(whole=plan.whole), [whole]
    return plan, rulings
