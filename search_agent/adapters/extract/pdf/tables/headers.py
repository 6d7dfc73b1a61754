"""Gives each column of a printed table one name, from all the lines of the header above it."""

import re
from collections.abc import Sequence
from itertools import combinations, groupby

from search_agent.adapters.extract.pdf.sheets import Rule
from search_agent.adapters.extract.pdf.spans import Line, Span
from search_agent.adapters.extract.pdf.tables.alignment import nearest
from search_agent.adapters.extract.pdf.tables.parts import Column
from search_agent.domain.measures.wording import YEAR, measure_noted
from search_agent.domain.text.detection import detect_language

_LONGEST_NOTE = 200
_DATED = re.compile(r"(?:\w+\.? \d\d?, )?(?:19|20)\d\d(?:\[\w+\])*")


def is_unit_note(text: str) -> bool:
    return len(text) < _LONGEST_NOTE and measure_noted(text, detect_language(text)).is_told


def read_header(
    lines: Sequence[Line], columns: Sequence[Column], rules: Sequence[Rule]
) -> tuple[list[str], list[str]]:
    """The notes that hold for the whole table, such as "(In millions)", and the columns' names."""
    names: list[list[str]] = [[] for _ in columns]
    notes: list[str] = []
    below: list[tuple[Span, range]] = []
    for line in reversed(lines):
        spans = [part for span in line.spans for part in _parted(span, columns, any(names[1:]), rules)]
        if spans[0].left < columns[0].right and spans[0].middle < columns[1].left:
            names[0].insert(0, spans.pop(0).text)
        reaches = [_reach(span, spans, columns, names, rules, below) for span in spans]
        if len(spans) == 1 and _is_for_all(spans[0], reaches[0], columns):
            notes.insert(0, spans[0].text)
            continue
        for span, reach in reversed(list(zip(spans, reaches, strict=True))):
            for index in reach:
                names[index].insert(0, span.text)
        covered = {index for reach in reaches for index in reach}
        below = [*zip(spans, reaches, strict=True), *(one for one in below if covered.isdisjoint(one[1]))]
    corner, *others = (" ".join(parts) for parts in names)
    # A short one, as in "Depth (m)", is the unit of the first column alone.
    asides = [one for one in re.findall(r"\([^()]*\)", corner) if len(one) > 6 or corner.startswith(one)]
    if aside := next(filter(is_unit_note, asides), ""):
        notes, corner = [*notes, aside], corner.replace(aside, "").strip()
    elif len(corner.split()) > 1 and corner[0] != "(" and is_unit_note(corner) and "(" not in corner:
        notes, corner = [*notes, corner], ""
    if corner.endswith(",") and any(YEAR.match(name) for name in others):  # "Year ended June 30,"
        corner, others = "", [f"{corner} {name}" if YEAR.match(name) else name for name in others]
    return notes, [corner, *others]


def _is_for_all(span: Span, reach: range, columns: Sequence[Column]) -> bool:
    is_central = abs(span.middle - (columns[1].left + columns[-1].right) / 2) < 3 * span.size
    is_wide = len(reach) >= len(columns) - 1 or is_central or span.left < columns[1].left - 3 * span.size
    is_aside = span.text[0] + span.text[-1] == "()" or (len(reach) > 1 and not YEAR.search(span.text))
    return is_wide and is_aside and "%" not in span.text and is_unit_note(span.text)


def _parted(span: Span, columns: Sequence[Column], is_upper: bool, rules: Sequence[Rule]) -> list[Span]:
    """The names of narrow columns may stand as close as the words of one name."""
    places = [nearest(columns, Span([word])) for word in span.words]
    cuts = [index for index in range(1, len(places)) if places[index] != places[index - 1]]
    gaps = [span.words[index].left - span.words[index - 1].right for index in cuts]
    if not cuts or min(gaps) < 0.1 * span.size:
        return [span]
    runs = groupby(zip(places, span.words, strict=True), key=lambda pair: pair[0])
    parts = [(columns[place], Span([word for _, word in run], span.notes)) for place, run in runs]
    is_set_apart = min(gaps) > 0.42 * span.size and not span.face.monospaced
    are_aligned = all(
        min(abs(part.right - column.right), abs(part.middle - column.middle)) < 0.8 * span.size
        for column, part in parts
    )
    return [part for _, part in parts] if is_set_apart or (are_aligned and not is_upper) else [span]


