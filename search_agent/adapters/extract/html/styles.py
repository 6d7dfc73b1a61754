"""What a page's own styles do to the meaning of its text: they strike it out, raise it, or make it code."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cssselect import HTMLTranslator, SelectorError
from lxml import etree
from lxml.html import HtmlElement

_STRIKES = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.IGNORECASE)
_UNSTRIKES = re.compile(r"text-decoration(?:-line)?\s*:\s*none", re.IGNORECASE)
_SHIFTS = re.compile(r"vertical-align\s*:\s*(sup(?=er)|sub)", re.IGNORECASE)
# Converters raise text by moving it up in smaller type.
_MOVES_UP = re.compile(r"(?<![\w-])top\s*:\s*-|vertical-align\s*:\s*(?:(?:text-)?top|0*\.?[1-9])")
_LONGEST_RAISED = 6
_IS_CODE = re.compile(r"(?=.*white-space\s*:\s*pre)(?=.*monospace)", re.DOTALL)
# Those of common style sheets, which are not read.
_STRIKING_CLASS = re.compile(r"(?<!\S)(?:(?:text-(?:decoration-)?)?line-through|strike(?:-?through)?)(?!\S)")
_MOST_RULES = 200


def apply_styles(root: HtmlElement, css: str) -> None:
    """What is struck out no longer holds, so it goes. Its empty cells and items keep the others in place."""
    struck = set(root.iter("del", "s", "strike"))
    named = root.xpath(".//*[contains(@class, 'strike') or contains(@class, 'line-through')]")
    struck.update(element for element in named if _STRIKING_CLASS.search(element.get("class")))
    for element, declarations in _declarations(root, css):
        if _STRIKES.search(declarations):
            struck.add(element)
        elif _UNSTRIKES.search(declarations) and element.tag not in ("del", "s", "strike"):
            struck.discard(element)
        if element.tag in ("span", "font", "small") and (shift := _shift(declarations)):
            element.tag = shift if len(element.text_content()) <= _LONGEST_RAISED else element.tag
        if element.tag in ("div", "p") and _IS_CODE.match(declarations):
            element.tag = "pre"
    for element in struck:
        element.text = None
        for inner in element.iterdescendants():
            inner.text = inner.tail = None


def _shift(declarations: str) -> str:
    if named := _SHIFTS.search(declarations):
        return named[1].lower()
    return "sup" if "font-size" in declarations and _MOVES_UP.search(declarations) else ""


def _declarations(root: HtmlElement, css: str) -> Iterator[tuple[HtmlElement, str]]:
    """In the order in which they apply."""
    rules = [(selectors, text) for selectors, text, conditional in css_rules(css) if not conditional]
    striking = " ".join(selectors for selectors, text in rules if _STRIKES.search(text))
    classes = set(re.findall(r"\.[\w-]+", striking))
    telling = (
        (selectors, text)
        for selectors, text in rules
        if _STRIKES.search(text)
        or _shift(text)
        or _IS_CODE.match(text)
        or (_UNSTRIKES.search(text) and not classes.isdisjoint(re.findall(r"\.[\w-]+", selectors)))
    )
    for selectors, text in islice(telling, _MOST_RULES):
        with suppress(SelectorError, etree.XPathError):
            path = HTMLTranslator().css_to_xpath(selectors.rpartition(";")[2])
            yield from ((element, text) for element in root.xpath(path))
    yield from ((element, element.get("style")) for element in root.xpath(".//*[@style]"))


def css_rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Selectors, declarations, and whether the rule stands inside another, such as `@media`."""
    opened: list[str] = []
    pieces = re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|\Z)", "", css, flags=re.DOTALL))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(text)
        elif opened:
            yield opened.pop(), text, bool(opened)
