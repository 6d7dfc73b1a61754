"""The tables of the index, and every statement that reads or writes them."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from importlib.metadata import distributions
from typing import NamedTuple

from search_agent.adapters.extract.formats import EXTRACTOR_VERSION
from search_agent.adapters.search.docs.entries import IndexEntry, Unreadable
from search_agent.domain.retrieval.search import Hit
from search_agent.domain.sources.pages import Page
from search_agent.version import __version__

DAMAGE = (sqlite3.DatabaseError, ValueError)
"""What the use of a damaged index raises."""

_REVISION = 3
"""Raise this when the same page would give other chunks or terms."""

# A chunk's rowid holds its file's id and its own offset, so a file's chunks are one range of rows.
_OFFSET_BITS = 32
_SCHEMA = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, stamp TEXT NOT NULL, problem TEXT, is_cut INTEGER,
    url TEXT UNIQUE, title TEXT, published TEXT, kind TEXT, language TEXT, is_listing INTEGER, work TEXT,
    chars INTEGER, embedded_by TEXT
);
CREATE INDEX files_by_language ON files (language);
CREATE TABLE built (done INTEGER PRIMARY KEY);
CREATE TABLE pages (id INTEGER PRIMARY KEY, layout TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE vectors (id INTEGER PRIMARY KEY, keys BLOB, starts BLOB, vectors BLOB);
CREATE VIRTUAL TABLE chunks USING fts5 (
    length UNINDEXED, title, heading, body, tokenize = "ascii tokenchars '._,+#'"
);
"""
_EMBEDDED = "FROM files JOIN vectors USING (id) WHERE embedded_by = ? AND length(keys)"
_COLUMN_WEIGHTS = "0, 1.5, 2, 1"
_STEMMERS = [one.version for name in ("pystemmer", "snowballstemmer") for one in distributions(name=name)]
_RECIPE = f"{_SCHEMA}{_REVISION} {EXTRACTOR_VERSION} {__version__} {_STEMMERS[:1]}"
_VERSION = zlib.crc32(_RECIPE.encode()) % 2**31


class ChunkMatch(NamedTuple):
    file: int
    start: int
    score: float


class FileTraits(NamedTuple):
    kind: str
    is_listing: bool
    work: str


class Unembedded(NamedTuple):
    url: str
    stamp: str
    chars: int


class FileVectors(NamedTuple):
    """For the passages of a file, one after another: a hash of the text, the offset, and the vector."""

    keys: bytes
    starts: bytes
    vectors: bytes


