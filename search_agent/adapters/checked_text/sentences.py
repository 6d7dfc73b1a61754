"""From the blocks of a text to its sentences, each with what it cites."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from html import unescape
from itertools import zip_longest

from search_agent.adapters.checked_text.addresses import followable, is_relative
from search_agent.adapters.checked_text.datelines import take_date
from search_agent.adapters.checked_text.inline import Link, bare_links, hide_marks, markdown_links, noted_file
from search_agent.adapters.checked_text.layout import HIDDEN, Canvas, LayoutBlock, blocks_of
from search_agent.adapters.checked_text.marks import is_mark
from search_agent.adapters.checked_text.notes import Note, cited_in, take_notes
from search_agent.adapters.extract.lines import clean_line, ends_sentence
from search_agent.domain.checking.documents import Citation, Document, Sentence
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.sentences import split_sentences

_LONGEST_SENTENCE = 1000
_MOST_CITATIONS = 10
_DEEPEST = 40
# With the hidden addresses of other links.
_AROUND_A_LINK = 1000
_EMPTIED = Cue(
    r" ?[(\[（](?:%pages.see%|%pages.source%:?|[\s,;])*[)\]）]"
    r"|(?:, ?|(?<!\w )| (?=[A-Z]))%<pages.source%:\W*$"
    r"|(?<=\w)\s+(?=[.,;:](?:\s|$))|(?<=\.) \.$|(?: ?[,;]){1,10}+ ?(?=[.!?]?$)"
)


@dataclass(frozen=True)
class SourceText:
    """A text, and what its file told beyond that."""

    text: str
    is_markdown: bool = False
    body_start: int = 0
    title: str = ""
    dated: date | None = None
    links: Sequence[Link] = ()
    headings: frozenset[int] = frozenset()
    page_starts: Sequence[int] = ()
    unread: tuple[str, ...] = ()

    def masked_by(self, mask: Callable[[str], str]) -> "SourceText":
        links = [link._replace(url=mask(link.url)) for link in self.links]
        return replace(self, text=mask(self.text), title=mask(self.title), links=links)


def as_document(source: SourceText, url: str | None, *, has_folder: bool) -> Document:
    """Only in a text that `has_folder` does a relative link lead to a file."""
    text = source.text
    canvas = Canvas(text)
    blocks = blocks_of(text, canvas, is_wrapped=source.is_markdown, headings=source.headings)
    blocks = [block for block in blocks if block.start >= source.body_start]
    links = _links(source, blocks, canvas)
    language = detect_language(" ".join(_shown(block, canvas) for block in blocks[:200]))
    _hide_citation_marks(blocks, links, canvas, language)
    links = [
        [found for link in own for found in _followed(link, url if has_folder else None)] for own in links
    ]
    dated = take_date(blocks, canvas, language)
    notes = take_notes(blocks, links, canvas)
    places = _Places(source)
    sentences: list[Sentence] = []
    heading = ""
    lead_ins = _LeadIns(text)
    for block, its_links in zip(blocks, links, strict=True):
        is_quoted = block.kind in ("code", "reference")
        cited = (
            [] if is_quoted else _placed(block, cited_in(block, its_links, notes, canvas, language), canvas)
        )
        around = _shown(block.header, canvas) if block.header else lead_ins.of(block)
        found = list(_sentences(block, canvas, language))
        for (start, end, words), citations in zip(found, _shared_out(cited, found), strict=True):
            fields = {"kind": block.kind, "heading": heading, "lead_in": around, **places.of(start)}
            sentences.append(Sentence(text=words, start=start, end=end, citations=citations, **fields))
        if found and block.kind == "heading" and not block.header:
            heading = found[0][2]
        if found:
            lead_ins.hear(block, found[-1][2])
    title = source.title or next((one.text for one in sentences[:1] if one.kind == "heading"), "")
    return Document(
        text=text,
        url=url,
        title=title,
        language=language,
        dated=source.dated or dated,
        sentences=tuple(_with_listed_sources(sentences, notes)),
        unread=source.unread,
    )


class _LeadIns:
    """What an item stands under: the item that it is indented below, or else the line that opens its list."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[tuple[int, str]] = []

    def of(self, block: LayoutBlock) -> str:
        depth = self._depth(block)
        return next((words for level, words in reversed(self._open) if level < depth), "")

    def hear(self, block: LayoutBlock, words: str) -> None:
        depth = self._depth(block)
        self._open = [one for one in self._open if one[0] < depth]
        if words.endswith((":", "：")) or (block.kind == "item" and not ends_sentence(words)):
            self._open.append((depth, words))

    def _depth(self, block: LayoutBlock) -> int:
        if block.kind != "item":
            return -1
        line = self._text[max(0, block.start - _DEEPEST) : block.start].splitlines()[-1]
        # The items of a numbered list often have bullets below them that are not indented.
        return 2 * (len(line) - len(line.lstrip())) + (not block.number)


class _Places:
    def __init__(self, source: SourceText) -> None:
        self._line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", source.text))]
        self._page_starts = source.page_starts

    def of(self, offset: int) -> dict[str, int | None]:
        page = bisect_right(self._page_starts, offset) or None
        return {"line": bisect_right(self._line_starts, offset), "page": page}


