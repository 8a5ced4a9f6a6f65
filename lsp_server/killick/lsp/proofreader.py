"""When instruction files are checked: apart from the memories, and only once typing has paused."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from lsprotocol import types

from killick.lsp.diagnostics import PATIENCE_SECONDS
from killick.lsp.editor import Editor
from killick.lsp.instructions import ByFile, InstructionFiles, concerns
from killick.lsp.worker import Worker

_log = logging.getLogger(__name__)


class Proofreader:
    def __init__(self, editor: Editor, on_result: Callable[[ByFile, list[Path]], None]) -> None:
        """`on_result` gets all diagnostics, and the folders to watch."""
        # Asking git about the past can take seconds, and a stale memory must not wait for that.
        self._worker, self._files = Worker(), InstructionFiles(editor)
        self._on_result = on_result
        self._alarm = asyncio.Event()
        self._last_typed = float("-inf")

    def set_folders(self, folders: list[Path]) -> None:
        self._tell(partial(self._files.set_folders, folders))

    def edited(self, file: Path, content: str, is_typed: bool) -> None:
        self._tell(partial(self._files.edit, file, content), about=file if is_typed else None)
        if is_typed:
            self._last_typed = time.monotonic()

    def saved(self, file: Path) -> None:
        self._tell(partial(self._files.save, file))

    def closed(self, file: Path) -> None:
        self._tell(partial(self._files.close, file))

    def disk_changed(self, files: Collection[Path], has_listing_changed: bool) -> None:
        self._tell(partial(self._files.disk_changed, files, has_listing_changed))

    def redo(self) -> None:
        self._alarm.set()

    async def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        job = partial(self._files.code_actions, params)
        return await self._worker.run(job) if concerns(params) else []

    async def definition(self, params: types.DefinitionParams) -> list[types.Location]:
        job = partial(self._files.definition, params)
        return await self._worker.run(job) if concerns(params) else []

    async def keep_up(self) -> None:
        while await self._alarm.wait():
            while (pause := self._last_typed + PATIENCE_SECONDS - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            self._alarm.clear()
            typed = self._last_typed
            try:
                result = await self._worker.run(self._check)
            except Exception:
                _log.exception("checking instruction files failed")
                continue
            # After more typing its places would be wrong, and another round is due anyway.
            if typed == self._last_typed:
                self._on_result(*result)

    def _tell(self, update: Callable[[], None], about: Path | None = None) -> None:
        self._worker.tell(update, about)
        self.redo()

    def _check(self) -> tuple[ByFile, list[Path]]:
        return self._files.diagnostics(), self._files.roots_to_watch()
