"""The source list of a result, which every format shows in the same way."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from typing import get_args

from search_agent.domain.answers.result import (
    Computation,
    Evidence,
    Lead,
    QuotedCell,
    Result,
    SearchMade,
    Source,
)
from search_agent.domain.evidence.verdicts import Verdict
from search_agent.domain.queries.wording import written_number
from search_agent.domain.sources.pages import CELL_BAR
from search_agent.domain.text.inert import one_line, printable
from search_agent.domain.text.phrases import phrase

_ASIDE = re.compile(r" \((from [^()]+)\)")
_LOW = 0.6


@dataclass(frozen=True)
class CitedQuote:
    text: str
    """Empty where the answer has shown the quote already, and where `rows` or `code` stand for it."""
    note: str
    link: str
    rows: tuple[str, ...] = ()
    """Each with the names of its columns."""
    code: str = ""

    @property
    def lines(self) -> tuple[str, ...]:
        return (f"“{self.text}”",) if self.text else self.rows

    @property
    def wording(self) -> str:
        return " ".join(filter(None, (" / ".join(self.lines), self.note and f"({self.note})")))


@dataclass(frozen=True)
class CitedSource:
    marker: str
    title: str
    origin: str
    quotes: list[CitedQuote]
    url: str


def cited_sources(result: Result) -> list[CitedSource]:
    """The sources that statements cite, with the quotes that they cite."""
    cited = {name for statement in result.statements for name in statement.evidence}
    queries = {one.id for one in result.computations if one.query or one.formula}
    cited |= {name for one in result.evidence if one.computation in queries for name in one.inputs}
    shown = {
        name for statement in result.statements if statement.block == "quote" for name in statement.evidence
    }
    listed = []
    for source in result.sources:
        evidence = [item for item in result.evidence if item.source == source.id and item.id in cited]
        # A line of a block of code that the answer shows whole.
        blocks = [one for one in evidence if one.is_code and one.id in shown]
        evidence = [
            one
            for one in evidence
            if one.id in shown or not any(b.start <= one.start and one.end <= b.end for b in blocks)
        ]
        if evidence:
            listed.append(
                CitedSource(
                    f"[{source.id[1:]}]",
                    *describe_source(source, result.language),
                    quotes=[
                        cited_quote(item, source.title, item.id in shown, result.language)
                        for item in evidence
                    ],
                    url=source.url,
                )
            )
    return listed


def describe_computation(computation: Computation, language: str) -> str:
    """Who wrote it, and for a query what it ran over."""
    if computation.formula:
        return phrase("by_formula", language)
    if not (query := computation.query):
        return phrase("computed", language).format(computation.runner)
    table = f"[{query.source[1:]}] (SHA-256 {query.file_sha256 or query.sha256})"
    matched = [] if query.matched is None else [written_number(query.matched, language)]
    parts = (
        phrase(f"query_by_{query.written_by}", language),
        phrase("query_ran", language).format(written_number(query.rows, language), table),
        *map(phrase("query_matched", language).format, matched),
        *query.notes,
    )
    return one_line(" ".join(parts))


def lead_title(lead: Lead, language: str) -> str:
    flag = f"{phrase('retracted', language)}: " if lead.retracted else ""
    title = one_line(lead.title or lead.url)
    notes = one_line("; ".join(filter(None, (lead.place, phrase("ocr", language) if lead.ocr else ""))))
    return (title if title.startswith(flag) else flag + title) + (notes and f" ({notes})")


def describe_search(search: SearchMade, language: str) -> str:
    return one_line(
        f"{search.query} ({search.backend}; {search.error or phrase('hits', language).format(search.hits)})"
    )


def shows_leads(result: Result) -> bool:
    """Those of many open claims would bury the rest, unless nothing could be verified."""
    is_short = (result.task == "ask" and result.intent != "analysis") or (
        result.task == "research" and not result.statements
    )
    return is_short or len(result.claims) == 1 or result.reason == "unsupported_language"


def summary_line(result: Result) -> str:
    """Which engine answered, how surely, and what it took."""
    usage, language = result.usage, result.language
    counts = {
        "searches": usage.searches,
        "pages": usage.fetches,
        "tokens": usage.prompt_tokens + usage.completion_tokens,
        "cached": usage.cache_hits,
    }
    parts = [
        *(_tally(result) if result.task == "check" else _outcome(result)),
        f"{phrase('engine', language)}: {result.engine}"
        + (f" ({result.model})" if result.engine == "llm" else ""),
        *(f"{phrase(name, language)}: {count}" for name, count in counts.items() if count),
        f"${usage.cost:.4f}" if usage.cost else "",
        f"{usage.seconds:.1f} s",
        f"{phrase('run', language)} {result.run_id}" if result.saved else "",
    ]
    return one_line(" · ".join(filter(None, parts)))


def _outcome(result: Result) -> list[str]:
    settled = [claim.confidence for claim in result.claims if claim.verdict != "insufficient_evidence"]
    is_shaky = result.status == "answered" and result.intent == "factual" and min(settled, default=1) < _LOW
    caution = f" ({phrase('low_confidence', result.language)})" if is_shaky else ""
    return [
        f"{result.status} ({result.reason})" if result.reason else result.status,
        f"{phrase('confidence', result.language)} {min(settled):.2f}{caution}" if settled else "",
    ]


def _tally(result: Result) -> list[str]:
    language, verdicts = result.language, Counter(claim.verdict for claim in result.claims)
    counts = {f"verdict_{verdict}": verdicts[verdict] for verdict in get_args(Verdict)}
    counts["passed_over"] = sum(one.why != "no_claim" for one in result.passed_over)
    counts["bad_citations"] = count_faulty_citations(result)
    return [
        *(f"{phrase(name, language)}: {count}" for name, count in counts.items() if count),
        f"{phrase('text_date', language)} {result.text_date}" if result.text_date else "",
    ]


def count_faulty_citations(result: Result) -> int:
    """One that fails several claims of its sentence counts once."""
    return len({(c.start, one.label, one.url) for c in result.claims for one in c.citations if one.is_faulty})


def describe_source(source: Source, language: str) -> tuple[str, str]:
    """Its title, and where and when it appeared."""
    return one_line(source.title or source.publisher), one_line(
        ", ".join(filter(None, _origin(source, language)))
    )


def _origin(source: Source, language: str) -> list[str]:
    if not (paper := source.paper):
        return [source.publisher if source.title else "", str(source.published or "")]
    return [
        f"{paper.authors[0]} et al." if len(paper.authors) > 2 else " & ".join(paper.authors),
        paper.venue or source.publisher,
        str(paper.year or ""),
        phrase("preprint", language) if paper.preprint else "",
        paper.doi and f"doi:{paper.doi}",
        phrase("retracted", language) if paper.retracted else "",
    ]


def cited_quote(evidence: Evidence, title: str, is_shown: bool, language: str) -> CitedQuote:
    rows = tuple(one_line(" · ".join(map(_named, row))) for row in evidence.rows)
    # A message's sender and date stand in its heading and in its place.
    context = _ASIDE.sub(lambda aside: "" if aside[1] in evidence.place else aside[0], evidence.context)
    parts = (part for part in context.split(" — ") if not _is_in_place(part, evidence.place))
    context = " — ".join(takewhile(lambda part: not (rows and CELL_BAR.search(part)), parts))
    notes = [
        context if context not in title and context not in evidence.quote else "",
        evidence.place,
        phrase("page", language).format(evidence.page) if evidence.page else "",
        phrase("ocr", language) if evidence.ocr else "",
        phrase("snippet", language) if evidence.kind == "snippet" else "",
        phrase("abstract", language) if evidence.abstract_only else "",
    ]
    code = printable(evidence.quote) if evidence.is_code and not is_shown else ""
    text = "" if is_shown or rows or code else one_line(evidence.quote)
    return CitedQuote(text, one_line("; ".join(filter(None, notes))), evidence.link, rows, code)


def _is_in_place(heading: str, place: str) -> bool:
    """A sheet's name is its heading too."""
    return place.partition(", ")[0] in (heading, f"Sheet {heading}", f"Chapter “{heading}”")


def _named(cell: QuotedCell) -> str:
    return f"{cell.column.rstrip(':')}: {cell.text}" if cell.column else cell.text
