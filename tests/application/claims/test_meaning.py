"""What each use case does with the meaning check's word. A stand-in gives it."""

import asyncio

import pytest

from search_agent.adapters.reasoning.meaning.checker import EntailmentChecker
from search_agent.domain.text.phrases import phrase
from search_agent.testing import page
from tests.support.world import BORN_IN_WARSAW, CURIE, World, by_question, finds, numbers

BORN, DIED = "Marie Curie was born in Warsaw.", "Marie Curie died in Warsaw."
QUOTE = "She was born in Warsaw on 7 November 1867."
LEFT_OUT = phrase("left_out", "en")


def backed(result):
    return [(statement.text, statement.backing) for statement in result.statements]


def says(*statements):
    """Each is a text, and words of the sentences that it cites."""
    return lambda prompt: {
        "statements": [{"text": text, "sentences": numbers(prompt, words)} for text, words in statements]
    }


async def test_what_passes_is_entailed_and_costs_no_further_call(checker):
    world = World(judge=BORN_IN_WARSAW)
    result = await world.ask()
    assert (backed(result), world.steps, result.warnings) == ([(BORN, "entailed")], ["plan", "judge"], ())
    assert result.statements[0].meaning.checker == result.short_answer_meaning.checker == "stand-in"
    assert [one.answer or one.text for one in checker.asked] == ["Warsaw", BORN]
    assert checker.prepared == [{"en"}]


@pytest.mark.parametrize(
    ("rewritten", "shown"),
    [(BORN, [(BORN, "entailed")]), (DIED, [("Warsaw", "entailed"), (QUOTE, "quoted")])],
)
async def test_a_doubted_statement_gets_one_rewrite_and_the_writer_cannot_insist(checker, rewritten, shown):
    checker.doubted = {DIED}
    world = World(judge=finds("Warsaw", "Warsaw", DIED), rewrite={"text": rewritten})
    result = await world.ask()
    assert (result.status, backed(result), world.steps.count("rewrite")) == ("answered", shown, 1)
    assert "its meaning does not follow" in world.model.prompts[-1].system


async def test_values_are_checked_first(checker):
    await World(judge=finds("Warsaw", "Warsaw", "Marie Curie was born in Warsaw in 1900.")).ask()
    assert [one.answer for one in checker.asked] == ["Warsaw"]


@pytest.mark.parametrize("sentence", ["", "Passy", "Passy."])
async def test_a_doubted_value_is_no_answer_though_it_stands_in_its_quote(checker, sentence):
    checker.doubted = {"Passy"}
    result = await World(judge=finds("Passy", "Passy", sentence)).ask()
    assert (result.status, result.short_answer, result.statements) == ("abstained", None, ())


async def test_a_sound_sentence_outlives_its_doubted_value(checker):
    checker.doubted = {"Passy"}
    result = await World(judge=finds("Passy", "Passy", "Marie Curie died in Passy.")).ask()
    assert (result.status, result.short_answer) == ("partial", None)
    assert backed(result) == [("Marie Curie died in Passy.", "entailed")]
    assert LEFT_OUT in result.text and result.claims[0].verdict == "insufficient_evidence"


async def test_confidence_follows_the_check(checker):
    sure = await World(judge=BORN_IN_WARSAW).ask()
    checker.score = 0.5
    unsure = await World(judge=BORN_IN_WARSAW).ask()
    assert unsure.status == "answered" and unsure.claims[0].confidence < sure.claims[0].confidence - 0.1


async def test_a_writers_short_answer_is_checked_against_the_whole_question(checker):
    parts = {"When was Marie Curie born?": "1867", "When was Frank Herbert born?": "1920"}
    world = World(
        plan={"claims": list(parts)},
        judge=by_question({asked: finds(year, year) for asked, year in parts.items()}),
        compose={"short_answer": "Frank Herbert", "statements": []},
    )
    checker.doubted = {"Frank Herbert"}
    result = await world.ask("Who was born first, Marie Curie or Frank Herbert?")
    assert result.short_answer == "1867; 1920" and result.short_answer_meaning.has_passed


@pytest.mark.parametrize("intent", ["synthesis", "news_digest"])
async def test_a_surveys_statements_are_checked_and_a_dropped_one_is_named(checker, intent):
    checker.doubted = {DIED}
    writer = says((DIED, "Warsaw"), ("Marie Curie was a chemist.", "chemist"), ("She kept bees.", "bees"))
    result = await World([CURIE], plan={"intent": intent}, **{intent: writer}).ask(
        "Tell me about Marie Curie"
    )
    assert backed(result) == [(QUOTE, "quoted"), ("Marie Curie was a chemist.", "entailed")]
    assert (result.status, result.reason) == ("partial", "insufficient_evidence")
    assert result.text.endswith(LEFT_OUT)


