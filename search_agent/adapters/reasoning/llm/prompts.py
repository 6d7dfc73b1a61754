"""The instructions that a language model gets: the files in `prompts/`, or a user's own in their place."""

import hashlib
import json
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from string import Template

from search_agent.adapters.extract.decoding import decode
from search_agent.ports.errors import InvalidInput, PageUnreadable

BUILT_IN = Path(__file__).parents[3] / "prompts"

_MAX_BYTES = 20_000


class Prompts:
    """`$name` in a prompt is filled in by code. Raises `InvalidInput` for a `folder` that cannot be used."""

    def __init__(self, language: str = "en", folder: Path | None = None) -> None:
        ours = sorted((BUILT_IN / language).glob("*.txt"))
        self._texts = {path.stem: path.read_text(encoding="utf-8").strip() for path in ours}
        for path in _files_in(folder.expanduser()) if folder else ():
            self._texts[path.stem.lower()] = self._checked(path)

    def __call__(self, name: str, **values: object) -> str:
        return Template(self._texts[name]).safe_substitute(values)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps(self._texts, sort_keys=True).encode()).hexdigest()

    def _checked(self, path: Path) -> str:
        name = path.stem.lower()
        if name not in self._texts:
            hint = (
                f" Did you mean {close[0]}.txt?" if (close := get_close_matches(name, self._texts, 1)) else ""
            )
            raise InvalidInput(
                f"PROMPT_DIR has {path.name}, but there is no such prompt in {BUILT_IN / 'en'}.{hint}"
            )
        text, known = _read(path), Template(self._texts[name]).get_identifiers()
        if not text:
            raise InvalidInput(f"The prompt {path} is empty.")
        if unknown := [one for one in Template(text).get_identifiers() if one not in known]:
            offered = ", ".join(f"${one}" for one in known) or "none"
            raise InvalidInput(
                f"The prompt {path} uses ${unknown[0]}; it may use: {offered}. Write $$ for a $."
            )
        return text


def _files_in(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InvalidInput(f"PROMPT_DIR is wrong: {folder} cannot be read: {error.strerror}.") from None
    return (path for path in paths if path.suffix.lower() == ".txt" and not path.name.startswith("."))


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InvalidInput(f"The prompt {path} is larger than {_MAX_BYTES:,} bytes.")
        return decode(path.read_bytes(), None).strip()
    except (OSError, PageUnreadable) as error:
        raise InvalidInput(
            f"The prompt {path} cannot be read: {getattr(error, 'strerror', error)}."
        ) from None
