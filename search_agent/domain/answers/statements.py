"""Statements on their way to the reader."""

from collections.abc import Sequence
from typing import Literal

from search_agent.domain.answers.gate import Ground, Objection, objections
from search_agent.domain.evidence.findings import terms_around
from search_agent.domain.evidence.meaning import MeaningCheck, Proposition
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.frozen import Frozen
from search_agent.domain.questions.claims import Claim, Intent, Plan, Question
from search_agent.domain.questions.wording import is_open_question, only_joins, polarity
from search_agent.domain.sources.passages import Passage, Quote, by_page, join_adjacent
from search_agent.domain.text.detection import detect_language, is_another_language
from search_agent.domain.text.inert import one_line, shortened
from search_agent.domain.text.languages import record_of
from search_agent.domain.text.names import name_spans
from search_agent.domain.text.terms import coverage, terms
from search_agent.domain.text.values import read_figures

Block = Literal["paragraph", "item", "quote", "heading", "cell"]
Backing = Literal["quoted", "entailed", "computed", "values_only", "judgement"]
Form = Literal["prose", "step", "cell", "yes_or_no"]

_UNKNOWN = "und"
_CONTEXT_CHARS = 1000
_QUESTION_CHARS = 300


class Draft(Frozen):
    """A statement on its way through the gate. Without text, its quotes speak for themselves."""

    text: str = ""
    quotes: tuple[Quote, ...]
    meaning: MeaningCheck | None = None
    """Set by the gate."""
    is_whole: bool = False
    """Its quotes are a paragraph, a list or code, to be shown line by line under their heading."""
    form: Form = "prose"
    number: int = 0
    """A step's, so that one which is dropped leaves its gap. Without one, it is the next."""
    row: str = ""
    column: str = ""
    """A cell's thing, and what it tells of that."""


class Brief(Frozen):
    """What a writer works from: settled claims for a factual answer, passages for the other intents."""

    question: Question
    intent: Intent
    rulings: tuple[Ruling, ...] = ()
    passages: tuple[Passage, ...] = ()
    request: str = ""
    """The user's own words, if this is one section of a report on them."""
    statements: int | None = None
    """How many are wanted at most."""


class Manuscript(Frozen):
    drafts: tuple[Draft, ...] = ()
    short_answer: str = ""
    refutation: tuple[Quote, ...] = ()
    """Quotes that show the question's premise to be false."""
    conflicts: tuple[tuple[tuple[Quote, ...], tuple[Quote, ...]], ...] = ()
    """Pairs of sides that cannot both be right."""
    missing_dimensions: tuple[str, ...] = ()
    is_cut: bool = False
    """Whether statements past a limit were left out."""


def objections_to(draft: Draft, question: Question) -> tuple[Objection, ...]:
    # A model may ignore the language that it was asked for, and names are checked by language.
    language = detect_language(draft.text, default=question.answer_language)
    # Joined as the reader will see them: "on 16 April" takes its year from the sentence before.
    grounds = [quote.ground for quote in join_adjacent(draft.quotes)]
    return objections(draft.text, language, grounds, question.periods, question.request or question.text)


def as_proposition(statement: str, question: Question) -> Proposition:
    language = detect_language(statement, default=question.answer_language)
    asked = question.request or question.text
    return Proposition(text=statement, language=language, asked=asked, periods=question.periods)


def is_a_sentence(text: str, language: str) -> bool:
    """Whether it has words beside its names and figures."""
    rest = read_figures(text, language).rest
    for start, end in reversed(name_spans(rest, language, bare=True)):
        rest = rest[:start] + rest[end:]
    return polarity(text) is None and any(not term[0].isdigit() for term in terms(rest, language))


def as_answer(value: str, asked: str, language: str) -> Proposition:
    """A yes affirms the question itself, and a no denies it."""
    says_yes = polarity(value)
    answer = value if says_yes is None else ""
    return Proposition(text=asked, language=language, answer=answer, is_denied=says_yes is False)


def backing_of(text: str, quotes: Sequence[Quote], meaning: MeaningCheck | None, *, is_cut: bool) -> Backing:
    """`is_cut` if code took the text from its quotes, and it claims no more than that they say so."""
    if all(quote.page.kind == "computed" for quote in quotes) and any(text == one.text for one in quotes):
        return "computed"
    if meaning:
        return backing_by(meaning, text, [quote.text for quote in quotes])
    return "quoted" if is_cut else "values_only"


def backing_by(meaning: MeaningCheck, text: str, quoted: Sequence[str]) -> Backing:
    if meaning.is_confirming:
        return "entailed"
    return "quoted" if any(one_line(text) in one_line(words) for words in quoted) else "values_only"


def own_heading(quote: Quote) -> str:
    return quote.page.heading_at(quote.start).rpartition(" > ")[2] or quote.page.title


