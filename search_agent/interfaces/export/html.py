"""A result as one HTML file that needs nothing else. A citation opens its quotes, with no script."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from search_agent.domain.answers.layout import Words
from search_agent.domain.answers.result import Evidence, Result
from search_agent.domain.sources.urls import safe_link
from search_agent.domain.text.inert import one_line
from search_agent.interfaces.export.document import DocumentBlock, blocks_of, title_of
from search_agent.interfaces.render.assets import as_data_url
from search_agent.interfaces.render.backing import describe_backing
from search_agent.interfaces.render.sources import cited_quote, describe_computation, describe_source

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TAGS = {"paragraph": "p", "item": "li", "quote": "blockquote", "unsourced": "aside", "code": "pre"}
_FIGURE = re.compile(r"\W{0,4}\d.{0,24}$")


def to_html(result: Result) -> str:
    page = _Page(result)
    body = "\n".join(page.body())
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    return (
        f'<!doctype html>\n<html lang="{escape(result.language)}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="referrer" content="no-referrer">\n'
        f"<title>{escape(title_of(result))}</title>\n<style>\n{style}</style>\n<main>\n{body}\n</main>\n"
        + "\n".join(page.cards())
        + "\n</html>\n"
    )


class _Page:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._evidence = {one.id: one for one in result.evidence}
        self._cards: dict[tuple[tuple[Evidence, ...], str], str] = {}

    def body(self) -> Iterator[str]:
        for tag, blocks in groupby(blocks_of(self._result), _list_tag):
            markup = "\n".join(map(self._block, blocks))
            yield f"<{tag}>\n{markup}\n</{tag}>" if tag else markup

    def cards(self) -> Iterator[str]:
        sources, language = {one.id: one for one in self._result.sources}, self._result.language
        computations = {one.id: one for one in self._result.computations}
        for (evidence, backing), name in self._cards.items():
            parts = []
            if source := sources.get(evidence[0].source or ""):
                title, origin = describe_source(source, language)
                parts.append(f"<b>{escape(title)}</b> <small>{escape(origin)}</small>")
                for quote in (cited_quote(one, source.title, False, language) for one in evidence):
                    parts.append(f"<small>{escape(quote.note)}</small>" if quote.note else "")
                    tag = "pre" if quote.code else "blockquote"
                    words = escape(quote.text or quote.code or "\n".join(quote.rows))
                    parts.append(f"<{tag}>{words} {_link('↗', safe_link(quote.link))}</{tag}>")
            else:
                parts += (f"<blockquote>{escape(one.quote)}</blockquote>" for one in evidence)
                computation = computations[evidence[0].marker]
                parts.append(f"<pre>{escape(computation.code)}</pre>")
                parts.append(f"<small>{escape(describe_computation(computation, language))}</small>")
            parts.append(f'<p class="small backing">{escape(backing)}</p>' if backing else "")
            yield f'<div popover id="{name}">{"".join(parts)}</div>'

    def _block(self, block: DocumentBlock) -> str:
        if block.kind == "table":
            header, *rows = block.rows
            head = "".join(f'<th scope="col">{self._words([cell])}</th>' for cell in header)
            lines = "\n".join(f"<tr>{''.join(map(self._cell, row))}</tr>" for row in rows)
            return f'<div class="table"><table>\n<thead><tr>{head}</tr></thead>\n{lines}\n</table></div>'
        if block.kind == "image":
            return f'<img alt="{escape(block.text)}" src="{as_data_url(block.image)}">'
        words = self._words(block.words)
        if block.link:
            words = (
                f"{words} {_link('↗', block.link)}"
                if block.kind == "cited"
                else _link(block.text, block.link)
            )
        tag = f"h{block.level}" if block.kind == "heading" else _TAGS.get(block.kind, "p")
        label = f"<b>{escape(block.label)}</b> " if block.label else ""
        style = "small last" if block.kind == "small" and block.level else block.kind
        number = f' value="{block.number}"' if block.number else ""
        return f'<{tag} class="{style}"{number}>{label}{words}</{tag}>'

    def _cell(self, words: Words) -> str:
        return f"<td{' class=figure' if _FIGURE.match(words.text) else ''}>{self._words([words])}</td>"

    def _words(self, words: Sequence[Words]) -> str:
        return " ".join(_text(one) + "".join(self._citations(one)) + _remark(one) for one in words)

    def _citations(self, words: Words) -> Iterator[str]:
        cited = [self._evidence[name] for name in words.evidence]
        backing = describe_backing(words.statement, self._result.language) if words.statement else ""
        for marker in re.findall(r"\w+", words.markers):
            if evidence := tuple(one for one in cited if one.marker == marker):
                name = self._cards.setdefault((evidence, backing), f"quote-{len(self._cards) + 1}")
                hint = escape(one_line(" … ".join(one.quote for one in evidence)))
                yield f'<button popovertarget="{name}" title="{hint}">[{marker}]</button>'


def _list_tag(block: DocumentBlock) -> str:
    return "ol" if block.number else "ul" if block.kind == "item" else ""


def _text(words: Words) -> str:
    pieces = words.pieces
    text = "".join(f"<mark>{escape(one)}</mark>" if is_marked else escape(one) for one, is_marked in pieces)
    return f"<i>{text}</i>" if words.is_judgement else text


def _remark(words: Words) -> str:
    return f' <small class="remark">({escape(words.remark)})</small>' if words.remark else ""


def _link(text: str, url: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else ""
