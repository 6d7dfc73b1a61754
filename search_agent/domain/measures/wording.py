"""The scale and unit that some words name: "GDP (US$ million)", "in Mio. €", "単位：百万円"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from search_agent.domain.text.languages import every_language, record_of
from search_agent.domain.text.languages.scripts import CJK, LETTER
from search_agent.domain.text.numerals import han_number, han_numerals, number_words
from search_agent.domain.text.patterns import Cue, deferred, in_language
from search_agent.domain.text.quantity import CURRENCIES, DURATIONS, unit_after, unit_spans
from search_agent.domain.text.terms import fold, fold_in_place

YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![\d%]|[.,]\d)")
ASIDE = re.compile(r"[(（]([^()（）]{1,60})[)）]")
OTHER_DOLLARS = {"CAD": r"CA?\$", "AUD": r"AU?\$", "HKD": r"HK\$", "NZD": r"NZ\$", "SGD": r"S\$"}

_COUNTED = Cue("%tables.counted%")
_PER = "%<tables.per>%|/(?![hs]\\b)"
_MONEY = "[$€£¥₽₹]|usd|eur|gbp|chf|jpy|cny|rmb|inr|brl|rub"
_LETTERS = {"k": 3, "t": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9, "md": 9, "mrd": 9, "tn": 12}
# Scales that are no words: "$000", "€m", "TEUR".
_SHORT_SCALE = deferred(
    rf"(?:(?<![\d.,])'?000'?s?|(?:(?<=[x×$])|(?<=[x×$] )|(?<=\bin ))1[,.]?000s?(?=\)|$))(?![\d.,]?\d)"
    rf"|(?:{_MONEY})\.? ?(?P<after>k|mm?|[mbt]n|b)(?![\w²³/])"
    rf"|(?<!\w)(?P<before>[ktm]|mr?d) ?(?=(?:{_MONEY})(?!{LETTER}))"
)
_LONE_LETTERS = deferred(r"(?:^|(?<= )\(|, ) *([a-z]{1,2}) *(?:\)|$)")
_COUNTS_SOMETHING = "[人名件股株户戸台个辆]"
_JOINS = r"\.?\s?(?:%tables.of %|%<tables.stated_in %|us ?|u\.s\. )*"
_AFTER_A_NUMBER = deferred(r"\d[\s-]?$")
_INTRODUCED = r"(?:%<tables.stated_in%|[(（\[,，:：;|—–]|\s-)\s?(?:us ?|u\.s\. )?$"
_CLOSED = r"\.?\s?(?:$|[)）\],，。:：;|]|\.(?!\w)|\d{4}|%tables.excepting>%|%tables.stated_in>%)"
_LONGEST_CAPTION = 80


class Measure(NamedTuple):
    scale: Fraction = Fraction(1)
    unit: str = ""
    words: str = ""
    """Those that tell it."""

    @property
    def is_told(self) -> bool:
        return bool(self.unit) or self.scale != 1


class _Term(NamedTuple):
    start: int
    end: int
    scale: Fraction = Fraction(1)
    unit: str = ""


def kind_of_dollar(unit: str, words: str) -> str:
    spellings = (OTHER_DOLLARS, *(one.tables.dollars for one in every_language()))
    named = (
        code for one in spellings for code, pattern in one.items() if re.search(rf"\b(?:{pattern})", words)
    )
    return next(named, unit) if unit == "dollar" else unit


@lru_cache(maxsize=1024)
def measure_in(header: str, language: str, in_brackets: bool | None = None) -> Measure:
    """Of a column's name. `in_brackets` picks one of a cell's two figures, as under "km² (sq mi)"."""
    asides = [words.strip() for words in ASIDE.findall(header) if not YEAR.fullmatch(words.strip())]
    outside = " ".join(ASIDE.sub(" ", header).split())
    parts = [*asides, outside] if in_brackets is None else asides if in_brackets else [outside]
    # "Rate per 1,000" and "cases per million" name no scale of the cells.
    counted = [in_language(_PER, language).split(fold_in_place(words))[0].strip() for words in parts]
    if ("M" in asides or _COUNTED.search(fold(outside))) and "m" in counted:
        return Measure(Fraction(10**6), "", "M" if "M" in asides else "m")
    found = [
        _measure_of(_terms(folded, language), words, with_durations=words in asides)
        for words, folded in zip(parts, counted, strict=True)
    ]
    telling = [one.words for one in found if one.is_told]
    return Measure(
        max((one.scale for one in found), default=Fraction(1)),
        kind_of_dollar(next((one.unit for one in found if one.unit), ""), header),
        ", ".join(telling or (asides if in_brackets is None else ())).rstrip("."),
    )


@lru_cache(maxsize=4096)
def measure_noted(text: str, language: str) -> Measure:
    """Of a caption, a heading or a row's label. "Millions flee" and "Dollar General" name none."""
    folded = fold_in_place(text)
    runs: list[list[_Term]] = []
    for term in _terms(folded, language):
        if runs and in_language(_JOINS, language).fullmatch(folded, runs[-1][-1].end, term.start):
            runs[-1].append(term)
        else:
            runs.append([term])
    noted = [term for run in runs if _is_noted(run, folded, language) for term in run]
    if not noted:
        return Measure()
    exception = in_language("%<tables.excepting>%", language).search(folded, noted[0].end)
    noted = [term for term in noted if not exception or term.start < exception.start()]
    is_aside = folded[: noted[0].start].endswith(("(", "in ")) and folded[noted[-1].end :].startswith(")")
    return _measure_of(noted, text[noted[0].start : noted[-1].end], with_durations=is_aside)


