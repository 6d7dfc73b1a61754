import pytest

from search_agent import InvalidInput, audit
from search_agent.adapters.system import extras
from search_agent.domain.receipts.receipt import sealed
from search_agent.domain.research.cues import asks_for_calculation, asks_for_chart
from search_agent.testing import FakeRunner, page
from tests.support import cities
from tests.support.cities import GDP, NAMES, QUESTION, YEARS, as_page, html_table, markup, population
from tests.support.world import BORN_IN_WARSAW, World, numbers


def city_world(**steps):
    return World(cities.pages(), runner=FakeRunner(), **cities.STEPS | steps)


async def test_all_forty_cells_are_filled_each_with_its_quote():
    world = city_world()
    result = await world.ask(QUESTION)
    (table,) = result.tables
    assert [(row.label, [cell.value for cell in row.cells]) for row in table.rows] == [
        (name, [GDP[name] * 1e9, *(population(name, year) for year in YEARS)]) for name in NAMES
    ]
    quotes = {one.id: one.quote for one in result.evidence}
    assert all(cell.text.split()[0] in quotes[cell.evidence[0]] and not cell.flag for cell in table.cells)
    assert [(one.unit, one.period) for one in table.rows[0].cells[:2]] == [("$", "2024"), ("", "2022")]
    assert [(chart.kind, chart.title) for chart in result.charts] == [
        ("bar", "GDP, 2024"),
        ("line", "Population, 2022–2024"),
    ]
    assert (result.status, world.steps.count("row"), "plan" in world.steps) == ("answered", 10, False)


async def test_each_cell_is_checked_as_an_answer_and_a_doubted_one_stays_empty(checker):
    checker.doubted = {"2,100"}
    result = await city_world().ask(QUESTION)
    assert [cell.text for cell in result.tables[0].cells].count("") == 1 and "2,100" not in result.text
    assert {(one.block == "cell", one.backing) for one in result.statements} == {
        (True, "entailed"),
        (False, "computed"),
    }
    assert result.status == "partial" and any("Arvel" in warning for warning in result.warnings)


async def test_a_computed_statement_has_its_code_and_its_inputs():
    result = await city_world().ask(QUESTION)
    assert "Together their GDP in 2024 was \\$13.35 trillion. [c1]" in result.text
    (computed,) = (one for one in result.evidence if one.kind == "computed")
    assert (computed.source, len(computed.inputs), result.computations[0].code) == (None, 40, cities.TOTAL)


async def test_it_works_within_a_small_context():
    result = await World(cities.pages(), runner=FakeRunner(), context_tokens=4096, **cities.STEPS).ask(
        QUESTION
    )
    assert all(cell.value for cell in result.tables[0].cells)


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda result: result["tables"][0]["rows"][0]["cells"][1].update(value=1.0), "table-1"),
        (lambda result: result["tables"][0]["rows"][0]["cells"][1].update(value=1.0), "computation c1"),
        (lambda result: result.update(text=result["text"].replace("2,100", "2,900")), "the answer"),
        (lambda result: result["computations"][0].update(code="print(1)"), "computation c1"),
        (lambda result: result["charts"][0].update(title="GDP of Atlantis"), "a heading or label"),
    ],
)
async def test_an_audit_finds_a_changed_table_chart_or_program(change, place):
    await (world := city_world()).ask(QUESTION)
    async with world.agent() as agent:
        receipt = await agent.runs.receipt("last")
    change(receipt["result"])
    assert place in {fault.place for fault in audit(sealed(receipt)).mismatches}


async def test_a_recheck_carries_a_changed_cell_into_what_was_computed():
    await (world := city_world()).ask(QUESTION)
    world.fetcher.pages["https://gdp.example/"] = as_page(
        "gdp", cities.site()["gdp"].replace("2,100", "2,150")
    )
    async with world.agent() as agent:
        changed = [one.text for one in (await agent.recheck("last")).claims if one.status == "changed"]
    assert {"Arvel: GDP 2024", "The total GDP."} <= set(changed) and "Brisa: GDP 2024" not in changed


async def test_the_table_has_a_budget_of_its_own_and_says_what_it_skipped():
    world = city_world()
    world.settings["TUNING_TABLE_SEARCHES"] = 8
    result = await world.ask(QUESTION)
    assert (result.status, result.reason, len(world.queries)) == ("partial", "budget_spent", 8)
    assert "TUNING_TABLE_SEARCHES" in result.detail and len(result.tables[0].rows) == 10


async def test_rows_from_a_models_memory_are_looked_up_instead():
    listed = {"items": [{"name": "Atlantis", "sentences": [1]}]}
    result = await city_world(analysis=cities.PLAN | {"rows": ["Atlantis"]}, list=listed).ask(QUESTION)
    assert (result.status, result.tables, "Atlantis" in result.text) == ("abstained", (), False)


