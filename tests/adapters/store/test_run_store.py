import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from search_agent import SearchAgent, StoreUnavailable, audit
from search_agent.adapters.store import sqlite_file, tables
from search_agent.adapters.store.opener import StoreOpener
from search_agent.testing import page
from tests.support.stores import add, ids
from tests.support.world import BORN_IN_WARSAW, World

SAMPLES = Path(__file__).parents[2] / "data" / "runs"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "runs" / "runs.sqlite"


@pytest.fixture
async def store(path):
    file = StoreOpener(path)
    yield file()
    await file.aclose()


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_reading_makes_no_store(store, path):
    assert (store.summaries(), store.ids_with("2025"), path.parent.exists()) == ([], [], False)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_only_its_owner_may_read_it(store, path):
    add(store, "one")
    assert (path.stat().st_mode & 0o77, path.parent.stat().st_mode & 0o77) == (0, 0)


async def test_the_file_shrinks_when_runs_go(path):
    store = (file := StoreOpener(path))()
    for number in range(10):
        add(store, f"run{number}", os.urandom(100_000).hex(), number)
    store.trim(450_000, None)
    assert ids(store)
    await file.aclose()
    assert sum(one.stat().st_size for one in path.parent.iterdir()) <= 450_000


async def test_each_run_trims_the_store(home):
    world = World(judge=BORN_IN_WARSAW, settings={"RUNS_MAX_MB": 0.001})
    await world.ask()
    last = await world.ask()
    async with world.agent() as agent:
        assert [run.id for run in await agent.runs.list()] == [last.run_id]


async def test_a_full_disk_costs_only_a_warning(home, monkeypatch):
    await World().ask()
    monkeypatch.setattr(sqlite_file, "_PRAGMAS", (*sqlite_file._PRAGMAS, "max_page_count = 1"))
    long = page("https://a.example/", f"Marie Curie was born in Warsaw.\n{os.urandom(20_000).hex(' ', 4)}")
    result = await World([long], judge=BORN_IN_WARSAW).ask(no_cache=True)
    assert (result.short_answer, result.saved) == ("Warsaw", False)
    assert "disk is full" in result.warnings[0]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("UPDATE store_format SET version = 99", "has format 99.*upgrade"),
        ("DROP TABLE store_format", "something other than runs"),
        ("DROP TABLE runs", "is damaged"),
    ],
)
async def test_a_store_that_is_not_ours_to_write_is_left_alone(path, change, why):
    add((file := StoreOpener(path))(), "one")
    await file.aclose()
    sql(path, change)
    before = path.read_bytes()
    with pytest.raises(StoreUnavailable, match=why):
        add((file := StoreOpener(path))(), "two")
    await file.aclose()
    assert path.read_bytes() == before


@pytest.mark.parametrize("version", range(1, tables.FORMAT_VERSION + 1))
async def test_a_store_of_every_format_opens_whole(home, version):
    """The samples were written by the release that declared their format, and never change."""
    (home / "runs").mkdir(parents=True)
    shutil.copy(SAMPLES / f"store-{version}.sqlite", home / "runs" / "runs.sqlite")
    async with SearchAgent() as agent:
        cut_off, *later, checked, asked = await agent.runs.list()
        for run in (*later, checked, asked):
            assert audit(await agent.runs.receipt(run.id)).mismatches == ()
            assert (await agent.runs.events(run.id))[0]["type"] == "started"
        assert (await agent.runs.result(asked.id)).short_answer == "Warsaw"
        verdicts = [claim.verdict for claim in (await agent.runs.result(checked.id)).claims]
        assert (verdicts, cut_off.state) == (["supported", "contradicted"], "interrupted")
    assert (await World(judge=BORN_IN_WARSAW).resume(cut_off.id)).short_answer == "Warsaw"


@pytest.mark.parametrize("receipt", sorted(SAMPLES.glob("receipt-*.json")), ids=lambda path: path.stem)
def test_a_receipt_of_every_format_passes(receipt):
    outcome = audit(receipt)
    assert outcome.mismatches == () and outcome.counts["quotes"] > 0
