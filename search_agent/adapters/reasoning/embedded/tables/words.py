"""A question's words, each of which has to be given a part in the query."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from search_agent.domain.text.terms import fold, stem

# They only do grammar, or speak of the table itself. "Not", "each" and "per" are not among them.
_IDLE_WORDS = """
    a an the of in on at to for from by with as is are was were be been do does did has have had there it its
    that this these those which who whose what s we our us i my me you your they their he his she her please
    tell show give list find name calculate compute according table chart file sheet spreadsheet csv data
    column listed shown recorded all across during and get got made make placed place located held
    based only will here anyone
    """
IDLE = frozenset(_IDLE_WORDS.split())

_SAME_AS = {
    "qty": "quantity", "amt": "amount", "dept": "department", "pos": "position", "pts": "points",
    "nation": "country", "nations": "country", "lose": "loss", "lost": "loss", "win": "won",
}  # fmt: skip
_WORD = re.compile(r"[^\W_]+(?:(?<=\d)[.,]\d+)*|[%#]")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


class NotUnderstood(Exception):
    """The rules cannot account for the whole question."""


def _stem(word: str) -> str:
    return stem(_SAME_AS.get(word, word), "en")


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, words_in(text)))


def words_in(text: str) -> list[str]:
    return _WORD.findall(fold(_CAMEL.sub(" ", text)))


@dataclass(frozen=True)
class Span:
    """Of words."""

    start: int
    end: int

    def distance(self, other: "Span") -> int:
        return max(other.start - self.end, self.start - other.end, 0)


class Words:
    ASKING = ("which", "what", "who", "list", "name", "show")

    def __init__(self, question: str) -> None:
        self.text = _CAMEL.sub(" ", question)
        self._found = list(_WORD.finditer(self.text))
        self.written = [one[0] for one in self._found]
        self.plain = [fold(word) for word in self.written]
        self.stems = list(map(_stem, self.plain))
        self._taken: set[int] = set()

    def __len__(self) -> int:
        return len(self.plain)

    def is_free(self, span: Span) -> bool:
        return self._taken.isdisjoint(range(span.start, span.end))

    def take(self, span: Span) -> Span:
        self._taken.update(range(span.start, span.end))
        return span

    def at_characters(self, start: int, end: int) -> Span:
        inside = [at for at, one in enumerate(self._found) if one.start() < end and start < one.end()]
        return Span(inside[0], inside[-1] + 1)

    def covers(self, span: Span, start: int, end: int) -> bool:
        """Whether these characters are all of its words. The 1 of "Q1" is not."""
        return start <= self._found[span.start].start() and self._found[span.end - 1].end() <= end

    def has_open_ends(self, span: Span) -> bool:
        return not {self.plain[span.start], self.plain[span.end - 1]} & IDLE

    def matches(self, pattern: str) -> Iterator[Span]:
        """Of the words that are free."""
        line = " ".join("\0" if at in self._taken else word for at, word in enumerate(self.plain))
        for found in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", line):
            start = line.count(" ", 0, found.start())
            yield Span(start, start + found[0].count(" ") + 1)

    def take_first(self, pattern: str) -> Span | None:
        return next(map(self.take, self.matches(pattern)), None)

    def take_all(self, pattern: str) -> list[Span]:
        return [self.take(span) for span in self.matches(pattern)]

    def take_before(self, span: Span, pattern: str) -> Span | None:
        return next((self.take(one) for one in self.matches(pattern) if self.are_joined(one, span)), None)

    def are_joined(self, first: Span, second: Span) -> bool:
        """Whether only idle words lead from the one to the other."""
        between = range(first.end, second.start)
        return first.end <= second.start and all(self.plain[at] in IDLE for at in between)

    def spans(self, longest: int) -> Iterator[Span]:
        """Those that are free when their turn comes, the longest first."""
        for size in range(min(longest, len(self)), 0, -1):
            every = (Span(start, start + size) for start in range(len(self) - size + 1))
            yield from filter(self.is_free, every)

    def before(self, span: Span) -> str:
        return self.plain[span.start - 1] if span.start else ""

    def said(self, span: Span) -> str:
        return " ".join(self.plain[span.start : span.end])

    @property
    def left(self) -> list[Span]:
        """The words that still have no part."""
        free = (at for at, word in enumerate(self.plain) if at not in self._taken and word not in IDLE)
        return [Span(at, at + 1) for at in free]
