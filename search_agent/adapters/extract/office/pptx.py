"""A PowerPoint presentation: each slide that is shown, with its tables, its charts' data and its notes."""

import re
from html import escape

from lxml.etree import _Element as Element

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.equations import equation_text
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.numbering import counted
from search_agent.adapters.extract.office import flow
from search_agent.adapters.extract.office.archive import Archive, attribute, local_name, whole
from search_agent.adapters.extract.office.flow import Look
from search_agent.adapters.extract.sheets.values import shown_number
from search_agent.ports.errors import PageUnreadable

_PRESENTATION = "ppt/presentation.xml"
_TITLES = {"ctrTitle": "h1", "title": "h2"}
_RUNNING = ("ftr", "hdr", "dt", "sldNum")
_COUNTED_LIKE = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_ON = ("1", "true")


def read_pptx(content: bytes, builder: PageBuilder) -> Metadata:
    archive = Archive(content)
    links = archive.links(_PRESENTATION)
    for number, entry in enumerate(archive.tree(_PRESENTATION).iterfind("{*}sldIdLst/*"), 1):
        if builder.full:
            break
        # It has two ids, and that of its link has a namespace.
        link = next((value for key, value in entry.items() if key.endswith("}id")), "")
        try:
            _Slide(archive, links.get(link, ("", ""))[1]).write(f"Slide {number}", builder)
        except PageUnreadable as error:
            builder.leave_unread(f"slide {number}", str(error))
    return Metadata()


class _Slide:
    def __init__(self, archive: Archive, name: str) -> None:
        self._archive = archive
        self._root = archive.tree(name)
        self._links = archive.links(name)

    def write(self, place: str, builder: PageBuilder) -> None:
        if self._root.get("show") in ("0", "false"):
            return
        shapes = sorted(
            self._root.iterfind("{*}cSld/{*}spTree/*"), key=lambda one: _placeholder(one) not in _TITLES
        )
        builder.start_place(place)
        builder.end_sections()
        flow.write_flow(flow.flow_tree("".join(map(self._shape, shapes))), builder)
        for kind, name in self._links.values():
            if kind == "notesSlide":
                notes = (one for one in self._archive.tree(name).iter("{*}sp") if _placeholder(one) == "body")
                builder.start_place(f"{place}, notes")
                flow.write_flow(flow.flow_tree("".join(map(_text, notes))), builder)

    def _shape(self, shape: Element) -> str:
        name, kind = local_name(shape), _placeholder(shape)
        if kind in _RUNNING or attribute(shape.find("*/{*}cNvPr"), "hidden") in _ON:
            return ""
        if name in ("grpSp", "Choice"):
            return "".join(map(self._shape, shape))
        if name == "AlternateContent":
            return "".join(map(self._shape, shape[:1]))
        if (table := shape.find(".//{*}tbl")) is not None:
            return _table(table)
        if (chart := shape.find(".//{*}chart")) is not None:
            return _chart(self._linked(attribute(chart, "id")))
        if (diagram := shape.find(".//{*}relIds")) is not None:
            return _text(self._linked(attribute(diagram, "dm")), "li")
        if kind in _TITLES:
            return flow.paragraph(" ".join(map(_runs, shape.iter("{*}p"))), _TITLES[kind])
        return _text(shape, "li" if kind in ("body", "obj") else "")

    def _linked(self, link: str) -> Element:
        return self._archive.tree(self._links.get(link, ("", ""))[1], is_optional=True)


def _placeholder(shape: Element) -> str:
    found = shape.find("*/{*}nvPr/{*}ph")
    return "" if found is None else found.get("type", "obj")


