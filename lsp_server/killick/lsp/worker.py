"""The one thread that touches projects, and what the event loop has queued for it."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
_log = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="worker")
        self._news: deque[tuple[object, Callable[[], None]]] = deque()

    def tell(self, update: Callable[[], None], about: object = None) -> None:
        """Have `update` run before the next job. Of two in a row about one thing, the last runs."""
        self._news.append((about, update))

    async def run(self, job: Callable[[], Result]) -> Result:
        """Run a job on all that was told so far. Cancelling drops it, unless it has started."""
        return await asyncio.wrap_future(self._thread.submit(self._run, job))

    def _run(self, job: Callable[[], Result]) -> Result:
        while self._news:
            about, update = self._news.popleft()
            if about is None or not self._news or self._news[0][0] != about:
                try:
                    update()
                except Exception:
                    _log.exception("an update failed")
        return job()
