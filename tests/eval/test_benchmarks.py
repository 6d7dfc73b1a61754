"""Invented cases, laid out as the publishers lay out theirs, and answered by a scripted model."""

import json
import re
from pathlib import Path

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from search_agent import InvalidInput
from search_agent.eval.benchmarks import final_answer
from search_agent.eval.datasets import load_dataset
from search_agent.eval.saved import load_evaluation
from tests.support.llm_server import LlmServer
from tests.support.world import BORN_IN_WARSAW, WHERE_BORN, by_question, finds, numbers

MILL = "When was the mill opened?"
PROBLEM = {"problem": "What is half of one?", "level": "Level 1", "solution": r"It is $\boxed{\frac{1}{2}}$."}


def write(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if path.endswith(".parquet"):
        columns = {name: Array([str(row[name]) for row in rows], DataType.string()) for name in rows[0]}
        write_parquet(Table.from_pydict(columns), path)
    else:
        Path(path).write_text("\n".join(map(json.dumps, rows)))


def task(name, question=MILL, answer="1871", level=2, file=""):
    return {"task_id": name, "Question": question, "Level": level, "Final answer": answer, "file_name": file}


def grades(chat):
    asked = json.loads(chat.user)
    return {"grade": "right" if asked["accepted_answers"][0] in asked["reply"] else "wrong"}


def figures():
    return {name: one.value for name, one in load_evaluation(Path("a.json")).summary.metrics.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "simple_qa_test_set.csv",
            "metadata,problem,answer\n\"{{'topic': 'Art'}}\",{0},Warsaw\n{{}},{0},Łódź",
        ),
        ("test.tsv", "\tPrompt\tAnswer\treasoning_types\n0\t{0}\tWarsaw\tA | B\n1\t{0}\tŁódź\tA"),
    ],
)
def test_simpleqa_and_frames_are_graded_and_priced(cli, serve, name, content):
    Path(name).write_text(content.format(WHERE_BORN), "utf-8")
    grader = LlmServer(serve, grades)
    cli.set(LLM_PROMPT_PRICE="1000", LLM_COMPLETION_PRICE="0")
    cli.set(GRADER_LLM_BASE_URL=grader.base_url, GRADER_LLM_MODEL=grader.model)
    ran = cli.with_model()("eval", name, "--grader", "--no-cache", "--eval-out", "a.json")
    tokens = sum(chat.prompt_tokens for chat in cli.llm.chats)
    expected = {
        "graded_right": 0.5,
        "graded_wrong_answered": 0.5,
        "llm_calls": 2,
        "prompt_tokens": tokens / 2,
    }
    assert figures().items() >= expected.items()
    assert figures()["cost"] == pytest.approx(tokens / 2000)
    # The tested model's price is not the grader's.
    assert re.search(r"Answering .* and cost \$\d.*\nGrading .* set GRADER_LLM_PROMPT_PRICE", ran.out)
    cli.set(GRADER_LLM_PROMPT_PRICE="1", GRADER_LLM_COMPLETION_PRICE="1")
    assert re.search(r"Grading .* and cost \$0\.000\d", cli("eval", name, "--grader", "--eval-no-save").out)


@pytest.mark.parametrize("name", ["metadata.jsonl", "metadata.parquet"])
def test_gaia_s_attachments_are_read_beside_the_web_or_else_named(cli, name):
    unreadable = [f"talk{number}.mp3" for number in range(6)]
    tasks = [
        task("web", WHERE_BORN, "Warsaw", 1),
        task("mill", file="mill.txt"),
        task("lost", file="lost.pdf"),
    ]
    write(f"gaia/{name}", [*tasks, *(task(file, file=file) for file in unreadable)])
    Path("gaia/mill.txt").write_text("The mill opened in 1871.")
    for file in unreadable:
        Path("gaia", file).write_bytes(b"ID3\x04\0\0\0\0\0\0\xff\xfb\x90\0" + bytes(range(256)) * 4)
    cli.set(DENSE_MODEL="none")
    cli.with_model(judge=by_question({WHERE_BORN: BORN_IN_WARSAW, MILL: finds("1871", "1871")}), grade=grades)
    ran = cli("eval", "gaia", "--grader", "--eval-out", "a.json")
    expected = {"graded_right": 2 / 9, "graded_wrong_answered": 0, "file_unreadable": 7 / 8}
    assert figures().items() >= expected.items()
    assert re.search(r"Level 1: right rate, by the grader +1\.000.*\nLevel 2: right rate +0\.125", ran.out)
    assert all(words in ran.out for words in ("could not be read: 7", "lost.pdf", *unreadable))
    assert "mill" in str(cli.engine.queries)


