"""A list or a block of code keeps its lines in every format, and stays text."""

import lxml.html
import pytest
from markdown_it import MarkdownIt

from search_agent import export, to_markdown
from search_agent.domain.answers.answer import Answer
from search_agent.domain.answers.result import Result
from search_agent.domain.receipts.audit import text_faults
from search_agent.domain.receipts.backing_audit import backing_faults
from search_agent.domain.sources.pages import Heading, Stretch
from search_agent.domain.sources.passages import Quote
from search_agent.interfaces.render.page_layout import laid_out
from search_agent.interfaces.render.terminal import as_plain_text, lines_of
from search_agent.testing import page
from tests.support.documents import words_of

STEPS = "Do this:\n1. Open <b>the</b> lid\n# Pour *slowly*"
CODE = "def brew():\n    return '```'\n\n![x](chart.png)\n<script>alert(1)</script> [2]"


@pytest.fixture
def result():
    text = f"Brewing\n{STEPS}\n{CODE}"
    code = Stretch(start=text.index("def"), end=len(text), kind="code")
    marks = {"headings": (Heading(start=0, text="Manual > Brewing"),), "stretches": (code,)}
    source = page("https://a.example/", text, "Manual").model_copy(update=marks)
    spans = (text.index("Do this"), code.start - 1), (code.start, code.end)
    answer = Answer("en")
    answer.whole([Quote(page=source, start=start, end=end, language="en") for start, end in spans])
    cited = {"evidence": answer.citations.evidence, "sources": answer.citations.sources}
    said = {"text": answer.text, "statements": tuple(answer.statements)}
    return Result(run_id="r", query="How?", engine="embedded", status="answered", **said, **cited)


def test_the_terminal_shows_the_heading_the_lines_and_the_indentation(result):
    shown = as_plain_text(lines_of(result))
    assert shown.startswith("Brewing\n\n> Do this:\n> 1. Open <b>the</b> lid\n> # Pour *slowly* [1]\n")
    assert "\n    def brew():\n        return '```'\n" in shown


def test_in_markdown_nothing_of_it_is_markup(result):
    tree = lxml.html.fromstring(MarkdownIt().render(to_markdown(result)))
    assert tree.findtext(".//pre/code") == f"{CODE}\n"
    assert not tree.xpath("//script | //img | //b | //em | //ol | //h1")


def test_the_page_gets_each_with_its_evidence(result):
    blocks = [(one.kind, one.spans[0].text, len(one.spans[0].evidence)) for one in laid_out(result).blocks]
    assert blocks[1:] == [("quote", STEPS, 1), ("code", CODE, 1)]


@pytest.mark.parametrize("ending", ["html", "docx", "pdf"])
def test_a_document_has_all_the_words(result, ending, tmp_path):
    words = " ".join(words_of(export(result, tmp_path / f"r.{ending}")[0]).split())
    assert "Open <b>the</b> lid" in words and "<script>alert(1)</script>" in words


def test_the_audit_finds_no_fault(result):
    assert [*text_faults(result), *backing_faults(result)] == []
