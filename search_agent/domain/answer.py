"""Lays out an answer: statements that have passed the gate, fixed phrases, and their citations."""

from collections.abc import Iterable

from search_agent.domain.citations import Citations
from search_agent.domain.findings import Stance
from search_agent.domain.passages import Quote
from search_agent.domain.phrases import phrase
from search_agent.domain.result import ClaimResult, ClaimValue, Hearsay, Statement
from search_agent.domain.statements import Block
from search_agent.domain.text.inert import escape_markdown, one_line
from search_agent.domain.urls import publisher_label, without_links
from search_agent.domain.verdicts import Ruling
from search_agent.domain.wording import polarity

_OPENERS: dict[Block, str] = {"item": "- ", "quote": "> "}


class Answer:
    def __init__(self, language: str) -> None:
        self.language = language
        self.citations = Citations()
        self.statements: list[Statement] = []
        self.short_answer: str | None = None
        self._made: set[Statement] = set()
        self._blocks: list[str] = []

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def note(self, *parts: str) -> None:
        """Add a line that claims nothing about the world."""
        self._blocks.append(escape_markdown(" ".join(parts)))

    def state(
        self,
        text: str,
        quotes: Iterable[Quote],
        block: Block,
        stance: Stance,
        *,
        dated: bool = False,
        again: bool = False,
    ) -> Statement | None:
        """Add a statement, unless it has been made and is not to be shown `again`. `dated` adds a byline."""
        quotes = tuple(quotes)
        statement = Statement(text=one_line(text), block=block, evidence=self.citations.cite(quotes, stance))
        if statement not in self._made:
            self._made.add(statement)
            self.statements.append(statement)
        elif not again:
            return None
        byline = f" ({self._byline(quotes[0])})" if dated else ""
        line = f"{_OPENERS.get(block, '')}{escape_markdown(text + byline)} {self.citations.markers(quotes)}"
        if block == "item" and self._blocks and self._blocks[-1].startswith(_OPENERS["item"]):
            self._blocks[-1] += f"\n{line}"
        else:
            self._blocks.append(line)
        return statement

    def report(self, ruling: Ruling) -> ClaimResult:
        values = tuple(
            ClaimValue(
                value=self.spoken_value(position.value) or None,
                evidence=self.citations.cite(position.quotes, position.stance),
                independent_sources=len(position.votes),
            )
            for position in ruling.positions
        )
        hearsay = tuple(
            Hearsay(speaker=one_line(one.speaker or ""), evidence=self.citations.cite(one.quotes, one.stance))
            for one in ruling.hearsay
        )
        is_only_reported = hearsay and ruling.reason == "insufficient_evidence"
        # A model's own words are shown as process, and even there they bring no link.
        return ClaimResult(
            text=without_links(ruling.claim.text),
            verdict=ruling.verdict,
            confidence=ruling.confidence,
            rationale=without_links(ruling.assessment.rationale),
            missing_dimensions=tuple(filter(None, map(without_links, ruling.assessment.missing_dimensions))),
            evidence=tuple(dict.fromkeys(evidence for value in values for evidence in value.evidence)),
            values=values,
            reason=None if not ruling.is_open else "only_reported" if is_only_reported else ruling.reason,
            hearsay=hearsay,
        )

    def spoken_value(self, value: str) -> str:
        says_yes = polarity(value)
        return one_line(value) if says_yes is None else phrase("yes" if says_yes else "no", self.language)

    def _byline(self, quote: Quote) -> str:
        return (
            f"{publisher_label(quote.page.url)}, {quote.page.published or phrase('undated', self.language)}"
        )
