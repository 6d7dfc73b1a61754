"""An article of a MediaWiki site, with its infoboxes and tables and without its notes and navigation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.html.blocks import Block, flat_text, lay_out, write_blocks
from search_agent.adapters.extract.html.dom import drop_unseen
from search_agent.adapters.extract.rows import Row
from search_agent.ports.errors import PageUnreadable

_NOT_THE_ARTICLE = frozenset(
    {"reference", "references", "reflist", "refbegin", "mw-references-wrap", "mw-ref", "mw-cite-backlink"}
    | {"navbox", "navbox-styles", "navbar", "sidebar", "hatnote", "ambox", "metadata", "noprint", "toc"}
    | {"sistersitebox", "shortdescription", "authority-control", "mw-empty-elt", "sortkey", "printfooter"}
)
_TEX_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_SUBORDINATE = "•"


def wiki_content(root: HtmlElement) -> HtmlElement | None:
    """The article's part of a whole page, if MediaWiki made it."""
    is_wiki = any(
        "MediaWiki" in meta.get("content", "") for meta in root.iterfind(".//meta[@name='generator']")
    )
    return root.find(".//*[@id='mw-content-text']") if is_wiki else None


def write_article(content: HtmlElement, title: str, builder: PageBuilder) -> None:
    for element in list(content.iterdescendants()):
        classes = element.get("class", "").split()
        if not _NOT_THE_ARTICLE.isdisjoint(classes):
            element.drop_tree()
        elif "mwe-math-element" in classes:
            tex = element.xpath("string(.//*[@alttext]/@alttext | .//img/@alt)")
            element[:], element.text = [], _TEX_WRAPPER.sub(r"\1", tex)
    drop_unseen(content)
    # They come after the lead, since a page's opening is taken to say what it is about.
    boxes = [box for box in content.find_class("infobox") if box.xpath(".//tr") and not _is_nested(box)]
    facts = [block for box in boxes for block in _infobox(box)]
    for box in boxes:
        box.drop_tree()
    blocks = [block for block in lay_out(content) if not block.furniture]
    lead = next((index for index, block in enumerate(blocks) if block.kind == "heading"), len(blocks))
    if not (kept := _without_empty_sections([*blocks[:lead], *facts, *blocks[lead:]])):
        raise PageUnreadable("the article has no text")
    builder.heading(title, 1)
    write_blocks(kept, builder)


def _is_nested(box: HtmlElement) -> bool:
    return any("infobox" in outer.get("class", "").split() for outer in box.iterancestors())


def _infobox(box: HtmlElement) -> Iterator[Block]:
    """Rows of a label and a value. "• Total" means something only under the "Population" above it."""
    section = parent = written = ""
    for row in box.iter("tr"):
        cells = list(row.iterchildren("th", "td"))
        if not cells or (len(cells) == 1 and row.find(".//tr") is not None):
            continue
        label, *values = map(_cell_text, cells)
        if not any(values):
            is_title = row is box.find(".//tr")
            if cells[0].tag == "th" and not is_title:
                section, parent = label, ""
            continue
        if label.startswith(_SUBORDINATE):
            label = f"{parent or section} {label.lstrip(_SUBORDINATE).strip()}"
        else:
            parent = label
            # In a settlement's box, a top row with a label of its own ends the section before it.
            section = "" if "mergedtoprow" in row.get("class", "") else section
        if section != written:
            written = section
            yield Block("term", section) if section else Block("paragraph", "")
        yield Block("table", label, depth=bool(section), rows=[Row([label.strip(), *values])])


def _cell_text(cell: HtmlElement) -> str:
    """The items of a list must not run together as one name."""
    for item in cell.iter("li"):
        if item.getnext() is not None:
            item.tail = ";"
    return flat_text(cell).replace(" ; ", "; ")


def _without_empty_sections(blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in reversed(blocks):
        if block.kind != "heading":
            kept.append(block)
        elif kept and (kept[-1].kind != "heading" or kept[-1].level > max(2, block.level)):
            kept.append(replace(block, level=max(2, block.level)))
    return kept[::-1]
