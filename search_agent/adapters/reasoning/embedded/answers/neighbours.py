"""Tells the answer to a question from the answer to one like it, on another thing or another measure."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from search_agent.adapters.reasoning.embedded.answers.figures import asks_how_much_more
from search_agent.adapters.reasoning.embedded.answers.labels import label_of
from search_agent.adapters.reasoning.embedded.answers.limits import choices_in, described_in
from search_agent.adapters.reasoning.embedded.answers.reading import ReaderAnswer
from search_agent.domain.questions.claims import Claim
from search_agent.domain.retrieval.selection import is_about
from search_agent.domain.sources.urls import publisher_label
from search_agent.domain.text.names import KnownNames, find_names
from search_agent.domain.text.terms import coverage, terms
from search_agent.domain.text.values import same_value

_ENOUGH_OF_A_NAME = 0.5
# A longer question has many words that its answer need not repeat.
_WORDS_OF_A_PLAIN_QUESTION = 8
# Margins of the reader.
_FAIRLY_SURE, _SURE = 3, 8
_COUNTED = re.compile(r"\b[Hh]ow many ([a-z]+s)\b")
_WORD = re.compile(r"[^\W\d][\w-]*|\S")


def answers_another(reply: ReaderAnswer, replies: Sequence[ReaderAnswer], claim: Claim) -> bool:
    quoted = "\n".join([reply.passage.label, *(quote.text for quote in reply.quotes)])
    # Only a sentence on both things can say which is the older.
    if not all(_has(choice, quoted) for choice in choices_in(claim.gist)):
        return True
    if asks_how_much_more(claim.gist) and not reply.is_a_figure:
        return True
    is_plain = len(_terms_in(claim.gist)) <= _WORDS_OF_A_PLAIN_QUESTION
    unlinked = _unlinked(reply, replies, claim)
    if any((is_plain and reply.is_a_figure) or name in described_in(claim.gist) for name in unlinked):
        return True
    # Asked for someone's doctor, a reader that finds none still points at her husband.
    elsewhere = (one.value for one in replies if one.passage.page.key != reply.passage.page.key)
    is_seconded = any(same_value(value, reply.value, "en") for value in elsewhere)
    is_unsure = reply.margin < 0 and reply.conviction < _FAIRLY_SURE and not is_seconded
    around = quoted if reply.is_a_figure else reply.source.prose.text
    # An example's values are made up, however sure the reader is.
    is_a_guess = (is_unsure or reply.quotes[0].is_code) and not label_of(
        reply.source.question
    ).words <= _said(around)
    return is_plain and (is_a_guess or _is_of_another_kind(reply, quoted) or _counts_another_thing(reply))


def _said(text: str) -> frozenset[str]:
    return label_of(text).all_words | _terms_in(text)


def _names_elsewhere(reply: ReaderAnswer, claim: Claim) -> list[str]:
    """Those of the question that the answer's page never mentions."""
    page = reply.passage.page
    about = f"{page.title}\n{publisher_label(page.url).replace('_', ' ')}"
    known = KnownNames(f"{about}\n{reply.passage.labelled_text}", "en")
    names = find_names(claim.gist, "en")
    return [name for name in names if not (name in known or _has(name, about) or _has(name, page.text))]


def is_bridged(reply: ReaderAnswer, replies: Sequence[ReaderAnswer], claim: Claim) -> bool:
    """Whether another page leads from the question's names to the answer's page."""
    return bool(_names_elsewhere(reply, claim)) and not _unlinked(reply, replies, claim)


def _unlinked(reply: ReaderAnswer, replies: Sequence[ReaderAnswer], claim: Claim) -> list[str]:
    ties = [one.source.prose.text for one in replies if is_about(reply.passage.page.title, one.passage.text)]
    return [name for name in _names_elsewhere(reply, claim) if not any(_has(name, tie) for tie in ties)]


def _has(name: str, text: str) -> bool:
    wanted = terms(name, "en")
    return not wanted or coverage(wanted, _terms_in(text)) >= _ENOUGH_OF_A_NAME


@lru_cache(maxsize=256)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text, "en"))


def _is_of_another_kind(reply: ReaderAnswer, quoted: str) -> bool:
    """Asked of "sick leave", it has a "leave" and nothing "sick". Only a sure reader has seen a synonym."""
    said, asked = _said(quoted), _terms_in(reply.source.question)
    for kind, noun in _pairs(reply.source.question):
        if label_of(kind).words <= said or not _terms_in(noun) <= said:
            continue
        others = (first for first, second in _pairs(quoted) if _terms_in(second) == _terms_in(noun))
        has_a_rival = any(not _terms_in(one) <= asked and one.islower() == kind.islower() for one in others)
        # "The Leeds office" is not the Bristol office, whatever is asked about it.
        matters = reply.is_a_figure or (kind.istitle() and noun.islower())
        if matters and reply.margin < (_SURE if has_a_rival else _FAIRLY_SURE if kind.islower() else 0):
            return True
    return False


def _counts_another_thing(reply: ReaderAnswer) -> bool:
    """Asked how many employees there are, it points at "900 shares that employees bought"."""
    asked, sentence = _COUNTED.search(reply.source.question), reply.quotes[0].text
    counted = re.search(rf"{re.escape(reply.value.partition(' ')[0])} ([a-z]+s)\b", sentence)
    if not (reply.is_a_figure and asked and counted):
        return False
    return _said(counted[1]).isdisjoint(_said(asked.string)) and _terms_in(asked[1]) <= _terms_in(sentence)


def _pairs(text: str) -> list[tuple[str, str]]:
    """The neighbours that are both content words."""
    return [
        pair
        for pair in pairwise(_WORD.findall(text))
        if all(one[0].isalpha() and _terms_in(one) for one in pair)
    ]
