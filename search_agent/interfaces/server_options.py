"""What a client of a server may choose, and how that meets the options which the server was started with."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from search_agent.config.options import RunOptions, check_options
from search_agent.domain.runs.effort import Effort
from search_agent.domain.sources.urls import is_within
from search_agent.ports.errors import InvalidInput

_LIMITS = ("max_searches", "max_tokens", "max_seconds", "max_cost")
_FIELDS = {
    "-S": "backend",
    "--url": "urls",
    "--site": "sites",
    "--exclude-site": "exclude_sites",
    "--docs": "uploads",
}
_FLAG = re.compile(
    r"(?<![\w'-])(?:-S|--(?:url|site|docs|since|today|lang|effort|cited|file|outline|(?:exclude|max|text)-\w+))\b"
)

ON_EFFORT = "How far a language model investigates what its first search leaves open. `deep` costs more."

Name = Annotated[str, Field(max_length=300)]
Names = Annotated[list[Name], Field(max_length=50)]
RunId = Annotated[str, Field(pattern="^[0-9]{8}-[0-9]{6}-[0-9a-f]{8}$")]
Urls = Annotated[list[Annotated[str, Field(max_length=4000)]], Field(max_length=50)]


class Limits(BaseModel):
    """Totals for the run. None can be higher than the server's own."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    max_searches: int | None = Field(None, ge=0, le=10**9)
    max_tokens: int | None = Field(None, ge=0, le=10**12)
    max_seconds: float | None = Field(None, gt=0, le=10**9)
    max_cost: float | None = Field(None, ge=0, le=10**9, description="In US dollars.")


class Choices(Limits):
    """There is no field for a path, a model, its address or a key."""

    profile: Name | None = Field(
        None, description="web, news, science, reference, tech, or the server's own."
    )
    backend: Names = Field([], description="Search backends. `web` is the server's choice of web search.")
    urls: Urls = Field([], description="Pages to read. Without `backend`, nothing is searched.")
    sites: Names = Field([], description="Use only these domains.")
    exclude_sites: Names = []
    since: Name | None = Field(None, description="Leave out pages dated earlier.", examples=["2024-01-31"])
    today: Name | None = Field(None, description='The day that "today" means.', examples=["2025-03-12"])
    lang: Name | None = Field(None, description="The answer's language.", examples=["pt"])
    effort: Effort | None = Field(None, description=ON_EFFORT)
    no_cache: bool = False


class ServerOptions:
    """The server's sources are the default. Its limits and its rules on sites bind every client."""

    def __init__(self, own: RunOptions) -> None:
        self._own: dict[str, Any] = {name: value for name, value in own.items() if value not in (None, [])}
        self._checked = check_options(own, date.today())

    @property
    def docs(self) -> Sequence[Path]:
        return self._checked.docs

    def limits(self, asked: Limits) -> dict[str, Any]:
        pairs = {name: (getattr(asked, name), self._own.get(name)) for name in _LIMITS}
        return {name: min((n for n in pair if n is not None), default=None) for name, pair in pairs.items()}

    def for_run(self, asked: Choices, docs: Sequence[Path] = (), *, has_own_links: bool = False) -> Any:
        chosen = {name: value for name in Choices.model_fields if (value := getattr(asked, name))}
        options = dict(self._own)
        if asked.backend or asked.urls or docs or has_own_links:
            options |= {"backend": None, "urls": None, "docs": docs}
        options |= chosen | self.limits(asked)
        options["exclude_sites"] = [*self._checked.exclude_sites, *asked.exclude_sites]
        if allowed := self._checked.sites:
            sites = check_options({"sites": asked.sites}, date.today()).sites
            if not all(is_within(f"http://{site}", allowed) for site in sites):
                raise InvalidInput(f"This server reads only {', '.join(allowed)}.")
            options["sites"] = sites or allowed
        return options


def in_fields(message: str) -> str:
    """An error's message, with a client's names for the options in place of the flags."""
    return _FLAG.sub(lambda flag: f"`{_FIELDS.get(flag[0], flag[0][2:].replace('-', '_'))}`", message)
