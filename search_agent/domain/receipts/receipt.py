"""The layout of a receipt. docs/reference/receipts.md describes it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from search_agent.domain.answers.citations import CitedPage
from search_agent.domain.answers.result import Result, Source
from search_agent.domain.frozen import Stored
from search_agent.domain.runs.stored import Basis, CallKind, Entry
from search_agent.domain.sources.pages import Heading, Page, PageKind, Place, Stretch, Table
from search_agent.domain.text.relative_dates import Period

FORMAT = "search-agent receipt"
FORMAT_VERSION = 2


class ReceiptPage(Stored):
    source: str
    sha256: str
    kind: PageKind
    language: str
    text: str
    headings: tuple[Heading, ...] = ()
    tables: tuple[Table, ...] = ()
    page_starts: tuple[int, ...] = ()
    file_sha256: str = ""
    is_cut: bool = False
    places: tuple[Place, ...] = ()
    stretches: tuple[Stretch, ...] = ()

    def as_page(self, source: Source) -> Page:
        known = source.model_dump(include={"url", "title", "published", "fetched_at"})
        return Page(**known, **self.model_dump(exclude={"source", "sha256", "language"}))


class LoggedCall(Stored):
    """The reply of a search is its addresses, and that of a fetch the text's hash. Others are whole."""

    key: str
    request: dict[str, Any]
    reply: dict[str, Any] | None
    error: str | None
    cached: bool
    sha256: str


class Receipt(Stored):
    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    made_by: str
    gate_version: int = Field(ge=1)
    result: Result
    periods: tuple[Period, ...]
    """What "yesterday" and the like were taken to mean."""
    pages: tuple[ReceiptPage, ...]
    model_calls: tuple[LoggedCall, ...]
    searches: tuple[LoggedCall, ...]
    fetches: tuple[LoggedCall, ...]
    code_runs: tuple[LoggedCall, ...] = ()
    sha256: str = ""


def receipt_of(result: Result, basis: Basis, entries: Sequence[Entry]) -> dict[str, Any]:
    def logged(kind: CallKind) -> tuple[LoggedCall, ...]:
        return tuple(_logged(entry) for entry in entries if entry.kind == kind)

    receipt = Receipt(
        made_by=basis.made_by,
        gate_version=basis.gate_version,
        result=result,
        periods=basis.periods,
        pages=tuple(map(_page_text, basis.pages)),
        model_calls=logged("model"),
        searches=logged("search"),
        fetches=logged("fetch"),
        code_runs=logged("code"),
    )
    return sealed(receipt.model_dump(mode="json"))


def sealed(fields: Mapping[str, Any]) -> dict[str, Any]:
    """With the hash of all the other fields, those of a later release too."""
    rest = {name: value for name, value in fields.items() if name != "sha256"}
    return rest | {"sha256": hashlib.sha256(_canonical(rest).encode()).hexdigest()}


def _canonical(value: Any) -> str:
    return json.dumps(_with_whole_numbers(value), sort_keys=True, separators=(",", ":"))


def _with_whole_numbers(value: Any) -> Any:
    """A tool that only reformats JSON may write 1 for 1.0."""
    if isinstance(value, Mapping):
        return {name: _with_whole_numbers(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _page_text(cited: CitedPage) -> ReceiptPage:
    return ReceiptPage(
        source=cited.source, sha256=cited.page.sha256, language=cited.language, **dict(cited.page)
    )


def _logged(entry: Entry) -> LoggedCall:
    reply = json.loads(entry.reply) if entry.reply else None
    if reply is not None and entry.kind == "search":
        reply = {"urls": [hit["url"] for hit in reply]}
    elif reply is not None and entry.kind == "fetch":
        reply = {"url": reply["url"], "sha256": hashlib.sha256(reply["text"].encode()).hexdigest()}
    fields = entry.model_dump(include={"key", "request", "error", "cached"})
    return LoggedCall(**sealed(fields | {"reply": reply}))
