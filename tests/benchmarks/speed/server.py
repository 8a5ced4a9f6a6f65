"""A language server under VS Code's capabilities, and what Linux says that it has used."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.editor import Editor

from .claims import Note
from .measure import KILLICK

_QUIET_SECONDS = 1.2


class Server(Editor):
    patience = 900

    def __init__(self, root: Path, command: list[str] = KILLICK) -> None:
        super().__init__(root, "vscode", command)

    @property
    def cpu_seconds(self) -> float:
        """Of all its threads."""
        fields = self._status("stat").rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def megabytes(self) -> float:
        return int(self._status("statm").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def rest(self) -> None:
        """Wait until it has nothing left to do."""
        before = -1.0
        while (now := self.cpu_seconds) - before > 0.05:
            before = now
            time.sleep(_QUIET_SECONDS)

    def hover_on(self, note: Note) -> tuple[float, object]:
        return self.timed("textDocument/hover", note.path, position=self._name_of(note))

    def actions_on(self, note: Note) -> tuple[float, object]:
        where = dict.fromkeys(("start", "end"), self._name_of(note))
        context = {"diagnostics": [], "triggerKind": 1}
        return self.timed("textDocument/codeAction", note.path, range=where, context=context)

    def timed(self, method: str, path: str, **params: object) -> tuple[float, object]:
        params, started = self.document(path) | params, time.perf_counter()
        result = self.request(method, params)
        return time.perf_counter() - started, result

    def _name_of(self, note: Note) -> dict[str, int]:
        line = self.texts[note.path].split("\n")[note.line]
        return {"line": note.line, "character": line.index(note.name.rpartition(".")[2])}

    def _status(self, name: str) -> str:
        return Path("/proc", str(self.process.pid), name).read_text()


@contextmanager
def started(root: Path, command: list[str] = KILLICK) -> Iterator[Server]:
    server = Server(root, command)
    try:
        yield server
    finally:
        server.quit()
    if "Traceback" in server.log:
        raise SystemExit(server.log)


@contextmanager
def ready(root: Path) -> Iterator[Server]:
    """Its first scan is over, and it serves MCP."""
    with started(root) as server:
        server.request("killick/endpoint", {})
        server.rest()
        yield server
