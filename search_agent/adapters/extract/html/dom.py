"""Parses HTML into the tree of what a browser shows."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, defs, document_fromstring

from search_agent.adapters.extract.html.styles import apply_styles, css_rules
from search_agent.adapters.extract.lines import strip_escapes
from search_agent.ports.errors import PageUnreadable

_DEEPEST = 200
_INLINE_TAGS = (defs.font_style_tags | defs.phrase_tags | defs.special_inline_tags) - {"br"}
_NEVER_SHOWN = (
    *("script", "style", "template", "noscript", "noembed", "noframes", "svg", "canvas", "iframe", "object"),
    *("audio", "video", "select", "datalist", "textarea", "rp", "rt", "annotation", "annotation-xml"),
)
_IN_HEAD = frozenset({"title", "meta", "link", "base", *_NEVER_SHOWN})
# The parser refuses control characters, and would drop whatever follows a premature end tag.
_CONTROLS = bytes([*range(9), 11, *range(14, 32)])
_LAST_END_TAG = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[0-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?",
    re.IGNORECASE,
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|color\s*:\s*transparent"
    r"|(?:left|top|text-indent)\s*:\s*-\d{4,})",
    re.IGNORECASE,
)
# Layouts and animations put these on containers whose children are shown all the same.
_HIDING_LEAF_STYLE = re.compile(
    r"(?<![\w-])(?:font-size\s*:\s*(?:0[a-z%]*|1px)|opacity\s*:\s*0(?:\.0+)?)\s*(?:[;!]|$)", re.IGNORECASE
)
_COLOURS = re.compile(r"(?<![\w-])(?:(background)(?:-color)?|color)\s*:([^;!]+)")
_COLOUR_NAMES = {
    "white": "#ffffff",
    "rgb(255,255,255)": "#ffffff",
    "black": "#000000",
    "rgb(0,0,0)": "#000000",
}
_NO_COLOUR = ("inherit", "initial", "unset", "revert")
_HIDING_ATTRIBUTES = frozenset({"class", "style", "aria-hidden", "hidden"})
_HIDING_CLASSES = frozenset(
    {"hidden", "d-none", "is-hidden", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"}
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)")
_CONTROL_CLASSES = frozenset({"headerlink", "mw-editsection", "linenos", "lineno", "viewcode-link"})
_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗"})
_PLAIN_SELECTOR = re.compile(r"[.#][\w-]+")


def parse_html(markup: str) -> HtmlElement:
    markup = _CONTROL_REFERENCE.sub("", strip_escapes(markup.replace("&#27;", "\x1b")))
    markup = markup.replace("\ufffe", "").replace("\uffff", "").replace("\f", " ")
    data = _LAST_END_TAG.sub(b"", markup.encode(errors="ignore").translate(None, _CONTROLS))
    # A parser must not be shared between threads.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml.html's own look-up calls Python for each element, only to give forms their methods.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    try:
        root = document_fromstring(data, parser=parser, ensure_head_body=True)
    except etree.LxmlError as error:
        raise PageUnreadable("it has no text") from error
    if root.xpath(f"boolean({'/*' * (_DEEPEST + 1)})"):
        target: Any = _Flattener()
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=target))
        root = document_fromstring(target.close(), parser=parser, ensure_head_body=True)
    _open_body_early(root)
    return root


def _open_body_early(root: HtmlElement) -> None:
    """A browser ends the head at the first element that cannot stand there; libxml2 only at one it knows."""
    head, body = root.find("head"), root.find("body")
    if head is None or body is None:
        return
    if strays := [element for element in head if element.tag not in _IN_HEAD]:
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays


class _Flattener:
    """A parser target that writes the page out again. Below the deepest level, blocks become line breaks."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._closings: list[str] = []
        self._hidden_from: int | None = None

    def start(self, tag: str, attrib: Mapping[str, str]) -> None:
        depth = len(self._closings)
        if depth < _DEEPEST:
            attributes = "".join(f' {name}="{escape(value)}"' for name, value in attrib.items())
            opening, closing = f"<{tag}{attributes}>", "" if tag in defs.empty_tags else f"</{tag}>"
        else:
            opening = closing = "" if tag in _INLINE_TAGS else "<br>"
            if self._hidden_from is None and _hides(tag, attrib):
                self._hidden_from = depth
        self._pieces.append(opening)
        self._closings.append(closing)

    def end(self, tag: str) -> None:
        self._pieces.append(self._closings.pop())
        if self._hidden_from == len(self._closings):
            self._hidden_from = None

    def data(self, data: str) -> None:
        if self._hidden_from is None:
            self._pieces.append(escape(data, quote=False))

    def close(self) -> bytes:
        return "".join(self._pieces).encode()


