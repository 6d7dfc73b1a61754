"""Events in words. They tell of the process and are never part of an answer."""

from collections.abc import Iterator

from search_agent.domain.runs import events
from search_agent.domain.runs.events import Event, Stage
from search_agent.domain.text.inert import shortened

_STAGES: dict[Stage, str] = {
    "planning": "Planning",
    "searching": "Searching",
    "reading": "Reading pages",
    "judging": "Checking the evidence",
    "computing": "Computing",
    "evaluating": "Looking for what is missing",
    "writing": "Writing",
}
_ACTIONS = {
    "search": "Searching for “{}”",
    "open": "Following the link “{}”",
    "find": "Looking in a page for “{}”",
    "read": "Reading on in “{}”",
    "query": "Querying a table: {}",
    "compute": "Working out: {}",
}
_SUBJECT_CHARS = 80


def status_of(event: Event) -> str:
    """A few words on what the run is waiting for now, or "" if the event does not change that."""
    match event:
        case events.Queued():
            return "Waiting for other runs to end"
        case events.StageStarted():
            return _STAGES[event.stage]
        case events.ModelCalled(state="queued"):
            return f"Waiting for the model to be free ({event.step})"
        case events.ModelCalled(state="sent"):
            return f"Waiting for the model ({event.step})"
    return ""


def action_of(event: events.Acted) -> str:
    return _ACTIONS[event.action].format(shortened(event.subject, _SUBJECT_CHARS))


def task_of(event: events.Progressed) -> str:
    sizes = {
        "bytes": f" ({max(event.total / 1e6, 1):.0f} MB)",
        "files": f" ({_counted(event.total, 'file')})",
        "steps": "",
    }
    if event.seconds_left is None:
        return event.task + sizes[event.unit]
    seconds = max(round(event.seconds_left), 1)
    left = f"{seconds} s" if seconds < 100 else f"{seconds / 60:.0f} min"
    return f"{event.task}: step {event.done} of {event.total}, about {left} left"


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def details_of(event: Event) -> Iterator[str]:
    match event:
        case events.Planned(plan=plan):
            where = f"freshness {plan.whole.freshness}, profile {plan.whole.profile}"
            yield f"Plan: {plan.intent}, language {plan.whole.language}, {where}"
            for number, claim in enumerate(plan.claims, start=1):
                yield f"  claim {number}: {claim.text}"
                yield from (f"    query: {query}" for query in claim.queries)
        case events.Outlined():
            yield f"Round {event.round}:"
            yield from (f"  {topic.route}: {topic.question}" for topic in event.topics)
        case events.Acted():
            yield f"Step {event.step}: {_ACTIONS[event.action].format(event.subject)} (for: {event.claim})"
        case _:
            yield from _steps_of(event)


def _steps_of(event: Event) -> Iterator[str]:
    match event:
        case events.Searched():
            outcome = event.error or _counted(len(event.urls), "hit")
            yield f"Search on {event.backend}: {event.query} → {outcome}"
        case events.Routed(route=route):
            dropped = ", ".join(f"{count} by {name}" for name, count in event.dropped.items()) or "none"
            yield f"Filter: kept {len(event.kept)}, dropped {dropped}"
            yield from (f"  {url}" for url in event.kept)
            signals = f"confidence {route.confidence:.2f}, agreement {route.agreement:.2f}"
            yield f"Route: {route.name}, up to {route.pages} pages ({signals}, coverage {route.coverage:.2f})"
        case events.PageRead():
            yield f"Read {event.url}"
        case events.PageSkipped():
            yield f"Skipped {event.url}: {event.reason}"
        case events.PassagesChosen():
            yield f"Passages: kept {len(event.passages)} of {event.considered}"
        case events.ModelCalled(state="sent"):
            yield f"Model call: {event.step}"
        case events.Judged():
            yield f"Verdict: {event.verdict} ({event.confidence:.2f}) on: {event.claim}"


def news_of(event: Event) -> str:
    """One line for a reader who watches a run from afar, or ""."""
    match event:
        case events.Warned():
            return f"Warning: {event.message}"
        case events.Progressed():
            return task_of(event) if event.done < event.total else ""
        case events.Outlined():
            return f"Round {event.round}: {' '.join(topic.question for topic in event.topics)}"
        case events.Acted():
            return action_of(event)
        case events.Searched() | events.PageRead() | events.PageSkipped() | events.Judged():
            return next(_steps_of(event))
    return "" if isinstance(event, events.ModelCalled) else status_of(event)
