"""Questions on whole tables, from the file to the receipt."""

import hashlib
import json

import pytest

from search_agent import SearchAgent, audit
from search_agent.adapters.search.docs.entries import chars_kept
from search_agent.config.settings import Settings
from search_agent.domain.receipts.receipt import sealed
from search_agent.interfaces.export.html import to_html
from search_agent.interfaces.export.markdown import to_markdown
from search_agent.interfaces.render.terminal import as_plain_text, lines_of
from search_agent.ports.errors import ModelUnavailable
from tests.support.tables import read
from tests.support.world import BORN_IN_WARSAW, CURIE, World, audited, finds, numbers

ROWS = "".join(
    f"T-{at},2024-{3 if at >= 178 else 1:02}-{at % 28 + 1:02},{'cash' if at % 2 else 'card'},${at}.50\n"
    for at in range(200)
)
TRIPS = f"Trip,Day,Payment,Fare\n{ROWS}"
IN_MARCH = {"sql": """SELECT COUNT(*) FROM t WHERE strftime('%m', "Day") = '03'"""}
HOW_MANY = "How many trips were there in March?"
ON_THE_WEB = read(TRIPS, "trips.csv").model_copy(update={"url": "https://taxi.example/trips.csv"})


@pytest.fixture
def trips(tmp_path):
    (path := tmp_path / "trips.csv").write_bytes(TRIPS.encode())
    return path


async def without_a_model(question, path):
    async with SearchAgent(settings={"DENSE_MODEL": "none", "MEANING_CHECK": "off"}) as agent:
        result = await agent.ask(question, docs=[path])
        return result, await agent.runs.receipt(result.run_id)


async def test_rules_sum_every_row_and_each_format_shows_how(trips):
    result, receipt = await without_a_model("What is the total?", trips)
    assert (result.status, result.short_answer) == ("answered", "$20,000.00")
    assert [one.backing for one in result.statements] == ["computed"]
    assert audit(receipt).mismatches == ()
    for shown in (as_plain_text(lines_of(result)), to_markdown(result), to_html(result)):
        assert "SELECT SUM(" in shown
        assert "200 rows" in shown
        assert hashlib.sha256(trips.read_bytes()).hexdigest() in shown


async def test_an_audit_notices_a_changed_result_query_or_table(trips):
    _, receipt = await without_a_model("What is the total fare?", trips)
    for part, old, new, told in [
        ("result", "$20,000.00", "$30,000.00", "its query gives"),
        ("result", '"short_answer": "$20,000.00"', '"short_answer": "$20,000"', "does not give the answer"),
        ("result", "SUM(", "TOTAL(", "did not make this query"),
        ("result", '"rows": 200', '"rows": 201', "counts of rows"),
        ("pages", "$7.50", "$8.50", "not the one that was queried"),
        ("pages", '"is_cut": false', '"is_cut": true', "its query gives"),
    ]:
        forged = sealed(receipt | {part: json.loads(json.dumps(receipt[part]).replace(old, new))})
        assert any(told in one.message for one in audit(forged).mismatches), told


async def test_rules_say_what_they_cannot_do(trips):
    result, _ = await without_a_model("What is the median fare?", trips)
    assert (result.status, result.reason) == ("abstained", "unsupported_question")
    assert "Without a language model" in result.text
    assert "Trip, Day, Payment, Fare" in result.detail


async def test_a_cell_that_was_left_out_makes_the_answer_partial(trips):
    trips.write_text(TRIPS.replace("$7.50", "ask Bob"))
    result, receipt = await without_a_model("What is the total fare?", trips)
    assert (result.status, result.short_answer) == ("partial", None)
    assert "$19,992.50" in result.statements[0].text
    assert "ask Bob" in result.statements[1].text
    assert audit(receipt).mismatches == ()


async def test_each_of_several_files_gets_its_own_figure(trips):
    trips.with_name("others.csv").write_text("Trip,Fare\nX-1,$1.00\nX-2,$2.00\n")
    result, _ = await without_a_model("What is the total fare?", trips.parent)
    assert result.short_answer is None
    assert {one.text for one in result.statements} == {
        "Sum of Fare: $20,000.00 (trips.csv)",
        "Sum of Fare: $3.00 (others.csv)",
    }


