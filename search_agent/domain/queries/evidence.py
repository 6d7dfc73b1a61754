"""A query's output as a page, so that it is cited as any other text is."""

import hashlib
from datetime import datetime

from search_agent.domain.answers.result import Computation, TableQuery
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.queries.outcome import Outcome
from search_agent.domain.queries.records import READER_VERSION, PageTable
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Quote


class QueryOutput(Page):
    """To cite it is to cite its query, and the table's header and few rows that are its `inputs`."""

    computation: Computation
    query: TableQuery
    inputs: tuple[Quote, ...]
    outcome: Outcome

    def lines(self, language: str) -> tuple[Quote, ...]:
        """The short answer comes first, if there is one."""
        return Quote(page=self, start=0, end=len(self.text), language=language).lines


def output_of(
    sql: str, table: PageTable, outcome: Outcome, *, engine: str, by_model: bool, now: datetime
) -> QueryOutput:
    page = table.page
    query = TableQuery(
        source="",
        start=table.start,
        sha256=page.sha256,
        file_sha256=page.file_sha256,
        rows=outcome.rows,
        matched=outcome.matched,
        notes=outcome.notes,
        written_by="model" if by_model else "rules",
        reader_version=READER_VERSION,
    )
    name = hashlib.sha256(f"{page.url}\0{query.sha256}\0{table.start}\0{sql}".encode()).hexdigest()
    return QueryOutput(
        url=f"computed:{name}",
        text=outcome.output,
        kind="computed",
        fetched_at=now,
        computation=Computation(id="", code=sql, runner=engine, table=None, output=outcome.output),
        query=query,
        inputs=tuple(
            Quote(page=page, start=start, end=end, language=table.language)
            for start, end in input_spans(table, outcome)
        ),
        outcome=outcome,
    )


def input_spans(table: PageTable, outcome: Outcome) -> list[tuple[int, int]]:
    text = table.page.text
    ends = (text.find("\n", start) for start in outcome.row_starts)
    rows = zip(outcome.row_starts, (len(text) if end < 0 else end for end in ends), strict=True)
    return [table.header_span, *rows]


def query_request(engine: str, sql: str, page: Page, start: int) -> dict[str, object]:
    """What names a query in a run's journal."""
    table = {"sha256": page.sha256, "file_sha256": page.file_sha256, "start": start}
    return {"runner": engine, "code": sql, "table": table}


def queried_in(ruling: Ruling) -> list[QueryOutput]:
    """The outputs of the queries that settled it."""
    quotes = (quote for position in ruling.positions for quote in position.quotes)
    return list({one.page.url: one.page for one in quotes if isinstance(one.page, QueryOutput)}.values())
