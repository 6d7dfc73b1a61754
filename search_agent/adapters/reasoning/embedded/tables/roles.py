"""What a table's columns are for, as far as their English names and their cells tell."""

import re
from collections.abc import Sequence
from itertools import pairwise

from search_agent.adapters.reasoning.embedded.tables.words import words_in
from search_agent.domain.queries.columns import Column
from search_agent.domain.text.quantity import CURRENCIES

_CODE = "id|no|nr|#|code|zip|sku"
_RANK = "rank(?:ing)?|pos|position|place"
_AMOUNT = "amount|total|value|revenue|sales"
_QUANTITY = "qty|quantity|units|stock|count|hand"
FLOW = f"sales|revenue|profit|income|spending|spend|expenses?|{_QUANTITY}"
_LEVEL = "price|rate|ratio|%|percent(?:age)?|per|average|avg|mean|age|rating|height|temperature|balance"
_PERSON = "name|player|winner|artist|author|driver|candidate|employee|customer|athlete|person|owner|manager"
_MOSTLY = 0.8


def is_called(column: Column, names: str) -> bool:
    return any(re.fullmatch(f"(?:{names})s?", word) for word in words_in(column.name))


class Roles:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.times = [one for one in columns if one.kind == "date" or self._is_year(one)]
        self.figures = [
            one
            for one in columns
            if one.kind == "number" and one not in self.times and not self._is_code(one)
        ]
        self.ranks = [one for one in self.figures if self.is_rank(one)]
        others = (one for one in columns if one not in (*self.figures, *self.times))
        self.keys = [one for one in others if len(one.written) >= _MOSTLY * len(one.cells)]
        """Those in which nearly every row has its own cell."""
        self.has_winners = any(is_called(one, "winner|champion") for one in columns)
        self.has_totals = any(is_called(one, "total") for one in self.figures)
        self.quantities = [one for one in self.figures if is_called(one, _QUANTITY)]

    @property
    def amount(self) -> Column | None:
        """The column that "the total" and "the largest" speak of."""
        figures = [one for one in self.figures if not self.is_rank(one)]
        money = [one for one in figures if one.unit in CURRENCIES and self.adds_up(one)]
        named = [one for one in figures if is_called(one, _AMOUNT)]
        return next((found[0] for found in (figures, named, money) if len(found) == 1), None)

    @property
    def runs_backwards(self) -> bool:
        """Whether the newest row comes first."""
        times = [str(value) for column in self.times[:1] for value in column.values if value]
        return len(set(times)) > 1 and all(first >= second for first, second in pairwise(times))

    def label(self, is_person: bool, but: Sequence[Column]) -> Column | None:
        """The column that names the rows."""
        texts = [one for one in self.columns if one.kind == "text" and one not in but and one.written]
        worded = [
            one
            for one in texts
            if sum(cell.strip('"')[:1].isalpha() for cell in one.written.values()) > len(one.written) / 2
        ]
        named = [one for one in worded if is_called(one, _PERSON if is_person else "name|title")]
        plain = [one for one in worded if one in self.keys and not self._is_code(one)]
        only = worded if len(worded) == 1 else []
        codes = [] if is_person else [one for one in self.keys if one not in but and self._is_code(one)]
        return next(iter((*named, *plain, *only, *codes)), None)

    def is_rank(self, column: Column) -> bool:
        return column.kind == "number" and is_called(column, _RANK)

    def adds_up(self, column: Column) -> bool:
        return column.unit != "%" and not is_called(column, _LEVEL) and not self.is_rank(column)

    def is_flow(self, column: Column) -> bool:
        """Whether its bare name means its sum, as "sales" does."""
        return self.adds_up(column) and is_called(column, FLOW)

    @staticmethod
    def _is_year(column: Column) -> bool:
        return column.holds_years and not is_called(column, f"{_CODE}|{_AMOUNT}|{FLOW}|{_LEVEL}|cost")

    @staticmethod
    def _is_code(column: Column) -> bool:
        return bool(re.fullmatch(f"{_CODE}|number", "".join(words_in(column.name)[-1:])))
