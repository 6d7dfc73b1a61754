"""ODT, RTF, XLS, ODS, PPTX and EPUB. The files in `tests/data/documents` were saved by LibreOffice."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from search_agent.adapters.checked_text.reader import DocumentReader
from search_agent.adapters.records.batch_lines import read_batch
from search_agent.ports.errors import InvalidInput, PageUnreadable
from tests.support.extracted import context, place, read, stretches
from tests.support.office import make_odt, make_pptx, make_xlsx, make_zip, shape, slide

SAVED = Path(__file__).parents[2] / "data" / "documents"


def saved(name):
    return read((SAVED / name).read_bytes(), name)


@pytest.mark.parametrize("name", ["plan.odt", "plan.rtf"])
def test_a_document_is_what_its_reader_sees(name):
    page = saved(name)
    assert page.text.split("\n")[:6] == [
        *("Harbour plan", "Fees", "The fee is $450. Водоём 港 café “x”."),
        *("It holds 3 × 10⁶ litres of H2O.", "The share is 1/4 of it.", "It costs 4 million."),
    ]
    assert stretches(page, "list") == [
        *("Clause 1 Pay\n1.1 Monthly\n(a) cash\n(b) card\n1.2 Late", "Clause 2 End\n2.1 Notice"),
        *("Rope\nBuoy", "1. Moor\n2. Sign"),
    ]
    assert stretches(page, "code") == ["def f():\n    return 'a   b'"]
    assert context(page, "12 | 13") == "Kit — Tolls by crossing — Bridge — Kind | Toll 2023 | Toll 2024"
    assert "RUNNING FOOT" not in page.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rtf", rb"{\rtf1 It has 75{\super\chftn}{\*\footnote\pard{\super\chftn} Since May.} beds.\par}"),
        (
            "a.odt",
            make_odt(
                "<text:p>It has 75<text:note><text:note-citation>1</text:note-citation><text:note-body>"
                "<text:p>Since May.</text:p></text:note-body></text:note> beds.</text:p>"
            ),
        ),
    ],
    ids=["rtf", "odt"],
)
def test_a_footnote_comes_after_the_text(name, content):
    page = read(content, name)
    assert (page.text, stretches(page, "footnote")) == (
        "It has 75 beds.\nNotes\n1. Since May.",
        ["1. Since May."],
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rb"\ansicpg1251 \'cf\'f3\'f2\'fc", "Путь"),
        (rb"{\fonttbl\f0\fswiss\fcharset0 Arial;\f1\fcharset134 Song;}\f0 \'a35 \f1\'b8\'db", "£5 港"),
        (rb"\uc2\u8364\'80\'80 5 {\uc0\u-10179\u-8704}\{a\}", "€ 5 😀{a}"),
        (rb"{\pict\bin3 }}}}{\*\new x}{\header y}one\\" + b"\\\ntwo", "one\\\ntwo"),
        (rb"\strike 8\strike0 6 10\super 3\nosupersub 4", "6 10³4"),
    ],
)
def test_rtf_is_read_in_the_encodings_of_its_fonts(body, text):
    assert read(rb"{\rtf1" + body + b"}", "a.doc").text == text


@pytest.mark.parametrize("name", ["prices.xls", "prices.ods"])
def test_a_workbook_has_its_values_as_shown(name):
    page = saved(name)
    assert page.text.split("\n")[4:] == [
        *("Spade | 25.5% | 2021-03-04 | $1,234.50", "Bristol", "Spade | 10.0% | May 2024 | $99.00"),
        *("Rake | | | $198.00", "Hoe 10⁶ | 1"),
    ]
    assert context(page, "$99") == "Prices > Results — Bristol — Item | Share | Since | Price"
    assert place(page, "$99") == "Sheet Prices, row 7"


def test_what_is_struck_out_in_a_cell_is_gone():
    def adjust(book):
        # Excel gives the cell the font of its first run.
        for cell in ("B2", "B3"):
            book["Fares"][cell].font = Font(strike=True)

    changed = CellRichText("£8", TextBlock(InlineFont(), " £6"))
    raised = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "4"))
    rows = [["Kind", "Fare", "Riders"], ["Bus", 9, 1], ["Tram", changed, raised]]
    assert read(make_xlsx({"Fares": rows}, adjust), "a.xlsx").text.endswith("Bus | | 1\nTram | £6 | 10⁴")


def test_formulas_without_results_are_not_passed_over_in_silence():
    (problem,) = read(make_xlsx({"Fares": [["Bus", 9, "=B1*2"]]}), "a.xlsx").unread
    assert problem.startswith("some cells of the sheet Fares: the formulas have no results")


@pytest.mark.parametrize(
    "content", ["Kind\tFare\nBus\t9", "<table><tr><th>Kind<th>Fare<tr><td>Bus<td>9</table>"]
)
def test_an_export_that_only_calls_itself_xls_is_read(content):
    assert read(content, "a.xls").text == "Kind | Fare\nBus | 9"


def test_slides_come_in_their_order_with_groups_and_notes():
    runs = '<a:r><a:rPr strike="sngStrike"/><a:t>8</a:t></a:r><a:r><a:t>10</a:t></a:r>'
    runs += '<a:r><a:rPr baseline="30000"/><a:t>3</a:t></a:r>'
    steps = (f'<a:pPr><a:buAutoNum type="alphaLcParenR"/></a:pPr><a:r><a:t>{one}</a:t></a:r>' for one in "XY")
    deck = make_pptx(
        slide(shape(runs, *steps, kind="body"), shape("Fares", kind="title"), shape("1", kind="sldNum")),
        slide(shape("Draft"), attributes='show="0"'),
        slide(f"<p:grpSp><p:grpSp>{shape('Grouped')}</p:grpSp></p:grpSp>"),
        "<broken",
        notesSlide=slide(shape("Say why.", kind="body"), shape("1", kind="sldNum")),
    )
    page = read(deck, "a.pptx")
    assert (page.title, page.text) == ("Fares", "Fares\n10³\na) X\nb) Y\nSay why.\nGrouped")
    assert [(place(page, one), context(page, one)) for one in ("10", "Say", "Grouped")] == [
        *(("Slide 1", "Fares"), ("Slide 1, notes", "Fares"), ("Slide 3", "")),
    ]
    assert page.unread == ("slide 4: it is damaged or cut off",)


def test_a_slide_has_its_table_and_the_data_of_its_chart():
    def cell(text, span=""):
        return f"<a:tc {span}><a:p><a:r><a:t>{text}</a:t></a:r></a:p></a:tc>"

    def points(tag, *values, form=""):
        stored = "".join(f'<c:pt idx="{index}"><c:v>{one}</c:v></c:pt>' for index, one in enumerate(values))
        return f"<c:{tag}><c:ref><c:formatCode>{form}</c:formatCode>{stored}</c:ref></c:{tag}>"

    rows = (
        cell("Kind") + cell("Fare"),
        cell("Night", 'gridSpan="2"') + cell("", 'hMerge="1"'),
        cell("Bus") + cell(9),
    )
    table = '<a:tbl><a:tblPr firstRow="1"/>{}</a:tbl>'.format("".join(f"<a:tr>{row}</a:tr>" for row in rows))
    series = points("tx", "Share") + points("cat", "Bus", "Tram") + points("val", 0.25, 0.75, form="0%")
    frames = (f"<p:graphicFrame>{one}</p:graphicFrame>" for one in (table, '<c:chart r:id="chart"/>'))
    page = read(make_pptx(slide(*frames), chart=slide(f"<c:ser>{series}</c:ser>")), "a.pptx")
    assert [context(page, "Bus | 9"), context(page, "Tram | 75%")] == ["Night — Kind | Fare", "| Share"]


def book(contents, **more):
    names = ["two", "one", "rest", "lost"]
    items = "".join(f'<item id="{name}" href="text/{name}%20x.xhtml"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in ("one", "two", "rest", "lost"))
    head = '<html><head><title/><link rel="stylesheet" href="../a.css"/></head><body>'
    listed = 'href="toc.ncx"' if "navPoint" in contents else 'href="toc.xhtml" properties="nav"'
    return make_zip(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": "<package><metadata><title>Tides</title><date>2019-04-02</date></metadata>"
            f'<manifest>{items}<item id="toc" {listed}/></manifest><spine>{spine}</spine></package>',
            "b/toc.ncx": contents,
            "b/toc.xhtml": contents,
            "b/a.css": ".old { text-decoration: line-through }",
            "b/text/one x.xhtml": f'{head}<p>It rises <i class="old">3</i> 4'
            '<span epub:type="pagebreak">17</span> m.',
            "b/text/two x.xhtml": f'{head}<p>Still rising.</p><h2><a id="ebb"/>Ebb</h2><p>It falls.</p>',
            "b/text/rest x.xhtml": f"{head}<p>Further.</p>",
            **more,
        }
    )


@pytest.mark.parametrize(
    ("outer", "entry"),
    [
        ("<nav>{}</nav>", '<a href="{}">{}</a>'),
        ("<ncx>{}</ncx>", '<navPoint><navLabel><text>{1}</text></navLabel><content src="{0}"/></navPoint>'),
    ],
)
def test_a_book_has_its_chapters_in_reading_order(outer, entry):
    entries = entry.format("text/one%20x.xhtml", "Flood") + entry.format(
        "text/two%20x.xhtml#ebb", "Chapter 2"
    )
    page = read(book(outer.format(entries)), "a.epub")
    assert (page.title, str(page.published)) == ("Tides", "2019-04-02")
    assert page.text == "It rises 4 m.\nStill rising.\nEbb\nIt falls.\nFurther."
    assert [place(page, one) for one in ("Still", "falls", "Further")] == [
        "Chapter “Flood”",
        *["Chapter 2"] * 2,
    ]
    assert page.unread == ("its part b/text/lost x.xhtml: it is damaged or cut off",)


def with_sectors_in_a_circle(content):
    """Each entry of its table of sectors leads to the first sector."""
    table = 512 * (1 + int.from_bytes(content[76:80], "little"))
    return content[:table] + bytes(512) + content[table + 512 :]


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BOMB = f'<!DOCTYPE x [<!ENTITY e0 "ha">{ENTITIES}]><x>&e9;</x>'
ODT = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": "<x/>"}
LOCK = '<x><CipherReference URI="b/text/one%20x.xhtml"/></x>'


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.odt", make_zip(ODT | {"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.epub", book("", **{"META-INF/encryption.xml": LOCK}), "DRM"),
        # The record after the first becomes the one that asks for a password.
        ("a.xls", (SAVED / "prices.xls").read_bytes().replace(b"\xe1\0\2\0", b"\x2f\0\2\0", 1), "password"),
        ("a.odt", make_zip(ODT | {"content.xml": "<x"}), "damaged"),
        ("a.xls", (SAVED / "prices.xls").read_bytes()[:3000], "damaged"),
        ("a.xls", with_sectors_in_a_circle((SAVED / "prices.xls").read_bytes()), "damaged"),
        ("a.rtf", rb"{\rtf1 Cut {\b off", "damaged"),
        ("a.pptx", b"Just text.", "not the PPTX file"),
        ("a.rtf", rb"{\rtf1" + b"{" * 5000, "nested more than 100 deep"),
        ("a.odt", make_zip(ODT | {"content.xml": " " * 11_000_000}), "200 times its size"),
        *(
            (f"a.{form}", make_zip({part: BOMB}), "entities")
            for form, part in (("docx", "word/document.xml"), ("xlsx", "xl/workbook.xml"))
        ),
        ("a.epub", make_zip({"META-INF/container.xml": BOMB}), "damaged"),
        ("a.docx", make_zip({"a.zip": make_zip({"b.zip": b""})}), "an archive; unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, content, says):
    with pytest.raises(PageUnreadable, match=says):
        read(content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rtf", rb"{\rtf1 The tower is {\strike 20} 31 metres tall.}"),
        ("a.odt", make_odt("<text:p>The tower is 31 metres tall.</text:p>")),
        ("a.pptx", make_pptx(slide(shape("The tower is 31 metres tall.")))),
        ("a.eml", b"Subject: Tower\n\nThe tower is 31 metres tall."),
    ],
    ids=["rtf", "odt", "pptx", "eml"],
)
def test_check_reads_them_too(name, content):
    document = DocumentReader(1000, datetime(2026, 1, 1, tzinfo=UTC), str).read(content, name)
    assert document.sentences[-1].text == "The tower is 31 metres tall."


def test_a_batch_may_be_a_workbook(tmp_path):
    rows = [
        ["Our questions"],
        [],
        ["ID", "Query", "Today"],
        [7, 'Who said "no", and why?', datetime(2025, 2, 3)],
    ]
    (path := tmp_path / "a.xlsx").write_bytes(make_xlsx({"About": [["Notes"]], "Asked": rows}))
    (line,) = read_batch(path)
    assert (line.id, line.number, line.text, str(line.today)) == (
        "7",
        4,
        'Who said "no", and why?',
        "2025-02-03",
    )
    path.write_bytes(make_xlsx({"One": rows, "Two": rows}))
    with pytest.raises(InvalidInput, match="sheets One and Two"):
        list(read_batch(path))
