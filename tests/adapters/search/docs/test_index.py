import asyncio
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from search_agent.adapters.search.docs import entries
from search_agent.adapters.search.docs.backend import DocsBackend
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.domain.runs.events import Progressed, Warned
from search_agent.ports.clock import system_clock
from search_agent.ports.errors import InvalidInput, PageUnreadable
from tests.support.pdf import make_pdf

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and named pipes")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    (folder / "ferry.md").write_text("The ferry leaves at nine.")
    (folder / "crane.txt").write_text("The crane lifts twelve tonnes.")
    return folder


@pytest.fixture
def open_docs(tmp_path, folder):
    def open_(*paths, max_chars=10_000):
        paths = paths or [folder]
        return DocsBackend(paths, index_folder=tmp_path / "index", max_chars=max_chars, clock=system_clock)

    return open_


async def prepare(backend):
    """How many files were read, and the warnings."""
    events = []
    await backend.prepare(events.append)
    progress = [event for event in events if isinstance(event, Progressed) and event.unit == "files"]
    assert not progress or (progress[0].done, progress[-1].done) == (0, progress[-1].total)
    warnings = [event.message for event in events if isinstance(event, Warned)]
    return progress[-1].total if progress else 0, warnings


async def found(backend, text):
    hits = await backend.search(SearchQuery(text=text, limit=500))
    return sorted(hit.url.rpartition("/")[2] for hit in hits)


def add_berths(folder, count):
    for number in range(count):
        (folder / f"berth{number}.txt").write_text(f"This berth is let to trader {number}.")


async def test_only_what_changed_is_read_again(folder, open_docs):
    (folder / "pier.md").write_text("The pier is of timber.")
    assert await prepare(open_docs()) == (3, [])
    backend = open_docs(folder / ".." / "docs", folder)
    assert await prepare(backend) == (0, [])

    (folder / "ferry.md").write_text("The ferry leaves at eleven.")
    (folder / "tug.md").write_text("The tug is red.")
    (folder / "crane.txt").unlink()
    assert await prepare(backend) == (2, [])
    assert await found(backend, "eleven tug timber") == ["ferry.md", "pier.md", "tug.md"]
    assert await found(backend, "nine crane") == []
    with pytest.raises(PageUnreadable):
        await backend.fetch((folder / "crane.txt").as_uri())


async def test_a_named_file_is_read_whatever_its_name_and_only_once(folder, open_docs):
    (folder / "REPORT").write_bytes(make_pdf([["The ferry was late."]]))
    assert await found(open_docs(folder / "REPORT"), "ferry") == ["REPORT"]
    assert await found(open_docs(folder, folder / "ferry.md"), "ferry") == ["ferry.md"]


async def test_every_run_names_the_files_that_it_cannot_search(folder, open_docs):
    (folder / "locked.pdf").write_bytes(make_pdf([["Secret."]], locked=True))
    (folder / "long.txt").write_text("The quay is long.\n\n" * 20)
    (folder / "plan.doc").write_bytes(b"PK")
    warnings = [
        f"Skipped {folder / 'locked.pdf'}: the PDF is protected by a password.",
        f"Only the first 100 characters of {folder / 'long.txt'} are searched; raise EXTRACT_MAX_CHARS for"
        " the rest.",
        f"Some files are not searched ({folder / 'plan.doc'}); save them as DOCX, XLSX, PPTX, EML or PDF.",
    ]
    assert await prepare(open_docs(max_chars=100)) == (4, warnings)
    assert await prepare(open_docs(max_chars=100)) == (0, warnings)


async def test_a_flood_of_warnings_is_summed_up(folder, open_docs):
    for number in range(30):
        (folder / f"empty{number}.md").touch()
    _, warnings = await prepare(open_docs())
    assert warnings[20:] == ["In all, 30 files were skipped."]


async def test_a_file_that_could_not_be_opened_is_tried_again(folder, open_docs, monkeypatch):
    def refuse_ferry(path, read_bytes=Path.read_bytes):
        if path.name == "ferry.md":
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", refuse_ferry)
        assert await prepare(open_docs()) == (2, [f"Skipped {folder / 'ferry.md'}: permission denied."])
    assert await prepare(open_docs()) == (1, [])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "does not exist"),
        ("photos", "holds no"),
        ("scans", "has no text"),
        ("a\0", "be read"),
    ],
)
async def test_a_path_with_nothing_to_read_is_invalid(tmp_path, open_docs, name, message):
    for path, content in {"photos/a.gif": b"GIF", "scans/a.pdf": make_pdf([[]])}.items():
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_bytes(content)
    with pytest.raises(InvalidInput, match=message):
        await prepare(open_docs(tmp_path / name))


