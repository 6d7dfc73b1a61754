"""What a judge says about passages, and the check that it must pass before it counts."""

from collections.abc import Sequence
from typing import Literal

from search_agent.domain.answers.gate import Objection, objections
from search_agent.domain.evidence.attribution import hearsay_in
from search_agent.domain.evidence.frames import framed_figures
from search_agent.domain.evidence.logistic import Logistic
from search_agent.domain.evidence.meaning import MeaningCheck
from search_agent.domain.frozen import Frozen
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.questions.wording import is_open_question, polarity
from search_agent.domain.sources.passages import Quote, by_page, join_adjacent
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.names import KnownNames, find_names, name_words
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.terms import coverage, fold, terms

Stance = Literal["supports", "contradicts"]

ASSERTED_VALUES = ("number", "date", "quotation")
"""What a supported assertion's quotes must hold, besides its names."""

_MIN_SHARED_WORDS = 0.5
_POINTS_BACK = Cue("%speech.points_back%")
_OPENING_CHARS = 3000


class Finding(Frozen):
    """Quotes that answer a claim with `value`, or that contradict the claim or its premise."""

    quotes: tuple[Quote, ...]
    stance: Stance = "supports"
    value: str = ""
    score: float
    bridges: tuple[Quote, ...] = ()
    """Quotes from other pages that tie the value to the claim without stating it."""
    speaker: str | None = None
    """Set if the quotes only report that someone says so; "" for a rumour."""
    subject: str = ""
    """Which thing it is true of, if the name that was asked about fits several."""
    subject_quote: Quote | None = None
    """It holds the words of `subject`, or its page's title does."""
    meaning: float | None = None
    """The entailment model's chance that the quotes bear it out, if it was asked."""
    check: MeaningCheck | None = None
    """The meaning check that it has passed, for the result."""
    whole: tuple[Quote, ...] = ()
    """The paragraph, list or code that is shown for it. Without a `value`, that is itself the answer."""

    @property
    def url(self) -> str:
        return self.quotes[0].page.url

    @property
    def is_a_passage(self) -> bool:
        """Then it says nothing beyond the page's own words, and there is nothing to check."""
        return bool(self.whole) and not self.value

    def after(self, check: MeaningCheck | None, *, is_fitted: bool = False) -> "Finding | None":
        """None if it is doubted. Else its score follows the check, unless that `is_fitted` elsewhere."""
        if check is None:
            return self
        # What has passed stays more likely than not, so that the check alone decides whether it counts.
        score = self.score if is_fitted else min(self.score, (1 + check.score) / 2)
        update = {"score": score, "meaning": check.score, "check": check}
        return self.model_copy(update=update) if check.has_passed else None


class Assessment(Frozen):
    findings: tuple[Finding, ...] = ()
    sentence: str = ""
    """The judge's own answer in one sentence. It has not met the gate yet."""
    missing_dimensions: tuple[str, ...] = ()
    rationale: str = ""
    unsupported: tuple[str, ...] = ()
    """The stretches of an assertion that no quote supports."""
    partial: tuple[Quote, ...] = ()
    """The quotes that support the rest of it."""
    doubted: tuple[Quote, ...] = ()
    """The quotes of the findings that failed the meaning check."""
    inability: str = ""
    """What the question needs and the judge cannot do, in a sentence."""
    calibration: Logistic | None = None
    """From the weight of these findings to the chance that a verdict is right, if that was measured."""


def admit(finding: Finding, claim: Claim, question: Question) -> list[Finding]:
    """Split a finding by page, and keep it only for the pages whose quotes hold its value."""
    if finding.is_a_passage:
        return [finding]
    pages = [join_adjacent(quotes) for quotes in by_page(finding.quotes)]
    says_yes = polarity(finding.value)
    if claim.is_assertion:
        return _on_assertion(finding, pages, claim, says_yes is not False and finding.stance == "supports")
    if says_yes is not None and not is_open_question(claim.text):
        stance = "supports" if says_yes else "contradicts"
        finding = finding.model_copy(update={"stance": stance, "value": "yes" if says_yes else "no"})
    elif finding.stance == "contradicts":
        finding = finding.model_copy(update={"value": ""})
    else:
        stating = [quotes for quotes in pages if states(finding.value, quotes, question)]
        bridges = tuple(quote for quotes in pages if quotes not in stating for quote in quotes)
        return [finding.model_copy(update={"quotes": quotes, "bridges": bridges}) for quotes in stating]
    return [finding.model_copy(update={"quotes": quotes}) for quotes in pages if _concerns(claim, quotes)]


