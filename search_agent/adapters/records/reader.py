"""The records of a file that may be JSON, JSON Lines, a table or a workbook."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from search_agent.adapters.extract.decoding import charset_of
from search_agent.adapters.extract.rows import Row
from search_agent.adapters.extract.text.delimited import FENCE, SEPARATORS, delimited_rows
from search_agent.domain.text.inert import encodable, one_line
from search_agent.ports.errors import InvalidInput, PageUnreadable


def column_key(name: str) -> str:
    """`Case ID`, `case-id` and `case_id` are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip("\ufeff").strip().casefold())


@dataclass(frozen=True)
class Record:
    """`fields` are under their `column_key`. A record that cannot be read has a `problem`."""

    line: int
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def first(self, names: Iterable[str]) -> Any:
        """The value in the first of these columns that is filled, or None."""
        values = (self.fields.get(column_key(name)) for name in names)
        return next((value for value in values if value is not None and value != ""), None)


_LARGEST_MB = 1000
_OPENING_CHARS = 65_536
_HEADER_WITHIN_LINES = 50
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b", b"%PDF")


def read_records(path: Path, key_columns: Collection[str], *, listing: str = "") -> Iterator[Record]:
    """A table's header is the row that names one of `key_columns`. Only a JSON list is read whole.

    With `listing`, a .txt file that has no header is a list of that column's values, one a line.

    Raises `InvalidInput` for a file that cannot be read at all; a bad line is a record with a `problem`.
    """
    if path.suffix.lower() in _WORKBOOKS:
        yield from _sheet_records(path, key_columns)
        return
    with open_text(path) as file:
        opening = file.read(_OPENING_CHARS).lstrip()
        file.seek(0)
        if opening.startswith("[") and opening[1:].lstrip().startswith("{") and _is_one_value(file):
            items = parse_document(file.read(), path)
            yield from (json_record(number, item) for number, item in enumerate(items, 1))
        elif opening.startswith("{") or path.suffix.lower() in _JSON_SUFFIXES or _has_objects(opening):
            yield from _json_lines(_unfenced(file))
        elif listing and path.suffix.lower() == ".txt" and not _find_header(opening.split("\n"), key_columns):
            yield from (Record(n, {listing: line.strip()}) for n, line in enumerate(file, 1) if line.strip())
        elif opening:
            yield from _table_records(_unfenced(file), key_columns, path.name)


