"""Sorts a question's words into an operation, the columns that it names, and conditions on rows."""

import re
from collections.abc import Sequence

from search_agent.adapters.reasoning.embedded.tables.filters import Filters, comparisons, equalities
from search_agent.adapters.reasoning.embedded.tables.mentions import (
    Named,
    partial_cells,
    partial_names,
    whole_mentions,
)
from search_agent.adapters.reasoning.embedded.tables.roles import Roles, is_called
from search_agent.adapters.reasoning.embedded.tables.words import NotUnderstood, Span, Words, stems_of
from search_agent.domain.queries.candidates import spans_rows
from search_agent.domain.queries.columns import Column
from search_agent.domain.queries.records import PageTable, text_name

LATEST = "latest|newest|most recent(?:ly)?|later|last|bottom"

_COUNT = r"how many|(?:total )?(?:number|count)(?: of)?"
_SUM = "total|sum|combined|altogether|overall|add up"
_MEAN = "average|mean"
_MOST = "most|highest|largest|biggest|greatest|maximum|max|top|more|higher|larger|bigger"
_LEAST = "least|fewest|lowest|smallest|minimum|min|less|fewer|lower|smaller"
_RESERVED = f"{_SUM}|{_MEAN}|{_MOST}|{_LEAST}|number|count|how|many|much|first|last|or|not|no|when|times"
# Each with the names of the columns that it may measure, and whether it wants the largest.
_ADJECTIVES = {
    "(?:most|more) expensive|priciest|costliest": ("price cost amount", True),
    "cheap(?:est|er)|(?:least|less) expensive": ("price cost amount", False),
    "tall(?:est|er)": ("height", True),
    "heavi(?:est|er)|weigh(?:s|ed)? (?:more|the most)": ("weight", True),
    "light(?:est|er)|weigh(?:s|ed)? (?:less|the least)": ("weight", False),
    "long(?:est|er)": ("length duration distance", True),
    "short(?:est|er)": ("length duration distance height", False),
    "old(?:est|er)": ("age", True),
    "young(?:est|er)": ("age", False),
}
_ROWS = "rows?|entry|entries|records?|lines?|times|items?|transactions?|ones?"
# Beside a column of figures they add nothing. In a count of rows they would be conditions.
_GAINS = (
    "scored?|receive[ds]?|earn(?:ed|s)?|won|wins?|sold|sell|spen[dt]|pay|paid|costs?|bought|buy|generated?"
)
_HAPPENS = (
    "play(?:ed)?|released|aired|published|produced|occur(?:red)?|happen(?:ed)?|work(?:s|ing)?|lives?"
    "|appear(?:s|ed)?|comes?|came|took|taken|used?|competed?|participated?|against"
)
_NO_NOUN = (
    r"not?|nor|or|every|per|than|if|but|when|where|why|how|about|with\w+|\w+(?:ed|ly|est)|\w*\d\w*"
    "|(?:ex|in)cluding|except|besides|unless|minus|plus|net|gross|since|until|outside|non|never"
)
_POINTING = ("the", "this", "these", "his", "her", "their")
_MOST_NOUNS = 2


