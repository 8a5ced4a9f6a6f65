"""How a `Project` reaches its stores and files. The public methods are in its subclasses."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path

from killick.code.view import View
from killick.engine.deferred_cleanup import Cleanup
from killick.engine.transaction import Transaction
from killick.engine.workspace import Workspace
from killick.evidence.advice import warnings_for
from killick.evidence.history.diffs import with_diffs
from killick.evidence.history.earlier_text import History, keep_sealed_texts
from killick.evidence.judge import Judge, worse_of
from killick.evidence.recollection import Recollection
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.memory.store.folder import MOST_READINGS, Store
from killick.memory.store.journal import (
    Journal,
    Outcome,
    Result,
    pseudonym,
    stage_outcome,
    stage_witness,
)
from killick.recall.database import IndexLostError
from killick.recall.keys import CHECKPOINT, LOCKED, OPEN_ISSUE, TRIGGERED
from killick.recall.memory_index import MemoryIndex, Rows, Scores
from killick.recall.selection import RecallOptions, select
from killick.recall.sessions import Session, news_of
from killick.results.recall import Recall
from killick.results.teamwork import Brief, Checkpoint
from killick.trust import checkpoints
from killick.trust.conflicts import Conflicts, Kin
from killick.trust.recalls import RecallEntry
from killick.trust.rules import fired
from killick.trust.standing import appraised
from killick.trust.subjects import Reached, Road, walk
from killick.userdata import activity

BY_AGE = attrgetter("age_order")
Check = Callable[[Memory], Verdict]
_CALLED_UP = 1e6


class Access:
    """The plumbing of `Project`."""

    _workspace: Workspace
    _is_agent = False
    _guest = ""
    """The name of somebody who uses the project from elsewhere."""

    @property
    def root(self) -> Path:
        return self._workspace.store.root

    @property
    def store(self) -> Path:
        """The `.killick` or `.aletheia` folder."""
        return self.root / self._workspace.store.name

    def _alone(self, personal: bool = False) -> AbstractContextManager[None]:
        """Keeps other writers out of one store, between a look at it and a change to it."""
        workspace = self._workspace
        return workspace.locked(workspace.personal if personal else workspace.store)

    def _memory_set(self) -> MemorySet:
        return self._workspace.store.load()

    def _view(self) -> View:
        return View(self._workspace.disk)

    def _checker(self, judge: Judge) -> Check:
        """Verdicts from disk, made worse by whatever an editor's unsaved buffers break."""
        if not (unsaved := self._workspace.buffers.unsaved()):
            return judge.verdict
        second = Judge(View(self._workspace.disk, unsaved), judge.find, judge.now)
        return lambda memory: worse_of(judge.verdict(memory), second.verdict(memory), judge.now)

    def _write(self, memory: Memory) -> Memory:
        return self._workspace.store.write(memory)

    def _judge(self, find: Callable[[str], Memory]) -> Judge:
        view, workspace = self._view(), self._workspace
        recollection = None if view.buffers else Recollection(workspace.store, view)
        return Judge(view, find, workspace.clock(), recollection)

    def _appraiser(self, judge: Judge, kin: Kin) -> Check:
        """Verdicts with their track record and their tensions."""
        check, journal = self._checker(judge), Journal(*self._workspace.stores)
        return lambda memory: appraised(check(memory), judge, journal, kin)

    def _in_full(self, judge: Judge, kin: Kin, memory: Memory) -> Verdict:
        verdict = self._appraiser(judge, kin)(memory)
        if verdict.changes:
            view = (
                View(self._workspace.disk, self._workspace.buffers.unsaved())
                if verdict.unsaved
                else judge.view
            )
            verdict = with_diffs(view, History(self.root), verdict)
        return replace(verdict, warnings=warnings_for(judge.view, verdict))

    def _kin(self, memory_set: MemorySet) -> Kin:
        return Conflicts(memory_set.active(), self._workspace.store).kin

    def _select(
        self,
        scores: Scores,
        text: str | None,
        wishes: RecallOptions,
        session: Session,
        with_own: bool = True,
        walks: bool = False,
    ) -> Recall:
        """Triggered rules come up only if `text` calls them, or it is None as in a listing."""
        library = self._workspace.library
        # The session is told only of an answer that stands.
        choose = partial(self._chosen, text, wishes, session.rehearsal(), with_own, walks)
        for _ in range(MOST_READINGS):
            with suppress(IndexLostError):
                result = choose(scores)
                if library.is_as_asked(scores):
                    break
            scores = library.ask_again(scores)
        else:
            result = choose(scores)
        told = (each for each in result.memories if session.tell(news_of(each)))
        return replace(result, memories=tuple(told))

    def _chosen(
        self,
        text: str | None,
        wishes: RecallOptions,
        session: Session,
        with_own: bool,
        walks: bool,
        scores: Rows,
    ) -> Recall:
        library = self._workspace.library
        judge = self._judge(library.find)
        reached = walk(library, text, self._checker(judge)) if walks and text else {}
        scores, roads = _with_reached(library, scores, reached) if reached else (scores, {})
        found: Iterable[tuple[Memory, float]] = library.read(scores, with_own)
        rules = fired(library.holding([TRIGGERED]), text) if text else []
        if text is not None:
            others = (pair for pair in found if not pair[0].is_triggered)
            found = chain(((rule, _CALLED_UP) for rule in rules), others)
        appraise = self._appraiser(judge, library.kin)

        def check(memory: Memory) -> Verdict:
            return replace(appraise(memory), road=roads.get(memory.id, ()))

        result = select(found, len(scores) + len(rules), check, library.kin, wishes, session)
        return replace(result, unreadable=library.unreadable())

    def _brief(self) -> Brief:
        with self._workspace.turn:
            library = self._workspace.library
            found = [memory for memory, _ in library.read(library.with_keys([LOCKED, OPEN_ISSUE]))]
            check = self._appraiser(self._judge(library.find), library.kin)
            issues = sorted((m for m in found if m.is_open_issue), key=lambda m: -m.age_order)
            verdicts = list(map(check, issues))
            return Brief(
                tuple(check(each) for each in found if each.locked),
                self._checkpoints(),
                tuple(each for each in verdicts if each.state != "stale"),
                hidden=sum(each.state == "stale" for each in verdicts),
                unreadable=library.unreadable(),
            )

    def _checkpoints(self) -> tuple[Checkpoint, ...]:
        """As of the last search."""
        library = self._workspace.library
        if not (found := list(library.holding([CHECKPOINT]))):
            return ()
        judge = self._judge(library.find)
        ours = map(
            self._appraiser(judge, library.kin),
            checkpoints.on_branch(found, checkpoints.branch_of(self.root)),
        )
        return tuple(checkpoints.read(each, judge.view) for each in ours if each.state != "stale")

    def _journal_outcomes(
        self, ids: Iterable[str], recalled: RecallEntry, result: Result, is_own: bool = False
    ) -> None:
        workspace, by_store = self._workspace, dict[Store, list[str]]()
        for memory_id in ids:
            store = workspace.tasks if is_own else self._store_of(memory_id) or workspace.store
            by_store.setdefault(store, []).append(memory_id)
        time, names = workspace.clock().timestamp(), (recalled.session, recalled.tool)
        for store, its_ids in by_store.items():
            with workspace.locked(store):
                for memory_id in sorted(set(its_ids) - store.purged()):
                    claim = recalled.claims[memory_id]
                    outcome = Outcome(recalled.id, result, time, claim, *map(pseudonym, names))
                    stage_outcome(store, memory_id, outcome)
                store.commit()

    def _find(self, id: str) -> Memory:
        with self._workspace.turn:
            return self._memory_set_of(id).find(id)

    def _memory_set_of(self, id: str) -> MemorySet:
        return own.load() if (own := self._store_of(id)) else self._memory_set()

    def _store_of(self, id: str) -> Store | None:
        """The user's own store that holds a memory. None stands for the project's."""
        with self._workspace.turn:
            stores = self._workspace.stores[1:]
            own = next((each for each in stores if not each.load().lacks(id)), None)
            return own if own and self._memory_set().lacks(id) else None

    def _revise(self, change: Callable[[Transaction], Memory], own: Store | None = None) -> Verdict:
        with self._revision(own) as revision:
            memory = change(revision)
            return self._in_full(revision.judge, revision.guards.known.kin, memory)

    @contextmanager
    def _revision(self, own: Store | None = None) -> Iterator[Transaction]:
        """It writes nothing until it is through, and then all of its files or none."""
        store, write = (own, own.write) if own else (self._workspace.store, self._write)
        with self._workspace.locked(store):
            memory_set = own.load() if own else self._memory_set()
            judge, testify = self._judge(memory_set.find), partial(stage_witness, store)
            revision = Transaction(
                store, memory_set, judge, write, self._is_agent, self._guest, testify
            )
            yield revision
            if revision.letters:
                self._workspace.errands.commit(store, Cleanup(revision.letters))
            else:
                store.commit()
            keep_sealed_texts(judge.view, (memory for _, memory in revision.log))
            # Under the lock, so that no purge comes between a memory and its entry.
            for verb, memory in revision.log:
                activity.record(self.root, verb, memory.id, memory.claim)


def _with_reached(
    library: MemoryIndex, scores: Rows, reached: Mapping[int, Reached]
) -> tuple[Rows, dict[str, Road]]:
    """Adds what a walk reached. A road is shown where no word would have led there."""
    merged, roads = dict(scores), dict[str, Road]()
    for row, (score, road) in reached.items():
        if road and row not in merged:
            roads |= {memory.id: road for memory, _ in library.read([(row, score)])}
        merged[row] = merged.get(row, 0) + score
    return sorted(merged.items(), key=lambda pair: -pair[1]), roads
