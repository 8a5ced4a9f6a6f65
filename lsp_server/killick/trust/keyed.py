"""What a new statement on a key does to the memories that hold the key."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from killick.evidence.advice import is_pinned
from killick.evidence.verdicts import Verdict
from killick.memory.outcomes import Witness
from killick.memory.record import Memory
from killick.trust.conflicts import agree


class Rank(IntEnum):
    INFERRED = 0
    OBSERVED = 1
    SAID = 2
    VERIFIED_IN_CODE = 3
    CONFIRMED = 4
    LOCKED = 5

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


_VOICES = {"inferred": Rank.INFERRED, "observed": Rank.OBSERVED, "said": Rank.SAID}


def rank(verdict: Verdict, witnesses: Iterable[Witness] = ()) -> Rank:
    memory = verdict.memory
    if memory.locked:
        return Rank.LOCKED
    own = Rank.VERIFIED_IN_CODE if _is_borne_out(verdict) else _VOICES[memory.spoken]
    return max(own, _vouched(memory, witnesses))


def only_repeats(new: Memory, old: Verdict) -> bool:
    """Whether it is one more witness. With evidence or a role of its own, it is a successor."""
    known = old.memory
    if old.has_lapsed or not agree(new, known):
        return False
    if new.is_open_question:
        return True
    given = {each for each in new.anchors if not new.is_implied(each)}
    has_evidence = known.is_open_question or not given.issubset(known.anchors)
    has_role = _role(new) != _role(known) or new.ttl not in ("", known.ttl)
    # All that an issue says is in its words.
    has_news = known.kind == "issue" and new.claim != known.claim
    return not (has_evidence or has_role or has_news)


def why_it_wins(new: Verdict, old: Verdict, witnesses: Sequence[Witness]) -> str | None:
    """None where both must stay, as a tension."""
    ours, theirs = new.memory, old.memory
    if old.has_lapsed:
        return f"the earlier value was stale: {old.reason}"
    if theirs.locked and ours.is_open_question:
        return None
    if agree(ours, theirs):
        return "the same value, with more to it"
    new_rank, old_rank = rank(new), rank(old, witnesses)
    is_same_writer = (ours.author, ours.source) == (theirs.author, theirs.source)
    # An agent can take back its own word, but not that of a person who has vouched for it.
    if is_same_writer and (ours.spoken == "said" or new_rank >= _vouched(theirs, witnesses)):
        return "a new statement by the same author and source"
    if new_rank > old_rank:
        return f"{new_rank} outranks {old_rank}"
    is_handed_on = ours.kind == theirs.kind == "issue" and not theirs.locked
    return "the issue was taken further" if is_handed_on and not ours.is_open_question else None


def _vouched(memory: Memory, witnesses: Iterable[Witness]) -> Rank:
    if memory.confirmed_by:
        return Rank.CONFIRMED
    return max((_VOICES.get(w.voice, Rank.INFERRED) for w in witnesses), default=Rank.INFERRED)


def _is_borne_out(verdict: Verdict) -> bool:
    """That a file or a declaration merely exists says nothing for a value."""
    holds = verdict.state in ("ok", "moved") and verdict.sealed and not verdict.edited
    return holds and is_pinned(verdict) and not verdict.memory.is_open_question


def _role(memory: Memory) -> tuple[object, ...]:
    return memory.kind, memory.triggers, memory.applies_to, memory.group, memory.enforce
