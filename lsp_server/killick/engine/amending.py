"""Changing a memory's standing, where its words and its seals stay as they are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from killick.base.errors import KillickError
from killick.base.times import parse_ttl
from killick.engine.guards import Wish
from killick.engine.transaction import Transaction
from killick.evidence.drafting import distinct, renewed
from killick.evidence.sealing import seal_new
from killick.memory.note import refuse_credentials, require_text
from killick.memory.record import LINK_TYPES, SUBJECT_LINK_TYPES, Memory
from killick.render.account import named


def set_ttl(transaction: Transaction, reference: str, ttl: str) -> Memory:
    memory = transaction.active(reference)
    revision = {"action": "ttl", "id": memory.id, "ttl": ttl}
    wish = Wish(f"give {named(memory)} a lifetime of {ttl}", revision)
    guard_lifetime(transaction, memory, ttl, wish)
    return transaction.save(renewed(memory, ttl, transaction.now), wish=wish)


def confirm(transaction: Transaction, reference: str) -> Memory:
    if not (memory := transaction.active(reference)).is_open_question:
        raise KillickError(f"{memory.id} is no open question")
    return transaction.save(
        replace(memory, confirmed_by=transaction.person, updated=transaction.now)
    )


def lock(transaction: Transaction, reference: str, is_locked: bool) -> Memory:
    if (memory := transaction.active(reference)).is_open_question and is_locked:
        raise KillickError(f"{memory.id} is an open question; confirm it first")
    if not is_locked:
        status = memory.retired_elsewhere or memory.status
        return transaction.save(
            replace(memory, locked=False, status=status, retired_elsewhere=None)
        )
    # Locking says that it holds until further notice.
    locked = replace(memory, locked=True, ttl="", expires=None)
    if memory.retired_elsewhere:
        return _bring_back(
            transaction, locked, _heir_of(transaction, replace(memory, status="superseded"))
        )
    return transaction.save(locked)


def narrow(transaction: Transaction, reference: str, triggers: Sequence[str]) -> Memory:
    memory = transaction.active(reference)
    revision = {"action": "narrow", "id": memory.id, "triggers": list(triggers)}
    wish = Wish(f"narrow {named(memory)} to: {', '.join(triggers)}", revision)
    transaction.guards.refuse_to_take_sides(memory, (), wish)
    return transaction.save(replace(memory, triggers=tuple(triggers)), wish=wish)


def link(transaction: Transaction, reference: str, link: str) -> Memory:
    memory, (kind, to) = transaction.active(reference), resolved_link(transaction, link)
    if kind == "supersedes" or to == memory.id:
        raise KillickError("a link cannot supersede, or lead back to its own memory")
    if kind in SUBJECT_LINK_TYPES and not memory.subject:
        raise KillickError(f"{memory.id} has no subject to link from")
    link = f"{kind}:{to}"
    wish = Wish(f"link {named(memory)} {link}", {"action": "link", "id": memory.id, "link": link})
    return transaction.save(replace(memory, links=distinct([*memory.links, link])), wish=wish)


def retract(transaction: Transaction, reference: str, reason: str, evidence: str = "") -> Memory:
    require_text("reason", reason)
    refuse_credentials(reason)
    memory = transaction.active(reference)
    cited = Memory("", "", anchors=(evidence,) if evidence else ())
    transaction.guards.refuse_private_evidence(cited.anchors)
    anchors = seal_new(transaction.judge, cited).anchors[:1]
    if f"memory:{memory.id}" in anchors:
        raise KillickError("a memory is no evidence against itself")
    reason = f"{reason} (evidence: {anchors[0]})".strip() if anchors else reason
    words = f"retract {named(memory)}" + (f": {reason}" if reason else "")
    wish = Wish(words, {"action": "retract", "id": memory.id, "reason": reason})
    transaction.guards.refuse_to_take_sides(memory, anchors, wish)
    retracted = replace(
        memory, status="retracted", retracted_because=reason, updated=transaction.now
    )
    return transaction.save(retracted, wish=wish)


def archive(transaction: Transaction, memories: Iterable[Memory]) -> list[Memory]:
    """Leaves alone any that somebody has changed since it was chosen."""
    unchanged = [each for each in memories if transaction.memories.all.by_id.get(each.id) == each]
    return [
        transaction.save(replace(m, status="archived", updated=transaction.now)) for m in unchanged
    ]


def keep_side(transaction: Transaction, memory: Memory) -> Memory:
    """Save one side of a merge conflict. If it is in use, the other's successor is its rival."""
    for heir in transaction.memories.all.active() if memory.is_active else ():
        if memory.id in heir.supersedes:
            rest = tuple(each for each in heir.supersedes if each != memory.id)
            links = (*heir.links, f"contradicts:{memory.id}")
            transaction.save(replace(heir, supersedes=rest, links=links))
    return transaction.save(memory)


def guard_lifetime(transaction: Transaction, memory: Memory, ttl: str, wish: Wish) -> None:
    """A short lifetime is a retraction by other means."""
    if ttl and parse_ttl(ttl):
        transaction.guards.refuse_to_take_sides(memory, (), wish)


def resolved_link(transaction: Transaction, link: str) -> tuple[str, str]:
    kind, _, reference = link.partition(":")
    if kind not in (*LINK_TYPES, *SUBJECT_LINK_TYPES) or not reference.strip():
        raise KillickError(
            f"the link {link!r} must be TYPE:ID, of {', '.join(LINK_TYPES)}; "
            f"or TYPE:SUBJECT, of {', '.join(SUBJECT_LINK_TYPES)}"
        )
    target = transaction.memories.find(reference).id if kind in LINK_TYPES else reference.strip()
    return kind, target


def restore(transaction: Transaction, reference: str) -> Memory:
    """Bring a memory back, and retire whichever one stands in its place by now."""
    memory = transaction.memories.find(reference)
    if memory.is_active:
        raise KillickError(f"{memory.id} is already active")
    heir = _heir_of(transaction, memory)
    words = f"restore {named(memory)}" + (f" in place of {named(heir)}" if heir else "")
    wish = Wish(words, {"action": "restore", "id": memory.id})
    return _bring_back(transaction, memory, heir, wish)


def _heir_of(transaction: Transaction, memory: Memory) -> Memory | None:
    stored = transaction.memories.all
    heirs = (each.id for each in stored.by_id.values() if memory.id in each.supersedes)
    if memory.retired_elsewhere and not memory.superseded_by:  # A keyed one names none.
        memory = replace(memory, superseded_by=next(heirs, ""))
    return stored.heir_of(memory)


def _bring_back(
    transaction: Transaction, memory: Memory, heir: Memory | None, wish: Wish | None = None
) -> Memory:
    supersedes = (*memory.supersedes, heir.id) if heir else memory.supersedes
    restored = replace(
        memory,
        status="active",
        superseded_by="",
        retracted_because="",
        retired_elsewhere=None,
        overruled_by="",
        overruled_at=None,
        supersedes=tuple(dict.fromkeys(supersedes)),
        updated=transaction.now,
    )
    restored = transaction.save(restored, wish=wish)
    for old in filter(None, map(transaction.memories.all.by_id.get, memory.supersedes)):
        if old.is_active and old is not heir:
            transaction.save(replace(old, status="superseded", superseded_by=memory.id), wish=wish)
    if heir:
        others = tuple(each for each in heir.supersedes if each != memory.id)
        transaction.save(
            replace(
                heir,
                status="superseded",
                superseded_by=memory.id,
                supersedes=others,
                updated=transaction.now,
            ),
            wish=wish,
        )
    return restored
