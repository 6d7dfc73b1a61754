"""The styles of a Word document, and the numbers that Word writes before its paragraphs."""

import re
from collections.abc import Iterator
from functools import cache

from lxml.etree import _Element as Element

from search_agent.adapters.extract.numbering import counted
from search_agent.adapters.extract.office.archive import attribute, local_name, whole

Properties = dict[str, Element]

_LEVELS = 9
_COUNTED_LIKE = {
    "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
    "russianLower": "а", "russianUpper": "А",
}  # fmt: skip


def value(parent: Element | None, name: str, default: str = "") -> str:
    return attribute(None if parent is None else parent.find(f"{{*}}{name}"), "val", default)


def properties(owner: Element, kind: str) -> Properties:
    """Those of `kind`, "pPr" or "rPr", that it sets itself. The two of its numbering count apart."""
    found = {local_name(one): one for one in owner.iterfind(f"{{*}}{kind}/*")}
    return found | {local_name(one): one for one in found.get("numPr", ())}


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self.inherited = cache(self._inherited)

    def names(self, style_id: str) -> list[str]:
        return [*(value(style, "name") for style in self._lineage(style_id)), style_id]

    def _inherited(self, style_id: str, kind: str) -> Properties:
        found: Properties = {}
        for style in self._lineage(style_id):
            found = properties(style, kind) | found
        return found

    def _lineage(self, style_id: str) -> Iterator[Element]:
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = value(self._by_id[style_id], "basedOn")


class Numbers:
    """Lists that share a definition share its counts, unless one says that it starts anew."""

    def __init__(self, root: Element) -> None:
        definitions = {attribute(one, "abstractNumId"): one for one in root.iterfind("{*}abstractNum")}
        by_style = {value(one, "styleLink"): one for one in definitions.values() if value(one, "styleLink")}
        self._lists: dict[str, tuple[dict[int, Element], dict[int, int]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        counts: dict[Element, dict[int, int]] = {}
        for one in root.iterfind("{*}num"):
            if (definition := definitions.get(value(one, "abstractNumId"))) is not None:
                definition = by_style.get(value(definition, "numStyleLink"), definition)
                levels = (*definition.iterfind("{*}lvl"), *one.iterfind("{*}lvlOverride/{*}lvl"))
                name = attribute(one, "numId")
                self._lists[name] = {_depth(lvl): lvl for lvl in levels}, counts.setdefault(definition, {})
                for start in one.iterfind("{*}lvlOverride[{*}startOverride]"):
                    self._restarts[name, _depth(start)] = whole(value(start, "startOverride"))

    def next(self, settings: Properties, style_id: str) -> str | None:
        """The number of the next paragraph. It is empty for a bullet, and None outside a list."""
        name = attribute(settings.get("numId"), "val")
        levels, counts = self._lists.get(name, ({}, {}))
        linked = (depth for depth, level in levels.items() if value(level, "pStyle", "?") == style_id)
        depth = whole(attribute(settings.get("ilvl"), "val"), next(linked, 0))
        if (level := levels.get(depth)) is None:
            return None

        def start(at: int) -> int:
            return whole(value(levels.get(at), "start"), 0 if at in levels else 1)

        for outer in range(min(depth, _LEVELS)):
            counts.setdefault(outer, start(outer))
        counts[depth] = self._restarts.pop(
            (name, depth), counts[depth] + 1 if depth in counts else start(depth)
        )
        for deeper in range(depth + 1, _LEVELS):
            if depth < whole(value(levels.get(deeper), "lvlRestart"), deeper):
                counts.pop(deeper, None)

        def written(field: re.Match[str]) -> str:
            at = int(field[1]) - 1
            form = "decimal" if level.find("{*}isLgl") is not None else value(levels.get(at), "numFmt")
            return "" if form == "none" else counted(counts.get(at, start(at)), _COUNTED_LIKE.get(form, "1"))

        return (
            "" if value(level, "numFmt") == "bullet" else re.sub("%([1-9])", written, value(level, "lvlText"))
        )


def _depth(level: Element) -> int:
    return whole(attribute(level, "ilvl"), 0)
