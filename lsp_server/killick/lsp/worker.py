"""The one thread that touches projects, and what the event loop has queued for it."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
_log = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="worker")
        self._news: list[tuple[object, Callable[[], None]]] = []
        self._lock = threading.Lock()

    def tell(self, update: Callable[[], None], about: object = None) -> None:
        """Have `update` run before the next job. Of two in a row about one thing, the last runs."""
        with self._lock:
            # Each may hold a whole text, and no job need run while somebody types.
            if about is not None and self._news and self._news[-1][0] == about:
                self._news.pop()
            self._news.append((about, update))

    async def run(self, job: Callable[[], Result]) -> Result:
        """Run a job on all that was told so far. Cancelling drops it, unless it has started."""
        return await asyncio.wrap_future(self.submit(job))

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        return self._thread.submit(self._run, job)

    def _run(self, job: Callable[[], Result]) -> Result:
        while self._news:
            with self._lock:
                _, update = self._news.pop(0)
            try:
                update()
            except Exception:
                _log.exception("an update failed")
        return job()
