"""The charset of bytes: by byte order mark, then the header, then the page's own label, then detection."""

import codecs
import re

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = "cp1252"
# Browsers read these labels as the larger charset that pages so labelled really use.
_SUPERSETS = {
    "ascii": _WESTERN,
    "iso8859-1": _WESTERN,
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "tis-620": "cp874",
}
# The commonest first, which decides when a short text fits several.
_LATIN = (_WESTERN, "cp1250", "cp1254", "mac_roman", "cp850")
_NON_LATIN = (
    *("cp1251", "gb18030", "koi8_r", "cp866", "cp950", "cp932", "euc_jp", "cp949"),
    *("cp1253", "cp1255", "cp1256", "cp874"),
)
_SAMPLE_BYTES = 32_768
_HEADER_LABEL = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_OWN_LABEL = re.compile(
    rb"<(?:meta\b[^>]{0,200}?charset|\?xml[^>]{0,200}?encoding)\s*=\s*[\"']?\s*([\w.:-]+)", re.IGNORECASE
)
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


def charset_of(content: bytes, content_type: str | None = None) -> str:
    return unicode_charset(content) or _legacy_charset(content, content_type)


def unicode_charset(content: bytes) -> str | None:
    """The bytes of a Unicode encoding speak for themselves, whatever a label says."""
    for mark, charset in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return charset
    if unmarked := _unmarked_utf16(content[:_SAMPLE_BYTES]):
        return unmarked
    if content.isascii():
        return None
    text = content.decode("utf-8", errors="ignore")
    damaged = len(content) - len(text.encode())
    sound = len(text) - len(text.encode("ascii", errors="ignore"))
    return "utf-8" if sound >= 2 * damaged else None


def _unmarked_utf16(sample: bytes) -> str | None:
    """Spaces and line ends put their zero bytes all on one side."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(3, len(sample) // 50) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _legacy_charset(content: bytes, content_type: str | None) -> str:
    in_header = _HEADER_LABEL.search(content_type or "")
    in_page = _OWN_LABEL.search(content[:_SAMPLE_BYTES])
    labels = [in_header[1] if in_header else "", in_page[1].decode() if in_page else ""]
    declared = [charset for label in labels if (charset := _charset_named(label))]
    if content.isascii():
        return next((charset for charset in declared if charset.startswith("iso2022")), "ascii")
    # Servers name Latin-1 when nobody has told them anything, so any other label outranks it.
    declared.sort(key=lambda charset: charset == _WESTERN)
    sample = _telling_sample(content)
    non_latin = _is_non_latin(sample)
    for charset in declared:
        if not (charset == _WESTERN and non_latin) and _decodes(sample, charset):
            return charset
    return _detect(sample, _NON_LATIN if non_latin else _LATIN)


def _charset_named(label: str) -> str | None:
    """The legacy charset with this label. Unicode has been ruled out by now."""
    try:
        name = codecs.lookup(label.lower().removeprefix("x-").replace("windows-", "cp")).name
        ascii_compatible = b"<a \\u0041>".decode(name) == "<a \\u0041>"
    except (LookupError, ValueError):
        return None
    if not ascii_compatible or name.startswith("utf") or name == "idna":
        return None
    return _SUPERSETS.get(name, name)


def _telling_sample(content: bytes) -> bytes:
    """The stretches of text that are not ASCII, without the markup that would drown them."""
    stretches = (part for part in re.split(rb"[<>\n]", content) if not part.isascii())
    return b"\n".join(stretches)[:_SAMPLE_BYTES]


def _is_non_latin(sample: bytes) -> bool:
    """Accented letters stand alone among ASCII ones; other scripts fill whole words."""
    runs = [len(run) for run in _HIGH_RUN.findall(sample) if len(set(run)) > 1 or len(run) == 1]
    return sum(length for length in runs if length >= 3) * 3 > sum(runs)


def _decodes(sample: bytes, charset: str) -> bool:
    return sample.decode(charset, errors="replace").count("\ufffd") <= 1 + len(sample) // 500


def _detect(sample: bytes, candidates: tuple[str, ...]) -> str:
    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE_BYTES else sample
    scores = {}
    for place, charset in enumerate(candidates):
        matches = from_bytes(
            whole_lines or sample, cp_isolation=[charset], threshold=1.0, preemptive_behaviour=False
        )
        if match := matches.best():
            scores[charset] = match.coherence / 2 - match.chaos - 0.05 * min(place, 3)
    return max(scores, key=scores.__getitem__, default=candidates[0])