def not_checked(statement: str, language: str, quotes: Sequence[Quote]) -> list[str]:
    """Warnings of what the gate cannot read in a statement, asked for in `language`, or in its quotes."""
    detected = detect_language(statement, default=language)
    # A few words of Italian may well be taken for Spanish.
    texts = [(statement, language if record_of(language).unread and detected != "en" else detected)]
    texts += ((quote.page.text[max(0, quote.start - _CONTEXT_CHARS) :], quote.language) for quote in quotes)
    records = (record_of(_UNKNOWN if is_another_language(*text) else text[1]) for text in texts)
    return list(
        dict.fromkeys(
            f"The gate cannot read all of {'a language used here' if one.code == _UNKNOWN else one.name}. "
            f"Figures in digits were checked, but not these: {', '.join(one.unread)}. Read the quotes."
            for one in records
            if one.unread
        )
    )


def with_earned_citations(draft: Draft, question: Question) -> Draft:
    """Keep a cited page only if it backs the whole statement, or a part that no other page backs."""

    def passes(pages: Sequence[Sequence[Quote]]) -> bool:
        quotes = tuple(quote for page in pages for quote in page)
        return not objections_to(Draft(text=draft.text, quotes=quotes), question)

    pages = by_page(join_adjacent(draft.quotes))
    for page in reversed(pages.copy()):
        rest = [other for other in pages if other is not page]
        if rest and not passes([page]) and passes(rest):
            pages = rest
    return Draft(text=draft.text, quotes=tuple(quote for page in pages for quote in page))


def stand_in(draft: Draft, question: Question) -> Draft | None:
    """The quote that comes closest to a failed statement, unless it has nothing to do with the question."""

    def closeness(quote: Quote, text: str) -> float:
        return coverage(terms(text, quote.language), terms_around([quote], quote.language))

    related = [
        quote
        for quote in join_adjacent(draft.quotes)
        if quote.language != question.language or closeness(quote, question.text)
    ]
    return Draft(quotes=(max(related, key=lambda quote: closeness(quote, draft.text)),)) if related else None


def own_draft(ruling: Ruling, question: Question) -> Draft:
    """A supported claim in its judge's sentence, if that sentence gives the value that won."""
    position = ruling.positions[0]
    best = position.findings[0]
    sentence = ruling.assessment.sentence
    if best.whole:
        return Draft(quotes=best.whole, is_whole=True)
    if not _gives_value(sentence, ruling, question):
        return Draft(quotes=(*best.bridges, *best.quotes))
    return Draft(text=sentence, quotes=(*position.cited, *best.bridges))


def is_said_by_its_parts(plan: Plan, supported: Sequence[Ruling], question: Question) -> bool:
    """Whether the judges' own sentences answer it, so that no writer need be paid to join them."""
    return (
        plan.has_independent_parts
        and only_joins(plan.whole.text, [part.text for part in plan.parts], plan.whole.language)
        and all(own_draft(ruling, question).text for ruling in supported)
    )


def _gives_value(sentence: str, ruling: Ruling, question: Question) -> bool:
    if not sentence.strip() or polarity(sentence) is not None:
        return False
    if polarity(ruling.value) is not None:
        return len({finding.stance for finding in ruling.assessment.findings}) <= 1
    language = detect_language(sentence, default=question.answer_language)
    said = Ground(quote=sentence, title="", context="", published=None, language=language)
    return ruling.value in sentence or not objections(ruling.value, language, [said])


def is_backed_answer(text: str, rulings: Sequence[Ruling], question: Question) -> bool:
    """Whether a writer's short answer to several claims stands in their quotes."""
    if polarity(text) is not None:
        return not is_open_question(question.text)
    quotes = tuple(quote for ruling in rulings for quote in ruling.positions[0].cited)
    return bool(text.strip()) and not objections_to(Draft(text=text, quotes=quotes), question)


def open_parts(rulings: Sequence[Ruling], question: Question) -> dict[str, Ruling]:
    """What stays open, each part once, under its own wording or else under the question's."""
    still_open = [ruling for ruling in rulings if ruling.is_open]
    # One that still holds the place of another's answer was never looked into.
    tried = [ruling for ruling in still_open if not ruling.claim.waits_for(len(rulings) + 1)]
    parts: dict[str, Ruling] = {}
    for ruling in tried or still_open:
        is_named = repeats_question(ruling.claim, question, rulings)
        parts.setdefault(ruling.claim.text if is_named else shortened(question.text, _QUESTION_CHARS), ruling)
    return parts


def repeats_question(claim: Claim, question: Question, rulings: Sequence[Ruling]) -> bool:
    """Whether a planner's claim brings no value of its own, so that an answer may name it as open."""
    known = " ".join([question.text, *(value for ruling in rulings for value in ruling.values)])
    asked = Ground(quote=known, title="", context="", published=None, language=question.language)
    return "{" not in claim.text and not objections(claim.text, claim.language, [asked], question.periods)
