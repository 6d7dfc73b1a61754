"""An OpenDocument text, read as HTML. Tracked changes count as accepted."""

from html import escape
from typing import NamedTuple

from lxml.etree import _Element as Element
from lxml.html import HtmlElement

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.equations import equation_text
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.numbering import counted
from search_agent.adapters.extract.office import flow
from search_agent.adapters.extract.office.archive import Archive, attribute, beside, local_name, whole
from search_agent.adapters.extract.office.flow import Look
from search_agent.adapters.extract.office.odf import Styles

_NOT_SHOWN = frozenset({"tracked-changes", "table-of-content", "alphabetical-index", "covered-table-cell"})
_MOST_REPEATS = 50
_DEEPEST_LIST = 10


def read_odt(content: bytes, builder: PageBuilder) -> Metadata:
    flow.write_flow(odt_tree(content), builder)
    return Metadata()


def odt_tree(content: bytes) -> HtmlElement:
    return flow.flow_tree(_Writer(Archive(content)).markup())


class _List(NamedTuple):
    style: Element | None
    counts: dict[int, int]
    depth: int = 1

    def next(self, start: str = "") -> str:
        """The number of its next item, which is empty for a bullet."""
        levels = {whole(attribute(one, "level")): one for one in (() if self.style is None else self.style)}
        first = whole(attribute(level := levels.get(self.depth), "start-value"))
        self.counts[self.depth] = whole(start, self.counts.get(self.depth, first - 1) + 1)
        for deeper in [depth for depth in self.counts if depth > self.depth]:
            del self.counts[deeper]
        if not attribute(level, "num-format"):
            return ""
        shown = range(max(0, self.depth - whole(attribute(level, "display-levels"))) + 1, self.depth + 1)
        forms = {depth: attribute(levels.get(depth), "num-format") for depth in shown}
        number = ".".join(
            counted(self.counts.get(depth, 1), form[0]) for depth, form in forms.items() if form
        )
        return attribute(level, "num-prefix") + number + attribute(level, "num-suffix")


class _Writer:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._content = archive.tree("content.xml")
        parts = archive.tree("styles.xml", is_optional=True), self._content
        self._styles = Styles(style for part in parts for style in part.iter("{*}style"))
        self._list_styles = {
            attribute(one, "name"): one for part in parts for one in part.iter("{*}list-style")
        }
        self._outline = _List(parts[0].find(".//{*}outline-style"), {})
        self._counts: dict[str, dict[int, int]] = {}
        self._notes: list[str] = []

    def markup(self) -> str:
        body = "".join(map(self._block, self._content.iterfind("{*}body/*")))
        return flow.with_notes(body, self._notes)

    def _block(self, element: Element, outer: _List | None = None, number: str | None = None) -> str:
        name = local_name(element)
        if name in _NOT_SHOWN or attribute(element, "display") == "none":
            return ""
        if name in ("p", "h"):
            return self._paragraph(element, number)
        if name == "list":
            return self._list(element, outer)
        if name in ("object", "math"):
            return self._equation(element)
        inner = "".join(map(self._block, element))
        if name == "table-cell":
            columns, rows = (
                whole(attribute(element, f"number-{way}-spanned")) for way in ("columns", "rows")
            )
            repeats = (
                1
                if "<td" in inner
                else min(whole(attribute(element, "number-columns-repeated")), _MOST_REPEATS)
            )
            return f'<td colspan="{columns}" rowspan="{rows}">{inner}</td>' * repeats
        tag = {"table": "table", "table-row": "tr", "table-header-rows": "thead"}.get(name)
        return f"<{tag}>{inner}</{tag}>" if tag else inner

    def _list(self, element: Element, outer: _List | None) -> str:
        style = attribute(element, "style-name")
        if outer:
            own = outer._replace(depth=min(outer.depth + 1, _DEEPEST_LIST))
        else:
            goes_on = attribute(element, "continue-numbering") == "true"
            earlier = attribute(element, "continue-list") or (f"style {style}" if goes_on else "")
            own = _List(self._list_styles.get(style), self._counts.get(earlier, {}))
            self._counts[f"style {style}"] = self._counts[attribute(element, "id", "?")] = own.counts
        blocks: list[str] = []
        for item in element:
            # An item that only holds a deeper list is not counted.
            is_counted = local_name(item) == "list-item" and len(item) and local_name(item[0]) != "list"
            number = own.next(attribute(item, "start-value")) if is_counted else ""
            blocks += (self._block(one, own, "" if index else number) for index, one in enumerate(item))
        return "".join(blocks)

    def _paragraph(self, element: Element, number: str | None) -> str:
        name = attribute(element, "style-name")
        names = (attribute(style, "name").replace("_20_", " ") for style in self._styles.lineage(name))
        role = flow.role_of(names)
        if local_name(element) == "h":
            level = min(whole(attribute(element, "outline-level")), _DEEPEST_LIST)
            role = role if role == "h1" else flow.heading_role(level)
            is_apart = self._styles.settings(name).get("list-style-name") == ""
            if number is None and not is_apart and attribute(element, "is-list-header") != "true":
                number = self._outline._replace(depth=level).next(attribute(element, "start-value"))
        runs = list(self._styles.runs(element, Look()))
        if number is not None:
            role = role or "li"
        elif not role and {look.is_fixed_width for text, look in runs if isinstance(text, str) and text} == {
            True
        }:
            role = "fixed"
        pieces = [self._inline(*run) for run in runs]
        boxes = [piece for piece in pieces if piece.startswith(("<p", "<table", "<ul", "<ol", "<h"))]
        markup = "".join(piece for piece in pieces if piece not in boxes)
        return flow.paragraph(markup, role, number or "") + "".join(boxes)

    def _inline(self, piece: str | Element, look: Look) -> str:
        if isinstance(piece, str) or look.is_gone:
            return look.markup(str(piece))
        if local_name(piece) == "a":
            words = "".join(self._inline(*run) for run in self._styles.runs(piece, look))
            return f'<a href="{escape(attribute(piece, "href"))}">{words}</a>'
        if local_name(piece) != "note":
            return self._block(piece)
        self._notes.append(self._block(piece))
        return flow.note_mark(len(self._notes))

    def _equation(self, element: Element) -> str:
        if address := attribute(element, "href"):
            element = self._archive.tree(beside("", f"{address}/content.xml"), is_optional=True)
        return "".join(escape(equation_text(math)) for math in element.iter("{*}math"))
