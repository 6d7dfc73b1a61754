"""The main text of an HTML page, with its title and date.

trafilatura decides which blocks are the main text. Their wording and structure come from the page's own
tree, since trafilatura's output respaces inline code and flattens definitions.
"""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from datetime import date

from lxml import etree
from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.html.blocks import Block, lay_out, write_blocks
from search_agent.adapters.extract.html.dom import body_of, drop_unseen, parse_html
from search_agent.adapters.extract.html.links import links_in
from search_agent.adapters.extract.html.main_text import main_blocks
from search_agent.adapters.extract.html.notes import drop_note_marks
from search_agent.adapters.extract.html.wiki import wiki_content, write_article
from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.metadata import Metadata, year_first_date
from search_agent.adapters.extract.text.plain import read_plain

# trafilatura's downloader, which is never used here, complains on import when PySocks is missing.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")

_DOCUMENTATION_TOOLS = re.compile(
    r"sphinx|docutils|mkdocs|docusaurus|rustdoc|javadoc|doxygen|vitepress|asciidoctor|antora|pandoc",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"\w[.!?](?:\s|$)|。")
_CODE_SIGN = re.compile(r"[{};)]:?$| = |^ *[\w-]+:$", re.MULTILINE)


def read_html(markup: str, builder: PageBuilder, *, url: str, today: date) -> Metadata:
    root = parse_html(markup)
    if (article := wiki_content(root)) is not None:
        title = clean_line(root.xpath("string(//h1[@id='firstHeading'])") or root.findtext(".//title") or "")
        links = links_in(article, url)
        write_article(article, title, builder)
        return Metadata(title, links=links)
    region = _documentation_region(root)
    stated = stated_metadata(root, url, today) if region is None else Metadata()
    drop_unseen(root)
    links = links_in(root if region is None else region, url)
    drop_note_marks(root)
    has_code = root.find(".//code") is not None
    if region is None:
        blocks = main_blocks(root, lay_out(body_of(root)))
    else:
        # Highlighted code is most of such a page's elements, and none of them changes its text.
        etree.strip_tags(region, "span", "code", "em")
        blocks = [block for block in lay_out(region) if not block.furniture]
    if not has_code and _is_preformatted_prose(blocks):
        read_plain("\n\n".join(block.text for block in blocks), builder)
    else:
        write_blocks(blocks, builder)
    title = stated.title or builder.first_heading or clean_line(root.findtext(".//title") or "")
    return Metadata(title, stated.published, links)


def _documentation_region(root: HtmlElement) -> HtmlElement | None:
    """The part that a documentation tool marks as its content. All of it counts, however terse."""
    generators = " ".join(meta.get("content", "") for meta in root.iterfind(".//meta[@name='generator']"))
    scripts = " ".join(script.get("src", "") for script in root.iter("script"))
    if not _DOCUMENTATION_TOOLS.search(generators) and "_static/doctools" not in scripts:
        return None
    for path in ("descendant::*/@role[.='main']/..", ".//main//article", ".//main"):
        if len(found := root.xpath(path)) == 1:
            region: HtmlElement = found[0]
            return region
    return None


def stated_metadata(root: HtmlElement, url: str, today: date) -> Metadata:
    from trafilatura import extract_metadata

    strict = {"extensive_search": False, "original_date": True, "max_date": today.isoformat()}
    document = extract_metadata(root, url, date_config=strict, extensive=False)
    return Metadata(clean_line(document.title or "").rstrip("¶ "), year_first_date(document.date or ""))


def _is_preformatted_prose(blocks: Sequence[Block]) -> bool:
    """Standards and mailing lists publish a whole hard-wrapped text inside `<pre>`."""
    sizes: Counter[bool] = Counter()
    for block in blocks:
        sizes[block.kind == "code"] += len(block.text)
    text = "\n".join(block.text for block in blocks if block.kind == "code")
    return sizes[True] > 9 * sizes[False] and len(_SENTENCE_END.findall(text)) >= len(
        _CODE_SIGN.findall(text)
    )
