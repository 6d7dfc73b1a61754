"""Which parts are examined, in the order in which a user would mend them, and how one is tried."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass

from search_agent.application.runtime.containment import contained
from search_agent.application.use_cases.request import Options
from search_agent.interfaces.doctor import services
from search_agent.interfaces.doctor.dense import check_dense
from search_agent.interfaces.doctor.diagnosis import Diagnosis, State
from search_agent.interfaces.doctor.meaning import check_meaning, has_llm
from search_agent.interfaces.doctor.model import check_model
from search_agent.ports.errors import InvalidInput, SearchAgentError, ServiceError
from search_agent.wiring.container import Container

_PAGE = "https://example.com/"
_NETWORK = "check its address, the network and any proxy, or try later"
_OTHER_PAGE = "check the network and any proxy, or try another page with --url"
_SERVER = "check that the server runs, and the address and the login in that setting"


@dataclass(frozen=True)
class Examination:
    """A `live` one also reads a page and asks the hub and a cluster, and leaves out the test of judging."""

    container: Container
    options: Options
    live: bool = False
    download: bool = False
    page: str | None = None

    async def checks(self) -> AsyncIterator[Diagnosis]:
        """A part that fails does not keep the others from being checked."""
        try:
            self.container.settings()
        except InvalidInput as error:
            yield Diagnosis(part="settings", state="wrong", message=str(error))
            return
        for check in _check_settings(self.container):
            yield check
        for part in self._parts():
            async for check in part:
                yield check

    def _parts(self) -> Iterator[AsyncIterator[Diagnosis]]:
        container, page = self.container, self.page or _PAGE
        if self.live and services.has_cluster(container):
            yield self._tried("PostgreSQL", services.check_runs(container, "PostgreSQL"), _SERVER)
            yield self._tried("Redis", services.check_redis(container), _SERVER)
        else:
            # A run answers without its store.
            yield self._tried("runs", services.check_runs(container, "runs"), is_needed=False)
        yield self._tried("search", self._backends())
        always = self.live or bool(self.page)
        yield self._tried("fetcher", services.check_fetcher(container, page, always=always), _OTHER_PAGE)
        needs_browser = container.settings().fetch_provider == "browser"
        yield self._tried("browser", services.check_browser(container), is_needed=needs_browser)
        yield self._tried("ranker", services.check_ranker(container))
        yield self._tried("dense search", check_dense(container, download=self.download), is_needed=False)
        yield self._tried("code runner", services.check_runner(container))
        if self.live:
            # Beside a language model, a run goes on without the checker.
            yield self._tried("model hub", services.check_hub(container), is_needed=not has_llm(container))
        yield self._tried("meaning", check_meaning(container, download=self.download), is_needed=False)
        yield self._tried("model", check_model(container, download=self.download, brief=self.live), _NETWORK)

    async def _backends(self) -> AsyncIterator[Diagnosis]:
        async def search(name: str, is_needed: bool) -> list[Diagnosis]:
            checks = services.check_backend(self.container, name)
            return [one async for one in self._tried(f"search: {name}", checks, _NETWORK, is_needed)]

        backends = services.backends_to_try(self.container, self.options)
        for task in [asyncio.create_task(search(*backend)) for backend in backends.items()]:
            for check in await task:
                yield check
        if "wikipedia" in backends:
            for check in services.check_contact(self.container):
                yield check

    async def _tried(
        self, part: str, checks: AsyncIterator[Diagnosis], remedy: str = "", is_needed: bool = True
    ) -> AsyncIterator[Diagnosis]:
        """Times a part, and makes its failure a check. `remedy` is for an error that names none."""
        started, is_first = time.monotonic(), True

        def seconds() -> float:
            return round(time.monotonic() - started, 2)

        try:
            with contained(part, ServiceError, self.container.layers().secrets):
                async for check in checks:
                    is_timed = is_first and check.seconds is None
                    yield check.model_copy(update={"seconds": seconds()}) if is_timed else check
                    is_first = False
        except SearchAgentError as error:
            is_setting, message = isinstance(error, InvalidInput), str(error)
            if self.live and remedy and not is_setting and "; " not in message:
                message = f"{message.rstrip('.')}; {remedy}"
            state: State = "wrong" if is_setting else "failed" if is_needed else "warning"
            yield Diagnosis(part=part, state=state, message=message, seconds=seconds())


def _check_settings(container: Container) -> Iterator[Diagnosis]:
    layers, folder = container.layers(), container.settings().cache_folder
    read = ", ".join(["the environment", *layers.files])
    absent = "" if layers.config_file.is_file() else f"; there is no {layers.config_file}"
    yield Diagnosis(part="settings", message=f"read from {read}{absent}")
    try:
        for warning in container.unknown_settings():
            yield Diagnosis(part="settings", state="warning", message=warning)
    except InvalidInput as error:
        yield Diagnosis(part="settings", state="wrong", message=str(error))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            yield Diagnosis(part="cache", message=str(folder))
    except OSError as error:
        advice = "set SEARCH_AGENT_HOME to a folder that can be"
        yield Diagnosis(
            part="cache", state="warning", message=f"{folder} cannot be written ({error.strerror}); {advice}"
        )
    for problem in container.registry().problems:
        yield Diagnosis(part="plugins", state="warning", message=f"{problem}; upgrade or uninstall it")
