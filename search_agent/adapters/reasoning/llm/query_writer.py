"""A model sees the columns of some tables and a few of their values, and writes one query."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from search_agent.adapters.reasoning.llm.asker import Asker, Step, whole
from search_agent.adapters.reasoning.llm.schemas import LenientReply, Numbers
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.queries.columns import Column, Value
from search_agent.domain.queries.records import PageTable
from search_agent.domain.questions.claims import Claim
from search_agent.domain.text.inert import encodable, one_line, shortened
from search_agent.domain.text.terms import fold, keywords
from search_agent.domain.tuning import Tuning
from search_agent.ports.reasoning import Query

_FENCE = re.compile(r"^\s*```\w*|```\s*$")
_CELL_CHARS = 60
_STEM_CHARS = 5
# How many values of a column are shown, in ever less room.
_VALUES = (12, 5, 2, 0)


class _QueryReply(LenientReply):
    tables: Numbers = []
    sql: str | None


class LlmQueryWriter:
    def __init__(self, asker: Asker, tuning: Tuning) -> None:
        self._asker = asker
        self._tuning = tuning

    async def write(
        self, claim: Claim, tables: Sequence[PageTable], failed: tuple[str, str] | None
    ) -> list[Query]:
        prompts = self._asker.prompts

        def complaint(reply: _QueryReply) -> str:
            is_named = reply.tables and all(1 <= number <= len(tables) for number in reply.tables)
            return "" if is_named or len(tables) == 1 or not reply.sql else "tables needs a table's number."

        step = Step(
            name="query",
            system=prompts("query"),
            reply=_QueryReply,
            max_tokens=self._tuning.code_max_tokens,
            prompt_tokens=self._tuning.synthesis_prompt_tokens,
            complaint=complaint,
        )
        closing = f"\n\nToday: {claim.today}\nQuestion: {claim.text}"
        closing += "\n\n" + prompts("query_repair", sql=failed[0], problem=failed[1]) if failed else ""
        shown = await run_detached(lambda: [ShownTable(one, claim) for one in tables])

        def message(room: int) -> str:
            choices = [(most, len(shown)) for most in _VALUES[:-1]]
            choices += ((most, count) for count in range(len(shown), 0, -1) for most in _VALUES[-2:])
            texts = (
                "\n\n".join(one.described(number, most) for number, one in enumerate(shown[:count], 1))
                for most, count in choices
            )
            return next(filter(None, (whole(text + closing)(room) for text in texts)), "")

        reply = await self._asker.ask(step, message)
        sql = encodable(_FENCE.sub("", reply.sql or "")).strip().rstrip(";")
        numbers = dict.fromkeys(reply.tables if len(tables) > 1 else [1])
        return [Query(tables[number - 1], sql) for number in numbers] if sql.strip(". ") else []


class ShownTable:
    def __init__(self, table: PageTable, claim: Claim) -> None:
        self._table, self._records = table, table.records
        wanted = {fold(word)[:_STEM_CHARS] for word in keywords(claim.text, claim.language)}
        self._values = [list(_telling_values(one, wanted)) for one in self._records.columns]

    def described(self, number: int, most: int) -> str:
        lines = [
            f"Table {number}: {shortened(self._table.name, 2 * _CELL_CHARS)} ({len(self._records)} rows)"
        ]
        for column, values in zip(self._records.columns, self._values, strict=True):
            facts = [column.kind, column.unit, column.measure]
            listed = ", ".join(map(_literal, values[:most]))
            if column.kind != "text" and values and most:
                listed = " to ".join(map(_literal, (values[0], values[-1])))
            elif len(column.written) > most > 0:
                listed += f", … ({len(column.written)} different)"
            lines.append(
                f'"{column.name}" {" ".join(dict.fromkeys(filter(None, facts)))}: {listed}'.rstrip(": ")
            )
        return "\n".join(lines)


def _telling_values(column: Column, wanted: set[str]) -> Iterator[Value]:
    """The range of figures and dates. Texts that share words with the question, then the usual ones."""
    if column.kind != "text":
        ordered = sorted(column.written, key=lambda value: value or 0)
        yield from ordered[:1] + ordered[-1:]
        return
    counts = Counter(filter(None, column.values))

    def worth(value: Value) -> tuple[int, int]:
        plain = fold(str(value))
        return sum(word in plain for word in wanted if len(word) > 2 or word == plain), counts[value or ""]

    yield from sorted(counts, key=worth, reverse=True)[: _VALUES[0]]


def _literal(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "'{}'".format(shortened(one_line(value or ""), _CELL_CHARS).replace("'", "''"))
