"""How far a run goes where its opening leaves something open."""

from typing import Literal, NamedTuple

Effort = Literal["quick", "normal", "deep"]


class Reach(NamedTuple):
    steps: int
    """The most that a model may take on a question. With none, the fixed steps stand."""
    claim_steps: int
    """The most on one claim of a check, or on one section of a report."""
    prompt_tokens: int
    """What a step's prompt may take, if the model's window has room."""


REACH: dict[Effort, Reach] = {
    "quick": Reach(steps=0, claim_steps=0, prompt_tokens=0),
    "normal": Reach(steps=5, claim_steps=1, prompt_tokens=6_000),
    "deep": Reach(steps=12, claim_steps=3, prompt_tokens=24_000),
}
