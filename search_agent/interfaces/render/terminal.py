"""A result as lines for a terminal. Piped, they are the same words without colour or wrapping."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from search_agent.domain.answers.layout import OPENERS, Part, Place, Words, opener
from search_agent.domain.answers.result import ClaimResult, Result
from search_agent.domain.checking.report import notes_on
from search_agent.domain.evidence.verdicts import Verdict
from search_agent.domain.sources.pages import CELL_BAR
from search_agent.domain.text.inert import one_line, printable, shortened
from search_agent.domain.text.phrases import phrase
from search_agent.interfaces.render.assets import image_names
from search_agent.interfaces.render.backing import backing_line, shown_parts
from search_agent.interfaces.render.sources import (
    CitedQuote,
    cited_quote,
    cited_sources,
    describe_computation,
    describe_search,
    describe_source,
    lead_title,
    shows_leads,
    summary_line,
)
from search_agent.interfaces.render.unsupported import places_in, places_in_query

_LEAD_CHARS = 400
_STYLES = {"heading": "bold underline", "quote": "italic", "caution": "yellow"}
_REMARK, _UNSUPPORTED = "not bold yellow", "bold underline yellow"
# The worst first, which is the one that colours a sentence.
_MARKS: dict[Verdict, tuple[str, str]] = {
    "contradicted": ("✗", "red"),
    "disputed": ("≠", "magenta"),
    "insufficient_evidence": ("?", "yellow"),
    "supported": ("✓", "green"),
}
_SHOWN_SOURCES = 2
_LINE_END = re.compile(r"\r\n?|\n")

Piece = tuple[str, str]


@dataclass(frozen=True)
class TextLine:
    text: str = ""
    style: str = ""
    indent: int = 0
    is_link: bool = False
    is_row: bool = False
    """Whether it is cut at the terminal's edge rather than wrapped."""
    is_wide: bool = False
    """Whether it is neither cut nor wrapped at words."""
    spans: tuple[tuple[int, int, str], ...] = ()
    """Stretches with a style of their own."""


def as_plain_text(lines: Iterable[TextLine]) -> str:
    return "".join(f"{' ' * line.indent}{line.text}\n" for line in lines)


def lines_of(result: Result) -> Iterator[TextLine]:
    is_check = result.task == "check"
    yield from _check(result) if is_check else _answer(result)
    if result.detail:
        yield TextLine(one_line(result.detail))
    yield from _computations(result)
    yield from () if is_check else _sources(result)
    yield from _leads(result) if shows_leads(result) else ()
    if result.searches:
        yield from (TextLine(), TextLine(phrase("searches_made", result.language), "bold"))
        yield from (TextLine(describe_search(one, result.language), "dim") for one in result.searches)
    yield TextLine()
    yield from (TextLine(line, "dim") for line in (backing_line(result), summary_line(result)) if line)


def _answer(result: Result) -> Iterator[TextLine]:
    plain = "yellow" if not result.statements else "bold" if result.intent == "factual" else ""
    earlier = None
    for part in shown_parts(result):
        if earlier and not earlier == part.kind == "item":
            yield TextLine()
        earlier, text = part.kind, " ".join(one.marked for one in part.words)
        if part.kind == "table":
            yield from _table(part.rows)
        elif part.kind == "chart":
            yield TextLine(f"{part.name}.png: {text}", "cyan")
        elif part.kind == "unsourced":
            yield TextLine(f"{part.name} {text}", spans=((0, len(part.name), "yellow"),))
        elif part.kind == "code":
            yield from (TextLine(line, indent=4, is_wide=True) for line in part.words[0].text.split("\n"))
            yield TextLine(part.words[0].markers, indent=4)
        elif "\n" in text:
            yield from _column_names(part, result)
            yield from (TextLine(OPENERS["quote"] + line, _STYLES["quote"]) for line in text.split("\n"))
        else:
            yield from _column_names(part, result) if part.kind == "quote" else ()
            style = _STYLES.get(part.kind, plain) if result.statements else plain
            mark = opener(part.kind, part.number)
            yield TextLine((mark + text).rstrip(), style, spans=tuple(_set_apart(part.words, len(mark))))


