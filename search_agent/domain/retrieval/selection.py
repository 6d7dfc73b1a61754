"""Which of the lexically best passages are most useful to a judge."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from search_agent.domain.frozen import Frozen
from search_agent.domain.queries.records import is_data
from search_agent.domain.questions.claims import Claim
from search_agent.domain.questions.wording import expected_answer
from search_agent.domain.retrieval.copies import copies_first
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Passage, Quote, first_of_each
from search_agent.domain.sources.urls import is_web_url, publisher_of
from search_agent.domain.text.dates import find_dates
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.terms import coverage, fold, terms
from search_agent.domain.tuning import Tuning

_TITLE_TAIL = re.compile(r" [-|–—·] .*| ?\(.*|, .*")
_MIN_SUBJECT_CHARS = 4
_HALF_LIFE_DAYS = 7
# A search engine's date may be a day ahead of the user's.
_CLOCK_SKEW_DAYS = 2


def is_about(title: str, text: str) -> bool:
    """Whether the text names the subject of a page, as "Dune (novel) - Wikipedia" is about Dune."""
    subject = _words(_TITLE_TAIL.sub("", title))
    return len(subject.strip()) >= _MIN_SUBJECT_CHARS and subject in _words(text)


def timeliness(published: date | None, claim: Claim) -> float:
    """1 for a page from the time of the claim, 0 for one long before it, below 0 for one after today.

    A claim that names no time may well be about the news, so recent pages get a little.
    """
    if published is None:
        return 0.0
    if (published - claim.today).days > _CLOCK_SKEW_DAYS:
        return -0.3
    start = min((period.start for period in claim.periods if period.written), default=claim.today)
    is_about_now = claim.is_fresh and (claim.today - start).days < 31
    days_before = max(((start if is_about_now else claim.today) - published).days, 0)
    return float(0.5 ** (days_before / _HALF_LIFE_DAYS)) * (1.0 if is_about_now else 0.6)


def _words(text: str) -> str:
    words = re.findall(r"[^\W_]+", fold(text))
    return f" {' '.join(words)} "


_NAMING_PAGES = 2
_REPEAT_DISCOUNT = 0.97
_SHARE_OF_BEST_SENTENCE = 0.6


class Match(Frozen):
    """A passage with its lexical scores, each from 0 to 1."""

    passage: Passage
    relevance: float
    """Its ranker's score, as a share of the best."""
    page_relevance: float
    """That of the best passage of its page."""
    coverage: float
    """The share of the claim's words that it holds."""
    opens_page: bool


def lexical_matches(
    passages: Sequence[Passage], scores: Sequence[float], wordings: Sequence[str], limit: int
) -> list[Match]:
    """The best passages, and the opening of each page, which says what the page is about."""
    highest = max(scores, default=0) or 1
    ranked = sorted(zip(passages, scores, strict=True), key=lambda scored: -scored[1])
    best_of_page = {passage.page.url: score for passage, score in reversed(ranked)}
    with_prose = [passage for passage in passages if passage.text != passage.page.title] or passages
    openings = {passage.place for passage in first_of_each(with_prose, lambda passage: passage.page.url)}
    wanted = [terms(wording, passages[0].language) for wording in wordings]
    matches = []
    for rank, (passage, score) in enumerate(ranked):
        if rank < limit or passage.place in openings:
            present = set(terms(passage.searched_text, passage.language))
            matches.append(
                Match(
                    passage=passage,
                    relevance=score / highest,
                    page_relevance=best_of_page[passage.page.url] / highest,
                    coverage=max(coverage(words, present) for words in wanted),
                    opens_page=passage.place in openings,
                )
            )
    return matches


def is_covered(claim: Claim, passages: Iterable[Passage], share: float) -> bool:
    """Whether one passage holds this share of the claim's words."""
    wanted = terms(claim.gist, claim.language)
    return any(coverage(wanted, set(terms(one.searched_text, one.language))) >= share for one in passages)


