"""The process: standard streams, signals, and leaving nothing behind."""

import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import BinaryIO

from pygls.io_ import StdoutWriter, run_async

from killick.base.roots import named_root
from killick.code.syntax.trees import TREES
from killick.lsp.server import Server

_CHUNK_BYTES = 2**16
_BYTES_KEPT_PARSED = 2**19
_LARGEST_MESSAGE = 64 * 2**20


class _BoundedReader(asyncio.StreamReader):
    async def readexactly(self, n: int) -> bytes:
        """pygls would keep and decode a message of any size."""
        if n <= _LARGEST_MESSAGE:
            return await super().readexactly(n)
        while n:
            n -= len(await super().readexactly(min(n, _CHUNK_BYTES)))
        logging.warning("passed over a message larger than %d MiB", _LARGEST_MESSAGE // 2**20)
        return b'{"jsonrpc": "2.0", "method": "$/passedOver"}'


def run_language_server(root: str | None) -> int:
    # The protocol gets a copy of standard output, and whatever else prints goes to standard error.
    wire = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.basicConfig(level=logging.WARNING, format="killick: %(name)s: %(message)s")
    # pygls logs every refusal with a traceback, though the client has been told.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # A command is soon over, but this process stays for days, and mostly needs the open files.
    TREES.budget = _BYTES_KEPT_PARSED
    return asyncio.run(_serve(root, wire))


async def _serve(root: str | None, wire: BinaryIO) -> int:
    loop, server = asyncio.get_running_loop(), Server(named_root(root))
    server.protocol.set_writer(StdoutWriter(wire))
    for number in filter(
        None, (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    ):
        signal.signal(
            number, lambda number, _: loop.call_soon_threadsafe(server.stop, 128 + number)
        )
    reader = _BoundedReader(limit=2**20)
    threading.Thread(target=_pump, args=(loop, reader), name="stdin", daemon=True).start()
    listening = asyncio.create_task(
        run_async(
            threading.Event(), reader, server.protocol, error_handler=server.report_server_error
        )
    )
    listening.add_done_callback(lambda _: server.stop(1))
    exit_code = await server.exit_code
    await server.finish()
    return exit_code


def _pump(loop: asyncio.AbstractEventLoop, reader: asyncio.StreamReader) -> None:
    """Only a thread can read standard input on every platform."""
    with suppress(OSError):
        while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
            loop.call_soon_threadsafe(reader.feed_data, chunk)
    loop.call_soon_threadsafe(reader.feed_eof)
