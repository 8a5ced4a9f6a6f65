"""What an HTTP request must pass before the SDK sees it: address, token and size."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from killick.mcp.address import Address
from killick.mcp.limits import LARGEST_REQUEST
from killick.mcp.server import bearer_token

Admit = Callable[[str], None]
"""Takes a bearer token, and raises a `Refusal` or lets it in."""

_SERVER_ERROR = -32000
_LINGER_SECONDS = 2


class Refusal(Exception):
    def __init__(
        self, status: HTTPStatus, reason: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(reason)
        # Clients show the reason to their user only if it is a JSON-RPC error.
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": _SERVER_ERROR, "message": reason}}
        self.response = JSONResponse(body, status, headers)


def unauthorized(reason: str) -> Refusal:
    return Refusal(HTTPStatus.UNAUTHORIZED, reason, {"WWW-Authenticate": "Bearer"})


class Guard:
    def __init__(self, app: ASGIApp, address: Address, admit: Admit) -> None:
        self._app, self._address, self._admit = app, address, admit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            await self._check_address(request)
            self._admit(bearer_token(request.headers))
            return await self._app(scope, _replaying(await _read(request), receive), send)
        except ClientDisconnect:
            return None
        except Refusal as refusal:
            response = refusal.response
        except asyncio.CancelledError:
            # Only a server that is stopping cancels, and it would log a traceback.
            reason = "the server stopped before it could answer"
            response = Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reason).response
        return await response(scope, receive, send)

    async def _check_address(self, request: Request) -> None:
        reached = request.scope["server"][0]
        settings = TransportSecuritySettings(
            allowed_hosts=self._address.hosts(reached),
            allowed_origins=self._address.origins(reached),
        )
        if response := await TransportSecurityMiddleware(settings).validate_request(request):
            status = HTTPStatus(response.status_code)
            header = "Origin" if status == HTTPStatus.FORBIDDEN else "Host"
            raise Refusal(
                status,
                f"the {header} {request.headers.get(header, '')[:200]!r} is not allowed; "
                "`killick serve --http` accepts more names with --allow-host",
            )


async def _read(request: Request) -> bytes:
    body, chunks = bytearray(), request.stream()
    if int(request.headers.get("content-length", 0)) <= LARGEST_REQUEST:
        async for chunk in chunks:
            body += chunk
            if len(body) > LARGEST_REQUEST:
                break
        else:
            return bytes(body)
    if body or "expect" not in request.headers:
        # A client that is cut off while it sends sees a broken pipe, and never the reason.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS):
                async for _ in chunks:
                    pass
    raise Refusal(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"the request is larger than the limit of {LARGEST_REQUEST // 2**20} MiB; send it in parts",
    )


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
