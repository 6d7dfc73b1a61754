"""CSV and its kin, whose separator is not known and whose quotes may be broken."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.grids import write_grid
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.rows import Row

SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[ \t]*\r?\n', re.IGNORECASE)
# Left by copying a chatbot's table.
FENCE = re.compile(r"^```\w*\r?(?:\n|\Z)", re.MULTILINE)
_SAMPLE_ROWS = 100


def read_delimited(text: str, builder: PageBuilder, *, name: str) -> Metadata:
    text = FENCE.sub("", text)
    declared = _DECLARED.match(text)
    text = text[declared.end() if declared else 0 :].replace("\ufeff", "").rstrip("\x1a")
    separator = declared[1] if declared else max(SEPARATORS, key=lambda one: _evenness(text, one))
    rows = enumerate(delimited_rows(_lines(text), separator), 1)
    write_grid((Row(cells, number) for number, (_, cells) in rows), builder, level=2)
    return Metadata(name)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(io.StringIO(text, newline=None), 1)


def _evenness(text: str, separator: str) -> int:
    """How many rows it cuts into the same number of cells. Decimal commas miss the header, and so lose."""
    rows = islice(delimited_rows(_lines(text[:200_000]), separator), _SAMPLE_ROWS)
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values(), default=0)


def delimited_rows(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """A line with a stray quote is taken as it stands, so that it cannot swallow the lines after it."""
    waiting: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := (waiting.popleft() if waiting else next(lines, None)):
            taken.append(line)
            yield _without_padding(line[1], separator)

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True))
        except StopIteration:
            return
        except csv.Error:
            cells = taken[0][1].split(separator)
            waiting.extendleft(reversed(taken[1:]))
        yield taken[0][0], [cell.strip() for cell in cells]


def _without_padding(line: str, separator: str) -> str:
    """Spaces after a closing quote are an error to a strict reader."""
    return re.sub(rf'(?<!")((?:"")*") +(?={re.escape(separator)}|$)', r"\1", line)
