"""Turns files into everything that the index keeps of them."""

import re
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from search_agent.adapters.extract.formats import FORMATS_BY_SUFFIX, extract_page
from search_agent.adapters.extract.lines import ends_sentence
from search_agent.adapters.search.docs.files import reason
from search_agent.adapters.system.processes import ProcessPool
from search_agent.adapters.system.threads import usable_cores
from search_agent.config.settings import Settings
from search_agent.domain.queries.records import is_data
from search_agent.domain.sources.pages import Page
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.terms import terms
from search_agent.ports.errors import PageUnreadable

DATA_TERM = "#data"
"""Among the title's terms of a file that is tables and little else. No word gives this term."""

_MOST_WORKERS = 8
# Starting a worker takes about as long as reading this many web pages.
_FILES_A_WORKER = 20
_READ_AHEAD = 64
_LONGEST_SECONDS = 600
_LARGEST_FILE_MB = 200
_SHEET_CHARS = 30_000_000
_CHAPTER_NUMBER = re.compile(r"^(?:\d{1,3}\.)+ ")
_CHUNK_CHARS = 900
_EMBEDDED_DATA_CHARS = 20_000
_BREAKS = ("\n", ". ", "。", " ")
_LISTING_LINES = 40
_LISTING_PROSE_SHARE = 0.15


class Chunk(NamedTuple):
    """`heading` and `body` are search terms with spaces between them."""

    start: int
    end: int
    heading: str
    body: str


class IndexEntry(NamedTuple):
    page: Page
    language: str
    title_terms: str
    chunks: list[Chunk]
    is_listing: bool
    work: str
    """What a source file and the page that was rendered from it have in common."""

    @property
    def chars_to_embed(self) -> int:
        """None of a long spreadsheet, whose rows are found by their values and all mean much the same."""
        is_long_data = len(self.page.text) > _EMBEDDED_DATA_CHARS and is_data(self.page)
        return 0 if is_long_data else len(self.page.text)


class Unreadable(NamedTuple):
    reason: str
    lasting: bool
    """Whether the content is at fault, so that only a change to the file calls for another try."""


def read_files(
    paths: Sequence[str], now: datetime, max_chars: int
) -> Generator[IndexEntry | Unreadable, None, None]:
    """In order, and on several cores if they are many. Closing the generator ends the workers."""
    works = (partial(read_file, Path(path), now, max_chars) for path in paths)
    size = min(usable_cores(), _MOST_WORKERS, len(paths) // _FILES_A_WORKER)
    if size < 2:
        yield from (work() for work in works)
        return
    with closing(ProcessPool(size, longest_seconds=_LONGEST_SECONDS)) as pool:
        futures = map(pool.submit, works)
        pending = deque(islice(futures, _READ_AHEAD))
        while pending:
            pending.extend(islice(futures, 1))
            try:
                yield pending.popleft().result()
            except PageUnreadable as error:
                yield Unreadable(str(error), lasting=False)


def read_file(path: Path, now: datetime, max_chars: int) -> IndexEntry | Unreadable:
    try:
        if path.stat().st_size > _LARGEST_FILE_MB * 1_000_000:
            return Unreadable(f"it is larger than {_LARGEST_FILE_MB} MB", lasting=True)
        page = extract_page(
            path.read_bytes(),
            url=path.as_uri(),
            content_type=None,
            fetched_at=now,
            max_chars=chars_kept(path, max_chars),
        )
    except OSError as error:
        return Unreadable(reason(error), lasting=False)
    except PageUnreadable as error:
        return Unreadable(str(error), lasting=True)
    language = detect_language(page.text)
    name = path.name.partition(".")[0]
    title_terms = " ".join(dict.fromkeys(_term_line(f"{page.title}\n{name}", language).split()))
    title_terms += f" {DATA_TERM}" if is_data(page) else ""
    work = "/".join(_term_line(part, "en") for part in (name, _CHAPTER_NUMBER.sub("", page.title)))
    return IndexEntry(page, language, title_terms, _chunks(page, language), _is_listing(page), work)


def chars_kept(path: str | Path, max_chars: int) -> int:
    """A sum needs every row, so a spreadsheet may be longer, unless the limit was lowered."""
    is_sheet = FORMATS_BY_SUFFIX.get(Path(path).suffix.lower()) in ("csv", "xlsx", "xls", "ods")
    is_usual = max_chars >= Settings.model_fields["extract_max_chars"].default
    return max(max_chars, _SHEET_CHARS) if is_sheet and is_usual else max_chars


def _is_listing(page: Page) -> bool:
    """An index or a table of contents names every subject and has hardly a sentence on any."""
    lines = page.text.split("\n")
    telling = sum(len(line) for line in lines if ends_sentence(line))
    telling += sum(table.end - table.start for table in page.tables if table.header)
    return len(lines) >= _LISTING_LINES and telling < _LISTING_PROSE_SHARE * len(page.text)


def _chunks(page: Page, language: str) -> list[Chunk]:
    """The stretches that are ranked, to find a long page by its best part. None crosses a heading."""
    edges = sorted({0, len(page.text), *(heading.start for heading in page.headings)})
    return [
        Chunk(start, end, _term_line(page.context_at(start, with_note=False), language), body)
        for section in pairwise(edges)
        for start, end in _spans(page.text, *section)
        if (body := _term_line(page.text[start:end], language))
    ]


def _term_line(text: str, language: str) -> str:
    return " ".join(terms(text, language))


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > _CHUNK_CHARS:
        # The last two chunks share what is left, so that neither is a scrap.
        limit = start + min(_CHUNK_CHARS, (end - start) * 2 // 3)
        earliest = (start + limit) // 2
        breaks = (at + len(mark) for mark in _BREAKS if (at := text.rfind(mark, earliest, limit)) >= 0)
        stop = next(breaks, limit)
        yield start, stop
        start = stop
    yield start, end
