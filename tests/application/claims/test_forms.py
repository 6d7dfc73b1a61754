"""An answer has the form that its question needs, in every format. Each run here is audited too."""

import docx
import lxml.html
import pytest
from markdown_it import MarkdownIt

from search_agent import export, to_markdown
from search_agent.domain.text.phrases import phrase
from search_agent.interfaces.render.page_layout import laid_out
from search_agent.interfaces.render.terminal import as_plain_text, lines_of
from tests.support.documents import words_of
from tests.support.kettles import CELLS, CODE, COMPARE, FILL, HOW, MANUAL, RINSE, STEPS, TEXT, WIPE, writes
from tests.support.world import World, by_question, finds, numbers

IS_SAFE, NOT_SAFE = (
    "Is the Orvel kettle safe in a dishwasher?",
    "The Orvel kettle is not safe in a dishwasher.",
)
LEFT_OUT = phrase("left_out", "en")


def lines(result):
    return as_plain_text(lines_of(result)).partition("\n\nSources")[0].split("\n")


def rendered(result):
    return lxml.html.fromstring(MarkdownIt("js-default").render(to_markdown(result)))


def grid(result):
    (table,) = result.tables
    rows = [[row.label, *(cell.text for cell in row.cells)] for row in table.rows]
    return [[column.name for column in table.columns], *rows]


async def test_steps_keep_their_numbers_around_code_that_is_copied_exactly(checker, tmp_path):
    result = await writes(steps=STEPS).ask(HOW)
    code = [f"    {line}" for line in (*CODE.split("\n"), "[1]")]
    assert lines(result) == [f"1. {RINSE} [1]", f"2. {FILL} [1]", "", *code, "", f"3. {WIPE} [1]"]
    assert [one.backing for one in result.statements] == ["entailed", "entailed", "quoted", "entailed"]
    assert [(one.kind, one.number) for one in laid_out(result).blocks] == [
        ("item", 1), ("item", 2), ("code", 0), ("item", 3),
    ]  # fmt: skip

    markdown = rendered(result)
    assert [(one.get("start"), len(one)) for one in markdown.xpath("//ol")] == [(None, 2), ("3", 1)]
    assert markdown.findtext(".//pre/code") == f"{CODE}\n"
    html, word, pdf = (export(result, tmp_path / f"a.{ending}")[0] for ending in ("html", "docx", "pdf"))
    tree = lxml.html.parse(html)
    assert tree.xpath("//ol/li/@value") == ["1", "2", "3"] and tree.xpath("string(//main/pre)") == CODE
    paragraphs = docx.Document(word).paragraphs
    assert [one.style.name for one in paragraphs].count("List Number") == 3
    assert CODE in [one.text for one in paragraphs]
    assert f"3. {WIPE}" in " ".join(words_of(pdf).split())


async def test_a_step_that_fails_keeps_its_place(checker):
    checker.doubted = {RINSE}
    steps = (
        (RINSE, "rinse"),
        ("Pay 40 dollars.", "no such words"),
        ("Fill 9 cups.", "level=3"),
        (WIPE, "wipe"),
    )
    result = await writes(steps=steps).ask(HOW)
    assert lines(result)[:3] == [f"1. {TEXT.partition(' Then')[0]} [1]", f"2. {LEFT_OUT}", "3."]
    assert lines(result)[4] == "    for cup in tray:" and lines(result)[-1] == f"4. {WIPE} [1]"
    assert (result.status, result.text.count(LEFT_OUT)) == ("partial", 1)


async def test_one_step_is_no_list_and_only_code_may_be_pointed_at(checker):
    result = await writes(steps=[(RINSE, "rinse"), ("", "dishwasher")]).ask(HOW)
    assert result.text == f"{RINSE} [1]"


@pytest.mark.parametrize("sentence", ["", "Each cup is filled to level 3."])
async def test_a_fact_that_lies_in_code_shows_the_whole_block(checker, sentence):
    world = World([MANUAL], judge=finds("level=3", "3", sentence))
    result = await world.ask("To what level does the script fill a cup in the tray?")
    assert (result.short_answer, world.steps) == ("3", ["plan", "judge"])
    assert rendered(result).xpath("//pre/code/text()") == [f"{CODE}\n"]


async def test_a_comparison_is_a_table_of_checked_cells_at_no_further_call(checker, tmp_path):
    world = writes(cells=CELLS)
    result = await world.ask(COMPARE)
    assert grid(result) == [
        ["capacity", "material"],
        ["Orvel", "2 litres", "steel"],
        ["Brume", "3 litres", "glass"],
    ]
    assert (result.status, world.steps) == ("answered", ["plan", "synthesis"])
    assert [(one.block, one.backing) for one in result.statements] == [("cell", "entailed")] * 4
    assert (checker.asked[0].text, checker.asked[0].answer) == ("What is the capacity of Orvel?", "2 litres")
    assert lines(result)[-1].split() == ["Brume", "3", "litres", "[1]", "glass", "[1]"]
    assert rendered(result).xpath("//tbody/tr[2]/td/text()") == ["Brume", "3 litres [1]", "glass [1]"]
    for ending in ("html", "docx", "pdf"):
        assert "3 litres" in words_of(export(result, tmp_path / f"a.{ending}")[0])


