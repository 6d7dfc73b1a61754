"""Finds the titles, headers and tables in the rows of a sheet, as people lay them out."""

from collections.abc import Iterable, Iterator, Sequence

from search_agent.adapters.extract.builder import PageBuilder, RowGroup
from search_agent.adapters.extract.rows import (
    Cells,
    Row,
    column_names,
    could_name,
    filled,
    grouped,
    has_a_word_over_digits,
    header_depth,
    is_header,
    names_figures,
)

_TITLE_LINES = 10


def write_grid(rows: Iterable[Row], builder: PageBuilder, *, level: int) -> None:
    """A blank row ends a table only if a title or a new header follows. A title is a heading of `level`."""
    tables: list[tuple[list[Row], list[Row]]] = [([], [])]
    for band in _bands(rows, builder.room):
        body = tables[-1][1]
        titles = _titles(band)
        rest = band[len(titles) :]
        if rest and _is_preamble(body, rest):
            titles = body + titles
            body.clear()
        if not body:
            tables[-1][0].extend(titles)
            body += rest
        elif not rest or _starts_table(rest, body, is_titled=bool(titles)):
            tables.append((titles, rest))
        else:
            body += band
    header: Cells = ()
    for titles, body in tables:
        for title in titles:
            builder.start_row(title.number)
            line = " ".join(dict.fromkeys(filled(title)))
            if body and title is titles[0]:
                builder.heading(line, level)
            else:
                builder.paragraph(line)
        header = _write_table(body, header, builder)


def _write_table(rows: list[Row], earlier: Cells, builder: PageBuilder) -> Cells:
    """Returns its header. Notes that interrupt a table leave it the `earlier` one."""
    if not rows:
        return earlier
    if indent := min(next(index for index, cell in enumerate(row) if cell) for row in rows):
        rows = [row.with_cells(row[indent:]) for row in rows]
    has_header = len(rows) > 1 and (could_name(rows[0]) or has_a_word_over_digits(rows)) and _width(rows) > 1
    head = rows[: header_depth(rows)] if has_header else []
    header = column_names(_spread(head))
    if not head and len(earlier) == _width(rows):
        header = list(earlier)

    def numbered() -> Iterator[Row | RowGroup]:
        for number, row in grouped([row for row in rows[len(head) :] if row not in head]):
            builder.start_row(number)
            yield row

    builder.start_row(head[-1].number if head else None)
    builder.table(header, numbered())
    return header


def _bands(rows: Iterable[Row], max_chars: int) -> Iterator[list[Row]]:
    """Runs of rows between blank ones. It stops a little past what a page can hold."""
    band: list[Row] = []
    for raw in rows:
        row = raw.with_cells(" ".join(cell.split()) for cell in raw)
        while row and not row[-1]:
            row.pop()
        if band and row and row.number > band[-1].number + 1:
            yield band
            band = []
        if row:
            band.append(row)
        if (max_chars := max_chars - sum(map(len, row))) < -10_000:
            break
    if band:
        yield band


def _titles(band: list[Row]) -> list[Row]:
    """The lines above a table: those of one cell, or of two where a wider header follows them."""
    width = _width(band)
    count = next((index for index, row in enumerate(band) if len(set(filled(row))) > 1), len(band))
    for index, row in enumerate(band[count:_TITLE_LINES], count):
        if len(filled(row)) == width >= 3 and could_name(row) and not _is_spanning(band[index - 1], row):
            count = index
        if len(filled(row)) > 2:
            break
    return band[:count]


def _is_spanning(upper: Row, lower: Row) -> bool:
    """Whether its few names stand over several columns each, and not at the left as a note does."""
    return len(upper) > 2 and len(set(filled(upper))) < len(lower)


def _is_preamble(rows: Sequence[Row], following: Sequence[Row]) -> bool:
    """Notes such as "Exported, 2024-01-05" above a wider table."""
    is_narrow = 0 < len(rows) <= _TITLE_LINES and _width(rows) <= 2 < len(filled(following[0]))
    return is_narrow and could_name(following[0]) and not (len(rows) > 1 and is_header(rows[0], rows[1:]))


def _starts_table(rows: Sequence[Row], body: Sequence[Row], *, is_titled: bool) -> bool:
    if len(body) < 2 or rows[0] == body[0] or not could_name(rows[0]) or len(rows) < 2:
        return False
    return names_figures(rows[0], rows[1:21]) or (is_titled and _width(rows) != _width(body))


def _spread(head: Sequence[Row]) -> list[Cells]:
    """A name that was merged over several columns stands only in the first of them."""
    spread: list[Cells] = []
    for row in head[:-1]:
        is_spanning = len(set(filled(row[1:]))) < _width(head) - 1
        # The first column has a name of its own, unless another stands under it.
        first = 0 if row.is_merged and head[-1][0] not in ("", row[0]) else 1
        names: list[str] = []
        for index in range(_width(head)):
            is_inside = index > first and all(upper[index] == upper[index - 1] for upper in spread)
            name = row[index] if index < len(row) else ""
            names.append(name or (names[-1] if is_spanning and is_inside else ""))
        spread.append(names)
    return [*spread, *head[-1:]]


def _width(rows: Sequence[Row]) -> int:
    return max(map(len, rows[:200]), default=0)
