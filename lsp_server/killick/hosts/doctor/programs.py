"""Whether `killick serve` and `killick hook` answer when started as a host starts them."""

import asyncio
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import mcp
from mcp.client.stdio import StdioServerParameters, stdio_client

from killick.base.version import VERSION
from killick.hosts.doctor.findings import Finding, advice, fault, ok

_PATIENCE_SECONDS = 60


def check(root: Path) -> Iterator[Finding]:
    on_path = shutil.which("killick")
    if on_path is None:
        yield advice("command", "killick is not on PATH, where hosts look for it", _path_advice())
    command = [str(Path(on_path).absolute())] if on_path else [sys.executable, "-Pm", "killick"]
    yield _check_hook(command, root)
    yield _check_server(command, root)


def _check_hook(command: list[str], root: Path) -> Finding:
    try:
        result = subprocess.run(
            [*command, "hook", "--dry-run", "How is this project built?"],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return fault("hook", f"`killick hook` does not answer: {error}", _reinstall(command))
    cause = _last_line(result.stderr.decode(errors="replace")) or f"exit {result.returncode}"
    # The hook exits 0 whatever happens, so its own failures show only in its words.
    if result.returncode or "the hook failed" in cause:
        return fault("hook", f"`killick hook` fails: {cause}", _reinstall(command))
    return ok("hook", "`killick hook` answers")


def _check_server(command: list[str], root: Path) -> Finding:
    server = StdioServerParameters(
        command=command[0], args=[*command[1:], "serve"], cwd=root, env=dict(os.environ)
    )
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            return asyncio.run(_shake_hands(server, log))
        except Exception as error:  # Whatever went wrong is the finding.
            log.seek(0)
            cause = _last_line(log.read()) or _describe(error)
            return fault(
                "mcp", f"`killick serve` fails the handshake: {cause}", _reinstall(command)
            )


async def _shake_hands(server: StdioServerParameters, log: TextIO) -> Finding:
    async with asyncio.timeout(_PATIENCE_SECONDS), mcp.Client(stdio_client(server, log)) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        version = client.server_info.version if client.server_info else "of no known version"
        revision = client.protocol_version
    if version != VERSION:
        message = f"hosts start {server.command}, which is {version} and not this {VERSION}"
        return advice("mcp", message, _path_advice())
    return ok("mcp", f"`killick serve` offers {len(tools)} tools on protocol {revision}")


def _describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return f"no answer in {_PATIENCE_SECONDS} s" if isinstance(error, TimeoutError) else str(error)


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2]


def _reinstall(command: list[str]) -> str:
    return f"reinstall the killick that {command[0]} runs"


def _path_advice() -> str:
    return f"put {sysconfig.get_path('scripts')} first on PATH"
