"""A text that is to be checked, as sentences that know their place in it and what they cite."""

from datetime import date
from typing import Literal

from search_agent.domain.frozen import Stored
from search_agent.domain.sources.pages import Page

SentenceKind = Literal["prose", "item", "heading", "row", "code", "reference", "byline"]


class Citation(Stored):
    label: str = ""
    """The footnote's mark, if it has one."""
    url: str | None = None
    is_borrowed: bool = False
    """It stands later in the paragraph, and may not be meant for this sentence."""
    place: int = 0
    """Tells the places of a text apart. Marks that stand side by side share one."""


class Sentence(Stored):
    text: str
    """Without markup, links and citation marks."""
    start: int
    end: int
    line: int = 1
    page: int | None = None
    kind: SentenceKind = "prose"
    heading: str = ""
    lead_in: str = ""
    """The line that opens its list, or its table's header."""
    citations: tuple[Citation, ...] = ()


class Document(Stored):
    text: str
    """What offsets count in: text and Markdown as they were given, or another file's extracted text."""
    url: str | None = None
    title: str = ""
    language: str
    dated: date | None = None
    sentences: tuple[Sentence, ...]
    unread: tuple[str, ...] = ()
    """The pages of a PDF that could not be read, with the reason."""


# A few sentences that stand word for word in a page are a quotation from it.
_MIN_SENTENCES = 8
_SHARE = 0.9
_SAMPLE = 40


def is_the_text_itself(page: Page, document: Document) -> bool:
    if page.url == document.url:
        return True
    prose = [sentence.text for sentence in document.sentences if sentence.kind == "prose"]
    if len(prose) < _MIN_SENTENCES or _SHARE * len(page.text) > len(document.text):
        return False
    sample = prose[:: -(-len(prose) // _SAMPLE)]
    return sum(sentence in page.text for sentence in sample) >= _SHARE * len(sample)
