"""Lays out an answer: statements that have passed the gate, fixed phrases, and their citations."""

from collections.abc import Iterable, Mapping, Sequence

from search_agent.domain.answers.citations import Citations
from search_agent.domain.answers.layout import is_one_list, lines_markdown, opener, table_markdown
from search_agent.domain.answers.result import ClaimResult, ClaimValue, Hearsay, Statement
from search_agent.domain.answers.statements import Block, backing_of, own_heading
from search_agent.domain.evidence.findings import Stance
from search_agent.domain.evidence.meaning import MeaningCheck
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.queries.evidence import QueryOutput
from search_agent.domain.questions.wording import polarity
from search_agent.domain.runs.events import Written
from search_agent.domain.sources.passages import Quote
from search_agent.domain.sources.urls import publisher_label, without_links
from search_agent.domain.tables.model import Chart, DataTable
from search_agent.domain.text.inert import escape_markdown, one_line
from search_agent.domain.text.phrases import phrase

_PASSAGE_HEADING_LEVEL = 3


class Answer:
    def __init__(self, language: str, citations: Citations | None = None) -> None:
        self.language = language
        self.citations = citations or Citations()
        self.tables: list[DataTable] = []
        self.charts: list[Chart] = []
        self.unsourced: list[str] = []
        self.statements: list[Statement] = []
        self.short_answer: str | None = None
        self.short_answer_meaning: MeaningCheck | None = None
        self.has_left_out = False
        self._made: set[tuple[str, Block, tuple[str, ...]]] = set()
        self._blocks: list[str] = []
        self._told = (0, 0, 0, 0)
        self._last_heading = ("", "")

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def news(self) -> Written | None:
        """What has been added since this was last asked. Ask before `put_first`."""
        text, statements, tables, charts = self._told
        self._told = len(self.text), len(self.statements), len(self.tables), len(self.charts)
        cited = {name for statement in self.statements[statements:] for name in statement.evidence}
        evidence = tuple(one for one in self.citations.evidence if one.id in cited)
        sources = {one.source for one in evidence}
        written = Written(
            text=self.text[text:],
            language=self.language,
            statements=tuple(self.statements[statements:]),
            evidence=evidence,
            sources=tuple(one for one in self.citations.sources if one.id in sources),
            tables=tuple(self.tables[tables:]),
            charts=tuple(self.charts[charts:]),
        )
        return written if written.text else None

    def note(self, *parts: str) -> None:
        """Add a line that claims nothing about the world."""
        self._blocks.append(escape_markdown(" ".join(parts)))

    def item(self, *parts: str, step: int = 0) -> None:
        """Like `note`, in a list."""
        self._add((opener("item", step) + escape_markdown(" ".join(parts))).rstrip(), runs_on=False)

    def leave_out(self, *, step: int = 0) -> None:
        """Tell that a statement was dropped, which makes the answer partial."""
        self.has_left_out = True
        words = phrase("left_out", self.language)
        self.item(words, step=step) if step else self.note(words)

    def heading(
        self, text: str, level: int, quotes: Sequence[Quote] = (), meaning: MeaningCheck | None = None
    ) -> Statement | None:
        """Without `quotes` it is no statement, and may hold only the user's words and fixed phrases."""
        self._blocks.append(f"{'#' * level} {escape_markdown(text)}")
        if not (evidence := self.citations.cite(quotes, "supports")):
            return None
        backing = backing_of(text, quotes, meaning, is_cut=text in map(own_heading, quotes))
        self.statements.append(
            Statement(
                text=one_line(text), block="heading", evidence=evidence, backing=backing, meaning=meaning
            )
        )
        return self.statements[-1]

    def whole(self, quotes: Sequence[Quote]) -> list[Statement | None]:
        """Quote them with their lines as they are, under the heading that they stand under."""
        made, first = [], quotes[0]
        heading = first.page.key, own_heading(first)
        if first.page.heading_at(first.start) and heading != self._last_heading:
            self._last_heading = heading
            made.append(self.heading(heading[1], _PASSAGE_HEADING_LEVEL, [first]))
        return [*made, *map(self.with_lines, quotes)]

    def with_lines(self, quote: Quote) -> Statement | None:
        statement = self.state(quote.text, [quote], "quote", "supports")
        if statement and (quote.is_code or "\n" in quote.text):
            markers = self.citations.markers([quote], "supports")
            self._blocks[-1] = lines_markdown(quote.text, markers, is_code=quote.is_code)
        return statement

    def without_source(self, text: str) -> None:
        self.unsourced.append(one_line(text))
        self._blocks.append(f"*{phrase('no_source', self.language)}* {escape_markdown(text)}")

    def tabulate(
        self, table: DataTable, charts: Sequence[Chart], checks: Mapping[tuple[int, int], MeaningCheck | None]
    ) -> list[Statement]:
        """`checks` are by row and column, where a row's label is column 0."""
        labels = {(at, 0): (row.label, row.evidence) for at, row in enumerate(table.rows)}
        cells = {
            (at, column): (cell.text, cell.evidence)
            for at, row in enumerate(table.rows)
            for column, cell in enumerate(row.cells, 1)
        }
        said = {words: checks.get(place) for place, words in (labels | cells).items()}
        statements = [
            Statement(
                text=text,
                block="cell",
                evidence=evidence,
                backing="entailed" if meaning and meaning.is_confirming else "values_only",
                meaning=meaning,
            )
            for (text, evidence), meaning in said.items()
            if evidence
        ]
        self.statements += statements
        self.tables.append(table)
        self.charts += charts
        self._blocks.append(table_markdown(table, self.citations.evidence, self.language))
        self._blocks += (f"![{escape_markdown(chart.title)}]({chart.id}.png)" for chart in charts)
        return statements

    def put_first(self, front: "Answer") -> None:
        """`front` must share this answer's citations."""
        self._blocks[:0] = front._blocks
        self.statements[:0] = front.statements
        self.has_left_out |= front.has_left_out

    def state(
        self,
        text: str,
        quotes: Iterable[Quote],
        block: Block,
        stance: Stance,
        *,
        meaning: MeaningCheck | None = None,
        dated: bool = False,
        again: bool = False,
        runs_on: bool = False,
        step: int = 0,
        is_judgement: bool = False,
    ) -> Statement | None:
        """Add a statement, unless it has been made and is not to be shown `again`.

        `dated` adds a byline, one that `runs_on` continues the paragraph, and `step` is its number in a list.
        """
        quotes = tuple(quotes)
        statement = Statement(
            text=one_line(text),
            block=block,
            evidence=self.citations.cite(quotes, stance),
            backing="judgement"
            if is_judgement
            else backing_of(text, quotes, meaning, is_cut=block == "quote"),
            meaning=meaning,
        )
        if (said := (statement.text, block, statement.evidence)) not in self._made:
            self._made.add(said)
            self.statements.append(statement)
        elif not (again or step):
            return None
        byline = f" ({self._byline(quotes[0])})" if dated else ""
        markers = self.citations.markers(quotes, stance)
        line = f"{opener(block, step)}{escape_markdown(text + byline)} {markers}"
        self._add(line, runs_on=runs_on)
        return statement

    def state_output(self, output: QueryOutput) -> list[Statement]:
        """A query's result in its own lines. A doubt makes the answer partial."""
        outcome, lines = output.outcome, output.lines(self.language)
        items = outcome.lines[outcome.lines[0].endswith(":") :] if outcome.lines[1:] else ()
        made = [
            self.state(line.text, [line], "item" if line.text in items else "paragraph", "supports")
            for line in lines[bool(outcome.value) :]
        ]
        self.has_left_out |= bool(outcome.doubts)
        return list(filter(None, made))

    def _add(self, line: str, *, runs_on: bool) -> None:
        if runs_on or (self._blocks and is_one_list(self._blocks[-1], line)):
            self._blocks[-1] += f"\n{line}"
        else:
            self._blocks.append(line)

    def report(self, ruling: Ruling) -> ClaimResult:
        values = tuple(
            ClaimValue(
                value=self.spoken_value(position.value) or None,
                evidence=self.citations.cite(position.quotes, position.stance),
                independent_sources=len(position.votes),
                subject=one_line(position.findings[0].subject) or None,
            )
            for position in ruling.positions
        )
        hearsay = tuple(
            Hearsay(speaker=one_line(one.speaker or ""), evidence=self.citations.cite(one.quotes, one.stance))
            for one in ruling.hearsay
        )
        is_only_reported = hearsay and ruling.reason == "insufficient_evidence"
        # A model's own words are shown as process, and even there they bring no link.
        return ClaimResult(
            text=without_links(ruling.claim.text),
            verdict=ruling.verdict,
            confidence=ruling.confidence,
            rationale=without_links(ruling.assessment.rationale),
            missing_dimensions=tuple(filter(None, map(without_links, ruling.assessment.missing_dimensions))),
            evidence=tuple(dict.fromkeys(evidence for value in values for evidence in value.evidence)),
            values=values,
            reason=None if not ruling.is_open else "only_reported" if is_only_reported else ruling.reason,
            hearsay=hearsay,
            unsupported=ruling.assessment.unsupported if ruling.is_open else (),
        )

    def spoken_value(self, value: str) -> str:
        says_yes = polarity(value)
        return one_line(value) if says_yes is None else phrase("yes" if says_yes else "no", self.language)

    def _byline(self, quote: Quote) -> str:
        return (
            f"{publisher_label(quote.page.url)}, {quote.page.published or phrase('undated', self.language)}"
        )
