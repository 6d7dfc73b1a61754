"""One step of an investigation: the model replies with names and numbers, and code looks them up."""

import keyword
import re
from collections.abc import Sequence
from typing import Annotated, TypeVar, get_args
from urllib.parse import unquote

from search_agent.adapters.reasoning.llm.asker import Asker, Step
from search_agent.adapters.reasoning.llm.messages import NumberedPassages, fitted, numbered, plain
from search_agent.adapters.reasoning.llm.planner import MAX_QUERY_CHARS
from search_agent.adapters.reasoning.llm.query_writer import ShownTable
from search_agent.adapters.reasoning.llm.schemas import LenientReply, Number, Numbers, Text, Texts, objects
from search_agent.domain.evidence.findings import Assessment, Finding
from search_agent.domain.investigation.moves import Action, Fact, Move, OfferedLink, StatedFact, Verb, View
from search_agent.domain.sources.urls import is_web_url, without_links
from search_agent.domain.text.detection import language_name
from search_agent.domain.text.inert import shortened
from search_agent.domain.text.tokens import estimate_tokens
from search_agent.domain.tuning import Tuning

_MOST_ACTIONS = 4
_MOST_FACTS = 20
_SCORE = 0.9
_LINE_CHARS = 400
_ADDRESS_CHARS = 50
_LOG_LINES = 30
_LINKS_SHARE, _TABLES_SHARE = 0.15, 0.25
_VALUES_OF_A_COLUMN = 5
_VERBS: dict[str, Verb] = {verb: verb for verb in get_args(Verb)}
_Thing = TypeVar("_Thing")


class _LookReply(LenientReply):
    do: Text = ""
    number: Number = 0
    words: Text = ""


class _ActionReply(_LookReply):
    name: Text = ""
    label: Text = ""
    uses: Texts = []


class _FactReply(LenientReply):
    name: Text = ""
    question: Text = ""
    value: Text = ""
    sentences: Numbers = []
    statement: Text = ""


class _GatherReply(LenientReply):
    actions: Annotated[list[_LookReply], objects("do")]


class _StepReply(LenientReply):
    facts: Annotated[list[_FactReply], objects("statement")] = []
    actions: Annotated[list[_ActionReply], objects("do")]


class LlmInvestigator:
    def __init__(self, asker: Asker, tuning: Tuning) -> None:
        self._asker = asker
        self._tuning = tuning

    async def step(self, view: View) -> Move:
        name = "gather" if view.only_gathers else "investigate"
        step: Step[_GatherReply | _StepReply] = Step(
            name=name,
            system=self._asker.prompts(name, language=language_name(view.question.answer_language)),
            reply=_GatherReply if view.only_gathers else _StepReply,
            max_tokens=self._tuning.step_max_tokens,
            prompt_tokens=view.prompt_tokens,
            # A model that has got this far can reply, and one that has not is noticed at once.
            retries=None if any(line.endswith("done") for line in view.log) else 0,
        )
        message = _Message(view)
        reply = await self._asker.ask(step, message)
        actions = [_ActionReply(**dict(one)) for one in reply.actions if one.do.lower() in _VERBS]
        looks = [one for one in actions if one.do.lower() not in ("compute", "finish")][:_MOST_ACTIONS]
        kept = (
            one for one in actions[:_MOST_FACTS] if one in looks or one.do.lower() in ("compute", "finish")
        )
        facts = reply.facts[:_MOST_FACTS] if isinstance(reply, _StepReply) else []
        return Move(
            _stated(facts, message.shown), tuple(map(message.action, kept)), tuple(message.shown.sentences)
        )


