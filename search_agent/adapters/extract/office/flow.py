"""What the readers of documents and slides share: each writes HTML, which is then laid out as a page's is."""

import re
from collections.abc import Iterable
from html import escape
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.html.blocks import flat_text, lay_out, write_blocks
from search_agent.adapters.extract.html.dom import body_of, parse_html
from search_agent.adapters.extract.html.notes import drop_note_marks
from search_agent.adapters.extract.rows import is_header

FIXED_WIDTH = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|\bcode\b", re.IGNORECASE)
_ROLES = {
    "h1": r"title",
    "contents": r"(?:toc|contents) \d",
    "caption": r"caption|table caption|table",
    "pre": r"(?:source |html )?(?:code|preformatted|listing|verbatim)(?: block| text)?|macro(?: text)?",
}


class Look(NamedTuple):
    """Of a run of text."""

    is_gone: bool = False
    """Whether it is hidden, struck out or deleted."""
    shift: str = ""
    """Empty, "sup" or "sub"."""
    is_bold: bool = False
    is_fixed_width: bool = False

    def markup(self, text: str) -> str:
        markup = "" if self.is_gone else escape(text).replace("\n", "<br>")
        for tag in filter(None, (self.shift, "b" * self.is_bold)):
            markup = markup and f"<{tag}>{markup}</{tag}>"
        return markup


def role_of(style_names: Iterable[str]) -> str:
    """What a paragraph is by the names of its style and of those that this is based on. It may be empty."""
    for name in map(str.lower, style_names):
        if heading := re.fullmatch(r"heading ?([1-9])", name):
            return heading_role(int(heading[1]))
        if role := next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), ""):
            return role
    return ""


def heading_role(level: int) -> str:
    """The first level of HTML is left to the title."""
    return f"h{min(level + 1, 6)}"


def paragraph(markup: str, role: str = "", number: str = "") -> str:
    """Besides those of `role_of`, a role is "li" in a list, or "fixed" for one in type of fixed width."""
    tag = {"": "p", "caption": "p", "fixed": "pre"}.get(role, role)
    written = f'<{tag} class="{role}" shown-number="{escape(number)}">{markup}</{tag}>'
    kind = "ol" if number else "ul"
    return "" if role == "contents" else f"<{kind}>{written}</{kind}>" if role == "li" else written


def note_mark(number: int) -> str:
    return f'<sup><a href="#footnote-{number}">{number}</a></sup>'


def with_notes(markup: str, notes: Iterable[str]) -> str:
    items = "".join(f'<li id="footnote-{number}">{note}</li>' for number, note in enumerate(notes, 1))
    return f"{markup}<ol>{items}</ol>"


def flow_tree(markup: str) -> HtmlElement:
    root = parse_html(f"<body>{markup}")
    fixed = root.xpath("//pre[@class='fixed']")
    # A contract may be typed in Courier from its first line to its last.
    is_typed = 2 * sum(flat_text(one).endswith(".") for one in fixed) > len(fixed)
    is_typed |= 10 * sum(len(one.text_content()) for one in fixed) > 9 * len(root.text_content())
    for block in fixed if is_typed else root.xpath("//td//pre[@class='fixed']"):
        block.tag = "p"
    for block in list(root.iter("pre", "ul", "ol")):
        last = block.getprevious()
        if last is not None and last.tag == block.tag and not block.xpath("li[@id]"):
            # Each line of code and each item comes as a paragraph of its own.
            if block.tag == "pre":
                last.append(root.makeelement("br"))
            last.append(block)
            block.drop_tag()
    for table in root.iter("table"):
        _mark_header(table)
    return root


def write_flow(root: HtmlElement, builder: PageBuilder) -> None:
    drop_note_marks(root)
    for notes in root.xpath("//ol[li[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')]]"):
        notes.addprevious(heading := root.makeelement("h2"))
        heading.text = "Notes"
    write_blocks(lay_out(body_of(root)), builder)


def _mark_header(table: HtmlElement) -> None:
    """Few writers tell their program which row of a table is its header."""
    rows = [list(row.iterchildren("td", "th")) for row in islice(table.iter("tr"), 20)]
    texts = [[flat_text(cell) for cell in row] for row in rows]
    if len(rows) > 1 and is_header(texts[0], texts[1:]):
        for cell in rows[0]:
            cell.tag = "th"