@pytest.mark.parametrize(
    ("row", "words"),
    [(task("a", answer="?"), "use `validation`"), (task("a", file="../mine.txt"), "is not in")],
)
def test_gaia_without_answers_or_with_a_file_elsewhere_is_refused(cli, row, words):
    write("gaia/metadata.jsonl", [row])
    Path("mine.txt").write_text("Private.")
    assert cli("eval", "gaia").is_refusal(words)


@pytest.mark.parametrize("name", ["1.json", "test-00000-of-00001.parquet"])
def test_math_has_a_split_for_each_subject_and_is_scored_by_value(cli, name):
    for folder, subject in (("algebra", "Algebra"), ("number_theory", "Number Theory")):
        write(f"math/{folder}/{name}", [PROBLEM | {"type": subject}])
    write("math/algebra/train-00000-of-00001.parquet", [PROBLEM])
    cases = [(case.case_id, case.split, case.answers) for case in load_dataset(Path("math")).cases]
    half = (r"\frac{1}{2}",)
    assert cases == [("algebra/1", "Algebra", half), ("number_theory/1", "Number Theory", half)]
    cli.publish("/half", "Halves", "Half of one is 0.5, as every child at this school is taught.")
    cli.with_model(judge=finds("0.5", "0.5"))("eval", "math", "--eval-out", "a.json")
    assert figures()["right"] == 1


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        (r"First $\boxed{1}$, but then $\boxed{\sqrt{2}}$. {Done}", r"\sqrt{2}"),
        (r"$\boxed{\left\{ 1 \right.}$", r"\left\{ 1 \right."),
        (r"#### A drawing. So $\fbox{3}$.", "3"),
        (r"So $\boxed 9$.", "9"),
        ("9 * 2 = 18\n#### 18", "18"),
    ],
)
def test_the_final_answer_of_a_solution(solution, answer):
    assert final_answer(solution) == answer


def test_what_is_no_benchmark_is_refused(cli, monkeypatch):
    write("math/algebra/1.json", [{"problem": "Why?"}])
    Path("cut.parquet").write_bytes(b"PAR1 and no more")
    for path, words in (
        ("math/algebra", "no cases.jsonl"),
        ("math", "1.json"),
        ("cut.parquet", "as Parquet"),
    ):
        with pytest.raises(InvalidInput, match=words):
            load_dataset(Path(path))
    monkeypatch.setattr("search_agent.adapters.system.extras.find_spec", lambda name: None)
    assert cli("eval", "cut.parquet").is_refusal("the `parquet` extra")


def test_prose_with_no_short_answer_is_graded_on_its_text(cli):
    write("cases.jsonl", [{"query": "Describe where Marie Curie was born.", "answers": ["born in Warsaw"]}])

    def said(chat):
        return {
            "statements": [{"text": "Marie Curie was born in Warsaw.", "sentences": numbers(chat, "Warsaw")}]
        }

    cli.with_model(plan={"intent": "synthesis"}, synthesis=said, grade=grades)
    cli("eval", "cases.jsonl", "--grader", "--eval-out", "a.json")
    assert load_evaluation(Path("a.json")).cases[0].result.short_answer is None
    assert (figures()["right"], figures()["graded_right"]) == (0, 1)