class _Message:
    """Writes a view into the room that there is, and remembers what its numbers stand for."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.shown = numbered(())
        self._links = self._tables = 0

    def __call__(self, room: int) -> str:
        view = self._view
        links = _within([_link_line(*one) for one in enumerate(view.links, 1)], room * _LINKS_SHARE)
        described = (ShownTable(one, view.claim) for one in view.tables)
        tables = _within(
            [one.described(number, _VALUES_OF_A_COLUMN) for number, one in enumerate(described, 1)],
            room * _TABLES_SHARE,
        )
        self._links, self._tables = len(links), len(tables)
        sections = {
            "Links": links,
            "Tables that can be queried": tables,
            "Established": list(map(_fact_line, view.facts)),
            "Log": [f"- {_line(one)}" for one in view.log[-_LOG_LINES:]],
        }
        rest = ["\n".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
        left = (
            f"Steps left after this one: {view.steps_left}" if view.steps_left else "This is the last step."
        )
        label = "Claim" if view.claim.is_assertion else "Question"
        rest.append(f"Today: {view.question.today}\n{left}\n{label}: {view.claim.text}")
        if (room := room - estimate_tokens("\n\n".join(rest))) < 0:
            return ""
        self.shown = fitted([passage.sentences for passage in view.passages], room)
        return "\n\n".join(filter(None, (self.shown.text, *rest)))

    def action(self, reply: _ActionReply) -> Action:
        verb, view = _VERBS[reply.do.lower()], self._view
        is_code = verb in ("query", "compute")
        return Action(
            verb=verb,
            words=reply.words if is_code else without_links(reply.words)[:MAX_QUERY_CHARS],
            name=_as_name(reply.name) or ("result" if is_code else ""),
            label=without_links(reply.label),
            uses=tuple(map(_as_name, reply.uses)),
            sentence=_at(self.shown.sentences, reply.number) if verb in ("find", "read") else None,
            link=_at(view.links[: self._links], reply.number) if verb == "open" else None,
            table=_at(view.tables[: self._tables], reply.number) if verb == "query" else None,
        )


def _stated(replies: Sequence[_FactReply], shown: NumberedPassages) -> tuple[StatedFact, ...]:
    """Those of one name are one fact, with a finding for each source."""
    by_name: dict[str, list[_FactReply]] = {}
    for at, reply in enumerate(replies, 1):
        by_name.setdefault(_as_name(reply.name) or f"fact_{at}", []).append(reply)
    return tuple(
        StatedFact(
            name,
            without_links(same[0].question or same[0].statement)[:_LINE_CHARS],
            Assessment(
                findings=tuple(
                    Finding(quotes=quotes, value=one.value, score=_SCORE)
                    for one in same
                    if (quotes := shown.cited(one.sentences))
                ),
                sentence=same[0].statement,
            ),
        )
        for name, same in by_name.items()
    )


def _fact_line(fact: Fact) -> str:
    ruling = fact.ruling
    if ruling.verdict == "disputed":
        said = "sources disagree: " + " or ".join(one.value for one in ruling.positions)
    else:
        quoted = " ".join(quote.text for quote in ruling.positions[0].cited)
        said = ruling.value or ruling.assessment.sentence or quoted
    dated = f"; source of {day}" if (day := ruling.positions[0].newest) else ""
    return f"{fact.name} = {_line(said)} ({_line(ruling.claim.text)}{dated})"


def _link_line(number: int, link: OfferedLink) -> str:
    """A file's folders are nobody's business."""
    address = unquote(link.url.partition("//")[2] if is_web_url(link.url) else link.url.rpartition("/")[2])
    return f"{number}. {_line(link.label)} ({plain(address)[-_ADDRESS_CHARS:]})"


def _line(text: str) -> str:
    return shortened(plain(text), _LINE_CHARS)


def _as_name(text: str) -> str:
    name = re.sub(r"\W+", "_", text.strip())[:60]
    return f"{name}_" if keyword.iskeyword(name) else name


def _within(lines: Sequence[str], tokens: float) -> list[str]:
    kept = []
    for line in lines:
        if (tokens := tokens - estimate_tokens(line) - 1) < 0:
            break
        kept.append(line)
    return kept


def _at(things: Sequence[_Thing], number: int) -> _Thing | None:
    return things[number - 1] if 1 <= number <= len(things) else None
