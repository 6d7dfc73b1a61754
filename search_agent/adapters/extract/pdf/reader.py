"""Reads a PDF."""

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.pdf.document import read_sheets
from search_agent.adapters.extract.pdf.layout import Layout
from search_agent.adapters.extract.pdf.titles import title_of
from search_agent.adapters.extract.pdf.writer import write_layout
from search_agent.ports.errors import PageUnreadable


def read_pdf(content: bytes, builder: PageBuilder) -> Metadata:
    # Running heads and hyphens are still to be dropped, so read somewhat more than will fit.
    title, sheets = read_sheets(content, max_chars=2 * builder.room)
    if not any(character.isalnum() for sheet in sheets for word in sheet.words for character in word.text):
        raise PageUnreadable("the PDF has no text, as with a scan; it needs OCR first")
    layout = Layout(sheets)
    write_layout(layout, sheets, builder)
    return Metadata(title_of(title, layout))
