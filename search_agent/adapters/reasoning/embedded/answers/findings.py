"""Which of the reader's answers become findings."""

import re
from collections.abc import Sequence
from dataclasses import replace

from search_agent.adapters.reasoning.embedded.answers.neighbours import answers_another
from search_agent.adapters.reasoning.embedded.answers.reading import ReaderAnswer
from search_agent.adapters.reasoning.embedded.answers.trust import trust
from search_agent.adapters.reasoning.embedded.answers.whole import asks_how_or_why, narrowed, whole_of
from search_agent.adapters.reasoning.namesakes.comparison import Contradiction
from search_agent.adapters.reasoning.namesakes.things import things_of
from search_agent.domain.evidence.findings import Finding
from search_agent.domain.questions.claims import Claim
from search_agent.domain.questions.wording import expected_answer
from search_agent.domain.retrieval.selection import timeliness
from search_agent.domain.sources.passages import Passage
from search_agent.domain.text.dates import find_dates
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.terms import coverage, terms
from search_agent.domain.text.values import read_figures, same_value

_PROPERTY_OF = re.compile(
    r"(?:what|which) (?:is|was|are|were) the ((?:[\w-]+ ){1,3})(?:of|for|in) (.+)", re.I
)
_EVENT = re.compile(r"(?i:when|where) did .+ ([a-z]+)\W*")
_SAMPLE_CODE = re.compile(r"(?:>>>|\$) |[\w.\[\]-]+ = \S")
# Below this margin the reader has all but refused.
_REFUSAL = -9
# The reader's margin and the ranker's logit together, when both are sure. One date looks much like another.
_SURE_OF_PROPERTY, _SURE_OF_EVENT = 5, 10
_MIN_RIVAL_TRUST = 0.25
_SURE_OF_RIVAL, _MOST_BEHIND = 3, 6
_MAX_RIVAL_STALENESS = 0.1


def findings_of(
    replies: Sequence[ReaderAnswer],
    claim: Claim,
    convincing: float,
    contradiction: Contradiction | None = None,
) -> list[Finding]:
    """The best answer and its rivals; for each thing, if the question's name fits several."""
    replies = apt(replies, claim)
    alone = [(found, one) for one in replies for found in _on_one_thing(_as_first([one]), claim, convincing)]
    serious = sorted((pair for pair in alone if pair[0].score >= convincing), key=lambda pair: -pair[0].score)
    findings: list[Finding] = []
    for thing in things_of([finding for finding, _ in serious], claim, contradiction):
        on_it = _as_first([serious[place][1] for place in thing.places])
        if thing.is_introduced or _is_rival(on_it[0], serious[0][1], claim):
            findings += map(thing.mark, _on_one_thing(on_it, claim, convincing))
    return findings or _on_one_thing(replies, claim, convincing)


def apt(replies: Sequence[ReaderAnswer], claim: Claim) -> list[ReaderAnswer]:
    """Those that may answer this very question."""
    return [
        one
        for one in replies
        if not (_is_beside_the_point(one, claim) or answers_another(one, replies, claim))
    ]


def _as_first(replies: Sequence[ReaderAnswer]) -> list[ReaderAnswer]:
    """Placed as if no passage on another thing had come before them."""
    places = sorted(one.source.place for one in replies)
    return [replace(one, source=replace(one.source, place=places.index(one.source.place))) for one in replies]


def _on_one_thing(replies: Sequence[ReaderAnswer], claim: Claim, convincing: float) -> list[Finding]:
    """Most answers that differ from the best one are misreadings, and must not pass for a disagreement."""
    scored = [(trust(one, replies, claim), one) for one in replies]
    in_words = [(score, one) for score, one in scored if not _SAMPLE_CODE.match(one.quotes[0].text)]
    if any(score >= convincing for score, _ in in_words):
        scored = in_words
    if not scored:
        return []
    best, leader = max(scored, key=lambda pair: pair[0])
    findings = []
    for score, reply in scored:
        if same_value(reply.value, leader.value, "en"):
            findings.append(_finding(reply, claim, score))
        elif (score >= _MIN_RIVAL_TRUST or _is_as_sure(reply, leader)) and _is_rival(reply, leader, claim):
            # Being outvoted lowers its trust, but counting votes is the verdict's job.
            findings.append(_finding(reply, claim, max(score, min(best, convincing))))
    return findings


