"""A result as a Word document."""

import io
import re
from collections.abc import Sequence
from typing import Any

import docx
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from search_agent.domain.answers.layout import Words
from search_agent.domain.answers.result import Result
from search_agent.interfaces.export.document import DocumentBlock, blocks_of, title_of

_STYLES = {"item": "List Bullet", "quote": "Quote"}
_LINK_COLOUR, _SOFT = RGBColor(0x1B, 0x5C, 0xB8), RGBColor(0x5B, 0x64, 0x70)
_AMBER = RGBColor(0x80, 0x52, 0x00)
_NOT_XML = re.compile("[\ufffe\uffff]")


def to_docx(result: Result) -> bytes:
    document = docx.Document()
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    about = document.core_properties
    about.title, about.author, about.comments = _NOT_XML.sub("", title_of(result))[:250], "search-agent", ""
    about.language = result.language
    for number, block in enumerate(blocks_of(result)):
        if block.kind == "table":
            _table(document, block.rows)
        elif block.kind == "image":
            document.add_picture(io.BytesIO(block.image), width=Inches(6))
        elif block.kind == "heading":
            document.add_heading(_NOT_XML.sub("", block.text), block.level - 1)
        else:
            style = "List Number" if block.number else _STYLES.get(block.kind)
            _paragraph(document.add_paragraph(style=style), block, number)
    document.save(content := io.BytesIO())
    return content.getvalue()


def _paragraph(paragraph: Paragraph, block: DocumentBlock, number: int) -> None:
    if block.anchor:
        for tag, fields in ("Start", {"w:name": f"source_{block.anchor}"}), ("End", {}):
            mark = {qn(name): value for name, value in {"w:id": str(number), **fields}.items()}
            bookmark: Any = OxmlElement(f"w:bookmark{tag}", mark)
            paragraph._p.append(bookmark)
    if block.label:
        paragraph.add_run(f"{block.label} ").bold = True
    runs = _words(paragraph, block.words)
    if runs and block.link and block.kind == "source":
        _link(runs[0], "r:id", paragraph.part.relate_to(block.link, RELATIONSHIP_TYPE.HYPERLINK, True))
    if block.kind in ("source", "cited", "small"):
        paragraph.paragraph_format.space_after = Pt(2)
        paragraph.paragraph_format.space_before = Pt(8 if block.kind == "source" or block.level else 0)
        paragraph.paragraph_format.left_indent = Inches(0.3 if block.kind == "cited" else 0)
    for run in runs:
        if block.kind in ("cited", "small"):
            run.font.size, run.font.color.rgb = Pt(9), _SOFT
        elif block.kind == "caution":
            run.font.italic, run.font.color.rgb = True, _AMBER
        elif block.kind == "code":
            run.font.size, run.font.name = Pt(8), "Courier New"


def _table(document: Document, rows: Sequence[Sequence[Words]]) -> None:
    table = document.add_table(0, len(rows[0]), "Light List Accent 1")
    for row in rows:
        for cell, words in zip(table.add_row().cells, row, strict=True):
            for run in _words(cell.paragraphs[0], [words]):
                run.font.size = Pt(9 if len(row) <= 5 else 8)
    document.add_paragraph()


def _words(paragraph: Paragraph, words: Sequence[Words]) -> list[Run]:
    runs = []
    for place, one in enumerate(words):
        runs += [paragraph.add_run(" ")] if place else []
        for piece, is_unsupported in one.pieces:
            runs.append(run := paragraph.add_run(_NOT_XML.sub("", piece)))
            run.italic = one.is_judgement or None
            if is_unsupported:
                run.bold, run.font.highlight_color = True, WD_COLOR_INDEX.YELLOW
        for order, marker in enumerate(re.findall(r"\w+", one.markers)):
            runs.append(paragraph.add_run(f"[{marker}]" if order else f"\xa0[{marker}]"))
            _link(runs[-1], "w:anchor", f"source_{marker}")
        if one.remark:
            runs.append(run := paragraph.add_run(f" ({one.remark})"))
            run.font.size, run.font.color.rgb = Pt(9), _AMBER
    return runs


def _link(run: Run, attribute: str, target: str) -> None:
    """python-docx reads links, but has no call that writes one."""
    run.font.color.rgb = _LINK_COLOUR
    link: Any = OxmlElement("w:hyperlink", {qn(attribute): target})
    run._r.addprevious(link)
    link.append(run._r)
