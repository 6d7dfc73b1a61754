"""The styles and the running text of an OpenDocument file."""

from collections.abc import Iterable, Iterator
from functools import cache

from lxml.etree import _Element as Element

from search_agent.adapters.extract.office.archive import attribute, local_name, whole
from search_agent.adapters.extract.office.flow import FIXED_WIDTH, Look

_NOT_SHOWN = frozenset({"annotation", "ruby-text", "hidden-text", "number", "note-citation", "script"})
_APART = frozenset({"note", "frame", "custom-shape", "a"})
_MOST_SPACES = 200


class Styles:
    def __init__(self, styles: Iterable[Element] = ()) -> None:
        self._by_name = {attribute(style, "name"): style for style in styles}
        self.settings = cache(self._settings)

    def lineage(self, name: str) -> Iterator[Element]:
        seen = set()
        while name in self._by_name and name not in seen:
            seen.add(name)
            yield self._by_name[name]
            name = attribute(self._by_name[name], "parent-style-name")

    def _settings(self, name: str) -> dict[str, str]:
        owners = [one for style in self.lineage(name) for one in (style, *style)]
        return {key.rpartition("}")[2]: value for one in reversed(owners) for key, value in one.items()}

    def look(self, name: str, outer: Look) -> Look:
        settings = self.settings(name)
        if strike := settings.get("text-line-through-style") or settings.get("text-line-through-type"):
            outer = outer._replace(is_gone=strike != "none")
        if settings.get("display") == "none":
            outer = outer._replace(is_gone=True)
        if position := settings.get("text-position"):
            is_level = not position.split()[0].strip("0.%")
            outer = outer._replace(
                shift="" if is_level else "sub" if position.startswith(("sub", "-")) else "sup"
            )
        if weight := settings.get("font-weight"):
            outer = outer._replace(is_bold=weight == "bold" or whole(weight) >= 600)
        if font := settings.get("font-name"):
            outer = outer._replace(is_fixed_width=bool(FIXED_WIDTH.search(font)))
        return outer

    def runs(self, element: Element, outer: Look) -> Iterator[tuple[str | Element, Look]]:
        """Its text piece by piece, and the notes, links and frames among it."""
        look = self.look(attribute(element, "style-name"), outer)
        yield _collapsed(element.text), look
        for child in element:
            name = local_name(child)
            if name == "s":
                yield " " * min(whole(attribute(child, "c")), _MOST_SPACES), look
            elif name in ("tab", "line-break"):
                yield "\t" if name == "tab" else "\n", look
            elif name in _APART:
                yield child, look
            elif name not in _NOT_SHOWN:
                yield from self.runs(child, look)
            yield _collapsed(child.tail), look


def _collapsed(text: str | None) -> str:
    return (text or "").replace("\n", " ")
