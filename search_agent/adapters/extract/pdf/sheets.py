"""What is printed on a page, in points from its top left when it is turned so that the text is upright."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Face(NamedTuple):
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


@dataclass(slots=True)
class Word:
    """Or a part of one, where its type changes."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: Face
    follows_space: bool = True
    order: int = 0
    """Its place in the order of drawing."""


class Rule(NamedTuple):
    """A horizontal line."""

    y: float
    left: float
    right: float


@dataclass
class Sheet:
    height: float = 0
    words: list[Word] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """Text that runs in another direction, such as a stamp in the margin."""
    is_ocr: bool = False
    is_scan: bool = False
    """Whether a picture fills it, and it has next to no text."""
    is_damaged: bool = False
