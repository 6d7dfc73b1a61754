"""Whether the parts of a receipt agree with each other. It cannot tell that a site really served a page."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from search_agent.domain.gate import GATE_VERSION, STRICTER_SINCE
from search_agent.domain.pages import Page
from search_agent.domain.passages import Quote
from search_agent.domain.phrases import phrase
from search_agent.domain.receipts.faults import Audit, Fault
from search_agent.domain.receipts.receipt import Receipt, sealed
from search_agent.domain.receipts.regating import objections_in
from search_agent.domain.result import ClaimResult, Evidence, Result
from search_agent.domain.runs import CallKind, request_key
from search_agent.domain.text.inert import one_line, unescape_markdown
from search_agent.domain.urls import canonical, link_to_text
from search_agent.domain.verdicts import Verdict

_CALLS: dict[str, CallKind] = {"model_calls": "model", "searches": "search", "fetches": "fetch"}
_MARKERS = re.compile(r" ((?:\[\d+\])+)$")
_OPENER = re.compile(r"^[->] ")
_BYLINE = re.compile(r" \(.+, [^,()]+\)")
_SHOWN_CHARS = 80


def audit(receipt: Receipt, raw: Mapping[str, Any]) -> Audit:
    """`raw` is the JSON that `receipt` was read from, which is what its hashes are of."""
    result, texts = receipt.result, {page.source: page for page in receipt.pages}
    pages = {source.id: texts[source.id].as_page(source) for source in result.sources if source.id in texts}
    quotes = {
        one.id: Quote(
            page=pages[one.source], start=one.start, end=one.end, language=texts[one.source].language
        )
        for one in result.evidence
        if one.source in pages
    }
    mismatches = [*_sources(receipt, pages), *_calls(receipt, raw), *_references(result), *_text(result)]
    mismatches += _verdict_lines(result)
    mismatches += (fault for one in result.evidence for fault in _cut_again(one, quotes.get(one.id)))
    warnings = []
    for place, objection in objections_in(result, quotes, receipt.periods):
        message = f"its evidence does not hold {_shown(objection.text)} ({objection.kind.replace('_', ' ')})"
        if STRICTER_SINCE.get(objection.kind, 1) > receipt.gate_version:
            message += f"; only a gate newer than version {receipt.gate_version} objects"
            warnings.append(Fault(kind="gate", place=place, message=message))
        else:
            mismatches.append(Fault(kind="gate", place=place, message=message))
    if receipt.gate_version > GATE_VERSION:
        message = f"it passed gate {receipt.gate_version}, and this release has {GATE_VERSION}; upgrade"
        warnings.append(Fault(kind="gate", place="the receipt", message=message))
    if sealed(raw)["sha256"] != receipt.sha256:
        mismatches.append(Fault(kind="hash", place="the receipt", message="it was changed after its export"))
    return Audit(
        run_id=result.run_id,
        query=result.query,
        made_by=receipt.made_by,
        gate_version=receipt.gate_version,
        counts={
            "pages": len(receipt.pages),
            "calls": sum(len(raw[name]) for name in _CALLS),
            "quotes": len(result.evidence),
            "statements": len(result.statements),
        },
        mismatches=tuple(dict.fromkeys(mismatches)),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _sources(receipt: Receipt, pages: Mapping[str, Page]) -> Iterator[Fault]:
    stated = {page.source: page.sha256 for page in receipt.pages}
    fetched = [(call.reply.get("url"), call.reply.get("sha256")) for call in receipt.fetches if call.reply]
    hits = (call.reply.get("urls") for call in receipt.searches if call.reply)
    found = {canonical(str(url)) for urls in hits if isinstance(urls, list) for url in urls}
    for source in receipt.result.sources:
        place, page = f"source {source.id}", pages.get(source.id)
        if page is None:
            yield Fault(kind="source", place=place, message=f"the text of {source.url} is missing")
        elif {source.sha256, stated[source.id]} != {page.sha256}:
            yield Fault(
                kind="hash", place=place, message=f"the text of {source.url} does not have its sha256"
            )
        elif (page.url, page.sha256) not in fetched and (
            page.kind in ("html", "pdf") or canonical(page.url) not in found
        ):
            yield Fault(
                kind="source", place=place, message=f"no call of the run gave this text of {page.url}"
            )


def _calls(receipt: Receipt, raw: Mapping[str, Any]) -> Iterator[Fault]:
    for name, kind in _CALLS.items():
        for number, (call, fields) in enumerate(zip(getattr(receipt, name), raw[name], strict=True), 1):
            if call.key != request_key(kind, call.request):
                yield Fault(kind="hash", place=f"{kind} call {number}", message="its request was changed")
            elif call.sha256 != sealed(fields)["sha256"]:
                yield Fault(kind="hash", place=f"{kind} call {number}", message="its reply was changed")


def _cut_again(evidence: Evidence, quote: Quote | None) -> Iterator[Fault]:
    place, span = f"evidence {evidence.id}", f"{evidence.start}-{evidence.end}"
    if quote is None:
        yield Fault(
            kind="reference", place=place, message=f"there is no text of its source {evidence.source}"
        )
        return
    page = quote.page
    if not 0 <= quote.start < quote.end <= len(page.text) or quote.text != evidence.quote:
        message = f"it quotes {_shown(evidence.quote)}, but at {span} the page has {_shown(quote.text)}"
        yield Fault(kind="quote", place=place, message=message)
        return
    agrees = {
        "context": evidence.context == quote.context,
        "page": evidence.page == page.page_number_at(quote.start),
        "kind": (evidence.kind == "snippet") == (page.kind == "snippet"),
        "abstract_only": evidence.abstract_only == (page.kind == "abstract"),
        "link": evidence.link.partition("#")[0] == link_to_text(page.url, ""),
    }
    for field in (field for field, is_right in agrees.items() if not is_right):
        yield Fault(kind="quote", place=place, message=f"its {field} is not that of the page at {span}")


def _references(result: Result) -> Iterator[Fault]:
    ids = Counter([*(one.id for one in result.evidence), *(one.id for one in result.sources)])
    for name in (name for name, count in ids.items() if count > 1):
        yield Fault(kind="reference", place="the result", message=f"the id {name} stands for two things")
    quoted = {one.id: one_line(one.quote) for one in result.evidence}
    cited = {f"statement {number}": one.evidence for number, one in enumerate(result.statements, 1)}
    cited |= {f"claim {number}": _cited_by(one) for number, one in enumerate(result.claims, 1)}
    for place, names in cited.items():
        for name in (name for name in names if name not in quoted):
            yield Fault(kind="reference", place=place, message=f"it cites {name}, which is not there")
    for number, one in enumerate(result.statements, 1):
        if one.block == "quote" and one.text not in map(quoted.get, one.evidence):
            message = f"it is shown as a quote, but its evidence does not say {_shown(one.text)}"
            yield Fault(kind="quote", place=f"statement {number}", message=message)


def _cited_by(claim: ClaimResult) -> tuple[str, ...]:
    return (*claim.all_evidence, *(claim.reported.all_evidence if claim.reported else ()))


def _text(result: Result) -> Iterator[Fault]:
    """What a reader sees with a marker must be a statement, under the markers of its own sources."""
    sources = {one.id: one.source[1:] for one in result.evidence}
    by_sources: dict[frozenset[str | None], set[str]] = {}
    for one in result.statements:
        by_sources.setdefault(frozenset(map(sources.get, one.evidence)), set()).add(one.text)
    shown = set()
    for line in result.text.split("\n"):
        if markers := _MARKERS.search(line):
            said = unescape_markdown(_OPENER.sub("", line[: markers.start()]))
            texts = by_sources.get(frozenset(re.findall(r"\d+", markers[1])), ())
            same = [text for text in texts if _is_with_byline(said, text)]
            shown.update(same)
            if not same:
                message = f"{_shown(said)} {markers[1]} is not a statement with these sources"
                yield Fault(kind="text", place="the answer", message=message)
    for number, one in enumerate(result.statements, 1):
        if one.text not in shown:
            yield Fault(
                kind="text", place=f"statement {number}", message="the answer's text does not have it"
            )


def _verdict_lines(result: Result) -> Iterator[Fault]:
    lines = set(map(unescape_markdown, result.text.split("\n")))
    for number, claim in enumerate(result.claims, 1):
        for verdict in (other for other in get_args(Verdict) if other != claim.verdict):
            if one_line(f"{number}. {phrase(f'verdict_{verdict}', result.language)}: {claim.text}") in lines:
                message = f"its verdict is {claim.verdict}, but the answer's text says {verdict}"
                yield Fault(kind="text", place=f"claim {number}", message=message)


def _is_with_byline(said: str, text: str) -> bool:
    return said == text or (said.startswith(text) and bool(_BYLINE.fullmatch(said[len(text) :])))


def _shown(text: str) -> str:
    return f"“{one_line(text[:_SHOWN_CHARS])}{'…' if len(text) > _SHOWN_CHARS else ''}”"
