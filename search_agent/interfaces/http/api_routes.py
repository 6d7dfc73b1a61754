"""/api/runs, /api/plans and /api/uploads."""

import asyncio
import json
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Header, Path, Query, Response, UploadFile

from search_agent.adapters.store.uploads import Upload
from search_agent.domain.text.inert import inert_json
from search_agent.interfaces.export.formats import FORMATS
from search_agent.interfaces.export.markdown import to_message
from search_agent.interfaces.http.event_stream import DESCRIBED, ID_PATTERN, EventStream, Follower
from search_agent.interfaces.http.guard import UPLOADS_PATH
from search_agent.interfaces.http.schemas import (
    PageText,
    PlanReply,
    PlanRequest,
    RunLine,
    RunReply,
    RunRequest,
    UploadId,
)
from search_agent.interfaces.http.service import Served
from search_agent.interfaces.render.assets import asset_named
from search_agent.interfaces.server_options import Limits, RunId
from search_agent.ports.errors import NotFound

runs = APIRouter(prefix="/api", tags=["Runs"])
uploads = APIRouter(prefix=UPLOADS_PATH, tags=["Uploads"])

_FILES = {name: (one.endings[0], one.media_type) for name, one in FORMATS.items()}
_FILES["receipt"] = "receipt.json", "application/json"

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[*_FILES]


@runs.post("/runs", status_code=202, responses={200: {"model": RunReply}})
async def start_run(
    asked: RunRequest,
    service: Served,
    response: Response,
    wait: Annotated[bool, Query(description="Reply with 200 when the run has ended.")] = False,
) -> RunReply:
    """Start an ask, research or check run. It is stored before the reply, and outlives the connection."""
    job = await service.start(asked)
    response.headers["Location"] = f"/api/runs/{job.run_id}"
    if wait:
        await job.until_over()
        response.status_code = 200
    return await service.describe(job.run_id)


@runs.get("/runs")
async def list_runs(
    service: Served,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**6)] = 0,
) -> list[RunLine]:
    """The newest first, with those made on the command line."""
    return await service.lines(limit, offset)


@runs.get("/runs/{run_id}")
async def read_run(run_id: RunId, service: Served) -> RunReply:
    """Its state, and its `result` once it has one. `layout` is the result's text as plain blocks."""
    return await service.describe(run_id)


@runs.get(
    "/runs/{run_id}/events",
    response_class=Response,
    responses={200: DESCRIBED, 204: {"description": "The last event has been sent already."}},
)
async def follow_run(
    run_id: RunId, service: Served, last_event_id: Annotated[str, Header(pattern=ID_PATTERN)] = ""
) -> Response:
    """Each event is JSON with a `type`. The last is `finished`, `interrupted` or `error`."""

    def follower() -> Follower:
        return Follower(run_id, last_event_id, service.jobs, service.agent.runs)

    return EventStream(follower().frames()) if await follower().has_news() else Response(status_code=204)


@runs.post("/runs/{run_id}/cancel")
async def cancel_run(run_id: RunId, service: Served) -> RunReply:
    """Stop it. What it has paid for is kept, and it can be resumed."""
    await service.cancel(run_id)
    return await service.describe(run_id)


@runs.post("/runs/{run_id}/resume", status_code=202)
async def resume_run(run_id: RunId, service: Served, limits: Limits | None = None) -> RunReply:
    """Go on after a stop, a restart, an outage or a spent budget. No finished call is made again."""
    await service.resume(run_id, limits or Limits())
    return await service.describe(run_id)


@runs.delete("/runs/{run_id}", status_code=204)
async def delete_run(run_id: RunId, service: Served) -> None:
    """Stop it, and delete it with its page texts."""
    await service.delete(run_id)


@runs.get(
    "/runs/{run_id}/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for _, media_type in _FILES.values()}}},
)
async def export_run(run_id: RunId, service: Served, format: Format = "markdown") -> Response:
    """One file. `search-agent audit` tests a `receipt`."""
    if format == "receipt":
        receipt = await service.agent.runs.receipt(run_id)
        content = await asyncio.to_thread(
            lambda: inert_json(json.dumps(receipt, ensure_ascii=False)).encode()
        )
    else:
        result = await service.result(run_id)
        content = await asyncio.to_thread(
            lambda: to_message(result).encode() if format == "markdown" else FORMATS[format].render(result)
        )
    ending, media_type = _FILES[format]
    headers = {"Content-Disposition": f'attachment; filename="{run_id}.{ending}"'}
    return Response(content, media_type=media_type, headers=headers)


@runs.get("/runs/{run_id}/texts/{sha256}")
async def read_page_text(
    run_id: RunId, sha256: Annotated[str, Path(pattern="^[0-9a-f]{64}$")], service: Served
) -> PageText:
    """A source as it was read. The `start` and `end` of its evidence count code points in it."""
    return PageText(sha256=sha256, text=await service.agent.runs.page_text(run_id, sha256))


@runs.get(
    "/runs/{run_id}/files/{name}",
    response_class=Response,
    responses={200: {"content": {"image/png": {}, "text/csv": {}}}},
)
async def read_file(run_id: RunId, name: str, service: Served) -> Response:
    """A chart as `ID.png`, or a table as `ID.csv`."""
    content = await asyncio.to_thread(asset_named, await service.result(run_id), name)
    if content is None:
        raise NotFound("The run has no such chart or table.")
    return Response(content, media_type="image/png" if name.endswith(".png") else "text/csv")


@runs.post("/plans")
async def plan_report(asked: PlanRequest, service: Served) -> PlanReply:
    """A report's sub-questions, to be edited and given as a run's `outline`. Nothing is stored."""
    return await service.plan(asked)


@uploads.post("", status_code=201)
async def upload(files: list[UploadFile], service: Served) -> Upload:
    """Files of the kinds that `--docs` reads. A run names the id in `uploads` or in `file`."""
    return await asyncio.to_thread(service.uploads.add, [(one.filename or "", one.file) for one in files])


@uploads.get("")
async def list_uploads(service: Served) -> list[Upload]:
    """The last used first."""
    return list(await asyncio.to_thread(service.uploads.list))


@uploads.delete("/{upload_id}", status_code=204)
async def delete_upload(upload_id: UploadId, service: Served) -> None:
    """With its index. A run that read it keeps the text until that run is deleted."""
    await asyncio.to_thread(service.uploads.delete, upload_id)
