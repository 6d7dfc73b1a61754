"""One step after another: the model sees what is known and picks actions, and code carries them out."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from search_agent.application.claims.investigation.facts import Facts
from search_agent.application.claims.investigation.sources import Found, Sources
from search_agent.application.runtime.reporter import Reporter
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.investigation.links import is_private
from search_agent.domain.investigation.moves import Action, Move, View
from search_agent.domain.queries.candidates import tables_for
from search_agent.domain.runs.events import Acted, PassagesShown, StageStarted, excerpts
from search_agent.domain.sources.passages import Passage, join_adjacent
from search_agent.ports.errors import ModelUnavailable, UnusableReply
from search_agent.ports.reasoning import Investigator

_LOOKING = ("search", "open", "find", "read")
_SEEN_AGAIN = 3
_POINTS_AT_NOTHING = "it lacks its words, or a number that was shown"


@dataclass(kw_only=True)
class Investigation:
    investigator: Investigator
    sources: Sources
    facts: Facts
    reporter: Reporter
    steps: int
    prompt_tokens: int
    only_gathers: bool
    passages: list[Passage] = field(default_factory=list)
    """What the next step is shown, best first."""
    log: list[str] = field(default_factory=list)
    finish: Action | None = None
    """The model's last word on which facts answer."""

    def __post_init__(self) -> None:
        self._taken = self._faulty_steps = 0
        self._has_gained = False
        self._worked_on: list[str] = []
        self._seen: set[tuple[str, int, int]] = set()
        self._done: set[tuple[str, str]] = set()

    async def begin_with(self, searches: Sequence[str], wanted: Sequence[str]) -> None:
        """The first step is shown what these searches bring, and what the pages have on each wanted thing."""
        sources = self.sources
        results = await asyncio.gather(*map(sources.search, searches))
        for research in filter(None, (found.research for found in results)):
            sources.keep(research)
        results += [await sources.find(words, None) for words in dict.fromkeys(wanted)]
        self.show([found.passages for found in results])
        if tried := "; ".join(dict.fromkeys(sources.research.tried)):
            self.log.append(f"Searched already: {tried}")

    async def step(self) -> bool:
        """Whether it is worth going on. Raises `UnusableReply` if the model cannot take such steps."""
        if self._taken >= self.steps:
            return False
        self._taken += 1
        self.reporter.emit(StageStarted(stage="judging", claim=self.facts.claim.text))
        try:
            move = await self.investigator.step(await asyncio.to_thread(self._view))
        except ModelUnavailable as error:
            if self._taken > 1:
                raise
            # A server that has just judged may refuse this one schema. If it is down, the next call tells.
            self.reporter.warn(str(error))
            raise UnusableReply(str(error)) from error
        self._note_shown(move)
        known = dict(self.facts.rulings)
        faults = await self._establish(move)
        has_facts = self.facts.rulings != known
        self._has_gained |= has_facts
        if finish := next((one for one in move.actions if one.verb == "finish"), None):
            self.finish = finish
            if not (missing := self.missing):
                return False
            faults += self._faults([("finish", f"not established: {', '.join(missing)}")])
        looks = [one for one in move.actions if one.verb in _LOOKING]
        faults += self._faults([(one.verb, _POINTS_AT_NOTHING) for one in looks if not _subject_of(one)])
        is_last = self._taken == self.steps and not self.only_gathers
        has_news = not is_last and await self._look(list(filter(_subject_of, looks)))
        if has_news or has_facts:
            return True
        # A fault may be mended once. Else a step that adds nothing is the last.
        self._faulty_steps += bool(faults)
        is_lost = not move.actions or self._faulty_steps > 1
        if is_lost and not (self._has_gained or self.only_gathers or (self.finish and self.shown)):
            raise UnusableReply("Its steps established nothing and led nowhere.")
        return bool(faults) and self._faulty_steps == 1

    @property
    def missing(self) -> list[str]:
        """The names that the model finished with or last worked on, and that stand for no fact."""
        named = (*self._worked_on, *self.finish.uses, self.finish.name) if self.finish else ()
        return [name for name in dict.fromkeys(named) if name and name not in self.facts.rulings]

    @property
    def is_complete(self) -> bool:
        finish = self.finish
        return bool(finish and (finish.name or finish.uses) and not finish.words and not self.missing)

    @property
    def answering(self) -> Ruling | None:
        return self.facts.rulings.get(self.finish.name) if self.finish and self.is_complete else None

    @property
    def shown(self) -> list[Ruling]:
        """The facts for the reader, in the model's order."""
        rulings = self.facts.rulings
        named = (*self.finish.uses, self.finish.name) if self.finish else rulings
        return [rulings[name] for name in self.facts.with_operands(named)]

    def show(self, results: Sequence[Sequence[Passage]]) -> None:
        """Each result gets its share of the room."""
        in_turn = filter(None, chain.from_iterable(zip_longest(*results)))
        self.passages = list({passage.place: passage for passage in in_turn}.values())

    def _view(self) -> View:
        facts, sources, research = self.facts, self.sources, self.sources.research
        tables = (
            []
            if self.only_gathers
            else tables_for(facts.claim, research.pages, self.passages, is_costly=False)
        )
        # A fact, a query's result or a line of the log may come from any page that was read.
        sources.has_shown_files |= any(map(is_private, research.pages))
        return View(
            question=facts.question,
            claim=facts.claim,
            facts=facts.listed,
            log=tuple(self.log),
            passages=tuple(self.passages),
            links=tuple(sources.links(self.passages, self._wanted)),
            tables=tuple(tables),
            steps_left=self.steps - self._taken,
            prompt_tokens=self.prompt_tokens,
            only_gathers=self.only_gathers,
        )

    @property
    def _wanted(self) -> str:
        return " ".join((self.facts.claim.gist, *(one.value for one in self.facts.rulings.values())))

    def _note_shown(self, move: Move) -> None:
        self._seen.update(one.place for one in move.shown)
        self.reporter.emit(
            PassagesShown(claim=self.facts.claim.text, passages=excerpts(join_adjacent(move.shown)))
        )

    async def _establish(self, move: Move) -> list[str]:
        """In order, since each may use the one before."""
        outcomes = [(f"fact {one.name}", await self.facts.state(one)) for one in move.facts]
        self._worked_on = [one.name for one in move.actions if one.verb in ("query", "compute")]
        for action in move.actions:
            if action.verb in ("query", "compute"):
                self._tell(action, action.words)
                fault = (
                    self.facts.compute(action) if action.verb == "compute" else await self.facts.query(action)
                )
                if fault:
                    self.facts.rulings.pop(action.name, None)
                outcomes.append((f"{action.verb} {action.words}", fault))
        return self._faults(outcomes)

    def _faults(self, outcomes: Sequence[tuple[str, str]]) -> list[str]:
        faults = [f"{what}: refused, {fault}" for what, fault in outcomes if fault]
        self.log += faults
        return faults

    async def _look(self, actions: Sequence[Action]) -> bool:
        """Whether there is a sentence to show that the model has not seen."""
        fresh = {key: one for one in actions if (key := _key_of(one)) not in self._done}
        self._done.update(fresh)
        results, has_news = [], False
        for action, found in zip(
            fresh.values(), await asyncio.gather(*map(self._carry_out, fresh.values())), strict=True
        ):
            if found.research:
                self.sources.keep(found.research)
            unseen = [
                one for one in found.passages if any(each.place not in self._seen for each in one.sentences)
            ]
            has_news |= bool(unseen)
            # A table or a section is shown whole, though a part of it was seen.
            kept = (
                one
                for at, one in enumerate(found.passages)
                if at < _SEEN_AGAIN or one.page.table_at(one.start)
            )
            wanted = {one.place for one in (*kept, *unseen)}
            results.append([one for one in found.passages if one.place in wanted or action.verb == "read"])
            outcome = found.note or ("done" if unseen else "nothing new")
            self.log.append(f"{action.verb} {_subject_of(action)}: {outcome}")
        if has_news:
            self.show(results)
        return has_news

    async def _carry_out(self, action: Action) -> Found:
        sources, sentence = self.sources, action.sentence
        self._tell(action, _subject_of(action))
        if action.verb == "open" and action.link:
            return await sources.open(action.link, f"{self.facts.claim.gist} {action.words}")
        if action.verb == "read" and sentence:
            return await asyncio.to_thread(sources.read, sentence)
        if action.verb == "find":
            return await sources.find(action.words, sentence.page if sentence else None)
        return await sources.search(action.words)

    def _tell(self, action: Action, subject: str) -> None:
        if action.verb != "finish":
            claim = self.facts.claim.text
            self.reporter.emit(Acted(claim=claim, step=self._taken, action=action.verb, subject=subject))


def _subject_of(action: Action) -> str:
    if action.verb == "open":
        return (action.link.label or action.link.url) if action.link else ""
    if action.verb == "read":
        return (action.sentence.label or action.sentence.page.url) if action.sentence else ""
    return action.words


def _key_of(action: Action) -> tuple[str, str]:
    """What makes an action the same as an earlier one."""
    sentence = action.sentence
    if action.verb == "open":
        return "open", action.link.url if action.link else ""
    place = "" if not sentence else str(sentence.place) if action.verb == "read" else sentence.page.key
    return action.verb, f"{place} {'' if action.verb == 'read' else action.words.casefold()}"
