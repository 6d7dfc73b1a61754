"""The gate again, on all of a result that passed it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from search_agent.domain.answers.gate import Objection, objections
from search_agent.domain.answers.layout import parts_of
from search_agent.domain.answers.result import ClaimResult, Result
from search_agent.domain.evidence.findings import ASSERTED_VALUES
from search_agent.domain.research.rules import asked_in, has_facts, label_objections
from search_agent.domain.sources.passages import Quote, join_adjacent
from search_agent.domain.tables.figures import figures_like
from search_agent.domain.tables.grid import read_unit
from search_agent.domain.tables.model import DataTable
from search_agent.domain.tables.programs import data_of, problem_in_code, problem_in_output
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.inert import one_line
from search_agent.domain.text.phrases import wordings_of
from search_agent.domain.text.quantity import converted
from search_agent.domain.text.relative_dates import Period

_HEADINGS = ("summary", "part", "figures", "disagreements", "open_questions")


def objections_in(
    result: Result, quotes: Mapping[str, Quote], periods: Sequence[Period]
) -> Iterator[tuple[str, Objection]]:
    """Each with its place. `quotes` are under the ids of the evidence."""
    gate = _Gate(result, quotes, periods)
    for number, statement in enumerate(result.statements, 1):
        if statement.backing == "judgement":
            yield from ((f"statement {number}", one) for one in gate.on_any_label(statement.text))
        elif statement.block != "quote":
            judge = {"heading": gate.on_label, "cell": gate.on_value}.get(statement.block, gate.on_answer)
            yield from ((f"statement {number}", one) for one in judge(statement.text, statement.evidence))
    yield from _beside_statements(result, gate)
    for number, claim in enumerate(result.claims, 1):
        for one in filter(None, (claim, claim.reported)):
            yield from ((f"claim {number}", objection) for objection in gate.on_claim(one))
    if result.short_answer:
        evidence = [name for claim in result.claims for name in claim.evidence]
        yield from (("the short answer", one) for one in gate.on_value(result.short_answer, evidence))


def _beside_statements(result: Result, gate: "_Gate") -> Iterator[tuple[str, Objection]]:
    fixed = wordings_of(_HEADINGS, result.language)
    labels = [part.words[0].text for part in parts_of(result) if part.kind in ("heading", "chart")]
    labels += (chart.title for chart in result.charts)
    labels += (
        one for table in result.tables for one in (table.row_label, *(c.measure for c in table.columns))
    )
    if result.task == "ask" and result.intent != "analysis":
        labels += (row.label for table in result.tables for row in table.rows)
    for label in dict.fromkeys(one for one in labels if one and one not in fixed):
        yield from (("a heading or label", one) for one in gate.on_any_label(label))
    for text in result.unsourced:
        if has_facts(text, detect_language(text, result.language)):
            yield "a block with no source", Objection(kind="number", text=text)
    for table in result.tables:
        yield from ((table.id, one) for one in gate.on_values(table))
    request, language = result.interpreted_query, result.language
    for one in (each for each in result.computations if not (each.query or each.formula)):
        data = data_of(result.table_named(one.table))
        in_code = min(
            problem_in_code(one.code, request, data, each) for each in (language, detect_language(request))
        )
        if problem := in_code or problem_in_output(one.output.split("\n"), request, data, language):
            yield f"computation {one.id}", Objection(kind="program", text=problem)


class _Gate:
    def __init__(self, result: Result, quotes: Mapping[str, Quote], periods: Sequence[Period]) -> None:
        self._result = result
        self._quotes = quotes
        self._periods = periods
        # A checked text is what is in doubt, so its values are nobody's to repeat.
        wordings = (result.interpreted_query or result.query, result.query)
        self._asked = ("",) if result.task == "check" else tuple(dict.fromkeys(wordings))
        self._yes_or_no = wordings_of(("yes", "no"), result.language)

    def on_claim(self, claim: ClaimResult) -> Iterator[Objection]:
        if claim.verdict != "insufficient_evidence" and not self._cited(claim.evidence):
            yield Objection(kind="no_evidence", text=claim.text)
        for value in claim.values:
            yield from self.on_value(value.value, value.evidence) if value.value else ()
        if self._result.task == "check" and claim.verdict == "supported":
            cited = self._cited(claim.evidence)
            defaults = {self._result.language, *(quote.language for quote in cited)}
            languages = sorted({detect_language(claim.text, default=default) for default in defaults})
            found = (self._on(claim.text, language, cited) for language in languages)
            yield from min(([one for one in each if one.kind in ASSERTED_VALUES] for each in found), key=len)

    def on_label(self, text: str, evidence: Iterable[str]) -> Sequence[Objection]:
        return label_objections(text, self._cited(evidence), None, self._result.language, self._periods)

    def on_any_label(self, text: str) -> Sequence[Objection]:
        """One that may repeat the user's words, or a year that the table was asked for."""
        result = self._result
        periods = (column.period for table in result.tables for column in table.columns)
        asked = asked_in(
            "\n".join((result.query, result.interpreted_query, *periods)), self._periods, result.language
        )
        quotes = list(self._quotes.values())
        return (
            ()
            if text in one_line(asked.quote)
            else label_objections(text, quotes, asked, result.language, self._periods)
        )

    def on_values(self, table: DataTable) -> Iterator[Objection]:
        """What is drawn and computed with must be the cell's own figure."""
        for row in table.rows:
            for column, cell in zip(table.columns, row.cells, strict=True):
                if cell.value is None:
                    continue
                cited, language = self._cited(cell.evidence), detect_language(self._result.query)
                cited += [
                    one.model_copy(update={"language": detect_language(one.page.text, language)})
                    for one in cited
                ]
                unit, figures = read_unit(column.unit), figures_like(cell.text, cited)
                values = (converted(one.value, one.unit or unit, unit) for one in figures)
                if not any(value is not None and math.isclose(value, cell.value) for value in values):
                    yield Objection(kind="cell", text=f"{row.label}, {column.name}: {cell.value:g}")

    def on_value(self, value: str, evidence: Iterable[str]) -> Sequence[Objection]:
        return () if value in self._yes_or_no else self.on_answer(value, evidence)

    def on_answer(self, text: str, evidence: Iterable[str]) -> Sequence[Objection]:
        cited = self._cited(evidence)
        found = self._on_words(text, cited)
        # The answers to several claims are joined by code, each having passed by itself.
        values = {value.value for claim in self._result.claims for value in claim.values}
        if found and "; " in text and values.issuperset(parts := text.split("; ")):
            return [one for part in parts for one in self.on_value(part, evidence)]
        return found

    def _on_words(self, text: str, cited: Sequence[Quote]) -> Sequence[Objection]:
        """Words that are copied from a quote are in its language."""
        copied = (quote.language for quote in cited if text in one_line(quote.text))
        languages = dict.fromkeys((detect_language(text, default=self._result.language), *copied))
        return min((self._on(text, language, cited) for language in languages), key=len)

    def _on(self, text: str, language: str, cited: Sequence[Quote]) -> Sequence[Objection]:
        grounds = {quote.place: quote.ground for quote in (*cited, *join_adjacent(cited))}
        found: Sequence[Objection] = ()
        for asked in self._asked:
            if not (found := objections(text, language, list(grounds.values()), self._periods, asked)):
                break
        return found

    def _cited(self, evidence: Iterable[str]) -> list[Quote]:
        return [self._quotes[name] for name in evidence if name in self._quotes]
