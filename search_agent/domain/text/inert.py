"""Text from users, pages and models, made safe to show: it stays text in a terminal and in Markdown."""

import re

# Control characters, line separators, and the marks that reorder what a reader sees.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# JSON leaves these as they are, though a terminal obeys them or a reader of lines breaks at them.
_ACTIVE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)|(?<=\bwww)\.")
_BLOCK_MARK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#+=-]))")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def printable(text: str) -> str:
    """Escape sequences lose their escape character and so become visible."""
    return _ACTIVE.sub("\ufffd", text)


def without_colours(text: str) -> str:
    """For what was piped from a terminal."""
    return re.sub(r"\x1b\[[\d;]{0,30}m", "", text)


def encodable(text: str) -> str:
    """Without lone surrogates, which no file or store accepts."""
    return text.encode(errors="replace").decode()


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def inert_json(json_text: str) -> str:
    return _ACTIVE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)


def escape_markdown(text: str) -> str:
    """One line in which nothing is a link, a tag, a marker or emphasis."""
    return _BLOCK_MARK.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def unescape_markdown(markdown: str) -> str:
    return _ESCAPED.sub(r"\1", markdown)


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = one_line(text)
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
