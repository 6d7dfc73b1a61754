"""The marks of reStructuredText, which Sphinx publishes as `.txt` files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_EVIDENCE = re.compile(r"^ *\.\. (?:[\w:-]+::|_\S)|:\w+:`|(?<!`)``[^`\s][^`\n]*``(?!`)|>`_", re.MULTILINE)
_DIRECTIVE = re.compile(r"\.\. +(?:\w+:)?([\w-]+)::(.*)")
_FOOTNOTE = re.compile(r"\.\. +\[[^\]]+\](.*)")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_INLINE = re.compile(
    r"``(?P<literal>.{1,500}?)``"
    r"|(?::[\w:+-]{1,40}:)?`(?P<reference>[^`]{1,500})`_{0,2}"
    r"|(?<![\w*])(?P<stars>\*{1,2})(?P<emphasis>[^\s*](?:[^*]{0,500}[^\s*])?)(?P=stars)(?![\w*])"
    r"| ?\[(?:#\w*|\d+|\*)\]_"
    r"|\\(?: |(?P<escaped>.))"
)
_NUMBERED_ROLE = re.compile(r":(pep|rfc):`", re.IGNORECASE)
_CODE = frozenset({"code", "code-block", "sourcecode", "doctest", "testcode", "productionlist", "math"})
_HIDDEN = frozenset(
    {"index", "toctree", "contents", "highlight", "image", "include", "literalinclude", "raw", "meta"}
    | {"currentmodule", "moduleauthor", "sectionauthor", "testsetup", "testcleanup"}
)
_WRAPPERS = frozenset({"module", "only", "container", "figure", "tabularcolumns", "rst-class"})
_SIGNATURES = re.compile(
    r"\w*(?:function|method)|class|exception|decorator|attribute|property|data|type|member|macro|var"
    r"|struct|enum|option|cmdoption|envvar|describe|object|opcode"
)
_LEAD_INS = {
    "versionadded": "New in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated since version",
    "deprecated-removed": "Deprecated since version",
}


@dataclass(frozen=True)
class Directive:
    role: Literal["term", "text", "footnote", "code", "hidden"]
    lines: Sequence[str] = ()


def is_rst(text: str) -> bool:
    return bool(_EVIDENCE.search(text))


def starts_markup(line: str) -> bool:
    return line.lstrip()[:3] in ("..", ".. ")


def parse_directive(lines: Sequence[str]) -> Directive:
    """What a directive, footnote or comment shows once it is rendered."""
    first, *rest = (line.strip() for line in lines)
    if footnote := _FOOTNOTE.match(first):
        return Directive("footnote", [footnote[1], *rest])
    match = _DIRECTIVE.match(first)
    if not match:
        return Directive("text" if first.startswith(".. _") else "hidden")
    name, argument = match[1], match[2].strip()
    if name in _CODE:
        return Directive("code")
    if name in _HIDDEN:
        return Directive("hidden")
    if name in _WRAPPERS:
        return Directive("text")
    option = next((index for index, line in enumerate(rest) if _OPTION.match(line)), len(rest))
    rest = rest[:option]
    if _SIGNATURES.fullmatch(name):
        return Directive("term", "\n".join([argument, *rest]).replace("\\\n", " ").splitlines())
    if name in _LEAD_INS:
        versions = ", removed in version ".join(argument.split()) if name.endswith("removed") else argument
        argument = f"{_LEAD_INS[name]} {versions}{':' if rest else '.'}"
    return Directive("text", [argument, *rest])


def strip_inline(text: str) -> str:
    text = _INLINE.sub(_shown, text)
    if text.endswith("::"):
        return text[:-2] if text[-3:-2] in ("", " ") else text[:-1]
    return text


def _shown(match: re.Match[str]) -> str:
    reference = match["reference"]
    if not reference:
        return match["literal"] or match["emphasis"] or match["escaped"] or ""
    if reference.endswith(">") and (label := reference.rpartition("<")[0].strip()):
        return label
    if numbered := _NUMBERED_ROLE.match(match[0]):
        return f"{numbered[1].upper()} {reference}"
    return reference.rpartition(".")[2].lstrip("~") if reference.startswith("~") else reference.lstrip("!")
