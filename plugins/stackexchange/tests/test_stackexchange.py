import gzip
import json
from datetime import date

import pytest

from search_agent.plugin import SearchQuery, SearchUnavailable
from search_agent.testing import FetcherContract, OverHttp, Reply, SearchBackendContract

URL = "https://stackoverflow.com/questions/{}/sort-a-list"
QUESTIONS = [
    {"link": URL.format(number), "title": "Why isn&#39;t sort() stable?", "creation_date": 1_600_000_000}
    for number in (1, 2)
]
ANSWERS = [
    {
        "score": 12,
        "is_accepted": True,
        "creation_date": 1_600_000_000,
        "body": "<p>It is stable since 2.3.</p>\n\n<pre><code>a = b * c * d\n\n# if a &lt; b\n</code></pre>",
    },
    {"score": -3, "body": "<p>It is never stable.</p>"},
]


def wrapped(status=200, **fields):
    """The API compresses every reply, whatever was asked for."""
    body = gzip.compress(json.dumps(fields).encode())
    return Reply(body, status, "application/json", {"Content-Encoding": "gzip"})


class Api(OverHttp):
    name = "stackexchange"
    kind = "search backend"
    url_setting = "STACKEXCHANGE_BASE_URL"
    settings = {"STACKEXCHANGE_API_KEY": "stack-key-0123456789(("}

    def service(self, request):
        asked = request.query
        if asked.get("site") != "stackoverflow" or int(asked["pagesize"]) > 100:
            return wrapped(400, error_id=400, error_name="bad_parameter", error_message="site is required")
        if request.path == "/search/advanced":
            return wrapped(items=QUESTIONS[: int(asked["pagesize"])] if "sort" in asked["q"] else [])
        return wrapped(items=[] if "/404/" in request.path else ANSWERS)


class TestSearching(Api, SearchBackendContract):
    query = "stable sort"

    def test_a_hit_has_a_plain_title_and_a_date(self):
        first = self.search("Is sort stable?", since=date(2020, 1, 1))[0]
        assert (first.title, first.published) == ("Why isn't sort() stable?", date(2020, 9, 13))
        assert self.server.requests[0].query["fromdate"] == "1577836800"

    def test_a_spent_quota_rests_until_it_is_renewed(self):
        said = "too many requests from this IP, more requests available in 600 seconds"
        error = self.failure_on(
            wrapped(400, error_id=502, error_name="throttle_violation", error_message=said)
        )
        assert (error.transient, error.retry_after) == (False, 600)

    def test_nothing_is_sent_during_a_backoff(self):
        async def twice(backend):
            await backend.search(SearchQuery(text="sort"))
            await backend.search(SearchQuery(text="sort"))

        self.server.routes["*"] = wrapped(items=QUESTIONS, backoff=60)
        with pytest.raises(SearchUnavailable, match="pause"):
            self.using(twice)
        assert len(self.server.requests) == 1


class TestReading(Api, FetcherContract):
    page_url = URL.format(1)
    page_says = "It is stable since 2.3."
    missing_url = URL.format(404)

    def test_a_page_is_the_answers_that_stand_with_their_code_as_written(self):
        assert self.fetch(self.page_url).text.split("\n") == [
            "Accepted answer (score 12, 2020-09-13)",
            "It is stable since 2.3.",
            "a = b * c * d",
            "",
            "# if a < b",
        ]
