"""Rules write the query. The entailment model only confirms what the question calls the rows."""

from collections.abc import Sequence

from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.adapters.reasoning.embedded.tables.question import Parse, parse
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.queries.candidates import has_periods
from search_agent.domain.queries.records import PageTable, is_data
from search_agent.domain.questions.claims import Claim
from search_agent.domain.questions.wording import expected_answer
from search_agent.domain.sources.pages import CELL_BAR
from search_agent.ports.reasoning import Query

# To count the wrong things is worse than to call a row by a loose name.
_TO_COUNT, _TO_NAME = 0.5, 0.2
_SAMPLED_ROWS = 3
_CELL_CHARS = 50
_COLUMNS = 14


class RuleQueryWriter:
    def __init__(self, models: Models) -> None:
        self._models = models

    async def write(
        self, claim: Claim, tables: Sequence[PageTable], failed: tuple[str, str] | None
    ) -> list[Query]:
        if failed or claim.language != "en":
            return []
        return await run_detached(lambda: self._queries(claim.text, tables))

    def _queries(self, question: str, tables: Sequence[PageTable]) -> list[Query]:
        tables = [table for table in tables if not _is_stated(question, table)]
        parses = [(table, found) for table in tables if (found := parse(question, table))]
        parses = [(table, one) for table, one in parses if not _is_for_the_judge(table, one)]
        parses = [(table, one) for table, one in parses if one.rows] or parses
        certain = [(table, one) for table, one in parses if not one.nouns]
        return [Query(table, one.sql) for table, one in certain or parses if self._is_about(table, one)]

    def _is_about(self, table: PageTable, parsed: Parse) -> bool:
        records = table.records
        rows = dict.fromkeys(
            step * (len(records) - 1) // (_SAMPLED_ROWS - 1) for step in range(_SAMPLED_ROWS)
        )
        for noun, use in parsed.nouns.items():
            chances = []
            for row in rows:
                cells = ((one.name, one.cells[row][:_CELL_CHARS]) for one in records.columns[:_COLUMNS])
                said = "; ".join(f"{name}: {cell}" for name, cell in cells if cell)
                chances.append(
                    self._models.entailment().judge(f"{said}.", f"This is about {noun}.").entailment
                )
            chance = max(chances) if use == "asked for" else min(chances)
            if chance < (_TO_COUNT if use == "counted" else _TO_NAME):
                return False
        return True


def _is_stated(question: str, table: PageTable) -> bool:
    """A report with financial statements prints its totals, and a sum of some rows would be none of them."""
    page = table.page
    is_a_report = not is_data(page) and any(has_periods(CELL_BAR.split(one.header)) for one in page.tables)
    return is_a_report and expected_answer(question) == "number"


def _is_for_the_judge(table: PageTable, parsed: Parse) -> bool:
    """One figure of a document or of a financial statement is, since the text around it matters too."""
    has_records = is_data(table.page) and not has_periods(table.header)
    return not has_records and (parsed.is_lookup or parsed.rows < 2)
