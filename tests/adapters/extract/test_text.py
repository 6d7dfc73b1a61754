import codecs
import unicodedata
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search_agent.adapters.extract.formats import extract_page
from search_agent.adapters.extract.metadata import labelled_date
from search_agent.ports.errors import PageUnreadable

NOW = datetime(2025, 3, 1, tzinfo=UTC)
RUSSIAN = "Гавань открылась в 1931 году после долгого спора о цене земли."
CHINESE = "这座港口于1931年开放，此前城镇和铁路公司就土地价格争论了很长时间。"
PORTUGUESE = "A construção do porto começou em 1931, após uma discussão sobre o preço."


def read(content, name="notes.txt", content_type=None, max_chars=100_000):
    content = content.encode() if isinstance(content, str) else content
    url = f"https://example.org/{name}"
    return extract_page(content, url=url, content_type=content_type, fetched_at=NOW, max_chars=max_chars)


def context_of(page, words):
    return page.context_at(page.text.index(words))


def test_markdown_is_read_as_it_renders():
    page = read(
        '---\ntitle: "Harbour: a guide"\ndate: 2024-05-06\n---\n# Vell\n\nIt **opened** in\n[1931](x.md).\n\n'
        "## Fees\n\n| Boat | Fee |\n|---|---|\n| Yacht | 40 |\n\n- One\n- Two\n\n```\na < b\n```\n",
        "guide.md",
    )
    assert page.text == "Vell\nIt opened in 1931.\nFees\nBoat | Fee\nYacht | 40\nOne\nTwo\na < b"
    assert (page.title, page.published, page.kind) == ("Harbour: a guide", date(2024, 5, 6), "text")
    assert context_of(page, "Yacht") == "Fees — Boat | Fee"


@pytest.mark.parametrize("placeholder", ["<name>", "<title>", "<script>", "<select>", "<T>"])
def test_a_placeholder_in_angle_brackets_is_text_and_swallows_nothing(placeholder):
    page = read(f"Run berth {placeholder} now.\n\nThe fee is <b>40</b> euros.", "guide.md")
    assert page.text == f"Run berth {placeholder} now.\nThe fee is 40 euros."


def test_wrapped_lines_are_joined_but_lists_and_fields_are_not():
    page = read(
        "Vell\n====\n\nThe harbour opened in 1931 after a long dispute about the\nprice of land.\n\n"
        "Depth: 9 m\nBerths: 14\n\n- salt\n- coal\n"
    )
    assert page.title == "Vell"
    assert page.text.split("\n")[1:] == [
        "The harbour opened in 1931 after a long dispute about the price of land.",
        *("Depth: 9 m", "Berths: 14", "salt", "coal"),
    ]


def test_accents_that_are_stored_apart_keep_a_column_in_its_place():
    table = "=====  ===\nPorto  Fee\n=====  ===\nÉvéré  40\n=====  ===\n"
    assert read(unicodedata.normalize("NFD", table)).text == "Porto | Fee\nÉvéré | 40"


def test_a_drawn_table_keeps_its_header():
    page = read("=====  ===\nBoat   Fee\n=====  ===\nYacht  40\n=====  ===\n")
    assert context_of(page, "Yacht | 40") == "Boat | Fee"


def test_restructured_text_gives_signatures_and_version_notes():
    page = read(".. function:: predict(days=7)\n\n   Return a :class:`Tide`.\n\n   .. versionadded:: 2.4\n")
    assert page.text == "predict(days=7)\nReturn a Tide.\nNew in version 2.4."
    assert context_of(page, "New in") == "predict(days=7)"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_a_stray_nul_leaves_no_trace(name):
    assert read("The fee\0 is 40 euros.", name).text == "The fee is 40 euros."


def test_a_file_without_a_heading_is_titled_by_its_name():
    assert read("Just a line.", "tide%20notes.txt").title == "tide notes.txt"


@pytest.mark.parametrize("text", [RUSSIAN, CHINESE, PORTUGUESE])
@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_outranks_a_wrong_header(text, charset):
    assert read(text.encode(charset), content_type="text/plain; charset=iso-8859-1").text == text


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        *((RUSSIAN, charset) for charset in ("cp1251", "koi8-r", "utf-16-le", "utf-16-be")),
        *((PORTUGUESE, charset) for charset in ("cp1252", "utf-16-le")),
        (CHINESE, "gbk"),
    ],
)
def test_an_unlabelled_charset_is_detected(text, charset):
    assert read(text.encode(charset)).text == text


@pytest.mark.parametrize("content_type", ["text/html", "text/html; charset=ISO-8859-1"])
@pytest.mark.parametrize(("text", "charset"), [(RUSSIAN, "windows-1251"), (CHINESE, "GBK")])
@pytest.mark.parametrize(
    "meta", ['<meta charset="{}">', '<meta http-equiv="Content-Type" content="text/html; charset={}">']
)
def test_a_charset_named_only_in_a_meta_tag(meta, text, charset, content_type):
    markup = f"<html><head>{meta.format(charset)}</head><body><p>{text}</p></body></html>"
    assert read(markup.encode(charset), "page", content_type).text == text


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        (
            "Port został otwarty w 1931 roku po długim sporze o cenę ziemi, którą chciało kupić miasto.",
            "cp1250",
        ),
        ("Liman, arazi fiyatı üzerine uzun bir tartışmadan sonra 1931'de açıldı.", "cp1254"),
        ("港は土地の価格をめぐる長い争いの末、1931年に開かれた。", "cp932"),
        ("항구는 땅값을 둘러싼 긴 다툼 끝에 1931년에 문을 열었다.", "cp949"),
        ("Le port a été ouvert en 1931, après une longue dispute à propos du prix.", "mac-roman"),
        ("The harbour’s fee is £40 a night, or 45 € – “the lowest on the coast”.", "cp1252"),
    ],
)
def test_a_file_in_another_code_page(text, charset):
    assert read(text.encode(charset)).text == text


