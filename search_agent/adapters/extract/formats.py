"""Turns the bytes of a web page, a PDF, an office file or a text into a `Page`."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.decoding import decode
from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.metadata import Metadata, labelled_date
from search_agent.adapters.extract.office.archive import office_format
from search_agent.domain.sources.pages import Page, PageKind
from search_agent.ports.errors import PageUnreadable

EXTRACTOR_VERSION = 8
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
    """Then `sniff` knows it by its content, and its reader gets bytes instead of text."""
    needs: tuple[str, ...] = ()
    """The reader's keyword arguments, of those that `extract_page` offers."""
    kind: PageKind = "text"
    has_dateline: bool = False
    """Whether its opening lines may give its date."""


# text/plain is left out: servers give it to any text, and the suffix knows better.
FORMATS = {
    "pdf": Format(
        "PDF", "pdf.reader:read_pdf", ".pdf", "application/pdf", is_binary=True, kind="pdf", has_dateline=True
    ),
    "docx": Format("DOCX", "office.docx:read_docx", ".docx", is_binary=True, has_dateline=True),
    "xlsx": Format("XLSX", "office.xlsx:read_xlsx", ".xlsx .xlsm", is_binary=True, needs=("name",)),
    "csv": Format(
        "CSV", "text.delimited:read_delimited", ".csv .tsv", "text/csv text/tab-separated-values",
        needs=("name",),
    ),
    "html": Format(
        "HTML", "html.page:read_html", ".html .htm .xhtml", "text/html application/xhtml+xml",
        needs=("url", "today"), kind="html",
    ),
    "markdown": Format(
        "Markdown", "text.markdown:read_markdown", ".md .markdown .mdx", "text/markdown text/x-markdown",
        has_dateline=True,
    ),
    "text": Format("text", "text.plain:read_plain", ".txt .text .rst", has_dateline=True),
}  # fmt: skip
FORMATS_BY_SUFFIX = {suffix: name for name, one in FORMATS.items() for suffix in one.suffixes.split()}
FORMAT_LABELS = " or ".join(", ".join(one.label for one in FORMATS.values()).rsplit(", ", 1))
_FORMATS_BY_TYPE = {kind: name for name, one in FORMATS.items() for kind in one.media_types.split()}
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
    known, builder = FORMATS[form], PageBuilder(max_chars=max_chars)
    offered = {"name": name, "url": url, "today": fetched_at.date()}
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
        content = decode(content, content_type)
    return _text_format(content, content_type, name), content


def _is_pdf(content: bytes) -> bool:
    """Readers allow a kilobyte of anything before the signature, but a text may also mention it."""
    start = content[:1024]
    return start.lstrip().startswith(b"%PDF-") or (b"%PDF-" in start and b"%%EOF" in content[-1024:])


def _text_format(text: str, content_type: str | None, name: str) -> str:
    if _HTML_START.match(text[:4096]):
        return "html"
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type.startswith(("image/", "audio/", "video/", "font/")):
        raise PageUnreadable(f"it is {clean_line(media_type)[:40]}, not HTML, PDF or text")
    stated = _FORMATS_BY_TYPE.get(media_type) or FORMATS_BY_SUFFIX.get(PurePosixPath(name).suffix.lower())
    if stated and FORMATS[stated].is_binary and stated != "pdf":
        raise PageUnreadable(f"it is not the {FORMATS[stated].label} file that its name says")
    if stated:
        return stated
    return "html" if text.lstrip().startswith("<") and _HTML_TAG.search(text[:4096]) else "text"
