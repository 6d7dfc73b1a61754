"""Turns the bytes of a web page, a PDF, an office file or a text into a `Page`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import unquote, urlsplit

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.decoding import decode
from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.metadata import labelled_date
from search_agent.adapters.extract.office.archive import office_format
from search_agent.domain.sources.pages import Page
from search_agent.ports.errors import PageUnreadable

EXTRACTOR_VERSION = 6
"""Raise this when the same bytes would give another page, so that stored pages are read again."""

Format = Literal["html", "pdf", "markdown", "text", "csv", "docx", "xlsx"]

FORMATS_BY_SUFFIX: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".txt": "text",
    ".text": "text",
    ".rst": "text",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".csv": "csv",
    ".tsv": "csv",
    ".docx": "docx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
# text/plain is left out: servers give it to any text, and the suffix knows better.
_FORMATS_BY_TYPE: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "application/pdf": "pdf",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
}
_HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_HTML_TAG = re.compile(r"</(?:p|div|h[1-6]|table|title|a)>", re.IGNORECASE)


@contextmanager
def parsing() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        # The parsers meet every kind of broken file, and one such file must not end a run.
        raise PageUnreadable(f"it could not be parsed ({type(error).__name__})") from error


@parsing()
def extract_page(
    content: bytes, *, url: str, content_type: str | None, fetched_at: datetime, max_chars: int
) -> Page:
    """Raises `PageUnreadable`. Blocks, and may be called from several threads at once."""
    if not content.strip():
        raise PageUnreadable("it is empty")
    address = urlsplit(url)
    name = PurePosixPath(unquote(address.path)).name
    form, text = sniff(content, content_type, name)
    builder = PageBuilder(max_chars=max_chars)
    # Each reader loads a parser that the other formats do not need.
    if form == "pdf":
        from search_agent.adapters.extract.pdf import read_pdf

        metadata = read_pdf(content, builder)
    elif form == "html":
        from search_agent.adapters.extract.html.page import read_html

        metadata = read_html(text, builder, url=url, today=fetched_at.date())
    elif form == "docx":
        from search_agent.adapters.extract.office.docx import read_docx

        metadata = read_docx(content, builder)
    elif form == "xlsx":
        from search_agent.adapters.extract.office.xlsx import read_xlsx

        metadata = read_xlsx(content, builder, name=name)
    elif form == "csv":
        from search_agent.adapters.extract.text.delimited import read_delimited

        metadata = read_delimited(text, builder, name=name)
    elif form == "markdown":
        from search_agent.adapters.extract.text.markdown import read_markdown

        metadata = read_markdown(text, builder)
    else:
        from search_agent.adapters.extract.text.plain import read_plain

        metadata = read_plain(text, builder)
    page = builder.build(
        url=url,
        title=clean_line(metadata.title) or builder.first_heading or name or address.hostname or "",
        fetched_at=fetched_at,
        kind="html" if form == "html" else "pdf" if form == "pdf" else "text",
        published=metadata.published,
    )
    if form in ("markdown", "text", "docx", "pdf") and (day := labelled_date(page.text, fetched_at.date())):
        page = page.model_copy(update={"published": page.published or day})
    return page


def sniff(content: bytes | str, content_type: str | None, name: str) -> tuple[Format, str]:
    """The format, and the decoded text of one that is text."""
    if isinstance(content, bytes):
        if binary := "pdf" if _is_pdf(content) else office_format(content):
            return binary, ""
        content = decode(content, content_type)
    return _text_format(content, content_type, name), content


def _is_pdf(content: bytes) -> bool:
    """Readers allow a kilobyte of anything before the signature, but a text may also mention it."""
    start = content[:1024]
    return start.lstrip().startswith(b"%PDF-") or (b"%PDF-" in start and b"%%EOF" in content[-1024:])


def _text_format(text: str, content_type: str | None, name: str) -> Format:
    if _HTML_START.match(text[:4096]):
        return "html"
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type.startswith(("image/", "audio/", "video/", "font/")):
        raise PageUnreadable(f"it is {clean_line(media_type)[:40]}, not HTML, PDF or text")
    stated = _FORMATS_BY_TYPE.get(media_type) or FORMATS_BY_SUFFIX.get(PurePosixPath(name).suffix.lower())
    if stated in ("docx", "xlsx"):
        raise PageUnreadable(f"it is not the {stated.upper()} file that its name says")
    if stated:
        return stated
    return "html" if text.lstrip().startswith("<") and _HTML_TAG.search(text[:4096]) else "text"
