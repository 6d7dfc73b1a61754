"""Which language a text is in, told from its script, its function words and its letters."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from search_agent.domain.text.function_words import FUNCTION_WORDS, word_set
from search_agent.domain.text.scripts import CYRILLIC, HAN, HANGUL, KANA, LATIN

_SAMPLE_CHARS = 2000

_NAMES = {
    "ar": "Arabic", "cs": "Czech", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fa": "Persian", "fr": "French", "he": "Hebrew", "hi": "Hindi", "id": "Indonesian", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian",
    "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip

# Each pattern matches about one word's worth of its script.
_SCRIPT_WORDS = {
    "ru": f"[{CYRILLIC}]+",
    "zh": f"[{HAN}{KANA}]{{1,2}}",
    "ko": f"[{HANGUL}]{{1,3}}",
    "ar": "[\u0620-\u06d3]+",
    "he": "[\u05d0-\u05ea]+",
    "el": "[\u0386-\u03ce]{3,}",
    "hi": "[\u0900-\u097f]+",
    "th": "[\u0e01-\u0e4e]{1,4}",
}
_LATIN_WORD = rf"(?<![\w./@])[{LATIN}]++(?![\w@]|[./]\w|(?<=\bO)['’][A-Z])"

# Frequent content words, which tell neighbours apart in questions that have few function words.
_COMMON_WORDS = {
    "en": word_set(
        "won year first new best latest today yesterday price vs between after before during last born"
    ),
    "ru": word_set("год году года сейчас сегодня"),
    "pt": word_set("""
        ano anos hoje ontem atual mais maior melhor sem até já então depois nasceu morreu fica faz pode
        deve podem cidade preço novo nova dois duas voce nao sao brasil primeiro fazer quero
    """),
    "es": word_set("""
        hoy ayer más mayor mejor sin hasta ya entonces después tiene tienen hace puede debe pueden ciudad
        precio nuevo nueva hizo tuvo primer primero hacer cuanto cuantos cuantas cuales quienes según
    """),
    "de": word_set("heute jahr hoch hauptstadt über kann"),
    "fr": word_set("aujourd hui année plus fait peut ville"),
    "it": word_set("oggi anno più stato stata può città"),
    "uk": word_set("рік році року зараз"),
    "nl": word_set("de het een en van is wat wie waar wanneer hoe hoeveel niet zijn voor heeft werd in op"),
    "pl": word_set("jest się nie co kto gdzie kiedy jak jaka jaki ile czy w z na że oraz"),
}
_SPELLINGS = {
    "en": r"th|wh|ght|ing$|ship$|tions?$|\w{3}ed$",
    "ru": r"[ыэъё]",
    "pt": r"[ãõ]|ç[ao]|[êô]|[nl]h[aeo]|dades?$|[^aeiou](?:ou|iu|eu)$|cao$|coes$|[aá]vel$|[áéó]ri[ao]s?$",
    "es": r"ñ|ión$|cion(?:es)?$|dad$|[^aeiou]i?ó$|ieron$|mientos?$",
    "de": r"[äöß]|sch|ung$|keit$",
    "fr": r"[èœùîû]|ée|eaux?$|eux$",
    "it": r"zion[ei]$|[tc]tà$|ità$|[òì]$|cch|gli",
    "uk": r"[іїєґ]",
    "nl": r"ij|aa",
    "pl": r"[ąęłśźżń]",
}
_LATIN_LANGUAGES = ("en", "es", "pt", "fr", "de", "it", "nl", "pl")
_SHORT_WORD_OF_A_NAME = re.compile(r"\w{1,3} [A-Z]")
_ENOUGH = 0.5


def detect_language(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of the text's language, or `default` when nothing in it tells."""
    sample = unicodedata.normalize("NFKC", text[:_SAMPLE_CHARS])
    # In a formula, "y" is no Spanish word.
    sample = (
        re.sub(r"\b[a-z]\b", " ", sample) if re.search(r"\b[a-z] ?[=^+]|[=^+] ?[a-z]\b", sample) else sample
    )
    scores = _scores(sample, _LATIN_WORD, _LATIN_LANGUAGES)
    scores["es"] += 3 * len(re.findall("[¿¡]", sample))
    counts = {code: len(re.findall(pattern, sample)) for code, pattern in _SCRIPT_WORDS.items()}
    script = max(counts, key=counts.__getitem__)
    if counts[script] and _outweighs_latin(sample, script, counts[script], max(scores.values())):
        return _language_of_script(sample, script, default)
    return _best(scores, default) if max(scores.values()) >= _ENOUGH else default


def query_language(text: str, asked_in: str) -> str:
    """Keywords have no grammar to tell by. In Latin letters alone, they are not Russian or Chinese."""
    is_translated = asked_in in _SCRIPT_WORDS and text.isascii() and re.search(r"\b[a-z]{3}", text)
    return detect_language(text, "en" if is_translated else asked_in)


def language_name(code: str) -> str:
    """The English name of a language; an unknown code stands for itself."""
    return _NAMES.get(base_language(code), code)


def base_language(code: str) -> str:
    """`pt` for `pt-BR`."""
    return code.replace("_", "-").partition("-")[0].lower()


def _outweighs_latin(sample: str, script: str, words: int, latin_score: float) -> bool:
    # Latin names and code are common in every script, so Latin counts by its grammar, not by its length.
    leads = re.match(rf"\W*{_SCRIPT_WORDS[script]}", sample) is not None
    return words + leads > 1.5 * latin_score and 12 * words >= len(re.findall(_LATIN_WORD, sample))


def _language_of_script(sample: str, script: str, default: str) -> str:
    if script == "ru":
        return _best(_scores(sample, f"[{CYRILLIC}]+", ("ru", "uk")), default)
    if script == "zh" and 10 * len(re.findall(f"[{KANA}]", sample)) > len(re.findall(f"[{HAN}]", sample)):
        return "ja"
    if script == "ar" and re.search("[پچژگکی]", sample):
        return "fa"
    return script


@lru_cache(maxsize=1 << 14)
def _knowing(word: str, languages: tuple[str, ...]) -> list[str]:
    return [code for code in languages if word in FUNCTION_WORDS.get(code, ()) or word in _COMMON_WORDS[code]]


@lru_cache(maxsize=1 << 14)
def _spelt_like(word: str, languages: tuple[str, ...]) -> list[str]:
    return [code for code in languages if re.search(_SPELLINGS[code], word)]


def _scores(sample: str, word_pattern: str, languages: tuple[str, ...]) -> dict[str, float]:
    scores = dict.fromkeys(languages, 0.0)
    for position, match in enumerate(re.finditer(word_pattern, sample)):
        word = (written := match[0]).lower()
        is_first = position == 0 or sample.endswith(("\n", ". ", "- ", "– ", "— "), 0, match.start())
        opens = is_first and not _SHORT_WORD_OF_A_NAME.match(sample, match.start())
        # A capital suggests a name, and names travel: "São Paulo", "Los Angeles", "El Niño".
        named = written != word and not sample.isupper()
        knowing = _knowing(word, languages)
        for code in knowing:
            weight = 1.0 if len(knowing) == 1 else 0.7
            scores[code] += weight * (0.2 if named and not opens else 1)
        for code in () if knowing else _spelt_like(word, languages):
            scores[code] += 0.1 if named else 0.3 if word.isascii() else 0.8
    return scores


def _best(scores: Mapping[str, float], default: str) -> str:
    return max(scores, key=lambda code: (round(scores[code], 3), code == default))
