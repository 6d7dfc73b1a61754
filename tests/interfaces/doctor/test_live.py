import json
import re
from importlib import metadata

import pytest
from huggingface_hub import constants

from search_agent.adapters.fetch.browser import installed
from search_agent.testing import Reply
from search_agent.version import __version__
from tests.support import scholarly, web_search
from tests.support.llm_server import LlmServer, error
from tests.support.world import script

RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
COMMIT = "c0ffee00" * 5


@pytest.fixture
def live(cli, monkeypatch):
    monkeypatch.setattr(installed, "_installed", lambda platform: [])
    cli.with_model(doctor={"city": "Paris"}).set(CODE_RUNNER="none", CONTACT_EMAIL="")

    def examine(*options):
        ran = cli("doctor", "--live", "--url", f"{cli.site.url}/curie", *options)
        if "--json" in options:
            ran.said = {one["part"]: f"{one['state']}: {one['message']}" for one in ran.json["checks"]}
        return ran

    return examine


@pytest.fixture
def hub(cli, serve, monkeypatch):
    server = serve()
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    return server


def test_each_service_gets_one_request_and_is_timed(cli, live, serve, hub):
    papers = {name: serve({"*": getattr(scholarly, name)}) for name in ("arxiv", "openalex", "crossref")}
    thinker = LlmServer(serve, script(doctor={"city": "Paris"}))
    runner = serve({"*": Reply(status=401)})
    cli.set(**{f"{name.upper()}_BASE_URL": server.url for name, server in papers.items()})
    cli.set(REASONING_LLM_BASE_URL=thinker.base_url, REASONING_LLM_MODEL=thinker.model)
    cli.set(CODE_RUNNER="", CODE_RUNNER_URL=runner.url, MEANING_CHECK="false")
    ran = live("--json")
    asked = [cli.engine.queries, cli.llm.chats, thinker.chats, runner.requests]
    assert [len(one) for one in (*asked, *(server.requests for server in papers.values()))] == [1] * 7
    assert ([one.path for one in cli.site.requests], hub.requests) == (["/robots.txt", "/curie"], [])
    timed = {one["part"]: one["state"] for one in ran.json["checks"] if one["seconds"] is not None}
    assert timed == {
        **dict.fromkeys(("runs", "search: searxng", *(f"search: {name}" for name in papers)), "ok"),
        "fetcher": "ok",
        "browser": "warning",
        "ranker": "ok",
        "dense search": "ok",
        "meaning": "warning",
        "code runner": "failed",
        "model": "ok",
    }
    assert (ran.code, ran.said["reasoning model"][:3], "judgement" in ran.said) == (4, "ok:", False)
    assert ran.said["code runner"].endswith("check CODE_RUNNER_TOKEN.")


def test_the_report_names_the_versions_and_the_settings(cli, live, home):
    home.mkdir()
    (home / "config.toml").write_text("prompt_language = 'zh'\n[tuning]\nsearch_retries = 1")
    cli.set(LLM_API_KEY="12345678901234", LLM_CONTEXT_TOKENS="9000")
    report = live("--json").json
    assert (report["versions"]["search-agent"], report["versions"]["ddgs"]) == (
        __version__,
        metadata.version("ddgs"),
    )
    assert {"Python", "system"} < report["versions"].keys()
    assert report["settings"].items() >= {
        ("LLM_API_KEY", "(set)"),
        ("LLM_BASE_URL", cli.llm.server.url),
        ("LLM_CONTEXT_TOKENS", "9000"),
        ("LLM_MODEL", cli.llm.model),
        ("PROMPT_LANGUAGE", "zh"),
        ("SEARCH_AGENT_HOME", "(set)"),
        ("SEARCH_PROVIDER", "searxng"),
        ("TUNING_SEARCH_RETRIES", "1"),
    }
    assert "TEMPERATURE" not in report["settings"]
    ran = live()
    assert (ran.code, ran.err) == (0, "")
    for line in (r"  search-agent +\S+", r"  LLM_API_KEY +\(set\)", r"ok +fetcher +\d+\.\d s  auto read .*"):
        assert re.search(f"^{line}$", ran.out, re.MULTILINE)


