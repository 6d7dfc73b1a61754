"""A page's or a file's bytes as text."""

import re

from search_agent.domain.text.charsets import charset_of, unicode_charset
from search_agent.ports.errors import PageUnreadable

_SAMPLE = 32_768
_CONTROL = re.compile("[\x00-\x07\x0e-\x1a\x1c-\x1f]")


def decode(content: bytes, content_type: str | None) -> str:
    """Raises `PageUnreadable` for bytes that are not text."""
    charset = unicode_charset(content)
    if charset is None:
        _refuse_binary(content[:_SAMPLE].decode("latin-1"))
    text = content.decode(charset or charset_of(content, content_type), errors="replace")
    _refuse_binary(text[:_SAMPLE])
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _refuse_binary(sample: str) -> None:
    sample = sample.rstrip("\0") or sample
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise PageUnreadable("it is a binary file, not HTML, PDF or text")
