"""One line of text, as a reader sees it and safe to print."""

import re
from textwrap import dedent

from search_agent.domain.text.terms import normalize

UNSPACED = "\u2e80-\u312f\u31f0-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff9f\U00020000-\U0003ffff"
"""Chinese and Japanese, whose lines wrap without a space, as the inside of a character class."""

SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_STRUCK = re.compile(".\u0336")
_MAY_JOIN = re.compile(r"[^\W_]")
_DECIMAL = re.compile(r"[-−+]?\d+\.\d+")
_TERMINAL_ESCAPE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    r"|\x1b[ -/]*[0-~]"
)
# The two joiners stay: Persian, Indic scripts and emoji are spelled with them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff\U000e0000-\U000e007f]"
)
_UNSPACED_BREAK = re.compile(rf"(?<=[{UNSPACED}])[ \t]*\n\s*(?=[{UNSPACED}“”‘’])")
_SENTENCE_END = re.compile(r"[.!?…:;。！？：；][\"'”’»)\]）」』]*$")


def clean_line(text: str) -> str:
    """Collapse white space, and drop terminal escapes, control characters and direction overrides."""
    if not text.replace("\n", " ").isprintable():
        text = _INVISIBLE.sub("", strip_escapes(text))
    if not text.isascii():
        text = _STRUCK.sub("", text) if "\u0336" in text else text
        text = normalize(
            "NFC", _UNSPACED_BREAK.sub("", text) if "\n" in text and max(text) >= "\u2e80" else text
        )
    return " ".join(text.split())


def code_lines(text: str) -> list[str]:
    """As safe as `clean_line`, but with the spacing, which in code has a meaning."""
    lines = _INVISIBLE.sub("", strip_escapes(text)).replace("\xa0", " ").splitlines()
    code = dedent("\n".join(line.rstrip() for line in lines)).strip("\n")
    return code.split("\n") if code else []


def raised(text: str, before: str) -> str:
    """Superscript, written so that it cannot join what is `before` it: 10⁶ must not become 106."""
    core = text.strip()
    if not before[-1:].strip() or not (_MAY_JOIN.search(core) or (core and before[-1].isdigit())):
        return text
    if set(map(ord, core)) <= {*SUPERSCRIPTS, *b", "}:
        return text.translate(SUPERSCRIPTS)
    if core.isalpha():
        # "th" after a number is an ordinal's ending.
        return text.translate(_RAISED_LETTERS) if len(core) == 1 and before[-1].isdigit() else text
    if core[0] in "([" or not _MAY_JOIN.search(core):
        return text
    return text.replace(core, f"^{core}" if _DECIMAL.fullmatch(core) else f"^({core})")


def lowered(text: str, before: str) -> str:
    """People search for CO2 as it is typed, so only an index on a number is written low."""
    return text.translate(_SUBSCRIPTS) if before[-1:].isdigit() else text


def strip_escapes(text: str) -> str:
    return _TERMINAL_ESCAPE.sub("", text) if "\x1b" in text or "\x9b" in text else text


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


def shorten(text: str, limit: int) -> str:
    """The start of `text`, cut between words where it has any, and never inside a number."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit + 1)
    if space > 0:
        return text[:space]
    return text[:limit].rstrip("0123456789., ") or text[:limit]
