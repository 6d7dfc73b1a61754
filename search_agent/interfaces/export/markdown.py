"""A result as one Markdown document."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from search_agent.domain.answers.layout import (
    Part,
    is_one_list,
    lines_markdown,
    opener,
    rows_markdown,
    words_markdown,
)
from search_agent.domain.answers.result import Result
from search_agent.domain.runs.events import Written
from search_agent.domain.sources.urls import safe_link
from search_agent.domain.text.inert import escape_markdown, printable
from search_agent.domain.text.phrases import phrase
from search_agent.interfaces.render.assets import as_data_url, charts_of, image_names, images_of
from search_agent.interfaces.render.backing import backing_line, shown_parts
from search_agent.interfaces.render.sources import (
    cited_sources,
    describe_computation,
    describe_search,
    lead_title,
    shows_leads,
    summary_line,
)

_CHART_FILE = re.compile(r"^(!\[.*\]\()([\w-]+\.png)\)$", re.MULTILINE)

Address = Callable[[str], str]
"""Gives an image's address, from its file name."""


def to_markdown(result: Result, assets: str = "") -> str:
    """The answer with its quotes, links and leads. Nothing from a page or a model is live markup.

    `assets` is the folder that its images are linked in.
    """
    folder = f"{quote(assets)}/" if assets else ""
    return _document(result, _text_of(result), lambda name: folder + name)


def to_message(result: Result, already_sent: str = "", *, is_cautioned: bool = False) -> str:
    """Markdown that holds its images. The pieces of a report that were `already_sent` are left out."""
    front, _, rest = result.text.partition(already_sent) if already_sent else ("", "", result.text)
    if already_sent:
        # The title cannot go above what the reader has seen; the summary follows it.
        rest += "\n\n" + front.partition("\n\n")[2].rstrip("\n")
    tables_sent = sum(block.startswith("|") for block in already_sent.split("\n\n"))
    unsent = result.model_copy(update={"text": rest.strip("\n"), "tables": result.tables[tables_sent:]})
    images = images_of(result)
    message = _document(result, _text_of(unsent, is_cautioned), lambda name: as_data_url(images[name]))
    return f"\n\n{message}" if already_sent else message


def piece_of_message(written: Written, *, is_cautioned: bool = False) -> str:
    images = charts_of(written)
    gap = written.text.removesuffix(written.text.lstrip("\n"))
    return gap + _with_images(_text_of(written, is_cautioned), lambda name: as_data_url(images[name]))


def _text_of(result: Result | Written, is_cautioned: bool = False) -> str:
    text, earlier = [], ""
    for part in shown_parts(result, is_cautioned=is_cautioned):
        text += ["\n" if is_one_list(earlier, part.markdown) else "\n\n", _markdown_of(part)]
        earlier = part.markdown
    return "".join(text[1:])


def _markdown_of(part: Part) -> str:
    """It stays as the result has it, unless something in it is to be marked."""
    if not any(one.remark or one.unsupported for row in (part.words, *part.rows) for one in row):
        return part.markdown
    if part.kind == "table":
        return rows_markdown(part.rows)
    return opener(part.kind, part.number) + "\n".join(map(words_markdown, part.words))


def _with_images(text: str, address_of: Address) -> str:
    return _CHART_FILE.sub(lambda chart: f"{chart[1]}{address_of(chart[2])})", text)


def _document(result: Result, text: str, address_of: Address) -> str:
    language = result.language
    blocks = [_with_images(text, address_of), escape_markdown(result.detail or "")]
    blocks += (*_computations(result, address_of), *_sources(result))
    if result.leads and shows_leads(result):
        leads = (
            f"- {_link(lead_title(one, language), one.link)}:"
            + (_code_in_item(one.text) if one.is_code else f" {escape_markdown(one.text)}")
            for one in result.leads
        )
        blocks += (f"## {phrase('leads', language)}", "\n".join(leads))
    if result.searches:
        searches = (f"- {escape_markdown(describe_search(one, language))}" for one in result.searches)
        blocks += (f"## {phrase('searches_made', language)}", "\n".join(searches))
    blocks += map(escape_markdown, (backing_line(result), summary_line(result)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _computations(result: Result, address_of: Address) -> Iterator[str]:
    language = result.language
    if result.computations:
        yield f"## {phrase('computations', language)}"
    for one in result.computations:
        yield f"[{one.id}] {escape_markdown(describe_computation(one, language))}"
        fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {one.code}"))))
        yield f"{fence}{'sql' if one.query else 'python'}\n{printable(one.code).strip()}\n{fence}"
        yield from (
            f"![]({address_of(name)})\n{phrase('drawn_by_code', language)}" for name in image_names(one)
        )


def _sources(result: Result) -> Iterator[str]:
    if sources := cited_sources(result):
        yield f"## {phrase('sources', result.language)}"
    for source in sources:
        origin = f" ({escape_markdown(source.origin)})" if source.origin else ""
        quotes = (
            f"- {escape_markdown(one.wording)} {_link('↗', one.link)}{one.code and _code_in_item(one.code)}"
            for one in source.quotes
            if one.wording or one.code
        )
        yield "\n".join([f"{source.marker} {_link(source.title, source.quotes[0].link)}{origin}", *quotes])


def _code_in_item(code: str) -> str:
    return "".join(f"\n  {line}" for line in lines_markdown(code, "", is_code=True).split("\n")[:-1])


def _link(text: str, url: str) -> str:
    return f"[{escape_markdown(text)}](<{url}>)" if safe_link(url) else escape_markdown(text)
