"""The words by which a question and the labels of a table are compared. "Sales" and "revenue" are one."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from search_agent.adapters.reasoning.embedded.answers.figures import figures_in, years_named
from search_agent.adapters.reasoning.embedded.prose import cells_of
from search_agent.domain.questions.claims import Claim
from search_agent.domain.questions.wording import expected_answer
from search_agent.domain.sources.pages import Page, Table
from search_agent.domain.sources.passages import Passage, by_page
from search_agent.domain.sources.urls import publisher_label
from search_agent.domain.text.dates import PartialDate, find_named_dates, without_dates
from search_agent.domain.text.languages import record_of
from search_agent.domain.text.sentences import split_sentences
from search_agent.domain.text.terms import fold, terms

ACCOUNTS = record_of("en").accounts
_BRACKETED = re.compile(r"/?\([^()]*\)/?")
_ASIDE = re.compile(rf"(?<=\w)[,\s–—-]+(?:{ACCOUNTS.aside})\b.*")
_NO_WORD = re.compile(
    r"\[\w{1,2}\]|[⁰¹²³⁴-⁹⁽⁾*†]+|\b(?:fy ?)?(?:19|20)\d\d\b|\bfy ?\d\d\b|\b5[23](?= weeks)|'s\b"
    r"|\b(?:form )?10-?[kq]\b"
)


_NAME = re.compile(r"(?<=\s)\d*[A-Z][\w&.-]*|[\w&.-]+(?=['’]s\b)")
_LINE_WITH_A_FIGURE = re.compile(r"^(?=.*\d).{1,3000}$", re.MULTILINE)
_COVER_CHARS = 2000
_LONGEST_TABLE = 20_000
_MOST_SENTENCES = 8


class Label(NamedTuple):
    words: frozenset[str]
    """Those that tell one figure from another."""
    light: frozenset[str]
    asides: frozenset[str]
    years: frozenset[int]
    dates: tuple[PartialDate, ...]

    @property
    def all_words(self) -> frozenset[str]:
        return self.words | self.light | self.asides


class Asked(NamedTuple):
    """A question for one figure, as it is put to one page."""

    text: str
    label: Label
    subject: frozenset[str]
    """Its words for whom the whole page is about."""

    @property
    def words(self) -> frozenset[str]:
        """Those that a figure's labels must have. "Profit" by itself is the net profit."""
        words = self.label.words - self.subject
        return label_of("net profit").words if words == label_of("profit").words else words


def asked_of_each(claim: Claim, passages: Sequence[Passage]) -> list[tuple[Page, Asked]]:
    """For the pages of these passages; none if no single figure can answer the question."""
    label = label_of(claim.gist)
    if expected_answer(claim.text) not in (None, "number") or len(label.years) > 1:
        return []
    pages = (on_page[0].page for on_page in by_page(passages))
    each = ((page, Asked(claim.gist, label, _subject(claim.gist, page))) for page in pages)
    return [(page, asked) for page, asked in each if asked.words]


def _subject(question: str, page: Page) -> frozenset[str]:
    """The names in it that the page's title has, or that its cover has and that label no table or row."""
    names = label_of(" ".join(_NAME.findall(question))).words - label_of(" ".join(ACCOUNTS.measures)).words
    titled = names & label_of(f"{page.title}\n{publisher_label(page.url)}".replace("_", " ")).words
    covered = (names - titled) & frozenset(terms(page.text[:_COVER_CHARS], "en"))
    tables = page.tables if covered else ()
    texts = [page.heading_at(table.start).rpartition(" > ")[2] for table in tables]
    texts += (cells_of(row)[0][1] for table in tables for row in rows_of(table, page))
    labels = (label_of(text).words for text in texts)
    return titled | covered.difference(*(words for words in labels if words <= names))


def rows_of(table: Table, page: Page) -> list[str]:
    """None of a long one, which has one record a row and is for a query."""
    return page.text[table.start : table.end].split("\n") if table.end - table.start <= _LONGEST_TABLE else []


def sentences_naming(claim: Claim, passages: Sequence[Passage]) -> list[tuple[Passage, str]]:
    """Those with a figure and all of the question's measures, each with the question in its words.

    A search for "staff outside the U.S." does not find "we employ 900 people internationally".
    """
    measures = [ACCOUNTS.measures[one.lastgroup or ""] for one in _measures().finditer(_plain(claim.gist))]
    label, found = label_of(claim.gist), []
    for page, asked in asked_of_each(claim, passages) if measures else ():
        for line in _LINE_WITH_A_FIGURE.finditer(page.text):
            if not all(re.search(one, _plain(line[0])) for one in measures) or page.table_at(line.start()):
                continue
            for first, last in split_sentences(line[0], "en"):
                span = line.start() + first, line.start() + last
                said = Passage(page=page, start=span[0], end=span[1], language="en", spans=(span,))
                if asked.words <= label_of(said.text).all_words and figures_in(said):
                    found.append((said, _reworded(claim.gist, said.text)))
    # In a report, the question's few words are on many pages, so a search may miss even those in its words.
    missed = [
        (said, question)
        for said, question in found
        if question != claim.gist or (said.page.tables and not any(one.holds(said) for one in passages))
    ]
    return sorted(missed, key=lambda one: not label.years <= label_of(one[0].text).years)[:_MOST_SENTENCES]


def _reworded(question: str, sentence: str) -> str:
    theirs = list(_measures().finditer(sentence))

    def reworded(ours: re.Match[str]) -> str:
        alike = [one[0] for one in theirs if one.lastgroup == ours.lastgroup]
        is_said = not alike or terms(ours[0], "en") in (terms(one, "en") for one in alike)
        # The last is the likelier to be a noun: "employed 900 people".
        return ours[0] if is_said else alike[-1]

    return _measures().sub(reworded, question)


@lru_cache(maxsize=1 << 14)
def label_of(text: str) -> Label:
    dates = find_named_dates(text, "en")
    plain = fold(_NO_WORD.sub(" ", _plain(without_dates(text, dates))))
    own = _words_in(_ASIDE.sub("", _BRACKETED.sub(" ", plain)))
    years = frozenset(years_named(text))
    return Label(own - _light(), own & _light(), _words_in(plain) - own, years, tuple(dates))


def _plain(text: str) -> str:
    return text.replace("’", "'").replace("&", " and ").lower()


def _words_in(text: str) -> frozenset[str]:
    named = _measures().sub(lambda found: f" {found.lastgroup} ".replace("_", " "), " ".join(text.split()))
    return frozenset(terms(named, "en"))


@cache
def _measures() -> re.Pattern[str]:
    wordings = "|".join(f"(?P<{name}>{wording})" for name, wording in ACCOUNTS.measures.items())
    return re.compile(rf"\b(?:{wordings})(?!\w)", re.IGNORECASE)


@cache
def _light() -> frozenset[str]:
    return frozenset(terms(ACCOUNTS.light, "en"))
