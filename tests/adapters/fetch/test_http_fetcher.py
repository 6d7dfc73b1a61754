import asyncio
import gzip
import itertools
import socket
import threading
import time
import tracemalloc
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search_agent.adapters.extract import formats
from search_agent.adapters.fetch.redirects import MAX_REDIRECTS, web_url
from search_agent.adapters.system.threads import run_detached
from search_agent.application.runtime.concurrency import Pacer
from search_agent.ports.errors import FetcherNotReady, PageUnreadable
from search_agent.testing import page
from search_agent.testing.server import Reply
from tests.support.fetching import NOW, PAGE, TEXT, fetch, fetching, redirect, unreadable
from tests.support.office import make_pptx, shape, slide
from tests.support.web_search import wikimedia

BYTES = TEXT.encode()


def encoded(body, coding):
    return Reply(body, content_type="text/plain", headers={"Content-Encoding": coding})


def drip():
    while True:
        yield b"ab"
        time.sleep(0.02)


async def test_reads_a_page_and_says_who_asks(serve):
    html = f"<html><title>Radium</title><body><article><p>{TEXT}</p></article></body></html>"
    server = serve({"/radium": Reply(html)})
    page = await fetch(f" {server.url}/radium?a=1#top ")
    assert (page.url, page.title, page.fetched_at) == (f"{server.url}/radium?a=1", "Radium", NOW)
    assert TEXT in page.text
    assert [request.target for request in server.requests] == ["/robots.txt", "/radium?a=1"]
    assert {request.headers["user-agent"] for request in server.requests} == {
        "search-agent/1.0 (ann@example.org)"
    }


@pytest.mark.parametrize(
    ("text", "charset"), [("Москва — столица.", "windows-1251"), ("北京是首都。", "gbk")]
)
@pytest.mark.parametrize("named_in", ["header", "meta"])
async def test_charsets(serve, text, charset, named_in):
    meta = f'<meta charset="{charset}">' if named_in == "meta" else ""
    body = f"<html><head>{meta}</head><body><p>{text}</p></body></html>".encode(charset)
    server = serve({"/": Reply(body, content_type="text/html" if meta else f"text/html; charset={charset}")})
    assert text in (await fetch(server.url)).text


async def test_extraction_gets_the_bytes_off_the_event_loop(serve, monkeypatch):
    threads, extract_page = [], formats.extract_page

    def watched(*args, **kwargs):
        threads.append(threading.current_thread())
        return extract_page(*args, **kwargs)

    monkeypatch.setattr(formats, "extract_page", watched)
    server = serve({"/": Reply(f"{TEXT}\n\n" * 50, content_type="application/octet-stream")})
    assert (await fetch(server.url, max_chars=40)).text == TEXT
    assert len(threads) == 1
    assert threading.current_thread() not in threads


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
async def test_a_page_is_named_by_where_it_was_found(serve, status):
    target = serve({"/a/b": redirect("../c d#part", status), "/c%20d": PAGE})
    start = serve({"/": redirect(f"{target.url}/a/b", status)})
    assert (await fetch(start.url)).url == f"{target.url}/c%20d"


async def test_a_redirect_loop_ends(serve):
    server = serve({"/a": redirect("/b"), "/b": redirect("/a")})
    assert not (await unreadable(f"{server.url}/a", "redirects")).transient
    assert len(server.requests) == MAX_REDIRECTS + 2


async def test_a_cookie_lasts_for_one_chain_of_redirects(serve):
    def gate(request):
        return PAGE if "cookie" in request.headers else redirect("/", **{"Set-Cookie": "seen=1"})

    server = serve({"/": gate})
    async with fetching() as fetcher:
        for _ in range(2):
            assert (await fetcher.fetch(server.url)).text == TEXT
    assert [request.headers.get("cookie") for request in server.requests_to("/")] == [None, "seen=1"] * 2


@pytest.mark.parametrize(
    "cookie", ["name=caf\xe9", "name=\xd0\xaf", "=", "a=1; Expires=Wed, 01 Jan 99999999999 00:00:00 GMT"]
)
async def test_an_odd_cookie_does_not_spoil_a_redirect(serve, cookie):
    server = serve({"/": redirect("/page", **{"Set-Cookie": cookie}), "/page": PAGE})
    assert (await fetch(server.url)).text == TEXT


