"""Small working adapters that need no network."""

import asyncio
import inspect
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from typing import Any

from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.sources.pages import Page
from search_agent.domain.text.terms import terms
from search_agent.domain.text.tokens import estimate_tokens
from search_agent.ports.errors import PageGone
from search_agent.ports.llm import Completion, LanguageModel, Prompt
from search_agent.ports.ranking import Ranker
from search_agent.ports.runner import CodeRunner, Execution, Output, Program
from search_agent.ports.sources import Fetcher, SearchBackend
from search_agent.wiring.hookspecs import Register, hookimpl

_SNIPPET_CHARS = 160


def page(url: str, text: str, title: str = "", published: date | None = None) -> Page:
    return Page(
        url=url, title=title, text=text, published=published, fetched_at=datetime(2025, 1, 1, tzinfo=UTC)
    )


class FakeSearch:
    """Finds the pages that share the most words with a query."""

    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self.pages = list(pages)
        self.queries: list[SearchQuery] = []

    async def search(self, query: SearchQuery) -> list[Hit]:
        self.queries.append(query)
        wanted = set(terms(query.text, query.language))

        def shared(found: Page) -> int:
            return len(wanted.intersection(terms(f"{found.title}\n{found.text}", query.language)))

        return [
            Hit(
                url=found.url,
                title=found.title,
                snippet=" ".join(found.text[:_SNIPPET_CHARS].split()),
                published=found.published,
            )
            for found in sorted(filter(shared, self.pages), key=shared, reverse=True)[: query.limit]
        ]


class FakeFetcher:
    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self.pages = {known.url: known for known in pages}
        self.urls: list[str] = []

    async def fetch(self, url: str) -> Page:
        self.urls.append(url)
        if url not in self.pages:
            raise PageGone("the server answered 404")
        return self.pages[url]


class FakeModel:
    """`reply` gives, or awaits, the text for a prompt; anything but text is written as JSON."""

    def __init__(self, reply: Callable[[Prompt], Any], context_tokens: int = 8192) -> None:
        self.reply = reply
        self.prompts: list[Prompt] = []
        self._context_tokens = context_tokens

    async def context_tokens(self) -> int:
        return self._context_tokens

    async def complete(self, prompt: Prompt) -> Completion:
        self.prompts.append(prompt)
        said = self.reply(prompt)
        said = await said if inspect.isawaitable(said) else said
        text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
        return Completion(
            text=text, prompt_tokens=prompt.estimated_tokens, completion_tokens=estimate_tokens(text)
        )


class FakeRanker:
    """Counts the words that a text shares with the query."""

    async def score(self, query: str, texts: Sequence[str], language: str) -> list[float]:
        wanted = set(terms(query, language))
        return [len(wanted.intersection(terms(text, language))) for text in texts]


class FakeRunner:
    """Runs Python in a process of its own, with no sandbox: only for code that a test wrote."""

    def __init__(self) -> None:
        self.programs: list[Program] = []

    async def run(self, program: Program) -> Execution:
        self.programs.append(program)
        if program.language != "python":
            return Execution(error=f"{program.language} cannot be run; write Python")
        try:
            ended = await asyncio.to_thread(
                subprocess.run,
                [sys.executable, "-I", "-X", "utf8", "-"],
                input=program.code,
                capture_output=True,
                encoding="utf-8",
                timeout=program.seconds,
                # Python does not start on Windows without it.
                env={name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
            )
        except subprocess.TimeoutExpired:
            return Execution(error=f"it ran for more than {program.seconds:g} s")
        error = (ended.stderr or f"exit code {ended.returncode}") if ended.returncode else None
        return Execution(outputs=(Output(content=ended.stdout),), error=error)


class FakePlugin:
    """Registers the given adapters, each under the name `fake`. `settings` chooses them."""

    def __init__(
        self,
        *,
        search: SearchBackend | None = None,
        fetcher: Fetcher | None = None,
        model: LanguageModel | None = None,
        ranker: Ranker | None = None,
        runner: CodeRunner | None = None,
    ) -> None:
        self._search, self._fetcher, self._model = search, fetcher, model
        self._ranker, self._runner = ranker, runner
        choices = {
            "SEARCH_PROVIDER": search,
            "FETCH_PROVIDER": fetcher,
            "LLM_CLIENT": model,
            "PASSAGE_RANKER": ranker,
            "CODE_RUNNER": runner,
        }
        self.settings = {name: "fake" for name, adapter in choices.items() if adapter}

    @hookimpl
    def register_search_backends(self, register: Register[SearchBackend]) -> None:
        if search := self._search:
            register("fake", lambda _: search)

    @hookimpl
    def register_fetchers(self, register: Register[Fetcher]) -> None:
        if fetcher := self._fetcher:
            register("fake", lambda _: fetcher)

    @hookimpl
    def register_llm_clients(self, register: Register[LanguageModel]) -> None:
        if model := self._model:
            register("fake", lambda _: model)

    @hookimpl
    def register_rankers(self, register: Register[Ranker]) -> None:
        if ranker := self._ranker:
            register("fake", lambda _: ranker)

    @hookimpl
    def register_code_runners(self, register: Register[CodeRunner]) -> None:
        if runner := self._runner:
            register("fake", lambda _: runner)
