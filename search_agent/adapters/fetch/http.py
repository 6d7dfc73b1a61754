"""Reads a page over plain HTTP: politely, within limits, and never from a private address."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial

import httpx

from search_agent.adapters.fetch.addresses import AddressPolicy
from search_agent.adapters.fetch.download import Challenged, Download, announces_challenge, is_challenge
from search_agent.adapters.fetch.guard import Access, Resolver, system_resolver
from search_agent.adapters.fetch.redirects import follow, web_url
from search_agent.adapters.http.body import ACCEPT_ENCODING, read_body, read_error
from search_agent.adapters.http.connections import NETWORK_ERRORS, describe_failure
from search_agent.adapters.http.headers import is_transient, names_contact, retry_after_seconds
from search_agent.application.runtime.concurrency import Pacer
from search_agent.domain.sources.pages import Page
from search_agent.ports.clock import Clock
from search_agent.ports.errors import FetcherNotReady, OutOfBounds, PageGone, PageUnreadable
from search_agent.ports.offload import Offload
from search_agent.ports.pacing import Pace

_ORDINARY_BYTES = 2_000_000
_MAX_CRAWL_DELAY_SECONDS = 3
_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.8,*/*;q=0.5"
_CONTACT_RULE = re.compile(rb"user[- ]agent|robot policy", re.IGNORECASE)
# One refusal may be about its page alone.
_REFUSALS_TO_STAY_AWAY = 2
_STAY_AWAY_SECONDS = 600
# Not application/octet-stream: many a PDF is served as that.
_ZIPPED = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".epub")
_NOT_TEXT = (
    "image/",
    "video/",
    "audio/",
    "font/",
    "model/",
    "application/zip",
    "application/gzip",
    "application/x-gzip",
    "application/x-tar",
    "application/x-7z-compressed",
    "application/x-iso9660-image",
    "application/ogg",
    "application/wasm",
)


class HttpFetcher:
    """`deadline_seconds` covers robots.txt, every hop and the body, but not our own pacing.

    Only a PDF or an office file may reach `max_bytes`: parsing HTML takes dozens of times its size in memory.
    """

    def __init__(
        self,
        *,
        user_agent: str,
        allowed_hosts: Sequence[str],
        clock: Clock,
        max_chars: int,
        deadline_seconds: float = 15,
        extraction_seconds: float = 30,
        max_bytes: int = 20_000_000,
        max_text_bytes: int = 5_000_000,
        host_interval: float = 0.25,
        host_burst: int = 1,
        offload: Offload = asyncio.to_thread,
        pace: Pace | None = None,
        resolver: Resolver = system_resolver,
    ) -> None:
        self._headers = {"User-Agent": user_agent, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING}
        self._clock = clock
        self._max_chars = max_chars
        self._deadline_seconds = deadline_seconds
        self._extraction_seconds = extraction_seconds
        self._max_bytes = max_bytes
        self.max_text_bytes = max_text_bytes
        self._host_interval = host_interval
        self._host_burst = host_burst
        self._offload = offload
        self._pacer = pace or Pacer()
        self._contact_refusals: Counter[bytes] = Counter()
        policy = AddressPolicy(allowed_hosts)
        self._access = Access(policy, resolver, user_agent, clock, deadline_seconds)
        self._public_access = Access(policy.public_part, resolver, user_agent, clock, deadline_seconds)

    async def fetch(self, url: str) -> Page:
        return await self.fetch_within(url, lambda _: True)

    async def fetch_within(self, url: str, may_visit: Callable[[str], bool]) -> Page:
        return await self.read(await self.download(url, may_visit))

    async def download(self, url: str, may_visit: Callable[[str], bool]) -> Download:
        try:
            download = await self._download(web_url(url), may_visit)
        except TimeoutError as error:
            # Not transient: another try would hold the run up just as long.
            raise PageUnreadable(f"the page took more than {self._deadline_seconds:g} s") from error
        except NETWORK_ERRORS as error:
            reason, transient = describe_failure(error)
            raise PageUnreadable(reason, transient=transient) from error
        if len(download.content) > self.max_text_bytes and not download.is_document:
            raise too_large(self.max_text_bytes)
        return download

    async def read(self, download: Download) -> Page:
        try:
            async with asyncio.timeout(self._extraction_seconds):
                return await self._extract(download)
        except TimeoutError as error:
            raise PageUnreadable(
                f"extracting its text took more than {self._extraction_seconds:g} s"
            ) from error

    def access_for(self, download: Download) -> Access:
        """What a page's own requests may reach: the user's allowed hosts are not open to a public page."""
        return self._access if download.is_private else self._public_access

    async def aclose(self) -> None:
        await self._access.aclose()
        await self._public_access.aclose()

    async def _download(self, url: httpx.URL, may_visit: Callable[[str], bool]) -> Download:
        paced_hosts: set[str] = set()

        async def before_hop(hop: httpx.URL) -> None:
            if not may_visit(str(hop)):
                raise OutOfBounds
            crawl_delay = min(await self._access.robots.admit(hop), _MAX_CRAWL_DELAY_SECONDS)
            # A redirect within a host is part of the same visit.
            if hop.host not in paced_hosts:
                paced_hosts.add(hop.host)
                burst = 1 if crawl_delay else self._host_burst
                with _paused(deadline):
                    await self._pacer.wait(hop.host, max(self._host_interval, crawl_delay), burst)
            if self._contact_refusals[hop.netloc] >= _REFUSALS_TO_STAY_AWAY:
                raise _contact_wanted(hop)

        async with (
            asyncio.timeout(self._deadline_seconds) as deadline,
            follow(self._access.connections, url, self._headers, before_hop) as response,
        ):
            is_private = self._access.connections.came_from_private_host(response)
            return Download(response.url, response.headers, await self._body(response), is_private)

    async def _body(self, response: httpx.Response) -> bytes:
        if announces_challenge(response.headers):
            raise Challenged
        if response.status_code == 403 and not names_contact(self._access.user_agent):
            await self._check_for_contact_rule(response)
        if response.status_code not in (200, 203):
            raise unreadable_for(response.status_code)(
                f"HTTP {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip(),
                transient=is_transient(response.status_code),
                retry_after=retry_after_seconds(response.headers),
            )
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        # A server that goes by the content calls an office file an archive.
        is_named = media_type == "application/zip" and response.url.path.lower().endswith(_ZIPPED)
        if media_type.startswith(_NOT_TEXT) and not is_named:
            raise PageUnreadable(f"not a text document ({media_type[:40]})")
        if int(response.headers.get("content-length", 0)) <= self._max_bytes:
            content, whole = await read_body(response, self._max_bytes)
            if whole:
                return content
        raise too_large(self._max_bytes)

    async def _check_for_contact_rule(self, response: httpx.Response) -> None:
        """Wikipedia, among others, refuses a client that names no contact, and says so."""
        if _CONTACT_RULE.search(await read_error(response)):
            site, refusals = response.url.netloc, self._contact_refusals
            refusals[site] += 1
            asyncio.get_running_loop().call_later(_STAY_AWAY_SECONDS, refusals.pop, site, 0)
            raise _contact_wanted(response.url)

    async def _extract(self, download: Download) -> Page:
        # A long job must not keep one of the few helpers from everyone's ordinary pages.
        is_ordinary = download.is_html and len(download.content) <= _ORDINARY_BYTES
        offload: Offload = self._offload if is_ordinary else asyncio.to_thread
        details = {"url": str(download.url), "content_type": download.content_type}
        page: Page | None = None
        try:
            page = await offload(
                partial(_page_of, download.content, **details, now=self._clock(), max_chars=self._max_chars)
            )
        finally:
            # Also when there is no text, for which this is the better reason.
            if is_challenge(download, page):
                raise Challenged
        return page


def _page_of(content: bytes, *, url: str, content_type: str, now: datetime, max_chars: int) -> Page:
    from search_agent.adapters.extract.formats import extract_page

    return extract_page(content, url=url, content_type=content_type, fetched_at=now, max_chars=max_chars)


def _contact_wanted(url: httpx.URL) -> FetcherNotReady:
    return FetcherNotReady(
        f"{url.host} gave HTTP 403 and asks clients to say who they are; set CONTACT_EMAIL to your address"
    )


def unreadable_for(status: int) -> type[PageUnreadable]:
    return PageGone if status in (404, 410) else PageUnreadable


def too_large(limit: int) -> PageUnreadable:
    return PageUnreadable(f"the page is larger than {limit / 1e6:g} MB")


@contextmanager
def _paused(deadline: asyncio.Timeout) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    remaining = (deadline.when() or 0) - loop.time()
    deadline.reschedule(None)
    yield
    deadline.reschedule(loop.time() + remaining)
