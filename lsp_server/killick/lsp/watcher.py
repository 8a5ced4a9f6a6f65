"""Changes on disk. Not every client watches files, and none watches what the server needs."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

import watchfiles

_NOISE = frozenset(("node_modules", "__pycache__", ".state"))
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
                return self._watch(force_polling)
            except (OSError, RuntimeError) as error:
                _log.warning("cannot watch %s: %s", self._folder, error)
        return None

    def _watch(self, force_polling: bool | None) -> None:
        batches = watchfiles.watch(
            self._folder,
            watch_filter=self._matters,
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
        for index, batch in enumerate(batches):
            paths = {Path(path) for _, path in batch}
            # The first batch shows that watching has begun. Anything may have happened before it.
            if index == 0:
                self._on_change({self._folder, *paths}, True)
            elif batch:
                self._on_change(
                    paths, any(change != watchfiles.Change.modified for change, _ in batch)
                )

    def _matters(self, _change: watchfiles.Change, path: str) -> bool:
        parts = Path(path).parts[len(self._folder.parts) :]
        if ".git" in parts:
            return parts[-1] == "HEAD" or "refs" in parts
        return _NOISE.isdisjoint(parts[:-1])
