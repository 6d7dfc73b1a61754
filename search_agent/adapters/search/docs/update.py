"""Brings an index in line with the files, reading only those that changed."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TypeVar

from search_agent.adapters.search.docs.entries import chars_kept, read_file, read_files
from search_agent.adapters.search.docs.files import Listing, shown
from search_agent.adapters.search.docs.index import DAMAGE, Index
from search_agent.adapters.search.docs.storage import Storage
from search_agent.adapters.system.extras import has_extra, how_to_get
from search_agent.domain.runs.events import EventSink, Progressed, Warned
from search_agent.ports.errors import InvalidInput

T = TypeVar("T")

_TASK = "Indexing documents"
_PICTURES = "Reading pictures"
_WAITING = "Waiting for another run to finish indexing"
# An interrupted first run keeps all that it committed.
_FILES_A_COMMIT = 100
_MOST_NAMED = 20


class Stopped(Exception):
    """Nobody waits for the update any more."""


@dataclass(frozen=True)
class Update:
    listing: Listing
    now: datetime
    max_chars: int
    emit: EventSink
    stop: threading.Event
    picture_seconds: float

    def apply(self, storage: Storage, look_up: Callable[[Index], T]) -> T:
        """Update the index and look something up in it. If either meets damage, start from nothing."""
        with storage.sole_writer(while_waiting=self._wait) as waited:
            if waited:
                self.emit(Progressed(task=_WAITING, done=1, total=1, unit="steps"))
            try:
                return self._refresh(storage, look_up)
            except DAMAGE:
                storage.reset()
                return self._refresh(storage, look_up)

    def _refresh(self, storage: Storage, look_up: Callable[[Index], T]) -> T:
        with storage.transaction() as index:
            is_current = index.is_current()
        if not is_current:
            storage.reset()
        with storage.transaction() as index:
            known = index.stamps()
            if has_extra("ocr"):
                gaps = (*index.problems().items(), *index.unread_parts())
                known |= {path: "" for path, why in gaps if how_to_get("ocr") in why}
            changed = {path for path, stamp in self.listing.stamps.items() if known.get(path) != stamp}
            pictures = changed & self.listing.pictures
            for path in (known.keys() - self.listing.stamps.keys()) | (known.keys() & pictures):
                index.remove(path)
        if changed - pictures:
            self._store(sorted(changed - pictures), storage)
        waiting = self._store_pictures(sorted(pictures), storage)
        with storage.transaction() as index:
            index.mark_built()
            problems, cut_files, found = index.problems(), index.cut_files(), look_up(index)
            parts = sorted(index.unread_parts())
        self._report(problems | waiting, cut_files)
        self._warn(
            [f"In {shown(path)}, skipped {part}." for path, part in parts], "skipped", "parts of files"
        )
        return found

    def _store_pictures(self, paths: Sequence[str], storage: Storage) -> dict[str, str]:
        """A folder may hold thousands, so a run reads what it has time for. Returns why the rest wait."""
        if not has_extra("ocr"):
            return dict.fromkeys(paths, f"a picture needs OCR, which {how_to_get('ocr')}")
        deadline, done = time.monotonic() + self.picture_seconds, 0
        while done < len(paths) and time.monotonic() < deadline:
            self._check_stop()
            self.emit(Progressed(task=_PICTURES, done=done, total=len(paths), unit="files"))
            entry = read_file(Path(paths[done]), self.now, self.max_chars)
            with storage.transaction() as index:
                index.put(paths[done], self.listing.stamps[paths[done]], entry)
            done += 1
        if done:
            self.emit(Progressed(task=_PICTURES, done=done, total=done, unit="files"))
        why = (
            f"a run spends {self.picture_seconds:g} s on new pictures (OCR_SECONDS), and the next one goes on"
        )
        return dict.fromkeys(paths[done:], why)

    def _wait(self) -> None:
        self._check_stop()
        self.emit(Progressed(task=_WAITING, done=0, total=1, unit="steps"))

    def _store(self, paths: Sequence[str], storage: Storage) -> None:
        total = len(paths)
        self.emit(Progressed(task=_TASK, done=0, total=total, unit="files"))
        with closing(read_files(paths, self.now, self.max_chars)) as entries:
            pending = enumerate(zip(paths, entries, strict=True), 1)
            for _ in range(0, total, _FILES_A_COMMIT):
                with storage.transaction() as index:
                    for done, (path, entry) in islice(pending, _FILES_A_COMMIT):
                        self._check_stop()
                        index.put(path, self.listing.stamps[path], entry)
                        if done % max(1, total // 200) == 0 or done == total:
                            self.emit(Progressed(task=_TASK, done=done, total=total, unit="files"))

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def _report(self, unreadable: dict[str, str], cut_files: Sequence[str]) -> None:
        """Every run hears of the gaps, not only the one that found them."""
        if len(unreadable) == len(self.listing.stamps):
            path, why = min(unreadable.items())
            raise InvalidInput(f"--docs holds no file that can be read ({shown(path)}: {why}).")
        problems = sorted((self.listing.problems | unreadable).items())
        pictures = defaultdict(list)
        for path, why in problems:
            if path in self.listing.pictures:
                pictures[why].append(path)
        others = [(path, why) for path, why in problems if path not in self.listing.pictures]
        self._warn([f"Skipped {shown(path)}: {why}." for path, why in others], "skipped")
        for why, paths in pictures.items():
            self.emit(Warned(message=f"Skipped {_some(paths)}: {why}."))
        advice = "raise EXTRACT_MAX_CHARS for the rest"
        kept = (
            f"{chars_kept(path, self.max_chars):,} characters of {shown(path)}" for path in sorted(cut_files)
        )
        self._warn([f"Only the first {one} are searched; {advice}." for one in kept], "cut")
        if office := sorted(self.listing.office_files):
            advice = "save them as DOCX, XLSX, PPTX, EML or PDF"
            self.emit(Warned(message=f"Some files are not searched ({_some(office)}); {advice}."))

    def _warn(self, messages: Sequence[str], fate: str, things: str = "files") -> None:
        for message in messages[:_MOST_NAMED]:
            self.emit(Warned(message=message))
        if len(messages) > _MOST_NAMED:
            self.emit(Warned(message=f"In all, {len(messages):,} {things} were {fate}."))


def _some(paths: Sequence[str]) -> str:
    return ", ".join(map(shown, paths[:3])) + (f" and {len(paths) - 3:,} more" if paths[3:] else "")
