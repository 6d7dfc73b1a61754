"""Words that keep a sentence from stating a plain fact: "allegedly", "may", "if", "is linked to".

Entailment models read past them, so code finds the stretch that a lost one governs.
"""

import re
from collections.abc import Collection, Iterator
from typing import Literal

from search_agent.domain.evidence.attribution import attribution_in
from search_agent.domain.text.languages import record_of
from search_agent.domain.text.patterns import NOTHING
from search_agent.domain.text.terms import terms

Qualifier = Literal["claimed", "said", "possible", "conditional", "associated"]

_KEPT_BY: dict[Qualifier, tuple[str, ...]] = {
    "claimed": ("claimed", "told", "possible"),
    "said": ("claimed", "told", "possible"),
    "possible": ("possible", "hedged", "conditional"),
    "conditional": ("conditional", "restricted", "possible", "hedged"),
    "associated": ("associated", "compared", "possible"),
}
_CLAUSE_END = re.compile(r"[,;:](?=\s)|[，；、：]")
_SHORTEST_CLAUSE = 2


def lost_in(statement: str, language: str) -> set[Qualifier]:
    """The kinds that it has no word for. None is known to be lost in a language whose words are not."""
    if not record_of(language).qualifiers.claimed:
        return set()
    return {
        kind
        for kind, fields in _KEPT_BY.items()
        if not any(_words(field, language).search(statement) for field in fields)
    }


def is_an_assumption(statement: str, language: str) -> bool:
    return bool(_words("assumed", language).search(statement))


def without_qualified(sentence: str, language: str, kinds: Collection[Qualifier]) -> str:
    """What is left of a sentence as plain fact, once all that these qualifiers govern is taken out."""
    governed = list(_governed(sentence, language, kinds))
    if not governed:
        return sentence
    start, end = min(start for start, _ in governed), max(end for _, end in governed)
    return f"{sentence[:start].rstrip(' ,;:，、')}{sentence[end:] or '.'}" if start else ""


def _governed(sentence: str, language: str, kinds: Collection[Qualifier]) -> Iterator[tuple[int, int]]:
    whole = 0, len(sentence)
    if "said" in kinds and _is_anothers_word(sentence, language):
        yield whole
    if any(_words(kind, language).search(sentence) for kind in {"conditional", "associated"} & set(kinds)):
        yield whole
    for kind in {"claimed", "possible"}.intersection(kinds):
        for word in _words(kind, language).finditer(sentence):
            before = [mark.end() for mark in _CLAUSE_END.finditer(sentence, 0, word.start())]
            after = _CLAUSE_END.search(sentence, word.end())
            rest = sentence[word.end() : after.start() if after else None]
            if len(terms(rest, language)) < _SHORTEST_CLAUSE:
                # It closes its clause, as in "…, the suit alleges" and as in Japanese.
                yield whole
            elif before and after and kind == "possible":
                yield word.start(), after.start()
            else:
                yield word.start(), len(sentence)


def _is_anothers_word(sentence: str, language: str) -> bool:
    """What a firm says that it has done itself is taken as done, and so is what a record shows."""
    found = attribution_in(sentence)
    if not found or found.is_record:
        return False
    return found.is_denial or not _words("of_itself", language).match(found.said)


def _words(field: str, language: str) -> re.Pattern[str]:
    words = getattr(record_of(language).qualifiers, field) or NOTHING
    return re.compile(rf"\b(?:{words})\b" if record_of(language).script.spaced else words, re.IGNORECASE)
