"""What the wording of a request asks for: a chart, a calculation, a report, a length or a form."""

import re
from typing import NamedTuple

from search_agent.domain.research.outline import Length, Outline
from search_agent.domain.text.terms import fold

# Patterns see folded text: lower case, without accents or full-width marks.
_ORDER = r"(?:^\W*|[,.;:?!] |\b(?:and|then|please|и|e|y) )"
_HOW_TO = re.compile(r"\W*(?:how (?:do|does|can|to|would|should)|как|como)\b|如何|怎么|怎样")
_CHART = re.compile(
    rf"{_ORDER}(?:chart|plot|graph|visuali[sz]e) (?!of\b|summary|twist|theory|database|position|history)\w"
    r"|\b(?:draw|make|create|show|give|build|include|with|as|in) (?:me )?(?:an? (?:\w+ ){0,2}"
    r"(?:chart|graph|histogram|scatter ?plot)\b|charts\b)"
    r"|\b(?:постро|нарису|сдела|покаж)\w+ (?:\w+ ){0,3}(?:график|диаграмм|гистограмм)"
    r"|\b(?:faca|crie|desenhe|mostre|haz|crea|dibuja|muestra) (?:\w+ ){0,3}(?:grafic[oa]|histograma)"
    r"|(?:画|绘制|生成|做|用).{0,30}(?:图表|柱状图|条形图|折线图|饼图|散点图|直方图)"
)
_CALCULATION = re.compile(
    rf"{_ORDER}(?:calculate|compute|solve|integrate|differentiate|simplify|factori[sz]e|work out"
    r"|(?:вычисли|посчитай|рассчитай|реши)(?:те)?|calcul[ea]|resolva|resuelve) "
    r"|(?:^|[,。请并])(?:计算(?!机)|求解)"
    r"|\d ?(?:[*×÷^]|\*\*| \+ ) ?\(?\d|\d ?% of \W?\d|\b(?:square root|sqrt|factorial)(?: of |\()\d"
)
_TABLE = re.compile(
    r"\b(?:in|as|with|make|build) an? (?:\w+ )?table\b|\btabulate\b"
    r"|\bтаблиц|\b(?:numa|uma tabela|una tabla)\b|表格"
)
_REPORT = re.compile(
    rf"{_ORDER}(?:write|prepare|produce|compile|give) (?:me )?(?:an? )?(?:[\w-]+ ){{0,3}}"
    r"report (?:on|about|comparing)\b"
    r"|^\W*(?:do (?:a |some )?)?deep research\b"
    r"|\b(?:напиши|подготовь|составь)(?:те)? (?:\w+ ){0,2}(?:отчет|доклад|обзор)"
    r"|\b(?:escreva|prepare|elabore|escribe|prepara|elabora) (?:\w+ ){0,3}(?:relatorio|informe)\b"
    r"|(?:^|[,。请我])(?:写|撰写|生成|整理).{0,30}报告"
)
_WORDS = re.compile(r"(\d[\d,]{1,5})[ -]?(?:words?\b|слов|palavras|palabras)|(\d{2,5}) ?字")
_LENGTHS: dict[Length, re.Pattern[str]] = {
    "short": re.compile(
        r"\b(?:briefly|(?:brief|short|concise) (?:report|overview)|keep it (?:short|brief)|кратк)|简[要短]"
    ),
    "long": re.compile(
        r"\b(?:in detail|(?:detailed|long|thorough|in-depth) (?:report|overview)|подробн)|详细"
    ),
}
_BULLETS = re.compile(
    r"\bbullet(?:s|ed| ?points?| list)\b|\bсписком\b|\b(?:em topicos|en vinetas)\b|要点形式|分点"
)
_STATEMENTS: dict[Length, float] = {"short": 0.5, "medium": 1, "long": 1.7}
_WORDS_A_STATEMENT = 24


class Wishes(NamedTuple):
    per_section: int
    in_all: int | None
    as_bullets: bool


def asks_for_chart(request: str) -> bool:
    text = fold(request)
    return bool(_CHART.search(text)) and not _HOW_TO.match(text)


def asks_for_calculation(request: str) -> bool:
    text = fold(request)
    return bool(_CALCULATION.search(text)) and not _HOW_TO.match(text)


def asks_for_report(request: str) -> bool:
    text = fold(request)
    return bool(_REPORT.search(text)) and not _HOW_TO.match(text)


def asks_for_table(request: str) -> bool:
    text = fold(request)
    return asks_for_chart(request) or bool(_TABLE.search(text) and not _HOW_TO.match(text))


def wishes_in(request: str, outline: Outline, usual: int) -> Wishes:
    """How many statements, and in what form. The user's own words stand above the planner's reading."""
    text = fold(request)
    as_bullets = outline.as_bullets or bool(_BULLETS.search(text))
    if words := _WORDS.search(text):
        in_all = max(2, int((words[1] or words[2]).replace(",", "")) // _WORDS_A_STATEMENT)
        # The summary is one more section.
        return Wishes(max(1, round(in_all / (len(outline.topics) + 1))), in_all, as_bullets)
    length = next((name for name, cue in _LENGTHS.items() if cue.search(text)), outline.length)
    return Wishes(max(1, round(usual * _STATEMENTS[length])), None, as_bullets)
