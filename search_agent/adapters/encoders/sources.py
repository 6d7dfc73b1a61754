"""Where a model's published files come from: a folder, the hub's cache, or the Hugging Face hub."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self

from search_agent.adapters.encoders.config import ModelConfig, Role, UnusableModel

Files = dict[str, Path]
Report = Callable[[int, int], None]

_NOT_FOUND = "there is no such folder, and Hugging Face has no such model"
_CHECK_NAME = "check the name"
_OR_FOLDER = "or name a folder that holds the model in its EMBEDDED_…_MODEL setting"
_TOKENIZER_FORMS = (("tokenizer.json",), ("vocab.json", "merges.txt"), ("vocab.txt", "tokenizer_config.json"))


def files_in(folder: Path) -> Files:
    return {file: folder / file for file in _needed_files(lambda file: (folder / file).is_file())}


def _needed_files(exists: Callable[[str], bool]) -> list[str]:
    for file in ("config.json", "model.safetensors"):
        if not exists(file):
            raise UnusableModel(f"it has no {file}")
    for form in _TOKENIZER_FORMS:
        if all(map(exists, form)):
            return ["config.json", *form, "model.safetensors"]
    raise UnusableModel(f"it has no {', nor '.join(' with '.join(form) for form in _TOKENIZER_FORMS)}")


class Hub:
    def __init__(self, *, endpoint: str | None, cache_folder: Path | None, timeout: float) -> None:
        self._endpoint = endpoint
        self._cache_folder = cache_folder
        self._timeout = timeout

    def files_of(self, name: str, role: Role, report: Report, *, afresh: bool = False) -> Files:
        """Downloads what the hub's cache lacks, or all of it `afresh`, reporting bytes done and in all."""
        from huggingface_hub import errors
        from huggingface_hub.errors import HTTPError  # type: ignore[attr-defined]  # Of its HTTP client.

        try:
            with _discreet_client():
                return (None if afresh else self._cached(name)) or self._download(name, role, report, afresh)
        except errors.HFValidationError as error:
            raise UnusableModel("it is neither a folder nor a Hugging Face id", _CHECK_NAME) from error
        except errors.GatedRepoError as error:
            raise UnusableModel("it is gated", "accept its terms on Hugging Face and set HF_TOKEN") from error
        except errors.RepositoryNotFoundError as error:
            raise UnusableModel(_NOT_FOUND, _CHECK_NAME) from error
        except errors.HfHubHTTPError as error:
            status = error.response.status_code
            remedy = f"{_CHECK_NAME} and HF_TOKEN" if status in (401, 403) else f"try later, {_OR_FOLDER}"
            raise UnusableModel(f"Hugging Face answered HTTP {status}", remedy) from error
        except errors.OfflineModeIsEnabled as error:
            raise UnusableModel("it is not downloaded yet", f"unset HF_HUB_OFFLINE, {_OR_FOLDER}") from error
        except (HTTPError, errors.LocalEntryNotFoundError, errors.FileMetadataError) as error:
            reason = "it is not downloaded yet, and Hugging Face cannot be reached"
            raise UnusableModel(
                reason, f"connect once and run `search-agent doctor --download`, {_OR_FOLDER}"
            ) from error

    def _cached(self, name: str) -> Files | None:
        from huggingface_hub import try_to_load_from_cache

        config = try_to_load_from_cache(name, "config.json", self._cache_folder)
        try:
            return files_in(Path(config).parent) if isinstance(config, str) else None
        except UnusableModel:
            return None

    def _download(self, name: str, role: Role, report: Report, afresh: bool) -> Files:
        from huggingface_hub import hf_hub_download

        bytes_to_fetch = cache(lambda file: self._bytes_to_fetch(name, file, afresh))
        if bytes_to_fetch("config.json") is None:
            raise UnusableModel(_NOT_FOUND, _CHECK_NAME)
        needed = _needed_files(lambda file: bytes_to_fetch(file) is not None)
        sizes = {file: bytes_to_fetch(file) or 0 for file in needed}
        total = sum(sizes.values())

        def fetch(file: str, on_bytes: Callable[[int], None]) -> Path:
            path = hf_hub_download(
                name,
                file,
                endpoint=self._endpoint,
                cache_dir=self._cache_folder,
                force_download=afresh,
                tqdm_class=_progress_bar(on_bytes),
            )
            return Path(path)

        # The configuration comes first, so that a model that cannot serve costs no large download.
        files = {"config.json": fetch("config.json", lambda count: None)}
        ModelConfig.read(files["config.json"], role)
        done = sizes.pop("config.json")

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if done < total:
                report(done, total)

        advance(0)
        files |= {file: fetch(file, advance) for file in sizes}
        report(total, total)
        return files

    def _bytes_to_fetch(self, name: str, file: str, afresh: bool) -> int | None:
        """None if the model has no such file. Unlike a download, this fails at once without a network."""
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

        url = hf_hub_url(name, file, endpoint=self._endpoint)
        try:
            metadata = get_hf_file_metadata(url, timeout=self._timeout, endpoint=self._endpoint)
        except errors.HfHubHTTPError as error:
            # A mirror sends a bare 404, without the header that makes it a RemoteEntryNotFoundError.
            if error.response.status_code == HTTPStatus.NOT_FOUND:
                return None
            raise
        if metadata.commit_hash is None:  # Such as the sign-in page of a public network.
            raise errors.FileMetadataError("The reply is not from a model hub.")
        cached = try_to_load_from_cache(name, file, self._cache_folder, metadata.commit_hash)
        return 0 if isinstance(cached, str) and not afresh else metadata.size or 0


@contextmanager
def _discreet_client() -> Iterator[None]:
    """No telemetry, and nothing on stderr. The client has only process-wide switches for these."""
    from huggingface_hub import constants, utils

    constants.HF_HUB_DISABLE_TELEMETRY = True
    warnings.filterwarnings("ignore", module="huggingface_hub")

    def mute(record: logging.LogRecord) -> bool:
        return False

    handlers = list(utils.logging.get_logger().handlers)
    for handler in handlers:
        handler.addFilter(mute)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(mute)


def _progress_bar(on_bytes: Callable[[int], None]) -> Any:
    """A class with as much of tqdm as the hub's client uses."""

    class Bar:
        def __init__(self, **options: object) -> None:
            self.n = self.total = 0

        def __enter__(self) -> Self:
            return self

        def update(self, count: int) -> None:
            on_bytes(count)

        def _ignore(self, *args: object, **options: object) -> None:
            pass

        # Without `update_transfer`, a Xet download would count its bytes twice, on a second bar.
        __exit__ = close = refresh = set_postfix_str = update_transfer = set_transfer_postfix_str = _ignore

    return Bar
