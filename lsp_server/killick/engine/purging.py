"""Removing text for good: the only thing in killick that destroys anything."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import asdict, fields
from pathlib import PurePosixPath

from killick.base.errors import KillickError
from killick.base.json_text import holds
from killick.code import git
from killick.engine.deferred_cleanup import Cleanup, text_of
from killick.engine.snapshot import Snapshot
from killick.engine.workspace import Workspace
from killick.memory.format.memory_file import ID
from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.results.upkeep import Purge
from killick.userdata.inbox import Inbox

_SHORTEST_TEXT = 3
_BOOKKEEPING = ("action", "author", "enforce", "file", "kind", "lines", "source", "status", "voice")


def purge(snapshot: Snapshot, reference: str | None, text: str, apply: bool) -> Purge:
    """One memory, or whatever holds `text`, in any letter case."""
    workspace = snapshot.workspace
    with workspace.locked(workspace.store) if apply else nullcontext():
        snapshot.reread()
        if reference and reference in workspace.store.purged():  # A merge has brought it back.
            return _purge(workspace, Memory(reference, reference), text, apply)
        return _purge(workspace, snapshot.find(reference) if reference else None, text, apply)


def _purge(workspace: Workspace, memory: Memory | None, text: str, apply: bool) -> Purge:
    if memory is None and len(text.strip()) < _SHORTEST_TEXT:
        raise KillickError(f"give an id, or a text of {_SHORTEST_TEXT} characters or more")
    root = workspace.store.root
    with ExitStack() as locks:
        for store in workspace.stores if apply else ():
            locks.enter_context(store.locked())
        doomed = [
            (store, *each) for store in workspace.stores for each in _files(store, memory, text)
        ]
        needles = [" ".join(memory.claim.split()), memory.claim] if memory else [text]
        needles += [memory_id for _, memory_id, _ in doomed]
        items = [each.id for each in Inbox(root).items() if holds(_said_in(asdict(each)), needles)]
        cleanup = Cleanup(items, [(store.name, id, file) for store, id, file in doomed], needles)
        entries = sum(log.drop(needles, apply=False) for log in cleanup.logs(root))
        claims = tuple(_claim_in(store, file) for store, _, file in doomed)
        if apply:
            # With these tombstones the purge stands, and the rest of it is bound to follow.
            first = doomed[0][0] if doomed else workspace.store
            tombstones = {f"purged/{id}": b"" for store, id, _ in doomed if store is first}
            workspace.cleanups.commit(first, tombstones, cleanup)
    files = [file for store, _, file in doomed if store is workspace.store]
    commits = {commit[:7] for file in files for commit in git.commits(root, file, most=20)}
    for spelling in {text, json.dumps(text, ensure_ascii=False)[1:-1]} - {""}:
        commits.update(git.commits_with(root, spelling, workspace.store.name))
    ids = tuple(memory_id for _, memory_id, _ in doomed)
    return Purge(ids, claims, entries + len(items), tuple(sorted(commits)), apply)


def _files(store: Store, memory: Memory | None, text: str) -> Iterator[tuple[str, str]]:
    """Ids and files. A file that cannot be read as a memory can still hold the text."""
    for file in store.stamps():
        entry = store.read(file)
        stem = PurePosixPath(file).stem
        memory_id = (
            entry.id if isinstance(entry, Memory) else stem if ID.fullmatch(stem) else "unnamed"
        )
        said = (
            _said_in({each.name: getattr(entry, each.name) for each in fields(entry)})
            if isinstance(entry, Memory)
            else text_of(store.root / file)
        )
        if memory_id == memory.id if memory else holds(said, [text]):
            yield memory_id, file


def _said_in(record: Mapping[str, object]) -> str:
    """What somebody wrote into a record, as opposed to what killick did."""
    written = (
        # All of a proposed value is written: its keys and numbers too.
        json.dumps(value) if key == "value" and not isinstance(value, str | None) else value
        for key, value in record.items()
        if key not in _BOOKKEEPING
    )
    nested = (_said_in(each) if isinstance(each, Mapping) else each for each in written)
    items = (
        item for each in nested for item in (each if isinstance(each, list | tuple) else [each])
    )
    return "\n".join(item for item in items if isinstance(item, str))


def _claim_in(store: Store, file: str) -> str:
    return entry.claim if isinstance(entry := store.read(file), Memory) else file