def _text(shape: Element, role: str = "") -> str:
    """`role` is that of a paragraph that does not say whether it has a bullet."""
    blocks = []
    counts: dict[int, int] = {}
    for paragraph in shape.iter("{*}p"):
        if not "".join(map(str, paragraph.itertext())).strip():
            continue
        depth = whole(attribute(paragraph.find("{*}pPr"), "lvl"), 0)
        bullets = {local_name(one): one for one in paragraph.iterfind("{*}pPr/*")}
        scheme = bullets.get("buAutoNum")
        counts = {level: count for level, count in counts.items() if level < depth + (scheme is not None)}
        number, own = "", "" if "buNone" in bullets else "li" if "buChar" in bullets else role
        if scheme is not None:
            counts[depth] = counts.get(depth, whole(scheme.get("startAt")) - 1) + 1
            number, own = _number(counts[depth], scheme.get("type", "")), "li"
        fonts = {attribute(run.find("{*}rPr/{*}latin"), "typeface") for run in paragraph.iterfind("{*}r")}
        is_code = fonts and all(map(flow.FIXED_WIDTH.search, fonts)) and not number
        blocks.append(flow.paragraph(_runs(paragraph), "pre" if is_code else own, number))
    return f"<div>{''.join(blocks)}</div>"


def _number(count: int, scheme: str) -> str:
    form = "({})" if scheme.endswith("ParenBoth") else "{})" if scheme.endswith("ParenR") else "{}."
    return form.format(counted(count, _COUNTED_LIKE.get(scheme[:7], "1")))


def _runs(paragraph: Element) -> str:
    pieces = []
    for run in paragraph:
        name, settings = local_name(run), run.find("{*}rPr")
        baseline = attribute(settings, "baseline").strip("0%")
        look = Look(
            is_gone=attribute(settings, "strike") in ("sngStrike", "dblStrike"),
            shift=baseline and ("sub" if baseline.startswith("-") else "sup"),
            is_bold=attribute(settings, "b") in _ON,
        )
        text = equation_text(run) if name == "m" else "\n" if name == "br" else run.findtext("{*}t", "")
        pieces.append(look.markup(text))
    return "".join(pieces)


def _table(table: Element) -> str:
    rows: list[str] = []
    for row in table.iterfind("{*}tr"):
        tag = "th" if not rows and attribute(table.find("{*}tblPr"), "firstRow") in _ON else "td"
        cells = (
            f'<{tag} colspan="{whole(one.get("gridSpan"))}" rowspan="{whole(one.get("rowSpan"))}">'
            f"{_text(one)}</{tag}>"
            for one in row.iterfind("{*}tc")
            if one.get("hMerge") not in _ON and one.get("vMerge") not in _ON
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>"


def _chart(chart: Element) -> str:
    """A row for each category, and a column for each series."""
    titles = (
        "".join(one.text or "" for one in title.iter("{*}t", "{*}v")) for title in chart.iter("{*}title")
    )
    names = [""]
    rows: dict[tuple[str, str], dict[int, str]] = {}
    for column, series in enumerate(chart.iter("{*}ser"), 1):
        names.append(" ".join(_points(series, "tx").values()) or series.findtext("{*}tx/{*}v", ""))
        labels = _points(series, "cat") or _points(series, "xVal")
        for index, figure in (_points(series, "val") or _points(series, "yVal")).items():
            label = labels.get(index, "")
            rows.setdefault((index, label), {0: label})[column] = figure
    head = "".join(f"<th>{escape(name)}" for name in names)
    lines = ("".join(f"<td>{escape(row.get(at, ''))}" for at in range(len(names))) for row in rows.values())
    caption = escape("; ".join(filter(None, titles)))
    return f"<table><caption>{caption}</caption><tr>{head}<tr>{'<tr>'.join(lines)}</table>"


def _points(series: Element, part: str) -> dict[str, str]:
    form = series.findtext(f"{{*}}{part}//{{*}}formatCode")
    points: dict[str, str] = {}
    # Categories in several levels list the innermost first.
    for point in reversed(series.findall(f"{{*}}{part}//{{*}}pt")):
        text, index = point.findtext("{*}v", ""), point.get("idx", "")
        if form and re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d\d?)?", text):
            text = shown_number(float(text), point.get("formatCode", form))
        points[index] = f"{points.get(index, '')} {text}".strip()
    return dict(sorted(points.items(), key=lambda point: whole(point[0])))
