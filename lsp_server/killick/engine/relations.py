"""A memory's place among the others: its rivals on a key, its versions, and what it rests on."""

from killick.base.errors import KillickError, NotFoundError
from killick.engine.snapshot import Snapshot
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.results.relations import Chronicle, Grounds, Version
from killick.trust import lineage
from killick.trust.decided import is_decided, is_persons_own
from killick.trust.keyed import rank


def lookup(snapshot: Snapshot, subject: str, key: str, budget: int | None) -> list[Verdict]:
    _, found = _on_key(snapshot, subject, key)
    if not (verdicts := [snapshot.in_full(each, budget) for each in found if each.is_active]):
        raise NotFoundError(f"{key!r} of {subject!r} has no value now; see its history")
    ranks = {each.id: rank(each, snapshot.journal.witnesses(each.id)) for each in verdicts}
    verdicts.sort(key=lambda v: (v.has_lapsed, -ranks[v.id], -v.memory.age_order))
    # An agent's evidence does not put a person's decision in second place.
    return sorted(verdicts, key=lambda v: not (is_decided(v.memory) and is_persons_own(v.memory)))


def history(snapshot: Snapshot, reference: str | None, subject: str, key: str) -> Chronicle:
    if reference is None:
        stored, starts = _on_key(snapshot, subject, key)
    else:
        memory = (stored := snapshot.home_of(reference).all).find(reference)
        starts = [memory, *lineage.on_key(stored, memory.subject, memory.key, snapshot.judge)]
    found = lineage.versions_of(stored, starts)
    versions = (Version(snapshot.appraise(each), lineage.end_of(each, stored)) for each in found)
    related = lineage.on_their_subjects(stored, found)
    witnesses = (witness for each in related for witness in snapshot.journal.witnesses(each.id))
    return Chronicle(tuple(versions), lineage.writers_of([*related, *witnesses]))


def grounds(snapshot: Snapshot, reference: str) -> Grounds:
    stored, appraise = snapshot.home_of(reference).all, snapshot.appraise
    verdict = appraise(stored.find(reference))
    return Grounds(
        verdict,
        supports=tuple(map(appraise, lineage.supports_of(stored, verdict.memory))),
        dependants=tuple(map(appraise, stored.dependants_of(verdict.id))),
        tensions=tuple(appraise(snapshot.find(each)) for each in verdict.tensions),
    )


def _on_key(snapshot: Snapshot, subject: str, key: str) -> tuple[MemorySet, list[Memory]]:
    if not (subject.strip() and key.strip()):
        raise KillickError("give an id, or a subject and a key")
    stores = (each.all for each in snapshot.every_store())
    found = [(each, lineage.on_key(each, subject, key, snapshot.judge)) for each in stores]
    stored, memories = max(found, key=lambda p: (any(m.is_active for m in p[1]), bool(p[1])))
    if not memories:
        doubt = "; verify lists files that cannot be read" * bool(stored.problems)
        raise NotFoundError(f"the subject {subject!r} has no key {key!r}{doubt}")
    return stored, memories
