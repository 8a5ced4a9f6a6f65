"""Answers about a whole store, or about a memory's place among the others."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from operator import attrgetter

from killick.base.errors import KillickError, NotFoundError
from killick.base.progress import Progress, tracked
from killick.code.git.timeline import CommitFiles, fork_point
from killick.engine import feedback
from killick.engine.accounting import account
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction, transact
from killick.evidence.cards.dealing import by_change
from killick.evidence.history.baseline import Baseline
from killick.evidence.history.long_stale import stale_since
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.results.teamwork import Chronicle, Graph, Grounds, Version
from killick.results.upkeep import Chore, Report, Stats, Sweep
from killick.trust import lineage
from killick.trust.decided import is_decided, is_persons_own
from killick.trust.keyed import rank
from killick.trust.lineage import is_sound
from killick.trust.trends import ENOUGH_RECALLS, gaps, weeks
from killick.trust.worklist import chores
from killick.userdata.inbox import Inbox
from killick.userdata.recall_log import RecallLog

_MOST_DAYS = 36_500


def report(snapshot: Snapshot, progress: Progress = None) -> Report:
    memories = [each for each in snapshot.memories.oldest_first() if each.is_active]
    # File by file, since only a few syntax trees are kept.
    in_turn = tracked(sorted(memories, key=attrgetter("anchors")), progress)
    verdicts = {m.id: snapshot.appraise(m, snapshot.memories.similar_to(m)) for m in in_turn}
    return Report(tuple(verdicts[m.id] for m in memories), tuple(snapshot.memories.all.problems))


def cards(
    snapshot: Snapshot, references: Sequence[str], limit: int | None, progress: Progress
) -> list[Verdict]:
    """Those that rest on other memories come last, since settling those may settle them."""
    named = [snapshot.appraise(snapshot.find(each)) for each in references]
    due = named or [each for each in report(snapshot, progress).memories if each.needs_a_look]
    due = by_change(sorted(due, key=lambda each: bool(each.memory.supports)))
    dealt = list(islice(snapshot.cards(due), limit))
    return [*dealt, *due[len(dealt) :]]


def since(snapshot: Snapshot, reference: str) -> Baseline | None:
    if (commit := fork_point(snapshot.root, reference)) is None:
        return None
    workspace = snapshot.workspace
    return Baseline(CommitFiles(workspace.disk, commit), workspace.store, snapshot.now)


def after(snapshot: Snapshot, whole: Report, baseline: Baseline | None, is_named: bool) -> Report:
    """What has happened since the baseline. Before the first commit there is none: all is new."""
    recent = whole.after(baseline) if baseline else whole
    ids, then = {each.id for each in whole.memories}, baseline.memories() if baseline else []
    then = [each for each in then if each.id in ids or not is_named]
    return replace(recent, account=account(snapshot, then, whole.memories, recent.memories))


def stats(snapshot: Snapshot) -> Stats:
    stored = snapshot.memories.all
    retired = (Verdict(each, "unanchored") for each in stored.by_id.values() if not each.is_active)
    verdicts = [*report(snapshot).memories, *retired]
    recalls = RecallLog(snapshot.root).all()
    has_trend = len(recalls) >= ENOUGH_RECALLS
    trend = weeks(recalls, snapshot.journal.all(), stored.active()) if has_trend else ()
    return replace(Stats.of(verdicts, stored.problems), recalls=len(recalls), weeks=trend)


def worklist(snapshot: Snapshot) -> list[Chore]:
    verdicts, inbox = report(snapshot).memories, Inbox(snapshot.root)
    if snapshot.caller.guest:
        return list(chores(verdicts, [], [], snapshot.now))
    feedback.capture_commits(snapshot.root)
    closed = snapshot.workspace.cleanups.closed_items()
    items = [each for each in inbox.items() if each.id not in closed]
    return list(chores(verdicts, items, RecallLog(snapshot.root).all(), snapshot.now))


def graph(snapshot: Snapshot) -> Graph:
    verdicts = report(snapshot).memories
    links = (link for v in verdicts if is_sound(v) for link in lineage.links_of(v.memory))
    recalls = [] if snapshot.caller.guest else RecallLog(snapshot.root).all()
    return Graph(
        snapshot.root.name,
        verdicts,
        lineage.subjects_of(verdicts),
        tuple(each for each in links if each.type != lineage.ALIAS),
        tuple(each.query for each in gaps(recalls)),
    )


def sweep(snapshot: Snapshot, days: int, apply: bool, progress: Progress) -> Sweep:
    if not 0 <= days <= _MOST_DAYS:
        raise KillickError(f"the days must be a number from 0 to {_MOST_DAYS}")
    judge, before = snapshot.judge, snapshot.now - timedelta(days)
    stale = [each for each in report(snapshot, progress).memories if each.has_lapsed]
    due = list(stale_since(before, stale, judge, snapshot.workspace.store, progress))
    spared = len(stale) - len(due)
    due += [judge.verdict(m) for m in snapshot.memories.oldest_first() if m.status == "superseded"]

    def archive(transaction: Transaction) -> set[str]:
        archived = {each.id for each in transaction.archive(each.memory for each in due)}
        transaction.clear_old_seals(before)
        return archived

    if apply:
        archived = transact(snapshot, archive)
        due = [each for each in due if each.id in archived]
    return Sweep(tuple(sorted(due, key=lambda each: each.memory.age_order)), days, apply, spared)


def lookup(snapshot: Snapshot, subject: str, key: str) -> list[Verdict]:
    _, found = _on_key(snapshot, subject, key)
    if not (verdicts := [snapshot.in_full(each) for each in found if each.is_active]):
        raise NotFoundError(f"{key!r} of {subject!r} has no value now; see its history")
    ranks = {each.id: rank(each, snapshot.journal.witnesses(each.id)) for each in verdicts}
    verdicts.sort(key=lambda v: (v.has_lapsed, -ranks[v.id], -v.memory.age_order))
    # An agent's evidence does not put a person's decision in second place.
    return sorted(verdicts, key=lambda v: not (is_decided(v.memory) and is_persons_own(v.memory)))


def history(snapshot: Snapshot, reference: str | None, subject: str, key: str) -> Chronicle:
    if reference is None:
        stored, starts = _on_key(snapshot, subject, key)
    else:
        memory = (stored := snapshot.home_of(reference).all).find(reference)
        starts = [memory, *lineage.on_key(stored, memory.subject, memory.key, snapshot.judge)]
    found = lineage.versions_of(stored, starts)
    versions = (Version(snapshot.appraise(each), lineage.end_of(each, stored)) for each in found)
    related = lineage.on_their_subjects(stored, found)
    witnesses = (witness for each in related for witness in snapshot.journal.witnesses(each.id))
    return Chronicle(tuple(versions), lineage.writers_of([*related, *witnesses]))


def grounds(snapshot: Snapshot, reference: str) -> Grounds:
    stored, appraise = snapshot.home_of(reference).all, snapshot.appraise
    verdict = appraise(stored.find(reference))
    return Grounds(
        verdict,
        supports=tuple(map(appraise, lineage.supports_of(stored, verdict.memory))),
        dependants=tuple(map(appraise, stored.dependants_of(verdict.id))),
        tensions=tuple(appraise(snapshot.find(each)) for each in verdict.tensions),
    )


def _on_key(snapshot: Snapshot, subject: str, key: str) -> tuple[MemorySet, list[Memory]]:
    if not (subject.strip() and key.strip()):
        raise KillickError("give an id, or a subject and a key")
    stores = (each.all for each in snapshot.every_store())
    found = [(each, lineage.on_key(each, subject, key, snapshot.judge)) for each in stores]
    stored, memories = max(found, key=lambda p: (any(m.is_active for m in p[1]), bool(p[1])))
    if not memories:
        doubt = "; verify lists files that cannot be read" * bool(stored.problems)
        raise NotFoundError(f"the subject {subject!r} has no key {key!r}{doubt}")
    return stored, memories
