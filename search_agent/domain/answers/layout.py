"""A result's text as blocks whose words know their evidence. The audit and every format read it here."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from search_agent.domain.answers.citations import as_markers
from search_agent.domain.answers.result import Evidence, Result, Statement
from search_agent.domain.runs.events import Written
from search_agent.domain.tables.model import Cell, DataTable
from search_agent.domain.text.inert import escape_markdown, one_line, printable, unescape_markdown
from search_agent.domain.text.phrases import phrase

Kind = Literal["heading", "paragraph", "item", "quote", "code", "unsourced", "table", "chart", "caution"]
"""A `caution` is in no result's text. It is added when that is shown."""
Place = tuple[int, int]

_MARKERS = re.compile(r" ((?:\[c?\d+\])+)$")
_HEADING = re.compile(r"(#{1,6}) (.*)")
_CHART = re.compile(r"!\[(.*)\]\(([\w-]+)\.png\)")
_UNSOURCED = re.compile(r"\*([^*]+)\* (.*)")
_BYLINE = re.compile(r" \(.+, [^,()]+\)")
_CODE = re.compile(r"> (`{3,})\n> (.*)\n> \1\n>( \S+)", re.DOTALL)
_STEP = re.compile(r"(\d{1,4})\.(?: |$)", re.MULTILINE)
_LINE_BREAK = "  \n> "
OPENERS: dict[str, str] = {"item": "- ", "quote": "> "}
_OPENED_BY: dict[str, Kind] = {OPENERS[kind]: kind for kind in ("item", "quote")}


