"""Every write: a change is staged against a snapshot, and then written whole or not at all.

`transact` runs a change twice. The first run is a rehearsal without the lock, in which all the code
is parsed and sealed. The second, under the lock, builds on what other writers have done meanwhile,
and finds that work done.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from killick.base.errors import KillickError, NotFoundError
from killick.base.times import parse_ttl
from killick.code import git
from killick.engine.deferred_cleanup import Cleanup
from killick.engine.guards import Guards, Wish
from killick.engine.snapshot import Snapshot, unsaved_memories
from killick.evidence.drafting import distinct, renewed
from killick.evidence.history.earlier_text import keep_sealed_texts
from killick.evidence.judge import Judge
from killick.evidence.sealing import (
    awaits_seal,
    in_the_new_form,
    is_plain_move,
    reseal_refusal,
    seal_again,
    seal_new,
)
from killick.evidence.verdicts import Verdict
from killick.memory.format.memory_file import format_memory, parse_memory
from killick.memory.note import refuse_credentials, require_text
from killick.memory.record import LINK_TYPES, SUBJECT_LINK_TYPES, Memory, SealedBy
from killick.memory.store.folder import Store
from killick.memory.store.seals import SEALS, SealFiles, outdated
from killick.render.account import named
from killick.trust import decided
from killick.userdata import activity

_Result = TypeVar("_Result")


class Transaction:
    def __init__(self, snapshot: Snapshot, store: Store | None = None) -> None:
        self.snapshot, self.store = snapshot, store or snapshot.workspace.store
        self.caller, self.judge, self.now = snapshot.caller, snapshot.judge, snapshot.now
        self.memories = snapshot.memories_in(self.store)
        self.guards = Guards(snapshot, self.memories)
        self.log: list[tuple[str, Memory]] = []
        """What was saved, each with a word for the change."""
        self.closed_items: list[str] = []
        """Those of the inbox that it deals with."""
        self._buffer_edits: dict[str, str] = {}

    def within(self, store: Store) -> "Transaction":
        """The part of this change that is in another store."""
        part = Transaction(self.snapshot, store)
        part.log, part.closed_items = self.log, self.closed_items
        return self if store is self.store else part

    def save(self, memory: Memory, is_new: bool = False, wish: Wish | None = None) -> Memory:
        """If the change is not an agent's to make, its `wish` is put to a person."""
        if before := None if is_new else self._stored(memory.id):
            self.guards.refuse_to_overrule(before, memory, wish)
            memory = self._signed(before, memory)
        if self.caller.is_editor and memory.file in unsaved_memories(self.snapshot.workspace):
            content = self._buffer_edits[memory.file] = format_memory(memory)
            self.store.add_seal(memory)
            written = replace(parse_memory(content, memory.file), seals=memory.seals)
        else:
            written = self.store.write(memory)
        self.log.append((_verb(before, written), written))
        self.memories.put(written)
        return written

    def commit(self) -> None:
        workspace, root = self.snapshot.workspace, self.snapshot.root
        files = self.store.take_staged()
        elsewhere = [
            (store.name, name, data.decode())
            for store in workspace.stores
            for name, data in store.take_staged().items()
            if data
        ]
        if elsewhere or self.closed_items:
            workspace.cleanups.commit(
                self.store, files, Cleanup(self.closed_items, files=elsewhere)
            )
        else:
            self.store.commit(files)
        workspace.buffer_edits |= self._buffer_edits
        keep_sealed_texts(self.judge.view, (memory for _, memory in self.log))
        # Under the lock, so that no purge comes between a memory and its entry.
        for verb, memory in self.log:
            activity.record(root, verb, memory.id, memory.claim)

    def reseal(self, reference: str, force: bool, ttl: str, source: str) -> Memory:
        verdict = self.judge.verdict(self.memories.find(reference))
        by = SealedBy(self.author, source, self.now)
        memory = seal_again(self.judge, verdict, by, force and not self.caller.is_agent)
        # The seal's time renews it, so that its own file can stay as it is.
        is_undated = not (memory.updated or memory.created)
        words = f"reseal {named(memory)}" + (f" for {ttl}" if ttl else "")
        words += f" ({verdict.reason})" if verdict.reason else ""
        wish = Wish(words, {"action": "reseal", "id": memory.id, "ttl": ttl})
        self._guard_lifetime(verdict.memory, ttl, wish)
        return self.save(renewed(memory, ttl, self.now) if ttl or is_undated else memory, wish=wish)

    def record_moves(self, with_unsealed: bool) -> list[Memory]:
        """Reseal whatever needs nobody's judgement. Nobody has looked, so nothing gets younger."""
        view, resealed = self.judge.view, []
        for memory in self.memories.all.active():
            verdict = self.judge.verdict(memory)
            is_half_typed = not view.half_typed.isdisjoint(each.path for each in verdict.anchors)
            if is_half_typed or not self.guards.allows(memory, memory):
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
                    self.author, "", memory.updated or memory.created
                )
                resealed.append(self.save(seal_again(self.judge, verdict, by)))
        return resealed

    def set_ttl(self, reference: str, ttl: str) -> Memory:
        memory = self.active(reference)
        revision = {"action": "ttl", "id": memory.id, "ttl": ttl}
        wish = Wish(f"give {named(memory)} a lifetime of {ttl}", revision)
        self._guard_lifetime(memory, ttl, wish)
        return self.save(renewed(memory, ttl, self.now), wish=wish)

    def confirm(self, reference: str) -> Memory:
        if not (memory := self.active(reference)).is_open_question:
            raise KillickError(f"{memory.id} is no open question")
        return self.save(replace(memory, confirmed_by=self.person, updated=self.now))

    def lock(self, reference: str, is_locked: bool) -> Memory:
        if (memory := self.active(reference)).is_open_question and is_locked:
            raise KillickError(f"{memory.id} is an open question; confirm it first")
        if not is_locked:
            status = memory.retired_elsewhere or memory.status
            return self.save(replace(memory, locked=False, status=status, retired_elsewhere=None))
        # Locking says that it holds until further notice.
        locked = replace(memory, locked=True, ttl="", expires=None)
        if memory.retired_elsewhere:
            return self._bring_back(locked, self._heir_of(replace(memory, status="superseded")))
        return self.save(locked)

    def narrow(self, reference: str, triggers: Sequence[str]) -> Memory:
        memory = self.active(reference)
        revision = {"action": "narrow", "id": memory.id, "triggers": list(triggers)}
        wish = Wish(f"narrow {named(memory)} to: {', '.join(triggers)}", revision)
        self.guards.refuse_to_take_sides(memory, (), wish)
        return self.save(replace(memory, triggers=tuple(triggers)), wish=wish)

    def link(self, reference: str, link: str) -> Memory:
        memory, (kind, to) = self.active(reference), self.resolved_link(link)
        if kind == "supersedes" or to == memory.id:
            raise KillickError("a link cannot supersede, or lead back to its own memory")
        if kind in SUBJECT_LINK_TYPES and not memory.subject:
            raise KillickError(f"{memory.id} has no subject to link from")
        link = f"{kind}:{to}"
        wish = Wish(
            f"link {named(memory)} {link}", {"action": "link", "id": memory.id, "link": link}
        )
        return self.save(replace(memory, links=distinct([*memory.links, link])), wish=wish)

    def retract(self, reference: str, reason: str, evidence: str = "") -> Memory:
        require_text("reason", reason)
        refuse_credentials(reason)
        memory = self.active(reference)
        cited = Memory("", "", anchors=(evidence,) if evidence else ())
        self.guards.refuse_private_evidence(cited.anchors)
        anchors = seal_new(self.judge, cited).anchors[:1]
        if f"memory:{memory.id}" in anchors:
            raise KillickError("a memory is no evidence against itself")
        reason = f"{reason} (evidence: {anchors[0]})".strip() if anchors else reason
        words = f"retract {named(memory)}" + (f": {reason}" if reason else "")
        wish = Wish(words, {"action": "retract", "id": memory.id, "reason": reason})
        self.guards.refuse_to_take_sides(memory, anchors, wish)
        retracted = replace(memory, status="retracted", retracted_because=reason, updated=self.now)
        return self.save(retracted, wish=wish)

    def archive(self, memories: Iterable[Memory]) -> list[Memory]:
        """Leaves alone any that somebody has changed since it was chosen."""
        unchanged = [each for each in memories if self.memories.all.by_id.get(each.id) == each]
        return [self.save(replace(m, status="archived", updated=self.now)) for m in unchanged]

    def clear_old_seals(self, before: datetime) -> None:
        """Those that were replaced by then, but for one that the code has gone back to."""
        for memory in self.memories.all.by_id.values():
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
                        self.store.stage(f"{SEALS}/{memory.id}", name, None)

    def restore(self, reference: str) -> Memory:
        """Bring a memory back, and retire whichever one stands in its place by now."""
        memory = self.memories.find(reference)
        if memory.is_active:
            raise KillickError(f"{memory.id} is already active")
        heir = self._heir_of(memory)
        words = f"restore {named(memory)}" + (f" in place of {named(heir)}" if heir else "")
        return self._bring_back(memory, heir, Wish(words, {"action": "restore", "id": memory.id}))

    def _heir_of(self, memory: Memory) -> Memory | None:
        stored = self.memories.all
        heirs = (each.id for each in stored.by_id.values() if memory.id in each.supersedes)
        if memory.retired_elsewhere and not memory.superseded_by:  # A keyed one names none.
            memory = replace(memory, superseded_by=next(heirs, ""))
        return stored.heir_of(memory)

    def _bring_back(self, memory: Memory, heir: Memory | None, wish: Wish | None = None) -> Memory:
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
            updated=self.now,
        )
        restored = self.save(restored, wish=wish)
        for old in filter(None, map(self.memories.all.by_id.get, memory.supersedes)):
            if old.is_active and old is not heir:
                self.save(replace(old, status="superseded", superseded_by=memory.id), wish=wish)
        if heir:
            others = tuple(each for each in heir.supersedes if each != memory.id)
            self.save(
                replace(
                    heir,
                    status="superseded",
                    superseded_by=memory.id,
                    supersedes=others,
                    updated=self.now,
                ),
                wish=wish,
            )
        return restored

    def _signed(self, before: Memory, memory: Memory) -> Memory:
        """Git knows who commits a change, but not whether a person or an agent made it."""
        if memory.status != "superseded":
            memory = replace(memory, updated_by=self.caller.guest)
        elif not memory.superseded_by:  # Two branches must change a keyed memory's file alike.
            return memory
        if self.caller.is_agent or not (before.is_active and decided.is_decided(before)):
            return memory
        if memory.is_active and not any(decided.losses(self.judge.verdict(before), memory)):
            return memory
        return replace(memory, overruled_by=self.person, overruled_at=self.now)

    def _stored(self, memory_id: str) -> Memory | None:
        """None for one whose file cannot be read, as in a merge conflict."""
        with suppress(NotFoundError):
            return memory if (memory := self.memories.find(memory_id)).id == memory_id else None
        return None

    def _guard_lifetime(self, memory: Memory, ttl: str, wish: Wish) -> None:
        """A short lifetime is a retraction by other means."""
        if ttl and parse_ttl(ttl):
            self.guards.refuse_to_take_sides(memory, (), wish)

    def resolved_link(self, link: str) -> tuple[str, str]:
        kind, _, reference = link.partition(":")
        if kind not in (*LINK_TYPES, *SUBJECT_LINK_TYPES) or not reference.strip():
            raise KillickError(
                f"the link {link!r} must be TYPE:ID, of {', '.join(LINK_TYPES)}; "
                f"or TYPE:SUBJECT, of {', '.join(SUBJECT_LINK_TYPES)}"
            )
        return kind, self.memories.find(reference).id if kind in LINK_TYPES else reference.strip()

    def active(self, reference: str) -> Memory:
        memory = self.memories.find(reference)
        if not memory.is_active:
            raise KillickError(f"{memory.id} is already {memory.status}")
        return memory

    @cached_property
    def author(self) -> str:
        return self.caller.guest or git.user_name(self.judge.view.root)

    @property
    def person(self) -> str:
        return self.author or decided.UNNAMED