def _reach(
    span: Span,
    row: Sequence[Span],
    columns: Sequence[Column],
    names: Sequence[list[str]],
    rules: Sequence[Rule],
    below: Sequence[tuple[Span, range]],
) -> range:
    """The columns that a name stands for. `below` has the nearest names beneath it, with theirs."""
    own = max(1, nearest(columns, span))
    touched = [index for index in range(1, len(columns)) if columns[index].overlap(span.left, span.right) > 0]
    plain = range(touched[0], touched[-1] + 1) if touched else range(own, own + 1)
    if ruled := _ruled(span, row, columns, rules):
        return ruled
    if not below:
        return plain if len(row) == 1 else range(own, own + 1)
    stacked = next((reach for lower, reach in below if _is_stacked(span, lower)), range(0))
    wide = sorted((reach for _, reach in below if len(reach) > 1), key=lambda reach: reach.start)
    if len(row) == 1 and len(wide) > 1 and wide[0].start < own < wide[-1].stop:
        is_central = (
            abs(span.middle - (columns[wide[0][0]].left + columns[wide[-1][-1]].right) / 2) < 4 * span.size
        )
        if is_central or not stacked:
            return range(wide[0].start, wide[-1].stop)
    round_ = _round(span, columns, names)
    is_alone = [other for other in row if nearest(columns, other) in round_] == [span]
    if len(row) > 1 and is_alone and [other.text for other in row].count(span.text) == 1:
        return round_
    if len(stacked) > 1:
        return stacked
    return (
        _over_years(span, row, columns, names)
        or (stacked if len(touched) < 2 else None)
        or _centred(span, row, columns, [index for index in round_ or range(1, len(names)) if names[index]])
        or plain
    )


def _is_stacked(span: Span, lower: Span) -> bool:
    """As two lines of one name are."""
    offsets = (span.middle - lower.middle, span.right - lower.right, span.left - lower.left)
    return min(map(abs, offsets)) < 0.6 * span.size and lower.baseline - span.baseline < 2.2 * span.size


def _ruled(span: Span, row: Sequence[Span], columns: Sequence[Column], rules: Sequence[Rule]) -> range:
    """Those that a line beneath it, and beneath no other name, runs over."""
    for rule in rules:
        if 0 < rule.at - span.baseline < 1.1 * span.size and rule.start < span.middle < rule.end:
            shared = sum(rule.start < other.middle < rule.end for other in row) > 1
            under = [index for index, column in enumerate(columns) if rule.start < column.middle < rule.end]
            is_underlining = rule.end - rule.start < span.right - span.left + 2
            if under and under[0] and not shared and not is_underlining:
                return range(under[0], under[-1] + 1)
    return range(0)


def _round(span: Span, columns: Sequence[Column], names: Sequence[list[str]]) -> range:
    """Where the lowest names come again, as in "2023, 2022, 2023, 2022", the round that it stands over."""
    lowest = ["".join(parts[-1:]) for parts in names]
    for first in range(1, len(columns) - 1):
        pair = lowest[first : first + 2]
        starts = [index for index in range(first, len(lowest)) if lowest[index : index + 2] == pair]
        if all(pair) and pair[0] != pair[1] and len(starts) > 1:
            ends = [*starts[1:], min(len(lowest), starts[-1] + starts[1] - first)]
            rounds = map(range, starts, ends)
            return next((one for one in rounds if nearest(columns, span) in one), range(0))
    return range(0)


def _over_years(
    span: Span, row: Sequence[Span], columns: Sequence[Column], names: Sequence[list[str]]
) -> range:
    """A run of years shares the one name above it, wherever that is placed."""
    first = last = nearest(columns, span)
    is_year = [bool(index and parts and _DATED.fullmatch(parts[0])) for index, parts in enumerate(names)]
    if not is_year[first]:
        return range(0)
    while is_year[first - 1]:
        first -= 1
    while last + 1 < len(names) and is_year[last + 1]:
        last += 1
    is_alone = sum(first <= nearest(columns, other) <= last for other in row) == 1
    is_central = abs(span.middle - (columns[first].left + columns[last].right) / 2) < 2 * span.size
    return range(first, last + 1) if is_alone and (is_central or len(span.words) > 1) else range(0)


def _centred(span: Span, row: Sequence[Span], columns: Sequence[Column], among: Sequence[int]) -> range:
    """The widest run of columns that it is the middle of, short of those that other names are nearer to."""
    free = [
        index
        for index, column in enumerate(columns)
        if index in among
        and all(column.overlap(other.left, other.right) < 0 for other in row if other is not span)
        if all(
            abs(column.middle - span.middle) < abs(column.middle - other.middle) + 4 * span.size
            for other in row
        )
    ]
    runs = [
        range(first, last + 1)
        for first, last in combinations(free, 2)
        if free.index(last) - free.index(first) == last - first
        if abs(span.middle - (columns[first].left + columns[last].right) / 2) < 1.5 * span.size
    ]
    return max(runs, key=len, default=range(0))
