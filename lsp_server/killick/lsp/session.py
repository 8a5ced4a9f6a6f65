"""One client's session: its notifications come in, the boards keep up, and diagnostics go out."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from killick.code.text import Text
from killick.evidence.verdicts import Verdict
from killick.live import drafts
from killick.lsp.actions import draft_diagnostics
from killick.lsp.agents import Agents
from killick.lsp.diagnostics import Diagnostics
from killick.lsp.document import Document
from killick.lsp.editor import Editor
from killick.lsp.instructions import ByFile
from killick.lsp.progress import Progress
from killick.lsp.projects import Projects
from killick.lsp.proofreader import Proofreader
from killick.lsp.worker import Worker
from killick.memory.memory_set import Problem

Result = TypeVar("Result")
DEBOUNCE_SECONDS = 0.1
_SLICE_SECONDS = 0.02
_LONGEST_NAP_SECONDS = 60
"""A timer stands still while the computer sleeps, and memories age all the same."""
_log = logging.getLogger(__name__)


class _Round(NamedTuple):
    publications: list[types.PublishDiagnosticsParams]
    has_news: bool
    pending: int
    is_busy: bool
    next_due: float | None


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self.server, self.worker = server, Worker()
        self._loop = asyncio.get_running_loop()
        self.editor = Editor(Projects(self._on_disk_change, self._on_roots))
        self.agents = Agents(self.editor.projects, self.change, self.worker.submit)
        self.diagnostics = Diagnostics(self.editor)
        self.proofreader = Proofreader(self.editor, self._on_proofread)
        self._documents: dict[str, tuple[Path, Document]] = {}
        self._focus: set[Path] = set()
        self._shown: dict[Path, dict[str, Verdict | Problem]] = {}
        self._tasks: set[asyncio.Task[object]] = set()
        self._alarm = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None

    def supports(self, capability: str) -> Any:
        """One of the client's capabilities, by its dotted name."""
        part: Any = self.server.client_capabilities
        for name in capability.split("."):
            part = getattr(part, name, None)
        return part

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._reap)

    def tell(self, update: Callable[[], None], about: object = None, delay: float = 0) -> None:
        """Pass news to the worker, and publish its effects after `delay` seconds of quiet."""
        self.worker.tell(update, about)
        self._wake(delay)

    async def change(self, job: Callable[[], Result]) -> Result:
        """Run a job that may write, and publish its effects."""
        try:
            return await self.worker.run(job)
        finally:
            self._wake()

    def set_folders(self, folders: list[Path]) -> None:
        self.tell(partial(self.editor.projects.set_folders, folders))
        self.proofreader.set_folders(folders)

    def did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if file := self.editor.spellings.learn(item.uri):
            self._documents[item.uri] = file, Document(item.text, self.editor.positions)
            self.tell(partial(self._take_text, file, item.text, typed_at=None))
            self.proofreader.edited(file, item.text, is_typed=False)

    def did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if opened := self._documents.get(params.text_document.uri):
            file, document = opened
            for change in params.content_changes:
                document.apply(change)
            content = str(document)
            self.tell(
                partial(self._take_text, file, content, time.monotonic()), file, DEBOUNCE_SECONDS
            )
            self.proofreader.edited(file, content, is_typed=True)

    def did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        if opened := self._documents.get(params.text_document.uri):
            self.tell(partial(self.editor.projects.save, opened[0]))
            self.proofreader.saved(opened[0])

    def did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        closed = self._documents.pop(params.text_document.uri, None)
        if closed and all(file != closed[0] for file, _ in self._documents.values()):
            self.tell(partial(self._forget, closed[0]))
            self.proofreader.closed(closed[0])

    async def keep_up(self) -> None:
        progress = Progress(self.server, self.supports("window.work_done_progress"), self.spawn)
        reminder: asyncio.TimerHandle | None = None
        while True:
            await self._alarm.wait()
            self._alarm.clear()
            try:
                result = await self.worker.run(self._work)
            except Exception:
                _log.exception("checking failed")
                continue
            self._publish(result)
            progress.report(result.pending)
            if result.is_busy:
                self._alarm.set()
                continue
            if reminder:
                reminder.cancel()
            if result.next_due is not None:
                delay = result.next_due - time.monotonic() + 0.01
                reminder = self._loop.call_later(delay, self._alarm.set)

    async def close(self) -> None:
        """Lets a write that is under way finish."""
        await self.agents.close()
        for task in self._tasks:
            task.cancel()
        await self.worker.run(self.editor.projects.stop_watching)

    def write(self, job: Callable[[], Result]) -> tuple[Result, dict[str, list[types.TextEdit]]]:
        """Run a command, on the worker. A memory with unsaved edits is changed in its buffer."""
        editor, edits = self.editor, {}
        try:
            result = job()
        finally:
            self._focus.update(filter(drafts.is_draft, editor.projects.texts))
            for root, board in editor.projects.boards.items():
                board.store_changed()
                for path, content in board.project.take_buffer_edits().items():
                    old = editor.text_of(root / path)
                    whole = editor.positions.range(old, old.span(0, len(old.data)))
                    edits[editor.uri(board, path)] = [types.TextEdit(range=whole, new_text=content)]
        return result, edits

    def _take_text(self, file: Path, content: str, typed_at: float | None) -> None:
        projects, text = self.editor.projects, Text.of(content)
        if typed_at is None:
            self.diagnostics.opened(file)
        elif file in projects.texts:
            self.diagnostics.typed(file, projects.texts[file], text, typed_at)
        projects.edit(file, text)
        self._focus.add(file)

    def _forget(self, file: Path) -> None:
        self.editor.projects.close(file)
        self.diagnostics.closed(file)
        self._focus.add(file)

    def _work(self) -> _Round:
        """One slice of checking: all that the user's last edits touched, then some of the rest."""
        projects = self.editor.projects
        focus, self._focus = self._focus, set()
        for board, path in (pair for file in focus for pair in projects.reaching(file)):
            board.settle(path)
        for board in projects.boards.values():
            board.work(_SLICE_SECONDS)
        pending = sum(len(board.pending) for board in projects.boards.values())
        is_busy = any(board.is_busy for board in projects.boards.values())
        # A checkout is one update, however many slices it takes.
        if is_busy and not focus:
            return _Round([], False, pending, is_busy, None)
        changed = {(root, key) for root, b in projects.boards.items() for key in b.take_changes()}
        publications = self.diagnostics.update(changed)
        for file in filter(drafts.is_draft, focus):
            uri, found = self.editor.spellings.uri(file), draft_diagnostics(self.editor, file)
            publications.append(types.PublishDiagnosticsParams(uri=uri, diagnostics=found))
        return _Round(publications, self._has_news(changed), pending, is_busy, self._next_due())

    def _next_due(self) -> float | None:
        """When something will change by itself: a warning is let through, or a memory expires."""
        times = [self.diagnostics.next_due]
        for board in self.editor.projects.boards.values():
            if board.next_expiry:
                left = (board.next_expiry - board.project.now()).total_seconds()
                times.append(time.monotonic() + min(left, _LONGEST_NAP_SECONDS))
        return min((each for each in times if each is not None), default=None)

    def _has_news(self, changed: set[tuple[Path, str]]) -> bool:
        """Whether a list of memories would look different."""
        boards = self.editor.projects.boards
        closed = [self._shown.pop(root) for root in self._shown.keys() - boards]
        has_news = any(closed)
        for root, key in changed:
            shown = self._shown.setdefault(root, {})
            before = shown.pop(key, None)
            if now := boards[root].verdict(key) or boards[root].problem_in(key):
                shown[key] = now
            has_news |= before != shown.get(key)
        return has_news

    def _publish(self, result: _Round) -> None:
        for params in result.publications:
            self.server.text_document_publish_diagnostics(params)
        if result.has_news:
            self.server.protocol.notify("killick/didChangeMemories", {})
            self.refresh_lenses()

    def refresh_lenses(self) -> None:
        if self.supports("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.server.workspace_inlay_hint_refresh(None)

    def _wake(self, delay: float = 0) -> None:
        if not delay:
            return self._alarm.set()
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(delay, self._alarm.set)
        return None

    def _on_disk_change(self, files: set[Path], has_listing_changed: bool) -> None:
        update = partial(self.editor.projects.disk_changed, files, has_listing_changed)
        self._loop.call_soon_threadsafe(self.tell, update)
        self._loop.call_soon_threadsafe(self.proofreader.disk_changed, files, has_listing_changed)

    def _on_proofread(self, found: ByFile, roots: list[Path]) -> None:
        self.tell(partial(self.editor.projects.also_watch, roots))
        self.tell(partial(self.diagnostics.set_dead_references, found))

    def _on_roots(self, _roots: list[Path]) -> None:
        self._loop.call_soon_threadsafe(self.agents.announce)

    def _reap(self, task: "asyncio.Task[object]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            _log.error("a background task failed", exc_info=task.exception())
