"""Makes paragraphs, headings, items, footnotes and code of the lines that are of no table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import Literal

from search_agent.adapters.extract.lines import ends_sentence
from search_agent.adapters.extract.pdf.sheets import Face, Rule
from search_agent.adapters.extract.pdf.spans import Line
from search_agent.adapters.extract.pdf.tables.headers import is_unit_note
from search_agent.adapters.extract.unwrap import LIST_MARK, NUMBER_MARK, Unwrapper, is_unspaced

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])((?:\.\d{1,2})+)\.? +(\w)")
_ITEM = re.compile(rf"{LIST_MARK.pattern}|{NUMBER_MARK.pattern}|\((?:[a-z]|[ivx]+)\) \S")
_NOTE_MARK = re.compile(r"\[\w{1,3}\]|[*†‡⁰¹²³⁴-⁹]")
_SMALL_NOTE_MARK = re.compile(r"\(\w{1,2}\)|\d{1,3}\.? \w")
_CODE_SIGNS = re.compile(r"[{};]$|\w\(|\w_\w| = |^\s*#")
_HEADING_CHARS = 160


@dataclass(frozen=True)
class Body:
    """The type that most of a document is set in."""

    size: float
    face: Face
    leading: float
    """The step from one line to the next, in units of their size."""


@dataclass(eq=False)
class Paragraph:
    kind: Literal["text", "heading", "list", "footnote", "code", "aside"]
    text: str
    lines: list[Line]
    level: int = 0
    is_full: bool = False
    """Whether its last line reaches the margin."""


def leading_of(columns: Sequence[Sequence[Line]]) -> float:
    steps = [
        (below.baseline - above.baseline) / above.size
        for lines in columns
        for above, below in pairwise(lines)
        if len(above.text) > 30 and (below.text[0].islower() or is_unspaced(below.text[0]))
    ]
    return median(steps) if steps else 1.2


def with_code(lines: Sequence[Line], body: Body) -> Iterator[Paragraph | list[Line]]:
    """The blocks of code, and the runs of other lines between them."""
    others: list[Line] = []
    for is_monospaced, run in groupby(lines, key=lambda line: line.face.monospaced):
        block = list(run)
        if body.face.monospaced:  # A typescript is no code, but a printed program is.
            is_code = 3 * sum(bool(_CODE_SIGNS.search(line.text)) for line in block) > len(block)
        else:
            is_code = len(block) > 1 or not others or ends_sentence(others[-1].text)
        are_addresses = all(
            len(line.text.split()) <= 2 and re.search(r"\w\w[/@]|://", line.text) for line in block
        )
        if is_monospaced and is_code and not are_addresses:
            yield from filter(None, (others, Paragraph("code", _spaced(block), block)))
            others = []
        else:
            others += block
    if others:
        yield others


def paragraphs_of(
    lines: Sequence[Line], body: Body, rules: Sequence[Rule], unwrapper: Unwrapper
) -> Iterator[Paragraph]:
    start = 0
    for end, line in enumerate(lines, 1):
        nearby = lines[max(end - 4, 0) : end + 3]
        if end == len(lines) or not _runs_on(lines[start], line, lines[end], nearby, body):
            own = list(lines[start:end])
            text = unwrapper.join([one.text for one in own])
            margin = max(other.right for other in nearby)
            is_full = line.right > margin - 0.15 * (margin - line.left) and len(line.text) > 30
            yield _classified(Paragraph("text", text, own, is_full=is_full), body, rules)
            start = end


def goes_on(paragraph: Paragraph, following: Paragraph) -> bool:
    """Whether a paragraph that ends a column or a page is continued by this one."""
    if paragraph.kind not in ("text", "list") or following.kind != "text":
        return False
    line, first = paragraph.lines[-1], following.text[0]
    if abs(line.size - following.lines[0].size) > 0.1 * line.size:
        return False
    if first.islower():
        return paragraph.is_full or not ends_sentence(line.text)
    is_sentence = ends_sentence(following.text) or following.is_full or len(following.lines) > 1
    is_open = paragraph.is_full or is_unspaced(first)
    return is_open and is_sentence and not ends_sentence(_unmarked(line.text)) and not line.text.endswith(")")


def _unmarked(text: str) -> str:
    return re.sub(r"(?:\[\w{1,3}\]|[⁰¹²³⁴-⁹*†])+$", "", text[-40:])


def _spaced(lines: Sequence[Line]) -> str:
    """With the spaces and the blank lines that their places stand for."""
    words = [[word for span in line.spans for word in span.words] for line in lines]
    width = max(1, median((word.right - word.left) / len(word.text) for line in words for word in line))
    margin = min(line.left for line in lines)
    step = min((below.baseline - above.baseline for above, below in pairwise(lines)), default=0)
    texts = []
    for above, line, own in zip([lines[0], *lines], lines, words, strict=False):
        text = ""
        for word in own:
            text = text.ljust(min(200, round((word.left - margin) / width))) + word.text
        texts.append("\n" * (line.baseline - above.baseline > 1.6 * step) + text)
    return "\n".join(texts)


def _runs_on(first: Line, line: Line, following: Line, nearby: Sequence[Line], body: Body) -> bool:
    step = (following.baseline - line.baseline) / line.size
    text, finished = following.text, ends_sentence(_unmarked(line.text))
    if abs(line.size - following.size) > 0.15 * line.size or LIST_MARK.match(text) or step > 2.7:
        return False
    if _is_field(line) or _is_field(following):
        return text[0].islower() and not finished
    is_full = _is_full(line, following, nearby)
    is_item = bool(_ITEM.match(text) or _NOTE_MARK.match(text))
    if is_item and (finished or not is_full or (_ITEM.match(first.text) and following.left < first.left + 1)):
        return False
    is_close = step <= max(1.22 * body.leading, 1.4)
    if text[0].islower() and (is_full or not finished):
        return is_close or (is_full and not finished and len(following.spans) == 1)
    if not is_close:
        return False
    if line.face.bold != following.face.bold and (finished or line is first):
        return False
    if line.face.bold and not body.face.bold and not finished:
        # A heading may break anywhere, but its unit note and the next numbered heading are no part of it.
        return text[0] != "(" and abs(line.size - following.size) < 0.3 and not _SECTION_NUMBER.match(text)
    if finished and following.left > line.left + 0.7 * line.size and not _ITEM.match(line.text):
        return False
    return is_full and any(
        ends_sentence(other.text) or other.text[0].islower() or is_unspaced(other.text[0]) for other in nearby
    )


def _is_field(line: Line) -> bool:
    """A label with its entry, as on a form."""
    return line.spans[-1].words[-1].is_entry or (len(line.spans) > 1 and line.spans[0].text.endswith(":"))


def _is_full(line: Line, following: Line, nearby: Sequence[Line]) -> bool:
    """Whether the next word would not have fitted, so that the margin forced the break."""
    margin = max(other.right for other in nearby if other.left <= line.right)
    word = following.spans[0].words[0]
    word_width = word.size if is_unspaced(word.text[0]) else word.right - word.left + 0.3 * word.size
    width = margin - line.left
    return width > 8 * line.size and line.right + word_width > margin - 0.12 * width


def _classified(paragraph: Paragraph, body: Body, rules: Sequence[Rule]) -> Paragraph:
    text, size = paragraph.text, paragraph.lines[0].size
    is_small = size < 0.93 * body.size
    if (_NOTE_MARK.match(text) and (is_small or not _ITEM.match(text))) or (
        is_small and _SMALL_NOTE_MARK.match(text)
    ):
        paragraph.kind = "footnote"
    elif level := _heading_level(paragraph, body, rules):
        paragraph.kind, paragraph.level = "heading", level
    elif _ITEM.match(text):
        paragraph.kind = "list"
    return paragraph


def _is_underlined(line: Line, rules: Sequence[Rule]) -> bool:
    below = [rule for rule in rules if 0 <= rule.at - line.baseline < 0.35 * line.size]
    return bool(below) and abs(below[0].start - line.left) + abs(below[-1].end - line.right) < line.size


def _heading_level(paragraph: Paragraph, body: Body, rules: Sequence[Rule]) -> int:
    """0 if it is none. Larger type ranks higher; at one size, capitals come before bold and italics."""
    text, lines = paragraph.text, paragraph.lines
    if len(text) > _HEADING_CHARS or text[-1] in ",;。" or sum(map(str.isalpha, text)) < 2:
        return 0
    if _is_field(lines[-1]):
        return 0
    if text[0] == "(" or text[0].islower() or LIST_MARK.match(text) or len(lines[0].spans) > 2:
        return 0
    scale = lines[0].size / body.size
    is_bold = all(line.face.bold for line in lines) and not body.face.bold
    is_italic = all(line.face.italic for line in lines) and not body.face.italic
    is_short = len(lines) == 1 and len(text.split()) <= 10
    if text[-1] == "." and not (is_short and is_bold and (text.istitle() or text.isupper())):
        return 0
    numbered = _SECTION_NUMBER.match(text)
    depth = (
        numbered[1].count(".") if numbered and numbered[2].isupper() and not re.search(r"\d \d", text) else 0
    )
    is_capitals = text.isupper() and sum(map(str.isalpha, text)) > max(5, len(text) / 2)
    is_marked = is_short and (is_italic or is_capitals or _is_underlined(lines[0], rules))
    is_set_off = is_bold or depth or (is_marked and text[-1] != ":")
    if scale < (1.08 if len(text) < 70 else 1.25) and not (
        is_set_off and scale > 0.88 and (is_bold or not is_unit_note(text))
    ):
        return 0
    return max(
        2, 1000 - 10 * round(20 * scale) + 4 * (not is_capitals) + 2 * (not is_bold) + is_italic + depth
    )
