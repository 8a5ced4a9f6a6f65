"""How `killick serve` finds the editor's process: a file per project, in the user's cache."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import filelock

from killick.userdata.folders import cache_folder


class Endpoint(NamedTuple):
    url: str
    token: str
    pid: int


class Announcement:
    """An endpoint's file. A killed process leaves it behind, so a lock shows that it is alive."""

    def __init__(self, root: Path, endpoint: Endpoint) -> None:
        self._file = _folder(root) / f"{endpoint.pid}.json"
        self._lock = _lock_of(self._file)
        # With no writable cache, agents that use `killick serve` are answered from disk alone.
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(timeout=1)
            descriptor = os.open(self._file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
            with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
                json.dump(endpoint._asdict(), stream)

    def withdraw(self) -> None:
        self._lock.release()
        _remove(self._file)


def live_endpoints(root: Path) -> list[Endpoint]:
    """Those of the editors that have the project open, newest first."""
    found, files = [], []
    with suppress(OSError):
        files = list(_folder(root).glob("*.json"))
    for file in files:
        with suppress(OSError, ValueError, TypeError):
            if _is_held(file):
                found.append((file.stat().st_mtime_ns, Endpoint(**json.loads(file.read_bytes()))))
            else:
                _remove(file)
    return [endpoint for _, endpoint in sorted(found, reverse=True)]


def _is_held(file: Path) -> bool:
    try:
        with _lock_of(file).acquire(timeout=0):
            return False
    except filelock.Timeout:
        return True


def _lock_of(file: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(file.with_suffix(".lock"), thread_local=False)


def _remove(file: Path) -> None:
    for each in (file, file.with_suffix(".lock")):
        with suppress(OSError):
            each.unlink()


def _folder(root: Path) -> Path:
    return cache_folder(root) / "endpoints"
