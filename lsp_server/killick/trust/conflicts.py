"""Noticing that a new claim repeats a memory, or says the same with another value."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from killick.code import literals
from killick.evidence import english
from killick.evidence.claims import Claim, Mention
from killick.memory.record import Memory

_FILLERS = frozenset(("a", "an", "the", "is", "are", "do", "does", "will", "can", "always"))
_LABELS = frozenset(("number", "#", "no"))
_SHORTEST_SKELETON = 2


class Conflict(NamedTuple):
    memory: Memory
    relation: Literal["duplicates", "contradicts"]


class _Reading(NamedTuple):
    skeleton: tuple[str, ...]
    """The words that are left without values, negations and fillers."""
    values: tuple[str, ...]
    is_negated: bool


class Conflicts:
    """An index of claims, so that a large batch is not compared pair by pair."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self._by_skeleton: dict[tuple[str, ...], dict[str, tuple[Memory, _Reading]]] = defaultdict(
            dict
        )
        for memory in memories:
            self.update(memory)

    def update(self, memory: Memory) -> None:
        reading = _read(memory.claim)
        if memory.is_active:
            self._by_skeleton[reading.skeleton][memory.id] = memory, reading
        else:
            self._by_skeleton[reading.skeleton].pop(memory.id, None)

    def with_(self, memory: Memory) -> list[Conflict]:
        new, found = _read(memory.claim), []
        for other, old in self._by_skeleton[new.skeleton].values():
            if other.id in memory.supersedes:
                continue
            is_same_subject = _may_share_a_subject(memory, other)
            # "Returns 30" is about whatever it is anchored to.
            if new == old and (is_same_subject or len(new.skeleton) > _SHORTEST_SKELETON):
                found.append(Conflict(other, "duplicates"))
            elif _differs_in_one_point(new, old) and is_same_subject:
                found.append(Conflict(other, "contradicts"))
        return found


def _differs_in_one_point(new: _Reading, old: _Reading) -> bool:
    """With two values changed, as in "service 2 uses port 8002", the subject is another one."""
    if len(new.skeleton) < _SHORTEST_SKELETON or len(new.values) != len(old.values):
        return False
    changed = sum(ours != theirs for ours, theirs in zip(new.values, old.values, strict=True))
    return changed + (new.is_negated != old.is_negated) == 1


def _may_share_a_subject(one: Memory, other: Memory) -> bool:
    return not (one.anchors and other.anchors) or not _subjects(one).isdisjoint(_subjects(other))


def _subjects(memory: Memory) -> set[str]:
    return {
        anchor if anchor.startswith("symbol:") else anchor.partition("::")[0]
        for anchor in memory.anchors
    }


def _read(text: str) -> _Reading:
    claim = Claim(text)
    skeleton: list[str] = []
    values, negations = [], 0
    for position, mention in enumerate(m for m in claim.mentions if _is_meaningful(m)):
        word = mention.text.lower()
        if word in english.NEGATIONS and not mention.is_code:
            negations += 1
        elif _is_value(mention) and not _is_label(mention, position):
            amount = claim.amount(mention)
            values.append(mention.text if amount is None else str(amount.normalize()))
        elif mention.is_code:
            skeleton.append(mention.text)
        elif word not in _FILLERS:
            skeleton.append(word if word == "https" else word.removesuffix("s"))
    return _Reading(tuple(skeleton), tuple(values), negations % 2 == 1)


def _is_meaningful(mention: Mention) -> bool:
    return mention.kind != "mark" or mention.is_ticked or mention.text not in ".,;:!?()-'\""


def _is_value(mention: Mention) -> bool:
    return mention.kind in ("number", "string") or mention.text.lower() in literals.CONSTANTS


def _is_label(mention: Mention, position: int) -> bool:
    """A number that opens a claim, as in "worker 3 is slow", names its subject."""
    is_early = position < 2 and mention.before not in english.FUNCTION_WORDS
    return mention.kind == "number" and (is_early or mention.before in _LABELS)
