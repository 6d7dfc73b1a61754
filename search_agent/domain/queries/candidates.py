"""Which tables a question may be put to, and when one row cannot answer it."""

from collections.abc import Sequence

from search_agent.domain.measures.wording import YEAR
from search_agent.domain.queries.records import PageTable, is_data, tables_of
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.pages import CELL_BAR, Page
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.dates import find_named_dates
from search_agent.domain.text.patterns import Cue
from search_agent.domain.text.terms import fold, terms

_ADDING = Cue("%<tables.adding>%")
_COMPARING = Cue("%<tables.comparing>%")
_LEADING_PASSAGES = 2
_SEEN_WHOLE = 12
"""The rows that a judge surely sees all of."""
_FEWEST_IN_A_DOCUMENT = 4
_OPENING = 4
_MOST_TABLES = 12


def spans_rows(question: str) -> bool:
    """Whether it counts, adds or compares, so that every row may matter."""
    text = fold(question)
    return bool(_ADDING.search(text) or _COMPARING.search(text))


def compares_rows(claim: Claim, text: str) -> bool:
    """Whether it has a word such as "largest" that is not simply one of this text's."""
    plain = fold(text)
    return any(cue[0] not in plain for cue in _COMPARING.finditer(fold(claim.text)))


def has_periods(header: Sequence[str]) -> bool:
    """With periods for columns, a table is a statement of figures, and its rows are no records."""
    return sum(bool(YEAR.search(name)) for name in header) > 1


def is_put_to(claim: Claim, page: Page) -> bool:
    """Whether the page is data that has all the names in it, so that it may well hold the answer."""
    if not is_data(page):
        return False
    plain, asked = fold(f"{page.title}\n{page.text}"), terms(claim.text, claim.language)
    names = (name for name in claim.subjects if not find_named_dates(name, claim.language))
    has_names = all(term[:_OPENING] in plain for name in names for term in terms(name, claim.language))
    is_named = 2 * sum(term[:_OPENING] in plain for term in asked) > len(asked)
    return has_names and (is_named or spans_rows(claim.text))


def tables_for(
    claim: Claim, pages: Sequence[Page], best: Sequence[Passage], *, is_costly: bool
) -> list[PageTable]:
    """The likeliest first. If a query `is_costly`, there is none for what one row in plain sight answers."""
    leading, is_spanning = best[:_LEADING_PASSAGES], spans_rows(claim.text)
    asked, only_data = set(terms(claim.text, claim.language)), all(map(is_data, pages))

    def shared(table: PageTable) -> int:
        return len(asked.intersection(terms(" ".join((table.name, *table.header)), claim.language)))

    def is_leading(table: PageTable) -> bool:
        own = (one for one in leading if one.page.key == table.page.key)
        return any(table.header_span[0] < one.end and one.start < table.end for one in own)

    def is_wanted(table: PageTable, in_data: bool) -> bool:
        if not in_data:
            has_records = table.size >= _FEWEST_IN_A_DOCUMENT and not has_periods(table.header)
            return is_spanning and has_records and is_leading(table)
        if not is_costly:
            return only_data or is_leading(table) or shared(table) > 0
        is_at_hand = only_data or is_leading(table) or (is_spanning and 2 * shared(table) >= len(asked))
        return is_at_hand and (is_spanning or (only_data and table.size > _SEEN_WHOLE))

    kinds = ((page, is_data(page)) for page in pages if page.tables)
    wanted = [table for page, in_data in kinds for table in tables_of(page) if is_wanted(table, in_data)]
    return sorted(wanted, key=lambda table: (-shared(table), not is_leading(table)))[:_MOST_TABLES]


def needs_other_rows(claim: Claim, quotes: Sequence[Quote]) -> bool:
    """Whether an answer is taken from some rows of a data table, although the others could change it."""
    if not (quotes and all(is_data(one.page) for one in quotes) and spans_rows(claim.text)):
        return False
    quote, language = quotes[0], claim.language
    page, table = quote.page, quote.page.table_at(quote.start)
    if not table:
        return quote.text in (one.header for one in page.tables)
    start, end = page.text.rfind("\n", 0, quote.start) + 1, page.text.find("\n", quote.start)
    row = page.text[start : table.end if end < 0 else end]
    if compares_rows(claim, f"{table.header}\n{row}"):
        return True
    if has_periods(CELL_BAR.split(table.header)):
        return False
    # It must be the only row with these words of the question. A total or a count may then be its own.
    named = set(terms(claim.text, language)).intersection(terms(row, language))
    openings = [term[:3] for term in named]
    others = (line for line in page.text[table.start : table.end].split("\n") if line != row)
    alike = (line for line in others if all(one in fold(line) for one in openings))
    label = CELL_BAR.split(row)[0]
    if named and named == set(terms(label, language)):
        return any(line.startswith(f"{label}|") for line in alike)
    return any(named.issubset(terms(line, language)) for line in alike)


def has_unseen_rows(quote: Quote, seen: Sequence[Passage]) -> bool:
    """Whether it is from a table of which these passages hold only a part."""
    if not (table := quote.page.table_at(quote.start)):
        return False
    own = {one.place: one for one in seen if one.page.key == quote.page.key}
    rows = sum(one.text.count("\n") + 1 for one in own.values() if table.start <= one.start < table.end)
    return rows <= quote.page.text.count("\n", table.start, table.end)
