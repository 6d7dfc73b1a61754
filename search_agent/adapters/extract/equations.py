"""An equation of Word or of MathML as one line, in which ¼ is 1/4 and not 14."""

import re
from collections.abc import Callable, Iterable

from lxml.etree import _Element as Element

from search_agent.adapters.extract.lines import raised

_SIMPLE = re.compile(r"[-−]?(?:\d[\d.,]*|[^\W\d]+)[⁰¹²³⁴-⁹]*|\([^()]*\)")
_SILENT = frozenset({"annotation", "annotation-xml", "mphantom", "del", "delText"})


def equation_text(equation: Element) -> str:
    text = _text(equation).replace("\u2061", " ").replace("\u2062", "")
    return f" {text}" if "/" in text and text[:1].isdigit() else text


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _text(element: Element) -> str:
    name = _name(element)
    if name in _SILENT or name.endswith("Pr"):
        return ""
    if name in ("t", "mi", "mn", "mo", "mtext", "ms"):
        return "".join(map(str, element.itertext()))
    parts = [_text(child) for child in element if not _name(child).endswith("Pr")]
    if layout := _LAYOUTS.get(name):
        return layout(*(*parts, "", "", "")[:3])
    return _with_signs(element, name, parts)


def _with_signs(element: Element, name: str, parts: list[str]) -> str:
    def setting(key: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if found is None else next(iter(found.values()), "")

    if name == "d":
        return setting("begChr", "(") + setting("sepChr", "|").join(parts) + setting("endChr", ")")
    if name == "mfenced":
        return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    if name == "msqrt":
        return _root(_joined(parts), "")
    if name == "nary":
        low, high, body = (*parts, "", "", "")[:3]
        return f"{_scripts(setting('chr', '∫'), low, high)} {body}"
    if separator := {"m": "; ", "mtable": "; ", "eqArr": "; ", "mr": ", ", "mtr": " ", "func": " "}.get(name):
        return separator.join(parts)
    return _joined(parts)


def _joined(parts: Iterable[str]) -> str:
    """A fraction stands apart from the whole number before it, and from a factor after it."""
    text = last = ""
    for part in filter(None, parts):
        touches = text[-1:].isalnum() and part[0].isalnum() and ("/" in part[1:] or "/" in last[:-1])
        text, last = text + " " * touches + part, part
    return text


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text := text.strip()) else f"({text})"


def _scripts(base: str, low: str, high: str) -> str:
    power = raised(high, "1") if re.fullmatch(r"[-−+]?\d+", high) else high and f"^{_grouped(high)}"
    return f"{base}{low and f'_{_grouped(low)}'}{power}"


def _root(body: str, degree: str) -> str:
    return f"{degree and raised(degree, '1')}√{_grouped(body)}"


_LAYOUTS: dict[str, Callable[[str, str, str], str]] = {
    **dict.fromkeys(("f", "mfrac"), lambda above, below, _: f"{_grouped(above)}/{_grouped(below)}"),
    **dict.fromkeys(("sSup", "msup", "limUpp"), lambda base, high, _: _scripts(base, "", high)),
    **dict.fromkeys(("sSub", "msub", "limLow", "munder", "sSubSup", "msubsup", "munderover"), _scripts),
    "sPre": lambda low, high, base: _scripts("", low, high) + base,
    "rad": lambda degree, body, _: _root(body, degree),
    "mroot": lambda body, degree, _: _root(body, degree),
}
