"""Whether two wordings are one answer."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from search_agent.domain.text.dates import find_named_dates
from search_agent.domain.text.language import detect_language
from search_agent.domain.text.numbers import find_quantities
from search_agent.eval.expressions import same_value, value_of

_MIN_F1 = 0.5
_MAX_HOLDING_WORDS = 12
_ARTICLES = frozenset({"a", "an", "the"})
_HAN = "\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"[{_HAN}]|[^\\s{_HAN}]+")
_MARK = re.compile(r"[^\w\s]|_")


def words(text: str, *, split_at_marks: bool = False) -> list[str]:
    """In lower case, without punctuation or articles; Chinese by character."""
    gap = " " if split_at_marks else ""
    lower = unicodedata.normalize("NFC", text).lower()
    found = _WORD.findall(_MARK.sub(lambda mark: gap if _is_punctuation(mark[0]) else mark[0], lower))
    # The answer to a multiple choice may be "A".
    return [word for word in found if word not in _ARTICLES] or found


@cache
def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character).startswith("P")


def token_f1(given: str, gold: str) -> float:
    ours, theirs = Counter(words(given)), Counter(words(gold))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def holds(text: str, phrases: Iterable[str]) -> bool:
    """Whether one of the phrases stands in the text as whole words: "Ann's" holds Ann, "2024" not 4."""
    phrases = list(phrases)
    for split in (False, True):
        spaced = f" {' '.join(words(text, split_at_marks=split))} "
        wanted = filter(None, (" ".join(words(phrase, split_at_marks=split)) for phrase in phrases))
        if any(f" {phrase} " in spaced for phrase in wanted):
            return True
    return False


def same_words(given: str, gold: str) -> bool:
    is_short = len(words(given)) <= _MAX_HOLDING_WORDS
    return token_f1(given, gold) >= _MIN_F1 or (is_short and holds(given, [gold]))


def same_answer(given: str, gold: str, *, by_value: bool) -> bool:
    """`by_value` lets 0.5 be 1/2, and keeps 3.5 from being 35, where the gold answer is mathematics."""
    if by_value and (day := _whole_day(gold)) and (days := find_named_dates(given, detect_language(given))):
        return [one.parts for one in days] == [day]
    wanted = value_of(gold) if by_value else None
    if wanted is None:
        # Two formulas that share half their symbols are not one answer.
        return _compact(given) == _compact(gold) if by_value and "\\" in gold else same_words(given, gold)
    if (value := value_of(given)) and same_value(value, wanted):
        return True
    is_formula = re.search(r"[\\/^√π*+]", given)
    if is_formula or len(words(given)) > _MAX_HOLDING_WORDS:
        return False
    quantities = find_quantities(given, detect_language(given))
    numbers = {quantity.value for quantity in quantities}
    if len(numbers) > 1:
        # Of several numbers any might be meant, unless the answer is the year of a date.
        numbers = {quantity.value for quantity in quantities if quantity.is_year}
    return len(numbers) == 1 and same_value(("", [complex(numbers.pop())]), wanted)


def _whole_day(text: str) -> tuple[int | None, ...] | None:
    """A spreadsheet respells a date, so its words say little."""
    days = find_named_dates(text := text.strip(" ."), detect_language(text))
    is_whole = len(days) == 1 and all(days[0].parts) and days[0].end - days[0].start == len(text)
    return days[0].parts if is_whole else None


def _compact(latex: str) -> str:
    return re.sub(r"\\(?:left|right|text|mathrm)|[\s{}$]", "", latex).replace("\\dfrac", "\\frac").lower()
