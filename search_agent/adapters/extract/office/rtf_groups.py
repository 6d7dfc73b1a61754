"""The syntax of Rich Text Format: groups in braces, control words, and text in the encodings of its fonts."""

import re
from typing import NamedTuple, TypeAlias

from search_agent.adapters.extract.office.archive import DAMAGED
from search_agent.ports.errors import PageUnreadable

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)|[\r\n]+|\\",
    re.DOTALL,
)
_SIGNS = {
    "~": "\xa0", "_": "-", "-": "", "tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ",
    "nestcell": " ",
}  # fmt: skip
_DEEPEST = 100
_MOST_TOKENS = 5_000_000


class Word(NamedTuple):
    name: str
    value: int = 1


Group: TypeAlias = list["Word | str | bytearray | Group"]
"""Text is bytes where the font says what they mean."""


def parse_groups(content: bytes) -> Group:
    groups: list[Group] = [[]]
    # A character in Unicode is followed by so many bytes that stand for it in old programs.
    stand_ins, skip = [1], 0
    position = content.index(b"{") + 1
    for _ in range(_MOST_TOKENS):
        if not (token := _TOKEN.match(content, position)):
            raise PageUnreadable(DAMAGED)
        position = token.end()
        name, value = (token[1] or token[4] or b"").decode("latin-1"), int(token[2] or 1)
        if token[5] == b"{":
            _open_group(groups)
            stand_ins, skip = [*stand_ins, stand_ins[-1]], 0
        elif token[5]:
            closed, _, skip = groups.pop(), stand_ins.pop(), 0
            if not groups:
                return closed
        elif text := token[6] or (bytes.fromhex(token[3].decode()) if token[3] else _escaped(name)):
            _add_text(groups[-1], text[skip:])
            skip = max(0, skip - len(text))
        elif name == "bin":
            position += max(0, value)
        elif name == "uc":
            stand_ins[-1] = max(0, value)
        elif name:
            word = Word("par" if name.isspace() else name, value)
            groups[-1].append(chr(value % 65536) if name == "u" else _SIGNS.get(name, word))
            skip = stand_ins[-1] if name == "u" else 0
    raise PageUnreadable(f"it has more than {_MOST_TOKENS:,} pieces of text and formatting; split it")


def _open_group(groups: list[Group]) -> None:
    if len(groups) > _DEEPEST:
        raise PageUnreadable(f"its groups are nested more than {_DEEPEST} deep")
    groups[-1].append(inner := Group())
    groups.append(inner)


def _escaped(name: str) -> bytes:
    return name.encode() if name in ("\\", "{", "}") else b""


def _add_text(group: Group, text: bytes) -> None:
    """The bytes of one character may come as several tokens."""
    if group and isinstance(group[-1], bytearray):
        group[-1] += text
    else:
        group.append(bytearray(text))


def words_of(group: Group) -> dict[str, int]:
    return {item.name: item.value for item in group if isinstance(item, Word)}


def kind_of(group: Group) -> str:
    """Its first word, which may make it something other than text."""
    return next((item.name for item in group[:2] if isinstance(item, Word) and item.name != "*"), "")


def text_of(group: Group, encoding: str) -> str:
    """Without that of the groups that a program may ignore."""
    pieces = []
    for item in group:
        if isinstance(item, list):
            pieces.append("" if item[:1] == [Word("*")] else text_of(item, encoding))
        elif not isinstance(item, Word):
            pieces.append(item if isinstance(item, str) else item.decode(encoding, "replace"))
    return "".join(pieces)
