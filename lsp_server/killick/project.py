"""The one door to the core, and the public Python API."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Self

from killick import activity
from killick.code.view import View
from killick.errors import KillickError, NoStoreError
from killick.evidence.history import History
from killick.evidence.judge import Judge, worse_of
from killick.evidence.progress import Progress, tracked
from killick.evidence.sealing import surviving_anchors
from killick.evidence.sturdiness import FragileAnchor, fragile_anchors
from killick.evidence.verdicts import Verdict
from killick.evidence.warnings import warnings_for
from killick.memory import times
from killick.memory.note import Note
from killick.memory.record import DEFAULT_CONFIDENCE, Memory
from killick.memory.shelf import Shelf
from killick.memory.store import Store
from killick.recall.library import Scores
from killick.recall.selection import Wishes, select
from killick.recall.sessions import Session
from killick.render import reports
from killick.results import Recall, Report, Stats, Sweep
from killick.revision import Revision
from killick.workspace import Clock, Workspace, find_store, named_root

if TYPE_CHECKING:
    from killick.evidence.baseline import Baseline
    from killick.recall.codemap import CodeMap

PathLike = str | os.PathLike[str]
_SOURCE = "python"
_MOST_DAYS = 36_500
_BY_AGE = attrgetter("age_order")


class Project:
    """A project's memories, checked against its files on every call.

    An `id` may be any unique prefix of four or more characters. Whatever is refused raises a
    `KillickError`. One instance may be shared between threads.
    """

    def __init__(
        self, root: PathLike | None = None, *, clock: Clock = times.now, resident: bool = False
    ) -> None:
        """Open the store in `root`, else in `$KILLICK_DIR`, else the nearest one upward.

        A `resident` project is kept long enough to be worth loading the semantic model for.
        """
        self._workspace = Workspace(find_store(root), clock, resident)

    @classmethod
    def init(cls, root: PathLike | None = None, *, clock: Clock = times.now) -> Self:
        """Open the store in `root` or the current folder, making it if there is none."""
        return cls(Store.create(named_root(root) or Path.cwd().resolve()).root, clock=clock)

    @classmethod
    def find(cls, start: PathLike, *, clock: Clock = times.now) -> Self:
        """Open the project that a file or folder belongs to."""
        if (store := Store.above(Path(start).resolve())) is None:
            raise NoStoreError(f"there is no memory store in {start} or above it")
        return cls(store.root, clock=clock)

    @property
    def root(self) -> Path:
        return self._workspace.store.root

    @property
    def store(self) -> Path:
        """The `.killick` or `.aletheia` folder."""
        return self.root / self._workspace.store.name

    def remember(
        self,
        claim: str,
        *,
        anchors: Sequence[str] = (),
        body: str = "",
        tags: Sequence[str] = (),
        ttl: str = "",
        confidence: float = DEFAULT_CONFIDENCE,
        supersedes: Sequence[str] = (),
        source: str = _SOURCE,
        force: bool = False,
        personal: bool = False,
    ) -> Verdict:
        """Save a claim. Its anchors must hold, and without `force` it must conflict with none.

        A `personal` one is the user's own, in every project, and never enters a repository.
        """
        note = Note(claim, anchors, body, tags, ttl, confidence, supersedes, source, force)
        store = self._workspace.personal if personal else None
        return self._revise(lambda revision: revision.remember(note), store)

    def remember_many(
        self,
        notes: Iterable[object],
        *,
        source: str = _SOURCE,
        force: bool = False,
        personal: bool = False,
    ) -> list[Verdict | KillickError]:
        """Save each note on its own: a mapping with `claim` and any of `remember`'s keywords.

        The answer has a verdict or a refusal for each, in order.
        """
        outcomes: list[Verdict | KillickError] = []
        with self._revision(self._workspace.personal if personal else None) as revision:
            check = self._checker(revision.judge)
            for value in notes:
                try:
                    memory = revision.remember(Note.from_json(value, source, force))
                    outcomes.append(_explained(revision.judge, check(memory)))
                except KillickError as refusal:
                    outcomes.append(refusal)
        return outcomes

    def recall(
        self,
        query: str = "",
        *,
        tag: str | None = None,
        limit: int | None = None,
        budget: int | None = None,
        full: bool = False,
        stale: bool = False,
        session: str | None = None,
    ) -> Recall:
        """The memories that bear on `query`, or the newest. Stale ones only if `stale` asks."""
        wishes, library = Wishes(budget, limit, full, stale), self._workspace.library
        with self._workspace.turn:
            result = self._select(library.search(query, tag), wishes, Session(self.root, session))
        activity.record(self.root, "recall", query, reports.recall(result))
        return result

    def map(self, topic: str = "", *, budget: int = 600) -> CodeMap:
        """The files that a topic is about, with their key declarations, within `budget` tokens."""
        from killick.recall.codemap import build_map

        with self._workspace.turn:
            return build_map(View(self._workspace.disk), topic, budget)

    def get(self, id: str) -> Verdict:
        """One memory, whatever its status."""
        with self._workspace.turn:
            shelf = self._shelf()
            own = self._own_store_with(id) if shelf.lacks(id) else None
            judge = self._judge(shelf.find)
            return _explained(judge, self._checker(judge)((own.load() if own else shelf).find(id)))

    def memories(self, *, personal: bool = False) -> list[Memory]:
        """Every stored memory, whatever its status, oldest first and unchecked."""
        with self._workspace.turn:
            shelf = self._workspace.personal.load() if personal else self._shelf()
            return sorted(shelf.memories.values(), key=_BY_AGE)

    def verify(
        self,
        id: str | None = None,
        *,
        since: str | None = None,
        strict: bool = False,
        progress: Progress = None,
    ) -> Report:
        """Check every active memory, or just one. With `strict`, an edited one is unsound too.

        `since` names a commit: the report then holds only what was broken, edited or moved after
        HEAD parted from it. `progress` is called with the steps done and the steps in all.
        """
        with self._workspace.turn:
            baseline = None if since is None else self._baseline(since)
            shelf = self._shelf()
            judge = self._judge(shelf.find)
            report = self._report(judge, shelf, progress) if id is None else Report((self.get(id),))
            report = replace(report, strict=strict)
            return report.after(baseline, judge.view) if baseline else report

    def reseal(self, id: str, *, force: bool = False, ttl: str = "") -> Verdict:
        """Vouch that a claim is still true. Only `force` overrules a lost pin."""
        return self._revise(lambda revision: revision.reseal(id, force, ttl), self._store_of(id))

    def reseal_moves(self, *, unsealed: bool = False) -> Report:
        """Record every move of unedited code, and with `unsealed` seal what has no seal."""
        with self._revision() as revision:
            resealed = tuple(memory.id for memory in revision.record_moves(unsealed))
            return replace(self._report(revision.judge, revision.shelf), resealed=resealed)

    def set_ttl(self, id: str, ttl: str) -> Verdict:
        """Give a memory a new lifetime, counted from now."""
        return self._revise(lambda revision: revision.set_ttl(id, ttl), self._store_of(id))

    def supersede(self, id: str, claim: str, *, source: str = _SOURCE) -> Verdict:
        """Replace a memory by a new claim about the same evidence, and return the new one."""

        def change(revision: Revision) -> Memory:
            old = revision.shelf.find(id)
            anchors = [
                str(each) for each in surviving_anchors(revision.judge.verdict(old), implied=False)
            ]
            note = Note(
                claim, anchors, old.body, old.tags, old.ttl, old.confidence, [old.id], source
            )
            return revision.remember(note)

        return self._revise(change, self._store_of(id))

    def retract(self, id: str, *, reason: str = "") -> Verdict:
        return self._revise(lambda revision: revision.retract(id, reason), self._store_of(id))

    def restore(self, id: str) -> Verdict:
        """Make a retracted, superseded or archived memory active again."""
        return self._revise(lambda revision: revision.restore(id), self._store_of(id))

    def lethe(self, *, days: int = 30, apply: bool = False, progress: Progress = None) -> Sweep:
        """Find the superseded memories, and those provably stale for `days`. `apply` archives."""
        from killick.evidence.neglect import stale_since

        if not 0 <= days <= _MOST_DAYS:
            raise KillickError(f"the days must be a number from 0 to {_MOST_DAYS}")
        with self._workspace.turn:
            shelf, store = self._shelf(), self._workspace.store
            judge = self._judge(shelf.find)
            stale = [v for v in self._report(judge, shelf, progress).memories if v.state == "stale"]
            due = list(stale_since(judge.now - timedelta(days), stale, judge, store, progress))
            spared = len(stale) - len(due)
            due += [judge.verdict(m) for m in shelf.memories.values() if m.status == "superseded"]
        if apply and due:
            with self._revision() as revision:
                archived = {each.id for each in revision.archive(v.memory for v in due)}
            due = [each for each in due if each.id in archived]
        return Sweep(tuple(sorted(due, key=lambda v: v.memory.age_order)), days, apply, spared)

    def promote(self, id: str) -> Verdict:
        """Turn one of the user's own map memories into a memory of the project."""
        tasks = self._workspace.tasks
        if not (task := tasks.load().find(id)).is_active:
            raise KillickError(f"{task.id} is already {task.status}")
        verdict = self.remember(task.claim, tags=task.tags, source=task.source)
        self._revise(lambda revision: revision.retract(id, f"promoted as {verdict.id}"), tasks)
        return verdict

    def stats(self) -> Stats:
        with self._workspace.turn:
            shelf = self._shelf()
            check = self._checker(self._judge(shelf.find))
            verdicts = [
                check(memory) if memory.is_active else Verdict(memory, "unanchored")
                for memory in shelf.memories.values()
            ]
            return Stats.of(verdicts, shelf.problems)

    def fragile_anchors(self) -> list[FragileAnchor]:
        """The anchors that keep going stale, each with sturdier ones."""
        with self._workspace.turn:
            view, history = self._view(), History(self.root)
            return [
                each for v in self.verify().memories for each in fragile_anchors(view, history, v)
            ]

    def _plain(self) -> Project:
        """A `Project` without a subclass's point of view, on the same caches."""
        plain = Project(self.root)
        plain._workspace = self._workspace
        return plain

    # A subclass changes its point of view through `_shelf`, `_view`, `_checker` and `_write`.

    def _shelf(self) -> Shelf:
        return self._workspace.store.load()

    def _view(self) -> View:
        return View(self._workspace.disk)

    def _judge(self, find: Callable[[str], Memory]) -> Judge:
        return Judge(self._view(), find, self._workspace.clock())

    def _checker(self, judge: Judge) -> Callable[[Memory], Verdict]:
        """Verdicts from disk, made worse by whatever an editor's unsaved buffers break."""
        if not (unsaved := self._workspace.buffers.unsaved()):
            return judge.verdict
        second = Judge(View(self._workspace.disk, unsaved), judge.find, judge.now)
        return lambda memory: worse_of(judge.verdict(memory), second.verdict(memory), judge.now)

    def _write(self, memory: Memory) -> Memory:
        return self._workspace.store.write(memory)

    def _store_of(self, id: str) -> Store | None:
        """The user's own store that holds a memory. None stands for the project's."""
        own = self._own_store_with(id)
        return own if own and self._shelf().lacks(id) else None

    def _own_store_with(self, id: str) -> Store | None:
        stores = (self._workspace.tasks, self._workspace.personal)
        return next((store for store in stores if not store.load().lacks(id)), None)

    def _select(
        self, scores: Scores, wishes: Wishes, session: Session, with_own: bool = True
    ) -> Recall:
        library = self._workspace.library
        check = self._checker(self._judge(library.find))
        result = select(library.read(scores, with_own), len(scores), check, wishes, session)
        return replace(result, unreadable=library.unreadable())

    def _report(self, judge: Judge, shelf: Shelf, progress: Progress = None) -> Report:
        memories = tracked(sorted(shelf.active(), key=_BY_AGE), progress)
        return Report(tuple(map(self._checker(judge), memories)), tuple(shelf.problems))

    def _baseline(self, reference: str) -> Baseline | None:
        from killick.code.snapshot import Snapshot
        from killick.code.timeline import fork_point
        from killick.evidence.baseline import Baseline

        if (commit := fork_point(self.root, reference)) is None:
            return None
        workspace = self._workspace
        return Baseline(Snapshot(workspace.disk, commit), workspace.store, workspace.clock())

    def _revise(self, change: Callable[[Revision], Memory], own: Store | None = None) -> Verdict:
        with self._revision(own) as revision:
            memory = change(revision)
            return _explained(revision.judge, self._checker(revision.judge)(memory))

    @contextmanager
    def _revision(self, own: Store | None = None) -> Iterator[Revision]:
        workspace = self._workspace
        store = own or workspace.store
        with workspace.turn, store.locked():
            shelf = own.load() if own else self._shelf()
            write = own.write if own else self._write
            yield (revision := Revision(store, shelf, self._judge(shelf.find), write))
        for verb, memory in revision.log:
            activity.record(self.root, verb, memory.id, memory.claim)


def _explained(judge: Judge, verdict: Verdict) -> Verdict:
    return replace(verdict, warnings=warnings_for(judge.view, verdict))
