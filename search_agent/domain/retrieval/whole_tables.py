"""A table of a long document as one thing: the words of a question are often spread over its rows."""

from collections.abc import Sequence

from search_agent.domain.sources.passages import Passage, Quote

# Together, about a third of a long prompt.
_CHARS_IN_ALL = 5000
_CHARS_A_TABLE = 3500
_FEWEST_CHAPTERS = 8


def by_table(passages: Sequence[Passage]) -> list[list[int]]:
    """For each table, the places of its passages in the list. A table of contents is left out."""
    tables: dict[tuple[str, int], list[int]] = {}
    for at, passage in enumerate(passages):
        if table := passage.page.table_at(passage.start):
            tables.setdefault((passage.page.key, table.start), []).append(at)
    return [places for places in tables.values() if not _is_contents([passages[at] for at in places])]


def _is_contents(passages: Sequence[Passage]) -> bool:
    """Its rows end in numbers of pages, which never fall."""
    ends = [row.rpartition(" | ")[2] for passage in passages for row in passage.text.split("\n")]
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 4]
    return len(pages) >= max(_FEWEST_CHAPTERS, 0.8 * len(ends)) and pages == sorted(pages)


def table_name(passage: Passage) -> str:
    """Its own heading and caption, by which a question may call it."""
    page = passage.page
    table = page.table_at(passage.start)
    return f"{page.heading_at(passage.start).rpartition(' > ')[2]} {table.caption if table else ''}"


def table_text(passages: Sequence[Passage]) -> str:
    return "\n".join([passages[0].searched_text, *(passage.text for passage in passages[1:])])


def lent_scores(
    tables: Sequence[Sequence[int]], scores: Sequence[float], own: Sequence[float]
) -> list[float]:
    """For each passage: the score of its table, if by its `own` score it is that table's best, or else 0."""
    lent = {max(places, key=own.__getitem__): score for places, score in zip(tables, scores, strict=True)}
    return [lent.get(at, 0.0) for at in range(len(own))]


def whole_rows(passages: Sequence[Passage]) -> dict[int, Sequence[Quote]]:
    """All rows of the first tables, as far as there is room, each by the place of its first passage."""
    rows: dict[int, Sequence[Quote]] = {}
    room = _CHARS_IN_ALL
    for at, *_ in by_table(passages):
        page, language = passages[at].page, passages[at].language
        table = page.table_at(passages[at].start)
        if table and table.end - table.start <= min(room, _CHARS_A_TABLE):
            room -= table.end - table.start
            rows[at] = Quote(page=page, start=table.start, end=table.end, language=language).lines
    return rows
