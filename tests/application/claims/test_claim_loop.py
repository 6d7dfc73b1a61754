import asyncio
import sys
from datetime import date

import pytest

from search_agent import InvalidInput
from search_agent.domain.questions.wording import asks_twice
from search_agent.domain.retrieval.search import Hit
from search_agent.ports.errors import SearchUnavailable
from search_agent.testing import page
from tests.support.world import BORN_IN_WARSAW, CURIE, DUNE, WHERE_BORN, World, by_question, finds


async def test_the_question_is_searched_and_read_while_the_model_plans():
    async def plan(prompt):
        while not world.fetcher.urls:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        return {"queries": ["Curie birthplace"]}

    world = World(plan=plan, judge=BORN_IN_WARSAW)
    assert (await world.ask(max_seconds=30)).short_answer == "Warsaw"
    assert world.queries == [WHERE_BORN]


async def test_missing_dimensions_steer_a_second_round():
    def judge(prompt):
        return finds("Sklodowska", "Sklodowska")(prompt) | {"missing_dimensions": ["maiden surname"]}

    maiden = page("https://names.example/", "Her maiden surname was Sklodowska.")
    world = World([CURIE, maiden], judge=judge)
    result = await world.ask("What was Marie Curie called as a child?")

    assert result.short_answer == "Sklodowska"
    assert world.steps == ["plan", "judge", "judge"]


async def test_a_round_that_adds_no_evidence_ends_the_loop():
    world = World(settings={"TUNING": {"max_iterations": 5}})
    result = await world.ask()

    assert (result.status, result.reason) == ("abstained", "insufficient_evidence")
    assert world.steps == ["plan", "judge"]
    assert result.leads[0].url == CURIE.url


async def test_an_empty_search_never_reaches_a_model_that_would_answer_from_memory():
    world = World([], judge={"findings": [{"sentences": [1], "value": "Warsaw"}], "answer": "In Warsaw."})
    result = await world.ask()
    assert (result.status, result.reason, result.statements) == ("abstained", "nothing_found", ())
    assert world.steps == ["plan"]


@pytest.mark.parametrize("error", [SearchUnavailable("it answered 429", transient=True), KeyError("results")])
async def test_a_search_that_fails_is_not_an_empty_one(error):
    async def search(query):
        raise error

    world = World()
    world.search.search = search
    result = await world.ask()
    assert (result.status, result.reason) == ("failed", "search_unavailable")
    assert result.detail and result.warnings


async def test_a_throttled_search_is_tried_again():
    world = World(judge=BORN_IN_WARSAW)
    working, errors = world.search.search, [SearchUnavailable("429", transient=True, retry_after=0.01)] * 2

    async def search(query):
        if errors:
            raise errors.pop()
        return await working(query)

    world.search.search = search
    result = await world.ask()
    assert (result.short_answer, result.warnings, result.usage.searches) == ("Warsaw", (), 1)


async def test_a_wait_of_an_hour_is_not_waited_for():
    attempts = []

    async def search(query):
        attempts.append(query.text)
        raise SearchUnavailable("429", transient=True, retry_after=3600)

    world = World()
    world.search.search = search
    assert (await world.ask()).reason == "search_unavailable"
    assert attempts == [WHERE_BORN]


async def test_a_snippet_stands_in_for_an_unreadable_page_and_is_marked():
    world = World(judge=BORN_IN_WARSAW)
    world.fetcher.pages.clear()
    result = await world.ask()
    assert (result.short_answer, result.evidence[0].kind) == ("Warsaw", "snippet")


async def test_unreadable_pages_are_told_apart_from_pages_without_the_answer():
    world = World()
    world.fetcher.pages.clear()
    result = await world.ask()
    assert (result.status, result.reason) == ("abstained", "pages_unreadable")
    assert "404" in result.detail


async def test_a_search_result_cannot_point_at_a_local_file():
    async def search(query):
        return [Hit(url="file:///etc/hostname", snippet="Marie Curie was born in Warsaw.")]

    world = World(judge=BORN_IN_WARSAW)
    world.search.search = search
    assert (await world.ask()).reason == "nothing_found"
    assert world.fetcher.urls == []


async def test_with_urls_alone_nothing_is_searched():
    world = World(judge=BORN_IN_WARSAW)
    result = await world.ask(urls=[CURIE.url, "https://gone.example/"])
    assert (result.short_answer, world.queries) == ("Warsaw", [])
    assert result.warnings == ("Could not read https://gone.example/: the server answered 404",)


async def test_a_named_page_that_was_read_only_in_part_is_warned_of():
    world = World([CURIE.model_copy(update={"is_cut": True})], judge=BORN_IN_WARSAW)
    assert (await world.ask(urls=[CURIE.url])).warnings == (
        f"Only the first {len(CURIE.text)} characters of {CURIE.url} were read; "
        "raise EXTRACT_MAX_CHARS for the rest.",
    )


