"""Server-sent events, for a client that may be slow or gone."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

from fastapi.responses import StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from search_agent.domain.text.inert import encodable, inert_json
from search_agent.interfaces.http import guard

DESCRIBED: dict[str, Any] = {"content": {"text/event-stream": {}}}

_QUIET_SECONDS = 15.0


def frame(data: Any, event_id: str = "") -> bytes:
    text = inert_json(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
    return encodable((f"id: {event_id}\n" if event_id else "") + f"data: {text}\n\n").encode()


class EventStream(StreamingResponse):
    """It is kept alive while a model is silent, and given up when the client has stopped reading."""

    media_type = "text/event-stream"

    def __init__(self, frames: AsyncIterator[bytes]) -> None:
        self._frames = _kept_alive(frames)
        # nginx would hold the events back.
        super().__init__(self._frames, headers={"X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def in_time(message: Message) -> None:
            async with asyncio.timeout(guard.STALLED_SECONDS):
                await send(message)

        tasks = asyncio.create_task(self.stream_response(in_time)), asyncio.create_task(until_gone(receive))
        async with aclosing(self._frames):
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        with suppress(OSError, asyncio.CancelledError):
            tasks[0].result()


async def until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _kept_alive(frames: AsyncIterator[bytes]) -> AsyncGenerator[bytes, None]:
    async def next_frame() -> bytes:
        return await anext(frames, b"")

    while True:
        coming = asyncio.create_task(next_frame())
        try:
            while not (await asyncio.wait([coming], timeout=_QUIET_SECONDS))[0]:
                yield b": waiting\n\n"
        finally:
            coming.cancel()
        if not coming.result():
            return
        yield coming.result()
