"""Makes simple, self-contained English questions of a follow-up, a compound or a two-hop question."""

import re

from search_agent.adapters.reasoning.embedded.grammar import AUXILIARY, WH, capitalised
from search_agent.domain.questions.claims import Turn
from search_agent.domain.questions.wording import expected_answer
from search_agent.domain.text.names import find_names
from search_agent.domain.text.terms import keywords
from search_agent.domain.text.values import LABEL

_OPENER = re.compile(r"^(?:and|but|so|also|then|ok(?:ay)?)\b[,\s]*", re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:[Ss]?[Hh]e|[Ii]t|[Tt]hey|him|them|[Hh]is|[Hh]er|[Ii]ts|[Tt]heir|there(?=\W*$))\b"
)
_WHAT_ABOUT = re.compile(r"(?:what|how) about\s+(.+?)[\s?.]*", re.IGNORECASE)
_YEAR = re.compile(r"\b[12]\d{3}\b")
_IDENTIFIER = re.compile(r"\w+[_.]\w[\w.]*")
_PERSONAL = {"he", "she", "him", "his", "her"}
_MAX_FRAGMENT_WORDS = 4

_NEXT_QUESTION = re.compile(
    rf"\?\s+(?:and\s+)?(?=\w)|[,;]?\s+and\s+(?=(?:(?:in|at|for) )?{WH}\b)", re.IGNORECASE
)
_TWO_QUESTION_WORDS = re.compile(rf"({WH}) and ({WH}) ({AUXILIARY} .+)", re.IGNORECASE)
_ASKS = re.compile(rf"(?:\w+ )?{WH}\b|{AUXILIARY}\b", re.IGNORECASE)

_NAME = r"""(?:the )?(?:"[^"]+"|[A-Z][\w'’.&-]*(?: (?:(?:of|the|and|de) )*[A-Z0-9][\w'’.&-]*)*)"""
_ROLES = (
    "author|writer|director|founder|creator|inventor|designer|architect|composer|painter|discoverer|developer"
    "|president|mayor|chief executive|CEO|owner|publisher|wife|husband|spouse|father|mother"
)
_PERSON_OF = re.compile(rf"\bthe (?:{_ROLES}) of {_NAME}")
_PLACE_OF = re.compile(rf"\bthe (?:capital|birthplace|home ?town) of {_NAME}")
_ONE_WHO = re.compile(
    rf"\bthe (\w+) (who|that|which) ((?:\w+ed|wrote|won|built|made|owns|makes) (?:\w+ )??{_NAME})"
)


def self_contained(text: str, earlier: Turn) -> str:
    question = _OPENER.sub("", text) or text
    fragment = match[1] if (match := _WHAT_ABOUT.fullmatch(question)) else None
    is_fragment = not re.search(rf"\b(?:{WH}|{AUXILIARY})\b", question, re.IGNORECASE)
    if not fragment and is_fragment and question != text and len(question.split()) <= _MAX_FRAGMENT_WORDS:
        fragment = question.rstrip(" ?.")
    if fragment and not _PRONOUN.search(fragment):
        return _with_fragment(earlier.question, fragment)
    pronoun = _PRONOUN.search(question)
    if pronoun and not find_names(question[: pronoun.start()], "en"):
        question = _with_referent(question, _referent(pronoun[0], earlier))
    elif question != text and not find_names(question, "en") and len(keywords(question, "en")) < 2:
        question = f"{question.rstrip(' ?.')} ({_topic_of(earlier.question)})?"
    return capitalised(question)


def _first_pronoun(text: str) -> str | None:
    return match[0] if (match := _PRONOUN.search(text)) else None


def _means_the_answer(pronoun: str, question: str) -> bool:
    """After "Who wrote Dune?", "he" is the answer and "it" is Dune."""
    word, kind = pronoun.lower(), expected_answer(question)
    if word == "there":
        return kind == "place"
    if word in _PERSONAL or word in ("they", "them", "their"):
        asks_who_someone_is = re.fullmatch(r"(?i:who (?:is|was)) (?:[A-Z]\S* ?)+\W*", question)
        return kind == "person" and not asks_who_someone_is
    return kind is None and bool(
        re.match(r"which \w|what is the (capital|name|\w+est)\b", question, re.IGNORECASE)
    )


def _referent(pronoun: str, earlier: Turn) -> str:
    if earlier.answer and len(earlier.answer.split()) <= 6 and _means_the_answer(pronoun, earlier.question):
        return earlier.answer
    return _topic_of(earlier.question)


def _topic_of(question: str) -> str:
    subjects = _IDENTIFIER.findall(question) or find_names(question, "en")
    return subjects[0] if subjects else " ".join(keywords(question, "en"))


def _with_referent(text: str, name: str) -> str:
    def replacement(match: re.Match[str]) -> str:
        word = match[0].lower()
        owns = word in ("his", "its", "their") or (word == "her" and re.match(r" \w", text[match.end() :]))
        return f"{name}'s" if owns else f"in {name}" if word == "there" else name

    return _PRONOUN.sub(replacement, text, count=1)


def _with_fragment(question: str, fragment: str) -> str:
    """ "And in 2020?" or "What about Spain?" asks the earlier question again with one thing changed."""
    if (year := _YEAR.search(fragment)) and _YEAR.search(question):
        return _YEAR.sub(year[0], question, count=1)
    names = _IDENTIFIER.findall(question) or [*find_names(question, "en"), *LABEL.findall(question)]
    if names and not year:
        # "Sales" stands for another department, and "Q3" for another quarter.
        alike = [name for name in names if _has_digit(name) == _has_digit(fragment)] or names
        return question.replace(alike[-1], re.sub(r"^(?:in|of|for|at) ", "", fragment), 1)
    return f"{question.rstrip(' ?.')} {fragment}?"


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def split_question(text: str) -> list[str]:
    """Two or more questions, or none if it is a simple one. `{1}` is the first one's answer."""
    return _compound(text) or _two_hop(text)


def _compound(text: str) -> list[str]:
    if match := _TWO_QUESTION_WORDS.fullmatch(text):
        return [_as_question(f"{word} {match[3]}") for word in (match[1], match[2])]
    first, *rest = parts = [_as_question(part) for part in _NEXT_QUESTION.split(text)]
    if not rest or not all(_ASKS.match(part) and keywords(part, "en") for part in parts):
        return []
    return [first, *(_tied_to(first, part) for part in rest)]


def _tied_to(first: str, part: str) -> str:
    if not (pronoun := _first_pronoun(part)):
        return part
    return _with_referent(part, "{1}" if _means_the_answer(pronoun, first) else _topic_of(first))


def _two_hop(text: str) -> list[str]:
    if match := _PERSON_OF.search(text):
        inner = f"Who is {match[0]}"
    elif match := _PLACE_OF.search(text):
        inner = f"What is {match[0]}"
    elif match := _ONE_WHO.search(text):
        inner = f"Who {match[3]}" if match[2] == "who" else f"Which {match[1]} {match[3]}"
    else:
        return []
    rest = f"{text[: match.start()]} {text[match.end() :]}"
    asks_more = set(keywords(rest.lower(), "en")) - {"name", "called", "named"}
    if not asks_more or re.match(r"who (?:is|was) $", text[: match.start()], re.IGNORECASE):
        return []
    return [_as_question(inner), f"{text[: match.start()]}{{1}}{text[match.end() :]}"]


def _as_question(text: str) -> str:
    return capitalised(text.strip(" ?.,")) + "?"
