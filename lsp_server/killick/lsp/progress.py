"""A progress report for scans that take long enough to notice."""

import time
import uuid
from collections.abc import Callable, Coroutine
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

_NOTICEABLE_SECONDS = 0.5


class Progress:
    def __init__(
        self,
        server: LanguageServer,
        is_supported: bool,
        spawn: Callable[[Coroutine[Any, Any, object]], None],
    ) -> None:
        self._server, self._is_supported, self._spawn = server, is_supported, spawn
        self._started = 0.0
        self._total = self._percent = 0
        self._token: str | None = None
        self._is_shown = False

    def report(self, pending: int) -> None:
        if not pending:
            if self._is_shown:
                self._send(types.WorkDoneProgressEnd())
            self._total, self._percent, self._token, self._is_shown = 0, 0, None, False
            return
        if not self._total:
            self._started = time.monotonic()
        self._total = max(self._total, pending)
        percent = 100 - 100 * pending // self._total
        if self._is_shown and percent > self._percent:
            self._percent = percent
            self._send(types.WorkDoneProgressReport(message=f"{pending} to go", percentage=percent))
        elif (
            self._is_supported
            and not self._token
            and time.monotonic() > self._started + _NOTICEABLE_SECONDS
        ):
            self._token = str(uuid.uuid4())
            self._spawn(self._begin(self._token))

    async def _begin(self, token: str) -> None:
        await self._server.window_work_done_progress_create_async(
            types.WorkDoneProgressCreateParams(token=token)
        )
        if token == self._token:
            self._is_shown = True
            self._send(
                types.WorkDoneProgressBegin(title="killick: checking memories", percentage=0)
            )

    def _send(self, value: object) -> None:
        self._server.progress(types.ProgressParams(token=self._token or "", value=value))
