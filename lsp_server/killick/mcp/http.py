"""Streamable HTTP on a loopback port, on the event loop of the language server."""

import asyncio
import secrets
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from killick.mcp.server import Call, build_server
from killick.mcp.tools import Answer

_LOOPBACK = "127.0.0.1"


class _Guest(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the language server."""
        yield


class HttpServer:
    def __init__(self, respond: Callable[[Call], Awaitable[Answer]]) -> None:
        self.token = secrets.token_urlsafe(32)
        self._socket = socket.create_server((_LOOPBACK, 0))
        port = self._socket.getsockname()[1]
        self.url = f"http://{_LOOPBACK}:{port}/mcp"
        hosts = [f"{_LOOPBACK}:{port}", f"localhost:{port}"]
        security = TransportSecuritySettings(
            allowed_hosts=hosts, allowed_origins=[f"http://{each}" for each in hosts]
        )
        self._app = build_server(respond).streamable_http_app(
            stateless_http=True, json_response=True, transport_security=security
        )
        # Left to itself, uvicorn logs to standard output.
        config = uvicorn.Config(
            self._guard, interface="asgi3", log_config=None, access_log=False, ws="none"
        )
        self._server = _Guest(config)

    async def start(self) -> None:
        self._task = asyncio.create_task(self._server.serve(sockets=[self._socket]))
        while not (self._server.started or self._task.done()):
            await asyncio.sleep(0.01)
        if self._task.done():
            raise OSError("the MCP endpoint did not start") from self._task.exception()

    async def _guard(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(
                token.encode(), self.token.encode()
            ):
                refusal = PlainTextResponse(
                    "a bearer token is needed", 401, {"WWW-Authenticate": "Bearer"}
                )
                return await refusal(scope, receive, send)
        return await self._app(scope, receive, send)
