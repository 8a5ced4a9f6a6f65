"""Deciding the fate of each note, on a copy of the store that is never written."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from killick.base.errors import KillickError
from killick.code.view import View
from killick.engine import amending
from killick.engine.saving import Saved, remember
from killick.engine.snapshot import Caller, Snapshot
from killick.engine.transaction import Transaction
from killick.engine.workspace import Workspace
from killick.evidence.sealing import KeptPins
from killick.importing.candidates import Candidate, Fate, Outcome
from killick.importing.prose import sentences
from killick.importing.provenance import Provenance
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.recall.conflict_keys import fact_key
from killick.trust.conflicts import Conflicts, agree, conflicts_of


class Admitted(NamedTuple):
    fields: dict[str, object]
    """As `Note.from_json` takes them."""
    is_locked: bool


class Rehearsal:
    def __init__(
        self, view: View, memories: Sequence[Memory], batch: Sequence[Candidate], is_personal: bool
    ) -> None:
        self.notes: list[Admitted] = []
        """What is to be saved: one for each "imported" outcome."""
        self._provenance = Provenance(memories, batch)
        self._stored = {memory.id for memory in memories}
        # A workspace of its own, so that nothing staged here can reach a commit.
        workspace = Workspace(view.root)
        snapshot = Snapshot(workspace, Caller(), view)
        self._transaction = Transaction(snapshot, workspace.personal if is_personal else None)
        self._judge, memory_set = snapshot.judge, self._transaction.memories.all
        # A note that lost to another in the first import must lose again after that one is retired.
        earlier = filter(None, map(self._provenance.memory_of, batch))
        self._conflicts = Conflicts([*memory_set.active(), *(_as_active(each) for each in earlier)])
        self._keyed = Conflicts(each for each in memory_set.active() if each.key)
        self._claims: set[str] = set()
        self._replaced: set[str] = set()

    def admit(self, candidate: Candidate) -> Outcome:
        note = candidate.as_note()
        try:
            # First of all, so that no other outcome repeats a secret.
            Note.from_json(note, "", force=True)
            return self._turned_away(candidate) or self._tried(candidate, note)
        except KillickError as refusal:
            return Outcome("failed", candidate.origin, reason=str(refusal))

    def _turned_away(self, candidate: Candidate) -> Outcome | None:
        known = self._provenance.memory_of(candidate)
        if reason := candidate.objection:
            if known and known.is_active and not candidate.key:
                reason += f"; it is still in memory as {known.id}"
            return _outcome("left-out", candidate, reason)
        is_known = known and not self._provenance.returns_to_an_old_value(candidate)
        if is_known or candidate.claim in self._claims:
            return _outcome("known", candidate)
        return self._outdated(candidate, self._provenance.holders_of(candidate))

    def _tried(self, candidate: Candidate, note: dict[str, object]) -> Outcome:
        memory = stage(self._transaction, Admitted(note, candidate.is_locked), "").memory
        verdict = self._judge.verdict(memory)
        if verdict.contradiction:
            return _outcome("left-out", candidate, verdict.contradiction)
        # Keys tell facts apart better than their words can: "user 41", "user 42".
        if conflict := (self._clash if candidate.key else self._conflict)(candidate, memory):
            return conflict
        self._conflicts.update(memory)
        self._keyed.update(memory)
        self._claims.add(candidate.claim)
        fields = note | {"supersedes": self._replaced_by(candidate, memory)}
        self.notes.append(Admitted(fields, candidate.is_locked))
        return _outcome("imported", candidate)._replace(verdict=verdict)

    def _conflict(self, candidate: Candidate, memory: Memory) -> Outcome | None:
        conflicts = conflicts_of(memory, self._conflicts.similar_to(memory))
        if not conflicts:
            return None
        if any(each.relation == "duplicates" for each in conflicts):
            return _outcome("known", candidate)
        return self._in_conflict(candidate, conflicts[0].memory)

    def _clash(self, fact: Candidate, memory: Memory) -> Outcome | None:
        """An import replaces only imported values."""
        holders = self._holders_of(memory)
        if any(agree(memory, each) for each in holders):
            return _outcome("known", fact)
        conflicts = (self._in_conflict(fact, each) for each in holders if not each.origin)
        return next(conflicts, None) or self._outdated(fact, holders)

    def _outdated(self, fact: Candidate, holders: list[Memory]) -> Outcome | None:
        later = next((each for each in holders if fact.is_older_than(each.created)), None)
        if later is None:
            return None
        return _outcome("left-out", fact, f"{self._name_of(later)} has a later value")

    def _replaced_by(self, fact: Candidate, memory: Memory) -> list[str]:
        """The stored values of its key, under any name of its subject. Each goes only once."""
        holders = [
            *self._provenance.holders_of(fact),
            *self._holders_of(memory),
        ]
        ids = ({each.id for each in holders} & self._stored) - self._replaced
        self._replaced |= ids
        return sorted(ids)

    def _holders_of(self, memory: Memory) -> list[Memory]:
        return list(self._keyed.with_keys([fact_key(memory.subject, memory.key)]))

    def _in_conflict(self, candidate: Candidate, other: Memory) -> Outcome:
        reason = f'it contradicts {self._name_of(other)} ("{other.claim}")'
        return _outcome("conflict", candidate, reason)

    def _name_of(self, memory: Memory) -> str:
        return memory.id if memory.id in self._stored else memory.origin


def stage(transaction: Transaction, admitted: Admitted, source: str) -> Saved:
    """Only a single sentence can be borne out by a value. The rehearsal settles the conflicts."""
    note = Note.from_json(admitted.fields, source, force=True)
    pins: KeptPins = "with a value" if len(sentences(note.claim)) == 1 else "none"
    saved = remember(transaction, note, pins)
    if admitted.is_locked:
        return saved._replace(memory=amending.lock(transaction, saved.memory.id, is_locked=True))
    return saved


def _as_active(memory: Memory) -> Memory:
    return replace(memory, status="active")


def _outcome(fate: Fate, candidate: Candidate, reason: str = "") -> Outcome:
    return Outcome(
        fate, candidate.origin, candidate.claim, reason, is_personal=candidate.is_personal
    )
