"""Which links a model may pick from, and which of its words may leave this machine."""

from collections.abc import Callable, Collection, Iterable, Sequence
from urllib.parse import unquote, urlsplit

from search_agent.domain.investigation.moves import OfferedLink
from search_agent.domain.sources.pages import Link, Page
from search_agent.domain.sources.passages import Passage
from search_agent.domain.sources.urls import canonical, is_web_url
from search_agent.domain.text.terms import fold, terms

_LABELS_SHOWN = 3
_ASKED_WORTH = 2
_SHORTEST_LABEL = 3


def is_private(page: Page) -> bool:
    return page.kind != "computed" and not is_web_url(page.url)


def links_worth_offering(
    passages: Sequence[Passage],
    pages: Iterable[Page],
    wanted: str,
    language: str,
    may_open: Callable[[Page, str], bool],
) -> list[OfferedLink]:
    """Best first: those that have the wanted words, and those that stand in a sentence that has them."""
    asked = set(terms(wanted, language))
    best: dict[str, tuple[float, OfferedLink]] = {}
    for page in pages:
        sentences = (each.text for one in passages if one.page.url == page.url for each in one.sentences)
        in_sight = [(text, len(asked.intersection(terms(text, language)))) for text in sentences]
        for link in (one for one in page.links if may_open(page, one.url)):
            worth, label = _worth(link, asked, in_sight, language)
            if worth > best.get(canonical(link.url), (-1.0, None))[0]:
                best[canonical(link.url)] = worth, OfferedLink(url=link.url, label=label)
    return [link for _, link in sorted(best.values(), key=lambda one: -one[0])]


def _worth(
    link: Link, asked: set[str], in_sight: Sequence[tuple[str, int]], language: str
) -> tuple[float, str]:
    def worth(label: str) -> float:
        around = (1 + shared for text, shared in in_sight if len(label) >= _SHORTEST_LABEL and label in text)
        return _ASKED_WORTH * (len(asked.intersection(terms(label, language))) + max(around, default=0))

    labels = sorted(link.labels, key=worth, reverse=True)[:_LABELS_SHOWN]
    path = " ".join(_words_of(unquote(urlsplit(link.url).path)))
    in_path = len(asked.intersection(terms(path, language)))
    return max(map(worth, labels), default=0) + in_path, "; ".join(labels)


def is_public(words: str, public_texts: Collection[str]) -> bool:
    """Whether each word stands whole in the user's question or on a web page, and so tells nothing new."""
    unknown = set(_words_of(words))
    for text in public_texts:
        unknown.difference_update(_words_of(text) if unknown else ())
    return not unknown


def _words_of(text: str) -> list[str]:
    return "".join(one if one.isalnum() else " " for one in fold(text)).split()