@pytest.mark.parametrize(
    "url",
    ["file:///no/such/file", "ftp://site.test/", "javascript:void(0)", "data:text/plain,a", "http://site.test:0/",
     "http://site.test:70000/", "http://site.test:port/", "http://ann:secret@site.test/", "http://[::1", "http://xn--/"],
)  # fmt: skip
async def test_a_bad_url_is_refused_as_a_link_and_as_a_redirect(serve, url):
    await unreadable(url, "URL")
    await unreadable(serve({"/": redirect(url)}).url, "URL")


@given(st.sampled_from(["", "http://", "https://a.test", "//"]), st.text(st.characters(), max_size=20))
def test_any_text_is_a_web_url_or_unreadable(start, rest):
    for base in (None, web_url("http://site.test/a")):
        try:
            url = web_url(start + rest, base)
        except PageUnreadable:
            continue
        assert url.scheme in ("http", "https")
        assert url.host


@pytest.mark.parametrize(
    ("status", "transient"),
    [(202, False), (206, False), (302, False), (403, False), (404, False), (429, True), (503, True)],
)
async def test_a_status_says_whether_to_try_again(serve, status, transient):
    server = serve({"/": Reply(TEXT, status=status, headers={"Retry-After": "12"})})
    error = await unreadable(server.url, f"HTTP {status}")
    assert (error.transient, error.retry_after) == (transient, 12)
    assert len(server.requests_to("/")) == 1


@pytest.mark.parametrize("media_type", ["video/mp4", "IMAGE/png; x=1", "application/zip"])
async def test_media_is_not_downloaded(serve, media_type):
    await unreadable(serve({"/": Reply(drip(), content_type=media_type)}).url, "not a text document")


@pytest.mark.parametrize(
    ("body", "coding"),
    [
        (gzip.compress(BYTES), "GZIP"),
        (gzip.compress(BYTES[:9]) + gzip.compress(BYTES[9:]), "gzip"),
        (gzip.compress(BYTES) + b"<!-- cached -->", "gzip"),
        (gzip.compress(gzip.compress(BYTES)), "gzip, gzip"),
        (zlib.compress(BYTES), "deflate"),
        (zlib.compress(BYTES, wbits=-15), "deflate"),
        (BYTES, "utf-8"),
    ],
    ids=["gzip", "two members", "stray bytes", "twice", "zlib", "bare deflate", "no coding"],
)
async def test_compression(serve, body, coding):
    assert (await fetch(serve({"/": encoded(body, coding)}).url)).text == TEXT


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (encoded(gzip.compress(BYTES)[:-12], "gzip"), "cut off"),
        (encoded(gzip.compress(BYTES) + gzip.compress(BYTES)[:-12], "gzip"), "cut off"),
        (encoded(b"\xff" * 30, "gzip"), "damaged"),
        (encoded(BYTES, "br"), "not asked for"),
        (Reply(BYTES, headers={"Content-Length": "500"}), "cut off"),
        (Reply(BYTES, headers={"Content-Length": "many"}), "malformed"),
        (Reply(b""), "empty"),
    ],
)
async def test_part_of_a_page_is_never_taken_for_the_whole(serve, reply, says):
    await unreadable(serve({"/": reply}).url, says)


@pytest.mark.parametrize(
    "reply",
    [PAGE, encoded(gzip.compress(BYTES * 10), "gzip")],
    ids=["plain", "gzip"],
)
async def test_the_cap_counts_decoded_bytes_exactly(serve, reply):
    size = len(BYTES) * (1 if reply is PAGE else 10)
    url = serve({"/": reply}).url
    assert TEXT in (await fetch(url, max_bytes=size)).text
    await unreadable(url, "larger than", max_bytes=size - 1)


async def test_a_page_that_announces_200_mb_is_not_read(serve):
    server = serve({"/": Reply(drip(), headers={"Content-Length": "200000000"})})
    assert not (await unreadable(server.url, "larger than 20 MB")).transient


async def test_a_large_deck_is_read_though_its_server_calls_it_an_archive(serve):
    deck = Reply(make_pptx(slide(shape("Fares rose."))), content_type="application/zip")
    assert (await fetch(f"{serve({'/a.pptx': deck}).url}/a.pptx", max_text_bytes=10)).text == "Fares rose."


async def test_only_a_document_may_pass_the_cap_on_text(serve, monkeypatch):
    monkeypatch.setattr(formats, "extract_page", lambda content, url, **_: page(url, content.decode()))
    pdf = b"%PDF-1.7\n" + BYTES
    server = serve({"/text": PAGE, "/pdf": Reply(pdf, content_type="application/octet-stream")})
    assert (await fetch(f"{server.url}/pdf", max_text_bytes=10)).text == pdf.decode()
    await unreadable(f"{server.url}/text", "larger than", max_text_bytes=10)


