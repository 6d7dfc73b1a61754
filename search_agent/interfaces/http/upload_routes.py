"""/api/uploads."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Path, UploadFile

from search_agent.adapters.store.uploads import ID_PATTERN, Upload
from search_agent.interfaces.http.guard import UPLOADS_PATH
from search_agent.interfaces.http.service import Served

router = APIRouter(prefix=UPLOADS_PATH, tags=["Uploads"])


@router.post("", status_code=201)
async def upload(files: list[UploadFile], service: Served) -> Upload:
    """PDF, DOCX, XLSX, CSV, HTML, Markdown or text. A run names the id in `uploads` or in `file`."""
    return await asyncio.to_thread(service.uploads.add, [(one.filename or "", one.file) for one in files])


@router.get("")
async def list_uploads(service: Served) -> list[Upload]:
    """The last used first."""
    return list(await asyncio.to_thread(service.uploads.list))


@router.delete("/{upload_id}", status_code=204)
async def delete_upload(upload_id: Annotated[str, Path(pattern=ID_PATTERN)], service: Served) -> None:
    """With its index. A run that read it keeps the text until that run is deleted."""
    await asyncio.to_thread(service.uploads.delete, upload_id)
