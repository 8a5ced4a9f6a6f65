"""Every read: one consistent look at the code and the memories, and the verdicts from it."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from killick.code.kept_answers import KeptAnswers
from killick.code.source import Source
from killick.code.view import View
from killick.engine import dealt_cards
from killick.engine.memories import Memories
from killick.engine.workspace import Workspace
from killick.evidence.advice import warnings_for
from killick.evidence.cards.making import BUDGET, cards_for
from killick.evidence.history.earlier_text import History
from killick.evidence.judge import Judge, worse_of
from killick.evidence.reach.fingerprints import fingerprint, unsealed_hashes
from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.memory.store.journal import Journal
from killick.recall.keys import TRIGGERED
from killick.results.nesting import seen_from_above
from killick.trust.rules import never_fires
from killick.trust.standing import standing_of, tensions_of

_Result = TypeVar("_Result")
# These are cached on disk, so that a check that ran out of time resumes, and others reuse them.
_KEPT = (inspect.unwrap(fingerprint), inspect.unwrap(unsealed_hashes))


@dataclass(frozen=True)
class Caller:
    is_agent: bool = False
    """May change no locked memory, settle no tension, and overrule no code."""
    guest: str = ""
    """The name of somebody who uses the project from elsewhere."""
    is_editor: bool = False
    """Goes by the open buffers. Anybody else gets the worse of those and the disk."""
    folder: str = ""
    """Where the store's root lies, if that is below the folder in which the caller stands."""


class Snapshot:
    """Good for one answer, inside the workspace's `turn`."""

    def __init__(self, workspace: Workspace, caller: Caller, view: View | None = None) -> None:
        self.workspace, self.caller, self.root = workspace, caller, workspace.root
        self.index, self.now = workspace.index, workspace.clock()
        self.view = view or (editors_view(workspace) if caller.is_editor else self.view_with({}))
        self.reread()

    def reread(self) -> None:
        """Forget the memories as they were read."""
        self.index.database.is_current = False
        store, is_editor = self.workspace.store, self.caller.is_editor
        unsaved = unsaved_memories(self.workspace) if is_editor else None
        self.memories = Memories(store, None if is_editor else self.index, unsaved)
        self._own = {each: Memories(each, None) for each in self.workspace.stores[1:]}
        self.judge = Judge(self.view, self.memories.find, self.now)
        self.journal = Journal(*self.workspace.stores)

    def shown(self, result: _Result) -> _Result:
        """With its paths as they are from where the caller stands."""
        return seen_from_above(result, self.caller.folder)

    def memories_in(self, store: Store) -> Memories:
        return self.memories if store is self.workspace.store else self._own[store]

    def every_store(self) -> list[Memories]:
        return [self.memories, *self._own.values()]

    def home_of(self, reference: str) -> Memories:
        """The store that has a memory, which is the project's unless only the user's own has."""
        own = next((each for each in self._own.values() if not each.all.lacks(reference)), None)
        return own if own and self.memories.all.lacks(reference) else self.memories

    def find(self, reference: str) -> Memory:
        return self.home_of(reference).find(reference)

    def verdict(self, memory: Memory) -> Verdict:
        """By the evidence alone."""
        verdict = self.judge.verdict(memory)
        if (buffers := self._unsaved_view) is None:
            return verdict
        unsaved = Judge(buffers, self.memories.find, self.now).verdict(memory)
        return worse_of(verdict, unsaved, self.now)

    def appraise(self, memory: Memory, similar: Iterable[Memory] | None = None) -> Verdict:
        """With its track record, and its tensions with any of the `similar` memories."""
        verdict = self.verdict(memory)
        similar = self.similar_to(memory) if similar is None else similar
        return appraised(verdict, self.judge, self.journal, similar, self._triggered())

    def in_full(self, memory: Memory, budget: int | None = BUDGET) -> Verdict:
        """With warnings too, and a card if anything has changed."""
        verdict = self.appraise(memory)
        if verdict.changes or verdict.contradiction:
            (verdict,) = self.cards([verdict], budget)
        return replace(verdict, warnings=warnings_for(self.view, verdict))

    def cards(self, verdicts: Iterable[Verdict], budget: int | None = BUDGET) -> Iterator[Verdict]:
        for each in cards_for(self.view, History(self.root), verdicts, budget, self._unsaved_view):
            # By the disk, as a reseal will see it, even if the card is of an unsaved buffer.
            dealt_cards.note(self.view, self.judge.verdict(each.memory))
            yield each

    def _triggered(self) -> Iterator[Memory]:
        yield from self.index.holding([TRIGGERED])

    def similar_to(self, memory: Memory) -> Iterator[Memory]:
        return (other for each in self.every_store() for other in each.similar_to(memory))

    @cached_property
    def _unsaved_view(self) -> View | None:
        unsaved = {} if self.caller.is_editor else self.workspace.buffers.unsaved()
        return self.view_with(unsaved) if unsaved else None

    def view_with(self, buffers: Mapping[str, Source]) -> View:
        workspace = self.workspace
        workspace.disk.forget_listing()  # Agents write files, and ask before a watcher has told.
        return View(workspace.disk, buffers, kept=KeptAnswers(workspace.cache, self.root, _KEPT))


def appraised(
    verdict: Verdict,
    judge: Judge,
    journal: Journal,
    similar: Iterable[Memory],
    rules: Iterable[Memory],
) -> Verdict:
    """`rules` has at least those with triggers."""
    return replace(
        verdict,
        never_fires=never_fires(verdict, rules),
        record=standing_of(verdict, journal.of(verdict.id), judge.now),
        tensions=tensions_of(verdict, judge, similar),
        witnesses=1 + len(journal.witnesses(verdict.id)) if verdict.memory.key else 1,
    )


def editors_view(workspace: Workspace) -> View:
    """A buffer without unsaved edits never overrules the disk."""
    buffers = workspace.buffers
    judged = {
        path: each for path, each in workspace.judged_buffers.items() if not buffers.lags(path)
    }
    half_typed = frozenset(path for path in judged if judged[path] is not buffers.open[path])
    return View(workspace.disk, judged, half_typed)


def unsaved_memories(workspace: Workspace) -> dict[str, str]:
    unsaved = workspace.buffers.unsaved().items()
    return {p: str(source.text) for p, source in unsaved if workspace.store.is_memory_file(p)}
