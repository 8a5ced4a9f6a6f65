"""From a note to the memory that it would be, before any sealing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from killick.base.times import parse_time, parse_ttl
from killick.evidence.anchors import made_relative
from killick.evidence.judge import Judge
from killick.evidence.verdicts import Verdict
from killick.memory import aletheia
from killick.memory.format import values
from killick.memory.note import Draft, Note, WholeDraft
from killick.memory.record import Memory, anchor_kind


def drafted(
    blank: Memory,
    note: Note,
    links: Sequence[tuple[str, str]],
    predecessors: Sequence[Verdict],
    judge: Judge,
) -> Memory:
    older = [each.memory for each in predecessors]
    breaks = (each.reason for each in predecessors if each.state == "stale")
    forbids = any(anchor_kind(each.strip()) == "absent" for each in note.anchors)
    is_a_rule = note.kind == "fact" and (note.triggers or note.group or forbids)
    inherited_tags = [] if isinstance(note, Draft) else [tag for old in older for tag in old.tags]
    memory = replace(
        blank,
        claim=note.claim.strip(),
        body=note.body.replace("\r\n", "\n").strip("\n"),
        confidence=float(note.confidence),
        source=note.source,
        origin=note.origin,
        created=parse_time(note.created) or judge.now,
        tags=distinct(note.tags or inherited_tags),
        anchors=tuple(made_relative(each, judge.view.root) for each in note.anchors),
        supersedes=tuple(old.id for old in older),
        reason=note.reason.strip() or next(breaks, ""),
        kind="rule" if is_a_rule and not isinstance(note, WholeDraft) else note.kind,
        voice=note.voice,
        falsifier=note.falsifier.strip(),
        locked=any(old.locked for old in older) and note.voice != "inferred",
        triggers=distinct(note.triggers),
        applies_to=distinct(note.applies_to),
        group=note.group.strip(),
        enforce=note.enforce,
        links=distinct(f"{kind}:{to}" for kind, to in links if kind != "supersedes"),
        subject=note.subject.strip(),
        subject_kind=note.subject_kind.strip(),
        aliases=distinct(note.aliases),
        key=note.key.strip(),
        value=values.encode((note.value or "open") if note.kind == "issue" else note.value),
    )
    return renewed(memory, note.ttl, judge.now)


def renewed(memory: Memory, ttl: str, now: datetime) -> Memory:
    ttl = ttl or memory.ttl
    lifetime = parse_ttl(ttl) if ttl else aletheia.lifetime_of(memory)
    return replace(memory, updated=now, ttl=ttl, expires=now + lifetime if lifetime else None)


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))
