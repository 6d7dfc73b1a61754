"""A model's published files, from the Hugging Face hub or from what its client has kept."""

import logging
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple, Self

from search_agent.adapters.encoders.config import (
    Files,
    ModelConfig,
    Role,
    UnusableModel,
    files_in,
    needed_files,
)

Report = Callable[[int, int], None]

PINNED = {
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "deepset/roberta-base-squad2": "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
"""The commit that a name alone stands for, so that no later upload changes an answer."""

_NAME = re.compile(r"(?P<repo>[^@]+)(?:@(?P<revision>\w+(?:[./-]+\w+)*))?", re.ASCII)
_client_switches = threading.Lock()


class HubModel(NamedTuple):
    repo: str
    revision: str

    @classmethod
    def named(cls, name: str) -> Self:
        """From `owner/model` or `owner/model@revision`, where a revision is a commit, a tag or a branch."""
        if ".." in name or not (parts := _NAME.fullmatch(name)):
            return cls(name, "main")  # The hub's client refuses it.
        return cls(parts["repo"], parts["revision"] or PINNED.get(parts["repo"], "main"))

    @property
    def shortest_name(self) -> str:
        return self.repo if self == self.named(self.repo) else f"{self.repo}@{self.revision}"


class Hub:
    def __init__(self, *, endpoint: str | None, cache_folder: Path | None, timeout: float) -> None:
        self._endpoint = endpoint
        self._cache_folder = cache_folder
        self._timeout = timeout

    def files_of(self, model: HubModel, role: Role, report: Report, *, afresh: bool = False) -> Files:
        """Downloads what the hub's cache lacks, or all of it `afresh`, reporting bytes done and in all."""
        from search_agent.adapters.encoders.hub_failures import check_client, explained

        try:
            if not afresh and (files := self._cached(model)):
                return files
            check_client()
            with _client_set_up():
                return self._download(model, role, report, afresh)
        except UnusableModel:
            raise
        except Exception as error:  # The client passes on whatever its parts raise.
            raise explained(error, self._cache) from error

    @property
    def _cache(self) -> Path:
        from huggingface_hub import constants

        return self._cache_folder or Path(constants.HF_HUB_CACHE)

    def _cached(self, model: HubModel) -> Files | None:
        from huggingface_hub import try_to_load_from_cache

        config = try_to_load_from_cache(model.repo, "config.json", self._cache, model.revision)
        try:
            return files_in(Path(config).parent) if isinstance(config, str) else None
        except UnusableModel:
            return None

    def _download(self, model: HubModel, role: Role, report: Report, afresh: bool) -> Files:
        from huggingface_hub import hf_hub_download

        from search_agent.adapters.encoders.hub_failures import not_found

        def fetch(file: str, revision: str, on_bytes: Callable[[int], None]) -> Path:
            path = hf_hub_download(
                model.repo,
                file,
                revision=revision,
                endpoint=self._endpoint,
                cache_dir=self._cache,
                force_download=afresh,
                tqdm_class=_progress_bar(on_bytes),
            )
            return Path(path)

        done = self._bytes_to_fetch(model, "config.json", afresh)
        if done is None:
            raise not_found(model.revision)
        # The configuration comes first, so that a model that cannot serve costs no large download.
        config = fetch("config.json", model.revision, lambda count: None)
        ModelConfig.read(config, role)
        # A branch may move meanwhile, and files of two commits do not make a model.
        commit = model._replace(revision=config.parent.name)
        size_of = cache(lambda file: self._bytes_to_fetch(commit, file, afresh))
        rest = needed_files(lambda file: file == config.name or size_of(file) is not None)[1:]
        total = done + sum(size_of(file) or 0 for file in rest)

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if done < total:
                report(done, total)

        advance(0)
        files = {file: fetch(file, commit.revision, advance) for file in rest}
        report(total, total)
        return {config.name: config, **files}

    def _bytes_to_fetch(self, model: HubModel, file: str, afresh: bool) -> int | None:
        """None if the model has no such file. Unlike a download, this fails at once without a network."""
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

        url = hf_hub_url(model.repo, file, revision=model.revision, endpoint=self._endpoint)
        try:
            metadata = get_hf_file_metadata(url, timeout=self._timeout, endpoint=self._endpoint)
        except errors.HfHubHTTPError as error:
            # A mirror sends a bare 404, without the header that tells what is missing.
            if error.response.status_code == HTTPStatus.NOT_FOUND:
                return None
            raise
        if metadata.commit_hash is None:
            raise errors.FileMetadataError("The reply is not from a model hub.")
        cached = try_to_load_from_cache(model.repo, file, self._cache, metadata.commit_hash)
        return 0 if isinstance(cached, str) and not afresh else metadata.size or 0


@contextmanager
def _client_set_up() -> Iterator[None]:
    """No telemetry, nothing on stderr, and plain HTTPS. The client has only process-wide switches for these.

    Its default, the Xet transfer, needs more hosts, retries for minutes where one is out of reach, and
    then does not say why. Files of this size gain little from it.
    """
    from huggingface_hub import constants, utils

    constants.HF_HUB_DISABLE_TELEMETRY = True
    warnings.filterwarnings("ignore", module="huggingface_hub")
    logger = utils.logging.get_logger()
    with _client_switches:
        before = logger.level, constants.HF_HUB_DISABLE_XET
        logger.setLevel(logging.CRITICAL)
        constants.HF_HUB_DISABLE_XET = True
        try:
            yield
        finally:
            logger.setLevel(before[0])
            constants.HF_HUB_DISABLE_XET = before[1]


def _progress_bar(on_bytes: Callable[[int], None]) -> Any:
    """A class with as much of tqdm as the hub's client uses."""

    class Bar(AbstractContextManager[Any]):
        def __init__(self, **options: object) -> None:
            self.update = on_bytes

        def __exit__(self, *outcome: object) -> None:
            pass

    return Bar
