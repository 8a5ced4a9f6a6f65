"""Which changes to the code are a conversation's own doing, and so which doubts it caused.

The working tree is looked at before a tool runs and after it. What differs is the conversation's,
unless git brought it or somebody else is known to have written it.
"""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from killick.base import deadline, globs
from killick.code import git
from killick.code.disk import is_project_code
from killick.code.git import progress
from killick.code.names import grouped
from killick.code.shell import CommandLine
from killick.code.source import Source
from killick.code.surroundings import Surroundings, way_to
from killick.code.text import Text
from killick.code.view import View
from killick.engine.snapshot import Snapshot
from killick.evidence import privacy
from killick.evidence.history.earlier_text import code_in
from killick.evidence.history.worsening import with_new_faults
from killick.evidence.judge import Judge
from killick.evidence.verdicts import Change, Verdict
from killick.userdata import edit_log
from killick.userdata.edit_log import EditLog, FileEdit, Look

_LATEST = ""
"""Stands for the call in the last look at the whole tree."""
_NO_FILE, _NOT_READ = "", "?"
_MOST_OTHER_FILES = 100
"""Of the changed files on which no memory rests. A new one can break a rule."""


def watched_around(snapshot: Snapshot) -> Surroundings:
    """Of a monorepo's many stores, only those whose memories reach out need look at all of it."""
    way = way_to(snapshot.root)
    return Surroundings(way if way and snapshot.index.reaches_outside() else ())


