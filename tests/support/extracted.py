"""Reads a file as the product does, for the tests of its formats."""

from datetime import UTC, datetime

from search_agent.adapters.extract.formats import extract_page


def read(content, name, max_chars=100_000):
    content = content.encode() if isinstance(content, str) else content
    now = datetime(2026, 3, 1, tzinfo=UTC)
    return extract_page(
        content, url=f"file:///{name}", content_type=None, fetched_at=now, max_chars=max_chars
    )


def stretches(page, kind):
    return [page.text[one.start : one.end] for one in page.stretches if one.kind == kind]


def context(page, words):
    return page.context_at(page.text.index(words))


def place(page, words):
    return page.place_at(page.text.index(words))
