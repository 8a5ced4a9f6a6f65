"""An import from first to last: rehearsed in memory, then saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from killick.base.errors import KillickError
from killick.base.progress import Progress, tracked
from killick.code.view import View
from killick.engine.saving import Saved, receipt
from killick.engine.transaction import Transaction, transact
from killick.evidence.verdicts import Verdict
from killick.importing.candidates import Candidate, Fault, Omission, Outcome
from killick.importing.readers.facts import with_latest_only
from killick.importing.rehearsal import Admitted, Rehearsal, stage
from killick.importing.sources import read
from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.project import Project

_SOURCE = "import"


@dataclass(frozen=True)
class Importer:
    view: View
    dry_run: bool = False
    """It needs no store."""
    since: datetime | None = None
    progress: Progress = None

    def run(self, sources: Sequence[str]) -> list[Outcome]:
        root = self.view.root
        project = None if self.dry_run and not Store.at(root) else Project(root)
        entries = [entry for name in sources for entry in read(self.view, name)]
        candidates = list(with_latest_only([e for e in entries if isinstance(e, Candidate)]))
        outcomes = []
        for is_personal in (False, True):
            batch = [each for each in candidates if each.is_personal == is_personal]
            outcomes += self._import(project, batch, is_personal) if batch else []
        omissions = (each for each in entries if isinstance(each, Omission))
        outcomes += (Outcome("left-out", each.origin, reason=each.reason) for each in omissions)
        faults = (each for each in entries if isinstance(each, Fault))
        return outcomes + [Outcome("failed", each.origin, reason=each.reason) for each in faults]

    def _import(
        self, project: Project | None, batch: list[Candidate], is_personal: bool
    ) -> list[Outcome]:
        memories = project.memories(personal=is_personal) if project else []
        outcomes, notes = self._rehearse(memories, batch, is_personal)
        if self.dry_run or project is None or not notes:
            return outcomes

        def change(transaction: Transaction) -> list[Saved | KillickError]:
            nonlocal memories, outcomes, notes
            # Somebody may have saved the same notes meanwhile.
            if (now := transaction.memories.oldest_first()) != memories:
                memories, (outcomes, notes) = now, self._rehearse(now, batch, is_personal)
            return [_attempt(transaction, each) for each in tracked(notes, self.progress)]

        with project.snapshot(self.view) as snapshot:
            results = transact(
                snapshot, change, snapshot.workspace.personal if is_personal else None
            )
            saved = iter([receipt(snapshot, r) if isinstance(r, Saved) else r for r in results])
        return [_as_saved(each, next(saved)) if each.verdict else each for each in outcomes]

    def _rehearse(
        self, memories: list[Memory], batch: list[Candidate], is_personal: bool
    ) -> tuple[list[Outcome], list[Admitted]]:
        rehearsal = Rehearsal(self.view, memories, batch, is_personal)
        outcomes = [
            Outcome("older", e.origin) if e.is_older_than(self.since) else rehearsal.admit(e)
            for e in tracked(batch, self.progress)
        ]
        return outcomes, rehearsal.notes


def _attempt(transaction: Transaction, note: Admitted) -> Saved | KillickError:
    try:
        return stage(transaction, note, _SOURCE)
    except KillickError as refusal:
        return refusal


def _as_saved(outcome: Outcome, result: Verdict | KillickError) -> Outcome:
    if isinstance(result, KillickError):
        return Outcome("failed", outcome.origin, reason=str(result))
    return outcome._replace(verdict=result)
