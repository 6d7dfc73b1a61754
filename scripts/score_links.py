"""Asks questions whose answers lie one or two links away from the only page that the search gives.

Usage: python -m scripts.score_links CASES [--baseline] [--out FILE] [--site FOLDER] [--port N]

CASES is one of the files in eval_data/python_docs/. The site, which is Debian's python3.11-doc, is served on
loopback, and no other is read. The language model is the one that your settings name.
"""

import argparse
import asyncio
import json
import mimetypes
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import lxml.html

from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.eval.cases import Case, Dataset
from search_agent.eval.closed_web import only_pages
from search_agent.eval.report import render
from search_agent.eval.runner import evaluate
from search_agent.eval.saved import Destination
from search_agent.eval.setup import Setup
from search_agent.ports.errors import InvalidInput
from search_agent.testing.server import Reply, Request, Server
from search_agent.wiring.hookspecs import hookimpl

SITE = Path("/usr/share/doc/python3.11/html")
# The address is a part of the prompts, which should be the same in each run.
PORT = 8311


class StartPage:
    """A search backend that gives the current case's start page, whatever the query."""

    def __init__(self, site: Path, url: str) -> None:
        self._site, self._url = site, url

    @hookimpl
    def register_search_backends(self, register) -> None:
        register("start-page", lambda context: self)

    async def search(self, query: SearchQuery) -> Sequence[Hit]:
        return [
            Hit(url=f"{self._url}/{page}", title=lxml.html.parse(self._site / page).findtext(".//title"))
            for page in only_pages() or ()
        ]


def load_links(path: Path) -> Dataset:
    """The links of a case are for checking it, and no run is given them."""
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return Dataset(name=path.stem, cases=tuple(Case(**line, only_pages=line["start"]) for line in lines))


@contextmanager
def served(site: Path = SITE, port: int = PORT) -> Iterator[Setup]:
    if not site.is_dir():
        raise InvalidInput(f"There is no folder {site}; install python3.11-doc, or give --site.")
    files = {f"/{path.relative_to(site).as_posix()}": path for path in site.rglob("*") if path.is_file()}

    def reply(request: Request) -> Reply:
        if not (file := files.get(request.path)):
            return Reply("Not found", status=404)
        return Reply(file.read_bytes(), content_type=mimetypes.guess_type(file)[0])

    with closing(Server({"*": reply}, port=port)) as server:
        yield Setup(
            settings={
                "search_agent_allow_hosts": f"127.0.0.1:{server.port}",
                "fetch_provider": "http",
                "tuning": {"host_interval_seconds": 0},
            },
            plugins=[StartPage(site, server.url)],
            # The cache would give one case the start page of another that made the same search.
            options={"backend": "start-page", "sites": "127.0.0.1", "no_cache": True},
        )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.score_links", description=__doc__.split("\n")[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--baseline", action="store_true", help="measure the one-prompt pipeline")
    parser.add_argument("--out", type=Path, help="save the evaluation in this .json file or folder")
    parser.add_argument("--site", type=Path, default=SITE, help="the folder of the site's HTML")
    parser.add_argument("--port", type=int, default=PORT)
    given = parser.parse_args(arguments)
    destination = given.out and Destination(given.out)
    try:
        with served(given.site, given.port) as setup:
            work = evaluate(load_links(given.cases), setup, baseline=given.baseline, destination=destination)
            print(render(asyncio.run(work)), end="")
    except (InvalidInput, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
