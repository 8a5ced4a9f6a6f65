"""What `killick hook` is asked. It imports little, since most hooks only pass this on."""

import json
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from killick.base.encoding import decode
from killick.base.errors import NoStoreError
from killick.base.limits import LARGEST_INPUT, refuse_large_input
from killick.base.roots import find_root, roots_around, store_name
from killick.base.worktrees import counterpart

_PATIENCE_SECONDS = 1.5


class HookRequest(NamedTuple):
    """All that the answer depends on, so that any process can give it."""

    event: object
    root: str
    folder: str
    """Where the event's relative paths start."""
    budget: int | None = None
    map_budget: int | None = None
    is_rehearsal: bool = False
    asks: bool = True
    """Whether an agent that stops is asked to settle the doubts that it caused."""
    limit: int | None = None


def request_for(event: object, named_root: str | None = None) -> HookRequest:
    fields = event if isinstance(event, Mapping) else {}
    folder = _folder_of(fields)
    root = _root(named_root, folder or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    # An agent that has stepped into a folder of its project is still served by all its stores.
    home = Path(os.environ.get("CLAUDE_PROJECT_DIR") or root).resolve()
    root = home if not named_root and home in roots_around(root) else root
    start = Path(folder).absolute() if folder else root
    root = root if named_root else _in_the_files_work_tree(root, fields.get("tool_input"))
    return HookRequest(event, str(root), str(start), asks=os.environ.get("KILLICK_ASK") != "0")


def _root(named: str | None, start: str) -> Path:
    try:
        return find_root(named, start)
    except NoStoreError:
        from killick.code.stores import covering_root  # It loads the parsers.

        return covering_root(named, start)


def _in_the_files_work_tree(root: Path, arguments: object) -> Path:
    """An agent may read or edit a file of another worktree without going there."""
    file = arguments.get("file_path") if isinstance(arguments, Mapping) else None
    if not (isinstance(file, str) and file.isprintable() and Path(file).is_absolute()):
        return root
    there = counterpart(root, Path(os.path.realpath(file)))
    return there if there != root and store_name(there) else root


def read_event_input() -> object:
    """The first JSON value on standard input, which a host may leave open. None if it is empty."""
    raw = bytearray()
    # Only a thread can wait for input with a limit on every platform.
    reader = threading.Thread(target=_read_value, args=(raw,), daemon=True)
    reader.start()
    heard = -1
    while reader.is_alive() and heard < len(raw):  # Only silence ends the wait.
        heard = len(raw)
        reader.join(_PATIENCE_SECONDS)
    refuse_large_input(len(raw))
    return _first_value(bytes(raw)) if raw.strip() else None


def _read_value(raw: bytearray) -> None:
    # Without its buffer, whose lock would keep the interpreter from ending.
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer) if sys.stdin else None
    while stream and len(raw) <= LARGEST_INPUT and (chunk := stream.read(2**20)):
        raw += chunk
        if chunk.rstrip(b" \t\r\n\0").endswith(b"}"):
            with suppress(ValueError, RecursionError):
                _first_value(bytes(raw))
                return


def _first_value(raw: bytes) -> object:
    return json.JSONDecoder().raw_decode(decode(raw).lstrip())[0]


def _folder_of(fields: Mapping[str, object]) -> str:
    roots = fields.get("workspace_roots")
    for each in (fields.get("cwd"), *(roots[:1] if isinstance(roots, list) else ())):
        with suppress(UnicodeEncodeError):
            if each and isinstance(each, str) and b"\0" not in os.fsencode(each):
                # Cursor writes `/c:/shop` for `c:/shop`.
                return each.removeprefix("/") if each[2:4] == ":/" else each
    return ""
