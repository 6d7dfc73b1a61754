"""Small documents, decks and workbooks."""

import io
import zipfile

from openpyxl import Workbook

_NAMESPACE = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
_SLIDES = 'xmlns:p="urn:p" xmlns:a="urn:a" xmlns:r="urn:r" xmlns:c="urn:c"'
_STYLES = {"berschrift1": "heading 1", "Titel": "Title", "Verzeichnis1": "toc 1"}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=""):
    content = content if content.startswith("<") else run(content)
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{styled}{content}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def make_docx(*blocks, footnote="", styles="", numbering="", parts=None):
    """Its styles have the ids that a German Word gives them."""
    styles += "".join(
        f'<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/></w:style>'
        for id, name in _STYLES.items()
    )
    note = f'<w:footnote w:id="1">{paragraph(footnote)}</w:footnote>'
    return make_zip(
        {
            "word/document.xml": f"<w:document {_NAMESPACE}><w:body>{''.join(blocks)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {_NAMESPACE}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {_NAMESPACE}>{note}</w:footnotes>",
            "word/numbering.xml": f"<w:numbering {_NAMESPACE}>{numbering}</w:numbering>",
            **(parts or {}),
        }
    )


def shape(*paragraphs, kind=None):
    """A paragraph is its text, or its XML."""
    holder = f'<p:ph type="{kind}"/>' if kind else ""
    runs = (one if one.startswith("<") else f"<a:r><a:t>{one}</a:t></a:r>" for one in paragraphs)
    text = "".join(f"<a:p>{one}</a:p>" for one in runs)
    return f"<p:sp><p:nvSpPr><p:nvPr>{holder}</p:nvPr></p:nvSpPr><p:txBody>{text}</p:txBody></p:sp>"


def slide(*shapes, attributes=""):
    return f"<p:sld {_SLIDES} {attributes}><p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld></p:sld>"


def make_pptx(*slides, **linked):
    """The first slide has the `linked` parts, under the kinds of their links. Files are in reverse order."""

    def links(targets):
        return "<x>{}</x>".format(
            "".join(f'<R Id="{id}" Type="t/{id}" Target="{to}"/>' for id, to in targets)
        )

    names = [f"slides/slide{len(slides) - index}.xml" for index in range(len(slides))]
    entries = "".join(f'<p:sldId id="256" r:id="{index}"/>' for index in range(len(slides)))
    return make_zip(
        {
            "ppt/presentation.xml": f"<p:x {_SLIDES}><p:sldIdLst>{entries}</p:sldIdLst></p:x>",
            "ppt/_rels/presentation.xml.rels": links(enumerate(names)),
            f"ppt/slides/_rels/slide{len(slides)}.xml.rels": links((one, f"../{one}.xml") for one in linked),
            **{f"ppt/{name}": xml for name, xml in zip(names, slides, strict=True)},
            **{f"ppt/{name}.xml": xml for name, xml in linked.items()},
        }
    )


def make_odt(body, styles=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "table"))
    content = (
        f"<office:x {spaces}>{styles}<office:body><office:text>{body}</office:text></office:body></office:x>"
    )
    return make_zip({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def make_zip(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def make_xlsx(sheets, adjust=lambda book: None):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    adjust(book)
    book.save(file := io.BytesIO())
    return file.getvalue()