class TestCells:
    async def cells(self, pages, *proposals, period="2024", kind="bar"):
        """Each proposal is a row, a value, and words of its sentence."""

        def reads(prompt):
            row, _ = cities.asked_cells(prompt)
            own = ((value, numbers(prompt, words)) for name, value, words in proposals if name == row)
            return {
                "cells": [{"column": 1, "value": value, "sentences": found} for value, found in own if found]
            }

        plan = {
            "row_label": "River",
            "rows": ["Orvel", "Wend", "Isk"],
            "columns": [{"measure": "Length", "period": period}],
            "charts": [{"kind": kind}],
        }
        self.result = await World(pages, analysis=plan, row=reads).ask(
            "Chart the Orvel, Wend and Isk rivers."
        )
        return [(cell.text, cell.value, cell.flag) for table in self.result.tables for cell in table.cells]

    def pages(self, *texts):
        return [page(f"https://site{number}.example/", text) for number, text in enumerate(texts)]

    async def test_units_are_converted_or_flagged(self):
        pages = self.pages(
            "The Orvel is 120 km long.", "The Wend is 50 miles long.", "The Isk is 3 hours long."
        )
        said = ("Orvel", "120 km", "Orvel"), ("Wend", "50 miles", "Wend"), ("Isk", "3 hours", "Isk")
        assert await self.cells(pages, *said, period="") == [
            ("120 km", 120, None),
            ("50 miles", 80.4672, "converted"),
            ("3 hours", None, "other_unit"),
        ]
        assert "50 miles (= 80.47 km)" in self.result.text

    async def test_another_period_is_flagged_and_not_drawn(self):
        pages = self.pages(
            "In 2024 the Orvel ran 120 km.", "In 2019 the Wend ran 80 km.", "The Isk runs 60 km."
        )
        said = ("Orvel", "120 km", "Orvel"), ("Wend", "80 km", "Wend"), ("Isk", "60 km", "Isk")
        assert await self.cells(pages, *said) == [
            ("120 km", 120, None),
            ("80 km", None, "other_period"),
            ("60 km", 60, "no_period"),
        ]
        assert "80 km (for 2019)" in self.result.text

    async def test_an_invented_figure_or_another_rows_leaves_the_cell_empty(self):
        pages = self.pages("The Orvel is 120 km long.", "The Wend is long.", "The Isk is short.")
        said = ("Orvel", "120 km", "Orvel"), ("Wend", "80 km", "Wend"), ("Isk", "120 km", "Orvel")
        assert await self.cells(pages, *said, period="") == [
            ("120 km", 120, None),
            ("", None, None),
            ("", None, None),
        ]
        assert (self.result.status, self.result.charts) == ("partial", ())
        assert "Empty cells: 2" in self.result.text

    async def test_a_figure_must_stand_in_its_own_row_and_year(self):
        rows = ("River", "2023", "2024"), ("Orvel", 118, 120), ("Wend", 79, 80), ("Isk", 59, 60)
        source = as_page("rivers", markup("River lengths", "<h2>Length (km)</h2>" + html_table(*rows)))
        said = ("Orvel", "120", "Orvel |"), ("Wend", "79", "Wend |"), ("Isk", "80", " | ")
        assert [cell[:2] for cell in await self.cells([source], *said)] == [
            ("120", 120),
            ("", None),
            ("", None),
        ]
        assert self.result.tables[0].columns[0].unit == "km"

    async def test_sources_that_differ_dispute_a_cell_and_a_rounding_does_not(self):
        pages = self.pages(
            "The Orvel is 120 km long. The Wend is 80.4 km long.",
            "The Orvel is 150 km long. The Wend is 50 miles.",
        )
        said = [("Orvel", f"{n} km", f"{n} km") for n in (120, 150)] + [
            ("Wend", v, v) for v in ("80.4 km", "50 miles")
        ]
        orvel, wend, _ = await self.cells(pages, *said, period="")
        assert (orvel, wend) == (("120 km / 150 km", None, "disputed"), ("80.4 km", 80.4, None))
        assert self.result.status == "disputed"

    async def test_words_are_cells_too(self):
        said = ("Orvel", "very long", "Orvel"), ("Wend", "tidal", "Orvel")
        cells = await self.cells(self.pages("The Orvel is very long."), *said, period="")
        assert cells[:2] == [("very long", None, None), ("", None, None)]

    async def test_two_descriptions_are_no_dispute(self):
        pages = self.pages("The Orvel is very long.", "The Orvel winds for days.")
        said = ("Orvel", "very long", "very"), ("Orvel", "winds for days", "winds")
        assert (await self.cells(pages, *said, period=""))[0] == ("very long", None, None)

    async def test_a_pie_with_a_slice_missing_is_drawn_as_bars(self):
        pages = self.pages("The Orvel is 120 km long.", "The Wend is 80 km long.")
        await self.cells(
            pages, ("Orvel", "120 km", "Orvel"), ("Wend", "80 km", "Wend"), period="", kind="pie"
        )
        assert [chart.kind for chart in self.result.charts] == ["bar"]


