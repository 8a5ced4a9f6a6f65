"""Which method does what."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from killick.base.errors import KillickError
from killick.base.file_uris import file_of
from killick.base.processes import is_running
from killick.base.version import VERSION
from killick.lsp import actions, features
from killick.lsp.commands import COMMANDS, ArgumentError, CommandResult
from killick.lsp.editor import Editor
from killick.lsp.positions import Positions
from killick.lsp.protocol import Protocol
from killick.lsp.session import Result, Session
from killick.lsp.uris import path_in
from killick.render.markup import Plain
from killick.render.text import one_line

_CLIENT_PATIENCE_SECONDS, _CLIENT_POLL_SECONDS = 5, 1
_ANY_FILE = types.FileOperationFilter(scheme="file", pattern=types.FileOperationPattern(glob="**"))
_READS: list[tuple[str, Callable[[Editor, Any], object], object]] = [
    (types.TEXT_DOCUMENT_HOVER, features.hover, None),
    (types.TEXT_DOCUMENT_CODE_LENS, features.code_lenses, None),
    (types.TEXT_DOCUMENT_INLAY_HINT, features.inlay_hints, None),
    (
        types.TEXT_DOCUMENT_COMPLETION,
        features.completion,
        types.CompletionOptions(trigger_characters=[":", "/"]),
    ),
    (types.WORKSPACE_SYMBOL, features.workspace_symbols, None),
    ("killick/memories", features.memories, None),
    ("killick/changes", features.changes, None),
]
_log = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self, root: Path | None) -> None:
        super().__init__("killick", VERSION, protocol_cls=Protocol)
        self._session = session = Session(self)
        self._editor = session.editor
        self._named_root = root
        self._folders: list[Path] = []
        self._hides_errors = self._is_shut_down = False
        self.exit_code: asyncio.Future[int] = asyncio.get_running_loop().create_future()

        handlers: dict[str, Callable[[Any], object]] = {
            types.INITIALIZE: self._initialize,
            types.INITIALIZED: self._initialized,
            types.SHUTDOWN: self._shut_down,
            types.EXIT: lambda _: self.stop(0 if self._is_shut_down else 1),
            types.TEXT_DOCUMENT_DID_OPEN: session.did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: session.did_change,
            types.TEXT_DOCUMENT_DID_SAVE: session.did_save,
            types.TEXT_DOCUMENT_DID_CLOSE: session.did_close,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._did_change_configuration,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._did_change_folders,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
            "killick/endpoint": self._endpoint,
        }
        # pygls sets attributes on a handler, which a bound method does not allow.
        for method, handler in handlers.items():
            self.feature(method)(partial(handler))
        renames = types.FileOperationRegistrationOptions(filters=[_ANY_FILE])
        self.feature(types.WORKSPACE_DID_RENAME_FILES, renames)(partial(self._did_rename))
        kinds = types.CodeActionOptions(code_action_kinds=actions.KINDS)
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(partial(self._code_actions))
        for method, read, options in _READS:
            self.feature(method, options)(partial(self._read, read))
        for name in COMMANDS:
            self.command(name)(self._command_handler(name))

    def stop(self, exit_code: int) -> None:
        if not self.exit_code.done():
            self.exit_code.set_result(exit_code)

    def end_with(self, pid: int) -> None:
        """A child of a dead editor may hold its end of the pipe, and no end of input ever comes."""
        if is_running(pid):
            asyncio.get_running_loop().call_later(_CLIENT_POLL_SECONDS, self.end_with, pid)
        else:
            self.stop(0 if self._is_shut_down else 1)

    async def finish(self) -> None:
        await self._session.close()

    def report_server_error(self, error: Exception, source: object) -> None:
        """To the log only: a client's bad message is nothing to bother its user with."""
        if getattr(error, "code", None) != types.LSPErrorCodes.RequestFailed:
            _log.warning("%s %s", error, getattr(error, "data", None) or "")

    def _initialize(self, params: types.InitializeParams) -> None:
        editor = self._editor
        # The process of an editor outside this container cannot be seen from here.
        if (pid := params.process_id or 0) > 0 and is_running(pid):
            self.end_with(pid)
        # Helix writes a failed command to its log, and shows nothing.
        self._hides_errors = getattr(params.client_info, "name", "") == "helix"
        encoding = self.workspace.position_encoding or "utf-16"
        editor.positions = Positions(getattr(encoding, "value", encoding))
        editor.settings = editor.settings.updated(params.initialization_options)
        formats = self._session.supports("text_document.hover.content_format") or ()
        if types.MarkupKind.Markdown not in formats:
            editor.markup = Plain()
        elif isinstance(params.initialization_options, dict):
            editor.runs_links = params.initialization_options.get("commandLinks") is True
        uris = [folder.uri for folder in params.workspace_folders or ()] or [
            self.workspace.root_uri or ""
        ]
        self._folders = list(filter(None, [self._named_root, *map(editor.spellings.learn, uris)]))

    def _initialized(self, _params: object) -> None:
        session = self._session
        session.set_folders(self._folders)
        session.spawn(session.keep_up())
        session.spawn(session.proofreader.keep_up())
        session.spawn(session.agents.endpoint())
        session.spawn(self._ask_for_settings())

    def _shut_down(self, _params: object) -> None:
        self._is_shut_down = True
        self._session.agents.withdraw()

    def _did_change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = [file_of(folder.uri) for folder in params.event.removed]
        added = filter(
            None, (self._editor.spellings.learn(folder.uri) for folder in params.event.added)
        )
        self._folders = [*(folder for folder in self._folders if folder not in removed), *added]
        self._session.set_folders(self._folders)

    def _did_change_configuration(self, params: types.DidChangeConfigurationParams) -> None:
        if params.settings:
            self._apply_settings(params.settings)
        else:
            self._session.spawn(self._ask_for_settings())

    async def _ask_for_settings(self) -> None:
        if self._session.supports("workspace.configuration"):
            params = types.ConfigurationParams(items=[types.ConfigurationItem(section="killick")])
            with suppress(JsonRpcException):
                for section in await self.workspace_configuration_async(params) or ():
                    self._apply_settings(section)

    def _apply_settings(self, values: object) -> None:
        if (settings := self._editor.settings.updated(values)) != self._editor.settings:
            self._editor.settings = settings
            self._session.tell(self._session.diagnostics.redo)
            self._session.proofreader.redo()
            self._session.refresh_lenses()

    async def _endpoint(self, params: object) -> dict[str, object]:
        file = file_of(str(getattr(params, "uri", "")))
        root = await self._session.worker.run(
            lambda: self._editor.projects.root_for(file) if file else None
        )
        return await self._session.agents.endpoint(root)

    async def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        about_memories = await self._read(actions.code_actions, params)
        return [*await self._session.proofreader.code_actions(params), *about_memories]

    async def _definition(self, params: types.DefinitionParams) -> object:
        in_memory_file = await self._read(features.definition, params)
        return in_memory_file or await self._session.proofreader.definition(params) or None

    async def _read(self, read: Callable[[Editor, Any], Result], params: object) -> Result:
        try:
            return await self._session.worker.run(partial(read, self._editor, params))
        except KillickError as refusal:
            raise _failure(refusal) from None

    async def _did_rename(self, params: types.RenameFilesParams) -> None:
        pairs = [(file_of(each.old_uri), file_of(each.new_uri)) for each in params.files]

        def record() -> CommandResult:
            files = [(old, new) for old, new in pairs if old and new]
            self._editor.projects.disk_changed([file for pair in files for file in pair], True)
            for root, board in self._editor.projects.boards.items():
                paths = ((path_in(root, old), path_in(root, new)) for old, new in files)
                board.project.record_renames([(old, new) for old, new in paths if old and new])
            return CommandResult()

        await self._write(record)

    def _command_handler(self, name: str) -> Callable[..., object]:
        async def handle(*arguments: Any) -> object:
            if len(arguments) > 1 or not all(isinstance(each, dict) for each in arguments):
                raise _failure(ArgumentError(f"{name} takes one object"))
            return await self._write(
                partial(COMMANDS[name], self._editor, next(iter(arguments), {}))
            )

        return handle

    async def _write(self, job: Callable[[], CommandResult]) -> object:
        try:
            outcome, edits = await self._session.change(partial(self._session.write, job))
        except (KillickError, OSError) as refusal:
            if self._hides_errors:
                self._say(str(refusal), types.MessageType.Warning)
            raise _failure(refusal) from None
        if edits and not await self._apply(edits):
            raise _failure(
                KillickError("the memory's file has unsaved edits; save it and try again")
            )
        if outcome.show:
            self._session.spawn(self._show(outcome.show))
        if outcome.message:
            self._say(outcome.message)
        return outcome.result

    async def _apply(self, edits: dict[str, list[types.TextEdit]]) -> bool:
        params = types.ApplyWorkspaceEditParams(types.WorkspaceEdit(changes=edits), "killick")
        with suppress(JsonRpcException):
            if self._session.supports("workspace.apply_edit"):
                return (await self.workspace_apply_edit_async(params)).applied
        return False

    async def _show(self, params: types.ShowDocumentParams) -> None:
        """Helix does this without declaring it, and an older Eglot never answers."""
        with suppress(JsonRpcException, TimeoutError):
            answer = self.window_show_document_async(params)
            if (await asyncio.wait_for(answer, _CLIENT_PATIENCE_SECONDS)).success:
                return
        self._say(f"Open {file_of(params.uri)}")

    def _say(self, message: str, level: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=level, message=_inert(message)))


def _failure(refusal: Exception) -> JsonRpcException:
    is_misuse = isinstance(refusal, ArgumentError)
    code = types.ErrorCodes.InvalidParams if is_misuse else types.LSPErrorCodes.RequestFailed
    return JsonRpcException(_inert(str(refusal)), code.value)


def _inert(message: str) -> str:
    """VS Code turns `[text](command:...)` into a link even in a plain message."""
    return one_line(message).replace("](", "] (")
