"""Changes on disk. Not every client watches files, and none watches what the server needs."""

import logging
import os
import re
import threading
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import watchfiles

_NOISE = frozenset(("node_modules", "__pycache__", ".state"))
_PACKAGE = re.compile(r"/node_modules(/@[^/]+)?(/[^./][^/]*)?$")
_log = logging.getLogger(__name__)

OnChange = Callable[[set[Path], bool], None]
"""Gets the paths, and whether any came or went. It is called on the watcher's own thread."""


class Watcher:
    def __init__(self, folder: Path, is_recursive: bool, on_change: OnChange) -> None:
        self._folder, self._is_recursive, self._on_change = folder, is_recursive, on_change
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        # Polling is the way out when the system has no more watches to give.
        for force_polling in (None, True):
            try:
                while not self._stop.is_set():
                    self._watch(force_polling)
            except (OSError, RuntimeError) as error:
                _log.warning("cannot watch %s: %s", self._folder, error)

    def _watch(self, force_polling: bool | None) -> None:
        """Until it is stopped, or has to begin again."""
        batches = watchfiles.watch(
            self._folder,
            watch_filter=None,
            debounce=1_000,
            step=100,
            stop_event=self._stop,
            rust_timeout=500,
            yield_on_timeout=True,
            force_polling=force_polling,
            poll_delay_ms=1_000,
            recursive=self._is_recursive,
            ignore_permission_denied=True,
        )
        has_lost_a_link = False
        for index, raw in enumerate(batches):
            batch = [(change, path) for change, path in self._unlinked(raw) if self._matters(path)]
            paths = {path for _, path in batch}
            # The first batch shows that watching has begun. Anything may have happened before it.
            if index == 0:
                self._on_change({self._folder, *paths}, True)
            elif batch:
                self._on_change(
                    paths, any(change != watchfiles.Change.modified for change, _ in batch)
                )
            # A folder's watch goes with a link to it. Begin again once the installing is over.
            has_lost_a_link |= any(_is_uninstalled(*each) for each in raw)
            if has_lost_a_link and not raw:
                return

    def _unlinked(
        self, batch: set[tuple[watchfiles.Change, str]]
    ) -> Iterator[tuple[watchfiles.Change, Path]]:
        """Linux reports a folder under one name, which may be that of npm's link to a package."""
        real = cache(os.path.realpath)
        for change, path in batch:
            yield change, Path(path)
            folder, name = os.path.split(path)
            if real(folder) != folder and Path(real(folder)).is_relative_to(self._folder):
                yield change, Path(real(folder), name)

    def _matters(self, path: Path) -> bool:
        parts = path.parts[len(self._folder.parts) :]
        if ".git" in parts:
            return parts[-1] == "HEAD" or "refs" in parts
        return _NOISE.isdisjoint(parts[:-1])


def _is_uninstalled(change: watchfiles.Change, path: str) -> bool:
    """Whether a package has left `node_modules`, which a tool's cache there is not."""
    return change == watchfiles.Change.deleted and bool(_PACKAGE.search(path))
