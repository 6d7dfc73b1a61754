"""Tells the main text of a web page from the menus, teasers and comments around it."""

import re
from collections.abc import Sequence
from itertools import islice

from lxml.html import HtmlElement

from search_agent.adapters.extract.html.blocks import Block
from search_agent.adapters.extract.lines import UNSPACED

_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_MOST_ELEMENTS = 30_000
_SHINGLE = 3
_TELLING_TOKENS = 8
"""A block this long is recognised by its wording; a shorter one could stand anywhere on the page."""


def main_blocks(root: HtmlElement, blocks: Sequence[Block]) -> list[Block]:
    """The blocks that trafilatura keeps, or all but the navigation where it finds nothing or is too slow."""
    is_huge = next(islice(root.iter(), _MOST_ELEMENTS, None), None) is not None
    kept = set() if is_huge else _matching(blocks, _trafilatura_text(root))
    if not kept:
        return [block for block in blocks if not block.furniture] or list(blocks)
    kept |= _structure_among(blocks, kept)
    return [blocks[index] for index in sorted(kept)]


def _trafilatura_text(root: HtmlElement) -> str:
    from trafilatura import extract

    try:
        return extract(root, include_comments=False, include_tables=True) or ""
    except RecursionError:
        return ""


def _matching(blocks: Sequence[Block], text: str) -> set[int]:
    lines = [_tokens(line) for line in text.splitlines()]
    whole_lines = set(lines)
    shingles = _shingles([token for line in lines for token in line])
    telling: dict[tuple[str, ...], int] = {}
    short = set()
    for index, block in enumerate(blocks):
        tokens = _tokens(block.text)
        if len(tokens) >= _TELLING_TOKENS:
            own = _shingles(tokens)
            if len(own & shingles) > 0.7 * len(own) and (tokens in whole_lines or not block.linked):
                telling.setdefault(tokens, index)
        elif tokens and tokens in whole_lines and not block.furniture:
            short.add(index)
    return set(telling.values()) | short


def _structure_among(blocks: Sequence[Block], kept: set[int]) -> set[int]:
    """What trafilatura is apt to lose in or after the main text: tables, code, definitions and headings."""
    added: set[int] = set()
    for index in range(min(kept), max(kept)):
        block = blocks[index]
        if (block.kind in ("table", "code") or block.depth) and not (block.furniture or block.linked):
            added.add(index)
    for index in range(max(kept) + 1, len(blocks)):
        if blocks[index].kind not in ("table", "code") or blocks[index].furniture or blocks[index].linked:
            break
        added.add(index)
    for index in reversed(range(max(kept))):
        block = blocks[index]
        heads_kept_text = block.kind in ("heading", "term") and (index + 1 in kept or index + 1 in added)
        if heads_kept_text and not (block.furniture or block.linked):
            added.add(index)
    return added


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text))


def _shingles(tokens: Sequence[str]) -> set[tuple[str, ...]]:
    return set(zip(*(tokens[shift:] for shift in range(_SHINGLE)), strict=False))
