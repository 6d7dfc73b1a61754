"""A Word document, read as the HTML that mammoth makes of it. Tracked changes count as accepted."""

import io
import zipfile

import mammoth
from lxml import etree
from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office.archive import Archive, reading_archive
from search_agent.adapters.extract.office.docx_shown import STYLE_MAP, AsShown
from search_agent.adapters.extract.office.flow import flow_tree, write_flow

_TEXT_PARTS = ("word/document", "word/footnotes.xml", "word/endnotes.xml")


def docx_tree(content: bytes) -> HtmlElement:
    with reading_archive():
        converted = mammoth.convert_to_html(
            _as_shown(Archive(content)),
            style_map=STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    root = flow_tree(converted.value)
    for number in root.findall(".//data"):
        block = next(number.iterancestors("p", "li", "pre", "h1", "h2", "h3", "h4", "h5", "h6"), number)
        block.set("shown-number", number.text_content())
        number.drop_tree()
    for box in root.iter("input"):
        box.tail = ("☐" if box.get("checked") is None else "☒") + (box.tail or "")
    return root


def read_docx(content: bytes, builder: PageBuilder) -> Metadata:
    write_flow(docx_tree(content), builder)
    # Its properties often keep the title of the document that it was copied from.
    return Metadata()


def _as_shown(archive: Archive) -> io.BytesIO:
    """Without the styles and the numbering, which have been applied."""
    shown = AsShown(archive)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in archive.sizes:
            if name.startswith(_TEXT_PARTS) and name.endswith(".xml"):
                copy.writestr(name, etree.tostring(shown.rewritten(archive.tree(name))))
            elif name.endswith((".rels", "[Content_Types].xml")):
                copy.writestr(name, archive.read(name))
    return file
