"""A document as it arrived, and the bot challenges that their vendors' headers and markup give away."""

import re
from dataclasses import dataclass

import httpx

from search_agent.domain.sources.obstacles import CHALLENGE
from search_agent.domain.sources.pages import Page
from search_agent.ports.errors import PageUnreadable

_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
# Only what stands on the challenge itself: the same vendors add other scripts to every page they protect.
_MARKUP = re.compile(
    rb"window\._cf_chl_opt|window\.gokuProps|captcha-delivery\.com/[ci]\.js|id=[\"']px-captcha"
    rb"|id=[\"'](?:anubis_challenge|sec-if-cpt-container)|<iframe[^<>]{0,200}/_Incapsula_Resource"
    rb"|/ddos-guard/js-challenge|sucuri_cloudproxy_js|/\.well-known/sgcaptcha/|/_fs-ch-\w+/"
)
_LONGEST_CHALLENGE_CHARS = 1500


@dataclass(frozen=True)
class Download:
    url: httpx.URL
    headers: httpx.Headers
    content: bytes
    is_private: bool = False
    """Whether it came from one of the private hosts that the user allows."""

    @property
    def content_type(self) -> str:
        return str(self.headers.get("content-type", ""))

    @property
    def is_pdf(self) -> bool:
        return b"%PDF-" in self.content[:1024]

    @property
    def is_document(self) -> bool:
        """A PDF, an office file or a book, most of whose bytes are pictures and fonts."""
        return self.is_pdf or self.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"))

    @property
    def is_html(self) -> bool:
        stated = self.content_type.lower().startswith(("text/html", "application/xhtml"))
        return not self.is_document and (stated or bool(_HTML_START.match(self.content[:1024])))


class Challenged(PageUnreadable):
    """Its scripts are never run: running them is how such a challenge is passed."""

    def __init__(self) -> None:
        super().__init__(CHALLENGE.reason)


def announces_challenge(headers: httpx.Headers) -> bool:
    actions = (headers.get("cf-mitigated"), headers.get("x-amzn-waf-action"))
    return "challenge" in actions or "captcha" in actions


def is_challenge(download: Download, page: Page | None) -> bool:
    """An article may show the same markup, but then as its text."""
    text = page.text if page else ""
    if not download.is_html or len(text) > _LONGEST_CHALLENGE_CHARS:
        return False
    return bool(_MARKUP.search(download.content)) and not _MARKUP.search(text.encode())
