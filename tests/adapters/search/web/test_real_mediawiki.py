"""The Wikipedia backend against the real MediaWiki that .ci/mediawiki serves."""

import os
from contextlib import aclosing

import pytest

from search_agent.adapters.fetch.http import HttpFetcher
from search_agent.adapters.http.headers import user_agent
from search_agent.adapters.search.web import wikipedia
from search_agent.adapters.search.web.wikipedia import WikipediaBackend
from search_agent.domain.retrieval.search import SearchQuery
from search_agent.ports.clock import system_clock
from search_agent.ports.errors import PageUnreadable, SearchUnavailable

pytestmark = pytest.mark.live

OPTIONS = {"user_agent": user_agent(None), "clock": system_clock, "max_chars": 10_000}


@pytest.fixture
def site():
    """The variable holds the site's address, with or without /api.php."""
    if not (url := os.environ.get("TEST_MEDIAWIKI_URL")):
        pytest.skip(
            "start .ci/mediawiki DIR PORT and set TEST_MEDIAWIKI_URL to http://127.0.0.1:PORT/api.php"
        )
    return url.removesuffix("/api.php").rstrip("/")


@pytest.fixture
async def wiki(site):
    backend = WikipediaBackend(api_url=f"{site}/api.php", **OPTIONS)
    yield backend
    await backend.aclose()


async def test_a_question_leads_to_the_article_and_its_sections(wiki):
    hits = await wiki.search(SearchQuery(text="When did Marie Curie discover polonium?"))
    (hit,) = [hit for hit in hits if hit.title == "Marie Curie"]
    assert "Curie" in hit.snippet
    assert "<span" not in hit.snippet
    page = await wiki.fetch(hit.url)
    assert (page.url, page.title, page.published) == (hit.url, "Marie Curie", None)
    assert page.heading_at(page.text.index("7 November 1867")) == "Marie Curie"
    assert page.heading_at(page.text.index("Chemistry in 1911")) == "Research > Nobel Prizes"
    assert page.heading_at(page.text.index("4 July 1934")) == "Death"
    assert "References" not in page.text


@pytest.mark.parametrize(
    ("text", "language", "title", "fact"),
    [
        ("Who founded São Paulo?", "en", "São Paulo", "25 January 1554"),
        ("Какая столица России?", "ru", "Москва", "1147 году"),
        ('"Telegraph Company" -founded*?', "en", "AT&T", "AT&T\nHistory\nThe American Telephone"),
    ],
)
async def test_titles_survive_the_way_through_a_url(wiki, text, language, title, fact):
    (hit,) = await wiki.search(SearchQuery(text=text, language=language))
    page = await wiki.fetch(hit.url)
    assert page.title == title
    assert fact in page.text


async def test_an_infobox_and_a_table_are_evidence_by_the_api_and_as_a_web_page(wiki):
    (hit,) = await wiki.search(SearchQuery(text="Lisbon"))
    async with aclosing(HttpFetcher(allowed_hosts=["127.0.0.1"], deadline_seconds=60, **OPTIONS)) as fetcher:
        page, served = await wiki.fetch(hit.url), await fetcher.fetch(hit.url)
    assert page.text.split("\n") == [
        "Lisbon",
        "Lisbon is the capital of Portugal.",
        "Country | Portugal",
        "Founded | 1200 BC",
        "Patron saints | Anthony of Padua; Vincent of Saragossa",
        "Area",
        "Area Total | 100.05 km²",
        "Population (2021)",
        "Population (2021) Total | 545,796",
        "Elevation | 2 m",
        "Climate",
        "Month | Daily high (°C) | Rainfall (mm)",
        "January | 15.1 | 103.8",
        "July | 28.2 | 2.6",
    ]
    assert page.context_at(page.text.index("July")) == "Climate — Month | Daily high (°C) | Rainfall (mm)"
    assert page.context_at(page.text.index("Elevation")) == "Lisbon"
    assert (served.title, served.text) == (page.title, page.text)


async def test_the_limit_holds(wiki):
    assert len(await wiki.search(SearchQuery(text="Curie", limit=1))) == 1


async def test_nothing_found_is_an_empty_result(wiki):
    assert await wiki.search(SearchQuery(text="zyzzyva quagga")) == []


async def test_a_redirect_is_read_under_its_target(wiki, site):
    page = await wiki.fetch(f"{site}/index.php?title=Madame_Curie")
    assert (page.url, page.title) == (f"{site}/index.php?title=Marie_Curie", "Marie Curie")


@pytest.mark.parametrize("title", ["No_such_article", "Special:Search", "a%5Bb", "Marie_Curie%7CAT%26T"])
async def test_what_is_no_article_is_unreadable(wiki, site, title):
    with pytest.raises(PageUnreadable):
        await wiki.fetch(f"{site}/index.php?title={title}")


async def test_an_error_inside_a_200_is_not_an_empty_result(wiki, monkeypatch):
    # A real error on demand: every database lags by more than -10 seconds.
    monkeypatch.setitem(wikipedia._SEARCH, "maxlag", "-10")
    with pytest.raises(SearchUnavailable, match="maxlag") as caught:
        await wiki.search(SearchQuery(text="Curie"))
    assert (caught.value.transient, caught.value.retry_after) == (True, 5)


async def test_a_hit_opens_as_a_web_page_too(wiki):
    (hit,) = await wiki.search(SearchQuery(text="polonium"))
    fetcher = HttpFetcher(allowed_hosts=["127.0.0.1"], deadline_seconds=60, **OPTIONS)
    page = await fetcher.fetch(hit.url)
    await fetcher.aclose()
    assert "Marie Curie died on 4 July 1934" in page.text
