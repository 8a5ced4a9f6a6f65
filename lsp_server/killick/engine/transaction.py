"""Every write: a change is staged against a snapshot, and then written whole or not at all.

`transact` runs a change twice. The first run is a rehearsal without the lock, in which all the code
is parsed and sealed. The second, under the lock, builds on what other writers have done meanwhile,
and finds that work done.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from killick.base.errors import KillickError, NotFoundError
from killick.code import git
from killick.engine.deferred_cleanup import Cleanup
from killick.engine.guards import Guards, Wish
from killick.engine.snapshot import Snapshot, unsaved_memories
from killick.evidence.history.earlier_text import keep_sealed_texts
from killick.memory.format.memory_file import format_memory, parse_memory
from killick.memory.record import Memory
from killick.memory.store.folder import Store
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
        if store is self.store:
            return self
        part = Transaction(self.snapshot, store)
        part.log, part.closed_items = self.log, self.closed_items
        return part

    def home_of(self, reference: str) -> "Transaction":
        """The part of this change that is in the store which has a memory."""
        return self.within(self.snapshot.home_of(reference).store)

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
    """Raises whatever the change would, and changes no memory. A proposal is still filed."""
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
    if old is None:
        return "saved"
    if old.status == new.status:
        return "changed" if old.seals == new.seals else "resealed"
    return "restored" if new.is_active else new.status
