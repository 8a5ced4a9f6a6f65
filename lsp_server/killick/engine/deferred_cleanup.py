"""What a change still has to do once it stands: purge files and logs, close inbox items, and write
its part in another store.

None of that can be undone, so it is noted before the change and done after it, by the next command
if need be. The notes are in the user's data folder, where no repository can plant one.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from killick.base.errors import KillickError, explained
from killick.base.json_text import holds
from killick.evidence.history.earlier_text import SEALED_TEXTS
from killick.memory.record import PERSONAL
from killick.memory.store.folder import Files, Store
from killick.memory.store.journal import erase_entries
from killick.userdata import activity
from killick.userdata.folders import cache_home, checkout_folder, data_home
from killick.userdata.inbox import Inbox
from killick.userdata.json_log import JsonLines, parse
from killick.userdata.recall_log import RecallLog


@dataclass(frozen=True)
class Cleanup:
    letters: Sequence[str] = ()
    """The ids of inbox items."""
    doomed: Sequence[tuple[str, str, str]] = ()
    """Memories: the name of the store, the id and the file."""
    needles: Sequence[str] = ()
    """Texts that are to go from logs and caches."""
    files: Sequence[tuple[str, str, str]] = ()
    """To write in the user's own stores: the store's name, the file's, and its text."""
    proof: tuple[str, str, str] | None = None
    """The name of a store, and a file with the digest that it has once the change stands."""

    def logs(self, root: Path) -> list[JsonLines]:
        if any(store == PERSONAL for store, _, _ in self.doomed):
            files = (*data_home().glob("*/*.jsonl"), *data_home().glob("*/*.old"))
            names = {file.with_suffix(".jsonl") for file in files}
            return [JsonLines(file, largest=0) for file in sorted(names)]
        return [activity.log_of(root), RecallLog(root).log]


class DeferredCleanups:
    def __init__(self, stores: Sequence[Store], drop_caches: Callable[[], None]) -> None:
        """The project's store comes first. Its lock guards the notes."""
        self._stores, self._drop_caches = {each.name: each for each in stores}, drop_caches
        self._root = stores[0].root
        self._folder = checkout_folder(self._root) / "errands"

    def commit(self, store: Store, files: Files, cleanup: Cleanup) -> None:
        """Write these files, and then do what follows from that."""
        if proof := store.proof(files):
            cleanup = replace(cleanup, proof=(store.name, *proof))
        note = self._folder / f"{os.urandom(4).hex()}.json"
        try:
            with explained(f"cannot write to {self._folder}"):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                note.write_text(json.dumps(asdict(cleanup)), encoding="utf-8")
            store.commit(files)
        except KillickError:
            with suppress(OSError):
                note.unlink()
            raise
        try:
            self._run(note)
        except KillickError as error:
            raise KillickError(
                f"the change is made, and the next one will finish clearing up after it: {error}"
            ) from error

    def catch_up(self) -> None:
        """One that cannot be run stays for later, and stands in nobody's way."""
        for note in self._notes():
            with suppress(KillickError):
                self._run(note)

    def finish_writes(self) -> None:
        """Even a reader does this, so as never to see one store's part of a change alone."""
        for note in self._notes():
            with suppress(KillickError, OSError):
                if any(each.files for each in self._due(note)):
                    self._run(note)

    def closed_items(self) -> set[str]:
        """Those that are dealt with, though the inbox may not know yet."""
        with suppress(OSError):
            due = (cleanup for note in self._notes() for cleanup in self._due(note))
            return {item for cleanup in due for item in cleanup.letters}
        return set()

    def _notes(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("*.json"))
        return []

    def _due(self, note: Path) -> Iterator[Cleanup]:
        """Nothing, if its writer died before the change stood."""
        for cleanup in parse([note.read_bytes()], Cleanup):
            if not cleanup.proof or self._stores[cleanup.proof[0]].holds(*cleanup.proof[1:]):
                yield cleanup

    def _run(self, note: Path) -> None:
        with explained("cannot remove all that was to go"), suppress(FileNotFoundError):
            for cleanup in self._due(note):
                for item in cleanup.letters:
                    Inbox(self._root).close(item)
                for name in dict.fromkeys(store for store, _, _ in cleanup.files):
                    with (store := self._stores[name]).locked():
                        store.commit(
                            {f: text.encode() for s, f, text in cleanup.files if s == name}
                        )
                if cleanup.needles:
                    self._purge(cleanup)
            note.unlink()

    def _purge(self, cleanup: Cleanup) -> None:
        with ExitStack() as locks:
            for name, store in self._stores.items():
                locks.enter_context(store.locked())
                doomed = [(id, file) for owner, id, file in cleanup.doomed if owner == name]
                store.commit({f"purged/{id}": b"" for id, _ in doomed})
                for _, file in doomed:
                    store.delete(file)
                erase_entries(store, {id for _, id, _ in cleanup.doomed})
            for log in cleanup.logs(self._root):
                log.drop(cleanup.needles, apply=True)
            self._drop_caches()
            _clear_caches(cleanup.needles)


def text_of(file: Path) -> str:
    with suppress(OSError):
        if file.is_file() and not file.is_symlink():
            return file.read_text("utf-8", errors="replace")
    return ""


def _clear_caches(needles: Sequence[str]) -> None:
    """Every project's index goes, since each holds the personal memories too."""
    for index in cache_home().glob("*/*.sqlite*"):
        index.unlink(missing_ok=True)
    patterns = "drafts/*", "*/sessions/*/*", f"*/{SEALED_TEXTS}/*"
    for file in (each for pattern in patterns for each in cache_home().glob(pattern)):
        if holds(text_of(file), needles):
            file.unlink(missing_ok=True)
