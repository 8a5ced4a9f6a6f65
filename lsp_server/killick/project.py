"""The one door to the core, and the public Python API."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Self

from killick.code.view import View
from killick.errors import KillickError, NoStoreError
from killick.evidence.history import History
from killick.evidence.judge import Judge, worse_of
from killick.evidence.sealing import surviving_anchors
from killick.evidence.sturdiness import FragileAnchor, fragile_anchors
from killick.evidence.verdicts import Verdict
from killick.evidence.warnings import warnings_for
from killick.memory import times
from killick.memory.note import Note
from killick.memory.record import DEFAULT_CONFIDENCE, Memory
from killick.memory.store import Store
from killick.recall.selection import Wishes, select
from killick.recall.sessions import Session
from killick.results import Recall, Report, Stats
from killick.revision import Revision
from killick.workspace import Clock, Workspace, find_store, named_root

PathLike = str | os.PathLike[str]
_SOURCE = "python"
_BY_AGE = attrgetter("age_order")


class Project:
    """A project's memories, checked against its files on every call.

    An `id` may be any unique prefix of four or more characters. Whatever is refused raises a
    `KillickError`. One instance may be shared between threads.
    """

    def __init__(self, root: PathLike | None = None, *, clock: Clock = times.now) -> None:
        """Open the store in `root`, else in `$KILLICK_DIR`, else the nearest one upward."""
        self._workspace = Workspace(find_store(root), clock)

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
    ) -> Verdict:
        """Save a claim. Its anchors must hold, and without `force` it must conflict with none."""
        note = Note(claim, anchors, body, tags, ttl, confidence, supersedes, source, force)
        return self._revise(lambda revision: revision.remember(note))

    def remember_many(
        self, notes: Iterable[object], *, source: str = _SOURCE, force: bool = False
    ) -> list[Verdict | KillickError]:
        """Save each note on its own: a mapping with `claim` and any of `remember`'s keywords.

        The answer has a verdict or a refusal for each, in order.
        """
        outcomes: list[Verdict | KillickError] = []
        with self._revision() as revision:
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
        wishes = Wishes(budget, limit, full, stale)
        with self._workspace.turn:
            judge, index = self._judge(), self._workspace.index
            memories = sorted(judge.shelf.active(), key=_BY_AGE, reverse=True)
            index.sync(memories)
            scores = index.search(query) if query.strip() else {each.id: 1.0 for each in memories}
            tagged = (m for m in memories if not tag or tag.lower() in map(str.lower, m.tags))
            scored = [(memory, scores[memory.id]) for memory in tagged if memory.id in scores]
            scored.sort(key=lambda pair: -pair[1])
            result = select(scored, self._checker(judge), wishes, Session(self.root, session))
            return replace(result, unreadable=len(judge.shelf.problems))

    def get(self, id: str) -> Verdict:
        """One memory, whatever its status."""
        with self._workspace.turn:
            judge = self._judge()
            return _explained(judge, self._checker(judge)(judge.shelf.find(id)))

    def verify(self, id: str | None = None) -> Report:
        """Check every active memory, or just one."""
        if id is not None:
            return Report((self.get(id),))
        with self._workspace.turn:
            return self._report(self._judge())

    def reseal(self, id: str, *, force: bool = False, ttl: str = "") -> Verdict:
        """Vouch that a claim is still true. Only `force` overrules a lost pin."""
        return self._revise(lambda revision: revision.reseal(id, force, ttl))

    def reseal_moves(self, *, unsealed: bool = False) -> Report:
        """Record every move of unedited code, and with `unsealed` seal what has no seal."""
        with self._revision() as revision:
            resealed = tuple(memory.id for memory in revision.record_moves(unsealed))
            return replace(self._report(revision.judge), resealed=resealed)

    def set_ttl(self, id: str, ttl: str) -> Verdict:
        """Give a memory a new lifetime, counted from now."""
        return self._revise(lambda revision: revision.set_ttl(id, ttl))

    def supersede(self, id: str, claim: str, *, source: str = _SOURCE) -> Verdict:
        """Replace a memory by a new claim about the same evidence, and return the new one."""

        def change(revision: Revision) -> Memory:
            old = revision.judge.shelf.find(id)
            anchors = [
                str(each) for each in surviving_anchors(revision.judge.verdict(old), implied=False)
            ]
            note = Note(
                claim, anchors, old.body, old.tags, old.ttl, old.confidence, [old.id], source
            )
            return revision.remember(note)

        return self._revise(change)

    def retract(self, id: str, *, reason: str = "") -> Verdict:
        return self._revise(lambda revision: revision.retract(id, reason))

    def restore(self, id: str) -> Verdict:
        """Undo a retraction or a supersession."""
        return self._revise(lambda revision: revision.restore(id))

    def stats(self) -> Stats:
        with self._workspace.turn:
            judge = self._judge()
            check = self._checker(judge)
            verdicts = [
                check(memory) if memory.is_active else Verdict(memory, "unanchored")
                for memory in judge.shelf.memories.values()
            ]
            return Stats.of(verdicts, judge.shelf.problems)

    def fragile_anchors(self) -> list[FragileAnchor]:
        """The anchors that keep going stale, each with sturdier ones."""
        with self._workspace.turn:
            judge, history = self._judge(), History(self.root)
            verdicts = map(judge.verdict, sorted(judge.shelf.active(), key=_BY_AGE))
            return [each for v in verdicts for each in fragile_anchors(judge.view, history, v)]

    def _judge(self) -> Judge:
        workspace = self._workspace
        return Judge(View(workspace.disk), workspace.store.load(), workspace.clock())

    def _checker(self, judge: Judge) -> Callable[[Memory], Verdict]:
        """Verdicts from disk, made worse by whatever an editor's unsaved buffers break."""
        if not (unsaved := self._workspace.buffers.unsaved()):
            return judge.verdict
        second = Judge(View(self._workspace.disk, unsaved), judge.shelf, judge.now)
        return lambda memory: worse_of(judge.verdict(memory), second.verdict(memory), judge.now)

    def _write(self, memory: Memory) -> Memory:
        return self._workspace.store.write(memory)

    def _report(self, judge: Judge) -> Report:
        verdicts = map(self._checker(judge), sorted(judge.shelf.active(), key=_BY_AGE))
        return Report(tuple(verdicts), tuple(judge.shelf.problems))

    def _revise(self, change: Callable[[Revision], Memory]) -> Verdict:
        with self._revision() as revision:
            memory = change(revision)
            return _explained(revision.judge, self._checker(revision.judge)(memory))

    @contextmanager
    def _revision(self) -> Iterator[Revision]:
        workspace = self._workspace
        with workspace.turn, workspace.store.locked():
            yield Revision(workspace.store, self._judge(), self._write)


def _explained(judge: Judge, verdict: Verdict) -> Verdict:
    return replace(verdict, warnings=warnings_for(judge.view, verdict))