async def test_a_page_that_adds_no_value_stays_cited_if_the_meaning_needs_it(checker, monkeypatch):
    async def needs_both(_, proposition, quotes):
        checker.score = 0.98 if len(quotes) == 2 else 0.1
        return await checker.check(proposition, quotes)

    monkeypatch.setattr(EntailmentChecker, "check", needs_both)
    pages = [
        page("https://a.example/", "The Orvel bridge opened in 1987."),
        page("https://b.example/", "The Orvel bridge is made of steel."),
    ]
    writer = says(("The steel Orvel bridge opened in 1987.", "bridge"))
    result = await World(pages, plan={"intent": "synthesis"}, synthesis=writer).ask(
        "Describe the Orvel bridge"
    )
    assert len(result.statements[0].evidence) == 2


async def test_a_false_premise_must_follow_from_its_quote(checker):
    checker.doubted = {"Why was Marie Curie born in Warsaw?"}
    world = World(
        plan={"intent": "synthesis"},
        synthesis=lambda prompt: {"statements": [], "false_premise": numbers(prompt, "Warsaw")},
    )
    assert (await world.ask("Why was Marie Curie born in Warsaw?")).status == "abstained"


async def test_a_judges_yes_to_a_checked_claim_is_checked(checker):
    checker.doubted = {DIED}
    result = await World(judge=finds("Warsaw", "yes")).check(f"{BORN} {DIED}")
    assert [claim.verdict for claim in result.claims] == ["supported", "insufficient_evidence"]


async def test_a_reports_title_headings_sections_and_summary_are_checked(checker):
    title, heading, asked = (
        "Marie Curie left science",
        "Marie Curie fled Warsaw",
        "Where was Marie Curie born?",
    )
    checker.doubted = {title, heading, DIED}
    chemist = "Marie Curie was a chemist."
    world = World(
        [CURIE],
        outline={"title": title, "sections": [{"heading": heading, "question": asked, "route": "search"}]},
        section=says((BORN, "Warsaw"), (chemist, "chemist")),
        summary=says((DIED, "Warsaw"), (chemist, "chemist")),
    )
    result = await world.research("Write a report on Marie Curie", max_rounds=1)
    assert not any(words in result.text for words in checker.doubted)
    assert (result.title, f"## {asked}" in result.text) == ("Write a report on Marie Curie", True)
    assert backed(result) == [
        (QUOTE, "quoted"),
        (chemist, "entailed"),
        (BORN, "entailed"),
        (chemist, "entailed"),
    ]


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"SECOND_OPINION": False}, {}),
        ({"MEANING_CHECK": False}, {}),
        ({}, {"second_opinion": False}),
        ({}, {"meaning_check": False}),
    ],
)
async def test_turned_off_it_says_so_once(checker, settings, options):
    result = await World(judge=BORN_IN_WARSAW, settings=settings).ask(**options)
    assert (result.status, backed(result), checker.asked) == ("answered", [(BORN, "values_only")], [])
    assert result.short_answer_meaning is None
    assert len(result.warnings) == 1 and "turned off" in result.warnings[0]


async def test_a_model_that_is_slow_to_come_leaves_time_for_the_answer(monkeypatch):
    monkeypatch.setattr("search_agent.application.runtime.meter.Meter.seconds_left", 2)
    monkeypatch.setattr(EntailmentChecker, "check", lambda *_: asyncio.Event().wait())
    result = await World(judge=BORN_IN_WARSAW).ask()
    assert (result.status, backed(result)) == ("answered", [(BORN, "values_only")])
    assert "not ready in time" in result.warnings[0]


async def test_without_its_model_runs_go_on_and_the_hub_is_not_asked_for_each(
    real_checker, serve, monkeypatch
):
    hub = serve()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr(
        "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/{filename}"
    )
    async with World(judge=BORN_IN_WARSAW, settings={"ENTAILMENT_MODEL": "acme/nli"}).agent() as agent:
        results = [await agent.ask("Where was Marie Curie born?") for _ in range(3)]
    assert len(hub.requests) == 1
    for result in results:
        assert (result.status, backed(result)) == ("answered", [(BORN, "values_only")])
        assert len(result.warnings) == 1 and "Cannot use the model acme/nli" in result.warnings[0]


@pytest.mark.parametrize("is_doubted", [False, True])
async def test_a_no_comes_with_its_reason_or_else_with_its_quote(checker, is_doubted):
    checker.doubted = {BORN} if is_doubted else set()
    world = World(judge=finds("Warsaw", "no", BORN), rewrite={"text": BORN})
    result = await world.ask("Was Marie Curie born in Paris?")
    assert (result.status, result.short_answer) == ("answered", "No")
    assert backed(result) == [(QUOTE, "quoted") if is_doubted else (BORN, "entailed")]
