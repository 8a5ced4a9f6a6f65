"""What a new statement on a key does to the memories that hold the key."""

from collections.abc import Sequence

from killick.evidence.verdicts import Verdict
from killick.memory.journal import Witness
from killick.memory.record import Memory
from killick.trust.conflicts import agree

RANKS = ("inferred", "observed", "said", "verified in code", "confirmed", "locked")


def rank(verdict: Verdict, witnesses: Sequence[Witness] = ()) -> int:
    memory = verdict.memory
    is_verified = verdict.state in ("ok", "moved") and verdict.sealed and not verdict.edited
    earned = {
        "locked": memory.locked,
        "confirmed": bool(memory.confirmed_by),
        "verified in code": is_verified and not memory.is_open_question,
    }
    voices = (each for each in (memory.spoken, *(w.voice for w in witnesses)) if each in RANKS[:3])
    return max(map(RANKS.index, [*voices, *(name for name in earned if earned[name])]))


def only_repeats(new: Memory, old: Verdict) -> bool:
    """Whether it is one more witness. With evidence that the old one lacks, it is a successor."""
    if old.state == "stale" or not agree(new, old.memory):
        return False
    given = {each for each in new.anchors if not new.is_implied(each)}
    is_better = old.memory.is_open_question or not given.issubset(old.memory.anchors)
    return new.is_open_question or old.memory.locked or not is_better


def why_it_wins(new: Verdict, old: Verdict, witnesses: Sequence[Witness]) -> str | None:
    """None where both must stay, as a tension."""
    if old.state == "stale":
        return f"the earlier value was stale: {old.reason}"
    if (new.memory.author, new.memory.source) == (old.memory.author, old.memory.source):
        return "a new statement by the same author and source"
    if agree(new.memory, old.memory):
        return "the same value, with better evidence"
    ours, theirs = rank(new), rank(old, witnesses)
    if ours > theirs:
        return f"{RANKS[ours]} outranks {RANKS[theirs]}"
    # These are meant to pass from hand to hand.
    is_handed_on = old.memory.kind in ("issue", "checkpoint") and not old.memory.locked
    return "it was taken further" if is_handed_on and not new.memory.is_open_question else None
