"""The current verdict on every active memory, kept up by checking only what a change can touch."""

import time
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from itertools import islice

from killick.code.footprint import Question
from killick.code.names import path_of
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.engine.snapshot import appraised
from killick.evidence.history.earlier_text import History
from killick.evidence.judge import Judge, expiry
from killick.evidence.verdicts import Change, Verdict
from killick.live.doubts import has_changes
from killick.live.entries import Entry, Placer, lines_of, only_reaches, paths_shown, with_gaps
from killick.live.footprints import Footprints
from killick.live.project import LiveProject
from killick.live.untouched import carried_over, is_carriable
from killick.memory.memory_set import MemorySet, Problem
from killick.memory.record import Memory
from killick.memory.store.journal import FOLDERS
from killick.trust.conflicts import Conflicts

_FEW = 50


class Board:
    def __init__(self, project: LiveProject) -> None:
        self.project = project
        self.memory_set = MemorySet([])
        self._entries: dict[str, Entry] = {}
        self._footprints = Footprints()
        self._by_file: dict[str, Memory] = {}
        self._retracted: list[Memory] = []
        self._lines: dict[str, list[tuple[int, int, str]]] = {}
        """By file, the first and last line of all that each memory shows there."""
        self._placer = Placer(project)
        self._view: View | None = None
        self._history: History | None = None
        self._committed: dict[tuple[str, str, str], bool] = {}
        self.conflicts, self._journal = Conflicts(), project.journal()
        self._is_memory_set_outdated = True
        self.pending: set[str] = set()
        self._queue: list[str] = []
        self._unconfirmed: list[Question] = []
        """The shared answers that have not been looked at since the last change."""
        self._changed: set[str] = set()
        self.next_expiry: datetime | None = None
        """No memory expires before this."""

    # What happened

    def edit(self, path: str, text: Text) -> None:
        had_file = self.project.has_file(path)
        self.project.edit(path, text)
        self._touch([path], has_listing_changed=had_file != self.project.has_file(path))

    def save(self, path: str) -> None:
        self.project.save(path)
        self._touch([path], has_listing_changed=False)

    def close(self, path: str) -> None:
        self.project.close(path)
        self._touch([path], has_listing_changed=self.project.shown(path) is None)

    def disk_changed(self, paths: Collection[str], has_listing_changed: bool) -> None:
        has_listing_changed |= any(each.endswith(".gitignore") for each in paths)
        if has_listing_changed:
            self.project.forget_listing()
        self._touch(paths, has_listing_changed)

    def store_changed(self) -> None:
        self._is_memory_set_outdated = True
        self._touch([], has_listing_changed=False)  # The view may hold memory files.

    def head_changed(self) -> None:
        self._history = None
        self._committed.clear()
        self._changed.update(key for key, each in self._entries.items() if each.verdict.edited)
        # A seal of scheme 1 gains its reach when it is committed.
        unsealed = (each.verdict for each in self._entries.values() if not each.verdict.sealed)
        self.pending.update(each.id for each in unsealed if each.memory.inline_seal)

    # Keeping up

    @property
    def is_busy(self) -> bool:
        return bool(self.pending or self._unconfirmed)

    def work(self, seconds: float) -> None:
        """Find the memories whose reach has changed, then check all that are waiting."""
        self._refresh()
        deadline = time.monotonic() + seconds
        while self._unconfirmed and time.monotonic() < deadline:
            self.view.answer(self._unconfirmed.pop())
        self._take_news()
        while self.pending and time.monotonic() < deadline:
            # File by file, since only a few syntax trees are kept.
            self._queue = self._queue or sorted(self.pending, key=self.files_of)
            if (key := self._queue.pop()) in self.pending:
                self._check(key)
        if not self.pending:
            self.pending.clear()  # A set that once held every memory stays that slow to go through.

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

    def is_committed(self, change: Change) -> bool:
        """Many memories may rest on one change."""
        if (key := (change.was, change.now, change.code)) not in self._committed:
            self._committed[key] = self.history.is_committed(self.view, change)
        return self._committed[key]

    def last_seen(self, path: str) -> Source | None:
        """What the user sees of an open file, and any other as the verdicts found it."""
        return self.project.buffer(path) or self.view.source(path)

    def verdict(self, memory_id: str) -> Verdict | None:
        """An active memory's verdict, with its spans in the text that the user sees."""
        self._refresh()
        if memory_id in self.pending:
            self._check(memory_id)
        entry = self._entries.get(memory_id)
        return self._placer.as_shown(entry) if entry else None

    def verdicts(self) -> list[Verdict]:
        self._finish()
        return self._verdicts_of([each.id for each in self.memory_set.active()])

    def verdicts_in(self, path: str) -> list[Verdict]:
        """The memories that have evidence, or a warning, in a file."""
        self.settle(path)
        for key in self._footprints.readers_of(path) & self.pending:
            self._check(key)
        keys = self._entries.keys() & self._footprints.readers_of(path)
        return self._verdicts_of([k for k in keys if path in paths_shown(self._entries[k].verdict)])

    def verdicts_near(self, path: str, first: int, last: int) -> list[Verdict]:
        """Those of them that may show something on these lines."""
        self._refresh()
        if path not in self._lines:
            source = self.project.shown(path)
            self._lines[path] = [lines_of(each, path, source) for each in self.verdicts_in(path)]
        keys = [key for start, end, key in self._lines[path] if start <= last and first <= end]
        self.catch_up(keys)
        return self._verdicts_of(keys)

    def catch_up(self, keys: Iterable[str]) -> None:
        """Look at the reach of these memories now, without waiting for `work` to get there."""
        for question in (each for key in keys for each in self._footprints.questions_of(key)):
            self.view.answer(question)
        self._take_news()

    def settle(self, path: str) -> None:
        """Check the memories whose own evidence is in a file. A changed reach waits for `work`."""
        self._refresh()
        # Any waiting memory may have moved to this file, so all are checked if they are few.
        while 0 < len(self.pending) <= _FEW:
            self._check(self.pending.pop())
        keys = self._footprints.readers_of(path) | (self._footprints.searches.keys() & self.pending)
        for key in keys:
            if key in self.pending and not only_reaches(self._entries.get(key), path):
                self._check(key)

    def moved(self) -> list[Verdict]:
        self._finish()
        keys = [key for key, entry in self._entries.items() if entry.verdict.state == "moved"]
        return self._verdicts_of(keys)

    def in_doubt(self) -> list[Verdict]:
        """The memories that are known so far to have changes. It waits for no check."""
        keys = [key for key, entry in self._entries.items() if entry.verdict.changes]
        return list(filter(has_changes, self._verdicts_of(keys)))

    def retracted(self) -> list[Memory]:
        self._refresh()
        return self._retracted

    def verdict_of(self, memory: Memory) -> Verdict:
        """The verdict on a memory of any status."""
        return self.verdict(memory.id) or self._placer.as_shown(self._judged(memory))

    def memory_in(self, file: str) -> Memory | None:
        self._refresh()
        return self._by_file.get(file)

    def files_of(self, key: str) -> list[str]:
        """Those that a memory's anchors name."""
        memory = self.memory_set.by_id.get(key)
        return [path_of(a.partition(":")[2]) for a in memory.anchors] if memory else []

    def problem_in(self, file: str) -> Problem | None:
        return next((each for each in self.memory_set.problems if each.path == file), None)

    def is_held(self, verdict: Verdict) -> bool:
        """Whether the verdict is about an earlier version of code that has syntax errors now."""
        entry = self._entries.get(verdict.id)
        return bool(entry and entry.is_held) or any(
            map(self.project.is_half_typed, paths_shown(verdict))
        )

    def _finish(self) -> None:
        self._refresh()
        while self.is_busy:
            self.work(seconds=1)

    def _take_news(self) -> None:
        news = self.view.answers.news
        self.pending.update(self._footprints.askers_of(news))
        news.clear()

    def _verdicts_of(self, ids: Iterable[str]) -> list[Verdict]:
        found = filter(None, map(self.verdict, ids))
        return sorted(found, key=lambda each: (each.memory.age_order, each.id))

    def _touch(self, paths: Collection[str], has_listing_changed: bool) -> None:
        earlier, self._view = self._view, None
        self._committed.clear()
        self._lines.clear()
        if has_listing_changed:
            # The paths are hints: a renamed folder stands for everything that was in it.
            paths = {*paths, *(earlier.differing_files(self.view) if earlier else ())}
            # Whatever was searched for may be in a folder that has just arrived.
            self.pending |= self._footprints.listers | self._footprints.searches.keys()
        if earlier:
            self.view.carry_on(earlier, set(paths), has_listing_changed)
            self._unconfirmed = list(self.view.answers.known)
        for path in paths:
            self._is_memory_set_outdated |= path.partition("/")[0] == self.project.store.name
            readers = self._footprints.readers_of(path) - self.pending
            self.pending |= (
                readers - self._carry_over(readers, path, earlier) if earlier else readers
            )
            if path.startswith(tuple(f"{self.project.store.name}/{each}" for each in FOLDERS)):
                self.pending.update(self._entries.keys() & path.split("/")[2:3] or self._entries)
            self.pending.update(self._footprints.seekers_in(path, self.view))

    def _carry_over(self, keys: set[str], path: str, earlier: View) -> set[str]:
        """Those memories whose verdicts hold in an open file's new text without a check."""
        old, new = earlier.buffers.get(path), self.view.buffers.get(path)
        if not (keys and old and new) or old.has_errors or new.has_errors:
            return set()
        texts, kept = {path: new.text}, set()
        is_shifted = path in self.view.half_typed | earlier.half_typed
        for key in keys:
            entry = self._entries.get(key)
            if not (entry and entry.is_local and entry.texts.get(path) is old.text):
                continue
            if verdict := carried_over(entry.verdict, old, new):
                self._entries[key] = Entry(verdict, texts, entry.expires, is_local=True)
                kept.add(key)
                if is_shifted or verdict is not entry.verdict:
                    self._changed.add(key)
        return kept

    def _refresh(self) -> None:
        if self._is_memory_set_outdated:
            self._read_memories()
        if self.next_expiry and self.next_expiry <= (now := self.project.now()):
            self._expire(now)

    def _read_memories(self) -> None:
        old, self.memory_set = self.memory_set, self.project.memory_set()
        self._is_memory_set_outdated = False
        self._lines.clear()
        self._journal = self.project.journal()
        self._changed.update(each.path for each in (*old.problems, *self.memory_set.problems))
        before, now = old.by_id, self.memory_set.by_id
        self._by_file = {each.file: each for each in now.values()}
        self._retracted = [each for each in now.values() if each.status == "retracted"]
        news = [key for key in before | now if before.get(key) is not now.get(key)]
        for key in news:
            self._replace(key, before.get(key), now.get(key))
        # A tension comes and goes with the other memory too.
        for key in (key for key in news if before and before.get(key) != now.get(key)):
            for memory in filter(None, (before.get(key), now.get(key))):
                self.pending.update(
                    each.id for each in islice(self.conflicts.similar_to(memory), _FEW)
                )
        self.pending.update(key for key, each in now.items() if each.supports and each.is_active)

    def _replace(self, key: str, before: Memory | None, memory: Memory | None) -> None:
        if before:
            self.conflicts.update(replace(before, status="archived"))
        if memory is None or not memory.is_active:
            self._drop(key)
            return
        self.conflicts.update(memory)
        self.pending.add(key)
        for path in self.files_of(key):
            self._footprints.expect(key, path)

    def _expire(self, now: datetime) -> None:
        """Those that rest on another memory, or are in tension with one, may change with it."""
        self.next_expiry = None
        self._lines.clear()
        for key, entry in self._entries.items():
            has_expired = entry.expires and entry.expires <= now
            if has_expired or entry.verdict.tensions or entry.verdict.memory.supports:
                self.pending.add(key)
            elif entry.expires:
                self.next_expiry = min(self.next_expiry or entry.expires, entry.expires)

    def _drop(self, key: str) -> None:
        self.pending.discard(key)
        self._footprints.drop(key)
        if self._entries.pop(key, None):
            self._changed.add(key)

    def _check(self, key: str) -> None:
        memory = self.memory_set.by_id.get(key)
        if memory is None or not memory.is_active:
            self.pending.discard(key)
            return
        with self.view.tracing() as footprint:
            entry = self._judged(memory)
        self._take_news()
        self.pending.discard(key)
        old = self._entries.get(key)
        old = old if old and old.verdict.memory == memory else None
        has_expired = old and old.expires and old.expires <= self.project.now()
        is_open = any(map(self.project.buffer, paths_shown(entry.verdict)))
        if old and entry.verdict.reason_code == "unparsed" and is_open and not has_expired:
            entry = old._replace(is_held=True)
        else:
            entry = with_gaps(self.view, entry, old)
        verdict = replace(entry.verdict, memory=memory) if entry.is_held else entry.verdict
        is_local = not entry.is_held and is_carriable(verdict, footprint) and self._is_alone(memory)
        is_proven = verdict.state != "unanchored"
        expires = None if verdict.has_lapsed else expiry(memory, is_proven)
        self._entries[key] = Entry(verdict, entry.texts, expires, entry.is_held, is_local)
        self.next_expiry = min(filter(None, (self.next_expiry, expires)), default=None)
        footprint.paths.update(paths_shown(verdict))
        self._footprints.record(key, footprint)
        self._lines.clear()
        self._changed.add(key)

    def _is_alone(self, memory: Memory) -> bool:
        """Whether no other memory's verdict can bear on it."""
        return all(each.id == memory.id for each in self.conflicts.similar_to(memory))

    def _judged(self, memory: Memory) -> Entry:
        judge = Judge(self.view, self.memory_set.find, self.project.now())
        similar = self.conflicts.similar_to(memory)
        verdict = appraised(
            judge.verdict(memory), judge, self._journal, similar, self.memory_set.by_id.values()
        )
        sources = filter(None, map(self.view.source, paths_shown(verdict)))
        return Entry(verdict, {source.path: source.text for source in sources})
