"""A result for a terminal."""

from collections.abc import Iterator

from search_agent.domain.phrases import phrase
from search_agent.domain.result import Result
from search_agent.domain.text.inert import one_line, unescape_markdown
from search_agent.interfaces.render.checks import check_lines
from search_agent.interfaces.render.lines import Line
from search_agent.interfaces.render.sources import cited_sources, lead_title, shows_leads, summary_line

_LEAD_CHARS = 400


def lines_of(result: Result) -> Iterator[Line]:
    is_check = result.task == "check"
    yield from check_lines(result) if is_check else _answer(result)
    if result.detail:
        yield Line(one_line(result.detail))
    yield from () if is_check else _sources(result)
    yield from _leads(result) if shows_leads(result) else ()
    yield Line()
    yield Line(summary_line(result), "dim")


def _answer(result: Result) -> Iterator[Line]:
    for text in result.text.split("\n"):
        style = "italic" if text.startswith("> ") else "bold" if result.intent == "factual" else ""
        yield Line(unescape_markdown(text), style if result.statements else "yellow")


def _sources(result: Result) -> Iterator[Line]:
    if sources := cited_sources(result):
        yield Line()
        yield Line(phrase("sources", result.language), "bold")
    for source in sources:
        yield Line(
            f"{source.marker} {source.title}" + (f" ({source.origin})" if source.origin else ""), "cyan"
        )
        for quote in source.quotes:
            if quote.note:
                yield Line(quote.note, "dim", indent=4)
            if quote.text:
                yield Line(f"“{quote.text}”", "italic", indent=4)
            yield Line(quote.link, "blue", indent=4, is_link=True)


def _leads(result: Result) -> Iterator[Line]:
    if result.leads:
        yield Line()
        yield Line(phrase("leads", result.language), "bold")
    for lead in result.leads:
        text = one_line(lead.text)
        yield Line(f"- {lead_title(lead, result.language)}", "cyan")
        yield Line(f"“{text[:_LEAD_CHARS]}{'…' if len(text) > _LEAD_CHARS else ''}”", "italic", indent=4)
        yield Line(lead.link, "blue", indent=4, is_link=True)
