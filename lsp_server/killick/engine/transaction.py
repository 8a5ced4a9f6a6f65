"""Every change to the store, made under its lock and against one view of the files."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from functools import cached_property

from killick.base.errors import ConflictError, KillickError
from killick.base.times import parse_ttl
from killick.code import git
from killick.evidence.drafting import drafted, renewed
from killick.evidence.judge import Judge
from killick.evidence.sealing import (
    awaits_seal,
    held_against_the_code,
    in_the_new_form,
    is_plain_move,
    reseal_refusal,
    seal_again,
    seal_new,
)
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.note import Note, refuse_credentials, require_text
from killick.memory.record import LINK_TYPES, PERSONAL, SUBJECT_LINK_TYPES, TASKS, Memory, SealedBy
from killick.memory.store.folder import Store
from killick.memory.store.journal import Journal, Witness
from killick.memory.store.seals import SEALS, SealFiles, outdated
from killick.render.text import one_line
from killick.trust.guards import Guards
from killick.trust.subjects import is_sound
from killick.trust.succession import Succession


class Transaction:
    def __init__(
        self,
        store: Store,
        memory_set: MemorySet,
        judge: Judge,
        write: Callable[[Memory], Memory],
        is_by_agent: bool = False,
        author: str = "",
        testify: Callable[[str, Witness], object] = lambda _id, _witness: None,
    ) -> None:
        self._store, self.judge, self._write, self._testify = store, judge, write, testify
        self.memory_set, self._now = memory_set, judge.now
        self.is_by_agent, self._named_author = is_by_agent, author
        self.guards = Guards(memory_set, judge, is_by_agent, store)
        self.log: list[tuple[str, Memory]] = []
        """What was written, each with a word for the change."""
        self.letters: list[str] = []
        """Those of the inbox that it deals with, to be closed if it goes through."""

    def remember(self, note: Note) -> Memory:
        links = [self._resolved(each) for each in note.links]
        replaced = [*note.supersedes, *(to for kind, to in links if kind == "supersedes")]
        predecessors = list({m.id: m for m in map(self._replaceable, replaced)}.values())
        note = note.succeeding(predecessors[0]) if predecessors else note
        note, holders = self._on_its_key(note)
        verdicts = [self.judge.verdict(old) for old in predecessors]
        memory_id = self._new_id()
        blank = Memory(memory_id, "", author=self._author, file=self._store.file_for(memory_id))
        memory = drafted(blank, note, links, verdicts, self.judge)
        if self._store.name == PERSONAL and note.anchors:
            raise KillickError("a personal memory applies to every project, so it has no anchors")
        if self._store.name != PERSONAL and memory.kind != "checkpoint":
            memory = seal_new(self.judge, memory, verdicts)
        self.guards.refuse_unsound_support(memory)
        for old in predecessors:
            cited = [each for each in memory.anchors if not memory.is_implied(each)]
            proposal = {"action": "remember", **asdict(note)}
            self.guards.refuse_to_retire(old, cited, f"replace {old.id} by: {note.claim}", proposal)
            # A batch goes on after a refusal, so none may come once the successor is saved.
            self._store.rehearse(
                replace(old, status="superseded", superseded_by=memory_id, updated=self._now)
            )
        if not note.force:
            self.guards.refuse_conflicts(memory)
        olds = [*verdicts, *map(self.judge.verdict, holders)]
        is_forced = self._store.name == TASKS or (note.force and not self.is_by_agent)
        memory = held_against_the_code(self.judge.view, memory, olds, is_forced)
        succession = Succession(self.memory_set, self.judge, self.guards, self.save)
        if not (rivals := [each for each in holders if each not in predecessors]):
            return succession.succeed(memory, predecessors)
        memory, witnesses = succession.contend(memory, rivals, Journal(self._store))
        for witness in witnesses:
            self._testify(memory.id, witness)
        return memory

    def reseal(self, reference: str, force: bool, ttl: str, source: str) -> Memory:
        verdict = self.judge.verdict(self.memory_set.find(reference))
        self._guard_lifetime(verdict.memory, ttl)
        by = SealedBy(self._author, source, self._now)
        memory = seal_again(self.judge, verdict, by, force and not self.is_by_agent)
        # The seal's time renews it, so that its own file can stay as it is.
        is_undated = not (memory.updated or memory.created)
        return self.save(renewed(memory, ttl, self._now) if ttl or is_undated else memory)

    def record_moves(self, with_unsealed: bool) -> list[Memory]:
        """Reseal whatever needs nobody's judgement. Nobody has looked, so nothing gets younger."""
        view, resealed = self.judge.view, []
        for memory in self.memory_set.active():
            verdict = self.judge.verdict(memory)
            is_half_typed = not view.half_typed.isdisjoint(each.path for each in verdict.anchors)
            if is_half_typed or (self.is_by_agent and memory.locked):
                continue
            is_old_form = (
                not memory.seals and memory.inline_seal is not None and verdict.is_verified
            )
            if not is_plain_move(verdict) and (rewritten := in_the_new_form(view, verdict)):
                resealed.append(self.save(rewritten))
            elif (
                is_plain_move(verdict)
                or is_old_form
                or (with_unsealed and _awaits_seal(self.judge, verdict))
            ):
                by = verdict.sealed_by or SealedBy(
                    self._author, "", memory.updated or memory.created
                )
                resealed.append(self.save(seal_again(self.judge, verdict, by)))
        return resealed

    def set_ttl(self, reference: str, ttl: str) -> Memory:
        self._guard_lifetime(memory := self._active(reference), ttl)
        return self.save(renewed(memory, ttl, self._now))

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
        self.guards.refuse_to_retire(
            memory, (), f"narrow {memory.id} to: {', '.join(triggers)}", proposal
        )
        return self.save(replace(memory, triggers=tuple(triggers)))

    def link(self, reference: str, link: str) -> Memory:
        memory, (kind, to) = self._active(reference), self._resolved(link)
        if kind == "supersedes" or to == memory.id:
            raise KillickError("a link cannot supersede, or lead back to its own memory")
        if kind in SUBJECT_LINK_TYPES and not memory.subject:
            raise KillickError(f"{memory.id} has no subject to link from")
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
        self.guards.refuse_to_retire(memory, anchors, f"retract {memory.id}: {reason}", proposal)
        reason = f"{reason} (evidence: {anchors[0]})".strip() if anchors else reason
        return self.save(
            replace(memory, status="retracted", retracted_because=reason, updated=self._now)
        )

    def archive(self, memories: Iterable[Memory]) -> list[Memory]:
        """Leaves alone any that somebody has changed since it was chosen."""
        unchanged = [each for each in memories if self.memory_set.by_id.get(each.id) == each]
        return [self.save(replace(m, status="archived", updated=self._now)) for m in unchanged]

    def clear_old_seals(self, before: datetime) -> None:
        """Those that were replaced by then, but for one that the code has gone back to."""
        for memory in self.memory_set.by_id.values():
            if isinstance(seals := memory.seals, SealFiles) and (
                old := outdated(seals.names, before)
            ):
                in_use = self.judge.verdict(memory).sealed_by
                newest = [each.by for name, each in seals.by_name.items() if name not in old]
                for name in old:
                    if (
                        in_use in newest
                        or name not in seals.by_name
                        or seals.by_name[name].by != in_use
                    ):
                        self._store.stage(f"{SEALS}/{memory.id}", name, None)

    def restore(self, reference: str) -> Memory:
        """Bring a memory back, and retire whichever one stands in its place by now."""
        memory = self.memory_set.find(reference)
        if memory.is_active:
            raise KillickError(f"{memory.id} is already active")
        heir = self.memory_set.heir_of(memory)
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
        for old in filter(None, map(self.memory_set.by_id.get, memory.supersedes)):
            if old.is_active and old is not heir:
                self.save(replace(old, status="superseded", superseded_by=memory.id))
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
        self.guards.refuse_locked(self.memory_set.by_id.get(memory.id))
        if memory.id in self.memory_set.by_id and memory.status != "superseded":
            memory = replace(memory, updated_by=self._named_author)
        written = self._write(memory)
        self.log.append((_verb(self.memory_set.by_id.get(memory.id), written), written))
        self.guards.note(written)
        self.memory_set.by_id[written.id] = written
        return written

    def _on_its_key(self, note: Note) -> tuple[Note, list[Memory]]:
        """The note under its subject's own name, and the memories that hold its key."""
        if not note.key:
            return note, []
        known = self.guards.known
        if not (holders := known.on_key(note.subject, note.key)):
            named = (m for m in known.with_alias(note.subject) if is_sound(self.judge.verdict(m)))
            note = replace(note, subject=next((each.subject for each in named), note.subject))
            holders = known.on_key(note.subject, note.key)
        return (note.in_the_role_of(holders[0]) if holders else note), holders

    def _guard_lifetime(self, memory: Memory, ttl: str) -> None:
        """A short lifetime is a retraction by other means."""
        if ttl and parse_ttl(ttl):
            proposal = {"action": "retract", "id": memory.id}
            self.guards.refuse_to_retire(memory, (), f"let {memory.id} expire", proposal)

    def _resolved(self, link: str) -> tuple[str, str]:
        kind, _, reference = link.partition(":")
        if kind not in (*LINK_TYPES, *SUBJECT_LINK_TYPES) or not reference.strip():
            raise KillickError(
                f"the link {link!r} must be TYPE:ID, of {', '.join(LINK_TYPES)}; "
                f"or TYPE:SUBJECT, of {', '.join(SUBJECT_LINK_TYPES)}"
            )
        return kind, self.memory_set.find(reference).id if kind in LINK_TYPES else reference.strip()

    def _active(self, reference: str) -> Memory:
        memory = self.memory_set.find(reference)
        if not memory.is_active:
            raise KillickError(f"{memory.id} is already {memory.status}")
        return memory

    def _replaceable(self, reference: str) -> Memory:
        memory = self.memory_set.find(reference)
        if heir := self.memory_set.heir_of(memory):
            message = f"{memory.id} was already superseded by {heir.id}: {one_line(heir.claim)}"
            raise ConflictError(message, [heir.id])
        return self._active(reference)

    def _new_id(self) -> str:
        while True:
            memory_id = secrets.token_hex(4)
            is_taken = (self._store.root / self._store.file_for(memory_id)).exists()
            if not is_taken and memory_id not in self.memory_set.by_id:
                return memory_id

    @cached_property
    def _author(self) -> str:
        return self._named_author or git.user_name(self.judge.view.root)


def _verb(old: Memory | None, new: Memory) -> str:
    if old is None or old.status == new.status:
        return "resealed" if old else "saved"
    return "restored" if new.is_active else new.status


def _awaits_seal(judge: Judge, verdict: Verdict) -> bool:
    is_due = awaits_seal(verdict) and not verdict.edited
    return is_due and reseal_refusal(judge.view, verdict) is None