def _links(source: SourceText, blocks: Sequence[LayoutBlock], canvas: Canvas) -> list[list[Link]]:
    links: list[list[Link]] = [[] for _ in blocks]
    for link in source.links if blocks else ():
        links[max(0, bisect_right(blocks, link.offset, key=lambda block: block.start) - 1)].append(link)
    for block, own in zip(blocks, links, strict=True):
        if block.kind != "code":
            own += markdown_links(block, canvas) if source.is_markdown else ()
            own += (*bare_links(block, canvas), *noted_file(block, canvas))
            if source.is_markdown:
                hide_marks(block, canvas)
    return links


def _hide_citation_marks(
    blocks: Sequence[LayoutBlock], links: Sequence[Sequence[Link]], canvas: Canvas, language: str
) -> None:
    def shown(start: int, end: int) -> str:
        return canvas.read(start, end).replace(HIDDEN, "")

    every = {shown(link.offset, link.offset + link.length) for own in links for link in own}
    for block, own in zip(blocks, links, strict=True):
        worded = sorted(link for link in own if link.length)
        for link, following in zip_longest(worded, worded[1:]):
            end = link.offset + link.length
            before = shown(max(block.start, link.offset - _AROUND_A_LINK), link.offset)
            after = shown(end, min(following.offset if following else block.end, end + _AROUND_A_LINK))
            if is_mark(before, shown(link.offset, end).strip(), after, link.url, every, language):
                canvas.hide(link.offset, end)


def _followed(link: Link, own_url: str | None) -> Iterator[Link]:
    """A relative link that leads nowhere is still named."""
    if url := followable(link.url, own_url):
        yield link._replace(url=url)
    elif link.label or is_relative(link.url):
        yield Link(link.offset, label=link.label or link.url)


def _shown(block: LayoutBlock, canvas: Canvas) -> str:
    return _tidy(canvas.read(block.start, block.end).replace(HIDDEN, ""))


def _tidy(words: str) -> str:
    return _EMPTIED.sub("", clean_line(unescape(words)))


def _sentences(block: LayoutBlock, canvas: Canvas, language: str) -> Iterator[tuple[int, int, str]]:
    marked = canvas.read(block.start, block.end)
    offsets = [block.start + at for at, character in enumerate(marked) if character != HIDDEN]
    shown = marked.replace(HIDDEN, "")
    if block.kind in ("prose", "item"):
        spans = split_sentences(shown, language, _LONGEST_SENTENCE)
    else:
        spans = [(0, len(shown))] if shown.strip() else []
    for start, end in spans:
        if any(map(str.isalnum, words := _tidy(shown[start:end]))):
            yield offsets[start], offsets[end - 1] + 1, words


def _placed(
    block: LayoutBlock, cited: Iterable[tuple[int, Citation]], canvas: Canvas
) -> list[tuple[int, Citation]]:
    """In the text's order, each with its `place`."""
    placed: list[tuple[int, Citation]] = []
    place = before = block.start
    for offset, citation in sorted(cited, key=lambda one: one[0]):
        place = offset if any(map(str.isalnum, canvas.read(before, offset))) else place
        placed.append((offset, citation.model_copy(update={"place": place})))
        before = offset
    return placed


def _shared_out(
    cited: Sequence[tuple[int, Citation]], sentences: Sequence[tuple[int, int, str]]
) -> list[tuple[Citation, ...]]:
    """A mark belongs to the sentence that it stands in or follows. One with none borrows the next one's."""
    own: list[dict[str, Citation]] = [{} for _ in sentences]
    for offset, citation in cited if sentences else ():
        index = max(0, bisect_right(sentences, offset, key=lambda sentence: sentence[0]) - 1)
        own[index].setdefault(citation.url or citation.label, citation)
    shared: list[tuple[Citation, ...]] = []
    later: tuple[Citation, ...] = ()
    for citations in (tuple(each.values())[:_MOST_CITATIONS] for each in reversed(own)):
        shared.append(citations or later)
        later = tuple(one.model_copy(update={"is_borrowed": True}) for one in citations) or later
    return shared[::-1]


def _with_listed_sources(sentences: Sequence[Sentence], notes: Sequence[Note]) -> Iterator[Sentence]:
    """Sources that no mark refers to stand for all that is uncited above them, up to the list before."""
    used = {citation.label for sentence in sentences for citation in sentence.citations}
    loose = [note for note in notes if note.urls and (not note.label or note.label not in used)]
    prose_starts = [sentence.start for sentence in sentences if sentence.kind != "reference"]
    lists: dict[int, list[Citation]] = {}
    for note in loose:
        lists.setdefault(bisect_right(prose_starts, note.block.start), []).extend(
            one.model_copy(update={"place": note.block.start}) for one in note.citations()
        )
    ends = sorted(lists)
    for sentence in sentences:
        following = ends[bisect_right(ends, bisect_right(prose_starts, sentence.start) - 1) :][:1]
        listed = tuple(lists[following[0]][:_MOST_CITATIONS]) if following else ()
        yield sentence if sentence.citations else sentence.model_copy(update={"citations": listed})
