import os
import re
import shutil
import sys
from functools import cache
from importlib.metadata import entry_points

import huggingface_hub.constants  # noqa: F401 - it reads the environment once, before `no_downloads` sets it
import pytest
import stamina
from hypothesis import settings

from search_agent.adapters.encoders import library
from search_agent.adapters.fetch.browser.installed import find_browsers
from search_agent.adapters.reasoning.meaning.checker import EntailmentChecker
from search_agent.ports.errors import FetcherNotReady
from search_agent.testing.server import Server
from search_agent.wiring import registry
from tests.support import databases
from tests.support.command_line import CommandLine
from tests.support.meaning import StandInChecker

_SETTING = (
    r"^(LLM|OLLAMA|SEARCH|SEARXNG|WIKIPEDIA|TUNING|EMBEDDED|FETCH|ENABLE|GRADER|SERPAPI|PASSAGE|RUNS|SECOND"
    r"|MEANING|ENTAILMENT|MULTILINGUAL|SERVE|CLUSTER|DDGS|CONTACT)_"
    r"|_(API_KEY|BASE_URL|MAX_TOKENS)$|^TEMPERATURE$"
)

_SLOW_MARKS = {"live", "models", "slow"}
_SLOW_FIXTURES = {"chromium", "home_with_models", "postgres", "redis"}
# These make many whole runs or start many processes. Every layer keeps quicker files.
_SLOW_FILES = {
    "adapters": ("test_index", "test_run_store_contract", "test_runners"),
    "application": (
        *("test_analysis", "test_archive", "test_model_faults", "test_papers", "test_promises"),
        *("test_random_faults", "test_receipts", "test_recheck", "test_research"),
    ),
    "domain": ("test_fuzzing",),
    "end_to_end": ("test_manual", "test_plugin_tutorial", "test_run_script"),
    "interfaces": (
        *("test_batch", "test_chat", "test_check", "test_doctor", "test_formats", "test_fuzzing"),
        *("test_open_webui", "test_research", "test_runs", "test_serve_command", "test_server"),
        *("test_backing", "test_runs_api", "test_stays_local"),
    ),
}

# Kept for the whole run, since loading one takes longer than most tests do.
_LOADED_MODELS = {}

_EXAMPLES = 10 * int(os.environ.get("TEST_FUZZ_EXAMPLES", "10"))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=_EXAMPLES)
settings.load_profile("seeded")


@pytest.fixture
def serve():
    """Start loopback servers that are closed when the test ends."""
    servers = []

    def start(routes=None, host="127.0.0.1"):
        servers.append(Server(routes, host))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture(autouse=True)
def no_waits_between_retries():
    with stamina.set_testing(True, attempts=100, cap=True):
        yield


@cache
def _entry_points(group, _path):
    return entry_points(group=group)


@pytest.fixture(autouse=True)
def one_scan_for_plugins(monkeypatch):
    """To read every installed package's metadata takes longer than most tests do."""
    monkeypatch.setattr(registry, "entry_points", lambda group: _entry_points(group, tuple(sys.path)))


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    """For the processes that a test starts."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))


@pytest.fixture(autouse=True)
def checker(request, monkeypatch):
    """Stands in for the meaning check, unless the test has the models or asks for `real_checker`."""
    stand_in = StandInChecker()
    if {"home_with_models", "real_checker"}.isdisjoint(request.fixturenames):
        monkeypatch.setattr(EntailmentChecker, "prepare", stand_in.prepare)
        monkeypatch.setattr(EntailmentChecker, "check", stand_in.check)
        monkeypatch.setattr(EntailmentChecker, "contradiction", stand_in.contradiction)
    return stand_in


@pytest.fixture(autouse=True)
def words_alone(request, monkeypatch):
    """Without the models, dense retrieval would warn of it in every run on files."""
    if "home_with_models" in request.fixturenames:
        monkeypatch.delenv("DENSE_MODEL", raising=False)
    else:
        monkeypatch.setenv("DENSE_MODEL", "none")


@pytest.fixture
def real_checker():
    """The test sees to its models itself."""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home and working folder, with none of the developer's own settings."""
    for name in list(os.environ):
        if re.search(_SETTING, name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SEARCH_AGENT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def cli(home, serve, monkeypatch, capsys):
    return CommandLine(serve, monkeypatch, capsys)


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_browsers(None)[0]
    except FetcherNotReady:
        pytest.skip("no Chromium, Chrome or Edge is installed")


@pytest.fixture(scope="session")
def postgres():
    if not databases.has_postgres():
        pytest.skip("PostgreSQL's server is not installed")
    with databases.Postgres() as server:
        yield server


@pytest.fixture
def redis():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with databases.Redis() as server:
        yield server


@pytest.fixture
def home_with_models(home, monkeypatch):
    models = os.environ.get("TEST_MODELS_DIR")
    if not models:
        pytest.skip("TEST_MODELS_DIR does not name a folder for the encoder models")
    monkeypatch.setattr(library, "_IN_MEMORY", _LOADED_MODELS)
    (home / "cache").mkdir(parents=True)
    (home / "cache" / "models").symlink_to(models)
    return home


def _is_slow(item):
    marks = {mark.name for mark in item.iter_markers()}
    layer = item.nodeid.removeprefix("tests/").partition("/")[0]
    in_slow_file = item.path.stem in _SLOW_FILES.get(layer, ())
    return in_slow_file or marks & _SLOW_MARKS or _SLOW_FIXTURES & set(item.fixturenames)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    slow = [item for item in items if _is_slow(item)]
    for item in slow:
        item.add_marker("slow")
    # Slow files go first, so that no worker is left alone with one at the end.
    if hasattr(config, "workerinput"):
        first = {item.path for item in slow}
        items.sort(key=lambda item: item.path not in first)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TEST_FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are forbidden here: {report.longrepr[2]}"
    return report
