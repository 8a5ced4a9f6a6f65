"""What a person decided, and what would undo it."""

from collections.abc import Iterator
from dataclasses import replace

from killick.base.times import format_time
from killick.evidence.judge import expiry
from killick.evidence.verdicts import Verdict
from killick.memory.record import PERSONS_SOURCES, Memory

UNNAMED = "a person"
"""One for whom git has no name."""
_PRESCRIBING = ("rule", "decision", "requirement", "preference")


def prescribes(memory: Memory) -> bool:
    """It says how things are to be, where a fact says how they are."""
    is_meant = memory.kind in _PRESCRIBING or memory.enforce == "hard"
    return memory.locked or (is_meant and not memory.is_open_question)


def is_decided(memory: Memory) -> bool:
    """A person wrote, said, confirmed or imported it. A lock or a hard rule always counts."""
    is_persons = memory.spoken == "said" or is_persons_own(memory) or bool(memory.origin)
    return prescribes(memory) and (is_persons or memory.locked or memory.enforce == "hard")


def is_persons_own(memory: Memory) -> bool:
    """As opposed to what an agent only reports of a person."""
    return memory.source in PERSONS_SOURCES or bool(memory.confirmed_by)


def is_left_to_agents(before: Verdict, after: Memory) -> bool:
    """Of a decided memory: to link or reseal it while it holds, and to retire it once expired."""
    if before.memory.locked:
        return False
    if before.state == "stale":
        return before.reason_code == "expired" and not after.is_active
    return not alters(before.memory, after)


def alters(before: Memory, after: Memory) -> bool:
    """Whether more has changed than a reseal or a link changes."""
    return _terms(before) != _terms(after)


def losses(before: Verdict, after: Memory) -> Iterator[str]:
    """How a later version or a successor is weaker, its words aside."""
    old = before.memory
    if after.retired_elsewhere and not old.retired_elsewhere:
        yield f"{after.retired_elsewhere} without regard to its lock, which holds"
    if old.locked and not after.locked:
        yield "no longer locked"
    if old.enforce == "hard" and after.enforce != "hard":
        yield "no longer hard"
    if after.is_open_question and not old.is_open_question:
        yield "now an open question"
    elif old.kind in _PRESCRIBING and after.kind not in _PRESCRIBING:
        yield f"no longer a {old.kind}"
    elif after.id == old.id and is_decided(old) and prescribes(after) and not is_decided(after):
        yield "no longer a person's"
    yield from _narrowings(old, after)
    for each in before.anchors:
        if not each.implied and {each.spec, each.followed}.isdisjoint(after.anchors):
            yield f"no longer checked against {each.spec}"
    if old.seal and old.anchors and after.anchors and not after.seal:
        yield "no longer sealed"
    had, has = (expiry(each, is_proven=True) for each in (old, after))
    if has and (had is None or has < had):
        yield f"now lasts only {after.ttl}" if after.ttl else f"now expires {format_time(has)}"


def _narrowings(old: Memory, new: Memory) -> Iterator[str]:
    if not old.is_triggered and new.is_triggered:
        yield f"now given only on {', '.join(new.triggers) or f'the group {new.group}'}"
    if lost := [each for each in old.triggers if each not in new.triggers]:
        yield f"no longer triggered by {', '.join(lost)}"
    if lost := [each for each in old.applies_to if each not in new.applies_to]:
        yield f"no longer given on {', '.join(lost)}"
    if old.group and old.group.lower() != new.group.lower():
        yield f"no longer in the group {old.group}"


def _terms(memory: Memory) -> Memory:
    unsealed = replace(memory, anchors=(), seals=(), inline_seal=None)
    return replace(unsealed, links=(), updated=None, updated_by="", expires=None)
