"""Opens a PDF, for its pages and its links."""

import ctypes
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from PIL.Image import Image

from search_agent.adapters.extract.pdf.pdfium.printed import read_sheet
from search_agent.adapters.extract.pdf.sheets import Sheet
from search_agent.ports.errors import PageUnreadable

# pdfium keeps state for the whole process, and crashes when two threads enter it.
_PDFIUM_LOCK = threading.Lock()
_MOST_PAGES = 10_000
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)


def read_sheets(content: bytes, *, max_chars: int) -> tuple[str, list[Sheet], bool]:
    """The title in the file's metadata, each page until `max_chars` are passed, and whether that is all."""
    with _opened(content) as document:
        if len(document) > _MOST_PAGES:
            raise PageUnreadable(f"the PDF has {len(document):,} pages, and the limit is {_MOST_PAGES:,}")
        sheets = []
        for number in range(len(document)):
            sheets.append(_sheet(document, number))
            if (max_chars := max_chars - sheets[-1].characters) < 0:
                break
        if all(sheet.is_damaged for sheet in sheets):
            raise PageUnreadable("the PDF is damaged")
        return _title(document), sheets, len(sheets) == len(document)


def render(content: bytes, longest_side: int, number: int) -> Image:
    """The file is opened anew, so that others may use pdfium while OCR is at work."""
    with _opened(content) as document, closing(document[number]) as page:
        bitmap = page.render(scale=longest_side / max(page.get_size()))
        with closing(bitmap):
            picture: Image = bitmap.to_pil().convert("RGB")
            return picture


@contextmanager
def _opened(content: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM_LOCK:
        try:
            with closing(pdfium.PdfDocument(content)) as document:
                if document.get_formtype() == pdfium_c.FORMTYPE_XFA_FULL:
                    raise PageUnreadable("the PDF is an XFA form; print it to a PDF from Adobe Reader first")
                if document.get_formtype() != pdfium_c.FORMTYPE_NONE:
                    with warnings.catch_warnings(action="ignore"):  # That it leaves out XFA's scripts.
                        document.init_forms()
                yield document
        except pdfium.PdfiumError as error:
            # pdfium's error code may be left over from an earlier file.
            is_locked = error.err_code in _LOCKED and b"/Encrypt" in content
            state = "protected by a password" if is_locked else "damaged"
            raise PageUnreadable(f"the PDF is {state}") from error


def read_links(content: bytes, pages: int) -> list[tuple[int, str, str]]:
    """For each link to the web: its page counted from 0, the words under it, and its address."""
    links = []
    with _opened(content) as document:
        for number in range(pages):
            with suppress(pdfium.PdfiumError):
                links += [(number, words, url) for words, url in _page_links(document, number)]
    return links


def _page_links(document: pdfium.PdfDocument, number: int) -> Iterator[tuple[str, str]]:
    with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
        position, link, box = ctypes.c_int(0), pdfium_c.FPDF_LINK(), pdfium_c.FS_RECTF()
        while pdfium_c.FPDFLink_Enumerate(page.raw, ctypes.byref(position), ctypes.byref(link)):
            action = pdfium_c.FPDFLink_GetAction(link)
            size = pdfium_c.FPDFAction_GetURIPath(document.raw, action, None, 0) if action else 0
            if size and pdfium_c.FPDFLink_GetAnnotRect(link, ctypes.byref(box)):
                address = ctypes.create_string_buffer(size)
                pdfium_c.FPDFAction_GetURIPath(document.raw, action, address, size)
                bottom, top = sorted((box.bottom, box.top))
                # Its middle only, since the box touches the lines above and below.
                margin = (top - bottom) / 3
                words = text_page.get_text_bounded(box.left + 1, bottom + margin, box.right - 1, top - margin)
                yield words, address.value.decode(errors="replace")


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _sheet(document: pdfium.PdfDocument, number: int) -> Sheet:
    """One damaged page does not spoil the others, and keeps its number."""
    try:
        with closing(document[number]) as page:
            return read_sheet(document, page)
    except pdfium.PdfiumError:
        return Sheet(is_damaged=True)
