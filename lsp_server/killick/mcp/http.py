"""Streamable HTTP on the caller's event loop, for `killick lsp` and `killick serve --http`."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings

from killick.mcp.address import Address
from killick.mcp.guard import Admit, Guard, unauthorized
from killick.mcp.server import Call, build_server
from killick.mcp.tools import Answer

_FAREWELL_SECONDS = 10


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the caller."""
        yield


class HttpServer:
    """By default on a free loopback port, and open to whoever has its random `token`."""

    def __init__(
        self,
        respond: Callable[[Call], Awaitable[Answer]],
        address: Address | None = None,
        admit: Admit | None = None,
        token: str = "",
    ) -> None:
        self.token = token or secrets.token_urlsafe(32)
        address = address or Address()
        self._socket = address.listen()
        self.ip, port = self._socket.getsockname()[:2]
        address = address._replace(port=port)
        self.url = address.url
        # The guard makes these checks, with names that depend on the connection.
        unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        app = build_server(respond).streamable_http_app(
            stateless_http=True, json_response=True, transport_security=unchecked
        )
        config = uvicorn.Config(
            Guard(app, address, admit or self._admit_own_token),
            interface="asgi3",
            ws="none",
            timeout_graceful_shutdown=_FAREWELL_SECONDS,
            # Left to itself, uvicorn logs to standard output.
            log_config=None,
            access_log=False,
        )
        self._server = _Embedded(config)

    async def start(self) -> None:
        self._task = asyncio.create_task(self._server.serve(sockets=[self._socket]))
        while not (self._server.started or self._task.done()):
            await asyncio.sleep(0.01)
        if not self._server.started:
            raise OSError("the MCP endpoint did not start") from self._task.exception()

    def stop(self) -> None:
        """Answer the requests under way, and take no more. Safe in a signal handler."""
        self._server.should_exit = True

    async def stopped(self) -> None:
        await self._task

    def _admit_own_token(self, token: str) -> None:
        if not secrets.compare_digest(token.encode(), self.token.encode()):
            raise unauthorized("a bearer token is needed")
