import json
import re
from pathlib import Path

import pytest

from search_agent import SearchAgent
from search_agent.eval.__main__ import run as compare
from search_agent.eval.saved import load_evaluation
from tests.support.llm_server import LlmServer
from tests.support.pdf import make_pdf
from tests.support.world import BORN_IN_WARSAW, CURIE, WHERE_BORN, by_question, finds

ROOT = Path(__file__).parents[2]
DIED, RIVER = "Where did Marie Curie die?", "Which river did Marie Curie love?"
CASES = [
    {"case_id": "born", "query": WHERE_BORN, "answers": ["Warsaw"], "gold_pages": ["curie"]},
    {"case_id": "died", "query": DIED, "answers": ["Passy"], "gold_pages": ["curie"]},
    {"case_id": "river", "query": RIVER, "answers": []},
]
WRONG_ONCE = by_question({WHERE_BORN: BORN_IN_WARSAW, DIED: finds("Warsaw", "Warsaw")})


@pytest.fixture(autouse=True)
def cases(cli):
    Path("set").mkdir()
    Path("set/cases.jsonl").write_text("\n".join(map(json.dumps, CASES)))
    Path("set/pages.jsonl").write_text(json.dumps({"id": "curie", "title": CURIE.title, "text": CURIE.text}))


def figures(ran):
    return {name: figure["value"] for name, figure in ran.json["summary"]["metrics"].items()}


def failing_on(monkeypatch, question, error):
    real, asked = SearchAgent.ask, []

    async def ask(self, text, **options):
        asked.append(text)
        if text == question and asked.count(text) == 1:
            raise error
        return await real(self, text, **options)

    monkeypatch.setattr(SearchAgent, "ask", ask)
    return asked


def test_a_closed_web_is_scored_and_saved_with_how_it_was_run(cli):
    cli.set(LLM_API_KEY="sk-secret")
    ran = cli.with_model(judge=WRONG_ONCE)("--eval", "set", "--eval-label", "first try", "--json")
    expected = {
        "right": 0.5,
        "precision": 0.5,
        "unanswerable_answered": 0,
        "quotes_valid": 1,
        "gold_in_shown": 1,
    }
    assert ran.code == 0
    assert figures(ran).items() >= expected.items()
    assert not cli.engine.queries
    (saved,) = Path("eval_runs").iterdir()
    assert re.fullmatch(r"\d{8}T\d{6}Z_([0-9a-f]{7}|nogit)_first-try\.json", saved.name)
    assert "sk-secret" not in saved.read_text("utf-8")
    evaluation = load_evaluation(saved)
    assert evaluation.summary.model_dump(mode="json") == ran.json["summary"]
    assert (evaluation.run_metadata.engine, len(evaluation.run_metadata.data_sha256)) == ("llm", 64)
    assert [outcome.result.short_answer for outcome in evaluation.cases] == ["Warsaw", "Warsaw", None]


def test_a_crash_is_not_a_wrong_answer(cli, monkeypatch):
    failing_on(monkeypatch, DIED, RuntimeError("bug"))
    ran = cli.with_model(judge=WRONG_ONCE)("eval", "set", "--eval-no-save", "--json")
    assert ran.code == 4
    assert figures(ran).items() >= {"right": 0.5, "precision": 1, "crashed": 1 / 3}.items()
    assert not Path("eval_runs").exists()


def test_an_interrupted_evaluation_resumes(cli, monkeypatch):
    asked = failing_on(monkeypatch, DIED, KeyboardInterrupt())
    assert cli.with_model()("eval", "set").code == 130
    assert cli("eval", "set").code == 0
    assert asked == [WHERE_BORN, DIED, DIED, RIVER]
    (saved,) = Path("eval_runs").iterdir()
    assert len(load_evaluation(saved).cases) == 3


def test_two_evaluations_are_compared_case_by_case(cli, capsys):
    cli.with_model(judge=WRONG_ONCE)("eval", "set", "--eval-out", "a.json")
    right = by_question({WHERE_BORN: BORN_IN_WARSAW, DIED: finds("Passy", "Passy")})
    cli.with_model(judge=right)("eval", "set", "--eval-out", "b.json")
    assert compare(["a.json", "b.json"]) == 0
    out = capsys.readouterr().out
    assert re.search(r"Right rate .*0\.500 .*1\.000 .*\+0\.500", out)
    assert DIED in out
    assert WHERE_BORN not in out


