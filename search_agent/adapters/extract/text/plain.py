"""Plain text, with the conventions that people and reStructuredText give it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby, pairwise

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.lines import ends_sentence, strip_escapes
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.rows import Row, grouped
from search_agent.adapters.extract.text import rst
from search_agent.adapters.extract.text.drawn_tables import parse_table
from search_agent.adapters.extract.unwrap import LIST_MARK, NUMBER_MARK, Unwrapper, display_width, is_unspaced
from search_agent.domain.text.terms import normalize

_RULE = re.compile(r"\s*([=\-~^\"'`#*+_.])\1{2,}$")
_HASH_HEADING = re.compile(r"(#{1,6}) +(\S.{0,120})$")
_FIELD = re.compile(
    r"[^\s:=：,.]{1,30}(?: [^\s:=：,.]{1,30}){0,3}(?:: |：| ?= ?)|\[?\d{4}-\d\d-\d\d|:\w[\w ]*: "
)
_FENCED = re.compile(r"^ {0,3}```[\w+-]*[ \t]*\n((?:(?! {0,3}```).*\n)*+) {0,3}```[ \t]*$", re.MULTILINE)
_PROSE = re.compile(r"""[.?!。]"?$|^\s*(?:[^\W\d_]+,? ){7}""")
_WRAP_WIDTHS = range(30, 135)


def read_plain(text: str, builder: PageBuilder) -> Metadata:
    # An accent that is stored apart, as macOS does it, would count towards the width of its line.
    _PlainReader(normalize("NFC", strip_escapes(text)), builder).read()
    return Metadata()


class _PlainReader:
    def __init__(self, text: str, builder: PageBuilder) -> None:
        self._text = text
        self._builder = builder
        self._unwrapper = Unwrapper(text)
        self._is_rst = rst.is_rst(text)
        self._heading_styles: list[str] = []
        self._code_below: int | None = None
        self._hidden_below: int | None = None
        self._code: list[str] = []

    def read(self) -> None:
        for index, part in enumerate(_FENCED.split(self._text)):
            if index % 2:
                self._builder.code(part)
            else:
                self._read_part(part)
                self._end_code()

    def _end_code(self) -> None:
        self._builder.code("\n".join(self._code))
        self._code.clear()

    def _read_part(self, text: str) -> None:
        for blank_lines, written in _paragraphs(text):
            if self._builder.full:
                return
            lines = [line.expandtabs() for line in written]
            indent = _indent(lines[0])
            if self._hidden_below is not None and indent > self._hidden_below:
                continue
            if self._is_code(lines):
                self._code += [""] * blank_lines + written
                continue
            self._end_code()
            self._code_below = self._hidden_below = None
            start = 0
            while start < len(lines) and (
                used := self._heading(lines, start) or self._directive(lines, start)
            ):
                start += used
            if start < len(lines):
                self._body(lines[start:])

    def _is_code(self, lines: Sequence[str]) -> bool:
        if self._code_below is not None and min(map(_indent, lines)) > self._code_below:
            return self._is_rst or bool(self._code) or _may_be_code(lines)
        is_nested = any(a.endswith((":", "{")) and _indent(b) > _indent(a) for a, b in pairwise(lines))
        if is_code := is_nested and not self._is_rst and _may_be_code(lines):
            self._code_below = _indent(lines[0])
        return is_code

    def _heading(self, lines: Sequence[str], start: int) -> int:
        """Write the heading that begins at `start`, if one does, and say how many lines it took."""
        overlined = bool(_RULE.match(lines[start]))
        title, underline, *_ = (*lines[start + overlined : start + overlined + 2], "", "")
        title, underline = title.strip(), underline.strip()
        if _RULE.match(underline) and not _RULE.match(title) and len(title) <= 2 * len(underline) + 10:
            style = underline[0] * (1 + overlined)
            if style not in self._heading_styles:
                self._heading_styles.append(style)
            self._builder.heading(self._inline(title), self._heading_styles.index(style) + 1)
            return 2 + overlined
        if len(lines) == 1 and (marked := _HASH_HEADING.match(lines[0])) and not ends_sentence(lines[0]):
            self._builder.heading(marked[2], len(marked[1]))
            return 1
        return 0

    def _directive(self, lines: Sequence[str], start: int) -> int:
        """Like `_heading`, for reStructuredText's `.. name:: argument` and its comments."""
        if not self._is_rst or not rst.starts_markup(lines[start]):
            return 0
        indent, end = _indent(lines[start]), start + 1
        while end < len(lines) and _indent(lines[end]) > indent:
            end += 1
        directive = rst.parse_directive(lines[start:end])
        if directive.role == "term":
            for signature in directive.lines:
                self._builder.term(signature, indent)
            return end - start
        self._builder.end_terms(indent)
        if directive.role == "hidden":
            self._hidden_below = indent
        elif directive.role == "code":
            self._code_below = indent
        else:
            with self._builder.stretch("footnote") if directive.role == "footnote" else nullcontext():
                self._builder.paragraph(self._inline(self._unwrapper.join(directive.lines)))
        return end - start

    def _body(self, lines: Sequence[str]) -> None:
        self._builder.end_terms(_indent(lines[0]))
        if table := parse_table(lines):
            header, *rows = (Row(self._inline(cell.strip()) for cell in row) for row in table)
            self._builder.table(header, (row for _, row in grouped(rows)))
        elif lines[0].lstrip().startswith(">>>"):
            self._builder.code("\n".join(lines))
        else:
            for block in _blocks([line.strip() for line in lines if not _RULE.match(line)]):
                text = self._unwrapper.join(block)
                mark = LIST_MARK.match(text)
                with self._builder.stretch("list") if mark or NUMBER_MARK.match(text) else nullcontext():
                    self._builder.paragraph(self._inline(text[mark.end() :] if mark else text))
            if self._is_rst and lines[-1].endswith("::"):
                self._code_below = _indent(lines[-1])
            elif not self._is_rst and lines[-1].endswith(":"):
                self._code_below = _indent(lines[-1]) + 1

    def _inline(self, text: str) -> str:
        return rst.strip_inline(text) if self._is_rst else text


