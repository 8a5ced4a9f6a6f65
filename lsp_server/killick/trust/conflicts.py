"""Memories that repeat or contradict each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from killick.evidence.claims.choices import choice_of
from killick.evidence.claims.claim_signature import excludes_others, signature_of
from killick.memory.record import Memory, fold_name
from killick.recall.conflict_keys import conflict_keys_of, fact_key, topics_of

Relation = Literal["duplicates", "contradicts"]
_SHORTEST_SKELETON = 2
_MOST_COMPARED = 200


class Conflict(NamedTuple):
    memory: Memory
    relation: Relation


class Conflicts:
    """Active memories by their conflict keys, so that none are compared pair by pair."""

    def __init__(self, memories: Iterable[Memory] = ()) -> None:
        self._by_key: dict[str, dict[str, Memory]] = defaultdict(dict)
        for memory in memories:
            self.update(memory)

    def update(self, memory: Memory) -> None:
        for key in conflict_keys_of(memory)[0]:
            if memory.is_active:
                self._by_key[key][memory.id] = memory
            else:
                self._by_key[key].pop(memory.id, None)
                if not self._by_key[key]:
                    del self._by_key[key]

    def with_keys(self, keys: Iterable[str]) -> Iterator[Memory]:
        return (each for key in keys if key in self._by_key for each in self._by_key[key].values())

    def similar_to(self, memory: Memory) -> Iterator[Memory]:
        """All that could conflict with a memory."""
        return self.with_keys(conflict_keys_of(memory)[1])


def conflicts_of(memory: Memory, similar: Iterable[Memory]) -> list[Conflict]:
    """What stands in the way of saving a memory. A declared link does not, nor does a key."""
    known = {memory.id, *memory.supersedes, *memory.linked("contradicts")}
    others = {m.id: m for m in similar if m.id not in known and not (memory.key and m.key)}
    return [Conflict(each, r) for each in others.values() if (r := relation(memory, each))]


def rivals(memory: Memory, similar: Iterable[Memory]) -> Iterator[Memory]:
    """The memories that contradict one."""
    others = {each.id: each for each in islice(similar, _MOST_COMPARED) if each.id != memory.id}
    return (each for each in others.values() if relation(memory, each) == "contradicts")


def relation(one: Memory, other: Memory) -> Relation | None:
    if other.id in one.linked("contradicts") or one.id in other.linked("contradicts"):
        return "contradicts"
    if any(a.retired_elsewhere and a.id in b.supersedes for a, b in ((one, other), (other, one))):
        return "contradicts"
    if one.key and other.key:
        if fact_key(one.subject, one.key) != fact_key(other.subject, other.key):
            return None
        return "duplicates" if agree(one, other) else "contradicts"
    ours, theirs = signature_of(one.claim), signature_of(other.claim)
    # Only a merge gives one memory two successors, or leaves it active beside one.
    if not {one.id, *one.supersedes}.isdisjoint((other.id, *other.supersedes)):
        return "duplicates" if ours == theirs else None if one.is_map else "contradicts"
    is_apart = one.subject and other.subject and fold_name(one.subject) != fold_name(other.subject)
    # What one task changed says nothing against what another did.
    if is_apart or (ours != theirs and (one.is_map or other.is_map)):
        return None
    is_same_subject = _may_share_a_subject(one, other)
    if ours.skeleton != theirs.skeleton:
        return "contradicts" if is_same_subject and _choose_otherwise(one, other) else None
    # "Returns 30" is about whatever it is anchored to.
    if ours == theirs and (is_same_subject or len(ours.skeleton) > _SHORTEST_SKELETON):
        return "duplicates"
    return "contradicts" if is_same_subject and _cannot_both_hold(one.claim, other.claim) else None


def agree(one: Memory, other: Memory) -> bool:
    """Whether two memories on one key give it the same value."""
    if one.value and other.value:
        return one.value == other.value
    return one.claim.split() == other.claim.split()


def _cannot_both_hold(one: str, other: str) -> bool:
    """Of two claims with the same words: one negates the other, or a value rules the other out."""
    ours, theirs = signature_of(one), signature_of(other)
    if len(ours.skeleton) < _SHORTEST_SKELETON or len(ours.values) != len(theirs.values):
        return False
    changed = [index for index, value in enumerate(ours.values) if value != theirs.values[index]]
    if ours.is_negated != theirs.is_negated:
        return not changed
    # With two values changed, as in "service 2 uses port 8002", the subject is another one.
    if len(changed) != 1:
        return False
    readings = {excludes_others(claim, changed[0]) for claim in (one, other)}
    return True in readings or False not in readings


def _choose_otherwise(one: Memory, other: Memory) -> bool:
    ours, theirs = choice_of(one.claim), choice_of(other.claim)
    return bool(ours and theirs and ours.question == theirs.question)


def _may_share_a_subject(one: Memory, other: Memory) -> bool:
    ours, theirs = topics_of(one), topics_of(other)
    return not (ours and theirs) or not ours.isdisjoint(theirs)
