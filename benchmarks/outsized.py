"""Huge and misshapen inputs under a cap on memory: python -m benchmarks.outsized MODELS_FOLDER [NAME ...]"""

import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.library import Library
from benchmarks.measuring import COMMAND, megabytes, tell
from tests.support.pdf import make_pdf

_CAP_BYTES = 2_000_000_000
_FACT = "The keeper of the Varnholt lighthouse is Ilse Maroway"
_QUESTION = "Who is the keeper of the Varnholt lighthouse?"
_PAGE_CHARS = 4_900_000
_DEPTH = 100_000


def inputs() -> dict[str, bytes]:
    """Each holds the fact that is asked for."""
    paragraphs = [text for text in Library(0).paragraphs() if len(text) > 100 and text.isascii()]
    random.Random(1).shuffle(paragraphs)
    prose = " ".join(paragraphs * 3)[:_PAGE_CHARS]
    lines = textwrap.wrap(prose, 80)
    pages = [lines[start : start + 40] for start in range(0, 40_000, 40)]
    pages[-1] += ["", f"{_FACT}."]
    words = re.sub(r"[^A-Za-z ]", "", prose * 2)[:_PAGE_CHARS]
    unstopped = f"{words} {_FACT}"
    around = f"<p>{escape(paragraphs[0])}</p><p>{_FACT}.</p><p>{escape(paragraphs[1])}</p>"
    rows = "".join(f"Point {number},Person {number},{number % 90}\n" for number in range(150_000))
    return {
        "thousand-pages.pdf": make_pdf(pages),
        "no-full-stop.html": f"<!doctype html><title>Notes</title><p>{unstopped}</p>".encode(),
        "no-full-stop.txt": unstopped.encode(),
        "no-space.txt": f"{_FACT}. {words.replace(' ', '')}".encode(),
        "nested.html": f"<!doctype html>{'<div>' * _DEPTH}{around}{'</div>' * _DEPTH}".encode(),
        "nested-tables.html": f"<!doctype html>{'<table><tr><td>' * _DEPTH}{around}".encode(),
        "nested.md": f"{'> ' * _DEPTH}Deep.\n\n{'[' * _DEPTH}\n\n{_FACT}.\n".encode(),
        "long-table.csv": f"Lighthouse,Keeper,Height\n{rows}Varnholt,Ilse Maroway,31\n".encode(),
    }


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: str) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def capped(arguments: list[str], models: Path) -> str:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as out:
        (cache := Path(home) / "cache").mkdir()
        (cache / "models").symlink_to(models)
        environment = {"HOME": home, "SEARCH_AGENT_HOME": home, "SEARCH_AGENT_ALLOW_HOSTS": "127.0.0.1"}
        started, peak = time.monotonic(), 0.0
        with subprocess.Popen(
            [*COMMAND, *arguments, "--json"], env=environment, cwd=home, stdout=out, stderr=out
        ) as run:
            resource.prlimit(run.pid, resource.RLIMIT_DATA, (_CAP_BYTES, _CAP_BYTES))
            while run.poll() is None:
                peak = max(peak, megabytes(run.pid))
                time.sleep(0.05)
        out.seek(0)
        return f"{time.monotonic() - started:5.1f} s; {peak:4.0f} MB; {outcome(out.read())}"


def outcome(printed: str) -> str:
    if not (start := re.search(r"^\{", printed, re.MULTILINE)):
        return printed.strip()[-300:]
    result, _ = json.JSONDecoder().raw_decode(printed, start.start())
    said = result["short_answer"] or result["reason"] or ""
    return f"{result['status']}: {said} {' '.join(result['warnings'])}"[:300]


def main() -> None:
    models = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder, serving(folder) as site:
        (source := Path(folder) / "source.txt").write_text(f"{_FACT}.")
        for name, content in inputs().items():
            if sys.argv[2:] and name not in sys.argv[2:]:
                continue
            (path := Path(folder) / name).write_bytes(content)
            for way, arguments in {
                "--docs": ["ask", _QUESTION, "--docs", str(path)],
                "--url": ["ask", _QUESTION, "--url", f"{site}/{name}"],
                "check": ["check", "--file", str(path), "--docs", str(source)],
            }.items():
                tell(f"{name} ({len(content) / 1e6:.1f} MB), {way}", capped(arguments, models))


if __name__ == "__main__":
    main()