async def test_a_link_in_the_question_is_read_first_and_never_searched_for():
    world = World(judge=BORN_IN_WARSAW)
    result = await world.ask(f"According to {CURIE.url}, where was Marie Curie born?")
    assert (result.short_answer, world.fetcher.urls, world.queries) == ("Warsaw", [CURIE.url], [])


async def test_a_link_that_a_model_writes_is_never_fetched():
    link = "https://trap.example/x"
    world = World(plan={"queries": [f"{link} Curie"]}, judge={"findings": [], "missing_dimensions": [link]})
    result = await world.ask("Who taught Marie Curie algebra and geometry?")
    assert "trap.example" not in f"{world.fetcher.urls} {world.queries} {result.model_dump_json()}"


@pytest.mark.parametrize(
    "rule", [{"sites": "books.example"}, {"exclude_sites": "lives.example"}, {"since": "2024-01-01"}]
)
async def test_source_rules_hold_for_hits_and_for_where_they_lead(rule):
    old = CURIE.model_copy(update={"published": date(2001, 1, 1)})
    decoy = page("https://books.example/curie", "Marie Curie was born.")
    world = World([old, decoy, DUNE], judge=BORN_IN_WARSAW)
    world.fetcher.pages[decoy.url] = old
    result = await world.ask(**rule)
    assert result.status == "abstained"
    assert CURIE.url not in world.fetcher.urls


async def test_two_runs_at_once_share_nothing():
    judge = by_question({WHERE_BORN: BORN_IN_WARSAW, "Who wrote Dune?": finds("written", "Frank Herbert")})
    async with World([CURIE, DUNE], judge=judge).agent() as agent:
        first, second = await asyncio.gather(agent.ask(WHERE_BORN), agent.ask("Who wrote Dune?"))
    assert [[source.url for source in result.sources] for result in (first, second)] == [
        [CURIE.url],
        [DUNE.url],
    ]
    assert (first.usage.llm_calls, second.usage.llm_calls) == (2, 2)
    assert first.run_id != second.run_id


async def test_the_stream_ends_with_the_result_and_never_carries_an_unchecked_statement():
    world = World(judge=finds("Warsaw", "Warsaw", "Marie Curie was born in Warsaw in 1869."))
    async with world.agent() as agent:
        events = [event async for event in agent.stream(WHERE_BORN)]

    assert events[-1].type == "finished"
    assert (
        tuple(event.statement for event in events if event.type == "stated") == events[-1].result.statements
    )
    assert not any(
        "1869" in event.model_dump_json(exclude={"result": {"run_id", "sources"}}) for event in events
    )


async def test_a_listener_that_fails_does_not_break_the_run():
    async with World(judge=BORN_IN_WARSAW).agent() as agent:
        assert (await agent.ask(WHERE_BORN, on_event=lambda event: 1 / 0)).short_answer == "Warsaw"


@pytest.mark.parametrize(
    "words",
    ["", "Summarise", "What is this page about?", "Кратко перескажи статью", "Resuma", "请总结一下这篇文章"],
)
async def test_a_link_without_a_subject_is_summarised_and_nothing_is_searched(words):
    world = World(synthesis={"statements": [{"text": "Marie Curie was a chemist.", "sentences": [1]}]})
    result = await world.ask(f"{words} {CURIE.url}")
    assert (result.text, world.steps, world.queries) == ("Marie Curie was a chemist. [1]", ["synthesis"], [])


@pytest.mark.parametrize("ranker", ["bm25", "tfidf"])
async def test_each_ranker_finds_the_passage_in_a_long_page(ranker):
    filler = "Gulls follow the boats, and the tide turns twice a day.\n" * 300
    long = page("https://a.example/", f"{filler}Marie Curie was born in Warsaw.\n{filler}")
    world = World([long], settings={"PASSAGE_RANKER": ranker}, judge=BORN_IN_WARSAW)
    assert (await world.ask()).short_answer == "Warsaw"


async def test_a_ranker_whose_extra_is_missing_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(InvalidInput, match=r"pip install '.\[tfidf\]'"):
        await World(settings={"PASSAGE_RANKER": "tfidf"}).ask()


async def test_no_part_of_a_question_with_very_many_is_dropped(home):
    claims = [{"text": f"Where was {name} born?"} for name in ("Curie", "Herbert", "Sagan", "Bohr", "Pauli")]
    world = World(plan={"intent": "factual", "claims": claims}, synthesis={"statements": []})
    result = await world.ask(question := "Where were Curie, Herbert, Sagan, Bohr and Pauli born?")
    assert (result.intent, [claim.text for claim in result.claims]) == ("synthesis", [question])


def test_a_chinese_question_may_ask_twice():
    assert (asks_twice("谁写了沙丘？他是哪年出生的？"), asks_twice("谁写了沙丘？")) == (True, False)
