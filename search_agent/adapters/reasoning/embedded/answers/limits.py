"""The questions that take more than finding one fact. A page may still state the result outright."""

import re

_CHAIN = re.compile(
    r"\b(?:the|an?|another) (?:[\w-]+ ){1,3}(?:where|that|who(?:m|se)?|containing"
    # In "the streets of which country", it asks.
    r"|(?<! of )(?<! at )(?<! by )(?<! to )(?<! in )(?<! on )(?<! for )which|which(?= [A-Z]| the\b))\b"
    r"|\bthe (?:country|state|county|city|company) (?=[A-Z])|\b(?:birthplace|of birth) of\b"
    r"|(?=\b[A-Z]\S*['’]s (?:birth ?place|birth country|\w+ of birth))"
)
_MORE = r"(?:more|less|fewer|most|first|last|earlier|later|(?!oth|eith|wheth)[a-z]{2,}er(?=,| than))"
_CHOICE = re.compile(rf"^(?=.*\b{_MORE}\b).*?(?:[,:?]|\b{_MORE}) (?P<one>[^,:?]+?),? or (?P<other>[^,?]+)")
_COMPARISON = re.compile(
    r"\b(?:the same|in common|both)\b"
    r"|^(?:is|are|was|were|did|do|does|has|have)\b.*\b(?:more|less|\w+er)\b.*\bthan [a-z]",
    re.IGNORECASE,
)
_CALCULATION = re.compile(
    r"\b(?:calculate|compute|sum of|combined|altogether|ratio|difference|per ?cent(?:age)? change|growth rate"
    r"|as a (?:share|percent\w*)|how (?:much|many)(?: \w+)? (?:more|less|fewer|\w+er\b(?= (?:is|was|than)))"
    r"|divided by|minus|by (?:how|what) (?:much|many|percent\w*)|how (?:many \w+|long) (?:\w+ )?between)\b"
    r"|\d ?[*×+^] ?\d",
    re.IGNORECASE,
)


def described_in(question: str) -> str:
    """The words that lead to a thing which it does not name: the county where "Ada Renn was born"."""
    return question[found.end() :] if (found := _CHAIN.search(question)) else ""


def choices_in(question: str) -> list[str]:
    """The two things that it asks to compare: "Which is older, A or B?"."""
    return [found["one"], found["other"]] if (found := _CHOICE.search(question)) else []


def inability(question: str) -> str:
    """Why the question may be open although the pages hold all its facts."""
    if choices_in(question) or _COMPARISON.search(question):
        return "The embedded engine cannot compare things. Ask about each one by itself."
    if _CALCULATION.search(question):
        return "No page that was read states the result, and the embedded engine cannot calculate it."
    if _CHAIN.search(question):
        return "The embedded engine cannot follow a chain of facts. Ask for one fact at a time."
    return ""
