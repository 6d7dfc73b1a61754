"""What a printed table consists of."""

from dataclasses import dataclass


@dataclass
class Column:
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, left: float, right: float) -> float:
        """Negative, it is the distance."""
        return min(self.right, right) - max(self.left, left)


@dataclass
class Row:
    cells: list[str]
    indent: float
    """Of its label, in units of its type's size."""
    is_bold: bool
    is_label: bool
    """Whether it only names the rows beneath it."""
    is_ruled_off: bool = False
    """Whether a line over its figures marks it out, as it does a sum."""
    follows_gap: bool = False


@dataclass(eq=False)
class PrintedTable:
    columns: list[Column]
    notes: list[str]
    header: list[str]
    rows: list[Row]
    is_header_guessed: bool = False
    """Whether its header looks like its rows, so that at the top of a page it may be one of them."""
