"""The endpoint of a running process: its files in the user's cache, and its answers to hooks."""

import json
import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import filelock

from killick.hosts.hook.handler import Reply, handle
from killick.hosts.hook.request import HookRequest
from killick.project import Project
from killick.resident.client import LOOPBACK, Endpoint, endpoints, endpoints_folder, proof
from killick.userdata.build import build_id

Submit = Callable[[Callable[[], Any]], Future[Any]]
"""Queues a job for the one thread that works on projects."""
_QUEUE_SECONDS, _CLIENT_SECONDS = 0.5, 5
_SLICE_SECONDS, _MOST_SLICES = 3, 200
_LARGEST_REQUEST = 2**29
_log = logging.getLogger(__name__)


class Resident:
    def __init__(self, submit: Submit, is_editor: bool) -> None:
        self._submit, self._is_catching_up = submit, False
        self._socket = socket.create_server((LOOPBACK, 0))
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(32)
        self.endpoint = Endpoint(token, os.getpid(), port, build_id(), is_editor)
        self._projects: dict[str, Project] = {}
        self._locks: dict[Path, filelock.BaseFileLock] = {}
        threading.Thread(target=self._accept, name="hooks", daemon=True).start()

    def serve(
        self, projects: Collection[Project], url_of: Callable[[Path], str] | None = None
    ) -> None:
        """Publish the endpoint for these projects, and for no others."""
        self._projects = {str(each.root): each for each in projects}
        files = {endpoints_folder(p.root) / f"{os.getpid()}.json": p.root for p in projects}
        for project in projects:
            project.warm_up()
        for file in self._locks.keys() - files:
            self._locks.pop(file).release()
            _remove(file)
        for file, root in files.items():
            # With no writable cache, hooks and agents do without this process.
            with suppress(OSError):
                self._publish(file, self.endpoint._replace(url=url_of(root) if url_of else ""))
                live_endpoints(root)

    def close(self) -> None:
        self.serve([])
        self._socket.close()

    def _publish(self, file: Path, endpoint: Endpoint) -> None:
        """A killed process leaves its file behind, so a lock shows that it is alive."""
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file not in self._locks:
            (lock := _lock_of(file)).acquire(timeout=1)
            self._locks[file] = lock
        content = json.dumps(endpoint._asdict())
        if not (file.exists() and file.read_text("utf-8") == content):
            with open(file, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as stream:
                stream.write(content)

    def _accept(self) -> None:
        with suppress(OSError):
            while connection := self._socket.accept()[0]:
                threading.Thread(target=self._talk, args=(connection,), daemon=True).start()

    def _talk(self, connection: socket.socket) -> None:
        token = self.endpoint.token
        connection.settimeout(_CLIENT_SECONDS)
        with (
            suppress(OSError, ValueError, TypeError),
            connection,
            connection.makefile("rb") as lines,
        ):
            connection.sendall(proof(token, lines.readline(100)))
            if secrets.compare_digest(lines.readline(100), f"{token}\n".encode()):
                request = HookRequest(*json.loads(lines.readline(_LARGEST_REQUEST)))
                connection.sendall(f"{json.dumps(self._answer(request))}\n".encode())

    def _answer(self, request: HookRequest) -> str | None:
        """None has the hook do the work itself, as when this process is busy."""
        if (project := self._projects.get(request.root)) is None:
            return None
        job = self._submit(partial(handle, project, request))
        if not wait([job], _QUEUE_SECONDS).done and job.cancel():
            return None
        try:
            reply: Reply = job.result()
        except Exception:
            _log.exception("a hook failed")
            return None
        if not (reply.is_complete or self._is_catching_up):
            self._is_catching_up = True
            threading.Thread(target=self._catch_up, args=(project, request), daemon=True).start()
        return reply.output

    def _catch_up(self, project: Project, request: HookRequest) -> None:
        """Do what there was no time for, in slices, so that the next hook finds it done."""
        rehearsal = partial(handle, project, request._replace(is_rehearsal=True), _SLICE_SECONDS)
        with suppress(Exception):  # The hook that needs it will say what is wrong.
            for _ in range(_MOST_SLICES):
                if (
                    request.root not in self._projects
                    or self._submit(rehearsal).result().is_complete
                ):
                    break
        self._is_catching_up = False


def live_endpoints(root: Path) -> list[Endpoint]:
    """It clears away those of processes that were killed."""
    found = []
    for file, endpoint in endpoints(root).items():
        try:
            with _lock_of(file).acquire(timeout=0):
                _remove(file)
        except filelock.Timeout:
            found.append(endpoint)
        except OSError:
            continue
    return found


def _lock_of(file: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(file.with_suffix(".lock"), thread_local=False)


def _remove(file: Path) -> None:
    for each in (file, file.with_suffix(".lock")):
        with suppress(OSError):
            each.unlink()
