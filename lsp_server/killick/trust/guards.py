"""What stands in the way of a change: conflicts, unsound support, and an agent's limits."""

from typing import Any

from killick.errors import ConflictError, KillickError
from killick.evidence.judge import Judge
from killick.memory.record import Memory
from killick.memory.shelf import Shelf
from killick.render.text import one_line
from killick.trust.conflicts import Conflicts
from killick.trust.inbox import Inbox
from killick.trust.standing import tensions_of


class Guards:
    def __init__(self, shelf: Shelf, judge: Judge, is_by_agent: bool) -> None:
        self._shelf, self._judge, self._is_by_agent = shelf, judge, is_by_agent
        self._conflicts: Conflicts | None = None

    def note(self, written: Memory) -> None:
        if self._conflicts:
            self._conflicts.update(written)

    def refuse_conflicts(self, memory: Memory) -> None:
        if conflicts := self._known().with_(memory):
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
            each.id for old in memory.supersedes for each in self._shelf.dependants_of(old)
        )
        if circle := {*memory.supersedes, *dependants}.intersection(memory.supports):
            raise KillickError(f"it cannot rest on {min(circle)}, which it would bring down")
        if self._judge.verdict(memory).altitude is None:
            raise KillickError("nothing may rest on inferences alone; add other evidence")

    def refuse_locked(self, memory: Memory | None) -> None:
        if self._is_by_agent and memory and memory.locked:
            raise KillickError(f"{memory.id} is locked, so only a person can change it")

    def refuse_to_settle(self, retiring: Memory, wish: str, proposal: dict[str, Any]) -> None:
        """For a change that cites no evidence. An agent's waits in the inbox for a person."""
        verdict = self._judge.verdict(retiring) if self._is_by_agent else None
        if verdict and (rivals := tensions_of(verdict, self._judge, self._known().kin)):
            inbox = Inbox(self._judge.view.root)
            letter = inbox.add(f"an agent would {wish}", proposal, needs_person=True)
            raise KillickError(
                f"{retiring.id} is in tension with {', '.join(rivals)}; cite evidence, "
                f"or leave it to a person, for whom it waits as {letter}"
            )

    def _known(self) -> Conflicts:
        self._conflicts = self._conflicts or Conflicts(self._shelf.active())
        return self._conflicts
