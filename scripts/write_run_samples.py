"""Writes the sample store and receipts of the current formats: `python -m scripts.write_run_samples`.

Run it once for each new format. A sample that exists is never written again.
"""

import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from search_agent.adapters.store import tables
from search_agent.domain.receipts import receipt
from search_agent.testing import FakeRunner
from tests.support import cities
from tests.support.tables import ORDERS, read
from tests.support.world import BORN_IN_WARSAW, CURIE, World, confirms, denies, finds_all, numbers

SAMPLES = Path(__file__).parents[1] / "tests" / "data" / "runs"
TEXT = f"7 October 2024\n\nMarie Curie was born in Warsaw.[^1] She died last year.[^1]\n\n[^1]: {CURIE.url}"

AGE = "How many years after her birth did Marie Curie die?"
SALES = read(ORDERS).model_copy(update={"url": "https://shop.example/sales.csv"})
TOTAL, SUM = "What is the total amount?", "SELECT SUM(Amount) FROM t"


def subtracts(prompt):
    facts = [
        {
            "name": name,
            "question": f"When was Marie Curie {name}?",
            "value": year,
            "sentences": numbers(prompt, year),
        }
        for name, year in (("born", "1867"), ("dead", "1934"))
    ]
    compute = {
        "do": "compute",
        "words": "years(born, dead)",
        "name": "span",
        "label": "Years after her birth",
    }
    return {"facts": facts, "actions": [compute, {"do": "finish", "name": "span", "uses": ["born", "dead"]}]}


async def fill(home):
    settings, judging = {"SEARCH_AGENT_HOME": home}, asyncio.Event()

    async def hang(prompt):
        judging.set()
        await asyncio.Event().wait()

    judge = finds_all(confirms(("born", "Warsaw")), denies(("died", "1934")))
    steps = cities.STEPS | {"analysis": cities.PLAN | {"count": 2}}
    two_cities = World(cities.pages(), settings=settings, runner=FakeRunner(), **steps)
    results = {
        "ask": await World(settings=settings, judge=BORN_IN_WARSAW).ask(no_cache=True),
        "check": await World(settings=settings, judge=judge).check(TEXT, cited=True, no_cache=True),
        "table": await two_cities.ask(cities.QUESTION.replace("ten", "two"), no_cache=True),
        "formula": await World(settings=settings, investigate=subtracts).ask(AGE, no_cache=True),
        "query": await World([SALES], settings=settings, query={"sql": SUM}).ask(
            TOTAL, urls=SALES.url, no_cache=True
        ),
    }
    cut_off = asyncio.create_task(World(settings=settings, judge=hang).ask(no_cache=True))
    await judging.wait()
    cut_off.cancel()
    await asyncio.wait([cut_off])
    async with World(settings=settings).agent() as agent:
        return {task: await agent.runs.receipt(result.run_id) for task, result in results.items()}


def main():
    SAMPLES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        for task, fields in asyncio.run(fill(home)).items():
            if not (path := SAMPLES / f"receipt-{receipt.FORMAT_VERSION}-{task}.json").exists():
                path.write_text(json.dumps(fields, indent=1) + "\n", encoding="utf-8")
        if not (path := SAMPLES / f"store-{tables.FORMAT_VERSION}.sqlite").exists():
            shutil.copyfile(Path(home) / "runs" / "runs.sqlite", path)


if __name__ == "__main__":
    main()
