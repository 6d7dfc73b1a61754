"""Puts the routes behind the guard."""

from typing import Any

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from search_agent.interfaces.http import chat_routes, page_routes, run_routes, upload_routes
from search_agent.interfaces.http.guard import Guard, allowed_origins
from search_agent.interfaces.http.refusals import Refusal, respond_to
from search_agent.interfaces.http.schemas import ErrorReply
from search_agent.interfaces.http.service import Service
from search_agent.ports.errors import SearchAgentError
from search_agent.version import __version__

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "The request is refused, and the message says why."},
    503: {"model": ErrorReply, "description": "The queue is full, or a service is down."},
}


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="search-agent",
        summary="A research agent whose answers can be checked.",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses=_ERRORS,
        generate_unique_id_function=lambda route: route.name,
        # This only tells the documentation of the token. The guard tests it, before a body is read.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if service.settings.serve_token else [],
    )
    app.state.service = service
    for routes in (run_routes, upload_routes, chat_routes, page_routes):
        app.include_router(routes.router)
    for kind in (Refusal, SearchAgentError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, respond_to)
    app.add_middleware(Guard, settings=service.settings)
    if origins := allowed_origins(service.settings):
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    return app
