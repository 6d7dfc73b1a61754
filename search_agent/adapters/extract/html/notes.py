"""Footnotes, and the marks that point to them."""

import re

from lxml.html import HtmlElement

_NOTE = re.compile(r"(?:^|\s)(?:doc-)?(?:foot|end|rear)notes?(?:-list|-definition)?(?:\s|$)")
_NOTE_ID = re.compile(r"(?:fn|_?ftn|(?:sd)?(?:foot|end)note)[-:_]?\d")
_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[a-z]|[ivx]{1,4}|[*†‡]{1,3})[\])]?")
_NUMBERED_NOTE = re.compile(r"\s*\(?(\d{1,2})[.)]? [^\W\d]")
# Hardly anyone writes a power of these.
_NO_BASE = re.compile(r"(?<![\d.])\d{3,}$|[.,%]$")
_TO_A_NOTE = re.compile(r"fn|ftn|note", re.IGNORECASE)


def is_note(element: HtmlElement) -> bool:
    return any(
        _NOTE_ID.match(value)
        if name == "id"
        else name in ("class", "role", "epub:type") and _NOTE.search(value)
        for name, value in element.items()
    )


def drop_note_marks(root: HtmlElement) -> None:
    """They would read as part of the number before them, or as its exponent."""
    raised = list(root.iter("sup"))
    # A note opens with its own mark.
    labels = {sup.text_content().strip() for sup in raised if not _text_before(sup)}
    # Or with its number in ordinary type, which tells less.
    openings = (block.text_content()[:8] for block in (root.iter("p", "small") if raised else ()))
    numbers = {found[1] for opening in openings if (found := _NUMBERED_NOTE.match(opening))}
    for sup in raised:
        mark, before = sup.text_content().strip(), _text_before(sup)
        is_of_ten = re.search(r"(?<![\d.,])10$", before[-4:])
        is_known = mark in labels and not is_of_ten and (before[-1:].isdigit() or before.endswith((".", ",")))
        is_known = is_known or (mark in numbers and bool(_NO_BASE.search(before[-8:])))
        if before and _MARK.fullmatch(mark) and is_known:
            sup.drop_tree()
    for link in root.xpath(".//a[contains(@href, '#')]"):
        words = link.text_content().strip()
        is_to_a_note = _TO_A_NOTE.search(" ".join(value.rpartition("/")[2] for value in link.values()))
        if (words in ("↑", "↩", "↩\ufe0e") and is_to_a_note) or (
            _MARK.fullmatch(words)
            and (before := _text_before(link))
            and (
                link.xpath("parent::sup | .//sup")
                or (is_to_a_note and (words[0] == "[" or before[-1] != " "))
            )
        ):
            link.drop_tree()


def _text_before(element: HtmlElement) -> str:
    """The piece of text that it follows in its line. It is empty at the start of a block."""
    while (parent := element.getparent()) is not None:
        previous = element.getprevious()
        if previous is not None and previous.tag == "br" and not (previous.tail or "").strip():
            break
        text = parent.text or "" if previous is None else previous.text_content() + (previous.tail or "")
        if text.strip():
            return text
        if previous is None and parent.tag not in ("a", "sup", "span", "b", "i", "em", "strong", "small"):
            break
        element = parent if previous is None else previous
    return ""