class Reading:
    """Raises `NotUnderstood`. Whoever gives a column of `named` a part takes it from there."""

    def __init__(self, question: str, table: PageTable) -> None:
        self.words = words = Words(question)
        copies = {text_name(one.name) for one in table.records.columns}
        columns = [one for one in table.records.columns if one.name not in copies]
        self.roles = roles = Roles(columns)

        bounds = comparisons(words, roles)
        self.named, valued = whole_mentions(words, columns, _RESERVED)
        self._read_operation()
        # The table's name may give a month or a year that no cell has.
        self.row_nouns = [] if roles.times else self._take_words_of(table.name)
        bounds += equalities(words)
        self.gains = words.take_all(_GAINS)
        self.named += partial_names(words, columns)
        self.row_nouns += (*words.take_all(_ROWS), *self._take_words_of(table.name))
        words.take_all(_HAPPENS)
        valued += partial_cells(words, columns)
        self.named.sort(key=lambda one: one.span.start)

        # It is what is asked for, even if a condition is on it too.
        self.asked = next((one for one in self.named if words.before(one.span) in ("which", "what")), None)
        filters = Filters(words, roles, self.named)
        self.filters = [*filters.on_texts(valued), *map(filters.on_bound, bounds)]
        self.rows = frozenset(range(len(table.records))).intersection(*(one.rows for one in self.filters))
        # "In March and April" asks for no row that is in both.
        if len({one.column for one in self.filters}) < len(self.filters) and not self.rows:
            raise NotUnderstood

    def _read_operation(self) -> None:
        words = self.words
        self.extreme: Span | None = None
        self.measured, self.wants_largest = "", True
        for cue, (names, wants_largest) in _ADJECTIVES.items():
            if not self.extreme and (span := words.take_first(cue)):
                self.extreme, self.measured, self.wants_largest = span, names, wants_largest
        self.end = words.take_first(f"{LATEST}|earliest|earlier|first|top(?= of the (?:list|table|chart))")
        if not self.extreme and (span := words.take_first(f"(?:{_MOST}|{_LEAST})(?: (?:number|amount) of)?")):
            self.extreme, self.wants_largest = span, bool(re.fullmatch(_MOST, words.plain[span.start]))
        self.than_any = words.take_first("than (?:any|all)(?: the)? others?|than anyone(?: else)?")
        self.mean = words.take_first(f"(?:{_MEAN})(?: number of)?")
        self.count = words.take_first(_COUNT)
        self.how_much = words.take_first(
            "how much|^what (?=(?:did|do|does) .*(?:spend|pay|cost))(?:did|do|does)"
        )
        self.sums = words.take_all(_SUM)
        self.distinct = words.take_first("different|distinct|unique")
        self.when = words.take_first("^when")

    def _take_words_of(self, name: str) -> list[Span]:
        own, words = set(stems_of(name)), self.words
        return [words.take(one) for one in words.left if words.stems[one.start] in own]

    def is_asked_for(self, span: Span) -> bool:
        asking = [Span(at, at + 1) for at, word in enumerate(self.words.plain) if word in self.words.ASKING]
        openers = (*asking[:1], self.count, self.how_much, self.distinct, self.end, self.extreme, *self.sums)
        return any(one and self.words.are_joined(one, span) for one in openers)

    @property
    def wanted(self) -> Named | None:
        """The mention of the column that is asked for. "Who" asks for no figure."""
        texts = [one for one in self.roles.columns if one.kind == "text"]
        possible = self.naming(texts) if "who" in self.words.plain else self.named
        return self.asked or next((one for one in possible if self.is_asked_for(one.span)), None)

    def take(self, mention: Named, among: Sequence[Column] | None = None) -> Column:
        fitting = [one for one in mention.columns if among is None or one in among]
        if len(fitting) != 1:
            raise NotUnderstood
        if mention in self.named:
            self.named.remove(mention)
        return fitting[0]

    def naming(self, columns: Sequence[Column]) -> list[Named]:
        return [one for one in self.named if any(each in columns for each in one.columns)]

    def take_row_noun(self) -> Span | None:
        """ "Orders" names the rows of a table in which each has its own order."""
        for mention in self.naming(self.roles.keys)[:1]:
            self.named.remove(mention)
            return mention.span
        return next(iter(self.row_nouns), None)

    @property
    def tallies(self) -> list[Column]:
        """For "won the most medals": a column called Total, if it has plain whole numbers."""
        totals = (one for one in self.roles.figures if is_called(one, "total"))
        return [one for one in totals if self.gains and not (one.unit or one.decimals)]

    def take_measure(self) -> Column:
        """The column of figures that is named, or else the one that is plainly meant."""
        figures = self.roles.figures
        following = (
            one for one in self.naming(figures) if self.extreme and one.span.start == self.extreme.end
        )
        if self.measured and not any(following):
            named = ([one for one in figures if is_called(one, name)] for name in self.measured.split())
            fitting = next(filter(None, named), [])
            self.named[:] = [one for one in self.named if list(one.columns) != fitting]
        elif mentions := self.naming(figures):
            return self.take(mentions[-1], figures)
        else:
            totals = [one for one in figures if self.sums and is_called(one, "total")] or self.tallies
            # "The total of visits" may be their number.
            fitting = totals or ([] if self.words.left or not self.roles.amount else [self.roles.amount])
        if len(fitting) != 1:
            raise NotUnderstood
        return fitting[0]

    def take_target(self, *others: Column) -> Column:
        """What is asked for: a column that is named, or else the one that names the rows."""
        words, roles = self.words, self.roles
        if self.when:
            return self.take(next(iter(self.naming(roles.times)), Named(self.when, roles.times)), roles.times)
        if mention := self.wanted:
            return self.take(mention)
        if period := self.take_period():
            return self.take(Named(period, roles.times))
        asking = [word for word in words.plain if word in words.ASKING]
        choice = next((one.column for one in self.filters if one.choices > 1), None)
        taken = [*(one.column for one in self.filters), *others]
        if not asking or not (column := choice or roles.label(asking[0] == "who", taken)):
            raise NotUnderstood
        return column

    def take_period(self) -> Span | None:
        """Of "which month", where no column has that name."""
        words = self.words
        asked = (one for one in words.matches("month|year|date") if words.before(one) in ("which", "what"))
        return next(map(words.take, asked), None)

    @property
    def has_idle_gains(self) -> bool:
        """Whether "won" or "sold" is true of every row, or there is no such word."""
        roles, chosen = self.roles, [one.column for one in self.filters]
        is_idle = {
            "won|wins?": roles.has_winners,
            "sold|bought": not roles.quantities,
            "pay|paid": any(is_called(one, "payment|method") for one in chosen),
        }
        idle = "|".join(words for words, holds in is_idle.items() if holds)
        return all(re.fullmatch(idle, self.words.said(one)) for one in self.gains)

    def nouns(self) -> list[Span]:
        """The words that are left, if they may say what the rows are. Nothing else may be left."""
        words, left = self.words, self.words.left
        if self.named or self.distinct or len(left) > _MOST_NOUNS:
            raise NotUnderstood
        if len(left) == _MOST_NOUNS and left[0].end == left[1].start:
            left = [Span(left[0].start, left[1].end)]
        for span in left:
            follows_a_name = span.start and not words.is_free(Span(span.start - 1, span.start))
            is_noun = self.is_asked_for(span) or words.before(span) in _POINTING or follows_a_name
            if (
                not is_noun
                or any(re.fullmatch(_NO_NOUN, word) for word in words.said(span).split())
                or spans_rows(words.said(span))
            ):
                raise NotUnderstood
        return left
