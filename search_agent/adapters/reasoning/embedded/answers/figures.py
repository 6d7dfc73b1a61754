"""Whether a figure in a sentence is the one that was asked for: its year, and its kind.

To the reader, one year's figure looks like another's, and an increase like the amount.
"""

import re
from collections.abc import Sequence

from search_agent.domain.answers.gate import figures_of
from search_agent.domain.measures.wording import YEAR
from search_agent.domain.retrieval.selection import telling_sentences
from search_agent.domain.sources.passages import Passage, Quote
from search_agent.domain.text.quantity import CURRENCIES, Quantity
from search_agent.domain.text.values import read_figures

_SHORT_YEAR = re.compile(r"\b(?:FY ?'?|fiscal '|(?:19|20)\d\d[-–/])(\d\d)\b(?![-/]\d)", re.IGNORECASE)
_DATES_IT = re.compile(
    r"(?: [\w-]+){0,2}?\)?,? \(?(?:in|for|during|at|as of|on|by) (?:[\w.]+,? ){0,7}?(?:FY ?)?\d{4}\b"
    r"| \(\d{4}\)"
)
_IN_A_YEAR = re.compile(r" (?:in|for|during) (?:the )?(?:fiscal |year |FY ?)*\d{2,4}\b", re.IGNORECASE)
_LISTS_YEARS = re.compile(r"respectively|\b\d{4},? and \d{4}\b.*\d(?: [mb]illion)?,? and \W?\d")
_COMPARED = re.compile(r"\b(?:from|than|compared|since|versus|vs|over|against)\b")
_YEAR_BEFORE = re.compile(r"(?: \w+){0,3}? (?:(?:a|the) year (?:earlier|before|ago)|(?:previous|prior) year)")
_CHANGE = (
    r"increas\w+|decreas\w+|declin\w+|r[io]sen?|rises|gr[eo]w(?:n|s|th)?|f[ae]ll(?:en|s)?|drop(?:s|ped)?"
    r"|chang\w+|reduc\w+|improv\w+|jump\w*|climb\w*|shr[aiu]nk|up|down"
)
_ABOUT = r"(?:(?:about|approximately|nearly|almost|roughly|over|some) )?"
_ASKS_FOR_A_CHANGE = re.compile(
    rf"\b(?:{_CHANGE}|more|less|fewer|\w+er than|higher|lower"
    r"|differen\w+|gain\w*|los[est]+|cut|rais\w+|add\w*)\b",
    re.IGNORECASE,
)
_ASKS_BY_HOW_MUCH = re.compile(r"^by (?:how|what)\b|\bby\W*$", re.IGNORECASE)
_BEFORE_A_CHANGE = re.compile(
    rf"\b(?:{_CHANGE})(?: by| of)? {_ABOUT}(?:\S+(?: [mb]illion)?,? or )?$", re.IGNORECASE
)
_AFTER_A_CHANGE = re.compile(r",? (?:or \S+ )?(?:increase|decrease|decline|rise|drop|higher|lower)\b")
_MORE = r"(?:more|less|fewer|higher|lower|larger|bigger|longer|older)\b"
_ASKS_HOW_MUCH_MORE = re.compile(rf"\bhow (?:much|many)(?: \w+)? {_MORE}", re.IGNORECASE)
_AFTER_A_DIFFERENCE = re.compile(rf"(?: \w+){{0,2}} {_MORE}")
_BEFORE_A_LEVEL = re.compile(rf"\b(?:to|from) {_ABOUT}$")
_ASKS_FOR_A_SHARE = re.compile(r"\bwhat (?:\w+ ){0,2}per ?cent|%", re.IGNORECASE)
_MAY_BE_A_SHARE = re.compile(
    r"per ?cent|%|\b(?:share of|proportion|fraction|rate|ratio|margin|points?)\b", re.IGNORECASE
)
_ASKS_FOR_A_COUNT = re.compile(r"\bhow many\b|\bnumber of\b", re.IGNORECASE)
_ASKS_FOR_MONEY = re.compile(
    r"\b(?:spen[dt]|spending|revenues?|sales|expenses?|profit|budget)\b", re.IGNORECASE
)
_NAMES_MONEY = re.compile(r"\b(?:dollars|euros|pounds|yen|[mb]illions?)\b", re.IGNORECASE)


def years_named(text: str) -> list[int]:
    """In order. "FY24" and "2023-24" name 2024."""
    whole = [(found.start(), int(found[0])) for found in YEAR.finditer(text)]
    short = [(found.start(1), 2000 + int(found[1])) for found in _SHORT_YEAR.finditer(text)]
    return [year for _, year in sorted(whole + short)]


def asks_for_a_change(question: str) -> bool:
    return bool(_ASKS_FOR_A_CHANGE.search(question))


def asks_how_much_more(question: str) -> bool:
    return bool(_ASKS_HOW_MUCH_MORE.search(question))


