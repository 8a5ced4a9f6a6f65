"""A project's instruction files, kept checked while they and the code are edited.

It needs no store, and shares no cache with the memories, so that it can have a thread to itself.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from killick.code import git
from killick.code.buffers import Buffers
from killick.code.disk import Disk
from killick.code.source import Source
from killick.code.text import Span, Text
from killick.code.view import View
from killick.lint import (
    Checker,
    Finding,
    Past,
    Reference,
    instruction_files,
    is_instruction_file,
    references_in,
)
from killick.lint.context.resolver import declared_in
from killick.lint.files import has_own_instructions, home_of
from killick.lint.history.names import new_spelling, place_of, takes_away
from killick.live.gaps import gap_at
from killick.live.half_typed import is_half_typed
from killick.live.shift import Shift, changed_lines
from killick.render.text import one_line

_WORD = re.compile(r"\w+")
_UP_TO_TARGET = re.compile(r"[^\[\]]*\]\(<?(?:mdc:)?")
_Answers = dict[tuple[str, str, int, str], tuple[Reference, Finding | None]]
"""By file, the words of the line, column and meaning: all that stays when lines shift."""


class Spot(NamedTuple):
    """A span, with the version of the file that it refers to."""

    source: Source
    span: Span


@dataclass(frozen=True)
class Notice:
    """A dead reference, underlined in its own file or in the code that it named."""

    spot: Spot
    message: str
    finding: Finding
    reference: Spot
    label: Finding | None = None
    """That of a link whose label names what its target does."""

    @property
    def is_in_code(self) -> bool:
        return self.spot.source is not self.reference.source


class _CachingChecker(Checker):
    def __init__(self, view: View, past: Past, earlier: _Answers) -> None:
        super().__init__(view, past)
        self._earlier = earlier
        self.answers: _Answers = {}

    def judge(self, reference: Reference) -> Finding | None:
        line = self.inquiry.line_of(reference)
        key = reference.file, line, reference.span.start.column, reference.meaning
        self.answers[key] = self._earlier.get(key) or (reference, super().judge(reference))
        finding = self.answers[key][1]
        return finding and replace(finding, reference=reference)


class Instructions:
    def __init__(self, root: Path) -> None:
        self.root, self._disk = root, Disk(root)
        self._disk.is_watched = True
        self._buffers, self._past = Buffers(self._disk), Past(root)
        self._as_opened: dict[str, Source] = {}
        self._last_good: dict[str, Source] = {}
        self._answers: _Answers = {}
        self._notices: list[Notice] | None = None
        self.files: list[str] = []

    # What happened

    def edit(self, path: str, text: Text) -> None:
        if is_instruction_file(path) and path not in (*self.files, *self._as_opened):
            self._disk.forget_listing()  # Until there is one, nobody watches for new files.
        self._buffers.put(path, text)
        self._as_opened.setdefault(path, self._buffers.saved(path) or self._buffers.open[path])
        if self.files or is_instruction_file(path):
            self._notices = None

    def save(self, path: str) -> None:
        self._buffers.mark_saved(path)

    def close(self, path: str) -> None:
        self._buffers.close(path)
        self._as_opened.pop(path, None)
        last, saved = self._last_good.pop(path, None), self._buffers.saved(path)
        if last and last.text.data != (saved and saved.text.data):
            self._answers.clear()
        self._notices = None

    def disk_changed(self, paths: Collection[str], has_listing_changed: bool) -> None:
        """The paths are hints: a renamed folder stands for everything that was in it."""
        before = self._disk.list_files() if self.files else []
        if has_listing_changed:
            self._disk.forget_listing()
        # A build writes many files, all of them ignored.
        listed = {*before, *self._disk.list_files()} if self.files else ()
        hints = tuple(f"{path}/" for path in paths if not self._was_only_saved(path, before))
        is_news = "." in paths or any(map(is_instruction_file, paths))
        if is_news or any(f"{each}/".startswith(hints) for each in listed):
            self._answers.clear()
            self._notices = None

    def head_changed(self) -> None:
        if (past := self._past.refreshed()) is not self._past:
            self._past, self._notices = past, None
            self._answers.clear()
            self._last_good.clear()
            self._disk.forget_listing()
            # What a commit or a checkout took away is no longer the user's edit.
            for path in self._as_opened:
                self._as_opened[path] = self._buffers.saved(path) or self._as_opened[path]

    # What is known

    def view(self) -> View:
        """The files, with each buffer as it last stood while it could be judged."""
        buffers = {}
        for path, now in self._buffers.open.items():
            good = self._settle(path, now)
            if self._buffers.lags(path):
                # It gives way to the disk, but notes are underlined in the text that is shown.
                if is_instruction_file(path) and self._buffers.saved(path):
                    buffers[path] = now
            elif self._buffers.is_unsaved(path) or good is not now or is_instruction_file(path):
                buffers[path] = good
        return View(self._disk, buffers)

    def notices(self) -> list[Notice]:
        if self._notices is None:
            self.files = instruction_files(View(self._disk, self._buffers.unsaved()))
            self._notices = list(self._survey()) if self.files else []
        return self._notices

    def _was_only_saved(self, path: str, listed: list[str]) -> bool:
        """Whether the disk has merely caught up with a buffer whose edits are known."""
        shown = self._buffers.open.get(path)
        saved = self._buffers.saved(path) if shown and path in listed else None
        return bool(shown and saved and shown.text.data == saved.text.data)

    def _settle(self, path: str, now: Source) -> Source:
        good = self._last_good.get(path, self._as_opened[path])
        if good is not now and not is_instruction_file(path):
            if is_half_typed(good, now):
                return good
            self._forget_answers(good.text, now.text)
        self._last_good[path] = now
        return now

    def _forget_answers(self, old: Text, new: Text) -> None:
        """Those about names on the lines that differ."""
        gone, come = changed_lines(old, new)
        words = set(_WORD.findall("\n".join([*map(old.line, gone), *map(new.line, come)])))
        self._answers = {
            key: (reference, finding)
            for key, (reference, finding) in self._answers.items()
            if words.isdisjoint(_WORD.findall(reference.meaning))
        }

    def _survey(self) -> Iterator[Notice]:
        view = self.view()
        checker = _CachingChecker(view, self._past, self._answers)
        edits = list(self._edits(view))
        for notes in filter(None, map(view.source, self.files)):
            dead = [each for each in checker.check(notes.path) if each.level == "dead"]
            for finding, label in _with_labels(notes, dead):
                spot = Spot(notes, finding.reference.span)
                yield Notice(spot, one_line(finding.message), finding, spot, label)
            for reference in references_in(notes) if edits else ():
                if reference.kind != "path" and checker.inquiry.relies_on(reference):
                    yield from self._in_code(checker, Spot(notes, reference.span), reference, edits)
        self._answers = checker.answers

    def _edits(self, view: View) -> Iterator[tuple[Source, Source]]:
        """Open code as it was and is. It counts from opening too, since editors autosave."""
        for path, opened in self._as_opened.items():
            if not is_instruction_file(path) and (now := view.source(path)):
                earlier = filter(None, (self._buffers.saved(path), opened))
                yield from ((old, now) for old in earlier if old.text.data != now.text.data)

    def _in_code(
        self, checker: Checker, home: Spot, reference: Reference, edits: list[tuple[Source, Source]]
    ) -> Iterator[Notice]:
        resolver = checker.inquiry.resolver
        for old, now in edits:
            if (span := place_of(reference, old)) and takes_away(resolver, reference, old, now):
                new = new_spelling(resolver, reference, old, now)
                fate = f"renames to `{new}`" if new else "removes"
                where = f"{reference.file}:{reference.line + 1}"
                message = one_line(f"{where} names `{reference.text}`, which this edit {fate}")
                finding = Finding(reference, "dead", "is gone", new, is_certain=bool(new))
                shown = self._buffers.open[now.path]
                line = Shift(old.text, shown.text).point(span.start).line
                name = next((each.name for each in declared_in(old, reference.parts)), "")
                place = shown.text.line_span(line) if new else gap_at(shown, line, name)
                yield Notice(Spot(shown, place), message, finding, home)
                return


def _with_labels(notes: Source, findings: list[Finding]) -> list[tuple[Finding, Finding | None]]:
    """`[a.md](a.md)` is one dead reference, with two places to mend."""
    pairs: list[tuple[Finding, Finding | None]] = []
    for finding in findings:
        is_target = pairs and _is_label_of(notes.text, pairs[-1][0], finding)
        pairs.append((finding, pairs.pop()[0] if is_target else None))
    return pairs


def _is_label_of(text: Text, label: Finding, target: Finding) -> bool:
    if target.reference.setting != "link" or label.reason != target.reason:
        return False
    start, end = label.reference.span.end, target.reference.span.start
    return _UP_TO_TARGET.fullmatch(text.slice(text.offset(start), text.offset(end))) is not None


def root_of_workspace(folder: Path) -> Path | None:
    """None for a folder outside git that shows no such file, since it may be huge to search."""
    return _repository(folder) or (folder if has_own_instructions(folder) else None)


def root_of_file(file: Path) -> Path | None:
    """None for the user's own notes in their home folder, which speak of no one project."""
    home = Path(home_of(file.as_posix()))
    is_personal = Path.home().resolve() in (home, home.parent) and not (home / ".git").exists()
    return _repository(home) or (None if is_personal else home)


def _repository(folder: Path) -> Path | None:
    top = git.top_level(folder)
    # Some people keep their home folder in git, for its settings.
    return None if top == Path.home().resolve() else top
