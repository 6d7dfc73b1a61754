"""Finding by meaning, through the command line and with the real model."""

import os
from copy import copy
from functools import cache
from pathlib import Path

import pytest

from search_agent.adapters.encoders.library import ModelLibrary
from search_agent.domain.retrieval.fusion import fuse_scores
from search_agent.domain.retrieval.whole_tables import by_table
from search_agent.domain.sources.pages import Table
from search_agent.domain.sources.passages import cut_passages
from search_agent.domain.text.tokens import estimate_tokens
from tests.support.llm_server import error
from tests.support.world import CURIE, WHERE_BORN, finds, script

NOTES = {
    "lease": "The tenant shall pay 900 pounds monthly in advance.",
    "ferry": "The ferry to the island leaves at nine in the morning.",
    "crane": "The crane lifts twelve tonnes.",
    "bread": "Knead the dough and let it rise overnight.",
    "choir": "The choir rehearses on Thursdays.",
}
RENT, FERRY = "How much is the rent?", "Когда паром отправляется на остров?"
FINDS_RENT = finds("tenant", "900 pounds")

_load = ModelLibrary.embedder


@cache
def _model(name):
    return _load(ModelLibrary(Path(os.environ["TEST_MODELS_DIR"])), name, lambda _: None)


@pytest.fixture
def notes(cli):
    Path("notes").mkdir()
    for name, text in NOTES.items():
        Path(f"notes/{name}.txt").write_text(text)
    cli.set(MEANING_CHECK="false")
    cli.with_model(judge=FINDS_RENT, query={"sql": None})


@pytest.fixture
def embedded(home_with_models, monkeypatch):
    """The texts that are embedded. The model is loaded once for all tests."""
    texts = []

    def embedder(library, name, emit):
        model = copy(_model(name))
        model.embed = lambda text: texts.append(text) or _model(name).embed(text)
        return model

    monkeypatch.setattr(ModelLibrary, "embedder", embedder)
    return texts


def ask(cli, question, *more, docs="notes"):
    """The result, and the judge's first prompt."""
    cli.llm.chats.clear()
    result = cli("ask", question, "--docs", docs, "--json", "--no-cache", *more).json
    return result, next(iter(judged(cli)), "")


def judged(cli):
    return [chat.user for chat in cli.llm.chats if chat.step == "judge"]


def among_notes(texts):
    return [name for name, note in NOTES.items() for text in texts if note in text]


def test_scores_are_fused_by_rank_whatever_their_scale():
    first, both, second, neither = fuse_scores([900, 800, 0, 0], [0, 0.4, 0.5, 0])
    assert both > first == second > neither == 0


def test_a_paraphrase_and_a_translation_are_found_and_nothing_else(embedded, notes, cli):
    result, prompt = ask(cli, RENT)
    assert (result["short_answer"], among_notes([prompt])) == ("900 pounds", ["lease"])
    assert among_notes([ask(cli, FERRY)[1]]) == ["ferry"]
    result, prompt = ask(cli, "Who discovered penicillin?")
    assert (result["reason"], prompt) == ("nothing_found", "")


def test_only_a_changed_file_is_embedded_again(embedded, notes, cli):
    ask(cli, RENT)
    assert among_notes(embedded) == list(NOTES)
    embedded.clear()
    Path("notes/lease.txt").write_text("The tenant shall pay 950 pounds monthly.")
    assert "950 pounds" in ask(cli, RENT)[1]
    assert not among_notes(embedded)


def test_a_large_folder_answers_before_it_is_embedded_and_index_finishes_it(embedded, notes, cli):
    cli.set(TUNING_DENSE_INDEX_CHARS="60")
    result, prompt = ask(cli, FERRY)
    assert among_notes([prompt]) == ["ferry"]
    assert "5 of 5 files are not embedded" in str(result["warnings"])
    cli.set(TUNING_DENSE_INDEX_CHARS="80")
    for left in (3, 2):
        assert f"{left} of 5 files are not embedded" in str(
            ask(cli, "What does the crane lift?")[0]["warnings"]
        )
    assert cli("index", "--docs", "notes").code == 0
    result, _ = ask(cli, RENT)
    assert (result["short_answer"], "embedded yet" in str(result["warnings"])) == ("900 pounds", False)


