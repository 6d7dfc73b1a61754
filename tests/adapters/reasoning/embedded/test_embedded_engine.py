"""The embedded engine, with its real models."""

from pathlib import Path

import pytest

from search_agent import SearchAgent, ask, check, research

EXAMPLES = Path(__file__).parents[4] / "examples" / "docs"

pytestmark = [pytest.mark.models, pytest.mark.usefixtures("home_with_models")]


def folder(*texts):
    for number, text in enumerate(texts):
        Path(f"{number}.md").write_text(text, "utf-8")
    return [f"{number}.md" for number in range(len(texts))]


@pytest.mark.parametrize(
    ("question", "status", "short_answer"),
    [
        ("When and where did Marie Curie die?", "answered", "4 July 1934; Passy, France"),
        (
            "Who chaired the Golden Record committee and where did he teach?",
            "answered",
            "Carl Sagan; Cornell University",
        ),
        ("When was the closest approach of Voyager 2 to Neptune?", "answered", "25 August 1989"),
        ("Was Marie Curie born in Paris?", "answered", "No"),
        ("Marie Curie was born in Warsaw.", "answered", "Yes"),
        ("How tall was Carl Sagan?", "abstained", None),
    ],
)
def test_questions_on_the_examples(question, status, short_answer):
    result = ask(question, docs=EXAMPLES)
    assert (result.status, result.short_answer) == (status, short_answer)


async def test_a_follow_up_leans_on_the_earlier_turn():
    async with SearchAgent() as agent:
        first = await agent.ask("Where was Marie Curie born?", docs=EXAMPLES)
        second = await agent.ask("and when did she die?", docs=EXAMPLES, history=[first])
    assert (first.short_answer, second.short_answer) == ("Warsaw", "4 July 1934")


def test_two_values_are_a_dispute_and_two_descriptions_are_not():
    docs = folder(
        "The Wend Bridge opened in 1926. It was closed because the river flooded.",
        "The Wend Bridge opened in 1931. It was closed because of high water.",
    )
    assert ask("When did the Wend Bridge open?", docs=docs).status == "disputed"
    assert ask("Why was the Wend Bridge closed?", docs=docs).status == "answered"


def test_a_survey_is_made_of_quotes_without_their_headings():
    result = ask("Tell me about the Voyager probes", docs=EXAMPLES)
    assert {statement.block for statement in result.statements} == {"quote"}
    assert result.statements[0].text.startswith("NASA launched")


def test_another_language_gets_leads_and_the_way_to_an_answer():
    result = ask("Где родилась Мария Кюри?", docs=folder("Мария Кюри родилась в Варшаве в 1867 году."))
    assert (result.status, result.reason, result.statements) == ("abstained", "unsupported_language", ())
    assert "Варшаве" in result.leads[0].text
    assert "OLLAMA_MODEL_NAME" in result.text


def test_a_model_that_cannot_be_had_leaves_leads(tmp_path):
    result = ask(
        "Where was Marie Curie born?", docs=EXAMPLES, settings={"EMBEDDED_READER_MODEL": str(tmp_path)}
    )
    assert (result.status, result.reason) == ("failed", "model_unavailable")
    assert "Warsaw" in result.leads[0].text


@pytest.mark.parametrize(
    ("other", "status"),
    [("The Wend Bridge opened in 1931.", "disputed"), ("The Isk Bridge opened in 1931.", "answered")],
)
def test_a_yes_does_not_hide_a_source_with_another_value(other, status):
    docs = folder("The Wend Bridge opened in 1926.", other)
    assert ask("Did the Wend Bridge open in 1926?", docs=docs).status == status


def test_the_date_of_another_event_is_no_answer():
    docs = folder("Ada Renn founded the mill in 1987. She was born in Hull in 1955. She retired in 2019.")
    assert ask("When did Ada Renn die?", docs=docs).status == "abstained"
    assert ask("When did Ada Renn retire?", docs=docs).short_answer == "2019"


