"""Numbers sources and evidence in the order in which they are cited. No model writes any of it."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from search_agent.domain.answers.result import Computation, Evidence, Lead, QuotedCell, Source, Work
from search_agent.domain.evidence.findings import Stance
from search_agent.domain.frozen import Stored
from search_agent.domain.investigation.computed import FormulaOutput
from search_agent.domain.queries.evidence import QueryOutput
from search_agent.domain.sources.pages import CELL_BAR, Page
from search_agent.domain.sources.passages import Quote
from search_agent.domain.sources.urls import link_to_text, publisher_label


class CitedPage(Stored):
    source: str
    page: Page
    language: str


class Citations:
    def __init__(self) -> None:
        self._sources: dict[tuple[str, str], Source] = {}
        self._evidence: dict[tuple[str, int, int, Stance], Evidence] = {}
        self._pages: dict[str, CitedPage] = {}
        self._computed: dict[str, tuple[Computation, tuple[str, ...]]] = {}

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(self._sources.values())

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(self._evidence.values())

    @property
    def pages(self) -> tuple[CitedPage, ...]:
        return tuple(self._pages.values())

    @property
    def computations(self) -> tuple[Computation, ...]:
        return tuple(computation for computation, _ in self._computed.values())

    def add_computation(self, page: Page, computation: Computation, inputs: tuple[str, ...]) -> None:
        """Before `page`, which is its output, is cited. It gets its id here."""
        named = computation.model_copy(update={"id": f"c{len(self._computed) + 1}"})
        self._computed.setdefault(page.url, (named, inputs))

    def cite(self, quotes: Iterable[Quote], stance: Stance) -> tuple[str, ...]:
        """The evidence ids of these quotes."""
        return tuple(dict.fromkeys(self._evidence_for(quote, stance).id for quote in quotes))

    def markers(self, quotes: Iterable[Quote], stance: Stance) -> str:
        return as_markers(self._evidence_for(quote, stance) for quote in quotes)

    def _source_for(self, page: Page) -> Source:
        key = page.url, page.text
        if key not in self._sources:
            self._sources[key] = Source(
                id=f"s{len(self._sources) + 1}",
                url=page.url,
                title=page.title,
                published=page.published,
                fetched_at=page.fetched_at,
                sha256=page.sha256,
                publisher=publisher_label(page.url),
                paper=Work(**dict(page.paper)) if page.paper else None,
            )
        return self._sources[key]

    def _add_formula(self, page: FormulaOutput) -> None:
        cited = [self.cite(quotes, "supports") for quotes in page.inputs]
        pairs = zip(page.formula.operands, cited, strict=True)
        operands = tuple(one.model_copy(update={"evidence": names}) for one, names in pairs)
        formula = page.formula.model_copy(update={"operands": operands})
        inputs = tuple(dict.fromkeys(name for names in cited for name in names))
        self.add_computation(page, page.computation.model_copy(update={"formula": formula}), inputs)

    def _origin_of(self, quote: Quote) -> dict[str, Any]:
        page = quote.page
        if isinstance(page, QueryOutput) and page.url not in self._computed:
            inputs = self.cite(page.inputs, "supports")
            query = page.query.model_copy(update={"source": self._source_for(page.inputs[0].page).id})
            self.add_computation(page, page.computation.model_copy(update={"query": query}), inputs)
        if isinstance(page, FormulaOutput) and page.url not in self._computed:
            self._add_formula(page)
        if page.kind == "computed":
            computation, inputs = self._computed[page.url]
            return {
                "kind": "computed",
                "source": None,
                "link": "",
                "computation": computation.id,
                "inputs": inputs,
            }
        source = self._source_for(page)
        self._pages.setdefault(source.id, CitedPage(source=source.id, page=page, language=quote.language))
        return {
            "kind": "snippet" if page.kind == "snippet" else "quote",
            "source": source.id,
            "link": _link(quote),
        }

    def _evidence_for(self, quote: Quote, stance: Stance) -> Evidence:
        origin = self._origin_of(quote)
        key = origin["source"] or origin["computation"], quote.start, quote.end, stance
        if key not in self._evidence:
            self._evidence[key] = Evidence(
                id=f"e{len(self._evidence) + 1}",
                quote=quote.text,
                start=quote.start,
                end=quote.end,
                page=quote.page.page_number_at(quote.start),
                context=quote.context,
                stance=stance,
                abstract_only=quote.page.kind == "abstract",
                rows=quoted_rows(quote),
                **whereabouts(quote),
                **origin,
            )
        return self._evidence[key]


def as_markers(evidence: Iterable[Evidence]) -> str:
    """`[1][2][c1]`."""
    markers = sorted(
        {one.marker for one in evidence}, key=lambda marker: (not marker.isdigit(), len(marker), marker)
    )
    return "".join(f"[{marker}]" for marker in markers)


def as_lead(quote: Quote) -> Lead:
    page = quote.page
    return Lead(
        url=page.url,
        title=page.title,
        text=quote.text,
        link=_link(quote),
        retracted=page.is_retracted,
        **whereabouts(quote),
    )


def whereabouts(quote: Quote) -> dict[str, Any]:
    page = quote.page
    return {
        "place": page.place_at(quote.start, quote.end),
        "ocr": page.stretch_at(quote.start, "ocr") is not None,
        "is_code": quote.is_code,
    }


def quoted_rows(quote: Quote) -> tuple[tuple[QuotedCell, ...], ...]:
    """Nothing unless it lies in a table's rows. A quote may begin or end in the middle of one."""
    text, table = quote.page.text, quote.page.table_at(quote.start)
    if not table or not table.header or quote.end > table.end:
        return ()
    rows, names = [], CELL_BAR.split(table.header)
    for line in quote.lines:
        *before, _ = CELL_BAR.split(text[text.rfind("\n", 0, line.start) + 1 : line.start])
        cells = [*before[:1], *[""] * (len(before) - 1), *CELL_BAR.split(line.text)]
        is_group = any(group.start == line.start for group in table.groups) and len(cells) == 1
        named = zip_longest(() if is_group else names, map(str.strip, cells), fillvalue="")
        rows.append(tuple(QuotedCell(column=name.strip(), text=cell) for name, cell in named if cell))
    return tuple(rows)


def _link(quote: Quote) -> str:
    return link_to_text(quote.page.url, quote.text, quote.page.page_number_at(quote.start))
