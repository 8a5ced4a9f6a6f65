"""The current verdict on every active memory, kept up by checking only what a change can touch."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice

from killick.code.source import Source
from killick.code.text import Span, Text
from killick.code.view import Footprint, View
from killick.evidence.history import History
from killick.evidence.judge import expiry
from killick.evidence.verdicts import Evidence, Place, Verdict
from killick.live.project import LiveProject
from killick.live.shift import Shift
from killick.memory.journal import FOLDERS
from killick.memory.record import Memory
from killick.memory.shelf import Problem, Shelf
from killick.trust.conflicts import Conflicts

_FEW = 50


@dataclass(frozen=True)
class _Entry:
    verdict: Verdict
    texts: dict[str, Text]
    """The versions of the files that its spans refer to."""
    is_held: bool = False
    """An earlier verdict, kept because the code cannot be parsed now."""


class Board:
    def __init__(self, project: LiveProject) -> None:
        self.project = project
        self.shelf = Shelf([])
        self._entries: dict[str, _Entry] = {}
        self._footprints: dict[str, Footprint] = {}
        self._by_path: dict[str, set[str]] = defaultdict(set)
        self._seen: dict[str, Source | None] = {}
        self._shifts: dict[str, tuple[Text, Text, Shift]] = {}
        self._view: View | None = None
        self._history: History | None = None
        self._conflicts: Conflicts | None = None
        self._is_shelf_outdated = True
        self.pending: set[str] = set()
        self._changed: set[str] = set()

    # What happened

    def edit(self, path: str, text: Text) -> None:
        was_known = self.project.shown(path) is not None
        self.project.edit(path, text)
        self._touch([path], has_listing_changed=not was_known)

    def save(self, path: str) -> None:
        self.project.save(path)
        self._touch([path], has_listing_changed=False)

    def close(self, path: str) -> None:
        self.project.close(path)
        self._touch([path], has_listing_changed=self.project.shown(path) is None)

    def disk_changed(self, paths: Collection[str], has_listing_changed: bool) -> None:
        """The paths are hints: a renamed folder stands for everything that was in it."""
        if has_listing_changed:
            self.project.forget_listing()
            self._view = None
            paths = {*paths, *self._differing_files()}
            # Whatever was searched for may be in a folder that has just arrived.
            self.pending.update(each for each, seen in self._footprints.items() if seen.needles)
        self._touch(paths, has_listing_changed)

    def store_changed(self) -> None:
        self._is_shelf_outdated = True

    def head_changed(self) -> None:
        self._history = None
        self._changed.update(key for key, each in self._entries.items() if each.verdict.edited)

    # Keeping up

    def work(self, seconds: float) -> None:
        self._refresh_shelf()
        deadline = time.monotonic() + seconds
        while self.pending and time.monotonic() < deadline:
            self._check(self.pending.pop())

    def take_changes(self) -> set[str]:
        """The ids, and paths of unreadable files, that may show differently since the last call."""
        changed, self._changed = self._changed, set()
        return changed

    # What is known

    @property
    def view(self) -> View:
        if self._view is None:
            self._view = self.project.view()
        return self._view

    @property
    def history(self) -> History:
        self._history = self._history or History(self.project.root)
        return self._history

    @property
    def conflicts(self) -> Conflicts:
        self._conflicts = self._conflicts or Conflicts(self.shelf.active())
        return self._conflicts

    def verdict(self, memory_id: str) -> Verdict | None:
        """An active memory's verdict, with its spans in the text that the user sees."""
        self._refresh_shelf()
        if memory_id in self.pending or self._has_expired(memory_id):
            self.pending.discard(memory_id)
            self._check(memory_id)
        entry = self._entries.get(memory_id)
        return self._as_shown(entry) if entry else None

    def verdicts(self) -> list[Verdict]:
        self._refresh_shelf()
        return self._verdicts_of([each.id for each in self.shelf.active()])

    def verdicts_in(self, path: str) -> list[Verdict]:
        """The memories that have evidence, or a warning, in a file."""
        self._refresh_shelf()
        # Until a memory is checked, nothing says that it has moved here. A long scan cannot wait.
        while 0 < len(self.pending) <= _FEW:
            self._check(self.pending.pop())
        searching = {
            each
            for each in self.pending
            if each in self._entries and self._footprints[each].needles
        }
        candidates = self._verdicts_of(self._by_path.get(path, set()) | searching)
        return [verdict for verdict in candidates if path in _paths_shown(verdict)]

    def verdict_of(self, memory: Memory) -> Verdict:
        """The verdict on a memory of any status."""
        return self.verdict(memory.id) or self._as_shown(self._judged(memory))

    def memory_in(self, file: str) -> Memory | None:
        self._refresh_shelf()
        return next((each for each in self.shelf.memories.values() if each.file == file), None)

    def problem_in(self, file: str) -> Problem | None:
        return next((each for each in self.shelf.problems if each.path == file), None)

    def is_held(self, verdict: Verdict) -> bool:
        """Whether the verdict is about an earlier version of code that has syntax errors now."""
        entry = self._entries.get(verdict.id)
        return bool(entry and entry.is_held) or any(
            map(self.project.is_half_typed, _paths_shown(verdict))
        )

    def _verdicts_of(self, ids: Iterable[str]) -> list[Verdict]:
        found = filter(None, map(self.verdict, ids))
        return sorted(found, key=lambda each: (each.memory.age_order, each.id))

    def _touch(self, paths: Iterable[str], has_listing_changed: bool) -> None:
        self._view = None
        searches = {
            key: each for key, each in self._footprints.items() if each.needles or each.has_listed
        }
        for path in paths:
            self._is_shelf_outdated |= path.partition("/")[0] == self.project.store.name
            self.pending |= self._by_path.get(path, set())
            if path.startswith(tuple(f"{self.project.store.name}/{each}" for each in FOLDERS)):
                self.pending.update(self._entries.keys() & path.split("/")[2:3] or self._entries)
            source = self.view.source(path) if searches else None
            for key, footprint in searches.items():
                is_found = source and any(each in source.text.data for each in footprint.needles)
                if is_found or (has_listing_changed and footprint.has_listed):
                    self.pending.add(key)

    def _differing_files(self) -> list[str]:
        now = {path: self.view.source(path) for path in self._seen}
        return [
            path for path, source in now.items() if source is None or source is not self._seen[path]
        ]

    def _refresh_shelf(self) -> None:
        if not self._is_shelf_outdated:
            return
        old, self.shelf = self.shelf, self.project.shelf()
        self._is_shelf_outdated = False
        self._conflicts = None
        self.project.forget_outcomes()
        self._changed.update(each.path for each in (*old.problems, *self.shelf.problems))
        for key in old.memories.keys() | self.shelf.memories.keys():
            memory, before = self.shelf.memories.get(key), old.memories.get(key)
            # A tension comes and goes with the other memory too.
            for changed in (
                filter(None, (memory, before)) if old.memories and memory != before else ()
            ):
                self.pending.update(each.id for each in islice(self.conflicts.kin(changed), _FEW))
            if memory is None or not memory.is_active:
                self._drop(key)
            elif memory is not before or memory.supports:
                self.pending.add(key)
                for anchor in memory.anchors:
                    self._by_path[anchor.partition(":")[2].partition("::")[0]].add(key)

    def _has_expired(self, key: str) -> bool:
        if (entry := self._entries.get(key)) is None or entry.verdict.state == "stale":
            return False
        expires = expiry(entry.verdict.memory, is_proven=entry.verdict.state != "unanchored")
        return expires is not None and expires <= self.project.now()

    def _drop(self, key: str) -> None:
        self.pending.discard(key)
        self._file_under(key, None)
        if self._entries.pop(key, None):
            self._changed.add(key)

    def _check(self, key: str) -> None:
        memory = self.shelf.memories.get(key)
        if memory is None or not memory.is_active:
            return
        with self.view.tracing() as footprint:
            entry = self._judged(memory)
        if (old := self._entries.get(key)) and old.verdict.memory == memory:
            is_unparsed = entry.verdict.reason_code == "unparsed"
            entry = replace(old, is_held=True) if is_unparsed else _with_gaps(entry, old)
        self._entries[key] = replace(entry, verdict=replace(entry.verdict, memory=memory))
        self._file_under(key, footprint)
        self._changed.add(key)

    def _file_under(self, key: str, footprint: Footprint | None) -> None:
        for path in self._footprints.pop(key, Footprint()).paths:
            self._by_path[path].discard(key)
        if footprint:
            self._footprints[key] = footprint
            for path in footprint.paths:
                self._by_path[path].add(key)
                self._seen[path] = self.view.source(path)

    def _judged(self, memory: Memory) -> _Entry:
        verdict = self.project.appraise(
            memory, self.project.judge(self.view, self.shelf), self.conflicts.kin
        )
        sources = filter(None, map(self.view.source, _paths_shown(verdict)))
        return _Entry(verdict, {source.path: source.text for source in sources})

    def _as_shown(self, entry: _Entry) -> Verdict:
        def shifted(path: str | None, span: Span) -> Span:
            if path not in entry.texts or not (entry.is_held or self.project.is_half_typed(path)):
                return span
            source = self.project.shown(path)
            return self._shift(path, entry.texts[path], source.text).span(span) if source else span

        anchors = (
            replace(
                each,
                span=each.span and shifted(each.path, each.span),
                blame=each.blame and Place(each.blame.path, shifted(*each.blame)),
            )
            for each in entry.verdict.anchors
        )
        return replace(entry.verdict, anchors=tuple(anchors))

    def _shift(self, path: str, old: Text, new: Text) -> Shift:
        if self._shifts.get(path, ())[:2] != (old, new):
            self._shifts[path] = old, new, Shift(old, new)
        return self._shifts[path][2]


def _paths_shown(verdict: Verdict) -> set[str]:
    paths = {each.path for each in verdict.anchors if each.path}
    return paths | {each.blame.path for each in verdict.anchors if each.blame}


def _with_gaps(entry: _Entry, old: _Entry) -> _Entry:
    """Put the warning for a vanished declaration where it stood."""

    def with_gap(now: Evidence, before: Evidence) -> Evidence:
        if now.reason_code != "symbol-missing" or not now.blame or not before.blame:
            return now
        path = now.blame.path
        if before.blame.path != path or path not in old.texts:
            return now
        gap = Shift(old.texts[path], entry.texts[path]).gap(before.blame.span)
        return replace(now, blame=Place(path, gap))

    anchors = tuple(map(with_gap, entry.verdict.anchors, old.verdict.anchors))
    return replace(entry, verdict=replace(entry.verdict, anchors=anchors))
