"""How memories descend from and rest on one another, and which subjects they share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime

from killick.base.errors import NotFoundError
from killick.evidence.judge import Judge
from killick.evidence.verdicts import Link, Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.outcomes import Witness
from killick.memory.record import SUBJECT_LINK_TYPES, Memory, fold_name
from killick.recall.conflict_keys import fact_key
from killick.results.relations import Subject, Writer

ALIAS = "alias"


def on_key(memory_set: MemorySet, subject: str, key: str, judge: Judge) -> list[Memory]:
    """Of any status. An alias stands for its subject."""
    named = (m for m in memory_set.active() if fold_name(subject) in map(fold_name, m.aliases))
    for name in (subject, *(each.subject for each in named if is_sound(judge.verdict(each)))):
        wanted = fact_key(name, key)
        keyed = (each for each in memory_set.by_id.values() if each.key)
        if found := [each for each in keyed if fact_key(each.subject, each.key) == wanted]:
            return found
    return []


def versions_of(memory_set: MemorySet, starts: Iterable[Memory]) -> list[Memory]:
    """All that replaced these or were replaced by them. Within one second, descent gives order."""
    neighbours: dict[str, list[str]] = {}
    for memory in memory_set.by_id.values():
        for old in filter(memory_set.by_id.__contains__, memory.supersedes):
            neighbours.setdefault(memory.id, []).append(old)
            neighbours.setdefault(old, []).append(memory.id)
    depths: dict[str, int] = {}
    for start in starts:
        depths.setdefault(start.id, 0)
        for current in (queue := [start.id]):
            for other in (each for each in neighbours.get(current, ()) if each not in depths):
                is_older = other in memory_set.by_id[current].supersedes
                depths[other] = depths[current] + (-1 if is_older else 1)
                queue.append(other)
    found = map(memory_set.by_id.__getitem__, depths)
    return sorted(found, key=lambda each: (each.age_order, depths[each.id], each.id))


def end_of(memory: Memory, memory_set: MemorySet) -> datetime | None:
    if memory.is_active:
        return None
    heir = memory_set.by_id.get(memory.superseded_by)
    return max(filter(None, (memory.updated, heir.created if heir else None)), default=None)


def on_their_subjects(memory_set: MemorySet, versions: Sequence[Memory]) -> list[Memory]:
    """These, and all others about the same subjects."""
    subjects = {fold_name(each.subject) for each in versions if each.subject}
    others = (m for m in memory_set.by_id.values() if fold_name(m.subject) in subjects)
    return list({each.id: each for each in (*versions, *others)}.values())


def writers_of(statements: Iterable[Memory | Witness]) -> tuple[Writer, ...]:
    counts = Counter((each.author, each.source) for each in statements)
    return tuple(Writer(*who, count) for who, count in counts.most_common())


def supports_of(memory_set: MemorySet, memory: Memory) -> list[Memory]:
    """Nearest first. Only those that it rests on can bring it down."""
    found = {memory.id: memory}
    found |= {each.id: each for each in memory_set.active() if memory.id in each.linked("supports")}
    for current in (queue := [memory]):
        for reference in (*current.supports, *current.linked("derived-from")):
            with suppress(NotFoundError):
                if (support := memory_set.find(reference)) not in queue:
                    queue.append(found.setdefault(support.id, support))
    return list(found.values())[1:]


def subjects_of(verdicts: Iterable[Verdict]) -> tuple[Subject, ...]:
    """Each under the spelling that it was first given."""
    found: dict[str, Subject] = {}
    for verdict in (each for each in verdicts if each.memory.subject):
        memory = verdict.memory
        known = found.setdefault(fold_name(memory.subject), Subject(memory.subject))
        if is_sound(verdict):
            aliases = tuple(dict.fromkeys([*known.aliases, *memory.aliases]))
            kind = memory.subject_kind or known.kind
            found[fold_name(memory.subject)] = Subject(known.name, kind, aliases)
    return tuple(found[each] for each in sorted(found))


def links_of(memory: Memory) -> list[Link]:
    pairs = [(kind, to) for kind in SUBJECT_LINK_TYPES for to in memory.linked(kind)]
    pairs += [(ALIAS, each) for each in memory.aliases]
    return [Link(memory.subject, kind, to, memory.id) for kind, to in pairs if memory.subject]


def is_sound(verdict: Verdict) -> bool:
    return not (verdict.has_lapsed or verdict.memory.is_open_question)
