"""Reads a receipt. A file that is not a whole one, of a format that this release knows, is refused."""

import json
import os
from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from search_agent.adapters.queries.sqlite import SqliteEngine
from search_agent.domain.receipts.audit import audit as examine
from search_agent.domain.receipts.faults import Audit
from search_agent.domain.receipts.receipt import FORMAT, FORMAT_VERSION, Receipt
from search_agent.ports.errors import InvalidInput, RunnerUnavailable

MAX_BYTES = 2_000_000_000

# More than a run allows by default, as this machine may be slower.
_ENGINE = SqliteEngine(seconds=60, megabytes=2000)
_PIECE_BYTES = 1_000_000
_HOW_TO_GET_ONE = "`search-agent runs export ID --out FILE` writes one"


def audit(receipt: str | os.PathLike[str] | bytes | Mapping[str, Any]) -> Audit:
    """Test a receipt against itself, with no network and no model. It is a path, or the file's content."""
    name = os.fspath(receipt) if isinstance(receipt, str | os.PathLike) else "The receipt"
    try:
        raw = _parsed(_content(receipt, name), name)
        return examine(_validated(raw, name), raw, _ENGINE.select)
    except FileNotFoundError:
        raise InvalidInput(f"There is no file {name}, and so no receipt; {_HOW_TO_GET_ONE}.") from None
    except OSError as error:
        raise InvalidInput(f"{name} cannot be read: {error.strerror}.") from None
    except RunnerUnavailable as error:
        raise InvalidInput(f"{name} has a query, which cannot be run here. {error}") from None
    except RecursionError:
        raise InvalidInput(f"{name} is nested too deeply to be a receipt.") from None


def _content(receipt: str | os.PathLike[str] | bytes | Mapping[str, Any], name: str) -> bytes:
    if isinstance(receipt, Mapping):
        return json.dumps(dict(receipt), default=str).encode()
    if isinstance(receipt, bytes):
        _check_size(len(receipt), name)
        return receipt
    with Path(receipt).expanduser().open("rb") as file:
        _check_size(os.fstat(file.fileno()).st_size, name)
        return _content(read_bounded(file), name)


def read_bounded(file: BinaryIO) -> bytes:
    """A pipe has no size to go by. One `read` up to the limit would reserve all of it."""
    return b"".join(islice(iter(partial(file.read, _PIECE_BYTES), b""), MAX_BYTES // _PIECE_BYTES + 1))


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InvalidInput(f"{name} is larger than {MAX_BYTES / 1e6:,g} MB, the limit for a receipt.")


def _parsed(content: bytes, name: str) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        # A reader of the file and the audit might each believe another of the two.
        if len(fields := dict(pairs)) < len(pairs):
            raise InvalidInput(f"{name} gives a field twice, which no receipt does.")
        return fields

    try:
        return json.loads(content, object_pairs_hook=once_each)
    except ValueError:
        if not content.strip():
            raise InvalidInput(f"{name} is empty.") from None
        if FORMAT.encode() in content[:400].replace(b"\0", b""):
            raise InvalidInput(f"{name} is truncated or damaged: it is not whole JSON.") from None
        raise InvalidInput(f"{name} is not a receipt, or is truncated; {_HOW_TO_GET_ONE}.") from None


def _validated(raw: Any, name: str) -> Receipt:
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise InvalidInput(f"{name} is not a receipt; {_HOW_TO_GET_ONE}.")
    version = raw.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise InvalidInput(f"{name} is damaged: it does not name its format_version.")
    if version > FORMAT_VERSION:
        raise InvalidInput(
            f"{name} has the newer format {version}, and this release reads up to {FORMAT_VERSION}; "
            "upgrade search-agent."
        )
    try:
        # As JSON, which also refuses what is no text, such as half of a surrogate pair.
        return Receipt.model_validate_json(json.dumps(raw))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "its text"
        raise InvalidInput(f"{name} is damaged at {place}: {problem['msg']}.") from None
