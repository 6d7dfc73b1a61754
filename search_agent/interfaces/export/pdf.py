"""A result as a PDF, with fonts of its own and no system library."""

import io
import logging
import re
from collections.abc import Sequence

from fpdf import FPDF, FontFace

from search_agent.domain.answers.layout import Words
from search_agent.domain.answers.result import Result
from search_agent.domain.text.languages import record_of
from search_agent.interfaces.export.document import DocumentBlock, blocks_of, title_of
from search_agent.interfaces.render import fonts

_INK, _SOFT, _LINK, _WASH = (25, 25, 25), (91, 100, 112), (27, 92, 184), (240, 242, 245)
_AMBER = (128, 82, 0)
_COLOURS = {"cited": _SOFT, "small": _SOFT, "caution": _AMBER}
_MARGIN = 20
_HEADING_POINTS = {1: 19, 2: 14}
_POINTS = {"source": 9.5, "cited": 8.5, "small": 8.5, "code": 8}
_INDENTS = {"item": 5, "quote": 6, "cited": 6, "unsourced": 4}
_LINE_MM_A_POINT = 0.5
_LINE_HEIGHT = 1.4
_ROOM_UNDER_A_HEADING = 30
_BEYOND_ROBOTO = re.compile("[^\x00-\u052f\u2000-\u2122]")

# It reports every table of a font that it leaves out.
logging.getLogger("fontTools.subset").setLevel(logging.ERROR)


class _Pdf(FPDF):
    def footer(self) -> None:
        self.set_y(-13)
        self.set_font("text", size=8)
        self.set_text_color(_SOFT)
        self.cell(0, 5, str(self.page_no()), align="R")


def to_pdf(result: Result) -> bytes:
    blocks = list(blocks_of(result))
    pdf = _Pdf()
    pdf.set_title(title_of(result))
    pdf.set_lang(result.language)
    pdf.set_margins(_MARGIN, _MARGIN)
    for code, style in ("", "Regular"), ("B", "Bold"), ("I", "Italic"):
        pdf.add_font("text", code, fonts.roboto(style))
    texts = (words.text for block in blocks for row in (block.words, *block.rows) for words in row)
    # It takes a second to load.
    if not record_of(result.language).script.spaced or any(map(_BEYOND_ROBOTO.search, texts)):
        pdf.add_font("cjk", "", fonts.noto_cjk(), collection_font_number=fonts.cjk_face(result.language))
        pdf.set_fallback_fonts(["cjk"], exact_match=False)
    pdf.add_page()
    anchors = {block.anchor: pdf.add_link(page=1) for block in blocks if block.anchor}
    for block in blocks:
        pdf.set_text_color(_COLOURS.get(block.kind, _INK))
        if block.kind == "table":
            _table(pdf, block.rows)
        elif block.kind == "image":
            pdf.image(io.BytesIO(block.image), w=pdf.epw, alt_text=block.text or None)
            pdf.ln(3)
        elif block.kind == "heading":
            _heading(pdf, block)
        elif block.kind == "code":
            pdf.set_font("Courier" if block.text.isascii() else "text", size=_POINTS["code"])
            pdf.set_fill_color(_WASH)
            code = block.text.expandtabs(4)
            pdf.multi_cell(0, 4, code, align="L", fill=True, padding=2, new_x="LMARGIN", new_y="NEXT")
            pdf.ln(2)
        else:
            _paragraph(pdf, block, anchors)
    return bytes(pdf.output())


def _heading(pdf: FPDF, block: DocumentBlock) -> None:
    points = _HEADING_POINTS.get(block.level, 11)
    if pdf.will_page_break(_ROOM_UNDER_A_HEADING):
        pdf.add_page()
    pdf.ln(0 if block.level == 1 else 4)
    pdf.set_font("text", "B", points)
    pdf.start_section(block.text, level=min(block.level, 2) - 1)
    pdf.multi_cell(0, points * _LINE_MM_A_POINT, block.text, align="L", new_x="LMARGIN", new_y="NEXT")
    pdf.ln(1.5)


def _paragraph(pdf: FPDF, block: DocumentBlock, anchors: dict[str, int]) -> None:
    points = _POINTS.get(block.kind, 10.5)
    style = "I" if block.kind in ("quote", "unsourced", "caution") else ""
    pdf.ln(2 if block.kind == "source" else 5 if block.level else 0)
    if block.anchor:
        pdf.set_link(anchors[block.anchor], y=pdf.y, page=pdf.page)
    pdf.set_font("text", style, points)
    bullet = f"{block.number}." if block.number else "•" if block.kind == "item" else ""
    indent = _INDENTS.get(block.kind, 0)
    # Only in a column does a line break between words, and not within the first word of each piece.
    with (
        pdf.text_columns(line_height=_LINE_HEIGHT, skip_leading_spaces=True) as column,
        column.paragraph(indent=indent, bullet_string=bullet) as paragraph,
    ):
        with pdf.use_font_face(FontFace(emphasis="B")):
            paragraph.write(f"{block.label} " if block.label else "")
        for words in block.words:
            for piece, is_unsupported in words.pieces:
                face = FontFace(emphasis="I" if words.is_judgement else None)
                with pdf.use_font_face(FontFace(emphasis="BU", color=_AMBER) if is_unsupported else face):
                    paragraph.write(piece, link=block.link or None)
            paragraph.write("\xa0" if words.markers else " ")
            with pdf.use_font_face(FontFace(emphasis="", color=_LINK)):
                for marker in re.findall(r"\w+", words.markers):
                    paragraph.write(f"[{marker}]", link=anchors.get(marker))
            paragraph.write(" " if words.markers else "")
            with pdf.use_font_face(FontFace(emphasis="", color=_AMBER)):
                paragraph.write(f"({words.remark}) " if words.remark else "")
    pdf.set_x(pdf.l_margin)
    pdf.ln(0.5 if block.kind in (*_POINTS, "item") else 2.5)


def _table(pdf: FPDF, rows: Sequence[Sequence[Words]]) -> None:
    points = 9 if len(rows[0]) <= 6 else 7 if len(rows[0]) <= 10 else 5
    pdf.set_font("text", size=points)
    pdf.set_draw_color(200)
    style = {
        "borders_layout": "HORIZONTAL_LINES",
        "text_align": "LEFT",
        "v_align": "TOP",
        "padding": (1, 0.5),
    }
    header = FontFace(emphasis="B", fill_color=_WASH)
    with pdf.table(line_height=points * _LINE_MM_A_POINT, headings_style=header, **style) as table:
        for row in rows:
            table.row([one.marked for one in row])
    pdf.ln(4)