def transact(
    snapshot: Snapshot, change: Callable[[Transaction], _Result], store: Store | None = None
) -> _Result:
    """Afterwards, the snapshot has the change in it."""
    with suppress(KillickError):  # Only the second run's refusal counts.
        rehearse(snapshot, change, store)
    with snapshot.workspace.locked(store or snapshot.workspace.store), _staging(snapshot):
        result = change(transaction := Transaction(snapshot, store))
        transaction.commit()
    return result


def rehearse(
    snapshot: Snapshot, change: Callable[[Transaction], object], store: Store | None = None
) -> None:
    """Raises whatever the change would, and writes nothing."""
    with _staging(snapshot):
        change(Transaction(snapshot, store))


@contextmanager
def _staging(snapshot: Snapshot) -> Iterator[None]:
    snapshot.reread()
    try:
        yield
    finally:
        for store in snapshot.workspace.stores:
            store.drop_staged()


def _verb(old: Memory | None, new: Memory) -> str:
    if old is None or old.status == new.status:
        return "resealed" if old else "saved"
    return "restored" if new.is_active else new.status


def _awaits_seal(judge: Judge, verdict: Verdict) -> bool:
    is_due = awaits_seal(judge.view, verdict) and not verdict.edited
    return is_due and reseal_refusal(judge.view, verdict) is None