async def test_hidden_and_vendored_files_are_skipped(folder, open_docs):
    for name in [".git/a.md", "web/node_modules/b.md", "._ferry.md"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Another ferry.")
    assert await found(open_docs(), "ferry") == ["ferry.md"]
    assert await found(open_docs(folder / ".git"), "ferry") == ["a.md"]


@needs_posix
async def test_links_neither_loop_nor_lead_outside(tmp_path, folder, open_docs):
    (tmp_path / "private.md").write_text("A private ferry.")
    links = {"loop": ".", "self": "self", "up": "..", "alias.md": "ferry.md", "out.md": "../private.md"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.txt")
    backend = open_docs()
    count, warnings = await prepare(backend)
    assert (count, await found(backend, "ferry")) == (2, ["ferry.md"])
    assert [warning.partition(": it links to")[0] for warning in warnings] == [
        f"Skipped {folder / name}" for name in ("out.md", "up")
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
async def test_a_name_that_is_not_utf8_is_indexed(folder, open_docs):
    (folder / os.fsdecode(b"pre\xe7o.txt")).write_text("The fee is 40 euros.")
    assert await found(open_docs(), "fee") == ["pre%E7o.txt"]
    assert await prepare(open_docs()) == (0, [])


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


DAMAGES = {
    "overwritten": lambda path: path.write_bytes(b"not a database" * 100),
    "cut off": lambda path: os.truncate(path, 6000),
    "deleted": lambda path: shutil.rmtree(path.parent),
    "outdated": lambda path: execute(path, "PRAGMA user_version = 7"),
    "pages lost": lambda path: execute(path, "DELETE FROM pages"),
    "terms garbled": lambda path: execute(path, "UPDATE chunks_data SET block = x'ffffffffff'"),
}


@pytest.mark.parametrize("during_run", [False, True])
@pytest.mark.parametrize("damage", DAMAGES)
async def test_a_damaged_index_is_rebuilt(tmp_path, open_docs, damage, during_run):
    backend = open_docs()
    await prepare(backend)
    DAMAGES[damage](next((tmp_path / "index").glob("*.sqlite")))
    if not during_run:
        backend = open_docs()
        assert (await prepare(backend))[1] == []
    assert await asyncio.gather(found(backend, "ferry"), found(backend, "crane")) == [
        ["ferry.md"],
        ["crane.txt"],
    ]
    assert await prepare(open_docs()) == (0, [])


async def test_without_a_writable_folder_the_index_lives_in_memory(tmp_path, open_docs):
    (tmp_path / "index").write_text("A file stands where the folder should be.")
    backend = open_docs()
    count, (warning,) = await prepare(backend)
    assert count == 2 and "SEARCH_AGENT_HOME" in warning
    assert await found(backend, "ferry") == ["ferry.md"]
    assert await prepare(backend) == (0, [warning])
    await backend.aclose()


async def test_concurrent_runs_read_each_file_once(folder, open_docs):
    add_berths(folder, 30)
    shared = open_docs()
    results = await asyncio.gather(*map(prepare, [shared, shared, open_docs(), open_docs()]))
    assert sorted(results) == [(0, []), (0, []), (0, []), (32, [])]


SCRIPT_WITHOUT_MAIN_GUARD = """
import asyncio, sys
from search_agent.adapters.search.docs.backend import DocsBackend
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.ports.clock import system_clock

backend = DocsBackend([sys.argv[1]], index_folder=sys.argv[2], max_chars=10_000, clock=system_clock)
print(len(asyncio.run(backend.search(SearchQuery(text="berth", limit=500)))))
"""


async def test_processes_share_one_index(tmp_path, folder, open_docs):
    add_berths(folder, 150)
    (tmp_path / "script.py").write_text(SCRIPT_WITHOUT_MAIN_GUARD)

    async def run():
        command = [sys.executable, tmp_path / "script.py", folder, tmp_path / "index"]
        process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        return int((await process.communicate())[0])

    assert await asyncio.gather(run(), run(), run()) == [150] * 3
    assert await prepare(open_docs()) == (0, [])


async def test_an_interrupted_first_run_keeps_its_work(folder, open_docs):
    add_berths(folder, 400)
    loop = asyncio.get_running_loop()

    def interrupt(event):
        if event.done == 150:
            loop.call_soon_threadsafe(task.cancel)
            asyncio.run_coroutine_threadsafe(asyncio.wait([task]), loop).result()

    task = asyncio.create_task(open_docs().prepare(interrupt))
    await asyncio.wait([task])
    backend = open_docs()
    assert await prepare(backend) == (302, [])
    assert len(await found(backend, "berth")) == 400


async def test_files_are_read_even_where_no_worker_can_start(tmp_path, folder, open_docs, monkeypatch):
    add_berths(folder, 60)
    monkeypatch.setattr(entries, "usable_cores", lambda: 2)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert len(await found(open_docs(), "berth")) == 60


async def test_a_file_that_crashes_a_worker_is_skipped(tmp_path, folder, open_docs, monkeypatch):
    add_berths(folder, 60)
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'open' and 'berth3.' in str(args[0]) and os._exit(1))"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(entries, "usable_cores", lambda: 2)
    backend = open_docs()
    assert await prepare(backend) == (
        62,
        [f"Skipped {folder / 'berth3.txt'}: reading it crashed the parser, or took too long."],
    )
    assert len(await found(backend, "berth")) == 59
