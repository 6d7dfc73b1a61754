import json
import subprocess
import sys

import pytest

import search_agent
from tests.support.llm_server import error
from tests.support.office import make_docx, paragraph
from tests.support.pdf import make_pdf
from tests.support.world import asked, confirms, denies, finds_all

BORN, DIED = "Marie Curie was born in Warsaw.", "She died in 1935."
JUDGE = finds_all(confirms(("born in Warsaw", "Warsaw")), denies(("died in 1935", "1934")))


@pytest.fixture
def cli(cli):
    return cli.with_model(judge=JUDGE)


def verdicts(result):
    return [claim["verdict"] for claim in result["claims"]]


def test_the_text_is_marked_by_verdict_and_each_claim_has_its_quote(cli):
    ran = cli("check", f"{BORN} I love her story.\n\n{DIED} She kept bees.")
    lines = ran.out.splitlines()
    assert lines[:3] == [f"{BORN} [1 ✓] I love her story. [–]", "", f"{DIED} [2 ✗] She kept bees. [3 ?]"]
    place = next(n for n, line in enumerate(lines) if line.startswith("2. ✗ Contradicted (line 3, "))
    assert lines[place + 1] == "   “She died in Passy in 1934.”"
    assert lines[-1].startswith("Supported: 1 · Contradicted: 1 · Not established: 1 · Not checked: 1")


@pytest.mark.parametrize(
    ("text", "code"), [(BORN, 0), ("I love it!", 0), (f"{BORN} {DIED}", 3), (f"{BORN} She kept bees.", 3)]
)
def test_the_exit_code_is_0_only_if_every_claim_is_supported(cli, text, code):
    assert cli("check", text).code == code


def test_an_outage_outranks_a_contradiction(cli):
    cli.with_model(judge=lambda chat: error(402, "No credit") if "bees" in asked(chat) else JUDGE(chat))
    ran = cli("check", f"{BORN} {DIED} She kept bees.", "--json")
    assert (ran.code, verdicts(ran.json)) == (4, ["supported", "contradicted", "insufficient_evidence"])


FILES = {
    "a.txt": f"{BORN}\r\n{DIED}".encode("utf-16"),
    "a.md": f"# Curie\n\n- **{BORN}**\n- {DIED}".encode(),
    "a.html": f"<html><body><p>{BORN}</p><script>x = 1867</script><p>{DIED}</p></body></html>".encode(),
    "a.docx": make_docx(paragraph(BORN), paragraph(DIED)),
    "a.pdf": make_pdf([[BORN], [DIED]]),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file(cli, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert verdicts(cli("check", "--file", name, "--json").json) == ["supported", "contradicted"]


def test_a_pdf_is_checked_although_a_page_cannot_be_read(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(make_pdf([[DIED], [BORN]]).replace(b"[5 0 R", b"[0 0 R"))
    result = cli("check", "--file", "a.pdf", "--json").json
    assert verdicts(result) == ["supported"]
    assert "Did not check page 1: the PDF is damaged there." in result["warnings"]


def test_the_standard_input_takes_text_and_files(cli):
    assert verdicts(cli("check", "-", "--json", typed=BORN).json) == ["supported"]
    command = [sys.executable, "-m", "search_agent", "check", "-", "--json"]
    ran = subprocess.run(command, input=FILES["a.pdf"], capture_output=True)
    assert (ran.returncode, [claim["page"] for claim in json.loads(ran.stdout)["claims"]]) == (3, [1, 2])


def test_as_cited_it_names_a_dead_link_and_a_page_that_does_not_say_so(cli):
    cli.publish("/bees", "Bees", "Bees make honey, and Marie Curie never wrote of it.")
    text = "\n\n".join(f"{BORN} [source]({cli.site.url}/{path})" for path in ("curie", "bees", "lost"))
    ran = cli("check", text, "--cited")
    assert (ran.code, cli.engine.queries) == (3, [])
    assert "/bees: does not say so" in ran.out and "/lost: dead link" in ran.out


def test_a_texts_link_to_a_private_address_is_not_followed(cli, serve):
    private = serve(host="127.0.0.2")
    (claim,) = cli("check", f"{BORN} <{private.url}/admin>", "--cited", "--json").json["claims"]
    assert (claim["citations"][0]["status"], private.requests) == ("unreadable", [])


def test_own_files_or_pages_are_the_only_sources(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("Marie Curie was born in Warsaw, as the register has it.")
    for source in (["--docs", "notes.txt"], ["--url", f"{cli.site.url}/curie"]):
        assert cli("check", BORN, *source).code == 0
    assert cli.engine.queries == []


def test_a_file_is_no_evidence_for_itself(cli, tmp_path):
    (tmp_path / "draft.md").write_text(BORN)
    assert cli("check", "--file", "draft.md", "--docs", "draft.md").code == 3


def test_the_text_stays_text_in_the_terminal(cli):
    assert "\x1b" not in cli("check", f"{BORN} \x1b]0;title\x07\x1b[2J Her [red]bees[/red] flew in 1900.").out


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["-"], "no words"),
        ([BORN, "--file", "a.md"], "one thing"),
        (["article.md"], "give --file"),
        (["--file", "missing.md"], "cannot be read"),
        (["--file", "."], "cannot be read"),
        ([BORN, "--text-date", "soonish"], "--text-date"),
        (["word " * 100_001], "the limit is 100,000 words"),
    ],
    ids=range(7),
)
def test_a_wrong_call_is_refused_before_anything_is_spent(cli, arguments, why):
    assert cli("check", *arguments).is_refusal(why)
    assert (cli.llm.bodies, cli.engine.queries) == ([], [])


def test_in_the_library(cli):
    result = search_agent.check(f"{BORN} {DIED}")
    assert [claim.verdict for claim in result.claims] == ["supported", "contradicted"]
    assert "Contradicted: Marie Curie died in 1935." in search_agent.to_markdown(result)


def test_in_a_batch_a_text_is_split_and_a_claim_is_not(cli, tmp_path):
    lines = [
        {"id": "text", "text": f"{BORN} {DIED}"},
        {"id": "claim", "claim": f"{BORN} {DIED}", "text": "ignored"},
        {"id": "cited", "text": BORN, "cited": True},
        {"id": "wrong", "text": BORN, "cited": "perhaps"},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    rows = {
        row["id"]: row for row in map(json.loads, cli("batch", "in.jsonl", "--out", "-").out.splitlines())
    }
    assert [len(rows[line["id"]]["claims"]) for line in lines] == [2, 1, 1, 0]
    assert (rows["cited"]["claims"][0]["reason"], rows["wrong"]["reason"]) == ("uncited", "invalid_input")


def test_in_an_evaluation_which_stores_no_runs(cli, tmp_path):
    expected = [
        {"match": "Warsaw", "expected_verdict": "supported"},
        {"match": "Curie died", "expected_verdict": "contradicted"},
    ]
    (tmp_path / "cases.jsonl").write_text(json.dumps({"text": f"{BORN} {DIED}", "expected_claims": expected}))
    metrics = cli("eval", "cases.jsonl", "--no-save", "--json").json["summary"]["metrics"]
    assert (metrics["claims_as_expected"]["value"], cli("runs", "list", "--json").json) == (1, [])
