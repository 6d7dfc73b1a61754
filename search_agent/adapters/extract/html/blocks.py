"""Lays an HTML tree out as the blocks of text that a browser shows."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.equations import equation_text
from search_agent.adapters.extract.html.notes import is_note
from search_agent.adapters.extract.html.tables import holds_data, table_parts
from search_agent.adapters.extract.lines import clean_line, ends_sentence, lowered, raised
from search_agent.adapters.extract.numbering import counted
from search_agent.adapters.extract.rows import Row, grouped
from search_agent.domain.sources.pages import StretchKind

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog"}
    | {"div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr"}
    | {"legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"}
    | {"tr", "ul", *_HEADINGS}
)
_NUMBERED_TAGS = frozenset({"li", *_HEADINGS})
_FURNITURE_TAGS = frozenset({"nav", "footer", "menu", "dialog"})
_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "dialog", "menu"})
_LINE_BREAK = "\u2028"

BlockKind = Literal["paragraph", "heading", "term", "code", "table"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str
    level: int = 0
    depth: int = 0
    """How many definitions enclose it."""
    furniture: bool = False
    """Whether the page itself marks it as navigation or the like."""
    linked: bool = False
    """Whether nearly all of it is links."""
    header: Sequence[str] = ()
    rows: Sequence[Row] = ()
    caption: str = ""
    within: StretchKind | None = None
    number: str = ""
    """What a program writes before a heading or the item of a list."""


def flat_text(element: HtmlElement) -> str:
    if len(element) == 0:
        return clean_line(element.text or "")
    return clean_line(" ".join(block.text for block in _Layout(element, tables=False).blocks))


def lay_out(root: HtmlElement) -> list[Block]:
    return _Layout(root).blocks


def write_blocks(blocks: Iterable[Block], builder: PageBuilder) -> None:
    for block in blocks:
        if block.kind == "term":
            builder.term(block.text, block.depth)
            continue
        builder.end_terms(block.depth)
        if block.kind == "heading":
            builder.heading(f"{block.number} {block.text}", block.level)
            continue
        with builder.stretch(block.within) if block.within else nullcontext():
            if block.kind == "table":
                builder.table(block.header, (row for _, row in grouped(block.rows)), block.caption)
            elif block.kind == "code":
                builder.code(block.text)
            else:
                builder.paragraph(f"{block.number} {block.text}")


class _Box(NamedTuple):
    """What a block element passes on to the text inside it."""

    kind: BlockKind = "paragraph"
    level: int = 0
    depth: int = 0
    furniture: bool = False
    within: StretchKind | None = None

    def inside(self, element: HtmlElement, tag: str) -> "_Box":
        kind, level = self.kind, self.level
        if tag in _HEADINGS:
            kind, level = "heading", _HEADINGS[tag]
        elif tag == "dt":
            kind = "term"
        elif tag == "pre":
            kind = "code"
        elif tag == "dd" or (kind == "heading" and tag in ("p", "ul", "ol")):
            kind = "paragraph"  # The term or heading was never closed.
        furniture = self.furniture or tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES
        within = "footnote" if is_note(element) else self.within or ("list" if tag == "li" else None)
        return _Box(kind, level, self.depth + (tag == "dd"), furniture, within)


class _Layout:
    """Walks without recursion, because unclosed tags nest thousands deep."""

    def __init__(self, root: HtmlElement, *, tables: bool = True) -> None:
        self.blocks: list[Block] = []
        self._tables = tables
        self._boxes = [_Box()]
        self._pieces: list[str] = []
        self._linked_chars = 0
        self._counts: dict[HtmlElement, int] = {}
        self._number = ""
        self._code: HtmlElement | None = None
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._leave(element, is_root=element is root)
            elif not self._enter(element):
                walk.skip_subtree()
        self._flush()

    def _enter(self, element: HtmlElement) -> bool:
        tag = element.tag
        if tag in _BLOCK_TAGS and self._code is not None:
            self._end_line_of_code()
        elif tag in _BLOCK_TAGS:
            self._flush()
            self._boxes.append(self._boxes[-1].inside(element, str(tag)))
            self._code = element if tag == "pre" else None
            self._number = self._number_of(element) if tag in _NUMBERED_TAGS else self._number
            if tag == "table" and self._tables and holds_data(element):
                self._table(element)
                return False
        elif tag == "br":
            self._pieces.append(_LINE_BREAK)
        elif tag == "a" and element.get("href"):
            self._linked_chars += len(element.text_content().strip())
        elif tag == "math":
            self._pieces.append(equation_text(element))
            return False
        elif tag in ("sup", "sub"):
            self._pieces.append(self._shifted(element))
            return False
        if text := element.text:
            self._pieces.append(text)
        return True

    def _leave(self, element: HtmlElement, *, is_root: bool) -> None:
        if element.tag in _BLOCK_TAGS and self._code not in (None, element):
            self._end_line_of_code()
        elif element.tag in _BLOCK_TAGS:
            self._flush()
            self._boxes.pop()
            self._code, self._number = None, "" if element.tag in _NUMBERED_TAGS else self._number
        if (tail := element.tail) and not is_root:
            self._pieces.append(tail)

    def _end_line_of_code(self) -> None:
        """Some highlighters make a block of each line."""
        if self._pieces and not self._pieces[-1].endswith(("\n", _LINE_BREAK)):
            self._pieces.append("\n")

    def _shifted(self, element: HtmlElement) -> str:
        text, before = element.text_content(), "".join(self._pieces[-3:])
        if element.tag == "sub":
            return lowered(text, before)
        is_numerator = (element.tail or "") in ("/", "⁄") and text.isdigit()
        return f" {text}" if is_numerator else raised(text, before)

    def _number_of(self, item: HtmlElement) -> str:
        items = item.getparent()
        if (written := item.get("shown-number")) is not None:
            return written
        if items is None or items.tag != "ol" or "none" in items.get("style", ""):
            return ""
        step = 1 if items.get("reversed") is None else -1
        if items not in self._counts:
            self._counts[items] = _whole(items.get("start"), 1 if step > 0 else len(items)) - step
        self._counts[items] = _whole(item.get("value"), self._counts[items] + step)
        return f"{counted(self._counts[items], items.get('type', '1'))}."

    def _flush(self) -> None:
        if not self._pieces:
            self._linked_chars = 0
            return
        text, linked_chars = "".join(self._pieces), self._linked_chars
        self._pieces.clear()
        self._linked_chars = 0
        if not text or text.isspace():
            return
        box = self._boxes[-1]
        if box.kind == "code":
            lines = [text]
        elif box.kind == "paragraph" and _LINE_BREAK in text:
            lines = _broken_lines(text)
        else:
            lines = [line] if (line := clean_line(text)) or box.kind != "paragraph" else []
        linked = linked_chars > 0.8 * sum(map(len, lines))
        for line in lines:
            number, self._number = self._number, ""
            self.blocks.append(Block(box.kind, line, *box[1:4], linked, within=box.within, number=number))

    def _table(self, table: HtmlElement) -> None:
        _, _, depth, furniture, within = self._boxes[-1]
        texts = {cell: flat_text(cell) for cell in table.iter("td", "th", "caption")}
        captions = [texts[caption] for caption in table.iterchildren("caption")]
        beside = table.xpath("parent::figure/figcaption | preceding-sibling::*[1][@class='caption']")
        beside = beside or table.xpath("following-sibling::*[1][@class='caption']")
        caption = next(iter([*captions, *map(flat_text, beside)]), "")
        text = " ".join(texts.values())
        for notes, header, rows in table_parts(table, texts):
            caption = caption or next((note for note in notes if not note.startswith("(")), "")
            above, captions = [*captions, *notes], []
            self.blocks += [Block("paragraph", line, 0, depth, furniture, within=within) for line in above]
            self.blocks.append(
                Block("table", text, 0, depth, furniture, False, header, rows, caption, within)
            )


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def _broken_lines(text: str) -> list[str]:
    """Split at each `<br>`, except where one falls inside a sentence."""
    lines: list[list[str]] = []
    runs_on = False
    for line in map(clean_line, text.split(_LINE_BREAK)):
        if runs_on and line[:1].islower():
            lines[-1].append(line)
        elif line:
            lines.append([line])
        runs_on = bool(line) and not ends_sentence(line)
    return [" ".join(parts) for parts in lines]
