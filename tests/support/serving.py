"""The HTTP server on loopback, in a thread of its own, over a fake web and a scripted model."""

import asyncio
import json
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import date
from functools import cache, partial

import httpx

from search_agent.config.settings import ServerSettings
from search_agent.interfaces.cli.commands.serve import service_for
from search_agent.interfaces.http.server import ApiServer, listen
from search_agent.testing import FakeRunner, page
from tests.support import cities
from tests.support.world import (
    BORN_IN_WARSAW,
    CURIE,
    DUNE,
    HERBERT,
    WHERE_BORN,
    World,
    asked,
    by_question,
    confirms,
    denies,
    finds,
    finds_all,
    numbers,
)

TOKEN = "a-token-of-some-length"
HOW_TALL, WHO_WROTE = "How tall is the Orla Tower?", "Who wrote Dune?"
PRIZE, BEES = "Which prize did Marie Curie receive?", "Did Marie Curie keep bees?"
REPORT = "Write a report on Marie Curie."
TEXT = "Marie Curie was born in Warsaw. She died in 1943. I think she was wonderful. Marie Curie kept bees."
LABEL = "[Early life](https://evil.example/) <b>{0}\x1b[2J\n" + "and more " * 20 + "to its end"
TOWERS = [
    page("https://towers.example/orla", "The Orla Tower is 310 metres tall.", "Orla Tower", date(2021, 4, 2)),
    page(
        "https://skyline.example/orla",
        "With its mast, visitors are told, the Orla Tower stands 342 metres tall.",
        "A guide to the Orla Tower",
        date(2023, 9, 18),
    ),
]
_SECTIONS = {
    WHERE_BORN: ("Early life", "Marie Curie was born in Warsaw.", "Warsaw"),
    PRIZE: ("Prizes", "Marie Curie received the Nobel Prize in Chemistry in 1911.", "Nobel"),
}


def _section(prompt):
    _, text, words = _SECTIONS.get(asked(prompt), ("", "", ""))
    return {"statements": [{"text": text, "sentences": numbers(prompt, words)}] if text else []}


_ANSWERS = by_question(
    {
        WHERE_BORN: BORN_IN_WARSAW,
        WHO_WROTE: finds("written", "Frank Herbert", "Dune was written by Frank Herbert."),
        "Where was Frank Herbert born?": finds("Tacoma", "Tacoma", "Frank Herbert was born in Tacoma."),
        HOW_TALL: finds_all(finds("310", "310 metres"), finds("342", "342 metres")),
    }
)
_VERDICTS = finds_all(confirms(("Warsaw", "Warsaw")), denies(("1943", "Passy")))


def _plan(prompt):
    if "Where was he born?" in prompt.user and "Frank Herbert" in prompt.user:
        return {"intent": "factual", "question": "Where was Frank Herbert born?"}
    return {"intent": "factual"}


STEPS = cities.STEPS | {
    "plan": _plan,
    "judge": lambda prompt: (_ANSWERS if asked(prompt).endswith("?") else _VERDICTS)(prompt),
    "outline": {
        "title": "Marie Curie",
        "sections": [
            *({"heading": heading, "question": question} for question, (heading, *_) in _SECTIONS.items()),
            {"heading": "Bees", "question": BEES},
        ],
    },
    "route": {"sections": []},
    "section": _section,
    "summary": {
        "statements": [{"text": "Marie Curie, born in Warsaw, won a Nobel Prize.", "sentences": [1, 2]}]
    },
}


_city_pages = cache(cities.pages)


class Hold:
    """Keeps the model from replying to the prompts that `applies` to, until it is released."""

    def __init__(self, world, applies):
        self.reached, self.released = threading.Event(), threading.Event()
        reply = world.model.reply

        async def held(prompt):
            while applies(prompt) and not self.released.is_set():
                self.reached.set()
                await asyncio.sleep(0.01)
            return reply(prompt)

        world.model.reply = held


class Site:
    def __init__(self, *, options=None, world=None, port=0, **settings):
        pages = [CURIE, DUNE, HERBERT, *TOWERS, *_city_pages()]
        self.world = world or World(pages, runner=FakeRunner(), **STEPS)
        self.world.settings |= settings
        own = ServerSettings(**{k.lower(): v for k, v in settings.items() if k.startswith("SERVE_")})
        listener = listen("127.0.0.1", port, "", "SERVE_TOKEN")
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.service = service_for(self.world.agent(concurrency=own.serve_concurrency), own, options or {})
        ready = threading.Event()
        self._server = ApiServer(self.service, own, ready.set)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        assert ready.wait(60)
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def hold(self, applies=lambda prompt: prompt.step == "judge"):
        return Hold(self.world, applies)

    def start(self, query=WHERE_BORN, **fields):
        reply = self.http.post("/api/runs", json={"query": query, **fields})
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def run(self, query=WHERE_BORN, **fields):
        reply = self.http.post("/api/runs?wait=true", json={"query": query, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def read(self, run_id):
        return self.http.get(f"/api/runs/{run_id}").json()

    def follow(self, run_id, last_id=""):
        """Pairs of id and event."""
        with self.http.stream(
            "GET", f"/api/runs/{run_id}/events", headers={"Last-Event-ID": last_id}
        ) as reply:
            yield from frames(reply)

    def upload(self, *files):
        reply = self.http.post("/api/uploads", files=[("files", pair) for pair in files])
        assert reply.status_code == 201, reply.text
        return reply.json()

    def close(self):
        self._server.should_exit = True
        self._thread.join(60)
        assert not self._thread.is_alive()


def frames(reply):
    assert reply.headers["content-type"].startswith("text/event-stream"), reply.read()
    event_id = None
    for line in reply.iter_lines():
        if line.startswith("id: "):
            event_id = line[4:]
        elif line.startswith("data: {"):
            yield event_id, json.loads(line[6:])
            event_id = None


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@contextmanager
def serving(*flags):
    """The command, as a process."""
    command = [sys.executable, "-m", "search_agent", "serve", "--port", "0", *flags]
    # A shell's background job ignores Ctrl-C, and so would its children.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heeding) as process:
        try:
            address = re.search(r"http://\S+", process.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield process, client
        finally:
            process.kill()
