"""The memories and the code of an earlier commit, to tell what has changed since."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import attrgetter

from killick.code.git.timeline import CommitFiles
from killick.code.names import grouped
from killick.code.view import View
from killick.evidence.history.worsening import with_new_faults
from killick.evidence.judge import Judge
from killick.evidence.kinds.absent import with_new_breaches
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.memory_set import MemorySet, Problem
from killick.memory.record import Memory
from killick.memory.store.folder import Store, read_entry
from killick.memory.store.seals import SEALS, with_seals


class Baseline:
    def __init__(self, snapshot: CommitFiles, store: Store, now: datetime) -> None:
        """Expiry is judged as of `now`, so that it is never taken for a change."""
        self.snapshot = snapshot
        self._memory_set = MemorySet(_entries(snapshot, store))
        self._judge = Judge(View(snapshot), self._memory_set.find, now)

    def memories(self) -> list[Memory]:
        """Those that were active at that commit, oldest first."""
        return sorted(self._memory_set.active(), key=attrgetter("age_order"))

    def earlier(self, verdict: Verdict) -> Verdict | None:
        """The verdict at that commit. None if the memory was another then, or git cannot say."""
        memory = self._memory_set.by_id.get(verdict.id)
        if memory is None or _substance(memory) != _substance(verdict.memory):
            return None
        is_known = all(self.snapshot.knows(each.path) for each in verdict.anchors if each.path)
        return self._judge.verdict(memory) if is_known else None

    def as_news(self, verdict: Verdict) -> Verdict | None:
        """If the memory was broken, edited or moved since: without what broke it already."""
        if not (verdict.is_broken or verdict.is_doubted or verdict.state == "moved"):
            return None
        if (earlier := self.earlier(verdict)) is None:
            return verdict
        if verdict.is_broken:
            if not earlier.is_broken:
                return verdict
            if verdict.violated or earlier.violated:
                return with_new_faults(verdict, earlier, attrgetter("reason_code"))
            return with_new_breaches(verdict, earlier)  # It was out of use already.
        has_changed = any(
            (now.move and now.move != then.move) or (now.edited and not _edits(now) <= _edits(then))
            for then, now in zip(earlier.anchors, verdict.anchors, strict=True)
        )
        return verdict if has_changed else None

    def has(self, problem: Problem) -> bool:
        return any(
            (each.path, each.message) == (problem.path, problem.message)
            for each in self._memory_set.problems
        )


def _entries(snapshot: CommitFiles, store: Store) -> Iterator[Memory | Problem]:
    folder = f"{store.name}/{SEALS}"
    seals = grouped((p for p in snapshot.tree if p.startswith(folder)), posixpath.dirname)

    def read_seal(memory_id: str, name: str) -> bytes:
        source = snapshot.read(f"{folder}/{memory_id}/{name}")
        return source.text.data if source else b""

    for file in filter(store.is_memory_file, snapshot.tree):
        if file not in snapshot.changed:
            entry = store.read(file)
        else:
            entry = read_entry(str(source.text), file) if (source := snapshot.read(file)) else None
        if isinstance(entry, Memory):
            names = map(posixpath.basename, seals.get(f"{folder}/{entry.id}", ()))
            entry = with_seals(replace(entry, seals=()), names, partial(read_seal, entry.id))
        yield from filter(None, [entry])


def _substance(memory: Memory) -> object:
    """Whoever changes one of these vouches for the memory anew, which a new tag does not."""
    return memory.status, memory.claim, memory.anchors, memory.seal


def _edits(evidence: Evidence) -> set[tuple[str, str]]:
    """Tells one edit of a declaration from another."""
    return {(each.was or each.now, each.code) for each in evidence.changes}
