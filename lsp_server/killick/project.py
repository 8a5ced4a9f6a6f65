"""The one door to the core, and the public Python API."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Self, Unpack

from killick.base import times
from killick.base.errors import KillickError
from killick.base.progress import Progress
from killick.code.git.timeline import CommitFiles, fork_point
from killick.code.view import View
from killick.codemap import CodeMap, build_map
from killick.engine.access import BY_AGE, Check
from killick.engine.stewardship import SOURCE
from killick.engine.teamwork import Teamwork
from killick.engine.transaction import Transaction
from killick.engine.workspace import Clock, Workspace, find_store, named_root, store_above
from killick.evidence.advice import FragileAnchor, fragile_anchors, warnings_for
from killick.evidence.history.baseline import Baseline
from killick.evidence.history.earlier_text import History
from killick.evidence.history.long_stale import stale_since
from killick.evidence.sealing import surviving_anchors
from killick.evidence.verdicts import Verdict
from killick.memory.format.values import stated
from killick.memory.note import MoreFields, Note
from killick.memory.record import DEFAULT_CONFIDENCE, TASKS, Memory
from killick.memory.store.folder import Store
from killick.memory.store.journal import Journal
from killick.recall.memory_index import Scores
from killick.recall.selection import RecallOptions
from killick.recall.sessions import Session
from killick.render import recalled
from killick.results.recall import Gate, Recall
from killick.results.upkeep import Report, Stats, Sweep
from killick.trust.gate import weigh
from killick.trust.recalls import ENOUGH_RECALLS, RecallLog
from killick.trust.trends import weeks
from killick.userdata import activity

PathLike = str | os.PathLike[str]
_MOST_DAYS = 36_500
_MOST_WEIGHED = 10


class Project(Teamwork):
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
        return cls(store_above(start).root, clock=clock)

    def as_agent(self) -> "Project":
        """This project for an agent, which may change no locked memory and settle no tension."""
        agent = Project.__new__(Project)  # It shares a workspace, and opens none.
        agent._workspace, agent._is_agent, agent._guest = self._workspace, True, self._guest
        return agent

    def as_guest(self, name: str) -> "Project":
        """For an agent elsewhere. It writes as `name`, and sees nothing that is this user's own."""
        guest = self.as_agent()
        guest._workspace, guest._guest = self._workspace.for_guests, name
        return guest

    def remember(
        self,
        claim: str = "",
        *,
        anchors: Sequence[str] = (),
        body: str = "",
        tags: Sequence[str] = (),
        ttl: str = "",
        confidence: float = DEFAULT_CONFIDENCE,
        supersedes: Sequence[str] = (),
        source: str = SOURCE,
        force: bool = False,
        personal: bool = False,
        **more: Unpack[MoreFields],
    ) -> Verdict:
        """Save a claim. Its anchors must hold, and without `force` nothing may contradict it.

        A `personal` one is the user's own, in every project, and never enters a repository.
        """
        note = Note(claim, anchors, body, tags, ttl, confidence, supersedes, source, force, **more)
        store = self._workspace.personal if personal or self._are_personal(supersedes) else None
        return self._revise(lambda revision: revision.remember(note), store)

    def remember_many(
        self,
        notes: Iterable[object],
        *,
        source: str = SOURCE,
        force: bool = False,
        personal: bool = False,
    ) -> list[Verdict | KillickError]:
        """Save each note on its own: a mapping with `claim` and any of `remember`'s keywords.

        The answer has a verdict or a refusal for each, in order.
        """
        outcomes: list[Verdict | KillickError] = []
        notes = list(notes)
        if len(notes) == 1 and isinstance(notes[0], Mapping):
            personal = personal or self._are_personal(notes[0].get("supersedes"))
        with self._revision(self._workspace.personal if personal else None) as revision:
            check = self._appraiser(revision.judge, revision.guards.known.kin)
            for value in notes:
                try:
                    outcomes.append(_receipt(revision, Note.from_json(value, source, force), check))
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
        action: str = "",
        reversibility: str = "",
        tool: str = "",
    ) -> Recall:
        """The memories that bear on `query`, or the newest. Stale ones only if `stale` asks.

        With an `action` and its `reversibility`, the answer also has a `gate`: whether to go ahead.
        """
        wishes, workspace = RecallOptions(budget, limit, full, stale).checked(), self._workspace
        text = f"{query}\n{action}".strip()
        with workspace.turn:
            scores = workspace.library.search(text, tag)
            gate = (
                self._gate(scores, action, reversibility, tool) if action or reversibility else None
            )
            asked, told = (
                None if tag else text or None,
                Session(self.root, session, heeds_mutes=bool(session) or not self._guest),
            )
            result = self._select(scores, asked, wishes, told, walks=True)
        recall_id = RecallLog(self.root).add(result, text, session, tool, workspace.clock())
        activity.record(self.root, "recall", text, recalled.as_text(result))
        return replace(result, id=recall_id, gate=gate)

    def map(self, topic: str = "", *, budget: int = 600) -> CodeMap:
        """The files that a topic is about, with their key declarations, within `budget` tokens."""
        with self._workspace.turn:
            return build_map(View(self._workspace.disk), topic, budget, self._workspace.store.memo)

    def get(self, id: str) -> Verdict:
        """One memory, whatever its status."""
        with self._workspace.turn:
            memory_set = self._memory_set()
            own = self._store_of(id) if memory_set.lacks(id) else None
            memory = (own.load() if own else memory_set).find(id)
            return self._in_full(self._judge(memory_set.find), self._kin(memory_set), memory)

    def memories(self, *, personal: bool = False) -> list[Memory]:
        """Every stored memory, whatever its status, oldest first and unchecked."""
        with self._workspace.turn:
            memory_set = self._workspace.personal.load() if personal else self._memory_set()
            return sorted(memory_set.by_id.values(), key=BY_AGE)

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
            memory_set = self._memory_set()
            judge = self._judge(memory_set.find)
            report = (
                self._report(judge, memory_set, progress) if id is None else Report((self.get(id),))
            )
            report = replace(report, strict=strict)
            return report.after(baseline) if baseline else report

    def reseal(
        self, id: str, *, force: bool = False, ttl: str = "", source: str = SOURCE
    ) -> Verdict:
        """Vouch that a claim is still true. Only `force` overrules the code."""
        return self._revise(
            lambda revision: revision.reseal(id, force, ttl, source), self._store_of(id)
        )

    def reseal_moves(self, *, unsealed: bool = False) -> Report:
        """Record every move of unedited code, and with `unsealed` seal what has no seal."""
        with self._revision() as revision:
            resealed = tuple(memory.id for memory in revision.record_moves(unsealed))
            return replace(self._report(revision.judge, revision.memory_set), resealed=resealed)

    def set_ttl(self, id: str, ttl: str) -> Verdict:
        """Give a memory a new lifetime, counted from now."""
        return self._revise(lambda revision: revision.set_ttl(id, ttl), self._store_of(id))

    def supersede(
        self, id: str, claim: str, *, source: str = SOURCE, force: bool = False
    ) -> Verdict:
        """Replace a memory by a new claim about the same evidence, and return the new one."""

        def change(revision: Transaction) -> Memory:
            old = revision.memory_set.find(id)
            anchors = [
                str(each) for each in surviving_anchors(revision.judge.verdict(old), implied=False)
            ]
            note = Note(
                claim, anchors, old.body, old.tags, old.ttl, old.confidence, [old.id], source, force
            )
            note = replace(note, subject=old.subject, aliases=old.aliases, links=old.subject_links)
            return revision.remember(note)

        return self._revise(change, self._store_of(id))

    def retract(self, id: str, *, reason: str = "", evidence: str = "") -> Verdict:
        """Withdraw a memory. `evidence` is an anchor that speaks against it."""
        verdict = self._revise(lambda r: r.retract(id, reason, evidence), self._store_of(id))
        with self._workspace.turn:
            return replace(
                verdict, falls=tuple(m.id for m in self._memory_set().dependants_of(verdict.id))
            )

    def restore(self, id: str) -> Verdict:
        """Make a retracted, superseded or archived memory active again."""
        return self._revise(lambda revision: revision.restore(id), self._store_of(id))

    def lethe(self, *, days: int = 30, apply: bool = False, progress: Progress = None) -> Sweep:
        """Find the superseded memories, and those provably stale for `days`. `apply` archives."""
        if not 0 <= days <= _MOST_DAYS:
            raise KillickError(f"the days must be a number from 0 to {_MOST_DAYS}")
        with self._workspace.turn:
            memory_set, store = self._memory_set(), self._workspace.store
            judge = self._judge(memory_set.find)
            stale = [
                v for v in self._report(judge, memory_set, progress).memories if v.state == "stale"
            ]
            due = list(stale_since(judge.now - timedelta(days), stale, judge, store, progress))
            spared = len(stale) - len(due)
            due += [judge.verdict(m) for m in memory_set.by_id.values() if m.status == "superseded"]
        if apply:
            with self._revision() as revision:
                archived = {each.id for each in revision.archive(v.memory for v in due)}
                revision.clear_old_seals(judge.now - timedelta(days))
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
            memory_set = self._memory_set()
            check = self._checker(self._judge(memory_set.find))
            verdicts = [
                check(memory) if memory.is_active else Verdict(memory, "unanchored")
                for memory in memory_set.by_id.values()
            ]
        recalls, journal = RecallLog(self.root).all(), Journal(*self._workspace.stores)
        trend = (
            weeks(recalls, journal, memory_set.active()) if len(recalls) >= ENOUGH_RECALLS else ()
        )
        return replace(Stats.of(verdicts, memory_set.problems), recalls=len(recalls), weeks=trend)

    def fragile_anchors(self) -> list[FragileAnchor]:
        """The anchors that keep going stale, each with sturdier ones."""
        with self._workspace.turn:
            view, history = self._view(), History(self.root)
            return [
                each for v in self.verify().memories for each in fragile_anchors(view, history, v)
            ]

    def _are_personal(self, ids: object) -> bool:
        """What replaces a personal memory is personal too."""
        ids = ids if isinstance(ids, list | tuple) else []
        return any(self._store_of(str(each)) is self._workspace.personal for each in ids)

    def _gate(self, scores: Scores, action: str, reversibility: str, tool: str) -> Gate:
        """Weighs more memories than a budget may show, whatever the session has had or muted."""
        if not action.strip():
            raise KillickError("a reversibility needs the action that it is about")
        wishes, workspace = RecallOptions(limit=_MOST_WEIGHED, stale=True), self._workspace
        bearing = self._select(
            scores, action, wishes, Session(self.root, None, heeds_mutes=False)
        ).memories
        supports = [each for each in bearing if not each.memory.file.startswith(f"{TASKS}/")]
        return weigh(reversibility, tool, supports, Journal(*workspace.stores), workspace.clock())

    def _baseline(self, reference: str) -> Baseline | None:
        if (commit := fork_point(self.root, reference)) is None:
            return None
        workspace = self._workspace
        return Baseline(CommitFiles(workspace.disk, commit), workspace.store, workspace.clock())


def _receipt(revision: Transaction, note: Note, check: Check) -> Verdict:
    """Saves a note, and says what its author should know."""
    memory_set = revision.memory_set
    count = len(memory_set.by_id)
    verdict = check(memory := revision.remember(note))
    warnings = warnings_for(revision.judge.view, verdict)
    if len(memory_set.by_id) == count:
        is_reworded = note.claim not in (memory.claim, stated(note.subject, note.key, note.value))
        warnings += ("your words were not kept; supersede it to reword it",) * is_reworded
        return replace(verdict, warnings=warnings, is_witnessed=True)
    if memory.key and not memory.value and any(memory_set.find(m).value for m in memory.supersedes):
        warnings += (f"the key {memory.key} no longer has a value; give it one",)
    falls = (each.id for old in memory.supersedes for each in memory_set.dependants_of(old))
    return replace(verdict, warnings=warnings, falls=tuple(dict.fromkeys(falls)))
