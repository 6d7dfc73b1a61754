"""The documents that clients bring: one folder for each upload, under a name that nobody can guess."""

import os
import re
import shutil
import threading
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from search_agent.adapters.extract.formats import FORMAT_LABELS, FORMATS_BY_SUFFIX
from search_agent.domain.frozen import Frozen
from search_agent.domain.text.inert import one_line
from search_agent.ports.errors import InvalidInput, NotFound, StoreUnavailable

ID_PATTERN = "^[0-9a-f]{32}$"
MOST_FILES = 200

_STEM_BYTES = 150
_UNFIT = re.compile(r'[<>:"|?*\ufffd]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


class NoRoom(InvalidInput):
    """The uploads would pass their limit."""


class UploadedFile(Frozen):
    name: str
    bytes: int


class Upload(Frozen):
    id: str
    files: tuple[UploadedFile, ...]


class Uploads:
    """Its methods block. An upload is deleted `days` after it was last used."""

    def __init__(self, folder: Path, max_bytes: float, days: float) -> None:
        self._folder = folder
        self._max_bytes = max_bytes
        self._seconds = days * 86_400
        self._adding = threading.Lock()

    def add(self, files: Sequence[tuple[str, BinaryIO]]) -> Upload:
        names = _file_names([name for name, _ in files])
        sizes = [content.seek(0, os.SEEK_END) for _, content in files]
        for name in (name for name, size in zip(names, sizes, strict=True) if not size):
            raise InvalidInput(f"{name} is empty.")
        with self._adding, _failing_clearly():
            held = sum(file.bytes for upload in self.list() for file in upload.files)
            if held + sum(sizes) > self._max_bytes:
                raise NoRoom(
                    f"The uploads may take {self._max_bytes / 1e6:g} MB in all; "
                    "delete some, or raise SERVE_ALL_UPLOADS_MB."
                )
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self._folder / f"{token_hex(16)}.draft"
            try:
                draft.mkdir()
                for name, (_, content) in zip(names, files, strict=True):
                    content.seek(0)
                    with (draft / name).open("xb") as file:
                        shutil.copyfileobj(content, file)
                return _described(draft.rename(draft.with_suffix("")))
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def list(self) -> Sequence[Upload]:
        """The last used first. Those past their time are deleted."""
        found = []
        for folder in self._folder.glob("*"):
            # Another request may be deleting it.
            with suppress(OSError):
                if (used := folder.stat().st_mtime) < time.time() - self._seconds:
                    shutil.rmtree(folder)
                elif re.fullmatch(ID_PATTERN, folder.name):
                    found.append((used, _described(folder)))
        return [upload for _, upload in sorted(found, key=lambda pair: -pair[0])]

    def use(self, upload_id: str) -> Path:
        folder = self._folder / upload_id
        if not re.fullmatch(ID_PATTERN, upload_id) or not folder.is_dir():
            raise NotFound("There is no such upload; it may have expired. Upload the files again.")
        with suppress(OSError):
            os.utime(folder)
        return folder

    def holds(self, path: Path) -> bool:
        return path.parent == self._folder

    def only_file(self, upload_id: str) -> Path:
        folder = self.use(upload_id)
        if len(files := _described(folder).files) != 1:
            raise InvalidInput(f"One file is checked at a time, and this upload has {len(files)}.")
        return folder / files[0].name

    def delete(self, upload_id: str) -> None:
        with _failing_clearly(), suppress(FileNotFoundError):
            shutil.rmtree(self.use(upload_id))


def _described(folder: Path) -> Upload:
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return Upload(
        id=folder.name, files=tuple(UploadedFile(name=p.name, bytes=p.stat().st_size) for p in paths)
    )


def _file_names(given: Sequence[str]) -> list[str]:
    """Each is a plain name on every system, and differs from the others in more than case."""
    if not 0 < len(given) <= MOST_FILES:
        raise InvalidInput(f"An upload holds 1 to {MOST_FILES} files, and this one has {len(given)}.")
    names: dict[str, str] = {}
    for path in given:
        name = _UNFIT.sub("_", one_line(unicodedata.normalize("NFC", re.split(r"[/\\]", path)[-1])))
        stem, dot, ending = name.rpartition(".")
        if (suffix := dot + ending).lower() not in FORMATS_BY_SUFFIX:
            raise InvalidInput(
                f"{name[:80] or 'A file'} is of no kind that can be read; give {FORMAT_LABELS}."
            )
        stem = stem.lstrip(". ~$").encode()[:_STEM_BYTES].decode(errors="ignore") or "file"
        stem = f"_{stem}" if _DEVICE.match(stem) else stem
        variants = (f"{stem} ({n}){suffix}" if n > 1 else stem + suffix for n in range(1, len(given) + 1))
        name = next(variant for variant in variants if variant.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


@contextmanager
def _failing_clearly() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreUnavailable(f"The folder of uploads cannot be written: {error.strerror}.") from None
