"""Handing a hook's request to a running process of the same project and build.

The two exchange lines on a loopback port. Before the client sends the event, the server proves that
it knows the endpoint's token, so a stranger who has the port of a dead process learns nothing.
"""

import json
import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from killick.base.digests import digest
from killick.hosts.hook.request import HookRequest
from killick.userdata.build import build_id
from killick.userdata.folders import cache_folder

LOOPBACK = "127.0.0.1"
_GREETING_SECONDS, _ANSWER_SECONDS = 0.3, 10
_MOST_TRIED = 3


class Endpoint(NamedTuple):
    token: str
    pid: int
    port: int = 0
    """For hooks."""
    build: str = ""
    is_editor: bool = False
    url: str = ""
    """An editor's MCP address, once that is up."""


def endpoints_folder(root: Path) -> Path:
    return cache_folder(root) / "endpoints"


def endpoints(root: Path) -> dict[Path, Endpoint]:
    """By their files. Editors come first, since they know of unsaved edits, and then the newest."""
    found = []
    with suppress(OSError):
        for file in endpoints_folder(root).glob("*.json"):
            with suppress(OSError, ValueError, TypeError):
                endpoint = Endpoint(**json.loads(file.read_bytes()))
                found.append((not endpoint.is_editor, -file.stat().st_mtime_ns, file, endpoint))
    return {file: endpoint for *_, file, endpoint in sorted(found)}


def forward(request: HookRequest) -> str | None:
    """What the hook is to print. None if no process has answered."""
    ours = [each for each in endpoints(Path(request.root)).values() if each.build == build_id()]
    for endpoint in ours[:_MOST_TRIED]:
        with suppress(OSError, ValueError, TypeError, OverflowError):
            if isinstance(output := _ask(endpoint, request), str):
                return output
    return None


def proof(token: str, challenge: bytes) -> bytes:
    return digest(challenge + token.encode(), 64).encode() + b"\n"


def _ask(endpoint: Endpoint, request: HookRequest) -> object:
    with socket.socket() as connection, connection.makefile("rb") as lines:
        connection.settimeout(_GREETING_SECONDS)
        connection.connect((LOOPBACK, endpoint.port))
        connection.sendall(challenge := os.urandom(16).hex().encode() + b"\n")
        if lines.readline(100) != proof(endpoint.token, challenge):
            return None
        connection.settimeout(_ANSWER_SECONDS)
        connection.sendall(f"{endpoint.token}\n{json.dumps(request)}\n".encode())
        return json.loads(lines.readline())
