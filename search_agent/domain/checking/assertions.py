"""What a sentence of the text asserts, and the searches that would test it."""

import re
from collections.abc import Sequence
from datetime import date

from search_agent.domain.answers.gate import Ground, objections
from search_agent.domain.checking.documents import Sentence
from search_agent.domain.checking.opinions import Why
from search_agent.domain.frozen import Frozen
from search_agent.domain.questions.claims import Claim
from search_agent.domain.text.given_dates import resolve_users_dates
from search_agent.domain.text.languages import record_of
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.terms import keywords
from search_agent.domain.text.values import read_figures

_QUERY_WORDS = 12
_VALUES = ("number", "date")
_NEGATION = Cue("%speech.negation%", re.IGNORECASE)


class Assertion(Frozen):
    text: str
    """Clear without the rest of the text."""
    speaker: str = ""
    said: str = ""
    """If `text` is that `speaker` said something: that thing, by itself."""
    query: str = ""


class Dissection(Frozen):
    """One sentence's assertions, or why it has none."""

    sentence: Sentence
    assertions: tuple[Assertion, ...] = ()
    why_not: Why | None = None


def is_faithful(assertions: Sequence[Assertion], by_rules: Dissection, context: str, language: str) -> bool:
    """Whether a model's claims keep each value of the sentence's facts, and bring none that the text lacks.

    A model that knows better may mend a claim as it rewrites it, and the error would then pass as true.
    """
    sentence, claims = by_rules.sentence.text, "\n".join(assertion.text for assertion in assertions)
    facts = "\n".join(assertion.text for assertion in by_rules.assertions)
    kept = [Ground(quote=claims, language=language)]
    # The rules add names from earlier sentences, and leave out those that only an opinion was about.
    lost = objections(sentence, language, kept)
    if any(fault.kind in _VALUES or (fault.kind == "name" and fault.text in facts) for fault in lost):
        return False
    if bool(_NEGATION.search(claims)) not in {
        bool(_NEGATION.search(text)) for text in (sentence, facts or sentence)
    }:
        return False
    given = [Ground(quote=sentence, context=context, language=language)]
    wordings = (text for assertion in assertions for text in (assertion.text, assertion.said) if text)
    return not any(objections(text, language, given) for text in wordings)


def as_claim(assertion: Assertion, language: str, dated: date, today: date) -> Claim:
    """Its "yesterday" counts from the day that the text is `dated`."""
    resolved = resolve_users_dates(assertion.text, dated, language)
    is_current = dated == today
    claim = Claim(
        text=resolved.text,
        language=language,
        today=dated,
        periods=resolved.periods,
        # A search engine counts "the last week" from now.
        freshness=resolved.freshness if is_current else "any",
        about_present=resolved.about_present and is_current,
        is_assertion=True,
        speaker=assertion.speaker,
    )
    return claim.model_copy(update={"queries": _queries(claim, assertion.query)})


def _queries(claim: Claim, proposed: str) -> tuple[str, ...]:
    """A search for the claim's own figure finds only those who repeat it, so these leave it out.

    Beside a figure, a date tells which one is meant, and stays.
    """
    figures = read_figures(claim.gist, claim.language)
    dates = [(one.start, one.end) for one in figures.dates]
    amounts = [
        (one.start, one.end)
        for one in figures.asserted
        if not any(start <= one.start < end for start, end in dates)
    ]
    characters = list(claim.gist)
    for start, end in amounts or dates:
        characters[start:end] = " " * (end - start)
    words = keywords("".join(characters), claim.language) or keywords(claim.gist, claim.language)
    topic = " ".join(words[:_QUERY_WORDS])
    against = f"{topic} {record_of(claim.language).speech.doubt or record_of('en').speech.doubt}"
    return tuple(filter(None, (topic, against, proposed))) if topic else ()


def origin_query(claim: Claim, origin: str) -> str:
    words = keywords(f"{origin} {claim.gist}", claim.language)
    return " ".join(words[:_QUERY_WORDS])
