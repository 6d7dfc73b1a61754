"""A result as one Markdown document."""

from search_agent.domain.phrases import phrase
from search_agent.domain.result import Result
from search_agent.domain.text.inert import escape_markdown
from search_agent.interfaces.render.sources import cited_sources, lead_title, shows_leads, summary_line


def to_markdown(result: Result) -> str:
    """The answer with its quotes, links and leads. Nothing from a page or a model is live markup."""
    blocks = [result.text, escape_markdown(result.detail or "")]
    if sources := cited_sources(result):
        blocks.append(f"## {phrase('sources', result.language)}")
    for source in sources:
        origin = f" ({escape_markdown(source.origin)})" if source.origin else ""
        lines = [f"{source.marker} {_link(source.title, source.quotes[0].link)}{origin}"]
        for quote in source.quotes:
            text = " ".join(
                filter(None, (quote.text and f"“{quote.text}”", quote.note and f"({quote.note})"))
            )
            lines += [f"- {escape_markdown(text)} {_link('↗', quote.link)}"] if text else []
        blocks.append("\n".join(lines))
    if result.leads and shows_leads(result):
        blocks.append(f"## {phrase('leads', result.language)}")
        leads = (
            f"- {_link(lead_title(lead, result.language), lead.link)}: {escape_markdown(lead.text)}"
            for lead in result.leads
        )
        blocks.append("\n".join(leads))
    blocks.append(escape_markdown(summary_line(result)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _link(text: str, url: str) -> str:
    return f"[{escape_markdown(text)}](<{url}>)"
