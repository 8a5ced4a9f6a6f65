"""The part of `Project` that is about standing: who vouches for a memory, and how it has fared."""

from collections.abc import Container, Iterable, Sequence
from typing import cast, get_args

from killick.base.errors import KillickError
from killick.base.progress import Progress, tracked
from killick.code.view import View
from killick.engine.access import BY_AGE, Access, Check
from killick.engine.consolidation import Consolidation
from killick.engine.purging import purge
from killick.engine.transaction import Transaction
from killick.evidence.judge import Judge
from killick.evidence.recollection import FINDINGS
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.memory.store.journal import Result
from killick.recall.sessions import Session
from killick.results.upkeep import Chore, Purge, Report, Revisal
from killick.trust.conflicts import Conflicts, disputed
from killick.trust.corrections import says_something_new
from killick.trust.inbox import Inbox
from killick.trust.recalls import RecallEntry, RecallLog
from killick.trust.worklist import chores

SOURCE = "python"


class Stewardship(Access):
    def confirm(self, id: str) -> Verdict:
        """A person's word that an inference is true. Until then it is an open question."""
        return self._revise(lambda revision: revision.confirm(id), self._store_of(id))

    def lock(self, id: str, *, locked: bool = True) -> Verdict:
        """A locked memory reaches agents in every conversation, and they cannot change it."""
        return self._revise(lambda revision: revision.lock(id, locked), self._store_of(id))

    def mute(self, id: str, *, session: str | None = None) -> str:
        """Keep a memory out of one conversation, by default the latest. Returns its full id."""
        memory = self._find(id)
        if memory.locked or memory.enforce == "hard":
            raise KillickError(f"{memory.id} is a locked or hard rule, which cannot be muted")
        if self._guest and not session:
            raise KillickError("name the `session` in which to mute it")
        sessions = (each.session for each in reversed(RecallLog(self.root).all()))
        latest = next((each for each in sessions if each and not each.startswith("key:")), None)
        # An agent seldom knows the name that its host's hooks give to its conversation.
        for name in {session} if session else {None, latest}:
            Session(self.root, name).mute(memory.id)
        return memory.id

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
        if result not in get_args(Result):
            raise KillickError(f"the outcome {result!r} is none of {', '.join(get_args(Result))}")
        if result == "corrected" and not note.strip():
            raise KillickError("a correction needs a note: what the user said")
        recalled = RecallLog(self.root).find(recall)
        targets = [self._find(each) for each in memories or recalled.claims]
        if strangers := [each.id for each in targets if each.id not in recalled.claims]:
            raise KillickError(f"the recall {recalled.id} did not give {strangers[0]}")
        if not targets and result == "corrected":
            raise KillickError(
                f"the recall {recalled.id} gave nothing to correct; remember the note instead"
            )
        revisals = [Revisal(each.id) for each in targets]
        if result == "corrected":
            revisals = self._keep_correction(targets, note, recalled, source)
        self._journal_outcomes([each.id for each in targets], recalled, cast(Result, result))
        return revisals

    def worklist(self) -> list[Chore]:
        """What memory needs from somebody, each with a move and the ids to cite."""
        with self._workspace.turn:
            memory_set = self._memory_set()
            judge = self._judge(memory_set.find)
            verdicts = self._report(judge, memory_set).memories
        if self._guest:
            return list(chores(verdicts, [], [], judge.now))
        (inbox := Inbox(self.root)).capture_commits()
        closed = self._workspace.errands.closed_letters()
        letters = [each for each in inbox.letters() if each.id not in closed]
        return list(chores(verdicts, letters, RecallLog(self.root).all(), judge.now))

    def consolidate(self, revisions: Iterable[object], *, source: str = SOURCE) -> list[Memory]:
        """Apply all of these revisions, or none. Returns the memories that changed."""
        inbox = Inbox(self.root)
        with self._revision() as revision:
            batch = Consolidation(revision, None if self._guest else inbox, source)
            for number, step in enumerate(revisions, start=1):
                try:
                    batch.apply(step)
                except KillickError as refusal:
                    refusal.args = (f"revision {number} was refused, so none was made: {refusal}",)
                    raise
        return list({memory.id: memory for _, memory in revision.log}.values())

    def capture(self, is_on: bool | None = None) -> bool:
        """Whether corrections, instructions and decisions go to the inbox. An argument sets it."""
        inbox = Inbox(self.root)
        if is_on is not None:
            inbox.set_capturing(is_on)
        return inbox.is_capturing

    def purge(self, id: str | None = None, *, grep: str = "", apply: bool = False) -> Purge:
        """Remove one memory, or all that holds a text, for good. A dry run unless `apply`."""
        with self._alone() if apply else self._workspace.turn:
            is_back = id in self._workspace.store.purged()
            memory = Memory(id, id) if id and is_back else self._find(id) if id else None
            return purge(self._workspace, memory, grep, apply)

    def _report(self, judge: Judge, memory_set: MemorySet, progress: Progress = None) -> Report:
        memories = sorted(memory_set.active(), key=BY_AGE)
        among = disputed(memories, self._workspace.store)
        ids, kin = {each.id for each in among}, Conflicts(among).kin
        check = self._appraiser(judge, lambda memory: kin(memory) if memory.id in ids else ())
        files = {each.file for each in memories}
        with self._workspace.store.memo.reading_all(FINDINGS, files) as known:
            verdicts = _check_all(memories, known, check, judge.view, progress)
        return Report(verdicts, tuple(memory_set.problems))

    def _keep_correction(
        self, targets: list[Memory], note: str, recalled: RecallEntry, source: str
    ) -> list[Revisal]:
        disputed = {each.id for each in targets if says_something_new(note, each, recalled.query)}
        # Words that may be about a personal memory are as private as it is.
        store = self._workspace.personal if any(each.is_personal for each in targets) else None
        links = [
            f"{'contradicts' if each.id in disputed else 'relates'}:{each.id}"
            for each in targets
            if self._store_of(each.id) is store
        ]
        words = Note(note, source=source, force=True, kind="correction", voice="said", links=links)

        def keep(revision: Transaction) -> Memory:
            same = (
                m
                for m in revision.memory_set.active()
                if (m.claim, m.links) == (note.strip(), tuple(links))
            )
            return next(same, None) or revision.remember(words)

        kept = self._revise(keep, store)
        return [Revisal(m.id, "revise" if m.id in disputed else "narrow", kept.id) for m in targets]


def _check_all(
    memories: list[Memory], known: Container[str], check: Check, view: View, progress: Progress
) -> tuple[Verdict, ...]:
    """Those that were never checked go file by file, so that one tree at a time is held."""
    in_turn = sorted(memories, key=lambda each: () if each.file in known else each.anchors)
    verdicts, last = {}, ""
    for memory in tracked(in_turn, progress):
        is_new = memory.file not in known
        verdicts[memory.id] = verdict = check(memory)
        if is_new and verdict.anchors and (path := verdict.anchors[0].path or "") != last:
            view.let_go(last)
            last = path
    return tuple([verdicts[each.id] for each in memories])
