"""Numbers sources and evidence in the order in which they are cited. No model writes any of it."""

from collections.abc import Iterable

from search_agent.domain.findings import Stance
from search_agent.domain.frozen import Stored
from search_agent.domain.pages import Page
from search_agent.domain.passages import Quote
from search_agent.domain.result import Evidence, Lead, Source, Work
from search_agent.domain.urls import link_to_text, publisher_label


class CitedPage(Stored):
    source: str
    page: Page
    language: str


class Citations:
    def __init__(self) -> None:
        self._sources: dict[tuple[str, str], Source] = {}
        self._evidence: dict[tuple[str, int, int, Stance], Evidence] = {}
        self._pages: dict[str, CitedPage] = {}

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(self._sources.values())

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(self._evidence.values())

    @property
    def pages(self) -> tuple[CitedPage, ...]:
        return tuple(self._pages.values())

    def cite(self, quotes: Iterable[Quote], stance: Stance) -> tuple[str, ...]:
        """The evidence ids of these quotes."""
        return tuple(dict.fromkeys(self._evidence_for(quote, stance).id for quote in quotes))

    def markers(self, quotes: Iterable[Quote]) -> str:
        """`[1][2]`, where `[1]` is the source `s1`."""
        numbers = {int(self._source_for(quote.page).id[1:]) for quote in quotes}
        return "".join(f"[{number}]" for number in sorted(numbers))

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

    def _evidence_for(self, quote: Quote, stance: Stance) -> Evidence:
        source = self._source_for(quote.page)
        key = source.id, quote.start, quote.end, stance
        if source.id not in self._pages:
            self._pages[source.id] = CitedPage(source=source.id, page=quote.page, language=quote.language)
        if key not in self._evidence:
            self._evidence[key] = Evidence(
                id=f"e{len(self._evidence) + 1}",
                kind="snippet" if quote.page.kind == "snippet" else "quote",
                source=source.id,
                quote=quote.text,
                start=quote.start,
                end=quote.end,
                page=quote.page.page_number_at(quote.start),
                context=quote.context,
                stance=stance,
                link=_link(quote),
                abstract_only=quote.page.kind == "abstract",
            )
        return self._evidence[key]


def as_lead(quote: Quote) -> Lead:
    page = quote.page
    return Lead(
        url=page.url, title=page.title, text=quote.text, link=_link(quote), retracted=page.is_retracted
    )


def _link(quote: Quote) -> str:
    return link_to_text(quote.page.url, quote.text, quote.page.page_number_at(quote.start))
