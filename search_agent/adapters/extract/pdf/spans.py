"""Joins words into spans, which no wide gap parts, and spans into the lines of a page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, zip_longest

from search_agent.adapters.extract.lines import SUPERSCRIPTS
from search_agent.adapters.extract.pdf.sheets import Face, Word
from search_agent.adapters.extract.unwrap import is_unspaced

_SIGNS = "$€£¥₹₽"
_NUMBER = rf"[-−–+(~<>≤≥±]{{0,2}}(?:[A-Z]{{0,2}}[{_SIGNS}] ?)?[-−–(]? ?[.,]?\d(?:[\d.,'’]| \d{{3}})*"
FIGURE = re.compile(
    rf"(?:{_NUMBER} ?\)?(?: ?(?:[%x×¢{_SIGNS}]|[a-zA-Z]{{1,3}}\b))? ?\)?|[{_SIGNS}]? ?[-–—−]{{1,2}} ?%?)"
    r"(?: ?(?:\[\w{1,3}\]|[*†‡]+))*"
)
"""A cell's number with its signs and marks, or the dash that stands for none."""
MARK = re.compile(r"[•◦▪‣●○■□☐☑☒·\ue000-\uf8ff*†‡–—-]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\[\w{1,3}\]")
"""What opens an item of a list, or a footnote."""

_SIGN = re.compile(rf"\(?[A-Z]{{0,2}}[{_SIGNS}]")
_FIGURES = re.compile(rf"(?=.*\d)(?:[\d\W]|(?<=\d)[a-zA-Z]\b){{5,}}+|[+{_SIGNS}-] ?\d[\d.,]* \w+")
"""Such as a range, a mean with its error, or an amount with its scale."""
_SECTION = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?")
_ORNAMENTS = frozenset("¹²³•●▪·\uf0b7")
"""They are often set larger than their line."""
_CLOSING = re.compile(r"[)%]{1,2}")
_LOOSE_SIGN = re.compile(rf"(?<=[{_SIGNS}(]) (?=[\d(—–.-])|(?<=[\d)—]) (?=\)|%)")
_RAISED_MARKS = re.compile(r"(?:\(\w{1,2}\),?)+|\d{1,3}(?:,\d{1,3})+|[a-z](?:,[a-z])*")
_EXPONENT = re.compile(r"[-−–+]?\d{1,3}")
_BEARS_A_POWER = re.compile(r"(?:[×x*·] ?10|(?:^|[\d /])(?:[kcmdµμ]?m|ft|mi|yd|км|[см]?м))$")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Span:
    """Words on one baseline, from left to right: a line of a paragraph, or of a table's cell."""

    stands_alone = False

    def __init__(self, words: list[Word], notes: frozenset[str] = frozenset()) -> None:
        """`notes` are the marks of the page's footnotes, which tell a mark from an exponent."""
        self.words, self.notes = words, notes
        main = words[0]
        for word in words:
            if word.text in _ORNAMENTS:
                continue
            if (
                main.text in _ORNAMENTS
                or word.size > 1.1 * main.size
                or (len(word.text) > len(main.text) and word.size > 0.9 * main.size)
            ):
                main = word
        self.left, self.right = words[0].left, words[-1].right
        self.baseline, self.size = main.baseline, main.size

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @cached_property
    def text(self) -> str:
        words = self.words
        if not words[0].text.isascii() and _RIGHT_TO_LEFT.search(words[0].text + words[-1].text):
            return " ".join(word.text for word in _from_the_right(words))
        text = raised = ""
        for before, word in pairwise([words[0], *words]):
            if word.baseline < self.baseline - 0.15 * self.size and word.size < 0.93 * self.size:
                raised += word.text
                continue
            if raised:
                text, raised = text + self._raised(raised, text) + " " * (not text), ""
            text += " " + word.text if text[-1:].strip() and _are_apart(before, word) else word.text
        text += self._raised(raised, text) if raised else ""
        tight = _LOOSE_SIGN.sub("", text) if len(text) < 30 else text
        return tight if tight != text and FIGURE.fullmatch(tight) else text

    @cached_property
    def is_figure(self) -> bool:
        return len(self.words) < 12 and bool(FIGURE.fullmatch(self.text) or _FIGURES.fullmatch(self.text))

    @cached_property
    def face(self) -> Face:
        """What all its words of letters have in common."""
        faces = {word.face for word in self.words if word.text[:2].isalpha()} or {self.words[-1].face}
        return Face(*map(all, zip(*faces, strict=True)))

    def _raised(self, raised: str, before: str) -> str:
        """Left as plain digits, ten to the sixth would read as 106, and 640 with note 2 as 6402."""
        if _EXPONENT.fullmatch(raised):
            is_mark = raised in self.notes and not _BEARS_A_POWER.search(before)
            return f"[{raised}]" if is_mark else raised.replace("–", "-").translate(SUPERSCRIPTS)
        if _RAISED_MARKS.fullmatch(raised) and (len(raised) > 1 or raised in self.notes):
            return "".join(f"[{mark}]" for mark in re.findall(r"\w+", raised))
        return f"^{raised}" if before[-1:].isdigit() and re.match(r"[-−+]?\.?\d", raised) else raised


