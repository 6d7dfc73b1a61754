"""Which model finds passages by their meaning, whether it is here, and whether it knows a paraphrase."""

from collections.abc import AsyncIterator

from search_agent.adapters.rank.embeddings import Embeddings
from search_agent.adapters.system.threads import run_detached
from search_agent.interfaces.doctor.diagnosis import Diagnosis
from search_agent.wiring.container import Container

_PART = "dense search"
_QUESTION = "How much is the rent?"
_TEXTS = ("The tenant pays 900 pounds a month.", "The ferry leaves at nine.")


async def check_dense(container: Container, *, download: bool) -> AsyncIterator[Diagnosis]:
    if embeddings := container.adapters().embeddings:
        yield await run_detached(lambda: _tried(embeddings, container.tuning().least_similarity, download))
    else:
        yield Diagnosis(part=_PART, message="turned off, so passages are found by their words alone")


def _tried(embeddings: Embeddings, least_similarity: float, download: bool) -> Diagnosis:
    if not download:
        where = "" if embeddings.is_here else ", which is fetched on first need"
        return Diagnosis(part=_PART, message=embeddings.name + where)
    model = embeddings.model()
    near, far = model.similarities(_QUESTION, b"".join(map(model.embed, _TEXTS)))
    if near >= least_similarity > far:
        return Diagnosis(part=_PART, message=embeddings.name)
    problem = "does not tell a paraphrase from another subject; change it, or TUNING_LEAST_SIMILARITY"
    return Diagnosis(part=_PART, state="warning", message=f"{embeddings.name} {problem}")