def is_literal(matches: Iterable[Match], tuning: Tuning) -> bool:
    """Whether a passage has so nearly all of the claim's words that there is no need to look further."""
    return any(match.coverage >= tuning.literal_share for match in matches)


def is_long(page: Page, tuning: Tuning) -> bool:
    """Whether it is a long document. A spreadsheet is none: more of its rows would tell no more."""
    least = tuning.long_page_chars if is_web_url(page.url) else tuning.long_file_chars
    return len(page.text) >= least and not is_data(page)


def most_useful(matches: Sequence[Match], claim: Claim, authority: Authority, limit: int) -> list[Match]:
    """The best by utility. Each further passage of a page counts for less, so that sources are spread."""
    subjects = claim.subjects
    by_relevance = (match.passage for match in sorted(matches, key=lambda match: -match.relevance))
    naming = first_of_each(by_relevance, lambda passage: passage.page.url)[:_NAMING_PAGES]
    worth = [
        _utility(match, claim, naming) * authority.reliability(match.passage.page.url, subjects)
        for match in matches
    ]
    taken = Counter[str]()
    spread = []
    for utility, match in sorted(zip(worth, matches, strict=True), key=lambda scored: -scored[0]):
        url = match.passage.page.url
        spread.append((utility * _REPEAT_DISCOUNT ** taken[url], match))
        taken[url] += 1
    ranked = [match for _, match in sorted(spread, key=lambda scored: -scored[0])]
    wanted = terms(claim.gist, claim.language) if claim.is_assertion else ()
    return copies_first(ranked, wanted, lambda match: terms(match.passage.text, claim.language))[:limit]


def overview(passages: Sequence[Passage], limit: int) -> list[Match]:
    """Passages at even steps from the first on, for a summary that has no subject to rank by."""
    steps = min(limit, len(passages))
    chosen = (passages[step * len(passages) // steps] for step in range(steps))
    return [Match(passage=one, relevance=1, page_relevance=1, coverage=1, opens_page=False) for one in chosen]


def telling_sentences(passage: Passage, text: str) -> list[Quote]:
    """The sentences that share most words with a text; all of them, if none shares any."""
    wanted = set(terms(text, passage.language))
    shared = [len(wanted.intersection(terms(one.text, passage.language))) for one in passage.sentences]
    least = _SHARE_OF_BEST_SENTENCE * max(shared)
    return [sentence for sentence, count in zip(passage.sentences, shared, strict=True) if count >= least]


def authoritative_first(passages: Sequence[Passage], claim: Claim, authority: Authority) -> list[Passage]:
    subjects = claim.subjects
    return sorted(passages, key=lambda passage: -authority.reliability(passage.page.url, subjects))


def one_for_each_publisher(passages: Sequence[Passage]) -> list[Passage]:
    """Each publisher's best passage, the newest first."""
    chosen = first_of_each(
        passages, lambda one: one.page.url if one.page.paper else publisher_of(one.page.url)
    )
    return sorted(chosen, key=lambda passage: passage.page.published or date.min, reverse=True)


def _utility(match: Match, claim: Claim, naming: Sequence[Passage]) -> float:
    """The weights are rounded from a fit to news, two-hop and encyclopedia questions together."""
    page = match.passage.page
    is_second_hop = any(is_about(page.title, other.text) for other in naming if other.page.url != page.url)
    return (
        match.relevance
        + 0.5 * match.page_relevance
        + 0.6 * match.coverage
        + 0.5 * match.opens_page
        + 1.1 * timeliness(page.published, claim)
        + 0.5 * is_second_hop
        + 0.35 * _could_answer(match.passage, claim)
    )


def _could_answer(passage: Passage, claim: Claim) -> bool:
    kind = expected_answer(claim.text)
    if kind == "number":
        return any(not quantity.incidental for quantity in find_quantities(passage.text, passage.language))
    if kind == "date":
        return any(map(str.isdigit, passage.text)) or bool(find_dates(passage.text, passage.language))
    return True
