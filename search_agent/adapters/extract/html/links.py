"""The addresses that a page links to, each with the words of its links."""

from urllib.parse import urldefrag, urljoin

from lxml.html import HtmlElement

from search_agent.adapters.extract.lines import clean_line, shorten
from search_agent.domain.sources.pages import Link
from search_agent.domain.sources.urls import is_web_url

_MOST_LINKS = 600
_MOST_LABELS = 8
_LABEL_CHARS = 80
_LONGEST_URL = 500


def links_in(root: HtmlElement, url: str) -> tuple[Link, ...]:
    """A web page's links lead to the web only. Those to places on one page count as one."""
    found: dict[str, dict[str, None]] = {}
    base = _joined(url, root.getroottree().xpath("string(//base/@href)"))
    targets: dict[str, str] = {}
    for anchor in root.iterfind(".//a[@href]"):
        if not (href := anchor.get("href", "").strip().partition("#")[0]):
            continue
        target = targets.get(href) or targets.setdefault(href, _joined(base, href))
        is_reachable = is_web_url(target) or (target.startswith("file:") and url.startswith("file:"))
        if is_reachable and len(target) <= _LONGEST_URL and (target in found or len(found) < _MOST_LINKS):
            labels = found.setdefault(target, {})
            if len(labels) < _MOST_LABELS and (label := clean_line(anchor.text_content())):
                labels[shorten(label, _LABEL_CHARS)] = None
    found.pop(urldefrag(url).url, None)
    return tuple(Link(url=target, labels=tuple(labels)) for target, labels in found.items() if labels)


def _joined(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return ""
