from io import BytesIO

import pypdfium2
import pytest
from fpdf import FPDF
from PIL import Image

from search_agent.adapters.extract.pdf import reader
from search_agent.adapters.extract.pdf.sheets import Face, Sheet, Word
from search_agent.adapters.search.docs import update
from search_agent.adapters.search.docs.backend import DocsBackend
from search_agent.adapters.system.extras import has_extra
from search_agent.domain.runs.events import Warned
from search_agent.ports.clock import system_clock
from search_agent.ports.errors import PageUnreadable
from tests.support.pdf import PICTURE, Drawn, Text, make_pdf
from tests.support.typeset import read, row

needs_ocr = pytest.mark.skipif(not has_extra("ocr"), reason="needs the `ocr` extra")

MIXED = make_pdf([["The deed follows."], [PICTURE], [PICTURE], [], [PICTURE]])


def scan(texts):
    page = pypdfium2.PdfDocument(make_pdf([texts]))[0]
    return page.render(scale=1.5, crop=(60, 650, 190, 60)).to_pil()


def saved(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.fixture
def ocr(monkeypatch):
    """Says whether the extra is there. It then reads one sentence on every page."""

    def install(is_there):
        found = Sheet(792, [Word("Paid.", 72, 100, 300, 10, Face())], is_ocr=True)
        monkeypatch.setattr(reader, "recognise", lambda _: found)
        monkeypatch.setattr(reader, "LONGEST_SIDE", 50)
        for module in (reader, update):
            monkeypatch.setattr(module, "has_extra", lambda _: is_there)

    return install


@needs_ocr
def test_a_table_is_read_from_a_picture_that_lies_askew():
    table = [*row(714, "Port", "2023", "2022"), *row(696, "Tarvik", "1,200", "950")]
    image = scan([*table, *row(678, "Sund", "310", "275")]).rotate(
        1, Image.Resampling.BICUBIC, fillcolor="white"
    )
    page = read(saved(image, "JPEG", quality=90), "file:///a.jpg")
    assert page.text == "Port | 2023 | 2022\nTarvik | 1,200 | 950\nSund | 310 | 275"
    assert page.table_header_at(page.text.index("Sund")) == "Port | 2023 | 2022"
    assert page.stretch_at(0, "ocr")


@needs_ocr
def test_a_scanned_page_among_others_is_read_upside_down_and_marked(monkeypatch):
    monkeypatch.setattr(reader, "LONGEST_SIDE", 550)
    pdf = FPDF(unit="pt", format=(362, 82))
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.text(20, 40, "The deed follows.")
    pdf.add_page()
    pdf.image(scan([Text("The mill was sold for 4,800 crowns.", y=690)]).rotate(180), 0, 0, 362, 82)
    page = read(bytes(pdf.output()))
    assert (page.text, page.unread) == ("The deed follows.\nThe mill was sold for 4,800 crowns.", ())
    assert [bool(page.stretch_at(at, "ocr")) for at in page.page_starts] == [False, True]


def test_a_searchable_scan_is_marked_without_the_extra(ocr):
    ocr(False)
    page = read([[PICTURE, Drawn("3 Tr"), "The mill was sold."]])
    assert (page.text, page.unread, bool(page.stretch_at(0, "ocr"))) == ("The mill was sold.", (), True)


def test_without_the_extra_the_pages_are_named_and_it_is_offered(ocr):
    ocr(False)
    (gap,) = read(MIXED).unread
    assert gap.startswith("pages 2–3, 5: ") and gap.endswith("pip install '.[ocr]'")
    for content in (make_pdf([[PICTURE]]), saved(Image.new("L", (50, 50)), "WEBP")):
        with pytest.raises(PageUnreadable, match="`ocr` extra"):
            read(content)


def test_scans_past_the_limit_are_named(ocr):
    ocr(True)
    assert (
        read(make_pdf([[PICTURE]] * 5), "https://example.org/a.pdf")
        .unread[0]
        .startswith("pages 4–5: OCR reads 3")
    )
    frames = [Image.new("1", (50, 50))] * 31
    page = read(saved(frames[0], "TIFF", save_all=True, append_images=frames[1:]))
    assert page.unread[0].startswith("page 31: OCR reads 30")


def test_a_damaged_or_huge_picture_says_so(ocr):
    ocr(True)
    with pytest.raises(PageUnreadable, match="damaged"):
        read(saved(Image.effect_noise((50, 50), 50), "PNG")[:200])
    with pytest.raises(PageUnreadable, match="80 million pixels"):
        read(saved(Image.new("1", (9100, 9100)), "PNG"))


async def test_a_folder_of_photos_gets_one_warning_and_is_read_once_the_extra_is_there(ocr, tmp_path):
    async def warnings(seconds):
        events, options = [], {"index_folder": tmp_path / "index", "max_chars": 1000, "clock": system_clock}
        backend = DocsBackend([folder], picture_seconds=seconds, **options)
        await backend.prepare(events.append)
        text = (await backend.fetch((folder / "deed.pdf").as_uri())).text
        await backend.aclose()
        return [event.message for event in events if isinstance(event, Warned)], text

    (folder := tmp_path / "docs").mkdir()
    (folder / "deed.pdf").write_bytes(make_pdf([["The deed follows."], [PICTURE]]))
    for number in range(25):
        Image.new("L", (50, 50)).save(folder / f"{number}.png")
    ocr(False)
    (photos, pages), _ = await warnings(60)
    assert "and 22 more: a picture needs OCR" in photos and "deed.pdf, skipped page 2" in pages
    ocr(True)
    (photos,), text = await warnings(0)
    assert "and 22 more" in photos and "OCR_SECONDS" in photos
    assert text == "The deed follows.\nPaid."
    assert await warnings(60) == ([], text)
