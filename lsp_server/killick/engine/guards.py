"""What stands in the way of a change: conflicts, unsound support, and an agent's limits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from killick.base.errors import ConflictError, KillickError
from killick.code.disk import is_project_code
from killick.code.names import path_of
from killick.engine.memories import Memories
from killick.engine.snapshot import Snapshot
from killick.evidence.anchors import parse_anchor
from killick.evidence.privacy import is_private
from killick.memory.record import Memory, anchor_kind, anchor_target
from killick.render.text import one_line
from killick.trust import decided
from killick.trust.conflicts import conflicts_of
from killick.trust.rules import lacks_an_occasion
from killick.trust.standing import tensions_of
from killick.userdata.inbox import Inbox


class Wish(NamedTuple):
    """What an agent asked for, in a form that can wait in the inbox."""

    words: str
    """They follow "an agent would"."""
    revision: dict[str, Any]
    """As `consolidate` takes it."""


class Guards:
    def __init__(self, snapshot: Snapshot, memories: Memories) -> None:
        self._memories, self._judge = memories, snapshot.judge
        self._is_by_agent, self._guest = snapshot.caller.is_agent, snapshot.caller.guest

    def refuse_conflicts(self, memory: Memory) -> None:
        if conflicts := conflicts_of(memory, self._memories.similar_to(memory)):
            other, relation = conflicts[0]
            message = (
                f'the claim {relation} {other.id} ("{one_line(other.claim)}"); '
                "supersede that one, or force this one"
            )
            raise ConflictError(message, [conflict.memory.id for conflict in conflicts])

    def refuse_private_evidence(self, anchors: Sequence[str]) -> None:
        """By which patterns and values hold there, a guest could spell out a secret."""
        if not self._guest:
            return
        for each in self._judge.evidence(Memory("", "", anchors=tuple(anchors))):
            file = parse_anchor(each.spec).file
            if file and any(is_private(self._judge.view, it) for it in {file, each.path or file}):
                raise KillickError(f"git ignores {file}, so a key cannot cite it")

    def refuse_idle_rule(self, memory: Memory) -> None:
        if memory.enforce == "hard" and lacks_an_occasion(self._judge.verdict(memory)):
            raise KillickError(
                "a hard rule needs a trigger, a group that has one, a glob or a folder anchor"
            )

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

    def refuse_to_overrule(self, before: Memory, after: Memory, wish: Wish | None) -> None:
        """What a person decided, only a person undoes. Every change to a memory is put to this."""
        if obstacle := self._obstacle(before, after):
            sequel = f"; it stays as it is, and {self.propose(wish)}" if wish else ""
            raise KillickError(obstacle + sequel)

    def allows(self, before: Memory, after: Memory) -> bool:
        return self._obstacle(before, after) is None

    def may_retire(self, memory: Memory) -> bool:
        return self.allows(memory, replace(memory, status="superseded"))

    def refuse_to_take_sides(self, memory: Memory, cited: Sequence[str], wish: Wish) -> None:
        """An agent that takes one side of a tension out of use has to cite evidence."""
        if not self._is_by_agent or memory.kind == "checkpoint":
            return
        verdict = self._judge.verdict(memory)
        rivals = tensions_of(verdict, self._judge, self._memories.similar_to(memory))
        # A personal memory can cite nothing, so the user's correction counts uncited.
        if memory.is_personal and any(self._memories.find(r).kind == "correction" for r in rivals):
            return
        if rivals and not any(self._is_evidence(each, {memory.id, *rivals}) for each in cited):
            raise KillickError(
                f"{memory.id} is in tension with {', '.join(rivals)}; cite evidence, "
                f"or leave it to a person: {self.propose(wish)}"
            )

    def propose(self, wish: Wish) -> str:
        """Puts it in the inbox, and says so."""
        inbox, agent = Inbox(self._judge.view.root), self._guest or "an agent"
        item = inbox.add(one_line(f"{agent} would {wish.words}"), wish.revision, needs_person=True)
        if not inbox.is_open(item):
            return "a person has already answered this proposal"
        return f"your proposal waits in the inbox as {item}, for `killick review`"

    def _obstacle(self, before: Memory, after: Memory) -> str | None:
        if not self._is_by_agent:
            return None
        if decided.alters(before, after) and (other := self._decision_that_needs(before)):
            need = f"{other.id} is {_standing(other)} and needs {before.id}"
            return f"{need}, so only a person can change that"
        is_free = not decided.is_decided(before)
        if is_free or decided.is_left_to_agents(self._judge.verdict(before), after):
            return None
        return f"{before.id} is {_standing(before)}, so only a person can change it"

    def _decision_that_needs(self, memory: Memory) -> Memory | None:
        """One that rests on this memory while that holds, or is called up by its triggers."""
        needing = self._memories.dependants_of(memory.id)
        verdict = self._judge.verdict(memory) if needing else None
        if verdict and verdict.has_lapsed and verdict.reason_code != "unparsed":
            needing = []
        if memory.group and memory.triggers:
            group = memory.group.lower()
            needing += [m for m in self._memories.all.active() if m.group.lower() == group]
        return next((m for m in needing if m.id != memory.id and decided.is_decided(m)), None)

    def _is_evidence(self, anchor: str, parties: set[str]) -> bool:
        """One side's word is none, unless the user corrected it so or the code bears it out."""
        target = anchor_target(anchor)
        if anchor_kind(anchor) != "memory":
            return is_project_code(path_of(target))
        witness = self._memories.find(target)
        is_partial = not parties.isdisjoint((witness.id, *witness.supports))
        return (
            not is_partial
            or witness.kind == "correction"
            or self._judge.verdict(witness).is_verified
        )


def _standing(memory: Memory) -> str:
    if memory.locked:
        return "locked"
    return "a hard rule" if memory.enforce == "hard" else f"a person's {memory.kind}"
