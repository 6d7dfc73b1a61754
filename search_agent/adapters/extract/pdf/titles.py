"""What a printed document is called."""

import re
from collections.abc import Sequence
from itertools import pairwise

from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.pdf.layout import Layout
from search_agent.adapters.extract.pdf.paragraphs import Paragraph
from search_agent.adapters.extract.unwrap import is_unspaced

_PLACEHOLDER = re.compile(
    r"^\(?(?:untitled|unknown|anonymous|microsoft \w+ - |powerpoint|about:|(?:slide|document|layout) ?\d*$)"
    r"|\.[a-z]{3,4}$|^[\W\d]*$|^\S*[_\\/]\S*$",
    re.IGNORECASE,
)
# The cover of a filing with the SEC is a form, whose largest words are the same on all of them.
_COMMISSION = "SECURITIES AND EXCHANGE COMMISSION"
_FILE_NUMBER = re.compile(r"commission file n", re.IGNORECASE)
_REGISTRANT = re.compile(r"\(exact name of (?:the )?registrant", re.IGNORECASE)
_FORM = re.compile(r"FORM (\d{1,2}-[A-Z](?:/A)?)", re.IGNORECASE)
_PERIOD = re.compile(r"(?:(for the [a-z ]+ ended)|date of report.*?):? (\w+ \d\d?, ?\d{4})", re.IGNORECASE)
_COVER_LINES = 30
_LONGEST = 200


def title_of(stated: str, layout: Layout) -> str:
    """Empty if nothing says, so that the file's name stands in."""
    stated = "" if _PLACEHOLDER.search(stated := clean_line(stated)) else stated
    for cover in layout.covers:
        lines = [line.text for line in cover[:_COVER_LINES]]
        if _COMMISSION in " ".join(lines[:8]).upper() and any(map(_FORM.fullmatch, lines)):
            return _filing(lines) or stated
    paragraphs = [[one for one in page if isinstance(one, Paragraph) and one.lines] for page in layout.pages]
    first, *others = list(filter(None, paragraphs)) or [[]]
    return stated or _displayed(first, [one for page in others for one in page], layout.body.size)


def _filing(lines: Sequence[str]) -> str:
    above = [line for line, below in pairwise(lines) if _REGISTRANT.match(below)]
    below = [line for above, line in pairwise(lines) if _FILE_NUMBER.search(above)]
    # The name may be only a logo.
    if not (
        name := next((one for one in above + below if one[0] != "(" and not re.search(r"\d{3}", one)), "")
    ):
        return ""
    form = next(filter(None, map(_FORM.fullmatch, lines)))
    period = _PERIOD.search(" ".join(lines))
    when = f"{(period[1] or 'of').lower()} {period[2].title()}" if period else ""
    return f"{name} Form {form[1].upper()} {when}"


def _displayed(page: Sequence[Paragraph], later: Sequence[Paragraph], body_size: float) -> str:
    """The largest type before the prose begins; where none is larger, the first line."""
    prose = next((index for index, one in enumerate(page) if _is_prose(one)), len(page))
    named = [one for one in page[:prose] if sum(map(str.isalpha, one.text)) > 2]
    if named and prose < len(page) and _is_section(named[-1], named, [*page[prose:], *later]):
        named.pop()
    if not named:
        return ""
    largest = max(named, key=lambda one: round(one.lines[0].size))
    size = largest.lines[0].size
    if size < 1.08 * body_size:
        left, right = min(one.lines[0].left for one in page), max(one.lines[0].right for one in page)
        # What stands at the right is a date or a stamp.
        return named[0].text if named[0].lines[0].left < (left + right) / 2 else ""
    parts = [largest]
    for one in named[named.index(largest) + 1 :]:
        step = one.lines[0].baseline - parts[-1].lines[-1].baseline
        if abs(one.lines[0].size - size) > 0.3 or not 0 < step < 1.7 * size:
            break
        parts.append(one)
    return " ".join(one.text for one in parts)


def _is_prose(paragraph: Paragraph) -> bool:
    return len(paragraph.text) > (_LONGEST if paragraph.kind == "heading" else _LONGEST / 3)


def _is_section(last: Paragraph, opening: Sequence[Paragraph], rest: Sequence[Paragraph]) -> bool:
    """One word right above the prose, like "Abstract", unless it stands out from all other lines."""
    if not last.text.strip("0123456789.: ").isalpha() or is_unspaced(last.text[-1]):
        return False
    size = last.lines[0].size
    has_like = any(one.kind == "heading" and one.lines[0].size > size - 0.3 for one in rest)
    return has_like or (len(opening) > 1 and size < 1.5 * opening[0].lines[0].size)