def _on_assertion(
    finding: Finding, pages: Sequence[tuple[Quote, ...]], claim: Claim, confirms: bool
) -> list[Finding]:
    """A judge's "yes" counts only where the assertion's own values stand in the evidence."""
    ruled = {"stance": "supports" if confirms else "contradicts", "value": "yes" if confirms else "no"}
    return [
        finding.model_copy(update={"quotes": quotes, "speaker": _hearsay(quotes, claim), **ruled})
        for quotes in pages
        if _concerns(claim, quotes) and not (confirms and unbacked_values(claim, quotes))
    ]


def unbacked_values(claim: Claim, quotes: Sequence[Quote]) -> list[Objection]:
    """A quote may call its subject "she", so a name need only stand earlier on the page."""
    grounds = [quote.ground for quote in quotes]
    faults = objections(claim.text, claim.language, grounds, claim.periods)
    subject = unnamed_subject(claim, quotes[0])
    return [
        fault
        for fault in (*faults, *framed_figures(claim.text, claim.language, grounds))
        if fault.kind in ASSERTED_VALUES
        or (fault.kind == "name" and fault.text != subject and not _is_named_before(fault.text, quotes[0]))
    ]


def unnamed_subject(claim: Claim, quote: Quote) -> str:
    """The claim's first name, if the quote is an untitled excerpt that says only "she" or "the film"."""
    if quote.page.title or quote.start or not _POINTS_BACK.search(quote.text):
        return ""
    subject = next(iter(claim.subjects), "")
    return "" if _is_named_before(subject, quote) else subject


def _is_named_before(name: str, quote: Quote) -> bool:
    """Also as "Curie", or as "Timothy Roth" for Tim Roth; but not as "Pierre Curie" for Marie."""
    page = quote.page
    text = f"{page.title}\n{page.text[: min(_OPENING_CHARS, quote.start)]}\n"
    text += page.text[max(0, quote.start - _OPENING_CHARS) : quote.end]
    if name in KnownNames(text, quote.language):
        return True
    ours = list(map(fold, name_words(name)))
    others = (list(map(fold, name_words(found))) for found in find_names(f"a {text}", quote.language))
    return any(
        set(theirs) <= set(ours) or (theirs[-1] == ours[-1] and theirs[0].startswith(ours[0]))
        for theirs in others
        if theirs and ours
    )


def _hearsay(quotes: Sequence[Quote], claim: Claim) -> str | None:
    return None if claim.speaker else hearsay_in(quotes, claim.gist, claim.language)


def states(value: str, quotes: Sequence[Quote], question: Question) -> bool:
    """The gate knows numbers, dates and names. Any other answer must at least be in the quotes' words."""
    source_language = quotes[0].language
    if not value.strip():
        return False
    if any(value in quote.text for quote in quotes):
        language = source_language
    else:
        language = detect_language(value, default=question.answer_language)
    if objections(value, language, [quote.ground for quote in quotes], question.periods):
        return False
    if language != source_language or any(character.isdigit() for character in value):
        return True
    wanted = terms(value, language)
    return not wanted or coverage(wanted, terms_around(quotes, language)) >= _MIN_SHARED_WORDS


def _concerns(claim: Claim, quotes: Sequence[Quote]) -> bool:
    if quotes[0].language != claim.language:
        return True
    return not terms_around(quotes, claim.language).isdisjoint(terms(claim.text, claim.language))


def terms_around(quotes: Sequence[Quote], language: str) -> set[str]:
    text = "\n".join(f"{quote.page.title}\n{quote.context}\n{quote.text}" for quote in quotes)
    return set(terms(text, language))
