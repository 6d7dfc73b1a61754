"""Which files the user's paths hold, and whether they have changed."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from search_agent.adapters.extract.formats import FORMAT_LABELS, FORMATS_BY_SUFFIX
from search_agent.adapters.extract.lines import clean_line
from search_agent.ports.errors import InvalidInput

_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__", "__MACOSX"})
# A user expects these to be searched, so leaving them out is worth a word.
_OFFICE_SUFFIXES = frozenset({".doc", ".ppt", ".odp", ".xlsb", ".msg", ".pst", ".pages", ".numbers"})


@dataclass
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)
    """For each file's path, a value that changes whenever the file does."""
    problems: dict[str, str] = field(default_factory=dict)
    office_files: list[str] = field(default_factory=list)
    pictures: set[str] = field(default_factory=set)
    """Those of `stamps` that were not named outright, and so may be mere photographs."""


def resolve_roots(paths: Iterable[str | os.PathLike[str]]) -> tuple[Path, ...]:
    """Each place once and in a fixed order, however it was spelled."""
    roots = sorted(set(map(_resolved, paths)))
    if not roots:
        raise InvalidInput("--docs needs a folder or a file.")
    return tuple(roots)


def list_files(roots: Sequence[Path]) -> Listing:
    """A file that is named outright counts whatever its suffix. No link is followed out of `roots`."""
    listing = Listing()
    for root in map(_resolved, roots):
        try:
            found = _Walk(root, roots, listing).stamps if root.is_dir() else {str(root): _stamp(root.stat())}
        except OSError as error:
            raise InvalidInput(f"--docs {shown(root)} cannot be read: {reason(error)}.") from error
        if not found:
            why = next((f" ({shown(path)}: {why})" for path, why in listing.problems.items()), "")
            raise InvalidInput(f"--docs {shown(root)} holds no {FORMAT_LABELS} file{why}.")
        listing.stamps |= found
    return listing


def shown(path: str | os.PathLike[str]) -> str:
    return clean_line(os.fspath(path))


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _resolved(path: str | os.PathLike[str]) -> Path:
    if not os.fspath(path):
        raise InvalidInput("--docs needs a folder or a file.")
    try:
        root = Path(path).expanduser().resolve(strict=True)
    except FileNotFoundError as error:
        raise InvalidInput(f"--docs {shown(path)} does not exist.") from error
    except (OSError, RuntimeError, ValueError) as error:
        raise InvalidInput(f"--docs {shown(path)} cannot be read: {clean_line(str(error))}.") from error
    if not (root.is_dir() or root.is_file()):
        raise InvalidInput(f"--docs {shown(path)} is neither a folder nor a regular file.")
    return root


def _stamp(status: os.stat_result) -> str:
    # Copying tools restore the modification time, but not the change time, which Windows lacks.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class _Walk:
    """Works on strings, since making a `Path` of each file would cost more than the walk itself."""

    def __init__(self, root: Path, roots: Sequence[Path], listing: Listing) -> None:
        self.stamps: dict[str, str] = {}
        self._roots = roots
        self._listing = listing
        self._pending = _entries(str(root))
        while self._pending:
            entry = self._pending.pop()
            try:
                self._visit(entry)
            except OSError as error:
                if _suffix(entry) in FORMATS_BY_SUFFIX or not entry.is_symlink():
                    listing.problems[entry.path] = reason(error)

    def _visit(self, entry: os.DirEntry[str]) -> None:
        if entry.is_dir():
            # Comparing with the real path also tells a junction on Windows.
            if entry.name not in _SKIPPED_FOLDERS and self._target(entry) == entry.path:
                self._pending += _entries(entry.path)
        elif (suffix := _suffix(entry)) in FORMATS_BY_SUFFIX:
            status = entry.stat()
            if entry.is_file() and (path := self._target(entry) if entry.is_symlink() else entry.path):
                self.stamps[path] = _stamp(status)
                if FORMATS_BY_SUFFIX[suffix] == "picture" and Path(path) not in self._roots:
                    self._listing.pictures.add(path)
        elif suffix in _OFFICE_SUFFIXES:
            self._listing.office_files.append(entry.path)

    def _target(self, entry: os.DirEntry[str]) -> str | None:
        target = os.path.realpath(entry.path)
        if target == entry.path or any(map(Path(target).is_relative_to, self._roots)):
            return target
        self._listing.problems[entry.path] = f"it links to {shown(target)}, which needs a --docs of its own"
        return None


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [entry for entry in entries if not entry.name.startswith((".", "~$"))]


def _suffix(entry: os.DirEntry[str]) -> str:
    return entry.name[entry.name.rfind(".") :].lower()
