"""The account of a change: each memory as it was at an earlier commit, beside what it is now."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from killick.code.git.timeline import CommitFiles, fork_point
from killick.engine.snapshot import Snapshot
from killick.evidence.cards.making import by_change
from killick.evidence.history.baseline import Baseline
from killick.evidence.verdicts import Verdict
from killick.memory.record import PERSONS_SOURCES, Memory, SealedBy, claim_hash
from killick.memory.store.folder import Store
from killick.results.account import Account, Fate, Reseal, Revision
from killick.results.upkeep import Report
from killick.trust import decided
from killick.trust.decided import UNNAMED

_MOST_CARDS = 100


def baseline_at(snapshot: Snapshot, reference: str, former: Store | None) -> Baseline | None:
    """`former` is where the store lay then, if it has moved."""
    if (commit := fork_point(snapshot.root, reference)) is None:
        return None
    workspace = snapshot.workspace
    files = CommitFiles(workspace.disk, commit, former_root=former.root if former else None)
    return Baseline(files, former or workspace.store, snapshot.now)


def of_deleted_store(snapshot: Snapshot, commit: str, store: Store) -> Report:
    """Its folder may have gone too, so the snapshot is of one above it."""
    files = CommitFiles(snapshot.workspace.disk, commit, former_root=store.root)
    lost = [
        Revision(each, "deleted", lacks_a_person=decided.is_decided(each))
        for each in Baseline(files, store, snapshot.now).memories()
    ]
    account = Account(
        overruled=tuple(each for each in lost if decided.prescribes(each.was)),
        retired=tuple(each for each in lost if not decided.prescribes(each.was)),
    )
    return Report((), since=commit, account=account)


def after(snapshot: Snapshot, whole: Report, baseline: Baseline | None, is_named: bool) -> Report:
    """What has happened since the baseline. Before the first commit there is none: all is new."""
    recent = whole.after(baseline) if baseline else whole
    ids, then = {each.id for each in whole.memories}, baseline.memories() if baseline else []
    then = [each for each in then if each.id in ids or not is_named]
    return replace(recent, account=_account(snapshot, then, whole.memories, recent.memories))


def _account(
    snapshot: Snapshot, then: Iterable[Memory], now: Iterable[Verdict], news: Sequence[Verdict]
) -> Account:
    """`news` are those of `now` that the change broke, edited or moved."""
    earlier = {each.id: each for each in then}
    active = {each.id: each for each in now if each.memory.is_active}
    comparison = _Comparison(snapshot, active)
    changed = [m for m in earlier.values() if m.id not in active or m != active[m.id].memory]
    revisions = [each for each in map(comparison.revision, changed) if each]
    others = [each for each in revisions if not decided.prescribes(each.was)]
    successors = {each.now.id for each in revisions if each.now}
    reseals = {each.over.id: each for each in map(comparison.reseal, changed) if each}
    news = [each for each in news if each.id in active]
    return Account(
        overruled=tuple(each for each in revisions if decided.prescribes(each.was)),
        broken=_with_cards(snapshot, (each for each in news if each.is_broken)),
        doubted=_with_cards(snapshot, (v for v in news if v.is_doubted and not v.is_broken)),
        moved=tuple(each for each in news if each.state == "moved" and not each.is_doubted),
        resealed=tuple(
            replace(reseals[over.id], over=over)
            for over in _with_cards(snapshot, (each.over for each in reseals.values()))
        ),
        amended=tuple(each for each in others if each.was.id in active),
        added=tuple(v for v in active.values() if v.id not in earlier and v.id not in successors),
        retired=tuple(each for each in others if each.was.id not in active),
    )


def _with_cards(snapshot: Snapshot, verdicts: Iterable[Verdict]) -> tuple[Verdict, ...]:
    """Cards take time to make, and no summary has room for more."""
    due = by_change(verdicts)
    return (*snapshot.cards(due[:_MOST_CARDS]), *due[_MOST_CARDS:])


class _Comparison:
    def __init__(self, snapshot: Snapshot, active: dict[str, Verdict]) -> None:
        self._snapshot, self._active = snapshot, active
        self._stored, self._judge = snapshot.memories.all, snapshot.judge

    def reseal(self, was: Memory) -> Reseal | None:
        now = self._active.get(was.id)
        if now is None or now.claim != was.claim or now.memory.seals == was.seals:
            return None
        over, old_seals = self._judge.verdict(was), list(was.seals)
        signers = [each.by for each in reversed(now.memory.seals) if each not in old_seals]
        # A recorded move, or a seal in a newer format, keeps its signature and settles no doubt.
        is_vouched = any(each != over.sealed_by for each in signers)
        has_settled = _is_in_question(over) and not _is_in_question(now)
        if not (signers and (is_vouched or has_settled)):
            return None
        return Reseal(now, tuple(dict.fromkeys(signers)), over)

    def revision(self, was: Memory) -> Revision | None:
        now = self._active.get(was.id)
        found = self._amendment(was, now) if now else self._retirement(was)
        return found and replace(found, lacks_a_person=decided.is_decided(was) and not found.by)

    def _amendment(self, was: Memory, now: Verdict) -> Revision | None:
        before, memory = self._judge.verdict(was), now.memory
        losses, by = list(decided.losses(before, memory)), _overruler(was, memory)
        reseal = self.reseal(was) if decided.prescribes(was) and before.is_broken else None
        if reseal:
            by = by if losses else _name_of(reseal.by[-1])
            losses.append(f"resealed over code that breaks it: {before.reason}")
        if (was.claim.split(), was.value) != (memory.claim.split(), memory.value):
            # Whoever seals the new words vouches for them, and for nothing else.
            seal = memory.seal if memory.seal != was.seal and not losses else None
            by = _name_of(seal.by) if seal and seal.claim == claim_hash(memory.claim) else ""
            return Revision(was, "reworded", now, tuple(losses), by=by)
        return Revision(was, "weakened", now, tuple(losses), by=by) if losses else None

    def _retirement(self, was: Memory) -> Revision:
        if (memory := self._stored.by_id.get(was.id)) is None:
            return self._loss(was)
        fate: Fate = "archived" if memory.status == "active" else memory.status
        if (heir := self._stored.heir_of(memory)) is None:
            return Revision(was, fate, reason=memory.retracted_because, by=_overruler(was, memory))
        before, successor = self._judge.verdict(was), self._stored.by_id[memory.superseded_by]
        # After several steps, the heir's reason is about a memory that the reviewer never saw.
        is_told_by_code = successor is not heir and before.is_broken
        return Revision(
            was,
            fate,
            self._active.get(heir.id) or self._snapshot.appraise(heir),
            tuple(decided.losses(before, heir)),
            before.reason if is_told_by_code else successor.reason,
            _overruler(was, memory) or _person_behind(heir),
            agent="" if heir.source in PERSONS_SOURCES else heir.source,
        )

    def _loss(self, was: Memory) -> Revision:
        if was.id in self._purged:
            # Git still has the words, but they were purged so that nobody should read them.
            blank = Memory(was.id, "", kind=was.kind, locked=was.locked, file=was.file)
            return Revision(blank, "purged", by=UNNAMED)
        is_there = any(each.path == was.file for each in self._stored.problems)
        return Revision(was, "unreadable" if is_there else "deleted")

    @cached_property
    def _purged(self) -> frozenset[str]:
        return self._snapshot.workspace.store.purged()


def _is_in_question(verdict: Verdict) -> bool:
    return verdict.is_broken or verdict.is_doubted


def _overruler(was: Memory, now: Memory) -> str:
    """A record that was there before the change is of an earlier one."""
    is_new = (now.overruled_by, now.overruled_at) != (was.overruled_by, was.overruled_at)
    return now.overruled_by if is_new and not now.retired_elsewhere else ""


def _person_behind(heir: Memory) -> str:
    """Anybody may have written a file that has no source."""
    is_known = heir.source and decided.is_persons_own(heir)
    return (heir.confirmed_by or heir.author or UNNAMED) if is_known else ""


def _name_of(signer: SealedBy) -> str:
    return (signer.author or UNNAMED) if signer.source in PERSONS_SOURCES else ""
