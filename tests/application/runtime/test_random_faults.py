"""500 seeded runs, in which search, fetch and model time out, reset, throttle and talk nonsense."""

import asyncio
import gc
import re
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import settings

from search_agent import SearchAgent, to_markdown
from search_agent.testing import FakePlugin
from tests.support.chaos import Chaos, Weather
from tests.support.world import BORN_IN_WARSAW, TODAY, WHERE_BORN, asked, audited, confirms, numbers, script

PAGES = {
    "https://lives.example/curie": ("Marie Curie", "Marie Curie was born in Warsaw on 7 November 1867."),
    "https://labs.example/curie": ("Marie Curie at work", "Marie Curie was a chemist who studied radium."),
    "https://films.example/curie": ("Marie Curie on film", "Marie Curie was the subject of several films."),
}
CLAIM = "Marie Curie was born in Warsaw."
TASKS = [("ask", WHERE_BORN), ("check", CLAIM), ("ask", WHERE_BORN), ("research", "Marie Curie")]
CULPRIT = {"search_unavailable": "search", "pages_unreadable": "fetch", "model_unavailable": "model"}
REPLY = script(
    judge=lambda chat: (BORN_IN_WARSAW if asked(chat).endswith("?") else confirms(("Warsaw", "Warsaw")))(
        chat
    ),
    outline={
        "title": "Marie Curie",
        "sections": [{"heading": "Birth", "question": WHERE_BORN, "route": "web"}],
    },
    section=lambda chat: {
        "statements": [{"text": CLAIM, "sentences": n} for n in [numbers(chat, "Warsaw")] if n]
    },
)


async def run_in(weather, task, text):
    search, fetcher = SimpleNamespace(search=weather.search), SimpleNamespace(fetch=weather.read)
    plugin = FakePlugin(search=search, fetcher=fetcher, model=weather)
    async with asyncio.timeout(120), SearchAgent(plugins=[plugin], settings=plugin.settings) as agent:
        return await audited(agent, await getattr(agent, task)(text, today=TODAY, no_cache=True))


def assert_says_only_what_is_backed(result):
    urls = {source.id: source.url for source in result.sources}
    assert all(item.quote in " ".join(PAGES[urls[item.source]]) for item in result.evidence)
    assert all(statement.evidence for statement in result.statements if statement.block != "heading")
    assert not re.search(r"Zorblat|\b1702\b", to_markdown(result))
    assert result.short_answer in (None, "Warsaw")
    assert (result.status == "answered") == any("Warsaw" in item.quote for item in result.evidence)


def assert_blames_the_right_part(result, weather):
    # It would mean that an adapter let an error through that it does not know.
    assert not re.search(r"raised \w+ \(", result.model_dump_json())
    if result.status == "answered":
        return
    if result.reason == "insufficient_evidence":
        assert (bool(weather.met["fetch"]), "could not be read" in result.detail) == (True, True)
    else:
        assert (bool(weather.met[CULPRIT[result.reason]]), bool(result.detail)) == (True, True)
    assert result.status == ("failed" if result.reason.endswith("unavailable") else "abstained")


@pytest.mark.parametrize("first", range(0, settings().max_examples, 100))
async def test_no_fault_brings_a_traceback_a_hang_a_false_word_or_a_wrong_reason(first, serve, home, caplog):
    chaos, reasons = Chaos(serve, PAGES, REPLY), Counter()
    try:
        for seed in range(first, first + 100):
            result = await run_in(weather := Weather(chaos, seed), *TASKS[seed % len(TASKS)])
            try:
                assert_says_only_what_is_backed(result)
                assert_blames_the_right_part(result, weather)
            except Exception as error:
                error.add_note(f"Seed {seed}, faults {weather.met}: {result!r}")
                raise
            reasons[result.reason] += 1
    finally:
        await chaos.aclose()
    gc.collect()
    assert not [record for record in caplog.records if record.exc_info]
    assert reasons.keys() >= {None, *CULPRIT}