def _content_of(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InvalidInput(f"{path} is not a file.")
        if path.stat().st_size > _LARGEST_MB * 1_000_000:
            raise InvalidInput(f"{path} is larger than {_LARGEST_MB:,} MB; split it.")
        return path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    if (content := _content_of(path)).startswith(_NOT_TEXT):
        raise InvalidInput(f"{path.name} is not a text file; save it as CSV or JSON Lines.")
    charset = charset_of(content)
    del content  # A batch is read line by line, for hours.
    with path.open(encoding=charset, errors="replace") as file:
        yield file


def parse_document(text: str, path: Path) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{path.name} is not valid JSON: {error}.") from None


def json_record(line: int, value: Any) -> Record:
    if not isinstance(value, dict):
        return Record(line, problem="it is not a JSON object")
    return Record(line, {column_key(name): _encodable(item) for name, item in value.items()})


def _encodable(value: Any) -> Any:
    """JSON can spell half of a surrogate pair, which nothing can then write."""
    if isinstance(value, list):
        return [_encodable(item) if isinstance(item, str) else item for item in value]
    return encodable(value) if isinstance(value, str) else value


def _unfenced(lines: Iterable[str]) -> Iterator[str]:
    """A file that was pasted from a chat keeps its Markdown fence. Later ones belong to a cell."""
    is_fenced = False
    for number, line in enumerate(lines):
        is_fence = bool(FENCE.fullmatch(line))
        is_fenced = is_fenced or (is_fence and number == 0)
        yield "\n" if is_fenced and is_fence else line


def _json_lines(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        # Files that were joined keep their byte order marks.
        if text := line.strip().strip("\ufeff\x1a"):
            try:
                yield json_record(number, json.loads(text, strict=False))
            except (ValueError, RecursionError) as error:
                yield Record(number, problem=f"it is not valid JSON ({getattr(error, 'msg', 'too large')})")


def _is_one_value(file: TextIO) -> bool:
    """Whether a file that opens with a list is that list, and not JSON Lines with a bad first line."""
    lines = [text for line in islice(file, 2) if (text := line.strip())]
    file.seek(0)
    return len(lines) < 2 or not lines[0].endswith("}]")


def _has_objects(opening: str) -> bool:
    lines = opening.splitlines()[:10]
    return 2 * sum(line.startswith('{"') for line in lines) >= max(len(lines), 1)


def _sheet_records(path: Path, key_columns: Collection[str]) -> Iterator[Record]:
    """Those of the one sheet that has a key column. A record's line is its row."""
    from search_agent.adapters.extract.formats import parsing
    from search_agent.adapters.extract.sheets.book import rows_by_sheet

    try:
        with parsing():
            sheets = rows_by_sheet(_content_of(path))
    except PageUnreadable as error:
        raise InvalidInput(f"{path.name} cannot be read: {error}.") from None
    texts = {name: list(_as_lines(rows)) for name, rows in sheets.items()}
    fitting = [name for name, lines in texts.items() if _find_header(lines, key_columns)]
    if len(fitting) > 1:
        raise InvalidInput(
            f"{path.name} has questions on the sheets {one_line(' and '.join(fitting))}; keep one."
        )
    yield from _table_records(iter(texts[fitting[0]] if fitting else ()), key_columns, path.name)


def _as_lines(rows: Iterable[Row]) -> Iterator[str]:
    """As a CSV file with a line for each row, so that both are read by the same rules."""
    last = 0
    for row in rows:
        yield from ["\n"] * (row.number - last - 1)
        yield ",".join('"{}"'.format(cell.replace('"', '""')) for cell in row) + "\n"
        last = row.number


def _table_records(lines: Iterator[str], key_columns: Collection[str], name: str) -> Iterator[Record]:
    opening = list(islice(lines, _HEADER_WITHIN_LINES))
    if not (found := _find_header(opening, key_columns)):
        raise InvalidInput(f"{name} has no header with a column named {' or '.join(key_columns)}.")
    header_line, separator, header = found
    if twice := {key for key in map(column_key, key_columns) if header.count(key) > 1}:
        raise InvalidInput(f"{name} has two columns named {min(twice)}; rename one.")
    below = enumerate(chain(opening[header_line:], lines), header_line + 1)
    for line, cells in delimited_rows(below, separator):
        if not any(cells) or [column_key(cell) for cell in cells] == header:
            continue
        if len(header) == 1:
            # A list of questions is typed without quotes, whatever commas they have.
            cells = [f"{separator} ".join(filter(None, cells))]
        fields = dict(zip(header, cells, strict=False))
        problem = f"it has more cells than the header; put text with {separator!r} in double quotes"
        yield Record(line, fields, problem if any(cells[len(header) :]) else None)


def _find_header(lines: list[str], key_columns: Collection[str]) -> tuple[int, str, list[str]] | None:
    """Of the rows that name a key column, the first of the widest: a title may be such a name too."""
    keys = set(map(column_key, key_columns))
    headers = [
        (line, separator, header)
        for line, text in enumerate(lines[:_HEADER_WITHIN_LINES], 1)
        for separator in SEPARATORS
        for _, cells in delimited_rows(iter([(line, text)]), separator)
        if keys.intersection(header := [column_key(cell) for cell in cells])
    ]
    return max(headers, key=lambda found: min(2, sum(map(bool, found[2]))), default=None)
