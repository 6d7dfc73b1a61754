"""Runs each query of a receipt again, over the table in the receipt's own text."""

from collections.abc import Iterator, Mapping

from search_agent.domain.answers.result import Computation, Result, TableQuery
from search_agent.domain.queries.evidence import input_spans, query_request
from search_agent.domain.queries.outcome import Outcome, outcome_of
from search_agent.domain.queries.records import READER_VERSION, PageTable, tables_of
from search_agent.domain.queries.selection import Select
from search_agent.domain.questions.wording import polarity
from search_agent.domain.receipts.faults import Fault, shown
from search_agent.domain.receipts.receipt import Receipt
from search_agent.domain.sources.pages import Page


def query_faults(receipt: Receipt, pages: Mapping[str, Page], select: Select) -> Iterator[tuple[Fault, bool]]:
    """Each with whether it is certain. Another release may have read the cells in another way."""
    for one in receipt.result.computations:
        if not (query := one.query):
            continue
        page = pages.get(query.source)
        table = next((each for each in tables_of(page) if each.start == query.start), None) if page else None
        request = query_request(one.runner, one.code, page, query.start) if page else {}
        calls = [call for call in receipt.code_runs if call.reply and request.items() <= call.request.items()]
        is_same_reader = query.reader_version == READER_VERSION
        if not page or (page.sha256, page.file_sha256) != (query.sha256, query.file_sha256):
            problems = [("its table is not the one that was queried", True)]
        elif not calls:
            problems = [("the run did not make this query on this table", True)]
        elif not table:
            problems = [("its source has no table at that place", is_same_reader)]
        else:
            asked = str(calls[0].request.get("asked"))
            again = outcome_of(one.code, table, select, asked=asked, language=receipt.result.language)
            problems = [
                (text, is_same_reader) for text in _differences(receipt.result, one, query, table, again)
            ]
        for message, is_certain in problems:
            note = "" if is_certain else "; another release read the table"
            yield Fault(kind="computation", place=f"computation {one.id}", message=message + note), is_certain


def _differences(
    result: Result, computation: Computation, query: TableQuery, table: PageTable, again: Outcome
) -> Iterator[str]:
    if again.error:
        yield f"its query now fails: {again.error.rstrip('.')}"
        return
    if again.output != computation.output:
        yield f"its query gives {shown(again.output)}, and not {shown(computation.output)}"
    if (again.rows, again.matched, again.notes) != (query.rows, query.matched, query.notes):
        yield "its counts of rows are not those of its table"
    own = [one for one in result.evidence if one.computation == computation.id]
    places = {one.id: (one.source, one.start, one.end) for one in result.evidence}
    inputs = [(query.source, *span) for span in input_spans(table, again)]
    if any(list(map(places.get, one.inputs)) != inputs for one in own):
        yield "its inputs are not its table's header and rows"
    stated = {one.text for one in result.statements}
    for doubt in (one for one in again.doubts if one not in stated):
        yield f"the answer does not say {shown(doubt)}"
    names = {one.id for one in own}
    given = [one.value for claim in result.claims for one in claim.values if names.intersection(one.evidence)]
    given += [result.short_answer] if given and len(result.claims) == 1 else []
    for value in filter(None, given):
        if value != again.value and (polarity(value) is None or polarity(value) != polarity(again.value)):
            yield f"its query does not give the answer {shown(value)}"
