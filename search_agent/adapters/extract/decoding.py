"""A page's or a file's bytes as text."""

import re

from search_agent.ports.errors import PageUnreadable

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Those still in use. Each further candidate is one more way to misread a short text.
_LEGACY = (
    *(f"cp{number}" for number in (850, 866, 874, 932, 949, *range(1251, 1257))),
    *(f"iso8859-{number}" for number in (1, 5, 7, 8, 9, 15)),
    *("mac-roman", "koi8-r", "koi8-u", "gb18030", "big5", "euc-jp", "iso-2022-jp"),
)
# By the number of different bytes beyond ASCII. One or two fit any code page, and cp1250 reads £ as Ł.
_CANDIDATES = (*[("cp1252", "iso-2022-jp")] * 3, _LEGACY, (*_LEGACY, "cp1250", "iso8859-2"))
# Servers give these when nobody has told them anything, or for a larger charset.
_LOOSE_LABELS = (None, "ascii", "iso8859-1", "iso8859-9", "tis-620", "shift_jis_2004", "euc_kr")
_LABEL = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
# chardet weighs only the start of what it is given, where much ASCII would drown the few bytes that tell.
_LONG_ASCII = re.compile(rb"(?<![\t-\r -~])[\t-\r -~]{96,}")
_SAMPLE = 32_768
_CONTROL = re.compile("[\x00-\x07\x0e-\x1a\x1c-\x1f]")


def charset_of(content: bytes, content_type: str | None = None) -> str:
    """chardet reads the byte order mark, the page's own label and the bytes. A header narrows its choice."""
    from chardet import detect
    from chardet.registry import lookup_encoding

    label = _LABEL.search(content_type or "")
    named = lookup_encoding(label[1]) if label else None
    excerpt = _LONG_ASCII.sub(_shortened, content)
    signs = len(set(excerpt.translate(None, bytes(range(128)))[:_SAMPLE]))
    legacy = _CANDIDATES[-1 if b"charset" in excerpt else min(signs, len(_CANDIDATES) - 1)]
    found = detect(
        excerpt,
        include_encodings=(*_UNICODE, *(legacy if named in _LOOSE_LABELS else [str(named)])),
        no_match_encoding=None,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"] or named or "utf-8"


def _shortened(run: re.Match[bytes]) -> bytes:
    return run[0] if b"charset" in run[0] else run[0][:48] + run[0][-48:]


def decode(content: bytes, content_type: str | None) -> str:
    """Raises `PageUnreadable` for bytes that are not text."""
    text = content.decode(charset_of(content, content_type), errors="replace")
    sample = text[:_SAMPLE].rstrip("\0") or text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise PageUnreadable("it is a binary file, not HTML, PDF or text")
    return text.replace("\r\n", "\n").replace("\r", "\n")
