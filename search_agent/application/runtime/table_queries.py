"""Queries over whole tables within one run: recorded, and never cached."""

import asyncio
from dataclasses import dataclass

from pydantic import TypeAdapter

from search_agent.application.runtime.calls import Call
from search_agent.application.runtime.run import Run
from search_agent.domain.queries.evidence import QueryOutput, output_of, query_request
from search_agent.domain.queries.outcome import Outcome, outcome_of
from search_agent.domain.queries.records import PageTable
from search_agent.domain.queries.selection import QueryFailed
from search_agent.ports.queries import QueryEngine


@dataclass(frozen=True)
class TableQueries:
    engine: QueryEngine
    run: Run

    async def __call__(
        self, table: PageTable, sql: str, *, asked: str, language: str, by_model: bool
    ) -> QueryOutput:
        """Its lines are evidence, in `language`. Beside the table, only `asked` may give it figures.

        Raises `QueryFailed` and `RunnerUnavailable`.
        """
        engine = self.engine

        async def attempt() -> Outcome:
            return await asyncio.to_thread(
                outcome_of, sql, table, engine.select, asked=asked, language=language
            )

        request = query_request(engine.name, sql, table.page, table.start)
        call = Call(
            kind="code",
            adapter=engine.name,
            request=request | {"asked": asked, "language": language},
            reply_type=TypeAdapter(Outcome),
            attempt=attempt,
            charge=lambda: None,
            retries=0,
            max_age=0,
        )
        outcome = await self.run.calls.make(call)
        if outcome.error:
            raise QueryFailed(outcome.error)
        return output_of(sql, table, outcome, engine=engine.name, by_model=by_model, now=self.run.started)