BRIDGE = (
    "# Wend Bridge\n\nThe Wend Bridge is a road bridge near Hull. Designed by Ada Renn, it opened in 1926. "
    "The bridge is 640 metres long. Gulls nest on its towers.\n\n"
    "| Year | Vehicles a day |\n|---|---|\n| 2010 | 9,000 |\n| 2020 | 12,000 |"
)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Ada Renn designed the Wend Bridge.", "supported"),
        ("The Wend Bridge opened in 1926.", "supported"),
        ("The Wend Bridge had 12,000 vehicles a day in 2020.", "supported"),
        ("The Wend Bridge opened in 1931.", "contradicted"),
        ("The Wend Bridge is 460 metres long.", "contradicted"),
        ("The Wend Bridge was designed by Tom Vale.", "contradicted"),
        ("The Wend Bridge is painted red.", "insufficient_evidence"),
        ("The Isk Bridge opened in 1926.", "insufficient_evidence"),
        ("The Isk Bridge is 200 metres long.", "insufficient_evidence"),
        ("The Wend Bridge collapsed in 2019.", "insufficient_evidence"),
        ("Gulls eat fish.", "insufficient_evidence"),
    ],
)
def test_checking_a_claim(claim, verdict):
    assert [one.verdict for one in check(claim, docs=folder(BRIDGE)).claims] == [verdict]


def test_a_figure_of_a_likeness_neither_supports_nor_contradicts():
    docs = folder("# Orvel Mast\n\nThe mast is 250 metres tall, about as tall as a 60-storey building.")
    assert check("The Orvel Mast has 60 storeys.", docs=docs).claims[0].verdict == "insufficient_evidence"


def test_a_rounded_figure_is_no_contradiction():
    result = check("The Wend Bridge is about 600 metres long.", docs=folder(BRIDGE))
    assert result.claims[0].verdict != "contradicted"


def test_a_report_is_an_organised_digest_that_says_so_and_repeats_nothing():
    opened = "The Wend Bridge near Hull opened to road traffic in {}."
    tolls = "Tolls on the Wend Bridge are paid by drivers at the northern gate, and they fund its repairs."
    docs = folder(
        f"# Wend Bridge\n\n{opened.format(1926)}\n\n## Tolls\n\n{tolls}", opened.format(1931), tolls
    )
    result = research("Write a report on the Wend Bridge: opening and tolls", docs=docs)
    body = result.text.partition("## Summary")[2].partition("\n## ")[2]
    assert "digest of quotes" in result.text and body.count(tolls) == 1
    assert {one.block for one in result.statements} == {"quote", "heading"}
    assert result.status == "disputed" and "1931" in result.text.partition("## Disagreements")[2]


def test_the_right_names_alone_do_not_outweigh_a_denial():
    docs = folder(
        "# Project Heron: steering meeting minutes\n\nAttendees: Ana Silva (chair), Tom Berg, Eva Ross\n\n"
        "## Decisions\n\nAna Silva leads Project Heron.\n\n"
        "## Actions\n\n| Action | Owner |\n|---|---|\n| Finish the security audit | Tom Berg |"
    )
    assert check("Project Heron is led by Tom Berg.", docs=docs).claims[0].verdict == "contradicted"


def test_a_report_quotes_the_list_under_a_heading_that_names_its_topic():
    docs = folder(
        "# Handbook\n\n## Leave\n\nThe policy gives all staff 27 days of paid leave a year.\n\n"
        "## Expenses\n\n- Meals: up to £35 per day\n- Mileage: 45p per mile"
    )
    quotes = [one.quote for one in research("The expenses policy", docs=docs).evidence]
    assert quotes == ["Meals: up to £35 per day", "Mileage: 45p per mile"]


HANDBOOK = (
    "# Orin handbook\n\n## Time off\n\nStaff get 27 days of annual leave each year.\n\n"
    "## Results\n\nIn 2025, revenue was £48 million. We made 940 looms, up from 810 in 2024.\n\n"
    "## Parental leave\n\nNew parents get 18 weeks on full pay.\n\n"
    "## Remote access\n\nTo connect to the VPN, run:\n\n```\nif ready; then\n    vpn up\nfi\n```"
)


async def test_a_neighbouring_question_gets_leads_and_a_how_gets_its_code():
    docs = folder(HANDBOOK)
    async with SearchAgent() as agent:
        for question in ("How many days of sick leave do staff get?", "What was the revenue in 2024?"):
            result = await agent.ask(question, docs=docs)
            assert (result.status, result.reason) == ("abstained", "insufficient_evidence") and result.leads
        assert (await agent.ask("What was the revenue in 2025?", docs=docs)).short_answer == "£48 million"
        assert (await agent.ask("How many weeks of parental leave?", docs=docs)).short_answer == "18 weeks"
        how = await agent.ask("How do I connect to the VPN?", docs=docs)
        assert how.text.startswith("### Remote access") and "> if ready; then\n>     vpn up\n> fi" in how.text
        more = await agent.ask("How much higher was the revenue in 2025 than in 2024?", docs=docs)
        assert more.reason == "unsupported_question" and "calculate" in more.detail
