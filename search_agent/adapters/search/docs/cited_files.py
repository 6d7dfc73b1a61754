"""Reads the files that a saved run or a checked text cites. That needs no index, and nothing is searched."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize
from urllib.parse import urlsplit
from urllib.request import url2pathname

from search_agent.adapters.extract.formats import FORMAT_LABELS, FORMATS_BY_SUFFIX
from search_agent.adapters.search.docs.entries import Unreadable, read_file
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.sources.pages import Page
from search_agent.ports.clock import Clock
from search_agent.ports.errors import PageGone, PageUnreadable
from search_agent.ports.sources import Traits


class CitedFiles:
    traits = Traits(local=True)

    def __init__(self, max_chars: int, clock: Clock, within: Path | None = None) -> None:
        """A text's author chose its links, so they reach only what `--docs` would read `within` a folder."""
        self._within = within
        self._max_chars = max_chars
        self._clock = clock

    async def search(self, query: SearchQuery) -> Sequence[Hit]:
        return ()

    async def fetch(self, url: str) -> Page:
        return await asyncio.to_thread(self._read, path_of(url))

    def _read(self, path: Path) -> Page:
        if self._within:
            path = _as_stored(path)
            _refuse_unless_document(path, self._within)
        entry = read_file(path, self._clock(), self._max_chars)
        if not isinstance(entry, Unreadable):
            return entry.page
        try:
            path.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise PageGone(
                "there is no such file" if self._within else "the file is no longer there"
            ) from None
        except OSError:
            pass
        raise PageUnreadable(entry.reason)


def path_of(url: str) -> Path:
    parts = urlsplit(url)
    # A Windows share has its server in the place of the host.
    return Path(url2pathname(f"//{parts.netloc}{parts.path}" if parts.netloc else parts.path))


def _as_stored(path: Path) -> Path:
    """A name that was typed on macOS may spell "é" with two code points, and the file's with one."""
    spellings = (str(path), normalize("NFC", str(path)), normalize("NFD", str(path)))
    return Path(next(filter(os.path.exists, spellings), path))


def _refuse_unless_document(path: Path, folder: Path) -> None:
    try:
        path, folder = (Path(os.path.realpath(one.expanduser())) for one in (path, folder))
        is_special = path.exists() and not path.is_file()
    except (OSError, RuntimeError, ValueError):
        raise PageUnreadable("it is no path that can be opened") from None
    if not path.is_relative_to(folder):
        raise PageUnreadable("it lies outside the text's folder; allow a wider one with --cited-folder")
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    if is_hidden or is_special or path.suffix.lower() not in FORMATS_BY_SUFFIX:
        raise PageUnreadable(f"it is hidden, or no {FORMAT_LABELS} file")
