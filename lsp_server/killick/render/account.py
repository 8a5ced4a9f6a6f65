"""What was done to a memory, in words."""

from collections.abc import Iterator

from killick.memory.record import PERSONS_SOURCES, Memory, SealedBy
from killick.render.text import one_line
from killick.results.account import Reseal, Revision

_FATES = {"unreadable": "made unreadable"}


def role(memory: Memory) -> str:
    """`locked hard rule`"""
    return "locked " * memory.locked + "hard " * (memory.enforce == "hard") + memory.kind


def named(memory: Memory) -> str:
    """`the hard rule 5c20be91 “Never deploy on a Friday”`"""
    return one_line(f"the {role(memory)} {memory.id}" + f" “{memory.claim}”" * bool(memory.claim))


def revision_line(revision: Revision) -> str:
    return one_line(f"{named(revision.was)} was {'; '.join(what_became_of(revision))}")


def what_became_of(revision: Revision) -> Iterator[str]:
    who = revision.by or (revision.agent and f"the agent {revision.agent}")
    by = f" by {who}" if who else ""
    reason = f" ({revision.reason})" if revision.reason else ""
    yield f"{_FATES.get(revision.fate, revision.fate)}{by}{reason}"
    if (now := revision.now) and revision.fate != "weakened":
        memory = now.memory
        is_unsaid = memory.value != revision.was.value and memory.value not in memory.claim
        value = f", with the value {memory.value}" if is_unsaid else ""
        yield f"now {memory.id} “{memory.claim}”{value}"
    yield from revision.losses
    if revision.lacks_a_person:
        yield "nothing shows that a person did this"


def what_was_vouched_for(reseal: Reseal) -> Iterator[str]:
    over, now = reseal.over, reseal.verdict
    yield f"resealed {' and '.join(dict.fromkeys(map(_signature, reseal.by)))}"
    if over.reason_code == "pin-lost" or over.contradiction:
        yield f"by force, though the code says otherwise: {over.contradiction or over.reason}"
    elif over.state == "stale":
        yield f"it was stale: {over.reason}"
    elif not over.changes:
        yield "its code had not changed" if over.sealed else "it had no seal for this code"
    if over.changes and (now.is_broken or now.is_doubted):
        yield "the code has changed again since, and that is in the diff too"


def _signature(by: SealedBy) -> str:
    if by.source in PERSONS_SOURCES:
        return f"by {by.author or 'a person'}"
    return f"by the agent {by.source}" + (f" for {by.author}" if by.author else "")
