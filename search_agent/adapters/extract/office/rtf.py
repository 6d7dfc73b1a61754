"""Rich Text Format, read as HTML. Tracked changes count as accepted."""

import codecs
import re
from collections.abc import Iterator
from html import escape

from lxml import etree
from lxml.etree import _Element as Element
from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.equations import equation_text
from search_agent.adapters.extract.lines import clean_line
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.office import flow
from search_agent.adapters.extract.office.flow import Look
from search_agent.adapters.extract.office.rtf_groups import (
    Group,
    Word,
    kind_of,
    parse_groups,
    text_of,
    words_of,
)

Settings = dict[str, int]

_NO_TEXT = re.compile(
    r"colortbl|info|pict|nonshppict|(?:head|foot)er[lrf]?|sp|shprslt|xe|tc|nonesttables|mmathPict|objdata|revtbl"
    r"|list(?:override)?table|annotation"
)
_TEXT_ALL_THE_SAME = ("footnote", "shpinst", "fldinst", "moMath", "moMathPara")
_GONE = ("strike", "striked", "deleted", "v")
_RESET_BY = {
    "plain": (*_GONE, "super", "sub", "up", "dn", "b", "f"),
    "pard": ("s", "intbl", "outlinelevel", "ls"),
    "nosupersub": ("super", "sub"),
}
_KEPT = frozenset(name for names in _RESET_BY.values() for name in names) | {"deff"}
_CODE_PAGES = {
    77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256,
    186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip


def read_rtf(content: bytes, builder: PageBuilder) -> Metadata:
    flow.write_flow(rtf_tree(content), builder)
    return Metadata()


def rtf_tree(content: bytes) -> HtmlElement:
    document = _Document(root := parse_groups(content))
    markup = flow.with_notes(_Story(document).markup(root, {}), document.notes)
    # A character beyond the basic plane is written as two halves.
    return flow.flow_tree(markup.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


class _Document:
    def __init__(self, root: Group) -> None:
        self.encoding = _encoding(words_of(root).get("ansicpg", 1252))
        self.notes: list[str] = []
        self.fonts = {
            words["f"]: (name, _encoding(_CODE_PAGES.get(words.get("fcharset", 0), 0), self.encoding))
            for words, name in self._entries(root, "fonttbl", "f")
        }
        self.roles = {
            words["s"]: flow.role_of([name]) for words, name in self._entries(root, "stylesheet", "s")
        }

    def _entries(self, root: Group, table: str, key: str) -> Iterator[tuple[Settings, str]]:
        for found in (item for item in root if isinstance(item, list) and kind_of(item) == table):
            entries: list[Group] = [item for item in found if isinstance(item, list)]
            # TextEdit puts no braces around an entry.
            starts = [
                index for index, item in enumerate(found) if isinstance(item, Word) and item.name == key
            ]
            entries += (found[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False))
            for entry in entries:
                if key in (words := words_of(entry)):
                    yield words, text_of(entry, self.encoding).strip("; ")


class _Story:
    """The main text, or that of a note or a text box."""

    def __init__(self, document: _Document) -> None:
        self._document = document
        self._blocks: list[str] = []
        self._runs: list[str] = []
        self._widths: set[bool] = set()
        self._number: str | None = None
        self._address = ""
        self._table = _Table()

    def markup(self, group: Group, settings: Settings) -> str:
        self._read(group, settings)
        self._end_paragraph({})
        return "".join(self._blocks)

    def _read(self, group: Group, settings: Settings) -> None:
        for item in group:
            if isinstance(item, list):
                self._enter(item, dict(settings))
            elif isinstance(item, Word):
                self._obey(item, settings)
            else:
                self._write(text_of([item], self._font(settings)[1]), settings)

    def _enter(self, group: Group, settings: Settings) -> None:
        kind, document = kind_of(group), self._document
        is_optional = group[:1] == [Word("*")] and kind not in _TEXT_ALL_THE_SAME
        if is_optional or kind in ("fonttbl", "stylesheet") or _NO_TEXT.fullmatch(kind):
            return
        if kind in ("listtext", "pntext"):
            number = text_of(group, self._font(settings)[1]).strip()
            self._number = number if re.search(r"\d|[^\W_][.)]", number) else ""
        elif kind == "footnote":
            document.notes.append(_Story(document).markup(group, {}))
            self._runs.append(flow.note_mark(len(document.notes)))
        elif kind == "shptxt":
            self._blocks.append(_Story(document).markup(group, {}))
        elif kind in ("moMath", "moMathPara"):
            self._write(equation_text(_equation(group, document.encoding)), settings)
        elif kind == "fldinst":
            link = re.search(r'HYPERLINK\s+"([^"]+)', text_of(group, document.encoding))
            self._address = link[1] if link else ""
        else:
            address = self._address if kind == "fldrslt" else ""
            self._runs.append(address and f'<a href="{escape(address)}">')
            self._read(group, settings)
            self._runs.append(address and "</a>")

    def _obey(self, word: Word, settings: Settings) -> None:
        for name in _RESET_BY.get(word.name, ()):
            settings.pop(name, None)
        if word.name in _KEPT:
            settings[word.name] = word.value
        elif word.name == "cell":
            self._end_paragraph(settings | {"intbl": 1})
        elif word.name in ("par", "sect") and not settings.get("deleted"):
            self._end_paragraph(settings)
        self._table.obey(word)

    def _font(self, settings: Settings) -> tuple[str, str]:
        return self._document.fonts.get(
            settings.get("f", settings.get("deff", 0)), ("", self._document.encoding)
        )

    def _write(self, text: str, settings: Settings) -> None:
        is_raised = settings.get("super") or settings.get("up", 0) >= 6
        shift = "sup" if is_raised else "sub" if settings.get("sub") else ""
        self._runs.append(Look(any(map(settings.get, _GONE)), shift, bool(settings.get("b"))).markup(text))
        if text:
            self._widths.add(bool(flow.FIXED_WIDTH.search(self._font(settings)[0])))

    def _end_paragraph(self, settings: Settings) -> None:
        level = settings.get("outlinelevel", 9)
        role = self._document.roles.get(settings.get("s", 0)) or (
            flow.heading_role(level + 1) if level < 9 else ""
        )
        if self._number is not None or "ls" in settings:
            role = role or "li"
        role = role or ("fixed" if self._widths == {True} else "")
        written = flow.paragraph("".join(self._runs), role, self._number or "")
        if settings.get("intbl"):
            self._table.cell += written
        else:
            self._blocks += self._table.taken(), written
        self._runs, self._widths, self._number = [], set(), None


class _Table:
    """A cell spans the columns between its edges, and those of the cells that are merged into it."""

    def __init__(self) -> None:
        self.cell = ""
        self._cells: list[str] = []
        self._merge = ""
        self._edges: list[tuple[int, str]] = []
        self._rows: list[list[tuple[str, tuple[int, str]]]] = []

    def obey(self, word: Word) -> None:
        if word.name == "trowd":
            self._edges = []
        elif word.name in ("clmrg", "clvmrg"):
            self._merge = word.name
        elif word.name == "cellx":
            self._edges.append((word.value, self._merge))
            self._merge = ""
        elif word.name == "cell":
            self._cells.append(self.cell)
            self.cell = ""
        elif word.name == "row":
            edges = [*self._edges, *((1_000_000 + index, "") for index in range(len(self._cells)))]
            self._rows.append(list(zip(self._cells, edges, strict=False)))
            self._cells = []

    def taken(self) -> str:
        """Its markup. What follows is another table."""
        widest = max(self._rows, key=len, default=[])
        lines, above = [], dict[int, str]()
        for row in self._rows:
            cells: list[tuple[str, int]] = []
            left = -1_000_000
            for text, (right, merge) in row:
                # Rows of the same cells may have their edges a little apart.
                span = (
                    1
                    if len(row) == len(widest)
                    else max(1, sum(left < at - 60 <= right for _, (at, _) in widest))
                )
                above[right], left = above.get(right, "") if merge == "clvmrg" else text, right
                cells.append(
                    (cells[-1][0], cells.pop()[1] + span)
                    if merge == "clmrg" and cells
                    else (above[right], span)
                )
            lines.append("<tr>" + "".join(f'<td colspan="{span}">{text}</td>' for text, span in cells))
        loose = "".join([*self._cells, self.cell])
        self._rows, self._cells, self.cell = [], [], ""
        return f"<table>{''.join(lines)}</table>{loose}" if lines else loose


def _encoding(code_page: int, default: str = "cp1252") -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return default


def _equation(group: Group, encoding: str) -> Element:
    """Its groups have the names of Word's elements, after an "m"."""
    element = etree.Element(kind_of(group)[1:] or "r", val=clean_line(text_of(group, encoding))[:1])
    for item in group:
        if isinstance(item, list):
            element.append(_equation(item, encoding))
        elif not isinstance(item, Word):
            etree.SubElement(element, "t").text = clean_line(text_of([item], encoding))
    return element