@pytest.mark.parametrize(
    ("text", "charset", "label"),
    [
        ("Łódź", "iso8859-2", "ISO-8859-2"),
        ("Rīga", "cp1257", '"windows-1257"'),
        (PORTUGUESE, "cp1252", "odd"),
    ],
)
def test_the_header_settles_what_the_bytes_leave_open(text, charset, label):
    assert read(text.encode(charset), content_type=f"text/plain; charset={label}").text == text


@pytest.mark.parametrize("value", ["£40", "4½", "90 m²", "45 €", "25°C", "naïve", "£4½", "£12 at Ann’s café"])
def test_a_lone_sign_in_a_table_from_excel_is_western(value):
    page = read(f"Boat,Nightly fee\r\nYacht,{value}\r\n".encode("cp1252"), "fees.csv")
    assert page.text == f"Boat | Nightly fee\nYacht | {value}"


def test_a_stray_byte_in_a_page_served_as_utf8_costs_one_character():
    page = read(RUSSIAN.encode() + b" \xe9 ok", content_type="text/plain; charset=utf-8")
    assert page.text == f"{RUSSIAN} \ufffd ok"


@pytest.mark.parametrize(
    ("text", "charset"),
    [(PORTUGUESE, "utf-8"), (PORTUGUESE, "cp1252"), (RUSSIAN, "cp1251"), (CHINESE, "gbk")],
)
def test_the_first_letter_beyond_ascii_may_come_late(text, charset):
    markup = f"<html><script>{'var a = 1;' * 30_000}</script><p>{text}</p>"
    assert read(markup.encode(charset), "page.html").text == text


@pytest.mark.parametrize(
    ("content", "content_type", "reason"),
    [
        (b" \n", None, "empty"),
        (codecs.BOM_UTF8, None, "no text"),
        (bytes(range(256)) * 4, "text/html", "binary"),
        (b"<svg></svg>", "image/svg+xml", "image/svg"),
    ],
)
def test_what_is_not_a_document_is_unreadable(content, content_type, reason):
    with pytest.raises(PageUnreadable, match=reason):
        read(content, content_type=content_type)


def test_a_long_page_is_cut_between_blocks_and_says_so():
    def cut_at(limit):
        page = extract_page(
            b"It costs 40.\n\nIt weighs 1200 kg.",
            url="a:b",
            content_type=None,
            fetched_at=NOW,
            max_chars=limit,
        )
        return page.text, page.is_cut

    assert cut_at(25) == ("It costs 40.", True)
    assert cut_at(31) == ("It costs 40.\nIt weighs 1200 kg.", False)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_megabytes_without_a_full_stop_are_cut_between_words(name):
    page = read("harbour " * 250_000, name)
    assert len(page.text) > 99_000
    assert set(page.text.split(" ")) == {"harbour"}


def test_an_endless_run_of_combining_marks_is_read():
    assert len(read("a" + "\u0301\u0323" * 200_000).text) == 100_000


PIECES = [
    *(
        "<p>",
        "</p>",
        "<h2>",
        "<table>",
        "<tr>",
        "<td>",
        "<th colspan=2>",
        "<dl><dt>",
        "<dd>",
        "<pre>",
        "<br>",
    ),
    *("<sup>", "<frameset>", "&#0;", "\n", "\n\n", "\r", "  ", "# ", "- ", "| a | b |\n", "|---|---|\n"),
    *("====\n", "```\n", ".. note::", ".. class:: A\n", "::", "\x1b[1m", "\u2028", "\xad", "word-\n"),
    *("Salt.", "12", "港口", "ё"),
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join),
    st.sampled_from(["a.txt", "a.md", "a.html"]),
    st.integers(1, 200),
)
def test_any_input_gives_clean_lines_and_true_offsets(source, name, max_chars):
    try:
        page = read(source, name, max_chars=max_chars)
    except PageUnreadable as error:
        assert "could not be parsed" not in str(error)
        return
    assert len(page.text) <= max_chars
    assert "\x1b" not in page.text
    assert all(line and line == line.strip() for line in page.text.split("\n"))
    assert page.text.splitlines() == page.text.split("\n")
    for start in [each.start for each in (*page.headings, *page.tables)]:
        assert start == 0 or page.text[start - 1] == "\n"
    assert all(table.start < table.end <= len(page.text) for table in page.tables)


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("Last updated 3 March 2024.", "2024-03-03"),
        ("Date: 2024-03-17", "2024-03-17"),
        ("Опубликовано: 7 октября 2024", "2024-10-07"),
        ("Date: 01/02/2024", None),
        ("Published in 1965, it won a prize.", None),
        ("Data 2024", None),
    ],
)
def test_a_file_may_state_its_date(line, day):
    found = labelled_date(f"Handbook\n{line}\nText.", date(2025, 1, 1))
    assert (found and str(found)) == day


@pytest.mark.parametrize("header", ["Town,1870,1880,1890", "Town,100+,03.30,Total"])
def test_a_header_may_name_columns_by_figures(header):
    page = read(f"{header}\nOrvel,4,5,9\nTarn,1,2,3\nAlde,2,2,4\n".encode(), "towns.csv")
    assert page.tables[0].header == header.replace(",", " | ")
