"""Which language a text is in, told from its script, its function words and its letters."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

from search_agent.domain.text.languages import every_language, record_of
from search_agent.domain.text.languages.record import Language
from search_agent.domain.text.languages.scripts import LATIN_SCRIPT, Script

_SAMPLE_CHARS = 2000


_SHORT_WORD_OF_A_NAME = re.compile(r"\w{1,3} [A-Z]")
_ENOUGH = 0.5
# Prose has two or three times this share of its language's function words, and next to no foreign letters.
_FEW_KNOWN_WORDS = 0.12
_MANY_FOREIGN_WORDS = 0.05
_WORDS_OF_PROSE = 20
_WORDS_OF_A_SENTENCE = 12


def detect_language(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of the text's language, or `default` when nothing in it tells."""
    return _detect(text[:_SAMPLE_CHARS], default)


@lru_cache(maxsize=256)
def _detect(opening: str, default: str) -> str:
    sample = unicodedata.normalize("NFKC", opening)
    # In a formula, "y" is no Spanish word.
    sample = (
        re.sub(r"\b[a-z]\b", " ", sample) if re.search(r"\b[a-z] ?[=^+]|[=^+] ?[a-z]\b", sample) else sample
    )
    scores = _scores(sample, LATIN_SCRIPT)
    if not sample.isascii() and not _is_a_latin_table(sample):
        others = (script for script in _by_script() if script is not LATIN_SCRIPT)
        counts = {script: len(re.findall(script.word, sample)) for script in others}
        script = max(counts, key=counts.__getitem__)
        if counts[script] and _outweighs_latin(sample, script, counts[script], max(scores.values())):
            return _language_of_script(sample, script, default)
    return _best(scores, default) if max(scores.values()) >= _ENOUGH else default


def query_language(text: str, asked_in: str) -> str:
    """Keywords have no grammar to tell by. In Latin letters alone, they are not Russian or Chinese."""
    is_of_other_script = record_of(asked_in).script is not LATIN_SCRIPT
    is_translated = is_of_other_script and text.isascii() and re.search(r"\b[a-z]{3}", text)
    return detect_language(text, "en" if is_translated else asked_in)


def language_name(code: str) -> str:
    """The English name of a language; an unknown code stands for itself."""
    return record_of(code).name


def is_another_language(text: str, language: str) -> bool:
    """Whether the text's sentences were only taken for this language, as one with no record must be."""
    record = record_of(language)
    prose = "\n".join(line for line in text[:_SAMPLE_CHARS].split("\n") if re.search(r"[.!?]\W*$|\. ", line))
    words = [word for word in re.findall(record.script.word, prose) if word.islower()]
    if not (record.letters and words):
        return False
    by_word = _languages_by_word(record.script)
    known = sum(record.code in by_word.get(word, ()) for word in words) / len(words)
    foreign = sum(bool(re.search(f"[^A-Za-z{record.letters}]", word)) for word in words) / len(words)
    if len(words) >= _WORDS_OF_PROSE:
        return known < _FEW_KNOWN_WORDS or foreign > _MANY_FOREIGN_WORDS
    # One sentence must show both signs, or have no known word at all.
    return known < 2 * _FEW_KNOWN_WORDS if foreign else not known and len(words) >= _WORDS_OF_A_SENTENCE


@cache
def _by_script() -> dict[Script, list[Language]]:
    groups: dict[Script, list[Language]] = {}
    for one in every_language():
        groups.setdefault(one.script, []).append(one)
    return groups


def _is_a_latin_table(sample: str) -> bool:
    """Its header and most of its cells are in Latin letters. A name in another script then tells nothing."""
    rows = [line.split(" | ") for line in sample.split("\n") if " | " in line]
    others = "|".join(script.word for script in _by_script() if script is not LATIN_SCRIPT)
    beside = (line for line in sample.split("\n") if " | " not in line)
    if not rows or any(re.search(others, text) for text in (*rows[0], *beside)):
        return False
    cells = [cell for row in rows for cell in row if any(map(str.isalpha, cell))]
    return 3 * sum(bool(re.search(others, cell)) for cell in cells) <= len(cells)


def _outweighs_latin(sample: str, script: Script, words: int, latin_score: float) -> bool:
    # Latin names and code are common in every script, so Latin counts by its grammar, not by its length.
    leads = re.match(rf"\W*{script.word}", sample) is not None
    return words + leads > 1.5 * latin_score and 12 * words >= len(re.findall(LATIN_SCRIPT.word, sample))


def _language_of_script(sample: str, script: Script, default: str) -> str:
    if script.spaced:
        return _best(_scores(sample, script), default)
    # Without words to count, a tenth of the letters tell: a Chinese text may quote some kana.
    first, *others = _by_script()[script]
    letters = len(re.findall(f"[{script.letters}]", sample))
    for one in others:
        is_spelt_so = one.spelling and 11 * len(re.findall(one.spelling, sample)) > letters
        if is_spelt_so or (one.code == default and not re.search(first.function_text, sample)):
            return one.code
    return first.code


@cache
def _languages_by_word(script: Script) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for one in _by_script()[script]:
        for word in {*one.function_words.split(), *one.telling_words.split()}:
            index.setdefault(word, []).append(one.code)
    return index


@lru_cache(maxsize=1 << 14)
def _spelt_like(word: str, script: Script) -> list[str]:
    return [one.code for one in _by_script()[script] if one.spelling and re.search(one.spelling, word)]


def _scores(sample: str, script: Script) -> dict[str, float]:
    scores = {
        one.code: 3.0 * len(re.findall(one.marks, sample)) if one.marks else 0.0
        for one in _by_script()[script]
    }
    by_word = _languages_by_word(script)
    for position, match in enumerate(re.finditer(script.word, sample)):
        word = (written := match[0]).lower()
        is_first = position == 0 or sample.endswith(("\n", ". ", "- ", "– ", "— "), 0, match.start())
        opens = is_first and not _SHORT_WORD_OF_A_NAME.match(sample, match.start())
        # A capital suggests a name, and names travel: "São Paulo", "Los Angeles", "El Niño".
        named = written != word and not sample.isupper()
        knowing = by_word.get(word, ())
        for code in knowing:
            weight = 1.0 if len(knowing) == 1 else 0.7
            is_name = named and not opens and not _is_noun(word, code)
            scores[code] += weight * (0.2 if is_name else 1)
        for code in () if knowing else _spelt_like(word, script):
            scores[code] += 0.1 if named else 0.3 if word.isascii() else 0.8
    return scores


def _is_noun(word: str, language: str) -> bool:
    record = record_of(language)
    return record.names.capitalises_nouns and word in record.telling_words.split()


def _best(scores: Mapping[str, float], default: str) -> str:
    return max(scores, key=lambda code: (round(scores[code], 3), code == default))
