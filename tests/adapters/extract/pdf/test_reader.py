from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from search_agent.adapters.extract.formats import extract_page
from search_agent.ports.errors import PageUnreadable
from tests.support.pdf import Text, make_pdf

TWO_PAGES = make_pdf([["The harbour opened in 1931."], ["The last ferry left in 1988."]])


def read(content, content_type=None, max_chars=100_000):
    url, now = "https://example.org/download?id=7", datetime(2025, 3, 1, tzinfo=UTC)
    return extract_page(content, url=url, content_type=content_type, fetched_at=now, max_chars=max_chars)


def page_number(page, words):
    return page.page_number_at(page.text.index(words))


@pytest.mark.parametrize("content_type", [None, "application/octet-stream", "text/html"])
def test_a_pdf_is_known_by_its_content(content_type):
    page = read(TWO_PAGES, content_type)
    assert (page.kind, page.text) == ("pdf", "The harbour opened in 1931.\nThe last ferry left in 1988.")


def test_a_text_that_mentions_the_signature_is_not_a_pdf():
    assert read(b"Such files begin with %PDF-1.4.").kind == "text"


def test_pages_keep_their_numbers_past_a_cover_and_a_blank():
    page = read(make_pdf([[Text("Harbour report", size=24)], [], ["Trade rose to 1,200 tonnes that year."]]))
    assert page.title == "Harbour report"
    assert len(page.page_starts) == 3
    assert page_number(page, "Trade rose") == 3


@pytest.mark.parametrize(("stated", "title"), [("Отчёт", "Отчёт"), ("Microsoft Word - a.docx", "Tides")])
def test_the_stated_title_counts_unless_it_is_a_placeholder(stated, title):
    assert read(make_pdf([["Tides"]], title=stated)).title == title


def test_lines_become_paragraphs_under_headings():
    lines = [
        Text("History", size=16),
        "The harbour opened in 1931 after a long dispute about the construc-",
        "tion of the pier and the price of land.",
        "",
        "Trade fell later.",
    ]
    page = read(make_pdf([lines]))
    assert page.text.split("\n") == [
        "History",
        "The harbour opened in 1931 after a long dispute about the construction of the pier and the price"
        " of land.",
        "Trade fell later.",
    ]
    assert page.heading_at(page.text.index("Trade")) == "History"


def test_a_sentence_runs_on_past_page_numbers_and_running_heads():
    bodies = ["The pier was built of", "timber from the hills.", "It burned in 1960."]
    pages = [
        [Text("Harbour report", y=760), Text(body, y=700), Text(str(number), y=40)]
        for number, body in enumerate(bodies, 1)
    ]
    page = read(make_pdf(pages))
    assert page.text == "Harbour report\nThe pier was built of timber from the hills.\nIt burned in 1960."
    assert [page_number(page, words) for words in ("The pier", "timber", "It burned")] == [1, 2, 3]


def test_a_damaged_page_does_not_spoil_the_others():
    page = read(TWO_PAGES.replace(b"[5 0 R", b"[0 0 R"))
    assert page.text == "The last ferry left in 1988."
    assert page_number(page, "The last") == 2
    assert page.unread == ("page 1: the PDF is damaged there",)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (make_pdf([["Secret."]], locked=True), "password"),
        (make_pdf([]), "damaged"),
        (TWO_PAGES[:300], "damaged"),
        (make_pdf([[], []]), "has no text"),
        (make_pdf([[]] * 10_001), "10,001 pages, and the limit is 10,000"),
    ],
    ids=["locked", "no pages", "cut off", "blank", "too long"],
)
def test_an_unreadable_pdf_says_why(content, reason):
    with pytest.raises(PageUnreadable, match=reason):
        read(content)


def test_several_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as threads:
        assert len({page.text for page in threads.map(read, [TWO_PAGES] * 40)}) == 1


PROSE = ["Gulls were counted on each of the islands in the spring of every year, and the counts were"] * 3


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (
            [Text("Gulls of the north", font="Helvetica-Bold"), "", Text("Abstract", 13), *PROSE],
            "Gulls of the north",
        ),
        ([Text("Abstract", 13), *PROSE, "", Text("Method", 13), *PROSE], "download"),
        (["Draft", Text("Gulls", 20), Text("of the north", 20), "", *PROSE], "Gulls of the north"),
        (
            [
                *(Text("UNITED STATES", 18), Text("SECURITIES AND EXCHANGE COMMISSION", 18), "FORM 10-K"),
                *("For the fiscal year ended May 31, 2021", "Norland Inc."),
                "(Exact name of registrant as specified in its charter)",
            ],
            "Norland Inc. Form 10-K for the fiscal year ended May 31, 2021",
        ),
    ],
)
def test_the_title_is_what_the_document_is_called(lines, title):
    assert read(make_pdf([lines], title="0000123-21-000028")).title == title
