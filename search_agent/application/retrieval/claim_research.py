"""What has been searched and read for one claim, and what that says about why it is still open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from search_agent.application.retrieval.page_reader import Reading
from search_agent.application.retrieval.searcher import Outcome
from search_agent.domain.evidence.verdicts import Reason
from search_agent.domain.queries.records import is_data
from search_agent.domain.questions.claims import Claim
from search_agent.domain.retrieval.fusion import Candidate, Ranking, retractions
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.domain.retrieval.selection import Match
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.papers import Paper, work_keys
from search_agent.domain.sources.passages import Passage
from search_agent.domain.sources.urls import canonical
from search_agent.ports.errors import BudgetSpent, SearchUnavailable


@dataclass
class ClaimResearch:
    claim: Claim
    queries: list[SearchQuery] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    readings: dict[str, Reading] = field(default_factory=dict)
    """By canonical URL; a paper's full text stands beside its record."""
    matches: list[Match] = field(default_factory=list)
    """The most useful passages, best first."""

    records: list[Hit] = field(default_factory=list)
    """What looking up DOIs gave."""
    pursued: set[str] = field(default_factory=set)
    """The URLs of the records whose full text has been looked for."""
    ignores: Callable[[Page], bool] | None = None
    long_passages: int = 0
    """How many passages may be chosen from a long document in which none has the claim's words."""

    @property
    def hits(self) -> list[Hit]:
        return [hit for ranking in self.rankings for hit in ranking.hits] + self.records

    @property
    def best(self) -> list[Passage]:
        return [match.passage for match in self.matches]

    @property
    def tried(self) -> list[str]:
        return [query.text for query in self.queries]

    @property
    def rankings(self) -> list[Ranking]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Ranking)]

    @property
    def passages(self) -> list[Passage]:
        """Each once, though two hits may have led to one page."""
        ignores = self.ignores or (lambda page: False)
        readings = [one for one in self.readings.values() if one.page and not ignores(one.page)]
        retracted = retractions(self.hits)
        passages = (passage for one in readings for passage in _as_now_known(one, retracted))
        return list({passage.place: passage for passage in passages}.values())

    @property
    def pages(self) -> list[Page]:
        read = (one.page for one in self.readings.values() if one.page)
        return list({page.key: page for page in read if not (self.ignores and self.ignores(page))}.values())

    @property
    def has_only_data(self) -> bool:
        return bool(pages := self.pages) and all(map(is_data, pages))

    @property
    def search_is_down(self) -> bool:
        return bool(self.outcomes) and not self.rankings

    def unread(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return [found for found in candidates if canonical(found.hit.url) not in self.readings]

    def why_open(self) -> tuple[Reason, str]:
        """The reason and its detail, when nothing that was read settles the claim."""
        spent = [outcome for outcome in self.outcomes if isinstance(outcome, BudgetSpent)]
        failures = [str(outcome) for outcome in self.outcomes if isinstance(outcome, SearchUnavailable)]
        readings = list(self.readings.values())
        if spent:
            return "budget_spent", str(spent[0])
        if failures and not any(ranking.hits for ranking in self.rankings):
            return "search_unavailable", " ".join(dict.fromkeys(f"{text.rstrip('.')}." for text in failures))
        if not readings:
            left_out = "Every hit was left out, by --site, --exclude-site, --since, the profile or as spam."
            return "nothing_found", left_out if self.hits else ""
        if all(reading.problem for reading in readings):
            return "pages_unreadable", f"{readings[0].url}: {readings[0].problem}"
        unreadable = sum(bool(reading.problem) for reading in readings)
        gaps = (
            f"{len(failures)} of {len(self.outcomes)} searches failed." if failures else "",
            f"{unreadable} of {len(readings)} pages could not be read." if unreadable else "",
        )
        return "insufficient_evidence", " ".join(filter(None, gaps))


def _as_now_known(reading: Reading, retracted: Mapping[str, Paper]) -> Sequence[Passage]:
    """Another database, or a later search, may know that a page which was read is of a retracted work."""
    page = reading.page
    if not page or not (keys := retracted.keys() & work_keys(page.url, page.title, page.paper)):
        return reading.passages
    record = retracted[min(keys)]
    page = page.model_copy(update={"paper": page.paper.joined_with(record) if page.paper else record})
    return [passage.model_copy(update={"page": page}) for passage in reading.passages]
