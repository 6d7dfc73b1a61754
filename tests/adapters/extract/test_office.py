"""DOCX, XLSX and CSV."""

from datetime import UTC, datetime

import pytest

from search_agent.adapters.extract.formats import extract_page
from search_agent.adapters.extract.office import archive
from search_agent.adapters.extract.sheets import book
from search_agent.adapters.extract.sheets.values import shown_value
from search_agent.ports.errors import PageUnreadable
from tests.support.office import make_docx, make_xlsx, make_zip, paragraph, run, table
from tests.support.world import finds

OPTIONS = {"content_type": None, "fetched_at": datetime(2026, 3, 1, tzinfo=UTC)}
HEADER = "Berth | Length | Depth"


def read(content, name):
    content = content.encode() if isinstance(content, str) else content
    return extract_page(content, url=f"file:///{name}", max_chars=10_000, **OPTIONS)


def rows(page):
    """Each row of a table, with its header."""
    return {
        line: table.header for table in page.tables for line in page.text[table.start : table.end].split("\n")
    }


def test_a_word_file_is_what_its_reader_sees():
    changed = f"{run('It costs ')}<w:del><w:r><w:delText>3</w:delText></w:r></w:del><w:ins>{run('4')}</w:ins>"
    noted = f'{changed}<w:r><w:footnoteReference w:id="1"/></w:r>{run(" million &lt;net&gt;.")}'
    page = read(
        make_docx(
            paragraph("Harbour plan", "Titel"),
            paragraph("Budget 2", "Verzeichnis1"),
            paragraph("Budget", "berschrift1"),
            paragraph(noted + run(" Unseen.", "<w:vanish/>")),
            table(["Berth", "Length", "Depth"], ["Alpha", "220", "11"]),
            table(["Owner", "Port Authority"], ["Builder", "Halden Marine"]),
            footnote="In euros.",
        ),
        "plan.docx",
    )
    assert page.text.split("\n")[:3] == ["Harbour plan", "Budget", "It costs 4 million <net>."]
    assert (page.title, page.heading_at(page.text.index("It costs"))) == ("Harbour plan", "Budget")
    assert rows(page) == {
        "Alpha | 220 | 11": HEADER,
        "Owner | Port Authority": "",
        "Builder | Halden Marine": "",
    }
    assert page.text.endswith("Notes\n1. In euros.")


def test_each_visible_sheet_has_its_name_and_its_values_as_shown():
    def adjust(book):
        book["Sales"]["B4"].number_format = "0.0%"
        book["Old"].sheet_state = "hidden"

    sales = [["Results 2024"], [], ["Region", "Share", "Since"], ["North", 0.255, datetime(2021, 3, 4)]]
    page = read(make_xlsx({"Sales": sales, "Old": [["Secret", 1]], "Empty": []}, adjust), "book.xlsx")
    assert page.text == "Sales\nResults 2024\nRegion | Share | Since\nNorth | 25.5% | 2021-03-04"
    assert page.context_at(page.text.index("North")) == "Sales > Results 2024 — Region | Share | Since"


def test_merged_cells_speak_for_all_that_they_span():
    def adjust(book):
        for cells in ("C1:D1", "A3:A4"):
            book["Sales"].merge_cells(cells)

    sales = [
        ["Land", "Town", "Sales", None],
        [None, None, 2023, 2024],
        ["Peru", "Lima", 5, 6],
        [None, "Ica", 7, 8],
    ]
    header = "Land | Town | Sales 2023 | Sales 2024"
    page = read(make_xlsx({"Sales": sales}, adjust), "book.xlsx")
    assert rows(page) == {"Peru | Lima | 5 | 6": header, "Peru | Ica | 7 | 8": header}


