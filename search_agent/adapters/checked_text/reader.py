"""Any text or file that a user brings, as a `Document`. What cannot be checked is refused at once."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import quote

from search_agent.adapters.checked_text.inline import Link
from search_agent.adapters.checked_text.sentences import SourceText, as_document
from search_agent.adapters.extract.formats import extract_page, parsing, sniff
from search_agent.adapters.extract.lines import UNSPACED, clean_line
from search_agent.domain.checking.documents import Document
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.urls import without_links
from search_agent.domain.text.inert import encodable, without_colours
from search_agent.ports.errors import InvalidInput, PageUnreadable

MAX_BYTES = 50_000_000

_TREES = {"docx": "docx:docx_tree", "odt": "odt:odt_tree", "rtf": "rtf:rtf_tree"}
# With links and markup, which are no words.
_CHARS_A_WORD = 20
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*[^\W{UNSPACED}][^\s{UNSPACED}]*")
# As a text has it that was pasted from a page.
_MARK_AND_FIXED_SPACE = re.compile(r"^(#{1,6}|[-*+>]|\d{1,3}[.)])\xa0", re.MULTILINE)


class DocumentReader:
    """Its methods block, and raise `InvalidInput`. `mask` hides secrets, and keeps a text's length."""

    def __init__(self, max_words: int, now: datetime, mask: Callable[[str], str]) -> None:
        self._max_words = max_words
        self._max_chars = max_words * _CHARS_A_WORD
        self._now = now
        self._mask = mask

    def read_file(self, path: Path, *, has_folder: bool = True) -> Document:
        """Unless it `has_folder`, as an upload has not, its relative links lead nowhere."""
        shown = clean_line(str(path))
        try:
            with (path := path.expanduser()).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except (OSError, RuntimeError, ValueError) as error:
            raise InvalidInput(f"{shown} cannot be read: {getattr(error, 'strerror', error)}.") from None
        return self.read(content, path.name, path.resolve().as_uri(), shown, has_folder=has_folder)

    def read(
        self,
        content: str | bytes,
        name: str = "",
        url: str | None = None,
        shown: str = "",
        *,
        has_folder: bool = False,
    ) -> Document:
        shown = shown or "The text"
        if len(content) > MAX_BYTES:
            raise InvalidInput(f"{shown} is larger than {MAX_BYTES / 1e6:g} MB; check it in parts.")
        try:
            with parsing():
                source = self._source(content, name)
        except PageUnreadable as error:
            raise InvalidInput(f"{shown} cannot be checked: {error}.") from None
        self._check_size(source.text, shown)
        if not any(map(str.isalnum, without_links(source.text))):
            hint = " To check a page, save it and give --file." if source.text.strip() else ""
            raise InvalidInput(f"{shown} has no words to check.{hint}")
        return as_document(source.masked_by(self._mask), url, has_folder=has_folder)

    def _check_size(self, text: str, shown: str) -> None:
        limit = f"the limit is {self._max_words:,} words. Check it in parts."
        if len(text) > self._max_chars:
            raise InvalidInput(f"{shown} has more than {self._max_chars:,} characters; {limit}")
        words = sum(len(_WORD.findall(piece[:200])) for piece in re.findall(r"\S{1,200}", text))
        if words > self._max_words:
            raise InvalidInput(f"{shown} has {words:,} words; {limit}")

    def _source(self, content: str | bytes, name: str) -> SourceText:
        if not content.strip():
            return SourceText("")
        form, text = sniff(encodable(content) if isinstance(content, str) else content, None, name)
        if form == "html":
            from search_agent.adapters.checked_text.trees import html_source

            return html_source(text, self._now.date())
        if form in ("markdown", "text") or isinstance(content, str):
            from search_agent.adapters.extract.text.markdown import front_matter

            text = _MARK_AND_FIXED_SPACE.sub(r"\1 ", without_colours(text))
            stated, body_start = front_matter(text)
            return SourceText(text, True, body_start, stated.title, stated.published)
        if form in _TREES:
            from search_agent.adapters.checked_text.trees import flow_source

            return flow_source(resolve_name(f"search_agent.adapters.extract.office.{_TREES[form]}")(content))
        if form in ("csv", "xlsx", "xls", "ods"):
            raise PageUnreadable("it is a spreadsheet; `search-agent batch` takes a table of claims")
        if form == "mbox":
            raise PageUnreadable("it is a mailbox; save the message to check as an EML file")
        return self._extracted(content, name)

    def _extracted(self, content: bytes, name: str) -> SourceText:
        page = extract_page(
            content, url=quote(name), content_type=None, fetched_at=self._now, max_chars=self._max_chars
        )
        if page.is_cut:
            raise PageUnreadable(f"it has more than the limit of {self._max_words:,} words")
        # The cover of a report is often a picture, which must not keep the rest from being checked.
        if page.unread and page.kind != "pdf":
            raise PageUnreadable(page.unread[0])
        lines = (
            (one.start, page.text[one.start : one.start + 200].partition("\n")[0]) for one in page.headings
        )
        # A slide may have no title, and then its first line is none.
        headings = frozenset(
            start for start, line in lines if page.kind == "pdf" or line[:60] in page.heading_at(start)
        )
        links = _pdf_links(content, page) if sniff(content, None, name)[0] == "pdf" else []
        return SourceText(
            page.text, links=links, headings=headings, page_starts=page.page_starts, unread=page.unread
        )


def _pdf_links(content: bytes, page: Page) -> list[Link]:
    """Each is placed by the words under it, which are looked for on its page from the last link on."""
    from search_agent.adapters.extract.pdf.pdfium.document import read_links

    links, position = [], 0
    ends = (*page.page_starts[1:], len(page.text))
    for number, words, url in read_links(content, len(page.page_starts)):
        first, words = page.page_starts[number], clean_line(words)
        places = (page.text.find(words, start, ends[number]) for start in (max(first, position), first))
        if words and (found := next((place for place in places if place >= 0), None)) is not None:
            links.append(Link(found, url, length=len(words)))
            position = found + len(words)
    return links