@pytest.mark.parametrize("options", [[], ["--json"]], ids=["text", "json"])
def test_nothing_private_shows_although_the_services_repeat_it(cli, live, serve, tmp_path, options):
    private = {
        "LLM_API_KEY": "qzx7",
        "BRAVE_API_KEY": "BSA-qzx-0123456789",
        "SERPAPI_API_KEY": "qzx-serp/key+0123",
        "CONTACT_EMAIL": "qzx.person@example.org",
        "HF_TOKEN": "hf_qzx0123456789",
        "CODE_RUNNER_TOKEN": "qzx-runner-token",
        "SERVE_TOKEN": "qzx-serve-token",
    }
    told = " ".join([*private.values(), "qzxlogin", "qzx-p@ss", "qzxproxy", f"{private['HF_TOKEN'][:12]}…"])
    cli.llm.server.routes["/v1/chat/completions"] = error(400, told)
    echo = serve({"*": lambda request: Reply({"error": f"{told} {request.query}"}, status=400)})
    with_login = cli.engine.url.replace("//", "//qzxlogin:qzx-p%40ss@")
    cli.set(**private, SEARXNG_URL=with_login, ftp_proxy="http://qzxproxy:qzxproxy@127.0.0.1:9")
    cli.set(BRAVE_BASE_URL=serve({"*": web_search.brave}).url, SERPAPI_BASE_URL=echo.url)
    cli.set(LOGNAME="qzxuser", SEARCH_AGENT_HOME=str(tmp_path / "of-qzxuser" / "agent"))
    ran = live("--url", f"{cli.site.url.replace('//', '//qzx:qzx@')}/gone?token=qzx", *options)
    assert (ran.code, re.findall(r".{0,60}(?:qzx|example.org).{0,20}", ran.out + ran.err, re.IGNORECASE)) == (
        4,
        [],
    )
    assert all(words in ran.out for words in (*private, "FTP_PROXY", "of-***", "*** *** ***"))


def test_a_file_that_cannot_be_read_is_reported_without_its_users_folder(cli, live, home):
    home.mkdir()
    (home / "config.toml").write_text("not toml")
    cli.set(HOME=str(home.parent), USERPROFILE=str(home.parent))
    ran = live("--json")
    assert (ran.code, ran.err, "search-agent" in ran.json["versions"]) == (2, "", True)
    assert re.match(r"wrong: ~.home.config\.toml is not valid TOML", ran.said["settings"])


def test_a_page_that_cannot_be_read_fails_with_a_way_on(cli, live):
    cli.site.routes["/curie"] = Reply(status=503)
    ran = live("--json")
    assert (ran.code, ran.said["model"][:3]) == (4, "ok:")
    assert re.fullmatch(r"failed: \S+/curie was not read: .*503.*; .+", ran.said["fetcher"])
    assert cli("doctor", "--url", "curie").is_refusal("--url")


@pytest.mark.parametrize(
    ("reply", "code", "says"),
    [
        (Reply(headers={"X-Repo-Commit": COMMIT, "ETag": '"1"'}), 0, f"ok: \\S+ offers {RANKER};"),
        (Reply("Sign in to this network"), 4, "failed: .*something other than Hugging Face.*HF_ENDPOINT"),
        (Reply(status=403), 4, "failed: .*HTTP 403.*HF_TOKEN"),
    ],
    ids=["a hub", "a sign-in page", "a refusal"],
)
def test_the_hub_is_asked_when_a_model_is_missing(cli, live, hub, home, reply, code, says):
    hub.routes["*"] = reply
    cli.set(LLM_BASE_URL="", LLM_MODEL="")
    ran = live("--json")
    assert (ran.code, bool(re.match(says, ran.said["model hub"]))) == (code, True), ran.said
    assert ([one.method for one in hub.requests], (home / "cache/models").exists()) == (["HEAD"], False)


def test_a_machine_without_the_hub_needs_only_its_cache(cli, live, hub, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    cli.set(SECOND_OPINION="true", EMBEDDED_ENTAILMENT_MODEL=f"acme/nli@{COMMIT}")
    assert re.match("warning: .*unset HF_HUB_OFFLINE", live("--json").said["model hub"])
    (snapshot := tmp_path / "models--acme--nli" / "snapshots" / COMMIT).mkdir(parents=True)
    (snapshot / "config.json").write_text("{}")
    assert (live("--json").said["model hub"][:13], hub.requests) == ("ok: not asked", [])


def test_a_clusters_servers_are_asked(cli, live, postgres, redis):
    database = postgres.new_database()
    cli.set(CLUSTER_DATABASE_URL=database, CLUSTER_REDIS_URL=redis.url)
    ran = live("--json")
    assert (ran.code, ran.said["Redis"]) == (0, "ok: answered a ping")
    assert ran.said["PostgreSQL"].startswith("ok: 0 in the cluster's database")
    cli.set(CLUSTER_DATABASE_URL=re.sub(r"//(\w+@)?", "//qzx:qzx-word@", database))
    cli.set(CLUSTER_REDIS_URL=redis.url.replace("//", "//qzx2:qzx-word@"))
    ran = live("--json")
    assert (ran.code, "qzx" in json.dumps(ran.json)) == (4, False)
    for part in ("PostgreSQL", "Redis"):
        assert re.match("failed: .*; .", ran.said[part])
