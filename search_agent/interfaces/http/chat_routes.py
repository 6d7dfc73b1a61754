"""/stream, and the part of OpenAI's API that a chat client needs."""

import asyncio
import time
from collections.abc import AsyncIterator
from secrets import token_hex
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from search_agent.domain.answers.result import Result
from search_agent.domain.research.cues import asks_for_report
from search_agent.domain.runs.budget import Usage
from search_agent.domain.runs.effort import Effort
from search_agent.domain.text.inert import encodable
from search_agent.interfaces.export.markdown import to_message
from search_agent.interfaces.http.chat import Delta, Message, conversation_in, deltas_of, result_of
from search_agent.interfaces.http.event_stream import DESCRIBED, EventStream, frame
from search_agent.interfaces.http.open_webui import NOT_READ, question_in, reply_to_chore
from search_agent.interfaces.http.refusals import Refusal
from search_agent.interfaces.http.schemas import Mode, RunRequest
from search_agent.interfaces.http.service import Served
from search_agent.interfaces.jobs import Job

router = APIRouter(tags=["Chat"])

Json = dict[str, Any]

_MODELS: dict[str, Mode | None] = {
    "search-agent": None,
    "search-agent-ask": "ask",
    "search-agent-research": "research",
    "search-agent-check": "check",
}
_EFFORTS: dict[str | None, Effort] = {
    **dict.fromkeys(("none", "minimal", "low", "quick"), "quick"),
    **dict.fromkeys(("medium", "normal"), "normal"),
    **dict.fromkeys(("high", "xhigh", "max", "deep"), "deep"),
}
_CUE_CHARS = 2000
# Clients built on aiohttp give up on a line of 128 KiB, which charts can fill.
_CHUNK_CHARS = 16_000


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel):
    """OpenAI's other fields are accepted, and change nothing."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"model": "search-agent", "messages": [{"role": "user", "content": "Who wrote Dune?"}]}
            ]
        }
    )

    model: str = "search-agent"
    messages: list[Message] = Field(min_length=1)
    reasoning_effort: str | None = Field(
        None, description="The run's effort: `low` is quick, `medium` is normal, and `high` is deep."
    )
    effort: Effort | None = Field(None, description="It wins over `reasoning_effort`.")
    stream: bool | None = None
    stream_options: StreamOptions | None = None

    def last_of(self, role: str) -> str:
        return next((one.text for one in reversed(self.messages) if one.role == role), "")


@router.post("/stream", response_class=Response, responses={200: DESCRIBED})
async def stream(asked: RunRequest, service: Served) -> Response:
    """Progress in `reasoning_content`, the answer in `content`, and the step's name in `stage`.

    With no `task`, the query's wording and its plan pick the mode. The last event has the `result`.
    """
    task = asked.task if "task" in asked.model_fields_set else _mode_for(asked.query)
    job = await service.start(asked.model_copy(update={"task": task}))
    head = _head_of(job)

    async def frames() -> AsyncIterator[bytes]:
        try:
            async for delta in deltas_of(job):
                yield frame(_chunk(head, delta))
            yield frame(
                _chunk(head, Delta("done"), "stop") | {"result": result_of(job).model_dump(mode="json")}
            )
        except Refusal as refusal:
            yield frame(_chunk(head, Delta("error", content=f"\n\n{refusal}"), "stop") | refusal.body)

    return EventStream(frames())


@router.get("/v1/models")
async def list_models() -> Json:
    """`search-agent` picks the mode as `/stream` does. The others name it."""
    return {"object": "list", "data": list(map(_model, _MODELS))}


@router.get("/v1/models/{model}")
async def read_model(model: str) -> Json:
    return _model(model)


@router.post("/v1/chat/completions", responses={200: DESCRIBED})
async def complete_chat(
    asked: ChatRequest,
    service: Served,
    request: Request,
    x_openwebui_task: Annotated[str, Header(description="Any value marks a chore, such as a title.")] = "",
) -> Response:
    """The last user message is the question, and those before it make it a follow-up.

    A chat client's own chore is answered at once, with no run.
    """
    query, history = conversation_in(asked.messages)
    task = _MODELS[_model(asked.model)["id"]] or _mode_for(query)
    last = encodable(asked.last_of("user"))
    said = reply_to_chore(asked.last_of("system"), last, is_declared=bool(x_openwebui_task))
    if said is not None:
        head = {"id": f"chore-{token_hex(8)}", "created": int(time.time())}
        if asked.stream:
            return EventStream(_completion_frames(asked, head, said))
        return _completion(asked, head, said)
    note = NOT_READ if question_in(last)[1] else ""
    run = RunRequest(task=task, query=query, effort=asked.effort or _EFFORTS.get(asked.reasoning_effort))
    job = await service.start(run, () if task == "check" else history)
    if asked.stream:
        return EventStream(_completion_frames(asked, _head_of(job), note, job))
    # This client never learns the run's id, and asks anew when it has lost patience.
    gone = asyncio.create_task(_until_gone(request))
    await asyncio.wait([gone, job.attempt], return_when=asyncio.FIRST_COMPLETED)
    gone.cancel()
    await job.cancel()
    result = result_of(job)
    return _completion(asked, _head_of(job), await asyncio.to_thread(to_message, result) + note, result)


def _completion(asked: ChatRequest, head: Json, content: str, result: Result | None = None) -> Response:
    choices = [{"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]
    fields = {"object": "chat.completion", "model": asked.model, "choices": choices, "usage": _usage(result)}
    return JSONResponse(head | fields | _outcome(result))


async def _completion_frames(
    asked: ChatRequest, head: Json, last_words: str, job: Job | None = None
) -> AsyncIterator[bytes]:
    def chunk(delta: Delta, finish_reason: str | None = None, **fields: str) -> Json:
        whole = _chunk(head, delta, finish_reason)
        choice = whole["choices"][0]
        choice["delta"] = fields | {name: text for name, text in choice["delta"].items() if text}
        return whole | {"object": "chat.completion.chunk", "model": asked.model}

    yield frame(chunk(Delta("planning"), role="assistant"))
    try:
        if job:
            async for delta in deltas_of(job):
                for start in range(0, len(delta.content) or 1, _CHUNK_CHARS):
                    yield frame(chunk(delta._replace(content=delta.content[start : start + _CHUNK_CHARS])))
    except Refusal as refusal:
        yield frame(refusal.body)
    else:
        result = job.result if job else None
        if last_words:
            yield frame(chunk(Delta("writing", content=last_words)))
        yield frame(chunk(Delta("done"), "stop") | _outcome(result))
        if asked.stream_options and asked.stream_options.include_usage:
            yield frame(chunk(Delta("done")) | {"choices": [], "usage": _usage(result)})
    yield b"data: [DONE]\n\n"


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _mode_for(query: str) -> Mode:
    """The plan of `ask` goes on to choose among a fact, a synthesis, the news, a chart and a calculation."""
    return "research" if asks_for_report(query[:_CUE_CHARS]) else "ask"


def _model(name: str) -> Json:
    if name not in _MODELS:
        raise Refusal(404, "model_not_found", f"There is no such model; there are {', '.join(_MODELS)}.")
    return {"id": name, "object": "model", "created": 0, "owned_by": "search-agent"}


def _chunk(head: Json, delta: Delta, finish_reason: str | None = None) -> Json:
    words = {"reasoning_content": delta.reasoning, "content": delta.content}
    choices = [{"index": 0, "delta": words, "finish_reason": finish_reason}]
    return head | {"choices": choices, "stage": delta.stage}


def _head_of(job: Job) -> Json:
    return {"id": job.run_id, "created": int(job.started.timestamp())}


def _usage(result: Result | None) -> dict[str, int]:
    counts = (result.usage if result else Usage()).model_dump(include={"prompt_tokens", "completion_tokens"})
    return counts | {"total_tokens": sum(counts.values())}


def _outcome(result: Result | None) -> Json:
    fields = {"run_id", "status", "reason", "short_answer"}
    return {"search_agent": result.model_dump(include=fields)} if result else {}