class Authorship:
    def __init__(self, snapshot: Snapshot, folder: Path) -> None:
        """`folder` is the conversation's own."""
        self._snapshot, self._view, self._root = snapshot, snapshot.view, snapshot.root
        self._log, self._writer = EditLog(folder), folder.name
        self._undone: dict[tuple[str, str], Source] = {}
        """By path and version. The text of an ignored file is kept nowhere else."""

    def before_turn(self) -> None:
        """For hosts that announce no tool, so that what was done meanwhile is not blamed on one."""
        self._log.keep_look(_LATEST, self._look())

    def before_edit(self, call: str, paths: Collection[str]) -> None:
        self._log.keep_look(f"edit {call}", Look("", {path: self._kept(path) for path in paths}))

    def after_edit(self, call: str, paths: Collection[str], undone: Mapping[str, str]) -> None:
        """`undone` has the files' earlier text, where the tool's arguments give that away."""
        look, latest = self._log.look(f"edit {call}"), self._log.look(_LATEST)
        self._log.drop_look(f"edit {call}")
        versions = {path: self._kept(path) for path in paths}
        earlier = {path: Source(path, Text.of(text)) for path, text in undone.items()}
        self._undone |= {(path, each.digest): each for path, each in earlier.items()}
        for path, after in versions.items():
            if look and path in look.files:
                before = look.files[path]
            elif path in earlier:
                before = self._keep(earlier[path])
            else:
                before = _version_in(latest or Look(git.head(self._root) or "", {}), path)
            self._log.add(FileEdit(path, before, after))
            edit_log.claim(self._root, path, after, self._writer)
        if latest:
            self._log.keep_look(_LATEST, replace(latest, files=latest.files | versions))

    def before_command(self, call: str) -> None:
        self._log.keep_look(f"command {call}", self._look())

    def after_command(self, call: str, line: CommandLine) -> list[str]:
        """Returns the files that it changed, whether it names them or not."""
        earlier = self._log.look(f"command {call}") or self._log.look(_LATEST)
        later = self._look()
        self._log.drop_look(f"command {call}")
        self._log.keep_look(_LATEST, later)
        # A new conflict gives away a merge, even one that a script made.
        if earlier is None or line.brings_others_work or {*later.conflicts} - {*earlier.conflicts}:
            return []
        edits = [
            each
            for each in self._between(earlier, later)
            if each.path not in later.conflicts
            and not edit_log.is_anothers(self._root, each.path, each.after, self._writer)
        ]
        for each in edits:
            self._log.add(each)
            # Of two commands that ran side by side, the one that names a file wrote it.
            if posixpath.basename(each.path) in line.text:
                edit_log.claim(self._root, each.path, each.after, self._writer)
        return [each.path for each in edits]

    def paths(self) -> list[str]:
        return list(self._edits)

    def its_doing(self, verdict: Verdict) -> Verdict | None:
        """The verdict, if it caused that. Of the lines that break a rule, only its own are left."""
        if verdict.is_broken:
            earlier = self._judge_before.verdict(verdict.memory)
            caused = with_new_faults(verdict, earlier, attrgetter("reason"))
        else:
            caused = verdict if self._have_made(self._edits, verdict) else None
        caused = caused or (verdict if self._has_taken_back(verdict) else None)
        return caused if caused and caused.reason_code != "unparsed" else None

    def blame(self, verdict: Verdict) -> None:
        self._log.blame(verdict.id, _fault(verdict))

    def acquit(self, verdict: Verdict) -> None:
        if verdict.reason_code != "unparsed":
            self._log.acquit(verdict.id)

    def is_blamed(self, verdict: Verdict) -> bool:
        return self._log.is_blamed(verdict.id, _fault(verdict))

    def _has_taken_back(self, verdict: Verdict) -> bool:
        """An edit and its undoing cancel out, except for a memory that was sealed between them."""
        steps = self._last_steps
        if steps == self._edits or not (verdict.is_broken or self._have_made(steps, verdict)):
            return False
        earlier = self._judge_a_step_ago.verdict(verdict.memory)
        return not (earlier.is_broken or earlier.edited)

    def _have_made(self, edits: Mapping[str, Iterable[FileEdit]], verdict: Verdict) -> bool:
        """Whether one of them left a changed declaration as it is now."""

        def code(change: Change, version: str) -> str:
            source = self._source(change.path, version)
            return code_in(source, change.sort, change.now or change.was) if source else ""

        return any(
            code(change, each.after) == change.code != code(change, each.before)
            for change in verdict.changes
            for each in edits.get(change.path, ())
        )

    @cached_property
    def _around(self) -> Surroundings:
        return watched_around(self._snapshot)

    @cached_property
    def _edits(self) -> dict[str, list[FileEdit]]:
        return grouped(self._log.edits(), lambda edit: edit.path)

    @cached_property
    def _last_steps(self) -> dict[str, list[FileEdit]]:
        return grouped(self._log.last_steps(), lambda edit: edit.path)

    @cached_property
    def _judge_before(self) -> Judge:
        return self._judge_without(self._edits)

    @cached_property
    def _judge_a_step_ago(self) -> Judge:
        return self._judge_without(self._last_steps)

    def _judge_without(self, edits: Mapping[str, list[FileEdit]]) -> Judge:
        """With each file's last edit undone, unless somebody has changed the file since."""
        last = (each[-1] for each in edits.values())
        undone = {
            each.path: self._source(each.path, each.before) or Source(each.path, Text(b""))
            for each in last
            if each.after == self._version(each.path)
        }
        snapshot = self._snapshot
        return Judge(snapshot.view_with(undone), snapshot.memories.find, snapshot.now)

    def _between(self, earlier: Look, later: Look) -> Iterator[FileEdit]:
        paths = [*earlier.files, *later.files]
        if earlier.head == later.head:
            pass
        elif progress.has_only_committed_since(self._root, earlier.head):
            top = self._around.top_from(self._root)
            committed = progress.changed_between(top, earlier.head, later.head)
            paths += filter(is_project_code, map(self._around.from_top, committed))
        else:
            # After a pull or a switch, only what differs from both commits can be its own.
            paths = [
                p
                for p in later.files
                if p not in earlier.files and self._differs(p, f"@{earlier.head}")
            ]
            earlier = Look(later.head, {})
        for path in dict.fromkeys(paths):
            before = _version_in(earlier, path)
            if _NOT_READ not in (before, later.files.get(path)) and self._differs(path, before):
                yield FileEdit(path, before, self._kept(path))

    def _differs(self, path: str, version: str) -> bool:
        if version.startswith("@"):
            version = source.digest if (source := self._source(path, version)) else _NO_FILE
        return version != self._version(path)

    def _look(self) -> Look:
        found = progress.status(self._around.top_from(self._root))
        paths = map(self._around.from_top, found.changed) if found else self._view.paths()
        changed = list(filter(is_project_code, paths))
        watched = self._snapshot.index.reached_files() if changed else set()
        others = [path for path in changed if path not in watched]
        scopes = self._snapshot.index.scopes() if len(others) > _MOST_OTHER_FILES else ()
        others.sort(key=lambda path: not any(globs.matches(each, path) for each in scopes))
        unread = set(others[_MOST_OTHER_FILES:])
        files = {path: _NOT_READ if path in unread else self._kept(path) for path in changed}
        conflicts = list(map(self._around.from_top, found.conflicts if found else ()))
        return Look(found.head if found else "", files, conflicts)

    def _version(self, path: str) -> str:
        return source.digest if (source := self._view.source(path)) else _NO_FILE

    def _kept(self, path: str) -> str:
        """The file's version, whose text can be had from now on."""
        return self._keep(source) if (source := self._view.source(path)) else _NO_FILE

    def _keep(self, source: Source) -> str:
        if source.is_parsable and not self._log.has_text(source.digest):
            with deadline.within(None):
                text = privacy.quotable(self._view, source, str(source.text))
            self._log.keep_text(source.digest, text or "")
        return source.digest

    def _source(self, path: str, version: str) -> Source | None:
        if version == self._version(path):
            return self._view.source(path)
        undone = self._undone.get((path, version))
        return undone or self._view.once(_earlier_source, self._log, path, version)


def _fault(verdict: Verdict) -> str:
    changes = [(each.was, each.now, each.code) for each in verdict.changes]
    return verdict.reason if verdict.is_broken else repr(changes)


def _earlier_source(view: View, log: EditLog, path: str, version: str) -> Source | None:
    raw = git.show(view.root, version[1:], path) if version.startswith("@") else log.text(version)
    return None if raw is None else Source(path, Text.decode(raw))


def _version_in(look: Look, path: str) -> str:
    return look.files.get(path, f"@{look.head}" if look.head else _NO_FILE)
