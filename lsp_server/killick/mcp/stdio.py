"""`killick serve`: through the editor's process while there is one, and on its own otherwise."""

import asyncio
import json
import logging
import os
import re
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import quote

import httpx2
import mcp
from mcp import types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from killick.base.errors import NoStoreError
from killick.base.roots import named_root
from killick.code.stores import covering_root
from killick.mcp.limits import LARGEST_REQUEST
from killick.mcp.roots import ClientRoots, working_folder
from killick.mcp.server import Call, build_server
from killick.mcp.tools import Answer, answer
from killick.monorepo import open_project
from killick.project import Project
from killick.resident.client import Endpoint
from killick.resident.server import Resident, live_endpoints

_GREETING_SECONDS = 5
_ANSWER_SECONDS = 300
_log = logging.getLogger(__name__)


def serve_stdio(root: str | None) -> int:
    with ThreadPoolExecutor(max_workers=1) as worker, closing(_Relay(root, worker)) as relay:
        asyncio.run(_serve(relay))
    return 0


async def _serve(relay: "_Relay") -> None:
    server = build_server(relay.respond, None if relay.named else ClientRoots())
    requests = CheckedLines(sys.stdin.buffer)
    async with stdio_server(cast(Any, requests)) as (reader, writer):
        requests.answer = writer.send
        await server.run(reader, writer, server.create_initialization_options())


class _Relay:
    def __init__(self, root: str | None, worker: ThreadPoolExecutor) -> None:
        self.named, self._worker = named_root(root), worker
        # Claude Code does not promise to start its servers in the project.
        self._start = Path(os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()
        self._project: Project | None = None
        self._resident = Resident(worker.submit, is_editor=False)
        with suppress(NoStoreError):
            self._open(())

    def close(self) -> None:
        self._resident.close()

    async def respond(self, call: Call) -> Answer:
        try:
            endpoints = [each for each in live_endpoints(self._root(call.roots)) if each.url]
        except NoStoreError:
            endpoints = []
        for endpoint in endpoints:
            try:
                return await _forward(endpoint, call)
            except Exception as error:  # Whatever became of the editor, the agent gets its answer.
                _log.warning("the editor's process %s did not answer: %r", endpoint.pid, error)
        opener = partial(self._open, call.roots)
        return await asyncio.wrap_future(
            self._worker.submit(answer, opener, call.tool, call.arguments, call.client)
        )

    def _root(self, roots: Sequence[Path]) -> Path:
        """Looked for on every call, so that a new store or work tree needs no restart."""
        return covering_root(self.named, start=working_folder(self._start, roots))

    def _open(self, roots: Sequence[Path]) -> Project:
        root = self._root(roots)
        if self._project is None or self._project.root != root or not self._project.store.is_dir():
            self._project = open_project(root, resident=True)
            self._resident.serve([self._project])
        return self._project


async def _forward(endpoint: Endpoint, call: Call) -> Answer:
    url = f"{endpoint.url}&client={quote(call.client)}"
    headers = {"Authorization": f"Bearer {endpoint.token}"}
    async with (
        # No proxy setting may carry the token off this machine.
        httpx2.AsyncClient(headers=headers, timeout=_ANSWER_SECONDS, trust_env=False) as http,
        asyncio.timeout(_GREETING_SECONDS) as patience,
        mcp.Client(streamable_http_client(url, http_client=http)) as client,
    ):
        patience.reschedule(None)
        result = await client.call_tool(call.tool, dict(call.arguments))
    texts = [each.text for each in result.content if isinstance(each, types.TextContent)]
    return Answer("\n".join(texts), result.is_error)


_TOO_LARGE = (
    f"the request is larger than the limit of {LARGEST_REQUEST // 2**20} MiB; send it in parts"
)
_EDGE_BYTES = 500
# Clients put the id before the parameters or after them, so it can be had without reading those.
_ID = r'"id"\s*:\s*(-?[1-9][0-9]*|0|"[^"\\\x00-\x1f]*")'
_OTHER_KEY = r'"(?:jsonrpc|method)"\s*:\s*"[^"]*"'
_ID_FIRST = re.compile(rf"\s*\{{\s*(?:{_OTHER_KEY}\s*,\s*)*{_ID}")
_ID_LAST = re.compile(rf"{_ID}\s*(?:,\s*{_OTHER_KEY}\s*)*\}}\s*$")


class CheckedLines:
    answer: Callable[[SessionMessage], Awaitable[None]]
    """Takes the refusal of a line that is too long, or that the SDK would leave unanswered."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._read():
            head, tail = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
            if len(line.removesuffix(b"\n")) > LARGEST_REQUEST:
                while not tail.endswith(b"\n") and (more := await self._read()):
                    tail = (tail + more)[-_EDGE_BYTES:]
                await self.answer(_refusal(head, tail, types.INVALID_REQUEST, _TOO_LARGE))
            elif text := line.decode("utf-8-sig", errors="replace").strip():
                if fault := _fault_in(text):
                    await self.answer(_refusal(head, tail, *fault))
                else:
                    yield text

    async def _read(self) -> bytes:
        return await asyncio.to_thread(self._stream.readline, LARGEST_REQUEST + 1)


def _fault_in(line: str) -> tuple[int, str] | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return types.PARSE_ERROR, "the line is not JSON"
    if isinstance(message, dict) and message.keys() & {"method", "result", "error"}:
        return None
    return types.INVALID_REQUEST, "a line must hold one JSON-RPC message"


def _refusal(head: bytes, tail: bytes, code: int, reason: str) -> SessionMessage:
    start, end = head.decode(errors="replace"), tail.decode(errors="replace")
    found = _ID_FIRST.match(start) or _ID_LAST.search(end)
    request_id = json.loads(found[1]) if found else None
    error = types.ErrorData(code=code, message=reason)
    return SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=request_id, error=error))
