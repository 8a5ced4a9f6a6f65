"""A new memory taking the place of others, or standing beside them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from killick.evidence.drafting import distinct, renewed
from killick.evidence.judge import Judge
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.memory.store.journal import Journal, Witness
from killick.trust.conflicts import agree
from killick.trust.guards import Guards
from killick.trust.keyed import only_repeats, why_it_wins

_FRESH = timedelta(days=30)


class Succession:
    def __init__(
        self, memory_set: MemorySet, judge: Judge, guards: Guards, save: Callable[[Memory], Memory]
    ) -> None:
        self._memory_set, self._judge, self._guards, self._save = memory_set, judge, guards, save

    def succeed(self, memory: Memory, predecessors: Iterable[Memory]) -> Memory:
        # The successor goes first: a copy of the tree between the two writes then loses nothing.
        memory = self._save(memory)
        for old in predecessors:
            retired = replace(old, status="superseded")
            named = replace(retired, superseded_by=memory.id, updated=self._judge.now)
            # Two branches that each set a key then change this file alike, and git merges them.
            saved = self._save(retired if old.key else named)
            self._memory_set.by_id[old.id] = replace(saved, superseded_by=memory.id)
        return memory

    def contend(
        self, memory: Memory, holders: Sequence[Memory], journal: Journal
    ) -> tuple[Memory, list[Witness]]:
        """A statement on a key that is taken: a witness, a successor, or one side of a tension.

        Returns the memory that stands for it, and the witnesses that this one gains.
        """
        rivals = list(map(self._judge.verdict, holders))
        same = next((each.memory for each in rivals if self._stands_for(each, memory)), None)
        reasons = self._beaten(memory, [v for v in rivals if v.memory is not same], journal)
        beaten = [*map(self._memory_set.find, memory.supersedes), *reasons]
        if same and not (beaten and self._guards.may_retire(same)):
            joined = self._joined(same, memory)
            return (same if joined == same else self._save(joined)), [_witness(memory)]
        if same:
            heir, beaten = self._copy_of(same, memory), [same, *beaten]
            witnesses = [*journal.witnesses(same.id), _witness(memory)]
        else:
            heir, agreeing = memory, [old for old in beaten if agree(memory, old)]
            witnesses = [w for old in agreeing for w in (_witness(old), *journal.witnesses(old.id))]
        reason = memory.reason or next(iter(reasons.values()), "")
        return self._prevail(heir, beaten, reason), witnesses

    def _prevail(self, heir: Memory, beaten: Sequence[Memory], reason: str) -> Memory:
        heir = replace(
            heir,
            reason=reason,
            supersedes=tuple(old.id for old in beaten),
            locked=any(old.locked for old in beaten) and not heir.is_open_question,
        )
        self._guards.refuse_unsound_support(heir)
        return self.succeed(heir, beaten)

    def _copy_of(self, old: Memory, new: Memory) -> Memory:
        """A new file, so that branches that settle a tension in opposite ways are in one again."""
        return replace(self._joined(old, new), id=new.id, file=new.file, created=new.created)

    def _stands_for(self, old: Verdict, new: Memory) -> bool:
        is_fixed = not self._guards.may_retire(old.memory) and old.state != "stale"
        return agree(new, old.memory) if is_fixed else only_repeats(new, old)

    def _beaten(
        self, memory: Memory, rivals: Iterable[Verdict], journal: Journal
    ) -> dict[Memory, str]:
        new = self._judge.verdict(memory)
        within_reach = (old for old in rivals if self._guards.may_retire(old.memory))
        reasons = {v.memory: why_it_wins(new, v, journal.witnesses(v.id)) for v in within_reach}
        return {old: reason for old, reason in reasons.items() if reason}

    def _joined(self, old: Memory, new: Memory) -> Memory:
        """A witness leaves the file alone, which merges best, unless it adds to it or renews it."""
        if not self._guards.may_retire(old):
            return old
        now = self._judge.now
        is_mortal = not (old.anchors or old.is_timeless)
        is_aging = is_mortal and (old.expires or (old.updated and now - old.updated > _FRESH))
        return replace(
            renewed(old, "", now) if is_aging else old,
            body=old.body or new.body,
            subject_kind=old.subject_kind or new.subject_kind,
            tags=distinct([*old.tags, *new.tags]),
            links=distinct([*old.links, *new.links]),
            aliases=distinct([*old.aliases, *new.aliases]),
        )


def _witness(memory: Memory) -> Witness:
    return Witness(memory.author, memory.source, memory.spoken, memory.age_order)
