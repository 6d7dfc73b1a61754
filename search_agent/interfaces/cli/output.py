"""Prints on stdout, or writes to a file."""

import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from search_agent.domain.result import Result
from search_agent.domain.text.inert import one_line
from search_agent.interfaces.render.lines import Line, as_plain_text
from search_agent.interfaces.render.terminal import lines_of
from search_agent.ports.errors import InvalidInput

# JSON leaves these as they are, though a terminal obeys them or a reader of lines breaks at them.
_ACTIVE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MAX_WIDTH = 100


def as_json_text(result: Result, *, indent: int | None = None) -> str:
    return _inert(result.model_dump_json(indent=indent))


def json_text(value: object) -> str:
    return _inert(json.dumps(value, indent=2, ensure_ascii=False)) + "\n"


def print_json(value: object) -> None:
    sys.stdout.write(json_text(value))


def _inert(json_text: str) -> str:
    return _ACTIVE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)


def print_result(result: Result, *, as_json: bool, one_line_json: bool = False) -> None:
    if as_json:
        sys.stdout.write(as_json_text(result, indent=None if one_line_json else 2) + "\n")
    else:
        print_lines(lines_of(result))


def print_lines(lines: Iterable[Line]) -> None:
    if sys.stdout.isatty():
        _print_styled(lines)
    else:
        sys.stdout.write(as_plain_text(lines))


def write_out(text: str, path: Path | None) -> None:
    """To a file, whole or not at all; or else to stdout."""
    if path is None or str(path) == "-":
        sys.stdout.write(text)
        return
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(text.encode())
            return
        target = path.resolve()
        draft = target.with_name(f".{os.getpid()}.search-agent.tmp")
        try:
            draft.write_bytes(text.encode())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from None
    sys.stderr.write(f"Wrote {one_line(str(path))}\n")


def _print_styled(lines: Iterable[Line]) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.style import Style
    from rich.text import Span, Text

    console = Console(highlight=False)
    for line in lines:
        if line.is_link:
            # Unwrapped, so that it can be copied where a terminal has no links.
            link = Text(line.text, Style.parse(line.style) + Style(link=line.text))
            console.print(Text(" " * line.indent) + link, soft_wrap=True)
        elif line.is_row:
            console.print(Text(line.text, line.style), no_wrap=True, overflow="ellipsis")
        else:
            styled = Text(line.text, line.style, spans=[Span(*span) for span in line.spans])
            text = Padding(styled, (0, 0, 0, line.indent), expand=False)
            console.print(text if line.text else "", width=min(console.width, _MAX_WIDTH))
