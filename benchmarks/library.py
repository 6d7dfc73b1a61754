"""Python's documentation as a small web, with a full-text search over it."""

import re
import sqlite3
import tempfile
import zlib
from functools import lru_cache
from pathlib import Path

import lxml.html

from benchmarks.facts import vault, vaults_in

DOCS = Path("/usr/share/doc/python3.11/html")
HOSTS = [f"127.0.0.{number}" for number in range(1, 17)]

_HITS = 10
# gpt-researcher takes a longer snippet for the page itself, and reads nothing.
_SNIPPET_CHARS = 95
_SMALL_WORDS = {"a", "by", "does", "how", "if", "in", "is", "of", "the", "to", "what", "which", "who", "with"}


class Library:
    def __init__(self, port: int) -> None:
        self._port = port
        path = Path(tempfile.gettempdir()) / "search-agent-benchmark-index.sqlite"
        if not path.exists():
            _index(path)
        self._index = sqlite3.connect(":memory:")
        sqlite3.connect(path).backup(self._index)
        self.search = lru_cache(1000)(self._search)

    def _search(self, query: str) -> list[dict[str, str]]:
        """Each page by its best paragraph."""
        hits = {f"vault/{n}.html": (f"Vault {n}", _vault_text(n)) for n in vaults_in(query)}
        words = " OR ".join(
            f'"{word}"' for word in re.findall(r"\w+", query.lower()) if word not in _SMALL_WORDS
        )
        found = "SELECT path, title, text FROM paragraphs WHERE paragraphs MATCH ? ORDER BY rank LIMIT 60"
        for path, title, text in self._index.execute(found, (words or '""',)):
            hits.setdefault(path, (title, text))
        return [
            {"url": self._address(path), "title": title, "content": text[:_SNIPPET_CHARS]}
            for path, (title, text) in list(hits.items())[:_HITS]
        ]

    def paragraphs(self) -> list[str]:
        return [text for (text,) in self._index.execute("SELECT text FROM paragraphs")]

    def page(self, path: str) -> bytes | None:
        if own := re.fullmatch(r"vault/(\d+)\.html", path):
            return (
                f"<title>Vault {own[1]}</title><article><p>{_vault_text(int(own[1]))}</p></article>".encode()
            )
        file = (DOCS / path).resolve()
        return file.read_bytes() if file.is_relative_to(DOCS.resolve()) and file.is_file() else None

    def _address(self, path: str) -> str:
        return f"http://{HOSTS[zlib.crc32(path.encode()) % len(HOSTS)]}:{self._port}/{path}"


def _vault_text(number: int) -> str:
    more = "The door is opened on weekdays, and each visit is written down by the keeper of the building. "
    return f"The access code of {vault(number).words}. {more * 3}"


def _index(path: Path) -> None:
    if not DOCS.is_dir():
        raise SystemExit("The benchmarks need Debian's python3.11-doc.")
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with sqlite3.connect(draft) as index:
        index.execute(
            "CREATE VIRTUAL TABLE paragraphs USING fts5(path UNINDEXED, title, text, tokenize=porter)"
        )
        for file in sorted(DOCS.rglob("*.html")):
            tree = lxml.html.parse(file)
            texts = (" ".join(one.text_content().split()) for one in tree.iterfind(".//*[@role='main']//p"))
            name, title = str(file.relative_to(DOCS)), (tree.findtext(".//title") or "").rpartition(" — ")[0]
            index.executemany(
                "INSERT INTO paragraphs VALUES (?, ?, ?)", ((name, title, text) for text in texts)
            )
    draft.rename(path)
