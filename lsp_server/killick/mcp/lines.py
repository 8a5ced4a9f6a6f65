"""Requests on standard input, one to a line. The SDK would read a line of any length."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import BinaryIO

from mcp import types
from mcp.shared.message import SessionMessage

from killick.mcp.limits import LARGEST_REQUEST

_EDGE_BYTES = 500
# Clients put the id before the parameters or after them, so it can be had without reading those.
_ID = r'"id"\s*:\s*(-?[1-9][0-9]*|0|"[^"\\\x00-\x1f]*")'
_OTHER_KEY = r'"(?:jsonrpc|method)"\s*:\s*"[^"]*"'
_ID_FIRST = re.compile(rf"\s*\{{\s*(?:{_OTHER_KEY}\s*,\s*)*{_ID}")
_ID_LAST = re.compile(rf"{_ID}\s*(?:,\s*{_OTHER_KEY}\s*)*\}}\s*$")


class BoundedLines:
    answer: Callable[[SessionMessage], Awaitable[None]]
    """Takes the refusal of a line that is too long."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._read():
            if len(line.removesuffix(b"\n")) <= LARGEST_REQUEST:
                yield line.decode(errors="replace")
                continue
            head, tail = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
            while not tail.endswith(b"\n") and (more := await self._read()):
                tail = (tail + more)[-_EDGE_BYTES:]
            await self.answer(
                _refusal(head.decode(errors="replace"), tail.decode(errors="replace"))
            )

    async def _read(self) -> bytes:
        return await asyncio.to_thread(self._stream.readline, LARGEST_REQUEST + 1)


def _refusal(head: str, tail: str) -> SessionMessage:
    found = _ID_FIRST.match(head) or _ID_LAST.search(tail)
    reason = (
        f"the request is larger than the limit of {LARGEST_REQUEST // 2**20} MiB; send it in parts"
    )
    error = types.ErrorData(code=types.INVALID_REQUEST, message=reason)
    request_id = json.loads(found[1]) if found else None
    return SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=request_id, error=error))