async def test_slow_extraction_does_not_hold_up_the_run(serve, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(formats, "extract_page", lambda *_, **__: released.wait())
    try:
        await unreadable(serve({"/": PAGE}).url, "extracting", extraction_seconds=0.1)
    finally:
        released.set()


def bomb(megabytes):
    packer = zlib.compressobj(1, wbits=31)
    return b"".join(packer.compress(bytes(10**6)) for _ in range(megabytes)) + packer.flush()


@pytest.mark.parametrize(
    "make_reply",
    [
        lambda: Reply(itertools.repeat(b"a" * 100_000, 2000)),
        lambda: encoded(bomb(100), "gzip"),
        lambda: encoded(gzip.compress(bomb(100)), "gzip, gzip"),
    ],
    ids=["200 MB unannounced", "gzip bomb", "nested bomb"],
)
async def test_a_huge_page_is_refused_in_bounded_memory(serve, make_reply):
    server = serve({"/": make_reply(), "/small": PAGE})
    async with fetching(max_bytes=10**6) as fetcher:
        await fetcher.fetch(f"{server.url}/small")
        tracemalloc.start()
        try:
            with pytest.raises(PageUnreadable, match="larger than 1 MB"):
                await fetcher.fetch(server.url)
            assert tracemalloc.get_traced_memory()[1] < 10 * 10**6
        finally:
            tracemalloc.stop()


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
async def test_a_dripping_reply_meets_the_deadline(serve, path):
    error = await unreadable(serve({path: Reply(drip())}).url, "more than 0.3 s", deadline_seconds=0.3)
    assert not error.transient


async def test_the_deadline_is_for_all_hops_together(serve):
    def slow_hop(_):
        time.sleep(0.1)
        return redirect("/")

    await unreadable(serve({"/": slow_hop}).url, "more than 0.3 s", deadline_seconds=0.3)


async def test_a_silent_server_meets_the_deadline():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        await unreadable(f"http://127.0.0.1:{silent.getsockname()[1]}", "more than", deadline_seconds=0.2)


async def test_a_stuck_resolver_meets_the_deadline():
    released = threading.Event()
    await unreadable(
        "http://site.test/", "more than", deadline_seconds=0.1, resolver=lambda _: run_detached(released.wait)
    )
    released.set()


async def test_waiting_for_our_turn_is_not_held_against_the_page(serve, monkeypatch):
    loop = asyncio.get_running_loop()

    async def wait_an_hour(*_):
        monkeypatch.setattr(loop, "time", lambda: time.monotonic() + 3600)
        await asyncio.sleep(0.01)

    monkeypatch.setattr(Pacer, "wait", wait_an_hour)
    assert (await fetch(serve({"/": PAGE}).url)).text == TEXT


async def test_a_cancelled_fetch_leaves_nothing_running(serve):
    server = serve({"/robots.txt": Reply(drip())})
    async with fetching() as fetcher:
        task = asyncio.create_task(fetcher.fetch(server.url))
        while not server.requests:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
    await asyncio.sleep(0.01)
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_a_site_that_wants_a_contact_has_the_user_asked_for_one_and_is_then_left_alone(serve):
    wiki = serve({"*": wikimedia(PAGE)})
    async with fetching(user_agent="search-agent/1.0") as fetcher:
        for number in range(5):
            with pytest.raises(FetcherNotReady, match=r"127\.0\.0\.1.*403.*CONTACT_EMAIL"):
                await fetcher.fetch(f"{wiki.url}/wiki/{number}")
        assert (await fetcher.fetch(serve({"/": PAGE}).url)).text == TEXT
    assert [request.path for request in wiki.requests] == ["/robots.txt", "/wiki/0", "/wiki/1"]
    assert (await fetch(wiki.url)).text == TEXT


@pytest.mark.parametrize(
    ("agent", "body"),
    [
        ("search-agent/1.0", "Members only. <script>navigator.userAgent</script>"),
        ("search-agent/1.0", itertools.repeat(b" " * 4096)),
        ("search-agent/1.0 (ann@example.org)", "Please set a user-agent."),
    ],
)
async def test_no_contact_is_asked_for_where_it_would_not_help(serve, agent, body):
    await unreadable(serve({"/": Reply(body, status=403)}).url, "^HTTP 403 Forbidden$", user_agent=agent)
