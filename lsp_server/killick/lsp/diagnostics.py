"""Marks as diagnostics: only what changed, and no new warning under the user's fingers."""

import copy
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from killick.code.text import Text
from killick.live.board import Board
from killick.live.marks import Mark, marks_for, shared_message
from killick.live.shift import Shift, changed_lines
from killick.lsp.editor import Editor
from killick.lsp.uris import file_in

PATIENCE_SECONDS = 1.0

_Key = tuple[Path, str]
"""A project's root, and a memory's id or an unreadable file's path."""


class _Typing(NamedTuple):
    lines: range
    until: float


class _Drawn(NamedTuple):
    mark: Mark
    diagnostic: types.Diagnostic


class Diagnostics:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._marks: dict[_Key, list[Mark]] = {}
        self._by_file: dict[Path, dict[_Key, list[_Drawn]]] = defaultdict(dict)
        self._dead_references: dict[Path, list[types.Diagnostic]] = {}
        self._published: dict[Path, tuple[str, list[types.Diagnostic] | None]] = {}
        """None where the editor may or may not still have them."""
        self._typing: dict[Path, _Typing] = {}
        self._waiting: set[_Key] = set()
        self._touched: set[Path] = set()

    def typed(self, file: Path, old: Text, new: Text, when: float) -> None:
        shift, positions = Shift(old, new), self._editor.positions
        self._typing[file] = _Typing(changed_lines(old, new)[1], when + PATIENCE_SECONDS)

        def moved(diagnostic: types.Diagnostic) -> types.Diagnostic:
            found = copy.copy(diagnostic)
            found.range = positions.range(new, shift.span(positions.span(old, diagnostic.range)))
            return found

        # These and the hints are renewed later, and may be sent again with a warning before that.
        self._dead_references[file] = list(map(moved, self._dead_references.get(file, ())))
        for group in self._by_file.get(file, {}).values():
            group[:] = (_Drawn(m, moved(d) if m.level == "edited" else d) for m, d in group)

    def set_dead_references(self, found: dict[Path, list[types.Diagnostic]]) -> None:
        self._touched.update(self._dead_references, found)
        self._dead_references = found

    def opened(self, file: Path) -> None:
        """Some editors forget a file's diagnostics when it is closed."""
        if file in self._published:
            self._published[file] = self._published[file][0], None
        self._touched.add(file)

    def closed(self, file: Path) -> None:
        self._touched.add(file)

    def redo(self) -> None:
        self._waiting.update(self._marks)

    @property
    def next_due(self) -> float | None:
        """When a warning that is being held back may be shown."""
        return (
            max((each.until for each in self._typing.values()), default=0)
            if self._waiting
            else None
        )

    def of(self, file: Path) -> list[types.Diagnostic]:
        by_cause: dict[object, list[_Drawn]] = defaultdict(list)
        is_open = file in self._editor.projects.texts
        for group in self._by_file.get(file, {}).values():
            for each in (each for each in group if is_open or not each.mark.is_echo):
                mark = each.mark
                # Not by its path, which each store that reaches the file spells in its own way.
                cause = str(each.diagnostic.range), mark.cause, mark.is_echo
                by_cause[cause if mark.cause else id(each)].append(each)
        found = list(map(_as_one, by_cause.values()))
        found += self._dead_references.get(file, ())
        return sorted(found, key=lambda each: (each.range.start.line, each.message))

    def update(self, changed: set[_Key]) -> list[types.PublishDiagnosticsParams]:
        boards = self._editor.projects.boards
        keys, self._waiting = changed | self._waiting, set()
        keys |= {key for key in self._marks if key[0] not in boards}
        # File by file, since a mark may need the file's last commit, and few of those are kept.
        for key in sorted(
            keys, key=lambda k: boards[k[0]].files_of(k[1]) if k[0] in boards else []
        ):
            board = boards.get(key[0])
            marks = marks_for(board, key[1]) if board else []
            if self._is_premature(key, marks):
                self._waiting.add(key)
                marks = []
            self._replace(key, board, marks)
        touched, self._touched = self._touched, set()
        return [params for file in sorted(touched) for params in self._publications(file)]

    def _is_premature(self, key: _Key, marks: list[Mark]) -> bool:
        shown = {mark.level for mark in self._marks.get(key, ())}
        for mark in marks:
            typing = self._typing.get(file_in(key[0], mark.place.path))
            if mark.level in (*shown, "edited") or not typing or typing.until <= time.monotonic():
                continue
            # A line that was deleted has no place, and an error in YAML no reliable one.
            is_unplaced = mark.level == "problem" or mark.code == "symbol-missing"
            if is_unplaced or mark.place.span.touches_lines(
                typing.lines.start, typing.lines.stop - 1
            ):
                return True
        return False

    def _replace(self, key: _Key, board: Board | None, marks: list[Mark]) -> None:
        for mark in self._marks.pop(key, ()):
            self._touched.add(file := file_in(key[0], mark.place.path))
            self._by_file[file].pop(key, None)
        for mark in marks if board else ():
            self._marks[key] = marks
            if board and (diagnostic := self._diagnostic(board, mark)):
                self._touched.add(file := file_in(key[0], mark.place.path))
                self._by_file[file].setdefault(key, []).append(_Drawn(mark, diagnostic))

    def _diagnostic(self, board: Board, mark: Mark) -> types.Diagnostic | None:
        editor = self._editor
        if (severity := editor.settings.severities[mark.level]) is None:
            return None
        related = [
            types.DiagnosticRelatedInformation(
                location=editor.location(board, place), message=label
            )
            for place, label in mark.related
        ]
        return types.Diagnostic(
            range=editor.location(board, mark.place).range,
            message=mark.message,
            severity=types.DiagnosticSeverity.Hint if mark.is_echo else severity,
            code=mark.code,
            source="killick",
            related_information=related or None,
            data={"id": mark.memory_id},
        )

    def _publications(self, file: Path) -> list[types.PublishDiagnosticsParams]:
        uri, diagnostics = self._editor.spellings.uri(file), self.of(file)
        old_uri, old = self._published.pop(file, (uri, []))
        if diagnostics:
            self._published[file] = uri, diagnostics
        elif not self._by_file.get(file):
            self._by_file.pop(file, None)
        updates = {} if (old_uri, old) == (uri, diagnostics) else {old_uri: [], uri: diagnostics}
        return [
            types.PublishDiagnosticsParams(uri=key, diagnostics=value)
            for key, value in updates.items()
        ]


def _as_one(group: list[_Drawn]) -> types.Diagnostic:
    if len(group) == 1:
        return group[0].diagnostic
    ids = sorted(each.mark.memory_id or "" for each in group)
    shared = copy.copy(group[0].diagnostic)
    shared.message = shared_message([each.mark for each in group])
    shared.related_information, shared.data = None, {"id": ids[0], "ids": ids}
    return shared
