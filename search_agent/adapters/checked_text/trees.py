"""HTML, and the HTML made of a document, as one block a line with its links kept by offset."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from urllib.parse import unquote, urljoin

from lxml.html import HtmlElement

from search_agent.adapters.checked_text.addresses import is_relative
from search_agent.adapters.checked_text.inline import Link
from search_agent.adapters.checked_text.marks import is_plain_mark, may_be_mark
from search_agent.adapters.checked_text.sentences import SourceText
from search_agent.adapters.extract.html.blocks import Block, lay_out
from search_agent.adapters.extract.html.dom import body_of, drop_unseen, parse_html
from search_agent.adapters.extract.html.main_text import main_blocks
from search_agent.adapters.extract.html.page import stated_metadata
from search_agent.domain.sources.urls import find_links, is_web_url

# Each link travels through the layout as one character of the two private planes.
_FIRST_TOKEN, _MOST_TOKENS = 0xF0000, 0xFFFD
_TOKEN = re.compile("[\U000f0000-\U000fffff]")


def html_source(markup: str, today: date) -> SourceText:
    root = parse_html(_TOKEN.sub("", markup))
    stated = stated_metadata(root, "", today)
    own = root.xpath("string(//link[@rel='canonical']/@href | //meta[@property='og:url']/@content)")
    base = _absolute(root.xpath("string(//base/@href)"), own if is_web_url(own) else "")
    drop_unseen(root)
    links = _tokenise_links(root, base)
    return _source(_content(root), links, stated.title, stated.published)


def flow_source(root: HtmlElement) -> SourceText:
    links = _tokenise_links(root, "")
    return _source(_laid_out(body_of(root)), links, "", None)


def _content(root: HtmlElement) -> list[Block]:
    """To leave a claim out is worse than to check a teaser, so only a whole site's page is sifted."""
    for path in (".//main//article", ".//article", ".//main"):
        if len(found := root.findall(path)) == 1:
            return _laid_out(found[0])
    blocks = _laid_out(body_of(root))
    return blocks if root.find(".//nav") is None else main_blocks(root, blocks)


def _laid_out(region: HtmlElement) -> list[Block]:
    for items in region.iter("ul", "ol"):
        for number, item in enumerate(items.iterchildren("li"), 1):
            first = item[0] if len(item) and item[0].tag == "p" and not (item.text or "").strip() else item
            if item.text_content().strip():
                first.text = (f"{number}. " if items.tag == "ol" else "- ") + (first.text or "")
    return [block for block in lay_out(region) if not block.furniture]


def _tokenise_links(root: HtmlElement, base: str) -> list[list[Link]]:
    """A footnote's mark gets the links of its note, and the note goes."""
    targets = {element.get("id"): element for element in root.iterfind(".//*[@id]")}
    links: list[list[Link]] = []
    notes: set[HtmlElement] = set()
    for anchor in root.findall(".//a[@href]")[:_MOST_TOKENS]:
        address, words = anchor.get("href", "").strip(), anchor.text_content().strip()
        if not notes.isdisjoint(anchor.iterancestors()):
            continue
        is_mark = _is_set_off(anchor, words)
        if not address.startswith("#"):
            found = [Link(0, _absolute(address, base), length=0 if is_mark else len(" ".join(words.split())))]
        elif is_mark and (note := _note(targets.get(unquote(address[1:])), anchor)) is not None:
            label = words.strip("[]() ")
            found = [Link(0, url, label) for url in _urls_in(note, base)] or [Link(0, label=label)]
            notes.add(note)
        else:
            continue
        token = chr(_FIRST_TOKEN + len(links))
        links.append(found)
        if is_mark:
            anchor.clear(keep_tail=True)
        text = anchor.text or ""
        anchor.text = text[: len(text) - len(text.lstrip())] + token + text.lstrip()
    for note in notes:
        note.drop_tree()
    return links


def _is_set_off(anchor: HtmlElement, words: str) -> bool:
    """Whether it is a citation mark by its form. The others are judged by their place in the sentence."""
    if not words or is_web_url(words) or not may_be_mark(words):
        return False
    is_raised = bool(anchor.xpath("ancestor::sup | .//sup"))
    is_named_note = re.match(r"#.*(?:fn|note|ref|cite)", anchor.get("href", ""), re.IGNORECASE)
    before = anchor.xpath("string(preceding-sibling::node()[1])")
    follows_stop = before.endswith((".", ",", "[")) and not before[-2:-1].isdigit()
    return is_plain_mark(words) or is_raised or bool(is_named_note) or follows_stop


def _note(target: HtmlElement | None, anchor: HtmlElement) -> HtmlElement | None:
    """The id may be on the note's own mark, and not on the note."""
    if target is not None and target.tag in ("a", "sup", "span"):
        target = next(target.iterancestors("li", "p", "div"), None)
    is_note = target is not None and target.tag in ("li", "p", "div", "aside")
    return target if is_note and not any(target is outer for outer in anchor.iterancestors()) else None


def _urls_in(note: HtmlElement, base: str) -> list[str]:
    addresses = (anchor.get("href", "") for anchor in note.iterfind(".//a[@href]"))
    urls = [_absolute(address, base) for address in addresses if not address.startswith("#")]
    urls = [url for url in urls if is_web_url(url) or is_relative(url)]
    return list(dict.fromkeys(urls)) or find_links(" ".join(map(str, note.itertext())))


def _absolute(address: str, base: str) -> str:
    try:
        if not base or is_web_url(base) or not is_relative(address) or address.startswith("/"):
            return urljoin(base, address)
        # `urljoin` would drop a ".." that leads above a relative base.
        return base[: base.rfind("/") + 1] + address
    except ValueError:
        return ""


def _source(blocks: Iterable[Block], links: list[list[Link]], title: str, dated: date | None) -> SourceText:
    marked = "\n".join(line for block in blocks for line in _lines(block))
    placed = [
        link._replace(offset=token.start() - earlier)
        for earlier, token in enumerate(_TOKEN.finditer(marked))
        for its_links in links[ord(token[0]) - _FIRST_TOKEN :][:1]
        for link in its_links
    ]
    return SourceText(_TOKEN.sub("", marked), title=title, dated=dated, links=placed)


def _lines(block: Block) -> Iterator[str]:
    if block.kind == "table":
        rows = [" | ".join(cell.replace("|", "¦") for cell in row) for row in (block.header, *block.rows)]
        yield from (rows[0], "--- | ---") if block.header else ()
        yield from rows[1:]
    elif block.kind == "code":
        yield f"```\n{block.text.replace('```', '')}\n```"
    else:
        yield f"{'#' * block.level} {block.text}" if block.kind == "heading" else block.text