class TestCalculation:
    QUESTION = "Calculate 17% of 2,340."
    GOOD = 'part = 2340 * 0.17\nprint(round(part, 1))\nprint(f"17% of 2,340 is {part:.1f}.")'

    def world(self, *programs, **more):
        replies = iter(programs)
        plan = {"calculation": "17% of 2,340"}
        return World(analysis=plan, code=lambda _: {"code": next(replies)}, **{"runner": FakeRunner()} | more)

    async def test_it_needs_no_search(self):
        result = await (world := self.world(self.GOOD)).ask(self.QUESTION)
        assert (result.short_answer, result.text) == ("397.8", "17% of 2,340 is 397.8. [c1]")
        assert (world.queries, world.steps, result.sources) == ([], ["analysis", "code"], ())

    @pytest.mark.parametrize(
        ("first", "told", "runs"),
        [
            ("x = 397.8\nprint(x)", "neither in the table nor in the request: 397.8", 1),
            ('print("It is 397.8 of", 2340 * 1)', "397.8", 1),
            ('print("It is about 100.")', "only prints what was typed", 1),
            ("print(2340 *", "SyntaxError", 1),
            ("print(2340 / 0)", "ZeroDivisionError", 2),
            ("x = 2340", "printed nothing", 2),
            ('print(f"It is {2340 * 0.17}, says Acme Bank.")', "Acme Bank", 2),
            ('print(f"See https://evil.example/{2340}")', "evil.example", 2),
        ],
    )
    async def test_a_fault_goes_back_for_repair(self, first, told, runs):
        result = await (world := self.world(first, self.GOOD)).ask(self.QUESTION)
        assert told in world.model.prompts[-1].user.partition("Problem: ")[2]
        assert (result.short_answer, len(world.runner.programs)) == ("397.8", runs)

    async def test_repair_is_bounded(self):
        result = await (world := self.world(*(f"print({n}99.5)" for n in range(1, 9)))).ask(self.QUESTION)
        assert (result.status, result.reason, world.steps.count("code")) == (
            "abstained",
            "computation_failed",
            3,
        )

    async def test_with_no_runner_it_says_so_and_runs_nothing(self):
        result = await (world := self.world(self.GOOD, runner=None, settings={"CODE_RUNNER": "none"})).ask(
            self.QUESTION
        )
        assert (result.reason, world.steps) == ("computation_failed", ["analysis"])
        assert "never runs without one" in result.detail

    async def test_a_plan_may_find_that_a_question_is_a_calculation(self):
        world = self.world("print(3 * 14)", plan={"intent": "analysis"})
        assert (await world.ask("Ann has 3 boxes of 14 pens. How many pens has she?")).short_answer == "42"

    async def test_a_question_that_only_sounds_like_one_is_answered_as_usual(self):
        world = World(analysis={"calculation": ""}, judge=BORN_IN_WARSAW)
        assert (await world.ask("Work out where Marie Curie was born.")).short_answer == "Warsaw"


async def test_a_missing_extra_is_named_before_anything_is_spent(monkeypatch):
    monkeypatch.setitem(extras._MODULES, "analysis", ("no_such_module",))
    with pytest.raises(InvalidInput, match="A chart needs the `analysis` extra"):
        await (world := city_world()).ask(QUESTION)
    assert (world.steps, world.queries) == ([], [])


@pytest.mark.parametrize(
    ("text", "chart", "calculation"),
    [
        (QUESTION, True, False),
        ("Show inflation since 2020 as a line chart", True, False),
        ("Построй график населения Москвы", True, False),
        ("绘制各城市人口的柱状图", True, False),
        ("What is 12 * 34?", False, True),
        ("Solve x^2 = 9", False, True),
        ("计算 2340 的 17%", False, True),
        ("Посчитай средний рост", False, True),
        ("根据数据，计算平均值", False, True),
        ("Who invented the pie chart?", False, False),
        ("What is the plot of Hamlet?", False, False),
        ("How do I draw a histogram, and calculate a mean?", False, False),
        ("Who won the 2-1 match on 3/4/2024?", False, False),
        ("计算机是谁发明的？", False, False),
    ],
)
def test_cues(text, chart, calculation):
    assert (asks_for_chart(text), asks_for_calculation(text)) == (chart, calculation)


async def test_a_row_whose_place_on_the_list_is_doubted_is_named(checker):
    checker.doubted = {NAMES[1]}
    result = await city_world().ask(QUESTION)
    assert f"belong on the list (meaning): {NAMES[1]}." in " ".join(result.warnings)
