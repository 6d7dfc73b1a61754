"""The options of a run, which a command need not name again, and the agent that works with them."""

import functools
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

import typer

from search_agent.interfaces.cli import flags
from search_agent.interfaces.cli.flags import option

if TYPE_CHECKING:
    from search_agent.agent import SearchAgent
    from search_agent.config.options import RunOptions

_SETTINGS = ("temperature", "wikipedia_lang")
_OF_THE_AGENT = ("model", "host", "thinking", *_SETTINGS)


@dataclass(frozen=True)
class RunFlags:
    backend: flags.Backend = None
    profile: flags.Profile = None
    docs: Annotated[
        list[Path] | None,
        option("Sources", "--docs", metavar="PATH", help="Search this folder or file, not the web."),
    ] = None
    urls: Annotated[
        list[str] | None,
        option("Sources", "--url", metavar="URL", help="Read this page, and search nothing."),
    ] = None
    sites: Annotated[
        list[str] | None, option("Sources", "--site", metavar="DOMAIN", help="Use only these sites.")
    ] = None
    exclude_sites: Annotated[
        list[str] | None, option("Sources", "--exclude-site", metavar="DOMAIN", help="Never use these sites.")
    ] = None
    since: Annotated[
        str | None, option("Sources", metavar="DATE", help="Leave out pages older than this day.")
    ] = None
    today: Annotated[
        str | None, option("Sources", metavar="DATE", help="Take this day, such as 2024-10-07, for today.")
    ] = None
    wikipedia_lang: Annotated[
        str | None, option("Sources", metavar="CODE", help="Which Wikipedia. By default the question's.")
    ] = None
    no_cache: Annotated[bool, option("Sources", "--no-cache", help="Neither read nor write the cache.")] = (
        False
    )
    model: flags.Model = None
    host: flags.Host = None
    thinking: flags.Thinking = None
    temperature: Annotated[
        float | None, option("Model", metavar="N", help="How freely it writes, from 0 to 2. Default: 0.1.")
    ] = None
    meaning_check: Annotated[
        bool | None,
        option(
            "Model",
            "--meaning-check/--no-meaning-check",
            help="Have a local model check that statements follow from their quotes. Default: on.",
        ),
    ] = None
    second_opinion: Annotated[bool | None, typer.Option(hidden=True)] = None
    effort: Annotated[
        str | None,
        option(
            "Budget",
            metavar="LEVEL",
            help="How far a model investigates: quick, normal (the default) or deep.",
        ),
    ] = None
    max_searches: flags.MaxSearches = None
    max_tokens: flags.MaxTokens = None
    max_seconds: flags.MaxSeconds = None
    max_cost: flags.MaxCost = None
    lang: Annotated[
        str | None,
        option(
            "Output", metavar="CODE", help="The answer's language, such as es. By default the question's."
        ),
    ] = None

    @property
    def options(self) -> "RunOptions":
        return cast("RunOptions", {k: v for k, v in asdict(self).items() if k not in _OF_THE_AGENT})

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name in _SETTINGS if (value := getattr(self, name)) is not None}

    def agent(self, concurrency: int | None = None) -> "SearchAgent":
        from search_agent.agent import SearchAgent

        return SearchAgent(
            model=self.model,
            host=self.host,
            thinking=self.thinking,
            settings=self.settings,
            concurrency=concurrency,
        )


def with_run_flags(command: Callable[..., int]) -> Callable[..., int]:
    """Typer sees the fields of `RunFlags` in the place of the command's parameter `run`."""
    shared = inspect.signature(RunFlags).parameters
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for parameter in (shared.values() if own.name == "run" else [own])
    ]

    @functools.wraps(command)
    def gathered(**values: Any) -> int:
        run = RunFlags(**{name: values.pop(name) for name in shared})
        return command(run=run, **values)

    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered


Done = TypeVar("Done")


def do(agent: "SearchAgent", work: Callable[["SearchAgent"], Awaitable[Done]]) -> Done:
    import asyncio

    async def once() -> Done:
        async with agent:
            return await work(agent)

    return asyncio.run(once())
