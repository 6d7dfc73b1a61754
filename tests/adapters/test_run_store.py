import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from search_agent import InvalidInput, SearchAgent, StoreUnavailable, audit
from search_agent.adapters.store import sqlite_file, tables
from search_agent.adapters.store.run_file import RunFile
from search_agent.domain.budget import Usage
from search_agent.domain.runs import Entry, Order
from search_agent.testing import page
from tests.support.world import BORN_IN_WARSAW, TODAY, World

NOW = datetime(2025, 3, 12, tzinfo=UTC)
ORDER = Order(task="ask", text="Why?", today=TODAY)
SAMPLES = Path(__file__).parents[1] / "data" / "runs"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "runs" / "runs.sqlite"


@pytest.fixture
async def store(path):
    file = RunFile(path)
    yield file()
    await file.aclose()


def add(store, run_id, text="A page.", minute=0, *, held=False):
    store.begin(run_id, NOW + timedelta(minutes=minute), ORDER)
    reply = page("https://a.example/", text).model_dump_json()
    store.append(run_id, [Entry(key="k", kind="fetch", request={}, reply=reply)], [], Usage())
    if not held:
        store.release(run_id)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def ids(store):
    return [run.id for run in store.summaries()]


def test_reading_makes_no_store(store, path):
    assert (store.summaries(), store.ids_with("2025"), path.parent.exists()) == ([], [], False)


def test_a_text_is_kept_once_and_goes_with_its_last_run(store, path):
    add(store, "one")
    add(store, "two")
    store.delete("one")
    assert (sql(path, "SELECT count(*) FROM texts"), "A page." in store.entries("two")[0].reply) == (
        [(1,)],
        True,
    )
    store.delete("two")
    assert [sql(path, f"SELECT count(*) FROM {name}") for name in ("texts", "calls", "parts")] == [[(0,)]] * 3


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_only_its_owner_may_read_it(store, path):
    add(store, "one")
    assert (path.stat().st_mode & 0o77, path.parent.stat().st_mode & 0o77) == (0, 0)


async def test_the_oldest_runs_go_until_the_file_fits_but_none_that_is_running(path):
    store = (file := RunFile(path))()
    for number in range(10):
        add(store, f"run{number}", os.urandom(100_000).hex(), number, held=number == 0)
    store.trim(450_000, None)
    assert ids(store) == ["run9", "run8", "run0"]
    await file.aclose()
    assert sum(one.stat().st_size for one in path.parent.iterdir()) <= 450_000


def test_runs_expire(store, path):
    add(store, "old")
    add(store, "new")
    sql(path, "UPDATE runs SET touched_at = 1 WHERE id = 'old'")
    store.trim(10**9, NOW)
    assert ids(store) == ["new"]


async def test_each_run_trims_the_store(home):
    world = World(judge=BORN_IN_WARSAW, settings={"RUNS_MAX_MB": 0.001})
    await world.ask()
    last = await world.ask()
    async with world.agent() as agent:
        assert [run.id for run in await agent.runs.list()] == [last.run_id]


def test_several_processes_create_and_share_one_store(store, path):
    program = (
        "import sys; from tests.adapters.test_run_store import *\n"
        "store = RunFile(Path(sys.argv[1]))()\n"
        "for n in range(15): add(store, f'{sys.argv[2]}-{n}', f'Page {n}.')"
    )
    root = Path(__file__).parents[2]
    writers = [subprocess.Popen([sys.executable, "-c", program, path, name], cwd=root) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert (len(ids(store)), sql(path, "SELECT count(*) FROM texts")) == (60, [(15,)])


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
        ("UPDATE store_format SET version = 2", "has format 2.*upgrade"),
        ("DROP TABLE store_format", "something other than runs"),
        ("DROP TABLE runs", "is damaged"),
    ],
)
async def test_a_store_that_is_not_ours_to_write_is_left_alone(path, change, why):
    add((file := RunFile(path))(), "one")
    await file.aclose()
    sql(path, change)
    before = path.read_bytes()
    with pytest.raises(StoreUnavailable, match=why):
        add((file := RunFile(path))(), "two")
    await file.aclose()
    assert path.read_bytes() == before


def test_a_page_text_that_has_rotted_is_noticed(store, path):
    add(store, "one")
    sql(path, "UPDATE texts SET body = substr(body, 1, 8)")
    with pytest.raises(StoreUnavailable, match="is damaged"):
        store.entries("one")


async def test_a_migration_is_applied_whole_or_not_at_all(path, monkeypatch):
    add((file := RunFile(path))(), "one")
    await file.aclose()
    file = RunFile(path)
    steps = ["ALTER TABLE runs ADD COLUMN tag TEXT", "NONSENSE"]
    monkeypatch.setattr(tables, "FORMAT_VERSION", 2)
    monkeypatch.setitem(tables.MIGRATIONS, 1, lambda connection: [*map(connection.exec_driver_sql, steps)])
    with pytest.raises(StoreUnavailable):
        ids(file())
    steps.pop()
    assert (ids(file()), sql(path, "SELECT version FROM store_format")) == (["one"], [(2,)])
    await file.aclose()


def test_an_unknown_run_is_refused(store):
    add(store, "one")
    with pytest.raises(InvalidInput, match="no run two"):
        store.delete("two")


@pytest.mark.parametrize("version", range(1, tables.FORMAT_VERSION + 1))
async def test_a_store_of_every_format_opens_whole(home, version):
    """The samples were written by the release that declared their format, and never change."""
    (home / "runs").mkdir(parents=True)
    shutil.copy(SAMPLES / f"store-{version}.sqlite", home / "runs" / "runs.sqlite")
    async with SearchAgent() as agent:
        cut_off, checked, asked = await agent.runs.list()
        for run in (checked, asked):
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
