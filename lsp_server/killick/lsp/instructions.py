"""Instruction files in the editor's terms. All of this runs on a worker of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from lsprotocol import types

from killick.base.file_uris import file_of
from killick.code.text import Text
from killick.lint import is_instruction_file
from killick.live import instruction_offers
from killick.live.instruction_offers import Fix
from killick.live.instructions import Instructions, Notice, Spot, root_of_file, root_of_workspace
from killick.lsp.editor import Editor
from killick.lsp.uris import path_in

DEAD_REFERENCE = "dead-reference"
ByFile = dict[Path, list[types.Diagnostic]]


class InstructionFiles:
    def __init__(self, editor: Editor) -> None:
        """Of `editor` it uses only what any thread may: positions, spellings and settings."""
        self._editor = editor
        self._folders: list[Path] = []
        self._projects: dict[Path, Instructions] = {}
        self._texts: dict[Path, Text] = {}

    # What happened

    def set_folders(self, folders: list[Path]) -> None:
        self._folders = folders
        roots = list(filter(None, map(root_of_workspace, folders)))
        notes = (file for file in self._texts if is_instruction_file(file.as_posix()))
        strays = (file for file in notes if not any(map(file.is_relative_to, roots)))
        roots += list(filter(None, map(root_of_file, strays)))
        self._projects = {root: self._projects.get(root) or self._open(root) for root in roots}

    def edit(self, file: Path, content: str) -> None:
        is_new, self._texts[file] = file not in self._texts, Text.of(content)
        if is_new:
            self._adopt([file])
        for project, path in self._containing(file):
            project.edit(path, self._texts[file])

    def save(self, file: Path) -> None:
        for project, path in self._containing(file):
            project.save(path)

    def close(self, file: Path) -> None:
        self._texts.pop(file, None)
        for project, path in self._containing(file):
            project.close(path)

    def disk_changed(self, files: Collection[Path], has_listing_changed: bool) -> None:
        self._adopt(files)
        for root, project in self._projects.items():
            paths = {path for file in files if (path := path_in(root, file))}
            # A worktree keeps its HEAD elsewhere, so any change may come with a commit.
            if paths:
                project.head_changed()
            if code := {path for path in paths if ".git" not in path.split("/")}:
                project.disk_changed(code, has_listing_changed)

    # What is known

    def diagnostics(self) -> ByFile:
        found: ByFile = defaultdict(list)
        for root, project in self._projects.items():
            for notice in project.notices():
                file, diagnostic = root / notice.spot.source.path, self._diagnostic(root, notice)
                if diagnostic.severity and self._containing(file)[0][0] is project:
                    found[file].append(diagnostic)
        return found

    def roots_to_watch(self) -> list[Path]:
        return [root for root, project in self._projects.items() if project.files]

    def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        actions = list(self._actions(params))
        return [a for a in actions if not params.context.only or a.kind in params.context.only]

    def definition(self, params: types.DefinitionParams) -> list[types.Location]:
        return [
            self._location(project.root, spot)
            for project, path, text in self._opened(params.text_document.uri)
            for spot in instruction_offers.definitions_at(
                project, path, self._editor.positions.point(text, params.position)
            )
        ]

    def _actions(self, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
        uri, is_asked_for = params.text_document.uri, not _is_automatic(params.context)
        for project, path, text in self._opened(uri):
            span = self._editor.positions.span(text, params.range)
            for fix in instruction_offers.fixes_at(project, path, span):
                yield self._quick_fix(project.root, fix)
            if not (is_asked_for and is_instruction_file(path)):
                continue
            if keepsake := instruction_offers.memory_at(project, path, span.start.line):
                title, claim = keepsake
                argument = {"uri": uri, "range": params.range, "claim": claim, "references": True}
                command = types.Command(title, "killick.remember", arguments=[argument])
                yield types.CodeAction(title, kind=types.CodeActionKind.Refactor, command=command)

    def _quick_fix(self, root: Path, fix: Fix) -> types.CodeAction:
        places = [(self._location(root, spot), new_text) for spot, new_text in fix.edits]
        edits = [types.TextEdit(range=place.range, new_text=new) for place, new in places]
        return types.CodeAction(
            title=fix.title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[self._diagnostic(root, fix.mends)],
            is_preferred=fix.is_preferred or None,
            edit=types.WorkspaceEdit(changes={places[0][0].uri: edits}),
        )

    def _diagnostic(self, root: Path, notice: Notice) -> types.Diagnostic:
        reference = types.DiagnosticRelatedInformation(
            location=self._location(root, notice.reference), message="the reference"
        )
        return types.Diagnostic(
            range=self._location(root, notice.spot).range,
            message=notice.message,
            severity=self._editor.settings.severities["dead"],
            code=DEAD_REFERENCE,
            source="killick",
            related_information=[reference] if notice.is_in_code else None,
        )

    def _location(self, root: Path, spot: Spot) -> types.Location:
        return types.Location(
            uri=self._editor.spellings.uri(root / spot.source.path),
            range=self._editor.positions.range(spot.source.text, spot.span),
        )

    def _opened(self, uri: str) -> list[tuple[Instructions, str, Text]]:
        """The innermost project of an open file, if it has one."""
        if (file := file_of(uri)) is None or file not in self._texts:
            return []
        return [(project, path, self._texts[file]) for project, path in self._containing(file)[:1]]

    def _containing(self, file: Path) -> list[tuple[Instructions, str]]:
        """Innermost first."""
        found = [(p, path) for root, p in self._projects.items() if (path := path_in(root, file))]
        return sorted(found, key=lambda pair: len(pair[1]))

    def _adopt(self, files: Collection[Path]) -> None:
        if any(is_instruction_file(f.as_posix()) and not self._containing(f) for f in files):
            self.set_folders(self._folders)

    def _open(self, root: Path) -> Instructions:
        project = Instructions(root)
        for file, text in self._texts.items():
            if path := path_in(root, file):
                project.edit(path, text)
        return project


def concerns(params: types.CodeActionParams | types.DefinitionParams) -> bool:
    """Whether a request is worth passing on. Others should not wait for a long check."""
    file = file_of(params.text_document.uri)
    shown = params.context.diagnostics if isinstance(params, types.CodeActionParams) else ()
    is_warned = any(each.source == "killick" and each.code == DEAD_REFERENCE for each in shown)
    return is_warned or (file is not None and is_instruction_file(file.as_posix()))


def _is_automatic(context: types.CodeActionContext) -> bool:
    return context.trigger_kind == types.CodeActionTriggerKind.Automatic
