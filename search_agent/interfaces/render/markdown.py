"""A result as one Markdown document."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from search_agent.domain.phrases import phrase
from search_agent.domain.result import Result
from search_agent.domain.text.inert import escape_markdown, printable
from search_agent.interfaces.render.assets import image_names
from search_agent.interfaces.render.sources import (
    cited_sources,
    describe_search,
    lead_title,
    shows_leads,
    summary_line,
)

_CHART_FILE = re.compile(r"^(!\[.*\]\()([\w-]+\.png\))$", re.MULTILINE)


def to_markdown(result: Result, assets: str = "") -> str:
    """The answer with its quotes, links and leads. Nothing from a page or a model is live markup.

    `assets` is the folder that its images are linked in.
    """
    folder, language = f"{quote(assets)}/" if assets else "", result.language
    blocks = [_CHART_FILE.sub(lambda chart: chart[1] + folder + chart[2], result.text)]
    blocks += (escape_markdown(result.detail or ""), *_computations(result, folder), *_sources(result))
    if result.leads and shows_leads(result):
        leads = (
            f"- {_link(lead_title(one, language), one.link)}: {escape_markdown(one.text)}"
            for one in result.leads
        )
        blocks += (f"## {phrase('leads', language)}", "\n".join(leads))
    if result.searches:
        searches = (f"- {escape_markdown(describe_search(one, language))}" for one in result.searches)
        blocks += (f"## {phrase('searches_made', language)}", "\n".join(searches))
    blocks.append(escape_markdown(summary_line(result)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _computations(result: Result, folder: str) -> Iterator[str]:
    language = result.language
    if result.computations:
        yield f"## {phrase('computations', language)}"
    for one in result.computations:
        yield f"[{one.id}] {escape_markdown(phrase('computed', language).format(one.runner))}"
        fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {one.code}"))))
        yield f"{fence}python\n{printable(one.code).strip()}\n{fence}"
        yield from (f"![]({folder}{name})\n{phrase('drawn_by_code', language)}" for name in image_names(one))


def _sources(result: Result) -> Iterator[str]:
    if sources := cited_sources(result):
        yield f"## {phrase('sources', result.language)}"
    for source in sources:
        origin = f" ({escape_markdown(source.origin)})" if source.origin else ""
        quotes = (
            f"- {escape_markdown(one.wording)} {_link('↗', one.link)}" for one in source.quotes if one.wording
        )
        yield "\n".join([f"{source.marker} {_link(source.title, source.quotes[0].link)}{origin}", *quotes])


def _link(text: str, url: str) -> str:
    return f"[{escape_markdown(text)}](<{url}>)"
