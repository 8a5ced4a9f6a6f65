"""The one door to the core, and the public Python API."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self, Unpack

from killick.base import times
from killick.base.errors import KillickError
from killick.base.progress import Progress
from killick.base.roots import PathLike, find_root, named_root, no_store_in, root_above
from killick.code.stores import refuse_if_left_out
from killick.code.view import View
from killick.codemap import CodeMap, build_map
from killick.engine import (
    accounting,
    amending,
    browsing,
    checkpoints,
    feedback,
    purging,
    recalling,
    relations,
    reports,
    resealing,
    revising,
    saving,
    sweeping,
)
from killick.engine.consolidation import consolidate
from killick.engine.selection import RecallOptions
from killick.engine.snapshot import Caller, Snapshot
from killick.engine.transaction import Transaction, transact
from killick.engine.workspace import Clock, Workspace
from killick.evidence.advice import FragileAnchor, fragile_anchors
from killick.evidence.cards.making import BUDGET
from killick.evidence.history.earlier_text import History
from killick.evidence.verdicts import Verdict
from killick.memory.note import MoreFields, Note
from killick.memory.record import DEFAULT_CONFIDENCE, PERSONS_SOURCES, Memory
from killick.memory.store.folder import Store
from killick.results.handoffs import Brief, Checkpoint
from killick.results.recall import Recall
from killick.results.relations import Chronicle, Graph, Grounds
from killick.results.upkeep import Chore, Purge, Report, Revisal, Stats, Sweep
from killick.userdata.inbox import Inbox

SOURCE = "python"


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
        self._workspace, self._caller = Workspace(find_root(root), clock, resident), Caller()

    @classmethod
    def init(cls, root: PathLike | None = None, *, clock: Clock = times.now) -> Self:
        """Open the store in `root` or the current folder, making it if there is none."""
        folder = named_root(root) or Path.cwd().resolve()
        refuse_if_left_out(folder)
        return cls(Store.create(folder).root, clock=clock)

    @classmethod
    def find(cls, start: PathLike, *, clock: Clock = times.now) -> Self:
        """Open the project that a file or folder belongs to."""
        if (root := root_above(Path(start).resolve())) is None:
            raise no_store_in(f"{start} or above it")
        return cls(root, clock=clock)

    @classmethod
    def of(cls, workspace: Workspace, caller: Caller | None = None) -> "Project":
        """One that shares a workspace. It is for killick's own adapters, and may change."""
        project = Project.__new__(Project)
        project._workspace, project._caller = workspace, caller or Caller()
        return project

    def below(self) -> dict[str, "Project"]:
        """The projects whose stores lie below this root, by their folders. A guest sees none."""
        inner = {} if self._caller.guest else self._workspace.below()
        return {f: Project.of(each, replace(self._caller, folder=f)) for f, each in inner.items()}

    @property
    def root(self) -> Path:
        return self._workspace.root

    @property
    def store(self) -> Path:
        """The `.killick` or `.aletheia` folder."""
        return self.root / self._workspace.store.name

    def as_agent(self) -> "Project":
        """This project for an agent, which may only propose to undo what a person decided."""
        return Project.of(self._workspace, replace(self._caller, is_agent=True, is_editor=False))

    def as_source(self, source: str) -> "Project":
        """This project as it is for a person's `source`, and for any other as for an agent."""
        return self if source in PERSONS_SOURCES else self.as_agent()

    def as_guest(self, name: str) -> "Project":
        """For an agent elsewhere. It writes as `name`, and sees nothing that is this user's own."""
        return Project.of(self._workspace.for_guests, Caller(is_agent=True, guest=name))

    @contextmanager
    def snapshot(self, view: View | None = None) -> Iterator[Snapshot]:
        """What each method here opens. It is for killick's own adapters, and may change."""
        with self._workspace.turn():
            yield Snapshot(self._workspace, self._caller, view)

    def warm_up(self) -> None:
        """Has a resident project start loading the semantic model, if there is one."""
        self._workspace.index.prepare(with_memories=False)

    # Saving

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
        return self._remember(note, personal)

    def remember_many(
        self,
        notes: Iterable[object],
        *,
        source: str = SOURCE,
        force: bool = False,
        personal: bool = False,
        progress: Progress = None,
    ) -> list[Verdict | KillickError]:
        """Save each note on its own: a mapping with `claim` and any of `remember`'s keywords.

        The answer has a verdict or a refusal for each, in order.
        """
        with self.snapshot() as snapshot:
            read = [Note.or_refusal(each, source, force) for each in notes]
            return saving.save(snapshot, read, personal, progress)

    def supersede(
        self, id: str, claim: str, *, source: str = SOURCE, force: bool = False
    ) -> Verdict:
        """Replace a memory by a new claim about the same evidence, and return the new one."""
        with self.snapshot() as snapshot:
            return self._remember(saving.successor_of(snapshot, id, claim, source, force))

    def draft(self, id: str) -> str:
        """The text from which to `revise` a memory."""
        return revising.draft_of(self.get(id))

    def revise(self, id: str, text: str, *, source: str = SOURCE) -> Verdict:
        """Change a memory to what `text`, in the format of its file, says.

        A new claim, anchor, link, subject or value supersedes it. The rest changes in place.
        """
        with self.snapshot() as snapshot:
            change = partial(revising.revise, reference=id, text=text, source=source)
            return saving.receipt(snapshot, transact(snapshot, change, snapshot.home_of(id).store))

    def promote(self, id: str) -> Verdict:
        """Turn one of the user's own map memories into a memory of the project."""
        with self.snapshot() as snapshot:
            return saving.receipt(snapshot, transact(snapshot, lambda t: saving.promote(t, id)))

    def checkpoint(
        self,
        task: str,
        *,
        step: str = "",
        next: str = "",
        risks: Sequence[str] = (),
        files: Sequence[str] = (),
        done: bool = False,
        source: str = SOURCE,
    ) -> Checkpoint:
        """Note where a task stands on this branch, in place of its last checkpoint, or end it.

        Without `files`, they are those of the last checkpoint and those with uncommitted changes.
        """

        def change(transaction: Transaction) -> Memory:
            if done:
                return checkpoints.end(transaction, task)
            return checkpoints.save(transaction, task, step, next, risks, files, source)

        with self.snapshot() as snapshot:
            return checkpoints.read(snapshot.appraise(transact(snapshot, change)), snapshot.view)

    # Reading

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
        options = RecallOptions(budget, limit, full, stale)
        with self.snapshot() as snapshot:
            request = recalling.Request(query, tag, session, action, reversibility, tool)
            return recalling.answer(snapshot, request, options)

    def search(self, query: str) -> list[Memory]:
        """For a person who browses: unchecked, retracted ones too, and with no record kept."""
        with self.snapshot() as snapshot:
            return browsing.search(snapshot, query)

    def get(self, id: str, *, full: bool = False) -> Verdict:
        """One memory, whatever its status. Its card, if it has one, is cut short unless `full`."""
        with self.snapshot() as snapshot:
            return snapshot.in_full(snapshot.find(id), None if full else BUDGET)

    def has(self, id: str) -> bool:
        """Whether `id` names one of its memories, or an item of its inbox."""
        with self.snapshot() as snapshot:
            is_stored = any(not each.all.lacks(id) for each in snapshot.every_store())
            return is_stored or any(each.id == id for each in Inbox(self.root).items())

    def cards(
        self, ids: Sequence[str] = (), *, limit: int | None = None, progress: Progress = None
    ) -> list[Verdict]:
        """The memories that need a look, or those named. The first `limit` have their `card`."""
        with self.snapshot() as snapshot:
            return reports.cards(snapshot, ids, limit, progress)

    def browse(
        self,
        *,
        state: str = "",
        kind: str = "",
        tag: str = "",
        author: str = "",
        path: str = "",
        personal: bool = False,
    ) -> list[Verdict]:
        """The active memories that fit, oldest first. `state` is a condition, or another status."""
        with self.snapshot() as snapshot:
            return browsing.listing(
                snapshot, browsing.Filters(state, kind, tag, author, path, personal)
            )

    def memories(self, *, personal: bool = False) -> list[Memory]:
        """Every stored memory, whatever its status, oldest first and unchecked."""
        with self.snapshot() as snapshot:
            store = self._workspace.personal if personal else self._workspace.store
            return snapshot.memories_in(store).oldest_first()

    def verify(
        self,
        id: str | Sequence[str] | None = None,
        *,
        since: str | None = None,
        strict: bool = False,
        progress: Progress = None,
    ) -> Report:
        """Check every active memory, or those named. With `strict`, an edited one is unsound too.

        `since` names a commit: the report then holds only what was broken, edited or moved after
        HEAD parted from it, and an `account` of all that was done to the memories. `progress` is
        called with the steps done and the steps in all.
        """
        return self._verify(id, None, since=since, strict=strict, progress=progress)

    def _verify(
        self,
        id: str | Sequence[str] | None,
        former: Store | None,
        *,
        since: str | None = None,
        strict: bool = False,
        progress: Progress = None,
    ) -> Report:
        with self.snapshot() as snapshot:
            baseline = None if since is None else accounting.baseline_at(snapshot, since, former)
            named = tuple(map(self.get, [id] if isinstance(id, str) else id or ()))
            if not named:
                refuse_if_left_out(self.root)
            report = Report(named) if named else reports.report(snapshot, progress)
            report = replace(report, strict=strict)
            return (
                report if since is None else accounting.after(snapshot, report, baseline, bool(id))
            )

    def map(self, topic: str = "", *, budget: int = 600) -> CodeMap:
        """The files that a topic is about, with their key declarations, within `budget` tokens."""
        with self.snapshot() as snapshot:
            return build_map(snapshot.view, topic, budget, self._workspace.cache)

    def lookup(self, subject: str, key: str, *, full: bool = False) -> list[Verdict]:
        """The memory that holds a key. In a tension, all of them, the best evidence first."""
        with self.snapshot() as snapshot:
            return relations.lookup(snapshot, subject, key, None if full else BUDGET)

    def history(self, id: str | None = None, *, subject: str = "", key: str = "") -> Chronicle:
        """Every version of a memory, or of a subject's key."""
        with self.snapshot() as snapshot:
            return relations.history(snapshot, id, subject, key)

    def why(self, id: str) -> Grounds:
        """What a memory rests on, what rests on it, and what contradicts it."""
        with self.snapshot() as snapshot:
            return relations.grounds(snapshot, id)

    def brief(self) -> Brief:
        """The locked rules, this branch's open checkpoints, and the open issues."""
        with self.snapshot() as snapshot:
            return recalling.brief(snapshot)

    def graph(self) -> Graph:
        """The active memories with their subjects, and the questions that keep finding nothing."""
        with self.snapshot() as snapshot:
            return reports.graph(snapshot)

    def stats(self) -> Stats:
        with self.snapshot() as snapshot:
            return reports.stats(snapshot)

    def worklist(self) -> list[Chore]:
        """What memory needs from somebody, each with a move and the ids to cite."""
        with self.snapshot() as snapshot:
            return reports.worklist(snapshot)

    def fragile_anchors(self) -> list[FragileAnchor]:
        """The anchors that keep going stale, each with sturdier ones."""
        with self.snapshot() as snapshot:
            history, verdicts = History(self.root), reports.report(snapshot).memories
            return [each for v in verdicts for each in fragile_anchors(snapshot.view, history, v)]

    # Mending

    def reseal(
        self, id: str, *, force: bool = False, ttl: str = "", source: str = SOURCE
    ) -> Verdict:
        """Vouch that a claim is still true. Only `force` overrules the code."""
        return self._change(id, lambda t: resealing.reseal(t, id, force, ttl, source))

    def reseal_many(
        self, ids: Sequence[str], *, force: bool = False, ttl: str = "", source: str = SOURCE
    ) -> Report:
        """Vouch for several claims: for all of them or, if one is refused, for none."""
        with self.snapshot() as snapshot:
            change = partial(
                resealing.reseal_each, references=ids, force=force, ttl=ttl, source=source
            )
            store = snapshot.home_of(ids[0]).store if ids else None
            verdicts = tuple(map(snapshot.appraise, transact(snapshot, change, store)))
            return Report(verdicts, resealed=tuple(each.id for each in verdicts))

    def reseal_moves(self, *, unsealed: bool = False) -> Report:
        """Record every move of unedited code, and with `unsealed` seal what has no seal."""
        with self.snapshot() as snapshot:
            resealed = transact(snapshot, lambda t: resealing.record_moves(t, unsealed))
            return replace(reports.report(snapshot), resealed=tuple(m.id for m in resealed))

    def set_ttl(self, id: str, ttl: str) -> Verdict:
        """Give a memory a new lifetime, counted from now."""
        return self._change(id, lambda t: amending.set_ttl(t, id, ttl))

    def retract(self, id: str, *, reason: str = "", evidence: str = "") -> Verdict:
        """Withdraw a memory. `evidence` is an anchor that speaks against it."""
        with self.snapshot() as snapshot:
            verdict = self._change(id, lambda t: amending.retract(t, id, reason, evidence))
            falls = snapshot.memories.dependants_of(verdict.id)
            return replace(verdict, falls=tuple(each.id for each in falls))

    def restore(self, id: str) -> Verdict:
        """Make a retracted, superseded or archived memory active again."""
        return self._change(id, lambda t: amending.restore(t, id))

    def confirm(self, id: str) -> Verdict:
        """A person's word that an inference is true. Until then it is an open question."""
        return self._change(id, lambda t: amending.confirm(t, id))

    def lock(self, id: str, *, locked: bool = True) -> Verdict:
        """A locked memory reaches agents in every conversation, and they cannot change it."""
        return self._change(id, lambda t: amending.lock(t, id, locked))

    def consolidate(self, revisions: Iterable[object], *, source: str = SOURCE) -> list[Memory]:
        """Apply all of these revisions, or none. Returns the memories that changed."""
        with self.snapshot() as snapshot:
            return transact(snapshot, partial(consolidate, steps=list(revisions), source=source))

    def outcome(
        self,
        recall: str,
        result: str,
        *,
        memories: Sequence[str] = (),
        note: str = "",
        source: str = SOURCE,
    ) -> list[Revisal]:
        """Report how a recall's memories fared: all of them, or those named.

        A correction needs the user's words as `note`. They are kept as a memory, and the answer
        says what to do about each corrected one.
        """
        with self.snapshot() as snapshot:
            return transact(
                snapshot,
                lambda t: feedback.report_outcome(t, recall, result, memories, note, source),
            )

    def mute(self, id: str, *, session: str | None = None) -> str:
        """Keep a memory out of one conversation, by default the latest. Returns its full id."""
        with self.snapshot() as snapshot:
            return recalling.mute(snapshot, id, session)

    def capture(self, is_on: bool | None = None) -> bool:
        """Whether corrections, instructions and decisions go to the inbox. An argument sets it."""
        inbox = Inbox(self.root)
        if is_on is not None:
            inbox.set_capturing(is_on)
        return inbox.is_capturing

    def lethe(self, *, days: int = 30, apply: bool = False, progress: Progress = None) -> Sweep:
        """Find the superseded memories, and those provably stale for `days`. `apply` archives."""
        with self.snapshot() as snapshot:
            return sweeping.sweep(snapshot, days, apply, progress)

    def purge(self, id: str | None = None, *, grep: str = "", apply: bool = False) -> Purge:
        """Remove one memory, or all that holds a text, for good. A dry run unless `apply`."""
        with self.snapshot() as snapshot:
            return purging.purge(snapshot, id, grep, apply)

    def _remember(self, note: Note, personal: bool = False) -> Verdict:
        with self.snapshot() as snapshot:
            (outcome,) = saving.save(snapshot, [note], personal)
        if isinstance(outcome, KillickError):
            raise outcome
        return outcome

    def _change(self, id: str, change: Callable[[Transaction], Memory]) -> Verdict:
        with self.snapshot() as snapshot:
            return snapshot.in_full(transact(snapshot, change, snapshot.home_of(id).store))
