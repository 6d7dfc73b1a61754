"""An EPUB book: its parts in reading order, each under the name that its table of contents gives it."""

import re
from contextlib import suppress
from functools import cache, partial
from urllib.parse import unquote

from lxml.html import HtmlElement, defs

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.decoding import decode
from search_agent.adapters.extract.html.blocks import Block, lay_out, write_blocks
from search_agent.adapters.extract.html.dom import body_of, drop_unseen, parse_html
from search_agent.adapters.extract.html.notes import drop_note_marks
from search_agent.adapters.extract.metadata import Metadata, year_first_date
from search_agent.adapters.extract.office.archive import DAMAGED, Archive, attribute, beside
from search_agent.ports.errors import PageUnreadable

Contents = dict[str, dict[str, str]]
"""The titles of chapters, by their part and by the id at which they begin, which may be empty."""

_EMPTY_ELEMENT = re.compile(r"<([\w:]+)([^<>]*)/>")
_FEWEST_CHAPTERS = 5
_CHAPTER_SIGN = "\ue000"


def read_epub(content: bytes, builder: PageBuilder) -> Metadata:
    archive = Archive(content)
    name = attribute(archive.tree("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    package = archive.tree(name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/*")}
    parts = {key: beside(name, item.get("href", "")) for key, item in items.items()}
    lists = {parts[key] for key, item in items.items() if "nav" in item.get("properties", "").split()}
    spine = [parts[key] for one in package.iterfind("{*}spine/*") if (key := one.get("idref")) in parts]
    locks = archive.tree("META-INF/encryption.xml", is_optional=True).iter("{*}CipherReference")
    if not {beside("", one.get("URI", "")) for one in locks}.isdisjoint(spine):
        raise PageUnreadable("it is locked by copy protection (DRM)")
    contents = _contents(archive, sorted(lists) or [part for part in parts.values() if part.endswith(".ncx")])
    style_sheet = cache(lambda part: archive.read(part).decode(errors="replace"))
    for part in dict.fromkeys(spine):
        if builder.full or part in lists:
            continue
        try:
            root = _parsed(archive, part)
        except PageUnreadable as error:
            builder.leave_unread(f"its part {part}", str(error))
            continue
        links = root.xpath("//link[contains(@rel, 'stylesheet')]/@href")
        drop_unseen(root, " ".join(map(style_sheet, map(partial(beside, part), links))))
        _write_part(root, contents.get(part, {}), builder, is_listed=bool(contents))
    return Metadata(package.findtext(".//{*}title", ""), year_first_date(package.findtext(".//{*}date", "")))


def _parsed(archive: Archive, part: str) -> HtmlElement:
    """As HTML, since few books are well-formed. There `<title/>` would hold all that follows."""
    if part not in archive.sizes:
        raise PageUnreadable(DAMAGED)
    markup = decode(archive.read(part), None)
    return parse_html(
        _EMPTY_ELEMENT.sub(
            lambda tag: tag[0] if tag[1] in defs.empty_tags else tag.expand(r"<\1\2></\1>"), markup
        )
    )


def _contents(archive: Archive, parts: list[str]) -> Contents:
    contents: Contents = {}
    for part in parts[:1]:
        # A book can be read without them.
        with suppress(PageUnreadable):
            for address, title in _entries(_parsed(archive, part)):
                contents.setdefault(beside(part, address), {}).setdefault(
                    unquote(address.partition("#")[2]), title
                )
    return contents


def _entries(root: HtmlElement) -> list[tuple[str, str]]:
    """The address and the title of each chapter. Deeper entries are its sections, unless they open a part."""
    found = [(link, link.get("href"), link.text_content()) for link in root.xpath("(//nav)[1]//a[@href]")]
    for point in root.iter("navpoint"):
        found.append((point, point.xpath("string(content/@src)"), point.xpath("string(navlabel)")))
    depths = [len(list(element.iterancestors())) for element, _, _ in found]
    deepest = max(sorted(depths)[:_FEWEST_CHAPTERS], default=0)
    pairs = zip(found, depths, strict=True)
    return [
        (address, title) for (_, address, title), depth in pairs if depth <= deepest or "#" not in address
    ]


def _write_part(root: HtmlElement, titles: dict[str, str], builder: PageBuilder, *, is_listed: bool) -> None:
    """A part that the contents do not list continues the chapter before it."""
    body = body_of(root)
    for element in list(body.iter()):
        if title := titles.get(element.get("id", "#")):
            outermost = [element, *element.iterancestors("p", "table", "h1", "h2", "h3", "h4", "h5", "h6")][
                -1
            ]
            (sign := root.makeelement("p")).text = _CHAPTER_SIGN + title
            body.insert(0, sign) if element is body else outermost.addprevious(sign)
        if (
            "pagebreak" in element.get("epub:type", "") + element.get("role", "")
            and len(element.text_content()) < 10
        ):
            element.drop_tree()
    drop_note_marks(root)
    blocks = [block for block in lay_out(body) if not block.furniture]
    headings = (block.text for block in blocks if block.kind == "heading" and not is_listed)
    if title := titles.get("") or next(headings, ""):
        blocks.insert(0, Block("paragraph", _CHAPTER_SIGN + title))
    for block in blocks:
        if block.text.startswith(_CHAPTER_SIGN):
            title = block.text[1:].strip()
            builder.start_place(title if any(map(str.isdigit, title)) else f"Chapter “{title}”")
        else:
            write_blocks([block], builder)
