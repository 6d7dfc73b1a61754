"""Lines for a terminal. Piped, they are the same words without colour or wrapping."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    text: str = ""
    style: str = ""
    indent: int = 0
    is_link: bool = False
    is_row: bool = False
    """Whether it is cut at the terminal's edge rather than wrapped."""
    is_wide: bool = False
    """Whether it is neither cut nor wrapped at words."""
    spans: tuple[tuple[int, int, str], ...] = ()
    """Stretches with a style of their own."""


def as_plain_text(lines: Iterable[Line]) -> str:
    return "".join(f"{' ' * line.indent}{line.text}\n" for line in lines)