def _set_apart(said: Sequence[Words], start: int) -> Iterator[tuple[int, int, str]]:
    """The judgements and remarks of a line that has these words from `start` on."""
    for words in said:
        end = start + len(words.marked)
        if words.is_judgement:
            yield start, start + len(words.text), "not bold italic"
        if words.remark:
            yield end - len(f"({words.remark})"), end, _REMARK
        start = end + 1


def _column_names(quote: Part, result: Result) -> Iterator[TextLine]:
    """A row cannot be read without them."""
    for one in result.evidence:
        if (
            one.id in quote.words[0].evidence[:1]
            and CELL_BAR.search(one.context)
            and one.context not in one.quote
        ):
            yield TextLine(f"  {one_line(one.context)}", "dim")


def _table(rows: Sequence[Sequence[Words]]) -> Iterator[TextLine]:
    from rich.cells import cell_len

    texts = [[one.marked for one in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for number, row in enumerate(texts):
        cells = (text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        yield TextLine("  ".join(cells).rstrip(), "" if number else "bold", is_wide=True)


def _computations(result: Result) -> Iterator[TextLine]:
    for one in result.computations:
        yield TextLine()
        yield TextLine(one_line(f"[{one.id}] {describe_computation(one, result.language)}"), "cyan")
        yield from (
            TextLine(printable(text), "dim", indent=4, is_wide=True) for text in one.code.strip().splitlines()
        )
        yield from (
            TextLine(f"{name}: {phrase('drawn_by_code', result.language)}", "cyan")
            for name in image_names(one)
        )


def _sources(result: Result) -> Iterator[TextLine]:
    if sources := cited_sources(result):
        yield TextLine()
        yield TextLine(phrase("sources", result.language), "bold")
    for source in sources:
        yield TextLine(
            f"{source.marker} {source.title}" + (f" ({source.origin})" if source.origin else ""), "cyan"
        )
        for quote in source.quotes:
            if quote.note:
                yield TextLine(quote.note, "dim", indent=4)
            yield from _quoted(quote, 4)
            yield TextLine(quote.link, "blue", indent=4, is_link=True)


def _quoted(quote: CitedQuote, indent: int) -> Iterator[TextLine]:
    yield from (TextLine(line, "italic", indent) for line in quote.lines)
    yield from (TextLine(line, indent=indent, is_wide=True) for line in quote.code.splitlines())


def _leads(result: Result) -> Iterator[TextLine]:
    if result.leads:
        yield TextLine()
        yield TextLine(phrase("leads", result.language), "bold")
    for lead in result.leads:
        yield TextLine(f"- {lead_title(lead, result.language)}", "cyan")
        text = "" if lead.is_code else shortened(" · ".join(lead.text.splitlines()), _LEAD_CHARS)
        yield from _quoted(CitedQuote(text, "", "", code="" if text else printable(lead.text)), 4)
        yield TextLine(lead.link, "blue", indent=4, is_link=True)


def _check(result: Result) -> Iterator[TextLine]:
    if len(result.claims) != 1 or result.claims[0].text != result.query.strip():
        yield from _as_lines(_marked(result))
        yield TextLine()
    if not result.claims:
        yield TextLine(phrase("no_claims", result.language), "yellow")
    listing = _Listing(result)
    for number, claim in enumerate(result.claims, 1):
        yield from (TextLine(),) if number > 1 else ()
        yield from listing.claim(claim, f"{number}.", 0)


def _marked(result: Result) -> Iterator[Piece]:
    sentences: dict[Place, list[tuple[int, ClaimResult]]] = {
        (one.start, one.end): [] for one in result.passed_over if one.why != "no_claim"
    }
    for number, claim in enumerate(result.claims, 1):
        sentences.setdefault((claim.start or 0, claim.end or 0), []).append((number, claim))
    text, position, unsupported = result.query.rstrip(), 0, places_in_query(result)
    for (start, end), claims in sorted(sentences.items()):
        verdicts = {claim.verdict for _, claim in claims}
        worst = next((style for name, (_, style) in _MARKS.items() if name in verdicts), "dim")
        yield text[position:start], "dim"
        within = [(first - start, last - start) for first, last in unsupported if start <= first < end]
        for piece, is_unsupported in Words(text[start:end], unsupported=within).pieces:
            yield piece, _UNSUPPORTED if is_unsupported else worst
        for number, claim in claims:
            sign, style = _MARKS[claim.verdict]
            if claim.verdict == "supported" and any(one.is_faulty for one in claim.citations):
                sign, style = f"{sign} !", "yellow"
            yield f" [{number} {sign}]", f"bold {style}"
        yield "" if claims else " [–]", "dim"
        position = end
    yield text[position:], "dim"


def _as_lines(pieces: Iterator[Piece]) -> Iterator[TextLine]:
    text, spans = "", list[tuple[int, int, str]]()
    for piece, style in pieces:
        for index, part in enumerate(_LINE_END.split(piece)):
            if index:
                yield TextLine(text, spans=tuple(spans))
                text, spans = "", []
            spans.append((len(text), len(text) + len(part), style))
            text += printable(part)
    yield TextLine(text, spans=tuple(spans))


class _Listing:
    def __init__(self, result: Result) -> None:
        self._language = result.language
        self._evidence = {one.id: one for one in result.evidence}
        self._sources = {one.id: one for one in result.sources}
        self._has_lines = "\n" in result.query.strip()

    def claim(self, claim: ClaimResult, opening: str, indent: int) -> Iterator[TextLine]:
        sign, style = _MARKS[claim.verdict]
        verdict = f"{opening} {sign} {phrase(f'verdict_{claim.verdict}', self._language)}"
        details = ", ".join(filter(None, self._details(claim)))
        head = f"{verdict} ({details}):" if details else f"{verdict}:"
        text, offset = one_line(claim.text), len(head) + 1
        spans = [(0, len(verdict), f"bold {style}"), (len(verdict), len(head), "dim")]
        spans += ((offset + start, offset + end, _UNSUPPORTED) for start, end in places_in(text, claim))
        yield TextLine(f"{head} {text}", indent=indent, spans=tuple(spans))
        for note in notes_on(claim, self._language):
            yield TextLine(one_line(note), "yellow", indent + 3)
        heard = tuple(name for one in claim.hearsay for name in one.evidence)
        for names in [value.evidence for value in claim.values] or [heard or claim.evidence]:
            yield from self._quotes(names, indent + 3)
        if claim.reported:
            yield from self.claim(claim.reported, phrase("what_was_said", self._language), indent + 3)

    def _details(self, claim: ClaimResult) -> Iterator[str]:
        if claim.page:
            yield phrase("page", self._language).format(claim.page)
        elif claim.line and self._has_lines:
            yield phrase("line", self._language).format(claim.line)
        if claim.values:
            yield f"{phrase('confidence', self._language)} {claim.confidence:.2f}"
        if len(claim.values) == 1 and len({self._evidence[name].source for name in claim.evidence}) > 1:
            yield f"{phrase('independent', self._language)}: {claim.values[0].independent_sources}"

    def _quotes(self, names: Sequence[str], indent: int) -> Iterator[TextLine]:
        evidence = [self._evidence[name] for name in names]
        for name in list(dict.fromkeys(one.source for one in evidence if one.source))[:_SHOWN_SOURCES]:
            source = self._sources[name]
            quotes = [
                cited_quote(one, source.title, False, self._language)
                for one in evidence
                if one.source == name
            ]
            for quote in quotes:
                yield from _quoted(quote, indent)
            title, origin = describe_source(source, self._language)
            about = "; ".join(filter(None, dict.fromkeys((origin, *(quote.note for quote in quotes)))))
            yield TextLine(f"[{name[1:]}] {title}" + (f" ({about})" if about else ""), "cyan", indent)
            yield TextLine(quotes[0].link, "blue", indent, is_link=True)
