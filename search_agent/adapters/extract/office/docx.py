"""A Word document, read as the HTML that mammoth makes of it. Tracked changes count as accepted."""

import io
import zipfile

import mammoth
from lxml import etree
from lxml.html import HtmlElement
from lxml.html.builder import H2

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.html.blocks import flat_text, lay_out, write_blocks
from search_agent.adapters.extract.html.dom import body_of, parse_html
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office.archive import reading_archive
from search_agent.adapters.extract.rows import is_header

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Heading 1'] => h2:fresh
p[style-name='Heading 2'] => h3:fresh
p[style-name='Heading 3'] => h4:fresh
p[style-name='Heading 4'] => h5:fresh
p[style-name^='toc '] => !
"""
_WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_HIDDEN_RUNS = "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]]"


def docx_tree(content: bytes) -> HtmlElement:
    with reading_archive():
        converted = mammoth.convert_to_html(
            _as_shown(content),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    return parse_html(f"<body>{converted.value}")


def read_docx(content: bytes, builder: PageBuilder) -> Metadata:
    root = docx_tree(content)
    # The marks of footnotes, which would read as part of a number, and their links back.
    for mark in root.xpath("//a[contains(@href, 'note-') and starts-with(@href, '#')]"):
        mark.drop_tree()
    for notes in root.xpath("//ol[li[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')]]"):
        notes.addprevious(H2("Notes"))
    mark_headers(root)
    write_blocks(lay_out(body_of(root)), builder)
    # Its properties often keep the title of the document that it was copied from.
    return Metadata()


def _as_shown(content: bytes) -> io.BytesIO:
    """Without hidden text, which mammoth would keep."""
    shown = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(shown, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name) if name.endswith((".xml", ".rels")) else b""
            if name.startswith("word/") and b"vanish" in part:
                tree = etree.fromstring(part, etree.XMLParser(resolve_entities=False))
                for run in tree.xpath(_HIDDEN_RUNS, namespaces=_WORD):
                    run.clear()
                part = etree.tostring(tree)
            copy.writestr(name, part)
    return shown


def mark_headers(root: HtmlElement) -> None:
    """Few writers tell Word which row of a table is its header."""
    for table in root.iter("table"):
        rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
        texts = [[flat_text(cell) for cell in row] for row in rows[:20]]
        if len(rows) > 1 and is_header(texts[0], texts[1:]):
            for cell in rows[0]:
                cell.tag = "th"
