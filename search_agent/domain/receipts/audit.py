"""Whether the parts of a receipt agree with each other. It cannot tell that a site really served a page."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import zip_longest
from typing import Any, get_args

from pydantic import ValidationError

from search_agent.domain.answers.citations import quoted_rows, whereabouts
from search_agent.domain.answers.gate import GATE_VERSION, READ_SINCE, STRICTER_SINCE
from search_agent.domain.answers.layout import is_wording_of, parts_of
from search_agent.domain.answers.result import ClaimResult, Computation, Evidence, Result
from search_agent.domain.evidence.verdicts import Verdict
from search_agent.domain.queries.selection import Select
from search_agent.domain.receipts.backing_audit import backing_faults, checkers_of
from search_agent.domain.receipts.faults import Audit, Fault, shown
from search_agent.domain.receipts.formula_audit import formula_faults
from search_agent.domain.receipts.gate_audit import objections_in
from search_agent.domain.receipts.query_audit import query_faults
from search_agent.domain.receipts.receipt import LoggedCall, Receipt, sealed
from search_agent.domain.runs.stored import CallKind, request_key
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Quote
from search_agent.domain.sources.urls import canonical, link_to_text
from search_agent.domain.tables.model import DataTable
from search_agent.domain.tables.programs import Execution, data_of, inputs_of, output_lines
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.inert import escape_markdown, one_line, unescape_markdown
from search_agent.domain.text.phrases import wordings_of

_CALLS: dict[str, CallKind] = {
    "model_calls": "model",
    "searches": "search",
    "fetches": "fetch",
    "code_runs": "code",
}
_ALIKE_IN_ALL_LANGUAGES = ("no_evidence", "link", "marker")
_NOTES_SINCE = 3
"""The gate from which a quote's context has its table's note on units."""


def audit(receipt: Receipt, raw: Mapping[str, Any], select: Select) -> Audit:
    """`raw` is the JSON that `receipt` was read from, and what its hashes are of."""
    result, texts = receipt.result, {page.source: page for page in receipt.pages}
    pages = {source.id: texts[source.id].as_page(source) for source in result.sources if source.id in texts}
    languages = {name: text.language for name, text in texts.items()}
    origins = pages | {one.id: output_page(one) for one in result.computations}
    quotes = {
        one.id: Quote(
            page=origins[name], start=one.start, end=one.end, language=languages.get(name, result.language)
        )
        for one in result.evidence
        if (name := one.source or one.computation or "") in origins
    }
    mismatches = [*_sources(receipt, pages), *_calls(receipt, raw), *_references(result)]
    for one in result.evidence:
        mismatches += _cut_again(one, quotes.get(one.id), receipt.gate_version)
    mismatches += (*computation_faults(receipt), *text_faults(result), *backing_faults(result))
    mismatches += formula_faults(result, quotes)
    warnings: list[Fault] = []
    for fault, is_certain in query_faults(receipt, pages, select):
        (mismatches if is_certain else warnings).append(fault)
    read_in = {result.language, *(detect_language(one.text, one.language) for one in quotes.values())}
    read_since = max(READ_SINCE.get(language, GATE_VERSION) for language in read_in)
    for place, objection in objections_in(result, quotes, receipt.periods):
        message = f"its evidence does not hold {shown(objection.text)} ({objection.kind.replace('_', ' ')})"
        message = objection.text.rstrip(".") if objection.kind == "program" else message
        is_newly_read = objection.kind not in _ALIKE_IN_ALL_LANGUAGES and read_since > receipt.gate_version
        if is_newly_read or STRICTER_SINCE.get(objection.kind, 1) > receipt.gate_version:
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
            "calls": sum(len(getattr(receipt, name)) for name in _CALLS),
            "quotes": len(result.evidence),
            "statements": len(result.statements),
        },
        mismatches=tuple(dict.fromkeys(mismatches)),
        warnings=tuple(dict.fromkeys(warnings)),
        backing=Counter(one.backing for one in result.statements),
        checkers=checkers_of(result),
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
        for number, (call, fields) in enumerate(
            zip(getattr(receipt, name), raw.get(name, ()), strict=True), 1
        ):
            if call.key != request_key(kind, call.request):
                yield Fault(kind="hash", place=f"{kind} call {number}", message="its request was changed")
            elif call.sha256 != sealed(fields)["sha256"]:
                yield Fault(kind="hash", place=f"{kind} call {number}", message="its reply was changed")


def _cut_again(evidence: Evidence, quote: Quote | None, gate_version: int) -> Iterator[Fault]:
    place, span = f"evidence {evidence.id}", f"{evidence.start}-{evidence.end}"
    if quote is None:
        yield Fault(
            kind="reference", place=place, message=f"there is no text of its source {evidence.source}"
        )
        return
    page = quote.page
    if not 0 <= quote.start < quote.end <= len(page.text) or quote.text != evidence.quote:
        message = f"it quotes {shown(evidence.quote)}, but at {span} the page has {shown(quote.text)}"
        yield Fault(kind="quote", place=place, message=message)
        return
    without_note = filter(None, (page.heading_at(quote.start), page.table_header_at(quote.start)))
    contexts = [quote.context, *([" — ".join(without_note)] if gate_version < _NOTES_SINCE else [])]
    agrees = {
        "context": evidence.context in contexts,
        "page": evidence.page == page.page_number_at(quote.start),
        **{name: getattr(evidence, name) == value for name, value in whereabouts(quote).items()},
        # The first receipts have none.
        "rows": evidence.rows in ((), quoted_rows(quote)),
        "kind": evidence.kind == (page.kind if page.kind in ("snippet", "computed") else "quote"),
        "abstract_only": evidence.abstract_only == (page.kind == "abstract"),
        "link": evidence.link.partition("#")[0]
        == ("" if page.kind == "computed" else link_to_text(page.url, "")),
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
    cited |= {f"evidence {one.id}": one.inputs for one in result.evidence}
    for place, names in cited.items():
        for name in (name for name in names if name not in quoted):
            yield Fault(kind="reference", place=place, message=f"it cites {name}, which is not there")
    for number, one in enumerate(result.statements, 1):
        if one.block == "quote" and one.text not in map(quoted.get, one.evidence):
            message = f"it is shown as a quote, but its evidence does not say {shown(one.text)}"
            yield Fault(kind="quote", place=f"statement {number}", message=message)


def _cited_by(claim: ClaimResult) -> tuple[str, ...]:
    return (*claim.all_evidence, *(claim.reported.all_evidence if claim.reported else ()))


def output_page(computation: Computation) -> Page:
    url = f"computed:{computation.id}"
    return Page(url=url, text=computation.output, kind="computed", fetched_at=datetime.min)


def computation_faults(receipt: Receipt) -> Iterator[Fault]:
    result = receipt.result
    for one in (each for each in result.computations if not (each.query or each.formula)):
        place, table = f"computation {one.id}", result.table_named(one.table)
        given = {"runner": one.runner, "code": one.code, "table": data_of(table)}
        calls = (
            call for call in receipt.code_runs if given == {name: call.request.get(name) for name in given}
        )
        if one.output not in map(_output_of, calls):
            message = "no run of this code on the result's table printed its output"
            yield Fault(kind="computation", place=place, message=message)
        if any(cited.inputs != inputs_of(table) for cited in result.evidence if cited.computation == one.id):
            yield Fault(kind="computation", place=place, message="its inputs are not the cells of its table")


def _output_of(call: LoggedCall) -> str | None:
    try:
        execution = Execution.model_validate(call.reply, extra="ignore")
    except ValidationError:
        return None
    return None if execution.error else "\n".join(output_lines(execution.text))


def text_faults(result: Result) -> Iterator[Fault]:
    blocks = [block for block in result.text.split("\n\n") if block.startswith("|")]
    for block, table in zip_longest(blocks, result.tables):
        if not (block and table and _shows(block, table)):
            yield Fault(kind="text", place="the answer", message="its table is not the result's")
            return
    yield from _statements(result)
    yield from _verdict_lines(result)


def _shows(markdown: str, table: DataTable) -> bool:
    header, *lines = (re.split(r"(?<!\\)\|", line)[1:-1] for line in markdown.split("\n"))
    wanted = [[table.row_label, *(column.name for column in table.columns)]]
    wanted += ([row.label, *(cell.text for cell in row.cells)] for row in table.rows)
    shown_rows = [header, *lines[1:]]
    return [len(row) for row in shown_rows] == [len(row) for row in wanted] == [len(header)] * len(
        wanted
    ) and all(
        re.fullmatch(rf"{re.escape(escape_markdown(text))}(?: \(.+\))?(?: (?:\[\d+\])+)?", cell.strip())
        for texts, cells in zip(wanted, shown_rows, strict=True)
        for text, cell in zip(texts, cells, strict=True)
    )


def _statements(result: Result) -> Iterator[Fault]:
    """What has a marker must be a statement, under the markers of its own sources."""
    seen: set[str] = set()
    stated = {(one.text, one.evidence) for one in result.statements}
    for part in parts_of(result):
        for words in part.words:
            seen.add(words.statement.text if words.statement else words.text)
            if words.markers and not words.statement:
                message = f"{shown(words.text)} {words.markers} is not a statement with these sources"
                yield Fault(kind="text", place="the answer", message=message)
        if part.kind == "unsourced" and part.words[0].text not in result.unsourced:
            yield Fault(kind="text", place="the answer", message="a block with no source is not the result's")
    for table in result.tables:
        rows = ((row.label, row.evidence) for row in table.rows if row.evidence)
        for text, evidence in (*rows, *((cell.text, cell.evidence) for cell in table.cells if cell.text)):
            seen.add(text)
            if (text, evidence) not in stated:
                yield Fault(kind="text", place=table.id, message=f"the cell {shown(text)} is not a statement")
    for number, one in enumerate(result.statements, 1):
        if one.text not in seen and not any(is_wording_of(text, one) for text in seen):
            yield Fault(
                kind="text", place=f"statement {number}", message="the answer's text does not have it"
            )


def _verdict_lines(result: Result) -> Iterator[Fault]:
    lines = set(map(unescape_markdown, result.text.split("\n")))
    for number, claim in enumerate(result.claims, 1):
        for verdict in (other for other in get_args(Verdict) if other != claim.verdict):
            wordings = wordings_of([f"verdict_{verdict}"], result.language)
            if any(one_line(f"{number}. {words}: {claim.text}") in lines for words in wordings):
                message = f"its verdict is {claim.verdict}, but the answer's text says {verdict}"
                yield Fault(kind="text", place=f"claim {number}", message=message)
