"""`killick serve`: through the editor's process while there is one, and on its own otherwise."""

import asyncio
import logging
import os
import sys
from typing import Any, cast
from urllib.parse import quote

import httpx2
import mcp
from mcp import types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.stdio import stdio_server

from killick.errors import NoStoreError
from killick.mcp.endpoints import Endpoint, live_endpoints
from killick.mcp.lines import BoundedLines
from killick.mcp.server import Call, build_server
from killick.mcp.tools import Answer, answer
from killick.project import Project
from killick.workspace import named_root

_GREETING_SECONDS = 5
_ANSWER_SECONDS = 300
_log = logging.getLogger(__name__)


def serve_stdio(root: str | None) -> int:
    asyncio.run(_serve(_Relay(root)))
    return 0


async def _serve(relay: "_Relay") -> None:
    server = build_server(relay.respond)
    requests = BoundedLines(sys.stdin.buffer)
    async with stdio_server(cast(Any, requests)) as (reader, writer):
        requests.answer = writer.send
        await server.run(reader, writer, server.create_initialization_options())


class _Relay:
    def __init__(self, root: str | None) -> None:
        self._root = root
        self._project: Project | None = None

    async def respond(self, call: Call) -> Answer:
        try:
            endpoints = live_endpoints(self._open().root)
        except NoStoreError:
            endpoints = []
        for endpoint in endpoints:
            try:
                return await _forward(endpoint, call)
            except Exception as error:  # Whatever became of the editor, the agent gets its answer.
                _log.warning("the editor's process %s did not answer: %r", endpoint.pid, error)
        return await asyncio.to_thread(answer, self._open, call.tool, call.arguments, call.client)

    def _open(self) -> Project:
        """Looked for on every call until it is there, so that a new store needs no restart."""
        if self._project is None or not self._project.store.is_dir():
            # Claude Code does not promise to start its servers in the project.
            start = None if named_root(self._root) else os.environ.get("CLAUDE_PROJECT_DIR")
            self._project = Project(
                Project.find(start).root if start else self._root, resident=True
            )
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