def exception_in(note: str, language: str) -> str:
    """What a note does not hold for: "per share amounts"."""
    found = in_language("%<tables.excepting>%([^)）|—]*)", language).search(fold_in_place(note))
    return found[1] if found else ""


def _is_noted(run: list[_Term], folded: str, language: str) -> bool:
    start, end = run[0].start, run[-1].end
    before = folded[max(0, start - 24) : start]
    if _AFTER_A_NUMBER.search(before) and not YEAR.search(before[-6:]):
        return False
    if re.match(r"\s?[(−-]?\d", folded[end:]) and not YEAR.match(folded[end:].lstrip()):
        return False
    if in_language(r"(?:%<tables.per%|/)\s?$", language).search(before):
        return False
    is_introduced = bool(in_language(_INTRODUCED, language).search(before))
    is_in_aside = max(map(before.rfind, "(（")) > max(map(before.rfind, ")）"))
    # Words may be used for their own sake, which a sign or a scale with its unit is not.
    is_plain = len(run) > 1 or not folded[start:end].isalpha()
    if in_language(_CLOSED, language).match(folded, end):
        return is_introduced or is_plain or is_in_aside or not start
    is_caption = len(folded) <= _LONGEST_CAPTION and not folded.endswith(".")
    is_scale = any(term.scale != 1 for term in run)
    return is_scale and (len(run) > 1 or (is_introduced and (is_caption or is_in_aside)))


def _measure_of(terms: list[_Term], words: str, *, with_durations: bool) -> Measure:
    units = [one.unit for one in terms if one.unit and (with_durations or one.unit not in DURATIONS)]
    unit = min(units, key=lambda name: name not in CURRENCIES, default="")
    return Measure(next((one.scale for one in terms if one.scale != 1), Fraction(1)), unit, words)


def _terms(folded: str, language: str) -> list[_Term]:
    scales: list[_Term] = []
    rest = folded
    for term in sorted(_scales(folded, language)):
        rest = rest[: term.start] + " " * (term.end - term.start) + rest[term.end :]
        last = scales[-1] if scales else None
        # "Miles de millones" are billions.
        if (
            last
            and last.scale < term.scale
            and in_language(r" %tables.of %?", language).fullmatch(folded, last.end, term.start)
        ):
            scales[-1] = _Term(last.start, term.end, last.scale * term.scale)
        elif not last or last.end <= term.start:
            scales.append(term)
    units = [_Term(start, end, unit=unit) for start, end, unit in unit_spans(rest, language)]
    # A letter such as "s" is a unit only after a number, or alone. The "in" of "(in thousands)" is not alone.
    for lone in () if units else _LONE_LETTERS.finditer(folded):
        unit, end = unit_after(f"1 {lone[1]}", 1, language)
        units += [_Term(*lone.span(1), unit=unit)] if end == len(lone[1]) + 2 else []
    return sorted([*scales, *units])


def _scales(folded: str, language: str) -> Iterator[_Term]:
    for short in _SHORT_SCALE.finditer(folded):
        letters = short.lastgroup
        yield _Term(*short.span(letters or 0), Fraction(10 ** (_LETTERS[short[letters]] if letters else 3)))
    known = _scale_words(language)
    for word in re.finditer(f"{LETTER}+", folded):
        if scale := known.get(word[0]) or known.get(word[0].removesuffix("s")):
            yield _Term(*word.span(), scale)
    if not folded.isascii() and (han := han_numerals(language)):
        for word in re.finditer(f"[{''.join(han.scales)}]+", folded):
            after = folded[word.end() : word.end() + 1]
            is_a_word = re.match(f"[{CJK}]", after) and not re.match(_COUNTS_SOMETHING, after)
            is_prefix = unit_after(folded, word.start(), language)[0]
            value = han_number(word[0], han)[0]
            if (
                value >= 1000
                and not is_prefix
                and (not is_a_word or unit_after(folded, word.end(), language)[0])
            ):
                yield _Term(*word.span(), Fraction(value))


@lru_cache(maxsize=64)
def _scale_words(language: str) -> dict[str, Fraction]:
    words = {**number_words("en"), **number_words(language)}
    spelt = {word: one.value for word, one in words.items() if one.role == "scale"}
    for code in ("en", language):
        spelt |= {word: Fraction(value) for word, value in record_of(code).tables.scales.items()}
    return {word: value for word, value in spelt.items() if value >= 1000}
