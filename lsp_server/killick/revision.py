"""Every change to the store, made under its lock and against one view of the files."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from killick.code import git
from killick.errors import ConflictError, KillickError
from killick.evidence.judge import Judge
from killick.evidence.sealing import is_plain_move, reseal_refusal, seal_again, seal_new
from killick.evidence.verdicts import Verdict
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.memory.store import Store
from killick.memory.times import parse_ttl
from killick.render.text import one_line
from killick.trust.conflicts import Conflicts


class Revision:
    def __init__(self, store: Store, judge: Judge, write: Callable[[Memory], Memory]) -> None:
        self._store, self.judge, self._write = store, judge, write
        self._shelf, self._now = judge.shelf, judge.now

    def remember(self, note: Note) -> Memory:
        predecessors = list({m.id: m for m in map(self._replaceable, note.supersedes)}.values())
        tags = [tag.strip() for tag in note.tags] or [t for old in predecessors for t in old.tags]
        memory_id = self._new_id()
        memory = Memory(
            memory_id,
            note.claim.strip(),
            body=note.body.replace("\r\n", "\n").strip("\n"),
            confidence=float(note.confidence),
            source=note.source,
            author=self._author,
            created=self._now,
            tags=tuple(dict.fromkeys(filter(None, tags))),
            anchors=tuple(note.anchors),
            supersedes=tuple(old.id for old in predecessors),
            file=self._store.file_for(memory_id),
        )
        verdicts = [self.judge.verdict(old) for old in predecessors]
        memory = seal_new(self.judge, self._renewed(memory, note.ttl), verdicts)
        if not note.force:
            self._refuse_conflicts(memory)
        # The successor goes first: a crash between the two writes then loses nothing.
        memory = self.save(memory)
        for old in predecessors:
            self.save(replace(old, status="superseded", superseded_by=memory.id, updated=self._now))
        return memory

    def reseal(self, reference: str, force: bool, ttl: str) -> Memory:
        verdict = self.judge.verdict(self._shelf.find(reference))
        return self.save(self._renewed(seal_again(self.judge, verdict, force), ttl))

    def record_moves(self, with_unsealed: bool) -> list[Memory]:
        """Reseal whatever needs nobody's judgement. Nobody has looked, so nothing gets younger."""
        verdicts = [self.judge.verdict(memory) for memory in self._shelf.active()]
        chosen = [v for v in verdicts if is_plain_move(v) or (with_unsealed and _awaits_seal(v))]
        half_typed = self.judge.view.half_typed
        ready = (v for v in chosen if half_typed.isdisjoint(each.path for each in v.anchors))
        return [self.save(seal_again(self.judge, verdict)) for verdict in ready]

    def set_ttl(self, reference: str, ttl: str) -> Memory:
        return self.save(self._renewed(self._shelf.find(reference), ttl))

    def retract(self, reference: str, reason: str) -> Memory:
        memory = self._shelf.find(reference)
        if not memory.is_active:
            raise KillickError(f"{memory.id} is already {memory.status}")
        return self.save(
            replace(memory, status="retracted", retracted_because=reason, updated=self._now)
        )

    def restore(self, reference: str) -> Memory:
        """Bring a memory back, and retire whichever one stands in its place by now."""
        memory = self._shelf.find(reference)
        if memory.is_active:
            raise KillickError(f"{memory.id} is already active")
        heir = self._shelf.heir_of(memory)
        supersedes = (*memory.supersedes, heir.id) if heir else memory.supersedes
        restored = replace(
            memory,
            status="active",
            superseded_by="",
            retracted_because="",
            supersedes=tuple(dict.fromkeys(supersedes)),
            updated=self._now,
        )
        restored = self.save(restored)
        if heir:
            others = tuple(each for each in heir.supersedes if each != memory.id)
            self.save(
                replace(
                    heir,
                    status="superseded",
                    superseded_by=memory.id,
                    supersedes=others,
                    updated=self._now,
                )
            )
        return restored

    def save(self, memory: Memory) -> Memory:
        written = self._write(memory)
        if "_conflicts" in vars(self):
            self._conflicts.update(written)
        self._shelf.memories[written.id] = written
        return written

    def _replaceable(self, reference: str) -> Memory:
        memory = self._shelf.find(reference)
        if heir := self._shelf.heir_of(memory):
            message = f"{memory.id} was already superseded by {heir.id}: {one_line(heir.claim)}"
            raise ConflictError(message, [heir.id])
        if not memory.is_active:
            raise KillickError(f"{memory.id} is {memory.status}, so there is nothing to supersede")
        return memory

    def _refuse_conflicts(self, memory: Memory) -> None:
        if conflicts := self._conflicts.with_(memory):
            other, relation = conflicts[0]
            message = (
                f'the claim {relation} {other.id} ("{one_line(other.claim)}"); '
                "supersede that one, or force this one"
            )
            raise ConflictError(message, [conflict.memory.id for conflict in conflicts])

    def _renewed(self, memory: Memory, ttl: str) -> Memory:
        ttl = ttl or memory.ttl
        if ttl:
            lifetime = parse_ttl(ttl)
        else:  # Aletheia stores the end of a lifetime, but not its length.
            since = memory.updated or memory.created
            lifetime = (
                memory.expires - since
                if memory.expires and since and memory.expires > since
                else None
            )
        expires = self._now + lifetime if lifetime else None
        return replace(memory, updated=self._now, ttl=ttl, expires=expires)

    def _new_id(self) -> str:
        while True:
            memory_id = secrets.token_hex(4)
            is_taken = (self._store.root / self._store.file_for(memory_id)).exists()
            if not is_taken and memory_id not in self._shelf.memories:
                return memory_id

    @cached_property
    def _author(self) -> str:
        return git.user_name(self._store.root)

    @cached_property
    def _conflicts(self) -> Conflicts:
        return Conflicts(self._shelf.active())


def _awaits_seal(verdict: Verdict) -> bool:
    is_unsealed = any(verdict.memory.seal_of(anchor) is None for anchor in verdict.memory.anchors)
    return is_unsealed and not verdict.edited and reseal_refusal(verdict) is None