def may_be_a_share(question: str) -> bool:
    return bool(_MAY_BE_A_SHARE.search(question))


def is_of_the_kind_asked(unit: str, question: str) -> bool:
    """A percentage is no count and no sum of money, and a sum is no count."""
    if _ASKS_FOR_A_SHARE.search(question):
        return unit in ("%", "point", "")
    is_a_count = bool(_ASKS_FOR_A_COUNT.search(question))
    if unit == "%":
        is_money = _ASKS_FOR_MONEY.search(question) and not asks_for_a_change(question)
        return may_be_a_share(question) or not (is_a_count or is_money)
    return not (is_a_count and unit in CURRENCIES) or bool(_NAMES_MONEY.search(question))


def figures_in(sentence: Quote) -> list[Quantity]:
    found = read_figures(sentence.text, sentence.language).asserted
    return [one for one in found if not (one.is_year or one.ordinal or one.incidental)]


def in_full(figure: Quantity, sentence: Quote) -> str:
    """With the unit and the scale that its table gives it; else empty."""
    readings = (each[0] for each in figures_of(sentence.ground).in_quote)
    same = (one for one in readings if one.quantity.start == figure.start and one.quantity != figure)
    return next((one.wording for one in same), "")


def for_every_year(question: str, passage: Passage) -> str:
    """Without its year, if the passage lists a figure for each year. The reader gets lost in such a list."""
    words = _IN_A_YEAR.sub("", question)
    listing = (one.text for one in telling_sentences(passage, words) if _LISTS_YEARS.search(one.text))
    is_listed = any(set(years_named(question)) & set(years_named(text)) for text in listing)
    return words if is_listed else question


def respective(figure: Quantity, sentence: Quote, question: str) -> Quantity | None:
    """Of "5, 6 and 7 in 2023, 2022 and 2021, respectively", the one for the year that is asked about."""
    asked, text = years_named(question), sentence.text
    if len(asked) != 1 or not _LISTS_YEARS.search(text):
        return None
    years = list(dict.fromkeys(years_named(text)))
    alike = [one for one in figures_in(sentence) if one.unit == figure.unit]
    if asked[0] not in years or len(years) < 2 or len(alike) % len(years):
        return None
    return alike[alike.index(figure) // len(years) * len(years) + years.index(asked[0])]


def fits(figure: Quantity, sentence: Quote, passage: Quote, question: str) -> bool:
    before, after = sentence.text[: figure.start], sentence.text[figure.end :]
    is_a_change = _BEFORE_A_CHANGE.search(before) or _AFTER_A_CHANGE.match(after)
    if is_a_change and not asks_for_a_change(question):
        return False
    if asks_how_much_more(question) and not (is_a_change or _AFTER_A_DIFFERENCE.match(after)):
        return False
    if _ASKS_BY_HOW_MUCH.search(question) and _BEFORE_A_LEVEL.search(before):
        return False
    # A bare number is money only where its own sentence or heading speaks of money.
    wants_money = _ASKS_FOR_MONEY.search(question) and not _ASKS_FOR_A_COUNT.search(question)
    if wants_money and not (figure.unit or _ASKS_FOR_MONEY.search(f"{sentence.context}\n{sentence.text}")):
        return False
    asked = years_named(question)
    is_of_its_year = len(asked) != 1 or _may_be_of(asked[0], figure, sentence, passage, question)
    return is_of_its_year and is_of_the_kind_asked(figure.unit, question)


def _may_be_of(year: int, figure: Quantity, sentence: Quote, passage: Quote, question: str) -> bool:
    if respective(figure, sentence, question) == figure:
        return True
    page, named = sentence.page, years_named(sentence.text)
    own = _years_of(figure, sentence.text, figures_in(sentence))
    if own and (year in named or year not in years_named(page.title)):
        return year in own
    # "The 1906 earthquake" is the page's subject, whatever year a sentence on it names.
    around = years_named(f"{sentence.label}\n{passage.text}")
    return not around or year in around or bool(page.published and page.published.year == year)


def _years_of(figure: Quantity, text: str, figures: Sequence[Quantity]) -> set[int]:
    """Those just after it, as in "$4 million in 2024"; else those that open its sentence or its clause."""
    alike = [one for one in figures if one.unit == figure.unit]
    place = alike.index(figure)
    after = text[figure.end : alike[place + 1].start if place + 1 < len(alike) else None]
    dating = _DATES_IT.match(after)
    own = set(years_named(dating[0])) if dating and not _COMPARED.search(dating[0]) else set()
    opening = set(years_named(_COMPARED.split(text[: alike[0].start])[0]))
    if place == 0:
        return own | opening
    if _YEAR_BEFORE.match(after):
        return {year - 1 for year in years_named(text[: figure.start])}
    clause = re.split(r"[,;] (?=\D*\d{4})| and | but | while ", text[alike[place - 1].end : figure.start])
    return own or set(years_named(" ".join(clause[1:]))) or opening
