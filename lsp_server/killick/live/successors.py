"""New words for a memory, from somebody who expects the code to check them as it did the old."""

from collections.abc import Sequence
from dataclasses import replace

from killick.base.errors import KillickError
from killick.engine import saving
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction, rehearse
from killick.evidence.anchors import Anchor
from killick.evidence.sealing import surviving_anchors
from killick.evidence.verdicts import Verdict
from killick.live.project import SOURCE, LiveProject
from killick.memory.note import Note
from killick.memory.record import anchor_kind


def evidence_kept(verdict: Verdict) -> list[Anchor]:
    return surviving_anchors(verdict, implied=False) or surviving_anchors(verdict, implied=True)


def supersede(
    project: LiveProject, memory_id: str, claim: str, anchors: Sequence[str] | None, force: bool
) -> Verdict:
    """Without `anchors`, it rests on what is left of the old evidence."""
    with project.snapshot() as snapshot:
        note = saving.successor_of(snapshot, memory_id, claim, SOURCE, force)
        if anchors is not None:
            note = replace(note, anchors=anchors)
        elif not (note.anchors or force):
            _refuse_to_lose_all_evidence(snapshot, note)
    return project.remember_note(note)


def _refuse_to_lose_all_evidence(snapshot: Snapshot, successor: Note) -> None:
    old = snapshot.verdict(snapshot.find(successor.supersedes[0]))

    def change(transaction: Transaction) -> None:
        # The new words may name other code, which then becomes its evidence.
        anchors = saving.remember(transaction, successor).memory.anchors
        if all(anchor_kind(each) == "exists" for each in anchors):
            advice = "Choose code for it to rest on, or retract the memory"
            raise KillickError(f"Nothing would check the new claim: {old.reason}. {advice}.")

    if old.is_broken or old.reason_code == "unchecked":
        rehearse(snapshot, change)
