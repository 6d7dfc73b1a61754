"""A real HTTP server on loopback whose replies a test writes."""

import json
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]
    """By their names in lower case."""
    body: bytes

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.target).query))

    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` is text, bytes, a dict (sent as JSON), or an iterator of bytes (sent as it yields)."""

    body: str | bytes | dict[str, Any] | Iterable[bytes] = b""
    status: int = 200
    content_type: str | None = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


Route = Reply | Callable[[Request], Reply]


class Server:
    """`routes` maps a path, or "*", to a `Reply` or to a function that gives one. It runs until `close`."""

    def __init__(
        self, routes: Mapping[str, Route] | None = None, host: str = "127.0.0.1", port: int = 0
    ) -> None:
        self.routes = dict(routes or {})
        self.requests: list[Request] = []
        self._listener = _Listener((host, port), _Handler)
        self._listener.owner = self
        self.port = self._listener.server_port
        self.url = f"http://{host}:{self.port}"
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()

    def reply_to(self, request: Request) -> Reply:
        self.requests.append(request)
        route = self.routes.get(request.path, self.routes.get("*", Reply("Not found", status=404)))
        return route(request) if callable(route) else route

    def requests_to(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == path]

    def close(self) -> None:
        self._listener.shutdown()
        self._listener.server_close()


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128
    owner: Server


class _Handler(BaseHTTPRequestHandler):
    server: _Listener

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        with suppress(ConnectionError):
            self._send(self.server.owner.reply_to(request))

    do_POST = do_HEAD = do_GET

    def _send(self, reply: Reply) -> None:
        body, content_type = reply.body, reply.content_type
        if isinstance(body, dict):
            body, content_type = json.dumps(body), "application/json"
        if isinstance(body, str):
            body = body.encode()
        headers = {"Content-Type": content_type} if content_type else {}
        if isinstance(body, bytes):
            headers["Content-Length"] = str(len(body))
            body = [body]
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk)

    def log_message(self, format: str, *args: Any) -> None:
        pass