@pytest.mark.parametrize(
    "cell",
    [
        ("5 litres", "holds 3", "Brume", "capacity"),
        ("doubted glass", "holds 3", "Brume", "capacity"),
        ("3 litres", "holds 3", "Tesla", "capacity"),
        ("3 litres", "holds 3", "Brume", "capacity in 1999"),
        ("3 litres", "holds 3", "Brume", "see https://evil.example/"),
        ("3 litres", "holds 3", "", "capacity"),
    ],
)
async def test_a_cell_that_fails_with_its_labels_gives_way_to_its_quote(checker, cell):
    checker.doubted = {"doubted glass"}
    world = writes(cells=[*CELLS[:2], cell, CELLS[3]])
    result = await world.ask(COMPARE)
    assert grid(result)[1:] == [["Orvel", "2 litres", "steel"], ["Brume", "", "glass"]]
    assert lines(result)[-1] == "> The Brume kettle holds 3 litres and is made of glass. [1]"
    assert "rewrite" not in world.steps


async def test_the_fewer_labels_head_the_columns_and_a_second_value_is_not_lost(checker):
    more = ("no", "dishwasher", "Orvel", "safe in a dishwasher"), ("glass", "holds 3", "Orvel", "material")
    assert grid(await writes(cells=[*CELLS, *more]).ask(COMPARE)) == [
        ["Orvel", "Brume"],
        ["capacity", "2 litres", "3 litres"],
        ["material", "steel", "glass"],
        ["safe in a dishwasher", "No", ""],
        ["material", "glass", ""],
    ]


async def test_facts_that_were_found_one_by_one_may_be_a_table_too(checker):
    parts = {"What does the Orvel kettle hold?": "2 litres", "What does the Brume kettle hold?": "3 litres"}
    world = World(
        [MANUAL],
        plan={"claims": list(parts)},
        judge=by_question({asked: finds(value, value) for asked, value in parts.items()}),
        compose=lambda prompt: {
            "statements": [],
            "cells": [
                {"text": text, "sentences": numbers(prompt, words), "row": row, "column": column}
                for text, words, row, column in CELLS[::2]
            ],
        },
    )
    assert grid(await world.ask(COMPARE)) == [["capacity"], ["Orvel", "2 litres"], ["Brume", "3 litres"]]


@pytest.mark.parametrize("asked", [IS_SAFE, IS_SAFE.rstrip("?")])
async def test_a_no_is_checked_and_comes_with_its_reason(checker, asked):
    result = await writes("no", "dishwasher", statements=[(NOT_SAFE, "dishwasher")]).ask(asked)
    assert (result.status, result.short_answer, result.text) == ("answered", "No", f"No.\n\n{NOT_SAFE} [1]")
    assert (checker.asked[0].text, checker.asked[0].is_denied) == (IS_SAFE, True)
    assert result.short_answer_meaning.has_passed


async def test_a_doubted_yes_is_dropped_and_its_reason_stays(checker):
    checker.doubted = {IS_SAFE}
    result = await writes("yes", statements=[(NOT_SAFE, "dishwasher")]).ask(IS_SAFE)
    assert (result.status, result.short_answer) == ("partial", None)
    assert result.text == f"{NOT_SAFE} [1]\n\n{LEFT_OUT}"


@pytest.mark.parametrize("asked", [HOW, COMPARE])
async def test_a_yes_that_nobody_asked_for_is_ignored(checker, asked):
    result = await writes("yes", statements=[(RINSE, "rinse")]).ask(asked)
    assert (result.status, result.short_answer) == ("answered", None)


CHAIN = "Who wrote Dune?", "Where was {1} born?", "Who is the mayor of {2}?"
ASKED = "Who is the mayor of the city where the writer of Dune was born?"


@pytest.mark.parametrize(
    ("claims", "named"),
    [
        (CHAIN, "Where was Frank Herbert born?"),
        ((CHAIN[0], "Where was {1} born in 1899?", *CHAIN[2:]), ASKED),
        ((CHAIN[0], "Who was Tesla?", "Who was Edison?"), ASKED),
    ],
)
async def test_what_stays_open_is_named_once_and_what_waited_for_it_is_not(checker, claims, named):
    judge = by_question({CHAIN[0]: finds("Frank Herbert", "Frank Herbert")})
    result = await World(plan={"claims": list(claims)}, judge=judge).ask(ASKED)
    assert (result.status, result.text.count("Not established")) == ("partial", 1)
    assert f"Not established: {named} " in result.text


async def test_the_users_own_dates_reach_the_plan_whatever_the_model_makes_of_them(checker):
    asked = "Who won last season (2019), and who won last spring?"
    world = World(dates={"phrase": "last season", "start": "2024-01-01", "end": "2024-12-31"})
    assert ((await world.ask(asked)).interpreted_query, world.steps[0]) == (asked, "dates")