class Index:
    """The caller begins and commits the transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def is_current(self) -> bool:
        return bool(self._db.execute("PRAGMA user_version").fetchone()[0] == _VERSION)

    def create(self) -> None:
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {_VERSION}; COMMIT;")

    def is_built(self) -> bool:
        """False until the first update has ended: a search of half the files could wrongly find nothing."""
        return self.is_current() and self._db.execute("SELECT done FROM built").fetchone() is not None

    def mark_built(self) -> None:
        self._db.execute("INSERT OR IGNORE INTO built VALUES (1)")

    def stamps(self) -> dict[str, str]:
        return {os.fsdecode(path): stamp for path, stamp in self._db.execute("SELECT path, stamp FROM files")}

    def problems(self) -> dict[str, str]:
        rows = self._db.execute("SELECT path, problem FROM files WHERE url IS NULL")
        return {os.fsdecode(path): problem for path, problem in rows}

    def unread_parts(self) -> list[tuple[str, str]]:
        """Of the files that were read: the path, and a part with its problem."""
        rows = self._db.execute(
            "SELECT path, problem FROM files WHERE problem IS NOT NULL AND url IS NOT NULL"
        )
        return [(os.fsdecode(path), part) for path, parts in rows for part in parts.split("\n")]

    def cut_files(self) -> list[str]:
        return [os.fsdecode(path) for (path,) in self._db.execute("SELECT path FROM files WHERE is_cut")]

    def languages(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT language FROM files WHERE language IS NOT NULL")
        return [language for (language,) in rows]

    def remove(self, path: str) -> None:
        for (file,) in self._db.execute(
            "SELECT id FROM files WHERE path = ?", [os.fsencode(path)]
        ).fetchall():
            rows = [file << _OFFSET_BITS, (file + 1) << _OFFSET_BITS]
            self._db.execute("DELETE FROM chunks WHERE rowid >= ? AND rowid < ?", rows)
            self._db.execute("DELETE FROM pages WHERE id = ?", [file])
            self._db.execute("DELETE FROM vectors WHERE id = ?", [file])
            self._db.execute("DELETE FROM files WHERE id = ?", [file])

    def put(self, path: str, stamp: str, entry: IndexEntry | Unreadable) -> None:
        self.remove(path)
        if isinstance(entry, Unreadable):
            values = [os.fsencode(path), stamp if entry.lasting else "", entry.reason]
            self._db.execute("INSERT INTO files (path, stamp, problem) VALUES (?, ?, ?)", values)
        else:
            self._add(path, stamp, entry)
            if parts := "\n".join(entry.page.unread):
                self._db.execute("UPDATE files SET problem = ? WHERE path = ?", [parts, os.fsencode(path)])

    def _add(self, path: str, stamp: str, entry: IndexEntry) -> None:
        page = entry.page
        published = page.published.isoformat() if page.published else None
        file = self._db.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            [
                *(os.fsencode(path), stamp, page.is_cut, page.url, page.title, published, page.kind),
                *(entry.language, entry.is_listing, entry.work, entry.chars_to_embed),
            ],
        ).lastrowid
        assert file is not None
        layout = page.model_dump_json(exclude={"text"})
        self._db.execute("INSERT INTO pages VALUES (?, ?, ?)", [file, layout, page.text])
        self._db.executemany(
            "INSERT INTO chunks (rowid, length, title, heading, body) VALUES (?, ?, ?, ?, ?)",
            (
                (file << _OFFSET_BITS | start, end - start, entry.title_terms, heading, body)
                for start, end, heading, body in entry.chunks
            ),
        )

    def page(self, url: str) -> Page | None:
        query = "SELECT layout, text FROM files JOIN pages USING (id) WHERE url = ?"
        row = self._db.execute(query, [url]).fetchone()
        return Page.model_validate({**json.loads(row[0]), "text": row[1]}) if row else None

    def matches(self, phrases: Iterable[str], limit: int) -> list[ChunkMatch]:
        """The best chunks that hold any of the phrases, by BM25. A phrase is terms with spaces between."""
        expression = " OR ".join(map(_quoted, phrases))
        rows = self._db.execute(
            f"SELECT rowid, -bm25(chunks, {_COLUMN_WEIGHTS}) AS score FROM chunks WHERE chunks MATCH ?"
            " ORDER BY score DESC LIMIT ?",
            [expression, limit],
        )
        return [
            ChunkMatch(rowid >> _OFFSET_BITS, rowid % (1 << _OFFSET_BITS), score) for rowid, score in rows
        ]

    def holds(self, term: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM chunks WHERE chunks MATCH ?", [_quoted(term)]).fetchone())

    def readable_files(self) -> int:
        return int(self._row("SELECT count(url) FROM files")[0])

    def unembedded(self, model: str, limit: int = -1) -> list[Unembedded]:
        """The smallest first."""
        query = "SELECT url, stamp, chars FROM files WHERE chars AND embedded_by IS NOT ?"
        return [
            Unembedded(*row) for row in self._db.execute(f"{query} ORDER BY chars LIMIT ?", [model, limit])
        ]

    def put_vectors(self, file: Unembedded, model: str, vectors: FileVectors) -> None:
        """Nothing is kept of a file that has changed meanwhile."""
        same, known = "WHERE url = ? AND stamp = ?", [file.url, file.stamp]
        self._db.execute(f"UPDATE files SET embedded_by = ? {same}", [model, *known])
        self._db.execute(f"REPLACE INTO vectors SELECT id, ?, ?, ? FROM files {same}", [*vectors, *known])

    def vectors(self, model: str) -> Iterator[tuple[int, bytes, bytes]]:
        """Each file's id, offsets and vectors."""
        return self._db.execute(f"SELECT id, starts, vectors {_EMBEDDED}", [model])

    def vectors_of(self, url: str, model: str) -> FileVectors | None:
        row = self._db.execute(
            f"SELECT keys, starts, vectors {_EMBEDDED} AND url = ?", [model, url]
        ).fetchone()
        return row and FileVectors(*row)

    def chunk_around(self, place: ChunkMatch) -> ChunkMatch | None:
        first = place.file << _OFFSET_BITS
        query = "SELECT rowid FROM chunks WHERE rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT 1"
        row = self._db.execute(query, [first, first | place.start]).fetchone()
        return row and place._replace(start=row[0] - first)

    def texts(self, matches: Sequence[ChunkMatch]) -> list[str]:
        text_of = cache(lambda file: self._row("SELECT text FROM pages WHERE id = ?", file)[0])
        return [
            text_of(one.file)[one.start : one.start + self._of_chunk("length", one)[0]] for one in matches
        ]

    def traits(self, file: int) -> FileTraits:
        return FileTraits(*self._row("SELECT kind, is_listing, work FROM files WHERE id = ?", file))

    def terms(self, match: ChunkMatch) -> list[str]:
        return str(self._of_chunk("body", match)[0]).split()

    def labelled_terms(self, match: ChunkMatch) -> set[str]:
        return set(" ".join(self._of_chunk("title, heading, body", match)).split())

    def hit(self, match: ChunkMatch) -> Hit:
        (length,) = self._of_chunk("length", match)
        url, title, published, snippet = self._row(
            "SELECT url, title, published, substr(text, ?, ?) FROM files JOIN pages USING (id) WHERE id = ?",
            *(match.start + 1, length, match.file),
        )
        day = date.fromisoformat(published) if published else None
        return Hit(url=url, title=title, snippet=" ".join(snippet.split()), published=day)

    def _of_chunk(self, columns: str, match: ChunkMatch) -> sqlite3.Row:
        rowid = match.file << _OFFSET_BITS | match.start
        return self._row(f"SELECT {columns} FROM chunks WHERE rowid = ?", rowid)

    def _row(self, query: str, *values: int) -> sqlite3.Row:
        row: sqlite3.Row | None = self._db.execute(query, values).fetchone()
        if row is None:
            raise ValueError("the index lacks a row that it refers to")
        return row


def _quoted(phrase: str) -> str:
    return '"{}"'.format(phrase.replace('"', '""'))
