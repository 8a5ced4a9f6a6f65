"""The process: standard streams, signals, and leaving nothing behind."""

import asyncio
import logging
import os
import re
import signal
import sys
import threading
from contextlib import suppress
from typing import BinaryIO, cast

from pygls.io_ import StdoutWriter

from killick.base.roots import named_root
from killick.code.syntax.trees import TREES
from killick.lsp.protocol import Protocol
from killick.lsp.server import Server

_CHUNK_BYTES = 2**16
_BYTES_KEPT_PARSED = 2**19
_LARGEST_MESSAGE = 64 * 2**20
_LENGTH = re.compile(rb"content-length:\s*(\d{1,18})\s*", re.IGNORECASE)


def run_language_server(root: str | None, client: int | None = None) -> int:
    """`client` is the id of a process to end with."""
    # The protocol gets a copy of standard output, and whatever else prints goes to standard error.
    wire = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.basicConfig(level=logging.WARNING, format="killick: %(name)s: %(message)s")
    # pygls logs every refusal with a traceback, though the client has been told.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # A command is soon over, but this process stays for days, and mostly needs the open files.
    TREES.budget = _BYTES_KEPT_PARSED
    return asyncio.run(_serve(root, client, wire))


async def _serve(root: str | None, client: int | None, wire: BinaryIO) -> int:
    loop, server = asyncio.get_running_loop(), Server(named_root(root))
    server.protocol.set_writer(StdoutWriter(wire))
    for number in filter(
        None, (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    ):
        signal.signal(
            number, lambda number, _: loop.call_soon_threadsafe(server.stop, 128 + number)
        )
    if client:
        server.end_with(client)
    reader = asyncio.StreamReader(limit=2**20)
    threading.Thread(target=_pump, args=(loop, reader), name="stdin", daemon=True).start()
    listening = asyncio.create_task(_listen(reader, cast(Protocol, server.protocol)))
    listening.add_done_callback(lambda _: server.stop(1))
    exit_code = await server.exit_code
    await server.finish()
    return exit_code


async def _listen(reader: asyncio.StreamReader, protocol: Protocol) -> None:
    length = None
    with suppress(asyncio.IncompleteReadError):
        while header := await reader.readline():
            if found := _LENGTH.fullmatch(header):
                length = int(found[1])
            elif length is not None and not header.strip():
                await _take(reader, length, protocol)
                length = None


async def _take(reader: asyncio.StreamReader, length: int, protocol: Protocol) -> None:
    if length > _LARGEST_MESSAGE:
        while length:
            length -= len(await reader.readexactly(min(length, _CHUNK_BYTES)))
        logging.warning("passed over a message larger than %d MiB", _LARGEST_MESSAGE // 2**20)
        return
    body = await reader.readexactly(length)
    try:
        protocol.receive(body)
    except Exception as error:  # One bad message must not end the session.
        logging.warning("passed over a message: %r", error)


def _pump(loop: asyncio.AbstractEventLoop, reader: asyncio.StreamReader) -> None:
    """Only a thread can read standard input on every platform."""
    with suppress(OSError):
        while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
            loop.call_soon_threadsafe(reader.feed_data, chunk)
    loop.call_soon_threadsafe(reader.feed_eof)