def test_a_long_spreadsheet_is_not_embedded(embedded, notes, cli):
    rows = (f"{n},Berth {n} of the old harbour" for n in range(700))
    Path("berths.csv").write_text("\n".join(["id,name", *rows]))
    assert cli("index", "--docs", "berths.csv").code == 0
    assert (
        "Berth" in ask(cli, "Who founded and dredged the harbour?", "--effort", "quick", docs="berths.csv")[1]
    )
    assert not embedded


def test_a_resumed_run_builds_the_same_prompt_without_the_model(embedded, notes, cli):
    cli.llm.reply = script(judge=error(402, "Insufficient credits"))
    _, prompt = ask(cli, RENT)
    cli.llm.reply = script(judge=FINDS_RENT)
    cli.set(DENSE_MODEL="no/such/model")
    assert cli("runs", "resume", "last", "--json").json["short_answer"] == "900 pounds"
    assert judged(cli)[-1] == prompt


def test_a_long_web_page_is_ranked_by_meaning_and_a_short_one_is_not(embedded, notes, cli):
    cli.publish("/notes", "Notes", "\n".join(text * 8 for text in NOTES.values()))
    arguments = "ask", RENT, "--url", f"{cli.site.url}/notes", "--json", "--effort", "quick"
    assert (cli(*arguments).json["status"], embedded) == ("abstained", [])
    cli.set(TUNING_LONG_PAGE_CHARS="1000")
    assert cli(*arguments).json["short_answer"] == "900 pounds"


def test_without_the_model_words_still_find_and_the_run_says_so_once(notes, cli):
    cli.set(DENSE_MODEL="no/such/model")
    result, _ = ask(cli, "What shall the tenant pay for the flat?")
    assert result["short_answer"] == "900 pounds"
    assert sum("by their words alone" in warning for warning in result["warnings"]) == 1
    assert "words alone" not in cli("ask", WHERE_BORN).err
    ran = cli("index", "--docs", "notes")
    assert (ran.code, "no/such/model" in ran.err) == (4, True)


def test_a_table_is_found_by_all_its_rows_and_its_name_and_is_shown_whole(notes, cli):
    def table(name, *rows):
        return f"## {name}\n\n| Item | 2022 |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows)

    stock = [f"Stock of {name} in shed {n} | {70 - n}" for n in range(25) for name in ("rope", "tar")]
    prose = [
        f"## Note {n}\n\nIn the yearly account, sales and wages were discussed. " * 2 for n in range(200)
    ]
    account = table("Yearly account", "Sales | 410", *stock, "Wages | 95")
    parts = *prose, table("Boats", "Dinghies | 4", "Yawls | 2"), account
    Path("report.md").write_text("\n\n".join(parts))
    _, prompt = ask(
        cli, "What proportion of sales vanished into wages, judging by the yearly account?", docs="report.md"
    )
    assert all(row in prompt for row in ("Sales | 410", *stock, "Wages | 95"))
    assert "Dinghies" not in prompt


@pytest.mark.parametrize(("last_cells", "tables"), [(range(3, 13), 0), (range(13, 3, -1), 1)])
def test_a_table_of_contents_is_not_ranked_as_a_table(last_cells, tables):
    text = "\n".join(f"Harbour dues | {cell}" for cell in last_cells)
    page = CURIE.model_copy(update={"text": text, "tables": (Table(start=0, end=len(text), header=""),)})
    assert len(by_table(cut_passages(page, 125))) == tables


def test_only_a_hard_question_on_a_long_document_gets_a_long_prompt(notes, cli):
    lines = (f"## Berth {n}\n\nBerth {n} is let to a trader who pays harbour dues. " for n in range(400))
    Path("berths.md").write_text("\n\n".join(f"{line}Its mooring is checked each spring." for line in lines))
    easy, hard = "Who pays harbour dues?", "Which trader owes the steepest overdue dues?"
    sizes = [estimate_tokens(ask(cli, question, docs="berths.md")[1]) for question in (easy, hard)]
    assert sizes[0] < 1700 < sizes[1] < 7000
