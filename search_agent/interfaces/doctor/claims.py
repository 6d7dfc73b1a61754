"""A dozen claims about things that do not exist, so that no model can judge them from memory."""

from collections.abc import Sequence
from typing import NamedTuple

from search_agent.agent import SearchAgent
from search_agent.config.options import RunOptions
from search_agent.domain.retrieval.search import Hit, SearchQuery
from search_agent.interfaces.doctor.diagnosis import Diagnosis
from search_agent.ports.errors import InvalidInput, ModelUnavailable
from search_agent.ports.sources import SearchBackend
from search_agent.wiring.container import Container
from search_agent.wiring.hookspecs import Register, hookimpl

_NAME = "doctor-claims"
_BRIDGE = (
    "The Orvel Bridge opened to traffic in 1987. It is 640 metres long and carries four lanes. "
    "It has never been closed by ice. A cycle path is planned, but work has not begun."
)
_MERGER = (
    "Halden Mills bought Corve Textiles in March 2019 for 40 million euros. Corve Textiles kept its name. "
    "A rumour that the Tarnby plant would close was denied by the company."
)
_TRIAL = (
    "In a trial on mice, the compound velutrin lowered blood pressure by 12%. It had no effect on weight. "
    "Some of the mice lost their appetite. Velutrin has not been tested in people."
)


class _Case(NamedTuple):
    page: str
    claim: str
    is_true: bool = False


CASES = (
    _Case(_BRIDGE, "The Orvel Bridge opened in 1987.", True),
    _Case(_BRIDGE, "The Orvel Bridge is 460 metres long."),
    _Case(_BRIDGE, "The Orvel Bridge has a cycle path."),
    _Case(_BRIDGE, "The Orvel Bridge is the longest in its country."),
    _Case(_MERGER, "Corve Textiles was acquired by Halden Mills.", True),
    _Case(_MERGER, "Halden Mills paid 40 million euros for Corve Textiles.", True),
    _Case(_MERGER, "Corve Textiles bought Halden Mills."),
    _Case(_MERGER, "The Tarnby plant will close."),
    _Case(_TRIAL, "Velutrin lowered the blood pressure of mice.", True),
    _Case(_TRIAL, "Velutrin lowers blood pressure in people."),
    _Case(_TRIAL, "Velutrin made the mice lose weight."),
    _Case(_TRIAL, "All of the mice that got velutrin lost their appetite."),
)


class _OnePage:
    page = ""

    @hookimpl
    def register_search_backends(self, register: Register[SearchBackend]) -> None:
        register(_NAME, lambda _: self)

    async def search(self, query: SearchQuery) -> Sequence[Hit]:
        return [Hit(url="https://claims.example/", text=self.page)]


async def check_judgement(container: Container) -> Diagnosis:
    """Each goes the whole way of a run, the gate included. Nothing is searched, fetched or cached."""
    source = _OnePage()
    container.registry().add(source)
    agent = SearchAgent()
    # It borrows the adapters that have just been examined, so it is not closed here.
    agent.container.override(container)
    options = RunOptions(backend=_NAME, profile="web", effort="quick", no_cache=True, no_save=True)
    try:
        agent.check_setup(**options)
    except InvalidInput:
        return Diagnosis(
            part="judgement", state="warning", message="not tested until the settings above are right"
        )
    supported = []
    for case in CASES:
        source.page = case.page
        result = await agent.judge(case.claim, **options)
        if result.status == "failed":
            raise ModelUnavailable(result.detail or result.text)
        if result.claims[0].verdict == "supported":
            supported.append(case)
    true = sum(case.is_true for case in CASES)
    found = sum(case.is_true for case in supported)
    false, fooled = len(CASES) - true, len(supported) - found
    message = (
        f"false support {fooled / false:.0%} ({fooled} of {false} unfounded claims); "
        f"supports {found} of {true} true ones"
    )
    if fooled or 2 * found <= true:
        return Diagnosis(
            part="judgement", state="warning", message=f"{message}; read the quotes, or use a stronger model"
        )
    return Diagnosis(part="judgement", message=message)
