"""Turns the names that settings choose into adapters."""

from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from search_agent.adapters.encoders.library import ModelLibrary
from search_agent.adapters.http.headers import user_agent
from search_agent.adapters.rank.dense import DenseRanker
from search_agent.adapters.rank.embeddings import Embeddings
from search_agent.adapters.store.opener import StoreOpener
from search_agent.adapters.store.sqlite_cache import SqliteCache
from search_agent.adapters.system.helper_pool import HelperPool
from search_agent.application.retrieval.backends import Backend, Rest
from search_agent.application.retrieval.page_fetcher import SharedFetcher
from search_agent.application.runtime.code_runs import SharedRunner
from search_agent.application.runtime.containment import without_secrets
from search_agent.application.runtime.recorder import RunStorage
from search_agent.config.layers import SettingsLayers
from search_agent.config.settings import (
    ClusterSettings,
    RunnerSettings,
    Settings,
)
from search_agent.ports.cache import Cache
from search_agent.ports.clock import Clock
from search_agent.ports.errors import InvalidInput
from search_agent.ports.ranking import MeaningRanker, Ranker
from search_agent.ports.sources import SearchBackend
from search_agent.wiring.cluster import Cluster
from search_agent.wiring.hookspecs import AdapterContext
from search_agent.wiring.registry import Kind, Registry

Built = TypeVar("Built")

_ALIASES = {"duckduckgo": "ddgs"}
UPLOAD = "upload-"
FALLBACKS = {"ddgs": "wikipedia"}
LOCAL_RUNNERS = ("bubblewrap", "monty")
_METHODS: dict[Kind, tuple[str, ...]] = {
    "search backend": ("search",),
    "fetcher": ("fetch",),
    "ranker": ("score",),
    "LLM client": ("complete", "context_tokens"),
    "code runner": ("run",),
}


class AdapterFactory:
    """Builds adapters by name, each once, and closes them with the exit stack."""

    def __init__(
        self, registry: Registry, layers: SettingsLayers, clock: Clock, stack: AsyncExitStack
    ) -> None:
        self._registry = registry
        self._layers = layers
        self._clock = clock
        self._stack = stack
        self._settings = layers.read(Settings)
        self.cluster = Cluster(layers.read(ClusterSettings), stack)
        self.offload = self._owned(HelperPool())
        calls_file = self._settings.cache_folder / "calls.sqlite"
        self.cache: Cache = self.cluster.cache or self._owned(SqliteCache(calls_file))
        self._backends: dict[str | tuple[Path, ...], Backend] = {}
        library, name = ModelLibrary(self._settings.cache_folder / "models"), self._settings.dense_model
        self.embeddings = None if name.lower() == "none" else Embeddings(library, name)

    def backend(self, name: str) -> Backend:
        name = _ALIASES.get(name.lower(), name.lower())
        if name not in self._backends:
            adapter, fingerprint = self.with_fingerprint("search backend", name)
            fallback = self.backend(FALLBACKS[name]) if name in FALLBACKS else None
            rest = Rest(self.cluster.cache, f"{name} {fingerprint}")
            self._backends[name] = Backend(name, adapter, fingerprint, fallback, self.cluster.pace, rest)
        return self._backends[name]

    def docs(self, paths: Sequence[Path]) -> list[Backend]:
        """One for each upload, and one for all other paths."""
        uploads = [path for path in paths if self._settings.is_upload(path)]
        # An upload's index lies in its own folder, so that nothing of it outlasts its deletion.
        backends = [
            Backend(UPLOAD + path.name[:8], self._docs([path], path / ".index"), path.name)
            for path in uploads
        ]
        others = [path for path in paths if path not in uploads]
        key = tuple(path.absolute() for path in others)
        if others and key not in self._backends:
            adapter = self._docs(others, self._settings.cache_folder / "indexes")
            self._backends[key] = Backend("docs", self._owned(adapter))
        return [*backends, self._backends[key]] if others else backends

    def _docs(self, paths: Sequence[Path], index_folder: Path) -> SearchBackend:
        from search_agent.adapters.search.docs.backend import DocsBackend
        from search_agent.adapters.search.docs.vectors import Vectors

        max_chars = self._settings.extract_max_chars
        is_upload = self._settings.is_upload(paths[0])
        vectors = Vectors(self.embeddings, self._settings.limits, is_upload) if self.embeddings else None
        return DocsBackend(
            paths,
            index_folder=index_folder,
            max_chars=max_chars,
            clock=self._clock,
            vectors=vectors,
            picture_seconds=self._settings.ocr_seconds,
        )

    def fetcher(self) -> SharedFetcher:
        name = self._settings.fetch_provider
        return SharedFetcher(name, *self.with_fingerprint("fetcher", name))

    def ranker(self) -> Ranker:
        ranker: Ranker = self.with_fingerprint("ranker", self._settings.passage_ranker)[0]
        return ranker

    def dense_ranker(self) -> MeaningRanker | None:
        return DenseRanker(self.embeddings, self._settings.limits) if self.embeddings else None

    def storage(self) -> RunStorage:
        settings = self._settings
        store = self._owned(StoreOpener(self.cluster.database_url or settings.runs_file))
        return RunStorage(store, int(settings.runs_max_mb * 1e6), settings.runs_max_days)

    def code_runner(self) -> SharedRunner | None:
        """The one that settings name, or else the first built-in one that works here. Blocks."""
        has_url = self._layers.read(RunnerSettings).code_runner_url
        if name := self._settings.code_runner or ("remote" if has_url else None):
            return (
                None
                if name.lower() == "none"
                else SharedRunner(name, self.with_fingerprint("code runner", name)[0])
            )
        for name in LOCAL_RUNNERS:
            with suppress(InvalidInput):
                return SharedRunner(name, self.with_fingerprint("code runner", name)[0])
        return None

    def context(self, layers: SettingsLayers | None = None) -> AdapterContext:
        return AdapterContext(
            layers or self._layers,
            self._clock,
            user_agent(self._settings.contact_email),
            self.offload,
            self.cluster.pace,
            self.cache,
        )

    def build(self, kind: Kind, name: str, context: AdapterContext) -> Any:
        """A new adapter. Whatever keeps it from starting is `InvalidInput`."""
        factory = self._registry.factory(kind, name)
        try:
            adapter = self._owned(factory(context))
        except InvalidInput as error:
            problem = str(error)
        except Exception as error:  # noqa: BLE001 - raised again below, without a key
            problem = f"The {kind} {name} cannot start: {type(error).__name__}: {error}"
        else:
            if not (missing := [each for each in _METHODS[kind] if not hasattr(adapter, each)]):
                return adapter
            problem = f"The {kind} {name} cannot start: its factory gave something with no {missing[0]}()."
        raise InvalidInput(without_secrets(problem, self._layers.secrets))

    def with_fingerprint(
        self, kind: Kind, name: str, layers: SettingsLayers | None = None
    ) -> tuple[Any, str]:
        """A new adapter, and a hash of the settings that it has read."""
        context = self.context(layers)
        return self.build(kind, name, context), context.fingerprint

    def _owned(self, adapter: Built) -> Built:
        if close := getattr(adapter, "aclose", None):
            self._stack.push_async_callback(close)
        return adapter
