"""The memories and the code of an earlier commit, to tell old news from new."""

from collections.abc import Iterator
from datetime import datetime

from killick.code.snapshot import Snapshot
from killick.code.view import View
from killick.evidence.judge import Judge
from killick.evidence.moves import symbol_at
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.files import read_entry
from killick.memory.record import Memory
from killick.memory.shelf import Problem, Shelf
from killick.memory.store import Store


class Baseline:
    def __init__(self, snapshot: Snapshot, store: Store, now: datetime) -> None:
        """Expiry is judged as of `now`, so that it is never taken for a change."""
        self.snapshot = snapshot
        self._shelf = Shelf(_entries(snapshot, store))
        self._judge = Judge(View(snapshot), self._shelf.find, now)

    def earlier(self, verdict: Verdict) -> Verdict | None:
        """The verdict at that commit. None if the memory was another then, or git cannot say."""
        memory = self._shelf.memories.get(verdict.id)
        if memory is None or _substance(memory) != _substance(verdict.memory):
            return None
        is_known = all(self.snapshot.knows(each.path) for each in verdict.anchors if each.path)
        return self._judge.verdict(memory) if is_known else None

    def is_news(self, verdict: Verdict, view: View) -> bool:
        """Whether the memory was broken, edited or moved since. `view` is the code as it is now."""
        if not (verdict.is_broken or verdict.edited or verdict.state == "moved"):
            return False
        if (earlier := self.earlier(verdict)) is None:
            return True
        if verdict.is_broken:
            return not earlier.is_broken
        return any(
            (now.move and now.move != then.move)
            or (now.edited and _edit(now, view) != _edit(then, self._judge.view))
            for then, now in zip(earlier.anchors, verdict.anchors, strict=True)
        )

    def has(self, problem: Problem) -> bool:
        return any(
            (each.path, each.message) == (problem.path, problem.message)
            for each in self._shelf.problems
        )


def _entries(snapshot: Snapshot, store: Store) -> Iterator[Memory | Problem]:
    for file in filter(store.is_memory_file, snapshot.tree):
        if file not in snapshot.changed:
            yield from filter(None, [store.read(file)])
        elif source := snapshot.read(file):
            yield read_entry(str(source.text), file)


def _substance(memory: Memory) -> object:
    """Whoever changes one of these vouches for the memory anew, which a new tag does not."""
    return memory.status, memory.claim, memory.anchors, memory.seal


def _edit(evidence: Evidence, view: View) -> str | None:
    """Tells one edit of a declaration from another."""
    if not evidence.edited:
        return None
    symbol = symbol_at(view, f"{evidence.path}::{evidence.symbol}") if evidence.symbol else None
    return symbol.shape if symbol else ""
