"""What a printed document is called."""

import re
from collections.abc import Sequence

from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.pdf.layout import Layout
from search_agent.adapters.extract.pdf.paragraphs import Paragraph

_PLACEHOLDER = re.compile(
    r"^\(?(?:untitled|unknown|anonymous|microsoft \w+ - |powerpoint|about:|(?:slide|document|layout) ?\d*$)"
    r"|\.[a-z]{3,4}$|^[\W\d]*$|^\S*[_\\/]\S*$",
    re.IGNORECASE,
)
# The cover of a filing with the SEC is a form, whose largest words are the same on all of them.
_REGISTRANT = re.compile(r"\(exact name of (?:the )?registrant", re.IGNORECASE)
_FORM = re.compile(r"FORM (\d{1,2}-[A-Z](?:/A)?)", re.IGNORECASE)
_PERIOD = re.compile(r"(?:(for the [a-z ]+ ended)|date of report.*?):? (\w+ \d\d?, ?\d{4})", re.IGNORECASE)
_OPENING_PAGES = 2
_LONGEST = 200


def title_of(stated: str, layout: Layout) -> str:
    """Empty if nothing says, so that the file's name stands in."""
    pages = [
        [block for block in page if isinstance(block, Paragraph) and block.lines] for page in layout.pages
    ]
    opening = list(filter(None, pages))[:_OPENING_PAGES]
    filing = next(filter(None, map(_filing, opening)), "")
    if filing or not (_PLACEHOLDER.search(stated := clean_line(stated)) and opening):
        return filing or ("" if _PLACEHOLDER.search(stated) else stated)
    return _displayed(opening[0], layout.body.size)


def _filing(cover: Sequence[Paragraph]) -> str:
    lines = [line.text for paragraph in cover for line in paragraph.lines]
    index = next((index for index, line in enumerate(lines) if _REGISTRANT.match(line)), 0)
    text = " ".join(lines[:index])
    if not (form := _FORM.search(text)):
        return ""
    name = "" if re.search(r"\d{3}", lines[index - 1]) else lines[index - 1]  # It may be only a logo.
    period = _PERIOD.search(text)
    when = f"{(period[1] or 'of').lower()} {period[2].title()}" if period else ""
    return f"{name} Form {form[1].upper()} {when}".strip() if name else ""


def _displayed(page: Sequence[Paragraph], body_size: float) -> str:
    """The largest type before the prose begins; where all is of one size, the first line."""
    prose = next((index for index, one in enumerate(page) if len(one.text) > _LONGEST), len(page))
    named = [one for one in page[:prose] if sum(map(str.isalpha, one.text)) > 2]
    if not named:
        return ""
    largest = max(named, key=lambda one: round(one.lines[0].size))
    size = largest.lines[0].size
    if size < 1.08 * body_size:
        return named[0].text
    parts = [largest]
    for one in named[named.index(largest) + 1 :]:
        step = one.lines[0].baseline - parts[-1].lines[-1].baseline
        if abs(one.lines[0].size - size) > 0.3 or not 0 < step < 1.7 * size:
            break
        parts.append(one)
    return " ".join(one.text for one in parts)
