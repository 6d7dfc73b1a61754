import logging

import pytest

from search_agent.application.use_cases.ask import Ask
from search_agent.domain.runs.events import Acted
from tests.support.serving import LABEL, Site
from tests.support.world import WHERE_BORN


@pytest.fixture
def open_site(home, caplog):
    """Whatever a test does, the server may log no error."""
    sites = []

    def start(**arguments):
        sites.append(Site(**arguments))
        logging.getLogger("uvicorn").addHandler(caplog.handler)
        return sites[-1]

    yield start
    for one in sites:
        one.close()
    errors = [one.getMessage() for one in caplog.get_records("call") if one.levelno >= logging.ERROR]
    # sse-starlette may leave its watcher on an earlier test's closed loop, which asyncio reports later.
    assert [error for error in errors if "_shutdown_watcher" not in error] == []


@pytest.fixture
def efforts(monkeypatch):
    """That of each question. Each also follows a link, whose label is hostile."""
    heard, ask = [], Ask.__call__

    def acting(self):
        heard.append(self.request.effort)
        self.context.run.reporter.emit(Acted(claim=WHERE_BORN, step=2, action="open", subject=LABEL))
        return ask(self)

    monkeypatch.setattr(Ask, "__call__", acting)
    return heard


@pytest.fixture
def site(open_site):
    return open_site()
