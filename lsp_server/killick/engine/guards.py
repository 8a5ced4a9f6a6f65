"""What stands in the way of a change: conflicts, unsound support, and an agent's limits."""

from collections.abc import Sequence
from typing import Any

from killick.base.errors import ConflictError, KillickError
from killick.code.disk import is_project_code
from killick.code.names import path_of
from killick.engine.memories import Memories
from killick.engine.snapshot import Snapshot
from killick.memory.record import Memory
from killick.render.text import one_line
from killick.trust.conflicts import conflicts_of
from killick.trust.standing import tensions_of
from killick.userdata.inbox import Inbox


class Guards:
    def __init__(self, snapshot: Snapshot, memories: Memories) -> None:
        self._memories, self._judge = memories, snapshot.judge
        self._is_by_agent = snapshot.caller.is_agent

    def refuse_conflicts(self, memory: Memory) -> None:
        if conflicts := conflicts_of(memory, self._memories.similar_to(memory)):
            other, relation = conflicts[0]
            message = (
                f'the claim {relation} {other.id} ("{one_line(other.claim)}"); '
                "supersede that one, or force this one"
            )
            raise ConflictError(message, [conflict.memory.id for conflict in conflicts])

    def refuse_unsound_support(self, memory: Memory) -> None:
        if not memory.supports:
            return
        dependants = (
            each.id for old in memory.supersedes for each in self._memories.dependants_of(old)
        )
        if circle := {*memory.supersedes, *dependants}.intersection(memory.supports):
            raise KillickError(f"it cannot rest on {min(circle)}, which it would bring down")
        if self._judge.verdict(memory).altitude is None:
            raise KillickError("nothing may rest on inferences alone; add other evidence")

    def refuse_locked(self, memory: Memory | None) -> None:
        if self._is_by_agent and memory and memory.locked:
            raise KillickError(f"{memory.id} is locked, so only a person can change it")

    def refuse_to_retire(
        self, memory: Memory, cited: Sequence[str], wish: str, proposal: dict[str, Any]
    ) -> None:
        """Checks an agent's wish to take a memory out of use, for which it cites these anchors."""
        self.refuse_locked(memory)
        if not self._is_by_agent or (verdict := self._judge.verdict(memory)).state == "stale":
            return
        if other := self._locked_on(memory):
            raise KillickError(
                f"{other.id} is locked and needs {memory.id}, so only a person can change that"
            )
        is_fact = memory.kind != "checkpoint"
        rivals = (
            tensions_of(verdict, self._judge, self._memories.similar_to(memory)) if is_fact else ()
        )
        if rivals and not any(self._is_evidence(each, {memory.id, *rivals}) for each in cited):
            inbox = Inbox(self._judge.view.root)
            item = inbox.add(f"an agent would {wish}", proposal, needs_person=True)
            raise KillickError(
                f"{memory.id} is in tension with {', '.join(rivals)}; cite evidence, "
                f"or leave it to a person, to whom it was put as {item}"
            )

    def may_retire(self, memory: Memory) -> bool:
        """Without being named in a request."""
        is_fixed = memory.locked or memory.enforce == "hard"
        return not (self._is_by_agent and (is_fixed or self._locked_on(memory)))

    def _locked_on(self, memory: Memory) -> Memory | None:
        """A locked memory that rests on this one, or is called up by its triggers."""
        is_shared = memory.group and memory.triggers
        group = (
            (m for m in self._memories.all.active() if m.group == memory.group) if is_shared else ()
        )
        return next(
            (m for m in (*self._memories.dependants_of(memory.id), *group) if m.locked), None
        )

    def _is_evidence(self, anchor: str, parties: set[str]) -> bool:
        """One side's word is none, unless the user corrected it so or the code bears it out."""
        kind, _, target = anchor.partition(":")
        if kind != "memory":
            return is_project_code(path_of(target))
        witness = self._memories.find(target)
        is_partial = not parties.isdisjoint((witness.id, *witness.supports))
        return (
            not is_partial
            or witness.kind == "correction"
            or self._judge.verdict(witness).is_verified
        )