@dataclass
class Line:
    """The spans that stand side by side in one column of a page."""

    spans: list[Span]

    def __post_init__(self) -> None:
        main = max(self.spans, key=lambda span: len(span.text))
        self.left, self.right = self.spans[0].left, self.spans[-1].right
        self.baseline, self.size, self.face = main.baseline, main.size, main.face

    @cached_property
    def text(self) -> str:
        return (
            "".join(span.text + ("; " if span.words[-1].is_entry else " ") for span in self.spans[:-1])
            + self.spans[-1].text
        )


def spans_of(words: Sequence[Word], notes: frozenset[str] = frozenset()) -> list[Span]:
    """Only words that were drawn one after the other are joined yet, since columns may stand close."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _is_initial(first := runs[-1][0], word) and len(runs[-1]) == 1:
            runs[-1] = [replace(word, text=first.text + word.text, left=first.left)]
        elif runs and _goes_on(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    spans = [Span(run) for run in runs]
    notes = notes or frozenset(filter(None, map(_note_mark, side_by_side(spans))))
    for span in spans:
        span.notes = notes
    return spans


def side_by_side(spans: Iterable[Span]) -> list[list[Span]]:
    """The spans that share a baseline, in the order of reading. A raised mark joins its line."""
    rows: list[list[Span]] = []
    main: Span | None = None
    for span in sorted(spans, key=lambda span: span.baseline):
        larger, smaller = (max(main.size, span.size), min(main.size, span.size)) if main else (0, 0)
        reach = min((0.65 if smaller < 0.87 * larger else 0.35) * larger, 1.2 * smaller)
        if main and span.baseline - main.baseline < reach:
            rows[-1].append(span)
            main = span if span.size > 1.1 * main.size else main
        else:
            rows.append([main := span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def lines_of(spans: Iterable[Span]) -> list[Line]:
    lines: list[Line] = []
    for row in side_by_side(spans):
        lines += (Line([span]) for span in row if span.stands_alone)
        if others := [span for span in row if not span.stands_alone]:
            lines.append(Line(_cells(others)))
    return lines


def body_size(spans: Iterable[Span]) -> float:
    """Short spans count for little, since tables and figures have their own type."""
    sizes: Counter[float] = Counter()
    for span in spans:
        sizes[round(span.size, 1)] += len(span.text) ** 2 if len(span.text) < 40 else 40 * len(span.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def _is_initial(word: Word, following: Word) -> bool:
    """A large letter that opens a paragraph, and reaches down beside its next lines."""
    if len(word.text) > 1 or word.size < 2 * following.size or not word.text.isupper():
        return False
    return (
        abs(following.left - word.right) < following.size
        and 0 < word.baseline - following.baseline < word.size
    )


def _goes_on(word: Word, following: Word) -> bool:
    size = word.size if word.size > following.size else following.size
    gap = following.left - word.right
    is_mark = following.size < word.size and gap < 0.4 * size and len(following.text) <= 3
    if (
        abs(word.baseline - following.baseline) > (0.8 if is_mark else 0.6) * size
        or not -0.5 * size < gap < 0.9 * size
    ):
        return False
    if gap > 0.45 * size and not word.face.monospaced:
        return not (FIGURE.fullmatch(following.text) and (word.text[-1] in "0123456789)%—"))
    return True


def _cells(row: list[Span]) -> list[Span]:
    """A currency's sign goes to the figure after it, and a bracket or a percent sign to that before it."""
    if len(row) == 1 and not any(word.text == "$" for word in row[0].words[1:]):
        return row
    words = sorted((word for span in row for word in span.words), key=lambda word: word.left)
    cells = [[words[0]]]
    for index, (before, word) in enumerate(pairwise(words), 2):
        cell, after = cells[-1], words[index : index + 1]
        is_near = _goes_on(before, word) or word.left < before.right
        if _SIGN.fullmatch(word.text) and after and FIGURE.fullmatch(after[0].text):
            is_prefix = word.text == "$" and after[0].left - word.right > 0.45 * word.size
            joins = is_near and not is_prefix and not (word.text == "$" and Span(cell).is_figure)
        elif len(cell) == 1 and _SIGN.fullmatch(before.text):
            joins = is_near or bool(FIGURE.match(word.text))
        elif _CLOSING.fullmatch(word.text) and Span(cell).is_figure and not _is_year(cell[-1].text):
            joins = word.left - before.right < 3 * word.size
        else:
            joins = is_near and not (word.text[0] == "$" and Span(cell).is_figure and len(row) > 1)
        if joins:
            cell.append(word)
        else:
            cells.append([word])
    if (
        len(cells) > 1
        and _is_mark(cells[0], cells[1])
        and (len(cells) == 2 or not cells[0][0].text.isdigit())
    ):
        cells[:2] = [cells[0] + cells[1]]
    return [Span(cell, row[0].notes) for cell in cells]


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.startswith(("19", "20"))


