"""The configuration under test, and what an evaluation records of it."""

import hashlib
import json
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from pydantic import BaseModel

from search_agent.adapters.llm.endpoint import choose_endpoint
from search_agent.adapters.reasoning.llm.prompts import Prompts
from search_agent.agent import SearchAgent
from search_agent.config.layers import SettingsLayers
from search_agent.config.options import RunOptions
from search_agent.config.settings import ModelSettings, Settings
from search_agent.eval import closed_web
from search_agent.ports.llm import Completion, LanguageModel, Prompt
from search_agent.wiring.container import layers_for
from search_agent.wiring.hookspecs import Register, hookimpl

_STAND_IN = "passages-only"

_CONTEXT_TOKENS = 128_000
_NOTHING = json.dumps(
    {"phrase": "", "queries": [], "claims": [], "findings": [], "statements": [], "text": ""}
    | {"calculation": "", "sql": ""}
)

_PACKAGE = Path(__file__).parents[1]
_PRIVATE = re.compile(r"(key|secret|password|_token|email|_home|allow_hosts)$")
_ADDRESS = re.compile(r"(?:[a-z]+://)?(?:.*@)?([^/?#]*)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The arguments of a `SearchAgent`, and the `options` of each of its runs."""

    model: str | None = None
    host: str | None = None
    thinking: bool | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    plugins: Sequence[object] = ()
    options: RunOptions = field(default_factory=lambda: RunOptions())

    @property
    def names_sources(self) -> bool:
        """Whether it chooses sources of its own, which then stand in for a set's pages."""
        return any(self.options.get(name) for name in ("backend", "docs", "urls"))

    def agent(self) -> SearchAgent:
        return SearchAgent(
            model=self.model,
            host=self.host,
            thinking=self.thinking,
            settings=self.settings,
            plugins=self.plugins,
        )

    def layers(self) -> SettingsLayers:
        """The settings as the agent will read them."""
        return layers_for(model=self.model, host=self.host, thinking=self.thinking, settings=self.settings)

    def within(self, web: closed_web.ClosedWeb) -> "Setup":
        settings = {**self._settings, "fetch_provider": closed_web.NAME}
        options: RunOptions = {**self.options, "backend": closed_web.NAME}
        return replace(self, settings=settings, plugins=[*self.plugins, web], options=options)

    def for_passages_only(self) -> "Setup":
        """The LLM engine for one iteration, with a model that only looks."""
        tuning = self._settings.get("tuning", {})
        tuning = tuning.model_dump() if isinstance(tuning, BaseModel) else tuning
        settings = self._settings | {
            "llm_client": _STAND_IN,
            "llm_model": _STAND_IN,
            "tuning": {**tuning, "max_iterations": 1},
        }
        return Setup(
            settings=settings,
            plugins=[
                *self.plugins,
                _StandIn(self.layers().read(ModelSettings).llm_context_tokens or _CONTEXT_TOKENS),
            ],
            # A prompt that the cache answers would count no tokens.
            options={**self.options, "no_cache": True, "effort": "quick"},
        )

    @property
    def _settings(self) -> dict[str, Any]:
        return {name.lower(): value for name, value in self.settings.items()}


class _StandIn:
    """A language model that plans nothing and finds nothing, to measure what a real one would be shown."""

    def __init__(self, window: int) -> None:
        self._window = window

    @hookimpl
    def register_llm_clients(self, register: Register[LanguageModel]) -> None:
        register(_STAND_IN, lambda context: self)

    async def context_tokens(self) -> int:
        return self._window

    async def complete(self, prompt: Prompt) -> Completion:
        return Completion(text=_NOTHING, prompt_tokens=prompt.estimated_tokens, completion_tokens=0, cost=0)


def describe(setup: Setup) -> dict[str, Any]:
    """The fields of `RunMetadata` that the code and the configuration decide."""
    layers = setup.layers()
    general, model = layers.read(Settings), layers.read(ModelSettings)
    settings = _shareable(general.model_dump(mode="json") | model.model_dump(mode="json"))
    llm = _model_name(model)
    embedded = {
        found[1]: value
        for name, value in settings.items()
        if (found := re.fullmatch(r"embedded_(\w+)_model", name))
    }
    commit = _git("rev-parse", "HEAD") if (_PACKAGE.parent / ".git").exists() else None
    return {
        "commit": commit,
        "uncommitted_changes": bool(commit and _git("status", "--porcelain", "--", ".")),
        "code_sha256": _code_sha256(),
        "engine": "llm" if llm else "embedded",
        "models": {"llm": llm} if llm else embedded,
        "settings": settings,
        "options": _shareable(dict(setup.options)),
        "prompt_sha256": Prompts(general.prompt_language, general.prompt_dir).sha256,
    }


def _model_name(settings: ModelSettings) -> str | None:
    if (settings.llm_client or "openai").lower() != "openai":
        return str(plain(settings.llm_model or settings.llm_client))
    return str(plain(endpoint.model)) if (endpoint := choose_endpoint(settings)) else None


def _code_sha256() -> str:
    """A commit says nothing of edits since, nor of an installed copy."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _git(*arguments: str) -> str | None:
    command = ["git", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(command, cwd=_PACKAGE, capture_output=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()


def _shareable(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: plain(value, is_address=name.endswith(("_url", "_host", "urls")))
        for name, value in values.items()
        if value is not None and not _PRIVATE.search(name)
    }


def plain(value: Any, *, is_address: bool = False) -> Any:
    """Of an address only the host, since the rest may hold a password; of a path only its last name."""
    if isinstance(value, list | tuple):
        return [plain(item, is_address=is_address) for item in value]
    if isinstance(value, dict | bool | int | float):
        return value
    text = str(value)
    if is_address and (address := _ADDRESS.match(text)):
        return address[1]
    is_path = isinstance(value, PurePath) or text.startswith("~") or PureWindowsPath(text).anchor
    return PureWindowsPath(text).name if is_path else text