def body_of(root: HtmlElement) -> HtmlElement:
    body = root.find("body")
    return root if body is None else body


def drop_unseen(root: HtmlElement, css: str = "") -> None:
    """Remove scripts, permalink signs, and what is hidden or struck out. Other style sheets are not read."""
    css += " ".join(style.text or "" for style in root.iter("style"))
    hidden_selectors = _hidden_selectors(css)
    apply_styles(root, css)
    etree.strip_attributes(root, "shown-number")  # Only our readers of documents may set it.
    etree.strip_elements(root, *_NEVER_SHOWN, with_tail=False)
    # Most elements have only a class, and one of a few.
    harmless: set[tuple[str, str]] = set()
    for element in list(body_of(root).iterdescendants()):
        if harmless.issuperset(attributes := element.items()):
            continue
        if _is_hidden(element, hidden_selectors) or _is_permalink(element):
            element.drop_tree()
        else:
            harmless.update(pair for pair in attributes if pair[0] == "class")


def _hides(tag: str, attributes: Mapping[str, str]) -> bool:
    element = HtmlElement(attrib={name: attributes[name] for name in _HIDING_ATTRIBUTES & attributes.keys()})
    return tag in _NEVER_SHOWN or _is_hidden(element, set())


def _is_hidden(element: HtmlElement, hidden_selectors: set[str]) -> bool:
    for name, value in element.items():
        if name == "class":
            classes = value.split()
            if not _CONTROL_CLASSES.isdisjoint(classes):
                return True
            hidden = not _HIDING_CLASSES.isdisjoint(classes) and not _SHOWN_WHEN_WIDE.search(value)
            hidden |= bool(hidden_selectors) and any(f".{each}" in hidden_selectors for each in classes)
        elif name == "style":
            hidden = bool(
                _HIDING_STYLE.search(value)
                or (len(element) == 0 and _HIDING_LEAF_STYLE.search(value))
                or _blends_in(value)
            )
        elif name == "aria-hidden":
            # An open dialog puts this on the whole page behind it.
            hidden = value == "true" and next(element.iter("h1", "main", "article"), None) is None
        elif name == "id":
            hidden = f"#{value}" in hidden_selectors
        else:
            hidden = name == "hidden" and value != "until-found"
        if hidden:
            return True
    return False


def _blends_in(style: str) -> bool:
    """Whether it gives the text the colour of its own background."""
    colours = {bool(ground): _colour(value) for ground, value in _COLOURS.findall(style.lower())}
    return len(colours) == 2 and colours[True] == colours[False] and colours[True] not in _NO_COLOUR


def _colour(value: str) -> str:
    value = "".join(value.split())
    if re.fullmatch("#[0-9a-f]{3}", value):
        return "#" + "".join(digit * 2 for digit in value[1:])
    return _COLOUR_NAMES.get(value, value)


def _is_permalink(element: HtmlElement) -> bool:
    return (
        element.tag == "a"
        and "#" in element.get("href", "")
        and (element.text or "").strip() in _PERMALINK_SIGNS
    )


def _hidden_selectors(css: str) -> set[str]:
    """The classes and ids that a style sheet hides outright, and that no other rule shows again."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for selectors, declarations, conditional in css_rules(css):
        if not _HIDING_STYLE.search(declarations):
            if "display" in declarations or "visibility" in declarations:
                shown.update(_PLAIN_SELECTOR.findall(selectors))
        elif not conditional:
            hidden.update(filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors.split(","))))
    return hidden - shown
