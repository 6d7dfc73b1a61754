"""Turns the bytes of a web page or of a file in any format into a `Page`."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.decoding import decode
from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.metadata import Metadata, labelled_date
from search_agent.adapters.extract.office.archive import office_format
from search_agent.domain.sources.pages import Page, PageKind
from search_agent.ports.errors import PageUnreadable

EXTRACTOR_VERSION = 10
"""Raise this when the same bytes would give another page, so that stored pages are read again."""


class Format(NamedTuple):
    label: str
    """What a message calls it."""
    reader: str
    """A function of this package that takes the content and a `PageBuilder`, and returns `Metadata`. It is
    imported on first use, since each loads a parser that the others do not need."""
    suffixes: str
    media_types: str = ""
    is_binary: bool = False
    """Then its reader gets bytes instead of text, and `sniff` must know it before they are decoded."""
    needs: tuple[str, ...] = ()
    """The reader's keyword arguments, of those that `extract_page` offers."""
    kind: PageKind = "text"
    has_dateline: bool = False
    """Whether its opening lines may give its date."""


# text/plain is left out: servers give it to any text, and the suffix knows better.
FORMATS = {
    "pdf": Format(
        "PDF", "pdf.reader:read_pdf", ".pdf", "application/pdf", is_binary=True, needs=("name", "url"),
        kind="pdf", has_dateline=True,
    ),
    "docx": Format("DOCX", "office.docx:read_docx", ".docx", is_binary=True, has_dateline=True),
    "odt": Format("ODT", "office.odt:read_odt", ".odt", is_binary=True, has_dateline=True),
    "rtf": Format("RTF", "office.rtf:read_rtf", ".rtf", is_binary=True, has_dateline=True),
    "pptx": Format("PPTX", "office.pptx:read_pptx", ".pptx .pptm .ppsx", is_binary=True),
    "xlsx": Format("XLSX", "sheets.xlsx:read_xlsx", ".xlsx .xlsm", is_binary=True, needs=("name",)),
    "xls": Format("XLS", "sheets.xls:read_xls", ".xls", is_binary=True, needs=("name",)),
    "ods": Format("ODS", "sheets.ods:read_ods", ".ods", is_binary=True, needs=("name",)),
    "csv": Format(
        "CSV", "text.delimited:read_delimited", ".csv .tsv", "text/csv text/tab-separated-values",
        needs=("name",),
    ),
    "epub": Format("EPUB", "epub:read_epub", ".epub", is_binary=True),
    "eml": Format("EML", "mail:read_eml", ".eml", "message/rfc822", is_binary=True, needs=("read_attached",)),
    "mbox": Format(
        "mbox", "mail:read_mbox", ".mbox", "application/mbox", is_binary=True, needs=("name", "read_attached")
    ),
    "html": Format(
        "HTML", "html.page:read_html", ".html .htm .xhtml", "text/html application/xhtml+xml",
        needs=("url", "today"), kind="html",
    ),
    "markdown": Format(
        "Markdown", "text.markdown:read_markdown", ".md .markdown .mdx", "text/markdown text/x-markdown",
        needs=("url",), has_dateline=True,
    ),
    "text": Format("text", "text.plain:read_plain", ".txt .text .rst", has_dateline=True),
    "picture": Format(
        "picture", "pdf.reader:read_picture", ".png .jpg .jpeg .tif .tiff .webp", is_binary=True,
        needs=("name", "url"), kind="pdf",
    ),
}  # fmt: skip
FORMATS_BY_SUFFIX = {suffix: name for name, one in FORMATS.items() for suffix in one.suffixes.split()}
FORMAT_LABELS = " or ".join(", ".join(one.label for one in FORMATS.values()).rsplit(", ", 1))
_FORMATS_BY_TYPE = {kind: name for name, one in FORMATS.items() for kind in one.media_types.split()}
_HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_MAILBOX_START = re.compile(rb"From \S+ .*\d{4}.*\n[!-9;-~]+:")
_PICTURE_START = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
_DEEPEST_ATTACHMENT = 5
_HTML_TAG = re.compile(r"</(?:p|div|h[1-6]|table|title|a)>", re.IGNORECASE)