class Words(NamedTuple):
    text: str
    markers: str = ""
    evidence: tuple[str, ...] = ()
    statement: Statement | None = None
    """None also for words with markers that no statement bears out."""
    remark: str = ""
    """What a reader is told of the statement's backing."""
    unsupported: Sequence[Place] = ()
    """The places in `text` that no quote supports."""

    @property
    def marked(self) -> str:
        return " ".join(filter(None, (self.text, self.markers, self.remark and f"({self.remark})")))

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """All of `text`, each piece with whether it is unsupported."""
        cuts = [0, *(cut for place in self.unsupported for cut in place), len(self.text)]
        pieces = (self.text[start:end] for start, end in pairwise(cuts))
        return [(piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece]

    @property
    def is_judgement(self) -> bool:
        return self.statement is not None and self.statement.backing == "judgement"


class Part(NamedTuple):
    kind: Kind
    words: Sequence[Words] = ()
    level: int = 0
    rows: Sequence[Sequence[Words]] = ()
    """A table's, its header first."""
    name: str = ""
    """A chart's id, the label of a block with no source, or the key of a caution's phrase."""
    markdown: str = ""
    """As the result's text has it, with a line for each of `words`."""
    number: int = 0
    """An item's, if it is a step."""


def opener(kind: str, step: int = 0) -> str:
    return f"{step}. " if step else OPENERS.get(kind, "")


def is_one_list(earlier: str, later: str) -> bool:
    """Whether two pieces of Markdown are both items, or both steps."""
    both = earlier, later
    return all(one.startswith(OPENERS["item"]) for one in both) or all(map(_STEP.match, both))


def parts_of(result: Result | Written) -> Iterator[Part]:
    evidence = {one.id: one for one in result.evidence}
    by_markers: dict[str, list[Statement]] = {}
    for one in (one for one in result.statements if one.block not in ("heading", "cell")):
        markers = as_markers(evidence[name] for name in one.evidence if name in evidence)
        by_markers.setdefault(markers, []).append(one)
    headings = {one.text: one for one in result.statements if one.block == "heading"}
    tables = iter(result.tables)

    def words(line: str, kind: Kind) -> Words:
        found = _MARKERS.search(line)
        said, markers = (line[: found.start()], found[1]) if found else (line, "")
        said = said if kind == "code" else unescape_markdown(said)
        alike = (one for one in by_markers.get(markers, ()) if is_wording_of(one_line(said), one))
        statement = min(alike, key=lambda one: one.block != kind, default=None)
        return Words(said, markers, statement.evidence if statement else (), statement)

    for block in filter(None, result.text.lstrip("\n").split("\n\n")):
        part = partial(Part, markdown=block)
        if heading := _HEADING.fullmatch(block):
            text = unescape_markdown(heading[2])
            yield part("heading", [Words(text, statement=headings.get(text))], level=len(heading[1]))
        elif block.startswith("|") and (table := next(tables, None)):
            yield part("table", rows=table_rows(table, result.evidence, result.language, result.statements))
        elif chart := _CHART.fullmatch(block):
            yield part("chart", [Words(unescape_markdown(chart[1]))], name=chart[2])
        elif unsourced := _UNSOURCED.fullmatch(block):
            yield part("unsourced", [Words(unescape_markdown(unsourced[2]))], name=unsourced[1])
        elif lines := _quoted_lines(block):
            yield part(lines[1], [words(*lines)])
        elif kind := "item" if _STEP.match(block) else _OPENED_BY.get(block[:2]):
            yield from (
                part(kind, [words(said, kind)], markdown=line, number=number)
                for line in block.split("\n")
                for number, said in [_opened(line)]
            )
        else:
            yield part("paragraph", [words(line, "paragraph") for line in block.split("\n")])


def lines_markdown(text: str, markers: str, *, is_code: bool) -> str:
    """A quote that keeps its lines. Each opens with the mark of a quote, so none can pass for a block."""
    lines = text.split("\n")
    if not is_code:
        return f"> {_LINE_BREAK.join(filter(None, map(escape_markdown, lines)))} {markers}"
    fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {text}"))))
    # White space that a statement's one line drops must not become a visible sign here.
    plain = (printable(re.sub(r"[^\S\t]", " ", line)) for line in lines)
    return "\n".join(f"> {line}" for line in (fence, *plain, fence, markers))


def _opened(line: str) -> tuple[int, str]:
    """Its number if it is a step, and what follows its opener."""
    return (int(step[1]), line[step.end() :]) if (step := _STEP.match(line)) else (0, line[2:])


def _quoted_lines(block: str) -> tuple[str, Kind] | None:
    if code := _CODE.fullmatch(block):
        return code[2].replace("\n> ", "\n") + code[3], "code"
    has_lines = block.startswith(OPENERS["quote"]) and _LINE_BREAK in block
    return (block[2:].replace(_LINE_BREAK, "\n"), "quote") if has_lines else None


def is_wording_of(said: str, statement: Statement) -> bool:
    """With or without a byline."""
    text = statement.text
    return said == text or (said.startswith(text) and bool(_BYLINE.fullmatch(said[len(text) :])))


def table_rows(
    table: DataTable, evidence: Sequence[Evidence], language: str, statements: Sequence[Statement] = ()
) -> list[list[Words]]:
    known = {one.id: one for one in evidence}
    stated = {(one.text, one.evidence): one for one in statements if one.block == "cell"}

    def cited(shown: str, text: str, names: tuple[str, ...]) -> Words:
        markers = as_markers(known[name] for name in names if name in known)
        return Words(shown, markers, names, stated.get((text, names)))

    names = (f"{one.name} ({one.written_in})" if one.written_in else one.name for one in table.columns)
    rows = [list(map(Words, (table.row_label, *names)))]
    for row in table.rows:
        pairs = zip(row.cells, table.columns, strict=True)
        cells = (cited(_flagged(one, column.unit, language), one.text, one.evidence) for one, column in pairs)
        rows.append([cited(row.label, row.label, row.evidence), *cells])
    return rows


def table_markdown(table: DataTable, evidence: Sequence[Evidence], language: str) -> str:
    return rows_markdown(table_rows(table, evidence, language))


def rows_markdown(rows: Sequence[Sequence[Words]]) -> str:
    lines = ["| " + " | ".join(map(words_markdown, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def words_markdown(words: Words) -> str:
    """What is unsupported is bold. A judgement and a remark are in italics."""
    text = "".join(
        f"**{escape_markdown(piece)}**" if is_unsupported else _escaped_between_spaces(piece)
        for piece, is_unsupported in words.pieces
    )
    remark = words.remark and f"*({escape_markdown(words.remark)})*"
    return " ".join(
        filter(None, (f"*{text}*" if words.is_judgement else text, words.markers, remark))
    ).strip()


def _escaped_between_spaces(text: str) -> str:
    return " " * text[0].isspace() + escape_markdown(text) + " " * text[-1].isspace()


def _flagged(cell: Cell, unit: str, language: str) -> str:
    if not cell.flag:
        return cell.text
    detail = (
        f"{cell.value:.4g} {unit}" if cell.flag == "converted" and cell.value is not None else cell.period
    )
    if cell.flag == "converted" and cell.value is not None and abs(cell.value) >= 1000:
        detail = f"{cell.value:.0f} {unit}"
    return f"{cell.text} ({phrase(f'flag_{cell.flag}', language).format(detail)})"
