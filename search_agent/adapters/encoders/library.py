"""Gives out encoder models by name: downloaded, built and loaded on first need, and only once.

Importing this module is cheap. Every method blocks, and may be called from any thread.
"""

from __future__ import annotations

import hashlib
import re
import shutil
import tempfile
import threading
import weakref
from collections.abc import MutableMapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from search_agent.adapters.encoders.config import (
    DamagedFile,
    Files,
    Role,
    UnusableModel,
    files_in,
    first_line,
)
from search_agent.adapters.encoders.hub import Hub, HubModel
from search_agent.domain.runs.events import EventSink, Progressed, Warned
from search_agent.ports.errors import ModelUnavailable

if TYPE_CHECKING:
    from search_agent.adapters.encoders.cache import CacheEntry
    from search_agent.adapters.encoders.embedder import Embedder
    from search_agent.adapters.encoders.encoder import Encoder
    from search_agent.adapters.encoders.heads import CrossEncoder, EntailmentModel, SpanReader

# A closed agent's models stay until the collector comes, and a loop of questions would pile up copies.
_IN_MEMORY: MutableMapping[tuple[str, Role, Path, int], Encoder] = weakref.WeakValueDictionary()


class ModelLibrary:
    """Built models are kept in `folder`. A model's name is a local folder, or a Hugging Face `id[@revision]`.

    `endpoint` and `hub_cache` default to those of `huggingface_hub`; the hub has `timeout` seconds to answer.
    """

    def __init__(
        self, folder: Path, *, endpoint: str | None = None, hub_cache: Path | None = None, timeout: float = 5
    ) -> None:
        self._folder = folder
        self._hub = Hub(endpoint=endpoint, cache_folder=hub_cache, timeout=timeout)
        self._encoders: dict[tuple[str, Role], Future[Encoder]] = {}
        self._entailment: dict[str, EntailmentModel] = {}
        self._lock = threading.Lock()

    def ranker(self, name: str, emit: EventSink) -> CrossEncoder:
        from search_agent.adapters.encoders.heads import CrossEncoder

        return CrossEncoder(self._encoder(name, "ranker", emit))

    def reader(self, name: str, emit: EventSink) -> SpanReader:
        from search_agent.adapters.encoders.heads import SpanReader

        return SpanReader(self._encoder(name, "reader", emit))

    def entailment(self, name: str, emit: EventSink) -> EntailmentModel:
        from search_agent.adapters.encoders.heads import EntailmentModel

        # The same one each time, as it remembers the pairs that it has judged.
        return self._entailment.setdefault(name, EntailmentModel(self._encoder(name, "entailment", emit)))

    def embedder(self, name: str, emit: EventSink) -> Embedder:
        from search_agent.adapters.encoders.embedder import Embedder

        return Embedder(self._encoder(name, "embedder", emit))

    def has(self, name: str) -> bool:
        """Whether it can be had without a download."""
        return bool(_local_folder(name)) or self._hub_entry(HubModel.named(name)).is_intact()

    def _hub_entry(self, model: HubModel) -> CacheEntry:
        return self._entry(model.shortest_name, model.revision)

    def _entry(self, source: str, origin: str) -> CacheEntry:
        from search_agent.adapters.encoders.cache import CacheEntry
        from search_agent.adapters.encoders.encoder import BUILDER_VERSION

        return CacheEntry(self._folder / f"{_folder_name(source)}-v{BUILDER_VERSION}", origin)

    def _encoder(self, name: str, role: Role, emit: EventSink) -> Encoder:
        """Callers that arrive during a load share its outcome. A failure is not kept for later ones."""
        mine: Future[Encoder] = Future()
        with self._lock:
            shared = self._encoders.setdefault((name, role), mine)
        if shared is mine:
            try:
                mine.set_result(self._load(name, role, emit))
            except BaseException as error:
                with self._lock:
                    del self._encoders[name, role]
                mine.set_exception(error)
                raise
        return shared.result()

    def _load(self, name: str, role: Role, emit: EventSink) -> Encoder:
        from search_agent.adapters.encoders.encoder import Encoder

        try:
            folder = self._built(name, role, emit).resolve()
            key = name, role, folder, folder.stat().st_mtime_ns
            return _IN_MEMORY.get(key) or _IN_MEMORY.setdefault(key, Encoder(name, role, folder))
        except Exception as error:  # Strange files fail in many ways, and ONNX Runtime has no narrower base.
            reason = first_line(error)[:400]
            if isinstance(error, OSError):
                reason += "; check the disk, and try again"
            elif not isinstance(error, UnusableModel):
                reason = f"its files are not as expected ({reason}); choose another model"
            raise ModelUnavailable(f"Cannot use the model {' '.join(name.split())}: {reason}.") from error

    def _built(self, name: str, role: Role, emit: EventSink) -> Path:
        def downloaded(done: int, total: int) -> None:
            emit(Progressed(task=f"Downloading {name}", done=done, total=total, unit="bytes"))

        if path := _local_folder(name):
            files = files_in(path)
            entry = self._entry(str(path), _stamp(files))
            return entry.folder if entry.is_intact() else self._build(name, role, files, entry, emit)
        model = HubModel.named(name)
        if (entry := self._hub_entry(model)).is_intact():
            return entry.folder
        try:
            return self._build(name, role, self._hub.files_of(model, role, downloaded), entry, emit)
        except DamagedFile:
            files = self._hub.files_of(model, role, downloaded, afresh=True)
            return self._build(name, role, files, entry, emit)

    def _build(self, name: str, role: Role, files: Files, entry: CacheEntry, emit: EventSink) -> Path:
        from search_agent.adapters.encoders.encoder import build_encoder

        def prepared(done: int, total: int) -> None:
            emit(Progressed(task=f"Preparing {name}", done=done, total=total, unit="steps"))

        try:
            entry.fill(lambda draft: build_encoder(files, role, draft, prepared))
        except OSError as error:
            problem = f"{self._folder} ({error.strerror or error})"
            try:
                scratch = Path(tempfile.mkdtemp(prefix="search-agent-"))
                weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
                build_encoder(files, role, scratch, prepared)
            except OSError:
                remedy = "make room there, or set SEARCH_AGENT_HOME to another folder"
                raise UnusableModel(f"it cannot be prepared in {problem}", remedy) from error
            emit(Warned(message=f"Cannot keep {name} in {problem}; it is prepared on each start."))
            return scratch
        return entry.folder


def _local_folder(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return path.resolve() if name and path.is_dir() else None
    except (OSError, RuntimeError):  # Too long for a path, or an unknown "~user".
        return None


def _folder_name(source: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9.-]+", "-", Path(source).name)[:60]
    return f"{readable}-{hashlib.sha256(source.encode()).hexdigest()[:12]}"


def _stamp(files: Files) -> str:
    """Changes when one of the files does."""
    return " ".join(f"{name}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for name, path in files.items())