def test_a_value_left_under_a_merged_cell_is_not_shown():
    def adjust(book):
        # As LibreOffice merges, which keeps what the covered cells held.
        book["Sales"].merged_cells.add("A2:B3")

    sales = [["Land", "Town", "Sales"], ["Peru", "old", 5], ["older", "oldest", 7], ["Chile", "Arica", 9]]
    page = read(make_xlsx({"Sales": sales}, adjust), "book.xlsx")
    assert list(rows(page)) == ["Peru | | 5", "Peru | | 7", "Chile | Arica | 9"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1e21, "General", "1000000000000000000000"),
        (0.125, "0%", "13%"),
        (-1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (2_500_000, '0.0,," M"', "2.5 M"),
        (2_500_000, "#,##0,", "2,500,000"),
        (1234, "00000", "01234"),
        (12000, "0.00E+00", "12000"),
        (datetime(2024, 5, 1), "mmm-yy", "May 2024"),
        (datetime(2024, 5, 1, 9, 30), "m/d/yy h:mm", "2024-05-01 09:30"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_keeps_what_its_format_says(value, number_format, shown):
    assert shown_value(value, number_format) == shown


@pytest.mark.parametrize(
    "content",
    [
        "Berth,Length,Depth\nAlpha,220,11\n",
        "Berth;Length;Depth\r\nAlpha;220;11\r\n",
        "Berth\tLength\tDepth\nAlpha\t220\t11".encode("utf-16"),
        "\ufeffsep=;\nBerth;Length;Depth\nAlpha;220;11",
        'Port survey,,\nExported,2024-01-05,\n,,\n"Berth", "Length", "Depth"\n\nAlpha,220,11\n,,\n',
        ",Berth,Length,Depth\n,Alpha,220,11\n,Berth,Length,Depth\n",
        "```csv\nBerth,Length,Depth\nAlpha,220,11\n```",
    ],
)
def test_a_csv_row_keeps_its_header_however_it_was_saved(content):
    found = rows(read(content, "port.csv"))
    assert found["Alpha | 220 | 11"] == HEADER
    assert HEADER not in found


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Berth;Depth\nAlpha;11,5\nBravo;9,5",
            {"Alpha | 11,5": "Berth | Depth", "Bravo | 9,5": "Berth | Depth"},
        ),
        ("Alpha,220\nBravo,180", {"Alpha | 220": "", "Bravo | 180": ""}),
        ("Berth,Length\n,m\nAlpha,220", {"Alpha | 220": "Berth | Length m"}),
        ('A,B,C\n"x | y",,"1\n2"', {"x ¦ y | | 1 2": "A | B | C"}),
        ('A,B\n"open,1\nnext,2', {'"open | 1': "A | B", "next | 2": "A | B"}),
        (
            "A,B\nx,1\n\nCrew\nName,Age,Role\nAnn,31,Mate",
            {"x | 1": "A | B", "Ann | 31 | Mate": "Name | Age | Role"},
        ),
    ],
    ids=["decimal commas", "no header", "units", "bars and breaks", "a stray quote", "two tables"],
)
def test_a_value_stays_under_its_own_column(content, expected):
    assert rows(read(content, "port.csv")) == expected


def test_a_bar_at_the_edge_of_a_cell_makes_no_column():
    assert rows(read("A,B,C\nx |,|,1", "port.csv")) == {"x ¦ | ¦ | 1": "A | B | C"}


def test_no_value_is_lost_far_to_the_right_or_far_below():
    wide = [[f"Q{number}" for number in range(600)], list(range(600))]
    page = read(make_xlsx({"Survey": wide, "Notes": [["Top"], *[[]] * 5000, ["Bottom"]]}), "a.xlsx")
    assert " | ".join(map(str, wide[1])) in rows(page)
    assert " | ".join(wide[0]) in page.text
    assert page.text.endswith("Top\nBottom")
    assert not page.is_cut


def test_a_workbook_that_spans_too_many_cells_is_refused(monkeypatch):
    monkeypatch.setattr(book, "_MAX_CELLS", 1000)
    sheet = [[*[None] * 299, "far"]] * 2
    assert "far" in read(make_xlsx({"One": sheet}), "a.xlsx").text
    with pytest.raises(PageUnreadable, match="more than 1,000 cells"):
        read(make_xlsx({"One": sheet, "Two": sheet}), "a.xlsx")


@pytest.mark.parametrize("name", ["big.csv", "big.xlsx"])
def test_a_long_table_says_that_it_was_cut(name):
    cells = [["Berth", "Depth"], *([f"Berth {number}", number] for number in range(3000))]
    text = "\n".join(f"{one},{other}" for one, other in cells)
    content = text.encode() if name == "big.csv" else make_xlsx({"Port": cells})
    assert extract_page(content, url=f"file:///{name}", max_chars=1000, **OPTIONS).is_cut


@pytest.mark.parametrize(
    ("content", "name", "says"),
    [
        (make_docx(paragraph("Cut off."))[:-30], "a.docx", "damaged"),
        (make_zip({"word/document.xml": "<w:document"}), "a.docx", "damaged"),
        (make_zip({"xl/workbook.xml": "<workbook"}), "a.xlsx", "damaged|parsed"),
        (make_zip({"a.txt": "text"}), "a.xlsx", "an archive; unpack it"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "password"),
        (b"\xd0\xcf\x11\xe0 old".ljust(512), "a.xlsx", "old Office format"),
        (b"Just text.", "a.docx", "not the DOCX file"),
        (make_docx(), "a.docx", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(content, name, says):
    with pytest.raises(PageUnreadable, match=says):
        read(content, name)


def test_an_archive_that_unpacks_to_too_much_is_not_opened(monkeypatch):
    monkeypatch.setattr(archive, "_MAX_XML_MB", 1)
    with pytest.raises(PageUnreadable, match="unpacks to more than 1 MB"):
        read(make_docx(paragraph("a" * 2_000_000)), "a.docx")


def test_docs_answers_from_a_row_and_names_the_file_that_it_skips(cli, tmp_path):
    (folder := tmp_path / "port").mkdir()
    (folder / "berths.xlsx").write_bytes(make_xlsx({"Berths": [["Berth", "Depth (m)"], ["Bravo", 9]]}))
    (folder / "broken.docx").write_bytes(b"PK\x03\x04 nothing")
    cli.with_model(judge=finds("Bravo", "9", "Berth Bravo has a depth of 9."))
    result = cli("ask", "--docs", folder, "--json", "How deep is berth Bravo?").json
    assert (result["short_answer"], result["evidence"][0]["context"]) == ("9", "Berths — Berth | Depth (m)")
    assert result["warnings"] == [f"Skipped {folder / 'broken.docx'}: it is damaged or cut off."]