async def test_a_recheck_notices_a_changed_row(trips):
    async with SearchAgent(settings={"DENSE_MODEL": "none", "MEANING_CHECK": "off"}) as agent:
        result = await agent.ask("What is the total fare?", docs=[trips])
        assert (await agent.recheck(result.run_id)).status == "stands"
        trips.write_text(TRIPS.replace("$7.50", "$77.50"))
        assert (await agent.recheck(result.run_id)).status == "changed"


async def test_a_model_sees_columns_and_values_and_gets_one_retry():
    replies = iter([{"sql": 'SELECT COUNT("Month") FROM t'}, IN_MARCH])
    world = World([ON_THE_WEB], query=lambda _: next(replies))
    result = await world.ask("How many trips like T-150 were there in March?")
    assert (result.short_answer, world.steps) == ("22", ["plan", "query", "query"])
    assert "\"Trip\" text: 'T-150'" in world.model.prompts[1].user
    assert "no column 'Month'" in world.model.prompts[2].user


async def test_a_judge_may_not_count_the_few_rows_that_it_sees():
    world = World([ON_THE_WEB], query={"sql": "SELECT 3"}, judge=finds("T-3 ", "3"))
    result = await world.ask(HOW_MANY)
    assert (result.status, result.reason, result.short_answer) == ("abstained", "computation_failed", None)


async def test_other_questions_cost_no_call():
    world = World([CURIE, ON_THE_WEB], judge=finds("1911", "1911"))
    assert (await world.ask("When did Marie Curie first receive the Nobel Prize?")).short_answer == "1911"
    assert "query" not in world.steps


async def test_an_order_to_calculate_goes_to_the_users_table(trips):
    world = World([], query=IN_MARCH)
    result = await world.ask("Calculate the number of trips in March.", docs=[trips])
    assert (result.short_answer, world.steps) == ("22", ["query"])


async def test_nothing_is_calculated_from_the_part_of_a_table_that_an_analysis_lists():
    def first_row(prompt):
        return {"items": [{"name": "T-0", "sentences": numbers(prompt, "T-0 ")}]}

    def its_fare(prompt):
        return {"cells": [{"column": 1, "value": "$0.50", "sentences": numbers(prompt, "T-0 ")}]}

    plan = {"list_question": "Which trip is T-0?", "columns": [{"measure": "Fare"}], "calculation": "count"}
    world = World([ON_THE_WEB], analysis=plan, list=first_row, row=its_fare, query=IN_MARCH)
    result = await world.ask("Calculate the number of trips in March.")
    assert "code" not in world.steps
    assert (result.status, result.statements[-1].text) == (
        "partial",
        "Number of rows: 22 (trips.csv; Day = March)",
    )


async def test_a_report_queries_a_table_and_is_resumed_without_running_it_again(trips, monkeypatch):
    def down(_):
        raise ModelUnavailable("It is down.")

    outline = {"title": "Trips", "sections": [{"question": HOW_MANY, "route": "search"}]}
    steps = {"outline": outline, "query": IN_MARCH, "evaluate": down}
    world = World([], **steps)
    async with world.agent() as agent:
        first = await audited(agent, await agent.research("Write on the trips.", docs=[trips]))
        assert "Number of rows: 22" in first.text
        monkeypatch.setattr("search_agent.application.runtime.table_queries.outcome_of", None)
        again = await audited(agent, await agent.resume(first.run_id))
    assert (again.computations, world.steps.count("query")) == (first.computations, 1)


def test_a_spreadsheet_may_be_longer_than_other_files_unless_the_limit_is_lowered():
    usual = Settings.model_fields["extract_max_chars"].default
    assert chars_kept("sales.CSV", usual) > 150_000 * 150 > chars_kept("notes.txt", usual) == usual
    assert chars_kept("sales.xlsx", 1000) == 1000


async def test_a_simple_question_pays_for_no_query_on_a_table_among_other_pages():
    rows = "\n".join(f"Marie Curie born school {number},{number}" for number in range(20))
    index = read(f"Name,Pupils\n{rows}").model_copy(update={"url": "https://schools.example/"})
    world = World([index, CURIE], judge=BORN_IN_WARSAW)
    assert ((await world.ask()).short_answer, world.steps) == ("Warsaw", ["plan", "judge"])
