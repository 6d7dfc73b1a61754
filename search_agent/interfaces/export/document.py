"""A result as the blocks of a document, with its appendices, for HTML, DOCX and PDF to set."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from search_agent.domain.answers.layout import Words
from search_agent.domain.answers.result import Result
from search_agent.domain.sources.urls import safe_link
from search_agent.domain.text.inert import one_line, printable, shortened
from search_agent.domain.text.phrases import phrase
from search_agent.interfaces.render.assets import image_names, images_of
from search_agent.interfaces.render.backing import backing_line, shown_parts
from search_agent.interfaces.render.sources import (
    cited_sources,
    describe_computation,
    describe_search,
    lead_title,
    shows_leads,
    summary_line,
)

Kind = Literal[
    "heading", "paragraph", "item", "quote", "unsourced", "caution", "table", "image", "code", "source",
    "cited", "small",
]  # fmt: skip

_TITLE_CHARS = 120


class DocumentBlock(NamedTuple):
    kind: Kind
    words: Sequence[Words] = ()
    level: int = 0
    rows: Sequence[Sequence[Words]] = ()
    image: bytes = b""
    label: str = ""
    """What opens it, in bold."""
    anchor: str = ""
    """The marker that leads here, without its brackets."""
    link: str = ""
    number: int = 0
    """An item's, if it is a step."""

    @property
    def text(self) -> str:
        return " ".join(one.marked for one in self.words)


def title_of(result: Result) -> str:
    return one_line(result.title) or shortened(result.query, _TITLE_CHARS)


def blocks_of(result: Result) -> Iterator[DocumentBlock]:
    images, language = images_of(result), result.language
    if not result.title:
        yield _said("heading", title_of(result), level=1)
    for part in shown_parts(result):
        if part.kind == "chart":
            yield DocumentBlock("image", part.words, image=images[f"{part.name}.png"])
        elif part.kind == "code":
            # Its markers stand apart, or they would be copied with it.
            yield _code(part.words[0].text)
            yield DocumentBlock("small", [part.words[0]._replace(text="")])
        else:
            label = part.name if part.kind == "unsourced" else ""
            yield DocumentBlock(part.kind, part.words, part.level, part.rows, label=label, number=part.number)
    if result.detail:
        yield _said("small", result.detail)
    yield from _computations(result, images)
    yield from _sources(result)
    if result.leads and shows_leads(result):
        yield _said("heading", phrase("leads", language), level=2)
        for lead in result.leads:
            yield _said("source", lead_title(lead, language), link=safe_link(lead.link))
            yield _code(lead.text) if lead.is_code else _said("cited", f"“{lead.text}”")
    if result.searches:
        yield _said("heading", phrase("searches_made", language), level=2)
        yield from (_said("small", describe_search(one, language)) for one in result.searches)
    if backing := backing_line(result):
        yield _said("small", backing, level=1)
    yield _said("small", summary_line(result), level=0 if backing else 1)


def _computations(result: Result, images: dict[str, bytes]) -> Iterator[DocumentBlock]:
    language = result.language
    if result.computations:
        yield _said("heading", phrase("computations", language), level=2)
    for one in result.computations:
        yield _said("source", describe_computation(one, language), label=f"[{one.id}]", anchor=one.id)
        yield _code(one.code)
        for name in image_names(one):
            yield _said("image", "", image=images[name])
            yield _said("small", phrase("drawn_by_code", language))


def _sources(result: Result) -> Iterator[DocumentBlock]:
    if sources := cited_sources(result):
        yield _said("heading", phrase("sources", result.language), level=2)
    for source in sources:
        origin = f" ({source.origin})" if source.origin else ""
        link = safe_link(source.quotes[0].link)
        yield _said(
            "source", source.title + origin, label=source.marker, anchor=source.marker[1:-1], link=link
        )
        yield _said("cited", source.url)
        for quote in source.quotes:
            yield from [_code(quote.code)] if quote.code else []
            yield from [_said("cited", quote.wording, link=safe_link(quote.link))] if quote.wording else []


def _code(text: str) -> DocumentBlock:
    return DocumentBlock("code", [Words(printable(text.strip("\n")))])


def _said(kind: Kind, text: str, **fields: Any) -> DocumentBlock:
    return DocumentBlock(kind, [Words(one_line(text))], **fields)