def _is_as_sure(reply: ReaderAnswer, leader: ReaderAnswer) -> bool:
    return reply.margin > _SURE_OF_RIVAL and reply.conviction > leader.conviction - _MOST_BEHIND


def _finding(reply: ReaderAnswer, claim: Claim, score: float) -> Finding:
    quotes = tuple(dict.fromkeys((*reply.quotes, *reply.definition)))
    said = narrowed(reply.passage, tuple((one.start, one.end) for one in reply.quotes))
    whole = whole_of(said) if asks_how_or_why(claim.gist) or said.is_code else ()
    return Finding(quotes=quotes, value=reply.value, score=score, whole=whole)


def _is_beside_the_point(reply: ReaderAnswer, claim: Claim) -> bool:
    """Asked for the timeout of a cache, the reader would give its size, or another thing's timeout."""
    must_be_of_kind = reply.margin < 0 or (
        expected_answer(claim.text) == "number" and read_figures(reply.value, "en").dates
    )
    if reply.margin < _REFUSAL or (must_be_of_kind and not _is_of_kind(reply.value, claim)):
        return True
    # One step of a list does not tell how.
    if asks_how_or_why(claim.gist) and re.match(r"\d+\. ", reply.value):
        return True
    is_an_echo = coverage(terms(reply.value, "en"), set(terms(claim.gist, "en"))) == 1
    if is_an_echo and reply.margin < _SURE_OF_PROPERTY and " or " not in claim.gist:
        return True
    asked = _PROPERTY_OF.match(claim.gist)
    if asked and _never_mentions(reply.passage, asked[2]):
        return True
    conviction = _SURE_OF_PROPERTY if asked else _SURE_OF_EVENT
    may_be_synonym = reply.margin > 0 and reply.conviction >= conviction
    return not may_be_synonym and not _unsaid(reply, claim).isdisjoint(_wanted(claim)[-1:])


def _is_of_kind(value: str, claim: Claim) -> bool:
    kind = expected_answer(claim.text)
    if kind == "number":
        # A number that looks like a year may be a count, but not if it is all that a doubting reader has.
        found = (one for one in read_figures(value, "en").quantities if not one.is_year)
        return any(not one.incidental or one.start == 0 for one in found)
    if kind == "date":
        # "The Cold War" and "version 3" tell when; "Route 66" is a name.
        is_numbered_name = re.fullmatch(r"[A-Z]\w+ \d+", value)
        return bool(find_dates(value, "en") or (re.search(r"[A-Z\d]", value) and not is_numbered_name))
    return kind is None or bool(re.search("[A-Z]", value))


def _never_mentions(passage: Passage, words: str) -> bool:
    """The page, which may be a whole book, is looked at last."""
    wanted = set(terms(words, "en"))
    texts = passage.page.title, passage.text, passage.page.text
    return bool(wanted) and all(wanted.isdisjoint(terms(text, "en")) for text in texts)


def _unsaid(reply: ReaderAnswer, claim: Claim) -> set[str]:
    return set(_wanted(claim)) - set(terms(reply.source.prose.text, "en"))


def _wanted(claim: Claim) -> list[str]:
    """The words for the property or event that is asked about: "default size", "die"."""
    asked = _PROPERTY_OF.match(claim.gist) or _EVENT.fullmatch(claim.gist)
    return list(terms(asked[1], "en")) if asked else []


def _is_rival(reply: ReaderAnswer, leader: ReaderAnswer, claim: Claim) -> bool:
    """The reader means it, it is the same sort of thing, and its page is not from before the event."""
    shape = _shape(reply.value)
    ours, theirs = (timeliness(one.passage.page.published, claim) for one in (reply, leader))
    is_comparable = shape is not None and shape == _shape(leader.value)
    is_as_apt = _unsaid(reply, claim) <= _unsaid(leader, claim)
    return reply.margin > 0 and is_comparable and is_as_apt and theirs - ours <= _MAX_RIVAL_STALENESS


def _shape(value: str) -> str | None:
    """None for a description: two of those may well mean the same."""
    if any(map(str.isdigit, value)) and find_dates(value, "en"):
        return "date"
    if find_quantities(value, "en") and not value[0].isupper():
        return "number"
    words = value.split()
    return "name" if sum(word[0].isupper() for word in words) * 2 >= len(words) else None
