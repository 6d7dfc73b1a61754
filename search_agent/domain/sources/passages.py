"""Passages are what a judge reads; quotes are what it points at. Both are offsets into a page."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from search_agent.domain.answers.gate import Ground
from search_agent.domain.frozen import Frozen
from search_agent.domain.sources.boilerplate import boilerplate_lines
from search_agent.domain.sources.pages import Page
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.sentences import Span, split_sentences
from search_agent.domain.text.tokens import estimate_tokens

# A passage this full ends with its paragraph rather than in the middle of the next one.
_FULL_ENOUGH = 0.6
_ROWS_ABOVE_CHARS = 4000
_LINE_OF_CODE = re.compile(r"[ \t]{0,200}\S.{0,600}")


class Quote(Frozen):
    """A stretch of a page. It has no text of its own, so it cannot differ from the page."""

    page: Page
    start: int
    end: int
    language: str

    @property
    def text(self) -> str:
        return self.page.text[self.start : self.end]

    @property
    def context(self) -> str:
        return self.page.context_at(self.start)

    @property
    def label(self) -> str:
        """The title and heading, which name what a passage often only calls "it"."""
        return _label(self.page.title, self.context)

    @property
    def is_code(self) -> bool:
        return self.page.stretch_at(self.start, "code") is not None

    @property
    def place(self) -> tuple[str, int, int]:
        return self.page.key, self.start, self.end

    @property
    def lines(self) -> tuple["Quote", ...]:
        spans = (line.span() for line in re.finditer(r"[^\n]+", self.text))
        return tuple(
            Quote(page=self.page, start=self.start + a, end=self.start + b, language=self.language)
            for a, b in spans
        )

    def overlaps(self, other: "Quote") -> bool:
        return self.page.key == other.page.key and self.start < other.end and other.start < self.end

    def holds(self, other: "Quote") -> bool:
        return self.page.key == other.page.key and self.start <= other.start and other.end <= self.end

    @property
    def ground(self) -> Ground:
        page = self.page
        note = page.note_at(self.start)
        first_row = note.first_row if note.text or page.table_at(self.start) else self.start
        return Ground(
            quote=self.text,
            title=self.page.title,
            context=self.context,
            published=self.page.published,
            language=self.language,
            url=page.url,
            page_text=page.text,
            header=page.table_header_at(self.start),
            rows_above=page.text[max(first_row, self.start - _ROWS_ABOVE_CHARS) : self.start],
        )


class Passage(Quote):
    spans: tuple[Span, ...]

    @property
    def sentences(self) -> list[Quote]:
        return [Quote(page=self.page, start=a, end=b, language=self.language) for a, b in self.spans]

    @property
    def without_heading(self) -> "Passage":
        """Its label has the heading anyway."""
        (start, end), *rest = self.spans
        if rest and self.page.text[end] == "\n" and self.page.text[start:end] in self.label:
            return self.model_copy(update={"start": rest[0][0], "spans": tuple(rest)})
        return self

    @property
    def labelled_text(self) -> str:
        return f"{self.label}\n{self.text}".lstrip()

    @property
    def searched_text(self) -> str:
        """Like `labelled_text` without the unit note, which is too slow to find for every passage."""
        label = _label(self.page.title, self.page.context_at(self.start, with_note=False))
        return f"{label}\n{self.text}".lstrip()


def _label(title: str, context: str) -> str:
    return context if title in context else " — ".join(filter(None, (title, context)))


class Cuts(NamedTuple):
    language: str
    sentences: list[list[Span]]
    """Of each passage."""

    def passages_of(self, page: Page) -> list[Passage]:
        return [
            Passage(
                page=page, start=spans[0][0], end=spans[-1][1], language=self.language, spans=tuple(spans)
            )
            for spans in self.sentences
        ]


def cut_passages(page: Page, target_tokens: int) -> list[Passage]:
    return find_cuts(page, target_tokens).passages_of(page)


def find_cuts(page: Page, target_tokens: int) -> Cuts:
    """Cut a page on sentence bounds. No passage crosses a heading, a table's edge, a PDF page or a slide.

    What is no evidence, such as a list of references, is in no passage.
    """
    language = detect_language(page.text)
    left_out = boilerplate_lines(page)
    edges = {heading.start for heading in page.headings} | set(page.page_starts)
    edges |= {table.start for table in page.tables} | {table.end + 1 for table in page.tables}
    edges |= {later.start for one, later in pairwise(page.places) if later.name != one.name}
    edges |= {one.end + 1 for one in page.stretches if one.kind == "code"}
    groups: list[list[Span]] = []
    tokens = 0
    for start, end in _sentences(page, language):
        if left_out and page.text.rfind("\n", 0, start) + 1 in left_out:
            tokens = target_tokens * 2
            continue
        size = estimate_tokens(page.text[start:end])
        opens_block = page.text[start - 1 : start] == "\n"
        limit = target_tokens * _FULL_ENOUGH if opens_block else target_tokens - size / 2
        if not groups or start in edges or tokens >= limit:
            groups.append([])
            tokens = 0
        groups[-1].append((start, end))
        tokens += size
    return Cuts(language, groups)


def _sentences(page: Page, language: str) -> Iterator[Span]:
    """A line of code stays whole, with its indentation."""
    position = 0
    for code in (*(one for one in page.stretches if one.kind == "code"), None):
        prose = page.text[position : code.start if code else None]
        yield from ((position + a, position + b) for a, b in split_sentences(prose, language))
        if code:
            yield from (line.span() for line in _LINE_OF_CODE.finditer(page.text, code.start, code.end))
            position = code.end


def within_paragraph(passage: Passage, max_chars: int) -> Passage:
    """With the rest of the paragraphs that it was cut from, as far as there is room; what precedes first."""
    text = passage.page.text
    first = text.rfind("\n", 0, passage.start) + 1
    last = len(text) if (found := text.find("\n", passage.end)) < 0 else found
    room = max_chars - len(passage.text)

    def sentences(start: int, end: int) -> list[Span]:
        return [(start + a, start + b) for a, b in split_sentences(text[start:end], passage.language)]

    # Twice the room, so that the sentence which the slice cuts is never among those that fit.
    before = sentences(max(first, passage.start - 2 * max_chars), passage.start)
    before = [span for span in before if passage.start - span[0] <= room]
    start = before[0][0] if before else passage.start
    after = sentences(passage.end, min(last, passage.end + 2 * max_chars))
    spans = (*before, *passage.spans, *(span for span in after if span[1] - start <= max_chars))
    return passage.model_copy(update={"start": start, "end": spans[-1][1], "spans": spans})


def by_page(quotes: Iterable[Quote]) -> list[list[Quote]]:
    """Quotes grouped by page, the pages in the order in which they first appear."""
    pages: dict[str, list[Quote]] = {}
    for quote in quotes:
        pages.setdefault(quote.page.key, []).append(quote)
    return list(pages.values())


def first_of_each(passages: Iterable[Passage], group: Callable[[Passage], str]) -> list[Passage]:
    firsts: dict[str, Passage] = {}
    for passage in passages:
        firsts.setdefault(group(passage), passage)
    return list(firsts.values())


def join_adjacent(quotes: Iterable[Quote]) -> tuple[Quote, ...]:
    """Join neighbours under one heading and on one PDF page or slide, but no code with prose."""

    def setting(quote: Quote) -> object:
        page, start = quote.page, quote.start
        place = bisect_right(page.places, start, key=lambda one: one.start)
        return quote.context, page.page_number_at(start), place, quote.is_code

    joined: list[Quote] = []
    for on_page in by_page(quotes):
        ordered = sorted(on_page, key=lambda quote: quote.start)
        for _, run in groupby(ordered, setting):
            first, *rest = run
            joined.append(first)
            for quote in rest:
                last = joined[-1]
                if quote.page.text[last.end : quote.start].strip():
                    joined.append(quote)
                else:
                    joined[-1] = last.model_copy(update={"end": max(last.end, quote.end)})
    return tuple(joined)
