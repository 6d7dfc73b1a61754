"""The gate again, on all of a result that passed it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from search_agent.domain.findings import ASSERTED_VALUES
from search_agent.domain.gate import Objection, objections
from search_agent.domain.passages import Quote, join_adjacent
from search_agent.domain.phrases import phrase
from search_agent.domain.result import ClaimResult, Result
from search_agent.domain.text.inert import one_line
from search_agent.domain.text.language import detect_language
from search_agent.domain.text.relative_dates import Period


def objections_in(
    result: Result, quotes: Mapping[str, Quote], periods: Sequence[Period]
) -> Iterator[tuple[str, Objection]]:
    """Each with its place. `quotes` are under the ids of the evidence."""
    gate = _Gate(result, quotes, periods)
    for number, statement in enumerate(result.statements, 1):
        if statement.block != "quote":
            for objection in gate.on_answer(statement.text, statement.evidence):
                yield f"statement {number}", objection
    for number, claim in enumerate(result.claims, 1):
        for one in filter(None, (claim, claim.reported)):
            yield from ((f"claim {number}", objection) for objection in gate.on_claim(one))
    if result.short_answer:
        evidence = [name for claim in result.claims for name in claim.evidence]
        yield from (("the short answer", one) for one in gate.on_value(result.short_answer, evidence))


class _Gate:
    def __init__(self, result: Result, quotes: Mapping[str, Quote], periods: Sequence[Period]) -> None:
        self._result = result
        self._quotes = quotes
        self._periods = periods
        self._yes_or_no = {phrase(word, result.language) for word in ("yes", "no")}

    def on_claim(self, claim: ClaimResult) -> Iterator[Objection]:
        if claim.verdict != "insufficient_evidence" and not self._cited(claim.evidence):
            yield Objection(kind="no_evidence", text=claim.text)
        for value in claim.values:
            yield from self.on_value(value.value, value.evidence) if value.value else ()
        if self._result.task == "check" and claim.verdict == "supported":
            cited = self._cited(claim.evidence)
            defaults = {self._result.language, *(quote.language for quote in cited)}
            languages = sorted({detect_language(claim.text, default=default) for default in defaults})
            found = (self._on(claim.text, language, cited) for language in languages)
            yield from min(([one for one in each if one.kind in ASSERTED_VALUES] for each in found), key=len)

    def on_value(self, value: str, evidence: Iterable[str]) -> Sequence[Objection]:
        return () if value in self._yes_or_no else self.on_answer(value, evidence)

    def on_answer(self, text: str, evidence: Iterable[str]) -> Sequence[Objection]:
        cited = self._cited(evidence)
        found = self._on_words(text, cited)
        # The answers to several claims are joined by code, each having passed by itself.
        values = {value.value for claim in self._result.claims for value in claim.values}
        if found and "; " in text and values.issuperset(parts := text.split("; ")):
            return [one for part in parts for one in self.on_value(part, evidence)]
        return found

    def _on_words(self, text: str, cited: Sequence[Quote]) -> Sequence[Objection]:
        """Words that are copied from a quote are in its language."""
        copied = (quote.language for quote in cited if text in one_line(quote.text))
        languages = dict.fromkeys((detect_language(text, default=self._result.language), *copied))
        return min((self._on(text, language, cited) for language in languages), key=len)

    def _on(self, text: str, language: str, cited: Sequence[Quote]) -> Sequence[Objection]:
        grounds = {quote.place: quote.ground for quote in (*cited, *join_adjacent(cited))}
        return objections(text, language, list(grounds.values()), self._periods)

    def _cited(self, evidence: Iterable[str]) -> list[Quote]:
        return [self._quotes[name] for name in evidence if name in self._quotes]