def test_passages_are_measured_without_any_model(cli):
    found = figures(cli("eval", "set", "--passages-only", "--eval-no-save", "--json"))
    assert (found["answer_in_shown"], "right" in found) == (1, False)


def with_files(*cases):
    Path("set/files").mkdir()
    Path("set/files/a mill.pdf").write_bytes(make_pdf([["Oats are sown."], ["The mill opened in 1871."]]))
    Path("set/files/other.txt").write_text("The mill opened in 1902.")
    asked = {"query": "When was the mill opened?", "answers": ["1871"]}
    Path("set/cases.jsonl").write_text("\n".join(json.dumps(asked | case) for case in cases))


def test_a_case_sees_only_its_own_file_and_is_scored_by_its_gold_page(cli):
    with_files(
        {"file": "a mill.pdf", "gold_pdf_pages": [2, 7]},
        {"file": "a mill.pdf", "gold_pdf_pages": [3]},
        {"file": "other.txt"},
    )
    found = figures(cli("eval", "set", "--passages-only", "--eval-out", "a.json", "--json"))
    assert (found["gold_pdf_page_in_shown"], found["answer_in_shown"]) == (0.5, 2 / 3)
    assert [len(one.trace.pages) for one in load_evaluation(Path("a.json")).cases] == [1, 1, 1]


def test_passages_are_measured_for_a_question_that_asks_for_a_calculation(cli):
    with_files({"file": "a mill.pdf", "query": "Calculate the years since the mill was opened."})
    found = figures(cli("eval", "set", "--passages-only", "--eval-no-save", "--json"))
    assert (found["answer_in_shown"], found["failed"]) == (1, 0)


@pytest.mark.parametrize("file", ["lost.pdf", "../pages.jsonl"])
def test_a_file_that_the_set_does_not_bring_is_refused(cli, file):
    with_files({"file": file})
    assert cli("eval", "set", "--passages-only").is_refusal("is not in files/")


def test_a_model_can_grade(cli):
    cli.with_model(judge=WRONG_ONCE, grade={"grade": "right"})
    assert figures(cli("eval", "set", "--grader", "--eval-no-save", "--json"))["graded_precision"] == 1


def test_the_grader_s_server_does_not_get_the_tested_model_s_key(cli, serve):
    grader = LlmServer(serve, lambda chat: {"grade": "right"})
    cli.with_model(judge=WRONG_ONCE)
    cli.set(LLM_API_KEY="sk-of-the-tested-model", GRADER_LLM_BASE_URL=grader.base_url)
    cli.set(GRADER_LLM_MODEL=grader.model)
    cli("eval", "set", "--grader", "--eval-no-save")
    assert grader.chats
    assert "sk-of-the-tested-model" in str(cli.llm.server.requests[0].headers)
    assert not any("sk-of-the-tested-model" in str(one.headers) for one in grader.server.requests)


def test_a_grader_that_is_missing_or_half_set_is_refused(cli):
    assert cli("eval", "set", "--grader", "--eval-no-save").is_refusal("--grader needs a language model")
    cli.set(GRADER_LLM_MODEL="judge")
    assert cli("eval", "set", "--grader", "--eval-no-save").is_refusal("Set both GRADER_LLM_BASE_URL")


def test_another_file_is_not_overwritten(cli):
    Path("mine.json").write_text("{}")
    assert cli.with_model()("eval", "set", "--eval-out", "mine.json").is_refusal("not replaced")


def test_format_1_opens_whole():
    path = ROOT / "tests/data/evaluations/format_1.json"
    stored = json.loads(path.read_text("utf-8"))
    opened = load_evaluation(path).model_dump(mode="json", exclude_unset=True)
    for statement in (one for case in opened["cases"] for one in case["result"].get("statements", ())):
        # Format 1 has no backing, and a quote's is plain.
        assert statement.pop("backing", None) == ("quoted" if statement["block"] == "quote" else None)
    assert (opened["run_metadata"], opened["cases"]) == (stored["run_metadata"], stored["cases"])


@pytest.mark.models
@pytest.mark.usefixtures("home_with_models")
def test_the_embedded_engine_passes_the_smoke_set(cli):
    found = figures(cli("eval", ROOT / "eval_data/quality_smoke.jsonl", "--eval-no-save", "--json"))
    expected = {
        "right": 1,
        "disputed": 1,
        "claims_as_expected": 1,
        "unanswerable_answered": 0,
        "quotes_valid": 1,
    }
    assert found.items() >= expected.items()
