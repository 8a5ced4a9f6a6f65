"""Findings that are kept from one command to the next, while no file that they read changes.

One that took a search of the project, or rests on another memory, is never kept.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path

from killick.code.view import View
from killick.evidence.verdicts import Evidence
from killick.memory.record import Memory
from killick.memory.store import Store
from killick.stamps import Stamp, stamp_of

FINDINGS = "evidence"
Findings = tuple[Evidence, ...]
_ABSENT: Stamp = (0, 0, 0, 0)


class Recollection:
    def __init__(self, store: Store, view: View) -> None:
        """The view must be new, and have no buffers."""
        self._store, self._view = store, view
        self._start = time.time_ns()
        self._stamps: dict[str, Stamp | None] = {}

    def findings(self, memory: Memory, check: Callable[[Memory], Findings]) -> Findings:
        if not (memory.anchors and (digest := self._store.digest_of(memory))):
            return check(memory)
        kept: tuple[Findings, dict[str, Stamp]] | None = self._store.memo.get(
            FINDINGS, memory.file, digest
        )
        if kept and all(self._stamp(path) == stamp for path, stamp in kept[1].items()):
            return kept[0]
        with self._view.tracing() as footprint:
            found = check(memory)
        stamps = {path: self._stamp(path) for path in footprint.paths}
        is_local = not (footprint.needles or footprint.has_listed or memory.supports)
        if is_local and all(self._fits(path, stamp) for path, stamp in stamps.items()):
            self._store.memo.put(FINDINGS, memory.file, digest, (found, stamps))
        return found

    def _fits(self, path: str, stamp: Stamp | None) -> bool:
        """Whether it stands for what was read: a file may come, go or fail in the meantime."""
        obstacle = self._view.obstacle(path)
        if stamp is None or (obstacle or "").startswith("cannot be read"):
            return False
        return (stamp == _ABSENT) == (obstacle is None and self._view.source(path) is None)

    def _stamp(self, path: str) -> Stamp | None:
        if path not in self._stamps:
            self._stamps[path] = _stamp_of(self._view.root, path, self._start)
        return self._stamps[path]


def _stamp_of(root: Path, path: str, read_at: int) -> Stamp | None:
    """None for a name that may be spelled otherwise on disk, and for one behind a link."""
    file = root / path
    try:
        return stamp_of(file.stat(), read_at) if os.path.realpath(file) == str(file) else None
    except (FileNotFoundError, NotADirectoryError):
        return _ABSENT if path.isascii() else None
    except (OSError, ValueError):
        return None
