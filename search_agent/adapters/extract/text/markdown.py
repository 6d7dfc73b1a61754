"""Markdown, read as the HTML that it renders to."""

import re
from dataclasses import replace
from itertools import pairwise

from markdown_it import MarkdownIt

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.html.blocks import lay_out, write_blocks
from search_agent.adapters.extract.html.dom import body_of, drop_unseen, parse_html
from search_agent.adapters.extract.html.links import links_in
from search_agent.adapters.extract.html.notes import drop_note_marks
from search_agent.adapters.extract.lines import strip_escapes
from search_agent.adapters.extract.metadata import Metadata, year_first_date
from search_agent.adapters.extract.unwrap import Unwrapper

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t\r]*\n((?:#.*\n)*[\w-]+[ \t]*[:=].*\n(?:.*\n){0,200}?)(?:\1|\.\.\.)[ \t\r]*(?:\n|\Z)"
)
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=][ \t]*(?:[>|]-?)?(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_DATE_FIELDS = ("date", "published", "pubdate", "publishdate")
# Marks of the common extensions, which the parser leaves in the text.
_EXTENSION_MARKS = re.compile(
    r"^\[[ xX]\] |^\[![A-Z]+\]|\[\^[\w-]+\]:?| ?\{:? ?#[\w-]+ ?\}$|^:::+ ?\w*|^(?:!!!|\?\?\?\+?) [\w-]+"
)
_BARE_TAG = re.compile(r"<([\w-]+)(?: [\w -]+)?>")
_END_TAG = re.compile(r"</([\w-]+)")
_NEED_NO_END = frozenset({"br", "wbr", "hr", "p", "li"})
_FOOTNOTE = re.compile(r"^(?=\[\^[\w-]+\]:)", re.MULTILINE)
# Put before a footnote, which the parser would take for the definition of a link.
_NOTE_SIGN = "\ue000"
_CODE_OR_BROKEN_WORD = re.compile(r"<pre[ >](?s:.*?)(?:</pre>|\Z)|(?<!\w)(\w+-)\n(\w+)")
# GitHub strikes out between single tildes too. "~5 to ~7" and "H~2~O" are left alone.
_STRUCK = re.compile(r"(?<!\S)~[^\s~/](?:[^~]{0,200}[^\s~])?~(?![\w~/])")


def read_markdown(source: str, builder: PageBuilder, *, url: str) -> Metadata:
    stated, body_start = front_matter(source)
    # The parser would show a NUL as a replacement character.
    root = parse_html("<body>" + _render(strip_escapes(source[body_start:]).replace("\0", "")))
    drop_unseen(root)
    links = links_in(root, url)
    drop_note_marks(root)
    write_blocks(lay_out(body_of(root)), builder)
    return replace(stated, links=links)


def front_matter(source: str) -> tuple[Metadata, int]:
    """What it states, and where the text after it starts."""
    if not (front := _FRONT_MATTER.match(source)):
        return Metadata(), 0
    fields = {name.lower(): _unquoted(value) for name, value in _FIELD.findall(front[2])}
    dates = (year_first_date(fields.get(name, "")) for name in _DATE_FIELDS)
    return Metadata(fields.get("title", ""), next(filter(None, dates), None)), front.end()


def _render(source: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
    tokens = parser.parse(_FOOTNOTE.sub(f"\n{_NOTE_SIGN}", source))
    real_tags = _NEED_NO_END | set(_END_TAG.findall(source.lower()))
    for opening, token in pairwise(tokens):
        if token.type == "inline" and token.content.startswith(_NOTE_SIGN):
            opening.attrSet("role", "doc-footnote")
        for child in token.children or ():
            # A placeholder such as <name> would vanish as a tag, and <title> would swallow the rest.
            tag = _BARE_TAG.fullmatch(child.content) if child.type == "html_inline" else None
            if tag and tag[1].lower() not in real_tags:
                child.type = "text"
            if child.type == "text":
                child.content = _STRUCK.sub("", _EXTENSION_MARKS.sub("", child.content))
    unwrapper = Unwrapper(source, hyphenated=False)
    markup = parser.renderer.render(tokens, parser.options, {})
    markup = markup.replace(f"\n{_NOTE_SIGN}[^", "[^").replace(_NOTE_SIGN, "")
    return _CODE_OR_BROKEN_WORD.sub(lambda one: unwrapper.join(one.groups()) if one[1] else one[0], markup)


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value
