"""The quantities in a text, each read in the text's own locale."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from search_agent.domain.text.language import base_language
from search_agent.domain.text.number_words import number_prefix, number_words, roman_number
from search_agent.domain.text.numerals import (
    DECIMAL_COMMA,
    HAN_NUMERAL,
    read_digits,
    read_han,
    read_words,
    scaled,
)
from search_agent.domain.text.patterns import deferred
from search_agent.domain.text.quantity import Hedge, Quantity
from search_agent.domain.text.scripts import LETTER
from search_agent.domain.text.terms import fold_in_place, is_function_word
from search_agent.domain.text.units import CURRENCIES, DURATIONS, unit_after, unit_before

__all__ = ["Quantity", "find_quantities"]

_LOOK_BACK = 28
_TOKEN = (
    r"(?P<digits>\d{1,3}(?:['\u00a0\u202f\u2009SPACE]\d{3}){1,9}(?!\d)(?:[.,]\d{1,20})?"
    r"|\d{1,3}(?:[.,]\d{2,3}){0,8},\d{3}(?!\d)(?:\.\d{1,20})?"
    r"|\d{1,40}(?:(?:\.\d{1,20}){1,8}(?:,\d{1,20})?"
    r"|(?<!\d,\d)(?<!\d,\d\d),\d{1,20}(?!\d|,\d))?)"
    rf"|(?P<han>{HAN_NUMERAL})|(?P<word>{LETTER}+)"
)
_ORDINAL_MARK = deferred(rf"(?:st|nd|rd|th|\.?[ºª](?![cf])|-(?:[ыои]?й|[ао]?я|о?е|о?го|о?му?|ю))(?!{LETTER})")
_DECADE_MARK = deferred(rf"(?:'?s|-[ех]|-ы[ех]|-ми?)(?!{LETTER})|\s?年代")
_DECADE_WORD = deferred(r"\b(?:decada de(?:l| los)?|anos) $")
_CENTURY_BEFORE = deferred(r"\b(?:seculos?|siglos?|sec\.) $")
_CENTURY_AFTER = deferred(r" (?:век|вв?\.|столет|siecle|secolo)")
_ROMAN = deferred("(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_NAME_BEFORE = deferred(r"[A-ZА-Я]\w+ $")
_SCALES = (10**3, 10**4, 10**6, 10**8, 10**9, 10**12)
_SCALE_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_SCALE_LETTER = deferred(r"[kmbt]\b")
_MINUS = deferred(r"(?:(?<![^\s(\[=:~≈，为是至到约达])(?<![\d%] )[-−–]|(?<!\d)−|\b(?:minus|минус) |零下|负)$")
_HEDGES: dict[Hedge, re.Pattern[str]] = {
    "over": deferred(
        r"(?:\b(?:over|above|more than|at least|более|более чем|больше|свыше"
        r"|mai?s de|acima de) |超过|逾|至少|>)\s?$"
    ),
    "under": deferred(
        r"(?:\b(?:nearly|almost|under|(?:less|fewer) than|почти|менее|quase|casi|menos de) |近|不到|<)\s?$"
    ),
    "about": deferred(
        r"(?:\b(?:about|around|roughly|approximately|approx\.|some|estimated|около|примерно|приблизительно"
        r"|порядка|cerca de|aproximadamente|alrededor de|em torno de|un[oa]s) |[约~≈])\s?$"
    ),
}
_VERSION_CUE = deferred(
    rf"(?:\b(?:versions?|release|in|since|верси\w{{1,2}}|vers[aã]o|versoes|versiones)\s|(?<!{LETTER})v\.?|版本\s?)$"
)
_WORD_BEFORE = deferred(rf"({LETTER}+)[ -]?$")
_COUNTED = deferred(
    "[个個名位次种種条项件座家人场届倍层部本张只台辆艘所支首枚颗份章卷票例类批组套门块股级期号]|世纪"
)
_RANGE = deferred(
    rf"\s?(?:[-–—~/,、]|(?:to|and|or|до|и|или|a|e|y|o|ou|ate|hasta)(?= )|[至到和或])\s?(?!{LETTER})"
)


def find_quantities(text: str, language: str) -> list[Quantity]:
    """In order of appearance. A range gives both of its ends, each with the unit and scale they share."""
    language = base_language(language)
    folded = fold_in_place(text)
    found: list[Quantity] = []
    for number in _numbers(text, folded, language):
        if found and (whole := _compound(folded, found[-1], number)):
            found[-1] = whole
            continue
        if found and _RANGE.fullmatch(gap := folded[found[-1].end : number.start][:8]):
            found[-1], number = _range(found[-1], number, gap.strip())
        found.append(number)
    return found


def _numbers(text: str, folded: str, language: str) -> Iterator[Quantity]:
    pattern = deferred(_TOKEN.replace("SPACE", " " if language in DECIMAL_COMMA else ""))
    words = number_words(language)
    position = 0
    while token := pattern.search(folded, position):
        start, position = token.span()
        if token["digits"]:
            number = _in_digits(text, folded, read_digits(folded, start, position, language), language)
        elif token["han"]:
            number = _in_han(folded, read_han(folded, start, position))
        elif token[0] in words:
            number = _in_context(folded, read_words(folded, start, position, language))
        elif prefix := number_prefix(token[0]):
            number = Quantity(prefix, start, position, incidental=True)
        elif roman := _in_roman(text, folded, start, position):
            number = roman
        else:
            continue
        position = number.end
        yield number


def _in_roman(text: str, folded: str, start: int, end: int) -> Quantity | None:
    """Firm only as a century. A single letter must also follow a name: "Charles V"."""
    if not _ROMAN.fullmatch(text, start, end):
        return None
    century = _before(_CENTURY_BEFORE, folded, start) or _CENTURY_AFTER.match(folded, end)
    if end - start == 1 and not (century or _before(_NAME_BEFORE, text, start)):
        return None
    value = Fraction(roman_number(folded[start:end]))
    return Quantity(value, start, end, ordinal=True, incidental=not century)


def _in_digits(text: str, folded: str, number: Quantity, language: str) -> Quantity:
    start, end = number.start, number.end
    if number.digits.isdecimal():
        mark = _DECADE_MARK.match(folded, end)
        decade = number.value % 10 == 0 and len(number.digits) in (2, 4)
        if decade and (mark or _before(_DECADE_WORD, folded, start)):
            return replace(number, end=mark.end() if mark else end, hedge="over")
        if mark := _ORDINAL_MARK.match(folded, end):
            return replace(number, end=mark.end(), ordinal=True)
        if number.digits == "00" and folded.endswith(":", 0, start):
            return replace(number, incidental=True)
    letter = _SCALE_LETTER.match(folded, end)
    # "5m" is metres unless it is money.
    if letter and (unit_before(folded, start)[0] or text[end] in "kMB"):
        number = scaled(number, _SCALE_LETTERS[letter[0]], letter.end())
    number = _in_context(folded, number)
    dotted = re.fullmatch(r"\d+\.\d{1,2}", number.digits) and not (number.unit or number.hedge)
    if dotted and _follows_product(text, folded, start, language):
        return replace(number, is_version=True)
    return number


def _follows_product(text: str, folded: str, start: int, language: str) -> bool:
    if _before(_VERSION_CUE, folded, start):
        return True
    word = _before(_WORD_BEFORE, folded, start)
    return bool(word and not text[slice(*word.span(1))].islower() and not is_function_word(word[1], language))


def _in_han(folded: str, number: Quantity) -> Quantity:
    """Chinese numerals also spell words (十分, 一起, 四川), so only one that counts something is firm."""
    numeral = folded[number.start : number.end]
    ordinal = folded.endswith("第", 0, number.start)
    counts = ordinal or len(numeral) > 2 or _COUNTED.match(folded, number.end) is not None
    vague = numeral[0] in "百千万萬亿億" or folded.endswith(("数", "几"), 0, number.start)
    number = _in_context(folded, number)
    if re.fullmatch("[一二][〇零一二三四五六七八九]{3}", numeral) and number.unit == "year":
        return replace(number, digits=str(number.value))
    # 一个 is also the article, and 两个 "both".
    grammatical = number.value <= 2 and (not number.unit or (numeral == "一" and number.unit in DURATIONS))
    return replace(number, ordinal=ordinal, incidental=vague or grammatical or not (counts or number.unit))


def _in_context(folded: str, number: Quantity) -> Quantity:
    """The number with its unit, sign and hedge."""
    if number.is_version or number.ordinal:
        return number
    value, start, end = number.value, number.start, number.end
    unit, start = unit_before(folded, start)
    hedge = number.hedge
    if folded.startswith(("多", "余", "+"), end):
        hedge, end = "over", end + 1
    trailing, after = unit_after(folded, end)
    if trailing and (not unit or trailing in CURRENCIES):
        unit, end = unit or trailing, after
    if sign := _before(_MINUS, folded, start):
        value, start = -value, sign.start()
    hedge = hedge or next((name for name, cue in _HEDGES.items() if _before(cue, folded, start)), "")
    incidental = number.incidental and (not unit or unit in DURATIONS or value != 1)
    return replace(number, value=value, start=start, end=end, unit=unit, hedge=hedge, incidental=incidental)


def _compound(folded: str, first: Quantity, second: Quantity) -> Quantity | None:
    """One number in two parts: 3亿5000万, "2 млн 300 тыс.", and 20世纪90年代 for the 1990s."""
    gap = folded[first.end : second.start][:8].strip()
    if gap == "世纪" and second.hedge == "over" and 0 <= second.value < 100 and 10 < first.value < 23:
        year = (first.value - 1) * 100 + second.value
        return replace(second, value=year, start=first.start, digits=str(year))
    if gap not in ("", ".") or first.unit or first.digits or first.incidental or first.precision < 1000:
        return None
    # Plain digits continue only a Chinese numeral: "2 million 5000 years ago" holds two numbers.
    if second.is_year or (second.digits and first.end != second.start):
        return None
    if not first.precision / 1000 <= second.value < first.precision:
        return None
    return replace(second, value=first.value + second.value, start=first.start, digits="", hedge=first.hedge)


def _range(low: Quantity, high: Quantity, joiner: str) -> tuple[Quantity, Quantity]:
    if low.is_year:
        short = (
            len(high.digits) == 2
            and high.digits.isdecimal()
            and joiner in "-–—/"
            and high.unit in ("", "year")
        )
        if short and (year := low.value // 100 * 100 + high.value) > low.value:
            return low, replace(high, value=year, digits=str(year))
        if high.digits == "" or joiner == "," or not 1000 <= high.value < 10_000:
            return low, high
    if low.is_version and re.fullmatch(r"\d+\.\d+", high.digits) and not high.unit:
        return low, replace(high, is_version=True)
    if low.is_version or low.ordinal or high.is_year or (low.unit and high.unit and low.unit != high.unit):
        return low, high
    if (
        not high.digits
        and high.precision >= 100
        and low.precision <= 1
        and low.unit != "%"
        and joiner != ","
        and low.value > 0
    ):
        # "3 to 5 million" starts at three million, "500 to 2 million" at five hundred.
        scale = max((power for power in _SCALES if power <= high.value), default=1)
        if low.value * scale < high.value:
            low = replace(scaled(low, scale, low.end), incidental=False)
    if low.unit in CURRENCIES and not high.unit and joiner in "-–—":
        high = replace(high, unit=low.unit)
    return replace(low, unit=low.unit or high.unit), high


def _before(pattern: re.Pattern[str], folded: str, position: int) -> re.Match[str] | None:
    return pattern.search(folded, max(0, position - _LOOK_BACK), position)