def _paragraphs(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of blank lines above it."""
    blank_lines = 0
    for is_text, run in groupby(map(str.rstrip, text.splitlines()), bool):
        lines = list(run)
        if is_text:
            yield blank_lines, lines
        blank_lines = len(lines)


def _may_be_code(lines: Sequence[str]) -> bool:
    """A quotation, a list or a table may as well be indented after a colon."""
    items = (line.lstrip() for line in lines[:2])
    is_list = any(LIST_MARK.match(item) or NUMBER_MARK.match(item) for item in items)
    return not (is_list or any(map(_PROSE.search, lines)) or parse_table(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _blocks(lines: Sequence[str]) -> Iterator[Sequence[str]]:
    """Split lines with no blank one between them wherever a break was meant, not forced by the margin."""
    if not lines:
        return
    width = max(map(display_width, lines))
    is_prose = any(map(ends_sentence, lines))
    start = 0
    for index in range(1, len(lines)):
        if not _runs_on(lines[start], lines[index - 1], lines[index], width, is_prose):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _runs_on(first: str, line: str, following: str, width: int, is_prose: bool) -> bool:
    if LIST_MARK.match(following) or (_FIELD.match(line) and _FIELD.match(following)):
        return False
    if NUMBER_MARK.match(following) and (ends_sentence(line) or NUMBER_MARK.match(first)):
        return False
    unspaced = is_unspaced(following[0])
    next_word = 2 if unspaced else len(following.split(maxsplit=1)[0]) + 1
    is_full = display_width(line) + next_word > 0.8 * width
    if following[0].islower():
        return (is_prose and not ends_sentence(line)) or (is_full and width in _WRAP_WIDTHS and " " in line)
    if ends_sentence(line):
        return is_full and width in _WRAP_WIDTHS and not unspaced and _ends_in_abbreviation(line)
    return is_prose and (line[-1] in ",，、" or (is_full and (unspaced or width in _WRAP_WIDTHS)))


def _ends_in_abbreviation(line: str) -> bool:
    """Joining two sentences does no harm, so a short last word is taken for "Dr." or "U.S."."""
    return line.endswith(".") and len(line.rpartition(" ")[2]) <= 5
