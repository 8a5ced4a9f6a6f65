"""Every change to the store, made under its lock and against one view of the files."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from datetime import timedelta
from functools import cached_property

from killick.code import git
from killick.errors import ConflictError, KillickError
from killick.evidence.anchors import made_relative
from killick.evidence.judge import Judge
from killick.evidence.sealing import is_plain_move, reseal_refusal, seal_again, seal_new
from killick.evidence.verdicts import Verdict
from killick.evidence.warnings import is_contradicted
from killick.memory.note import Note, refuse_credentials, require_text
from killick.memory.record import LINK_TYPES, PERSONAL, Memory
from killick.memory.shelf import Shelf
from killick.memory.store import Store
from killick.memory.times import parse_time, parse_ttl
from killick.render.text import one_line
from killick.trust.guards import Guards


class Revision:
    def __init__(
        self,
        store: Store,
        shelf: Shelf,
        judge: Judge,
        write: Callable[[Memory], Memory],
        is_by_agent: bool = False,
    ) -> None:
        self._store, self.judge, self._write = store, judge, write
        self.shelf, self._now = shelf, judge.now
        self.is_by_agent = is_by_agent
        self._guards = Guards(shelf, judge, is_by_agent)
        self.log: list[tuple[str, Memory]] = []
        """What was written, each with a word for the change."""

    def remember(self, note: Note) -> Memory:
        links = [self._resolved(each) for each in note.links]
        replaced = [*note.supersedes, *(to for kind, to in links if kind == "supersedes")]
        predecessors = list({m.id: m for m in map(self._replaceable, replaced)}.values())
        note = note.in_the_role_of(predecessors[0]) if predecessors else note
        tags = [tag.strip() for tag in note.tags] or [t for old in predecessors for t in old.tags]
        memory_id = self._new_id()
        memory = Memory(
            memory_id,
            note.claim.strip(),
            body=note.body.replace("\r\n", "\n").strip("\n"),
            confidence=float(note.confidence),
            source=note.source,
            author=self._author,
            origin=note.origin,
            created=parse_time(note.created) or self._now,
            tags=tuple(dict.fromkeys(filter(None, tags))),
            anchors=tuple(made_relative(each, self.judge.view.root) for each in note.anchors),
            supersedes=tuple(old.id for old in predecessors),
            kind="rule" if note.kind == "fact" and (note.triggers or note.group) else note.kind,
            voice=note.voice,
            falsifier=note.falsifier.strip(),
            locked=any(old.locked for old in predecessors),
            triggers=tuple(dict.fromkeys(map(str.strip, note.triggers))),
            group=note.group.strip(),
            enforce=note.enforce,
            links=tuple(
                dict.fromkeys(f"{kind}:{to}" for kind, to in links if kind != "supersedes")
            ),
            file=self._store.file_for(memory_id),
        )
        verdicts = [self.judge.verdict(old) for old in predecessors]
        memory = self._renewed(memory, note.ttl)
        if self._store.name != PERSONAL:
            memory = seal_new(self.judge, memory, verdicts)
        elif note.anchors:
            raise KillickError("a personal memory applies to every project, so it has no anchors")
        self._guards.refuse_unsound_support(memory)
        for old in predecessors:
            cited = [each for each in memory.anchors if not memory.is_implied(each)]
            proposal = {"action": "remember", **asdict(note)}
            self._guards.refuse_to_retire(
                old, cited, f"replace {old.id} by: {note.claim}", proposal
            )
        if not note.force:
            self._guards.refuse_conflicts(memory)
        # The successor goes first: a crash between the two writes then loses nothing.
        memory = self.save(memory)
        for old in predecessors:
            self.save(replace(old, status="superseded", superseded_by=memory.id, updated=self._now))
        return memory

    def reseal(self, reference: str, force: bool, ttl: str) -> Memory:
        verdict = self.judge.verdict(self.shelf.find(reference))
        self._guard_lifetime(verdict.memory, ttl)
        return self.save(self._renewed(seal_again(self.judge, verdict, force), ttl))

    def record_moves(self, with_unsealed: bool) -> list[Memory]:
        """Reseal whatever needs nobody's judgement. Nobody has looked, so nothing gets younger."""
        verdicts = [self.judge.verdict(memory) for memory in self.shelf.active()]
        chosen = [
            v
            for v in verdicts
            if is_plain_move(v) or (with_unsealed and _awaits_seal(self.judge, v))
        ]
        half_typed = self.judge.view.half_typed
        chosen = [each for each in chosen if not (self.is_by_agent and each.memory.locked)]
        ready = (v for v in chosen if half_typed.isdisjoint(each.path for each in v.anchors))
        return [self.save(seal_again(self.judge, verdict)) for verdict in ready]

    def set_ttl(self, reference: str, ttl: str) -> Memory:
        self._guard_lifetime(memory := self._active(reference), ttl)
        return self.save(self._renewed(memory, ttl))

    def confirm(self, reference: str) -> Memory:
        if not (memory := self._active(reference)).is_open_question:
            raise KillickError(f"{memory.id} is no open question")
        return self.save(
            replace(memory, confirmed_by=self._author or "a person", updated=self._now)
        )

    def lock(self, reference: str, is_locked: bool) -> Memory:
        if (memory := self._active(reference)).is_open_question and is_locked:
            raise KillickError(f"{memory.id} is an open question; confirm it first")
        # Locking says that it holds until further notice.
        return self.save(
            replace(memory, locked=True, ttl="", expires=None)
            if is_locked
            else replace(memory, locked=False)
        )

    def narrow(self, reference: str, triggers: Sequence[str]) -> Memory:
        if (memory := self._active(reference)).enforce == "hard" and self.is_by_agent:
            raise KillickError(f"{memory.id} is a hard rule, which only a person can narrow")
        proposal = {"action": "narrow", "id": memory.id, "triggers": list(triggers)}
        self._guards.refuse_to_retire(
            memory, (), f"narrow {memory.id} to: {', '.join(triggers)}", proposal
        )
        return self.save(replace(memory, triggers=tuple(triggers)))

    def link(self, reference: str, link: str) -> Memory:
        memory, (kind, to) = self._active(reference), self._resolved(link)
        if kind == "supersedes" or to == memory.id:
            raise KillickError("a link cannot supersede, or lead back to its own memory")
        return self.save(
            replace(memory, links=tuple(dict.fromkeys([*memory.links, f"{kind}:{to}"])))
        )

    def retract(self, reference: str, reason: str, evidence: str = "") -> Memory:
        require_text("reason", reason)
        refuse_credentials(reason)
        memory = self._active(reference)
        cited = Memory("", "", anchors=(evidence,) if evidence else ())
        anchors = seal_new(self.judge, cited).anchors[:1]
        if f"memory:{memory.id}" in anchors:
            raise KillickError("a memory is no evidence against itself")
        proposal = {"action": "retract", "id": memory.id, "reason": reason}
        self._guards.refuse_to_retire(memory, anchors, f"retract {memory.id}: {reason}", proposal)
        reason = f"{reason} (evidence: {anchors[0]})".strip() if anchors else reason
        return self.save(
            replace(memory, status="retracted", retracted_because=reason, updated=self._now)
        )

    def archive(self, memories: Iterable[Memory]) -> list[Memory]:
        """Leaves alone any that somebody has changed since it was chosen."""
        unchanged = [each for each in memories if self.shelf.memories.get(each.id) == each]
        return [self.save(replace(m, status="archived", updated=self._now)) for m in unchanged]

    def restore(self, reference: str) -> Memory:
        """Bring a memory back, and retire whichever one stands in its place by now."""
        memory = self.shelf.find(reference)
        if memory.is_active:
            raise KillickError(f"{memory.id} is already active")
        heir = self.shelf.heir_of(memory)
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
        self._guards.refuse_locked(self.shelf.memories.get(memory.id))
        written = self._write(memory)
        self.log.append((_verb(self.shelf.memories.get(memory.id), written), written))
        self._guards.note(written)
        self.shelf.memories[written.id] = written
        return written

    def _guard_lifetime(self, memory: Memory, ttl: str) -> None:
        """A short lifetime is a retraction by other means."""
        if ttl and parse_ttl(ttl):
            proposal = {"action": "retract", "id": memory.id}
            self._guards.refuse_to_retire(memory, (), f"let {memory.id} expire", proposal)

    def _resolved(self, link: str) -> tuple[str, str]:
        kind, _, reference = link.partition(":")
        if kind not in LINK_TYPES or not reference:
            raise KillickError(f"the link {link!r} must be TYPE:ID, of {', '.join(LINK_TYPES)}")
        return kind, self.shelf.find(reference).id

    def _active(self, reference: str) -> Memory:
        memory = self.shelf.find(reference)
        if not memory.is_active:
            raise KillickError(f"{memory.id} is already {memory.status}")
        return memory

    def _replaceable(self, reference: str) -> Memory:
        memory = self.shelf.find(reference)
        if heir := self.shelf.heir_of(memory):
            message = f"{memory.id} was already superseded by {heir.id}: {one_line(heir.claim)}"
            raise ConflictError(message, [heir.id])
        return self._active(reference)

    def _renewed(self, memory: Memory, ttl: str) -> Memory:
        ttl = ttl or memory.ttl
        lifetime = parse_ttl(ttl) if ttl else _lifetime_so_far(memory)
        expires = self._now + lifetime if lifetime else None
        return replace(memory, updated=self._now, ttl=ttl, expires=expires)

    def _new_id(self) -> str:
        while True:
            memory_id = secrets.token_hex(4)
            is_taken = (self._store.root / self._store.file_for(memory_id)).exists()
            if not is_taken and memory_id not in self.shelf.memories:
                return memory_id

    @cached_property
    def _author(self) -> str:
        return git.user_name(self.judge.view.root)


def _lifetime_so_far(memory: Memory) -> timedelta | None:
    """Aletheia stores the end of a lifetime, but not its length."""
    since, until = memory.updated or memory.created, memory.expires
    return until - since if since and until and until > since else None


def _verb(old: Memory | None, new: Memory) -> str:
    if old is None or old.status == new.status:
        return "resealed" if old else "saved"
    return "restored" if new.is_active else new.status


def _awaits_seal(judge: Judge, verdict: Verdict) -> bool:
    is_unsealed = any(verdict.memory.seal_of(anchor) is None for anchor in verdict.memory.anchors)
    is_plain = not verdict.edited and reseal_refusal(verdict) is None
    return is_unsealed and is_plain and not is_contradicted(judge.view, verdict)
