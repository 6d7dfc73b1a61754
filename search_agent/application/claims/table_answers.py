"""Settles a claim by a query over every row, where the pages that were read have a table for it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from search_agent.application.runtime.table_queries import TableQueries
from search_agent.domain.evidence.findings import Finding
from search_agent.domain.evidence.verdicts import Reason, Ruling, computed_ruling
from search_agent.domain.queries.candidates import compares_rows, is_put_to, needs_other_rows, tables_for
from search_agent.domain.queries.evidence import QueryOutput
from search_agent.domain.queries.outcome import NO_ROW
from search_agent.domain.queries.records import PageTable
from search_agent.domain.queries.selection import QueryFailed
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.runs.events import StageStarted
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Passage
from search_agent.ports.errors import PromptTooLong, RunnerUnavailable, UnusableReply
from search_agent.ports.reasoning import QueryWriter

_CONFIDENCE, _WITH_DOUBTS = 0.9, 0.5
_ATTEMPTS = 2
_BEYOND_RULES = (
    "Without a model, a table can be asked for a cell, a count, a sum, a mean, "
    "the largest or the smallest, with simple conditions and in the words of its columns: {}."
)
_NO_QUERY = "It needs every row of the table, and no query could be written for it."
_NAMED_COLUMNS = 20


class Attempt(NamedTuple):
    """What came of putting a claim to tables."""

    ruling: Ruling | None = None
    """Set if no judge need be asked."""
    failure: Ruling | None = None
    """Why the claim is open, unless a judge settles it."""


@dataclass(frozen=True)
class TableAnswers:
    writer: QueryWriter
    queries: TableQueries
    by_model: bool

    async def attempt(
        self, claim: Claim, question: Question, pages: Sequence[Page], best: Sequence[Passage]
    ) -> Attempt:
        """It costs nothing unless one of the `pages` has a table that the claim is about."""
        if claim.is_assertion or not (tables := tables_for(claim, pages, best, is_costly=self.by_model)):
            return Attempt()
        self.queries.run.reporter.emit(StageStarted(stage="computing", claim=claim.text))
        try:
            outputs, problem = await self._outputs(claim, question, tables)
        except (RunnerUnavailable, PromptTooLong, UnusableReply) as error:
            outputs, problem = [], str(error)
        if outputs:
            return Attempt(_ruling(claim, outputs, question.answer_language))
        if problem.startswith(NO_ROW):
            return Attempt(failure=Ruling(claim=claim, detail=problem))
        if problem:
            self.queries.run.reporter.warn(f"A table could not be queried. {problem}")
            return Attempt(failure=Ruling(claim=claim, reason="computation_failed", detail=problem))
        page = best[0].page if best else tables[0].page
        if self.by_model or claim.language != "en" or not await asyncio.to_thread(is_put_to, claim, page):
            return Attempt()
        names = ", ".join(filter(None, tables[0].header[:_NAMED_COLUMNS]))
        failure = Ruling(claim=claim, reason="unsupported_question", detail=_BEYOND_RULES.format(names))
        is_final = not best and all(compares_rows(claim, one.text) for one in pages)
        return Attempt(failure if is_final else None, failure)

    async def without_a_query(self, ruling: Ruling, attempt: Attempt) -> Ruling:
        """A judge's ruling, unless it answers from a few rows what only all of them can tell."""
        for position in (one for one in ruling.positions if one.value):
            if await asyncio.to_thread(needs_other_rows, ruling.claim, position.findings[0].quotes):
                reason: Reason = "computation_failed" if self.by_model else "unsupported_question"
                return attempt.failure or Ruling(claim=ruling.claim, reason=reason, detail=_NO_QUERY)
        return attempt.failure if ruling.is_open and attempt.failure else ruling

    async def by_query(
        self, claim: Claim, question: Question, table: PageTable, sql: str, asked: str
    ) -> Ruling:
        """By a query that a model has written already. Raises `QueryFailed` and `RunnerUnavailable`."""
        language = question.answer_language
        output = await self.queries(table, sql, asked=asked, language=language, by_model=True)
        return _ruling(claim, [output], language)

    async def _outputs(
        self, claim: Claim, question: Question, tables: Sequence[PageTable]
    ) -> tuple[list[QueryOutput], str]:
        """Or else why there are none."""
        asked = "\n".join(dict.fromkeys((question.request or question.text, claim.text)))
        failed: tuple[str, str] | None = None
        for _ in range(_ATTEMPTS):
            outputs, problems = [], []
            for table, sql in await self.writer.write(claim, tables, failed):
                try:
                    output = await self.queries(
                        table, sql, asked=asked, language=question.answer_language, by_model=self.by_model
                    )
                    outputs.append(output)
                except QueryFailed as error:
                    problems.append((sql, str(error)))
            # One table of several may well have no such row.
            faults = [one for one in problems if one[1] != NO_ROW or not outputs]
            if outputs and not faults:
                return outputs, ""
            if not faults:
                break
            failed = faults[0]
        return [], failed[1] if failed else ""


def _ruling(claim: Claim, outputs: Sequence[QueryOutput], language: str) -> Ruling:
    """Several tables give a result each, and no one answer."""
    values = {one.outcome.value for one in outputs}
    score = _WITH_DOUBTS if any(one.outcome.doubts for one in outputs) else _CONFIDENCE
    finding = Finding(
        quotes=tuple(line for one in outputs for line in one.lines(language)),
        value=values.pop() if len(outputs) == 1 else "",
        score=score,
    )
    return computed_ruling(claim, finding)
