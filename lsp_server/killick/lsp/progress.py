"""A progress report for scans that take long enough to notice."""

import time
import uuid
from collections.abc import Callable, Coroutine
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

_NOTICEABLE_SECONDS = 0.5
_MANY = 200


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
        self._token = ""
        self._is_shown = False

    def report(self, pending: int) -> None:
        if not pending:
            if self._is_shown:
                self._send(self._token, types.WorkDoneProgressEnd())
            self._total, self._percent, self._token, self._is_shown = 0, 0, "", False
            return
        if not self._total:
            self._started = time.monotonic()
        self._total = max(self._total, pending)
        percent = 100 - 100 * pending // self._total
        is_long = self._total >= _MANY or time.monotonic() > self._started + _NOTICEABLE_SECONDS
        if self._is_shown and percent > self._percent:
            self._percent = percent
            report = types.WorkDoneProgressReport(message=f"{pending} to go", percentage=percent)
            self._send(self._token, report)
        elif self._is_supported and is_long and not self._token:
            self._token = str(uuid.uuid4())
            self._spawn(self._begin(self._token))

    async def _begin(self, token: str) -> None:
        params = types.WorkDoneProgressCreateParams(token=token)
        await self._server.window_work_done_progress_create_async(params)
        self._send(token, types.WorkDoneProgressBegin(title="killick: checking", percentage=0))
        if token == self._token:
            self._is_shown = True
        else:
            self._send(token, types.WorkDoneProgressEnd())

    def _send(self, token: str, value: object) -> None:
        self._server.progress(types.ProgressParams(token=token, value=value))
