"""Every format says where a quote stands, names the columns of a row, and keeps code as it is."""

import json
from datetime import UTC, datetime

import pytest

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.domain.answers.citations import Citations, as_lead
from search_agent.domain.receipts.receipt import sealed
from search_agent.domain.sources.passages import Quote
from search_agent.interfaces.render.sources import cited_quote, lead_title
from tests.support.documents import words_of
from tests.support.extracted import read
from tests.support.office import make_xlsx
from tests.support.world import finds


def quote_of(page, words):
    start = page.text.index(words)
    return Quote(page=page, start=start, end=start + len(words), language="en")


def shown(quote):
    (citations := Citations()).cite([quote], "supports")
    return cited_quote(citations.evidence[0], "", False, "en")


@pytest.fixture
def sheet_run(cli, tmp_path):
    rows = [["Berth", "Depth (m)", "Cranes"], ["Alpha", 11, 2], ["Bravo", 9, None]]
    (file := tmp_path / "berths.xlsx").write_bytes(make_xlsx({"North": rows}))
    cli.with_model(judge=finds("Bravo", "9", "Berth Bravo has a depth of 9."))
    return cli("ask", "--docs", file, "--json", "How deep is berth Bravo?").json


def test_a_row_is_shown_with_its_place_and_its_columns(cli, sheet_run, tmp_path):
    assert sheet_run["evidence"][0]["place"] == "Sheet North, row 3"
    texts = [cli("runs", "show", sheet_run["run_id"]).out]
    for suffix in ("md", "html", "docx"):
        cli("runs", "export", sheet_run["run_id"], "--out", path := tmp_path / f"a.{suffix}")
        texts.append(words_of(path))
    for text in texts:
        assert "Sheet North, row 3" in text
        assert "Berth: Bravo · Depth (m): 9" in text


@pytest.mark.parametrize(
    "change",
    [{"place": "Sheet North, row 2"}, {"ocr": True}, {"rows": [[{"column": "Cranes", "text": "9"}]]}],
)
def test_the_audit_checks_a_place(cli, sheet_run, tmp_path, change):
    cli("runs", "export", sheet_run["run_id"], "--format", "receipt", "--out", path := tmp_path / "r.json")
    assert cli("audit", path).code == 0
    receipt = json.loads(path.read_text("utf-8"))
    receipt["result"]["evidence"][0] |= change
    path.write_text(json.dumps(sealed(receipt)))
    assert f"its {next(iter(change))} is not that of the page" in cli("audit", path).out


def test_a_quote_from_the_middle_of_a_row_keeps_its_column():
    page = read("Berth,Depth,Note,Cranes\nBravo,9,Dredged. Now closed.,4", "a.csv")
    assert shown(quote_of(page, "Now closed. | 4")).rows == ("Berth: Bravo · Note: Now closed. · Cranes: 4",)


def test_a_quote_from_ocr_says_so():
    builder = PageBuilder(max_chars=100)
    with builder.stretch("ocr"):
        builder.paragraph("Paid in May.")
    page = builder.build(url="file:///a.png", title="Bill", fetched_at=datetime(2026, 1, 1, tzinfo=UTC))
    assert "OCR" in shown(quote_of(page, "Paid")).note
    assert "OCR" in lead_title(as_lead(quote_of(page, "Paid")), "en")


def test_cited_code_keeps_its_spacing(cli, tmp_path):
    (file := tmp_path / "a.md").write_text('# Padding\n\n```\nif wide:\n    gap = "a   b"\n```')
    cli.with_model(judge=finds("gap =", "a b", "The padding gap is a b."))
    result = cli("ask", "--docs", file, "--json", "What is the padding gap?").json
    texts = [cli("runs", "show", result["run_id"]).out]
    for suffix in ("md", "html", "docx"):
        cli("runs", "export", result["run_id"], "--out", path := tmp_path / f"out.{suffix}")
        texts.append(words_of(path))
    assert all('    gap = "a   b"' in text for text in texts)
