import json
from pathlib import Path

import lxml.html
import pytest

from scripts import score_links
from search_agent.domain.text.tokens import estimate_tokens
from search_agent.eval.answers import holds
from search_agent.eval.saved import load_evaluation
from tests.support.llm_server import error
from tests.support.world import WHERE_BORN

LINK_SETS = sorted((Path(__file__).parents[2] / "eval_data/python_docs").glob("*.jsonl"))


def write_cases(*cases):
    Path("cases.jsonl").write_text("\n".join(map(json.dumps, cases)))


def measured(cli, reply):
    ran = cli.with_model(baseline=reply)("eval", "cases.jsonl", "--baseline", "--eval-out", "a.json")
    evaluation = load_evaluation(Path("a.json"))
    return ran, {name: figure.value for name, figure in evaluation.summary.metrics.items()}


@pytest.mark.parametrize(
    ("answer", "right", "wrong"), [("Warsaw", 1, 0), ("Lisbon", 0, 1), ("Unknown.", 0, 0)]
)
def test_one_search_and_one_prompt_are_scored_with_no_gate(cli, answer, right, wrong):
    write_cases({"query": WHERE_BORN, "answers": ["Warsaw"]})
    ran, found = measured(cli, {"answer": answer})
    (chat,) = cli.llm.chats
    assert ("Warsaw" in chat.user, "one-prompt baseline" in ran.out, ran.code) == (True, True, 0)
    expected = {"right": right, "wrong_answered": wrong, "searches": 1, "prompt_tokens": chat.prompt_tokens}
    assert found.items() >= expected.items()


def test_a_model_that_is_down_is_no_wrong_answer(cli):
    write_cases({"query": WHERE_BORN, "answers": ["Warsaw"]})
    ran, found = measured(cli, lambda chat: error(401, "No."))
    assert (ran.code, found["failed"], "wrong_answered" in found) == (4, 1, False)


@pytest.mark.parametrize(("rows", "is_whole"), [(60, True), (2000, False)])
def test_a_table_s_rows_are_shown_as_far_as_they_fit(cli, rows, is_whole):
    Path("files").mkdir()
    lines = ["Mill,Sacks", *(f"Number {row},{row * 7}" for row in range(rows)), "Tarnbeck,1"]
    Path("files/a.csv").write_text("\n".join(lines))
    write_cases({"query": "Who comes after Tarnbeck?", "answers": ["1"], "file": "a.csv"})
    cli.set(LLM_CONTEXT_TOKENS="128000", DENSE_MODEL="none")
    cli.with_model(baseline={"answer": "1"}).llm.context_tokens = 128_000
    cli("eval", "cases.jsonl", "--baseline", "--eval-no-save")
    (chat,) = cli.llm.chats
    assert all(text in chat.user for text in ("Mill | Sacks", "Number 0 | 0", "Tarnbeck | 1"))
    assert (chat.user.count("Number") == rows) == is_whole
    assert is_whole or 5500 < estimate_tokens(chat.text) <= 6000


def test_what_the_baseline_cannot_do_is_refused(cli):
    write_cases({"query": WHERE_BORN, "answers": ["Warsaw"]})
    assert cli("eval", "cases.jsonl", "--baseline").is_refusal("--baseline needs a language model")
    assert cli("eval", "cases.jsonl", "--baseline", "--passages-only").is_refusal("not both")
    write_cases({"claim": "It rains.", "expected_verdict": "supported"})
    assert cli.with_model()("eval", "cases.jsonl", "--baseline").is_refusal("only answers questions")


@pytest.mark.parametrize("way", [[], ["--baseline"]])
def test_each_case_of_the_links_is_given_its_own_start_page(cli, way):
    Path("site").mkdir()
    for name in ("oats", "rye"):
        Path(f"site/{name}.html").write_text(f"<title>{name}</title><p>The mill grinds {name} all year.</p>")
    asked = {"query": "What does the mill grind?", "answers": ["oats"]}
    write_cases(*({"case_id": name, "start": f"{name}.html", **asked} for name in ("oats", "rye")))
    cli.with_model(baseline={"answer": "oats"}, judge={"findings": []})
    score_links.main(["cases.jsonl", "--site", "site", "--port", "0", "--out", "a.json", *way])
    read = [[Path(url).name for url in one.trace.pages] for one in load_evaluation(Path("a.json")).cases]
    assert (read, cli.engine.queries) == ([["oats.html"], ["rye.html"]], [])


@pytest.mark.live
@pytest.mark.skipif(not score_links.SITE.is_dir(), reason="python3.11-doc is not installed")
def test_the_answers_of_the_links_stand_only_at_the_end_of_their_paths():
    def opened(page):
        root = lxml.html.parse(score_links.SITE / page).getroot()
        root.make_links_absolute(f"http://site/{page}")
        links = {url.removeprefix("http://site/").partition("#")[0] for url in root.xpath("//a/@href")}
        return root.text_content(), links

    cases = [json.loads(line) for path in LINK_SETS for line in path.read_text("utf-8").splitlines()]
    assert len(cases) == 26
    for case in cases:
        texts, links = zip(*map(opened, (case["start"], *case["links"])), strict=True)
        assert all(page in links[step] for step, page in enumerate(case["links"])), case
        assert (case["links"][-1] in links[0]) == (case["split"] == "one link"), case
        assert case["answers"][0].lower() not in " ".join((*texts[:-1], case["query"])).lower(), case
        assert holds(texts[-1], case["answers"]), case
