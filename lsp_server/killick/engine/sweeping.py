"""`lethe`: archiving what has long been of no use, and clearing away old seals."""

from datetime import datetime, timedelta

from killick.base.errors import KillickError
from killick.base.progress import Progress
from killick.engine import amending
from killick.engine.reports import report
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction, transact
from killick.evidence.history.long_stale import stale_since
from killick.memory.store.seals import SEALS, SealFiles, outdated
from killick.results.upkeep import Sweep

_MOST_DAYS = 36_500


def sweep(snapshot: Snapshot, days: int, apply: bool, progress: Progress) -> Sweep:
    if not 0 <= days <= _MOST_DAYS:
        raise KillickError(f"the days must be a number from 0 to {_MOST_DAYS}")
    judge, before = snapshot.judge, snapshot.now - timedelta(days)
    stale = [each for each in report(snapshot, progress).memories if each.has_lapsed]
    due = list(stale_since(before, stale, judge, snapshot.workspace.store, progress))
    spared = len(stale) - len(due)
    due += [judge.verdict(m) for m in snapshot.memories.oldest_first() if m.status == "superseded"]

    def archive(transaction: Transaction) -> set[str]:
        archived = {each.id for each in amending.archive(transaction, (v.memory for v in due))}
        _clear_old_seals(transaction, before)
        return archived

    if apply:
        archived = transact(snapshot, archive)
        due = [each for each in due if each.id in archived]
    return Sweep(tuple(sorted(due, key=lambda each: each.memory.age_order)), days, apply, spared)


def _clear_old_seals(transaction: Transaction, before: datetime) -> None:
    """Those that were replaced by then, but for one that the code has gone back to."""
    for memory in transaction.memories.all.by_id.values():
        if isinstance(seals := memory.seals, SealFiles) and (old := outdated(seals.names, before)):
            in_use = transaction.judge.verdict(memory).sealed_by
            newest = [each.by for name, each in seals.by_name.items() if name not in old]
            for name in old:
                if (
                    in_use in newest
                    or name not in seals.by_name
                    or seals.by_name[name].by != in_use
                ):
                    transaction.store.stage(f"{SEALS}/{memory.id}", name, None)
