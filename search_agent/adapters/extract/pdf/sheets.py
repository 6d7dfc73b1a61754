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
    is_entry: bool = False
    """Whether it ends with what was typed into a form."""


class Rule(NamedTuple):
    """A straight line: where it lies, and from where to where it runs."""

    at: float
    start: float
    end: float


@dataclass
class Sheet:
    height: float = 0
    words: list[Word] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    """The horizontal lines, from top to bottom."""
    walls: list[Rule] = field(default_factory=list)
    """The vertical lines, from left to right."""
    asides: list[str] = field(default_factory=list)
    """Text that runs in another direction, such as a stamp in the margin."""
    is_ocr: bool = False
    is_scan: bool = False
    """Whether what it says is in a picture, or in shapes that are not known as letters."""
    is_illegible: bool = False
    """Whether OCR saw text that it could not read."""
    is_damaged: bool = False

    @property
    def characters(self) -> int:
        return sum(len(word.text) for word in self.words)
