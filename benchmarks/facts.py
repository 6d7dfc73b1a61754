"""Questions on Python's documentation, each with words of the sentence that answers it."""

import re
from typing import NamedTuple


class Fact(NamedTuple):
    question: str
    words: str
    value: str


FACTS = [
    Fact("What is the default maxsize of the lru_cache decorator?", "default value of 128", "128"),
    Fact("Which port does SMTP over SSL use by default?", "SMTP-over-SSL port (465)", "465"),
    Fact("What is the default precision of the decimal module?", "defaulting to 28 places", "28 places"),
    Fact("Which port does the http.server command listen to by default?", "port 8000 by default", "8000"),
    Fact("With which level is the root logger created?", "created with level WARNING", "WARNING"),
    Fact("Who created Python in the early 1990s?", "early 1990s by Guido van Rossum", "Guido van Rossum"),
    Fact("What is MAXYEAR in the datetime module?", "MAXYEAR is 9999", "9999"),
    Fact("Which port does IMAP4 over SSL use if the port is omitted?", "IMAP4-over-SSL port (993)", "993"),
    Fact("How many bytes of randomness are sufficient for the secrets module?", "that 32 bytes", "32 bytes"),
    Fact("How much faster is Python 3.11 than Python 3.10?", "between 10-60% faster", "10-60%"),
]

_VAULT = re.compile(r"\b[Vv]ault (\d+)")


def vault(number: int) -> Fact:
    """One of endlessly many, each with a page of its own, so that no two runs need share an answer."""
    code = str(100_000 + number * 7919 % 900_000)
    return Fact(f"What is the access code of vault {number}?", f"vault {number} is {code}", code)


def vaults_in(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, _VAULT.findall(text))))


def facts_in(text: str) -> list[Fact]:
    """In the order in which the text asks for them."""
    asked = (fact for fact in FACTS if fact.question in text)
    return [*sorted(asked, key=lambda fact: text.index(fact.question)), *map(vault, vaults_in(text))]
