"""The values that a formula works with: each is read from a fact's words, and written back in them."""

import re
from fractions import Fraction
from typing import NamedTuple

from search_agent.domain.queries.wording import written_number
from search_agent.domain.text.dates import PartialDate
from search_agent.domain.text.numbers import find_quantities
from search_agent.domain.text.quantity import Quantity, conversions, unit_spans
from search_agent.domain.text.terms import fold_in_place
from search_agent.domain.text.values import read_figures

_DIGITS = re.compile(r"\d(?:[\d.,\u00a0\u202f]| (?=\d{3}))*(?<=\d)")
_SIGN = re.compile(r"[-−–]")
_LONGEST_FORM = 30


class FormulaFault(Exception):
    """In words from which a model can repair its formula."""


class Amount(NamedTuple):
    value: Fraction
    unit: str = ""
    form: str = "{}"
    """The words around its digits, such as "${} million"."""
    scale: Fraction = Fraction(1)
    """What those words multiply the digits by."""
    is_year: bool = False
    decimals: int = 0
    is_constant: bool = False

    def of(self, value: Fraction) -> "Amount":
        return Amount(value, self.unit, self.form, self.scale)

    def in_unit_of(self, other: "Amount") -> Fraction:
        if not (self.unit and other.unit):
            return self.value
        if not (values := conversions(self.value, self.unit, other.unit)):
            raise FormulaFault(f"{self.unit} cannot be turned into {other.unit}")
        return values[0]

    def written(self, language: str) -> str:
        if self.is_year:
            return str(self.value)
        digits = written_number(float(abs(self.value) / self.scale), language, self.decimals)
        return ("-" if self.value < 0 else "") + self.form.replace("{}", digits)


class Day(NamedTuple):
    date: PartialDate
    text: str


Value = Amount | Day | str | bool


def value_of(text: str, language: str) -> Value:
    """One date or one figure; anything else is words."""
    # Accounts put a loss in brackets.
    if bracketed := re.fullmatch(r"(\W{0,4})\(([^()]*\d[^()]*)\)(\D*)", text):
        inner = value_of("".join(bracketed.groups()), language)
        return inner.of(-abs(inner.value)) if isinstance(inner, Amount) else inner
    figures = read_figures(text, language)
    if len(figures.dates) == 1 and not figures.asserted:
        return Day(figures.dates[0], text)
    if figures.dates or len(figures.quantities) != 1:
        return text
    figure = figures.quantities[0]
    if not _is_plain(figure, text):
        return text
    digits = _DIGITS.search(text)
    value = figure.value
    plain = find_quantities(digits[0], language) if digits else []
    if figure.is_year and text.strip() == figure.digits:
        return Amount(value, is_year=True)
    if not digits or len(plain) != 1 or not plain[0].value or len(text) - len(digits[0]) > _LONGEST_FORM:
        return Amount(value, figure.unit, f"{{}} {figure.unit}".strip())
    form = f"{_SIGN.sub('', text[: digits.start()])}{{}}{text[digits.end() :]}"
    return Amount(value, figure.unit, form, abs(value / plain[0].value))


def _is_plain(figure: Quantity, text: str) -> bool:
    """ "A loss of", "more than" and "BC" change what a figure means. What it counts does not."""
    before, after = text[: figure.start], text[figure.end :].split()
    is_led_in = any(map(str.isalpha, before)) and figure.hedge != "about"
    is_counted = len(after) <= 1 and not figure.unit and not "".join(after).isupper()
    return not is_led_in and figure.hedge in ("", "about") and (not after or is_counted or after[0] == "per")


def converted(amount: Amount, words: str, language: str) -> Amount:
    """`words` name a unit or a scale, such as "km" or "billion"."""
    target = value_of(f"1 {words}", language)
    if not isinstance(target, Amount) or not (target.unit or target.scale != 1):
        raise FormulaFault(f"“{words}” is no unit or scale")
    if target.unit and not amount.unit:
        raise FormulaFault("a figure without a unit cannot be converted")
    if target.unit:
        return target.of(amount.in_unit_of(target))
    sign = amount.form.partition("{}")[0]
    form = f"{sign}{target.form}" if sign else f"{target.form} {amount.unit}".strip()
    return Amount(amount.value, amount.unit, form, target.scale)


def duration(count: int, unit: str, wording: str, language: str) -> Amount:
    """With the word for the unit that `wording` uses."""
    spans = unit_spans(fold_in_place(wording), language)
    word = next((wording[start:end].strip() for start, end, name in spans if name == unit), "")
    if language == "en":
        word = unit if abs(count) == 1 else f"{unit}s"
    return Amount(Fraction(count), unit, f"{{}} {word}".strip())