@contextmanager
def parsing() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        # The parsers meet every kind of broken file, and one such file must not end a run.
        raise PageUnreadable(f"it could not be parsed ({type(error).__name__})") from error


def extract_page(
    content: bytes, *, url: str, content_type: str | None, fetched_at: datetime, max_chars: int
) -> Page:
    """Raises `PageUnreadable`. Blocks, and may be called from several threads at once."""
    return _read(content, url, content_type, fetched_at, max_chars, depth=0)


@parsing()
def _read(
    content: bytes, url: str, content_type: str | None, fetched_at: datetime, max_chars: int, depth: int
) -> Page:
    def read_attached(file: bytes, its_name: str, media_type: str) -> Page:
        if depth == _DEEPEST_ATTACHMENT:
            raise PageUnreadable(f"it is nested more than {_DEEPEST_ATTACHMENT} attachments deep")
        return _read(
            file, f"file:///{quote(its_name)}", media_type, fetched_at, max(1, builder.room), depth + 1
        )

    if not content.strip():
        raise PageUnreadable("it is empty")
    address = urlsplit(url)
    name = PurePosixPath(unquote(address.path)).name
    form, text = sniff(content, content_type, name)
    known, builder = FORMATS[form], PageBuilder(max_chars=max_chars)
    offered = {"name": name, "url": url, "today": fetched_at.date(), "read_attached": read_attached}
    metadata: Metadata = resolve_name(f"{__package__}.{known.reader}")(
        content if known.is_binary else text, builder, **{need: offered[need] for need in known.needs}
    )
    page = builder.build(
        url=url,
        title=clean_line(metadata.title) or builder.first_heading or name or address.hostname or "",
        fetched_at=fetched_at,
        kind=known.kind,
        published=metadata.published,
    )
    page = page.model_copy(update={"links": metadata.links})
    if page.tables:
        page = page.model_copy(update={"file_sha256": hashlib.sha256(content).hexdigest()})
    if known.has_dateline and (day := labelled_date(page.text, fetched_at.date())):
        page = page.model_copy(update={"published": page.published or day})
    return page


def sniff(content: bytes | str, content_type: str | None, name: str) -> tuple[str, str]:
    """The key of its format, and the decoded text of one that is text."""
    if isinstance(content, bytes):
        if binary := "pdf" if _is_pdf(content) else office_format(content):
            return binary, ""
        if content[:64].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
            return "rtf", ""
        if _PICTURE_START.match(content):
            return "picture", ""
        if _MAILBOX_START.match(content[:1000]):
            return "mbox", ""
        if (stated := _stated_format(content_type, name)) in ("eml", "mbox"):
            return stated, ""
        content = decode(content, content_type)
    return _text_format(content, content_type, name), content


def _is_pdf(content: bytes) -> bool:
    """Readers allow a kilobyte of anything before the signature, but a text may also mention it."""
    start = content[:1024]
    return start.lstrip().startswith(b"%PDF-") or (b"%PDF-" in start and b"%%EOF" in content[-1024:])


def _stated_format(content_type: str | None, name: str) -> str:
    by_type = _FORMATS_BY_TYPE.get((content_type or "").partition(";")[0].strip().lower())
    return by_type or FORMATS_BY_SUFFIX.get(PurePosixPath(name).suffix.lower(), "")


def _text_format(text: str, content_type: str | None, name: str) -> str:
    if _HTML_START.match(text[:4096]):
        return "html"
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type.startswith(("image/", "audio/", "video/", "font/")):
        raise PageUnreadable(f"it is {clean_line(media_type)[:40]}, not HTML, PDF or text")
    stated = _stated_format(content_type, name)
    # Many a site's "export to Excel" is a page or a text with tabs.
    if stated == "xls" and "<table" in text[:4096].lower() and "<workbook" not in text[:4096].lower():
        return "html"
    if stated == "xls" and "\t" in text[:4096] and not text.lstrip().startswith("<"):
        return "csv"
    if stated and FORMATS[stated].is_binary and stated != "pdf":
        raise PageUnreadable(f"it is not the {FORMATS[stated].label} file that its name says")
    if stated:
        return stated
    return "html" if text.lstrip().startswith("<") and _HTML_TAG.search(text[:4096]) else "text"