def _is_mark(cell: list[Word], following: list[Word]) -> bool:
    text = "".join(word.text for word in cell)
    is_raised = len(text) <= 3 and cell[0].size < 0.87 * following[0].size
    is_near = following[0].left - cell[-1].right < 2 * cell[0].size
    is_section = _SECTION.fullmatch(text) and (text[-1] == "." or (is_near and cell[0].face.bold))
    return bool(is_raised or is_section or MARK.fullmatch(text)) and not Span(following).is_figure


def _note_mark(row: list[Span]) -> str:
    """The mark of a footnote that begins in this row: raised, or else a bare number before a sentence."""
    for span, after in zip_longest(row, row[1:]):
        first, *rest = span.words + (after.words[:1] if after else [])
        if rest and len(first.text) <= 2 and first.size < 0.93 * rest[0].size:
            return first.text if first.baseline < rest[0].baseline else ""
    return ""


def _are_apart(before: Word, word: Word) -> bool:
    gap = (word.left - before.right) / word.size
    if is_unspaced(word.text[0]) and is_unspaced(before.text[-1]):
        return gap > 0.45
    if word.text in (",", ".") and gap < 0.45:  # Some programs pad every link and every tagged figure.
        return False
    return gap > 0.15 or (word.follows_space and (gap > 0.04 or word.face.italic or before.face.italic))


def _from_the_right(words: Sequence[Word]) -> list[Word]:
    """Latin words and numbers among Arabic or Hebrew ones still run to the right."""
    ordered: list[Word] = []
    start = 0
    for word in reversed(words):
        if _RIGHT_TO_LEFT.search(word.text):
            ordered.append(word)
            start = len(ordered)
        else:
            ordered.insert(start, word)
    return ordered
