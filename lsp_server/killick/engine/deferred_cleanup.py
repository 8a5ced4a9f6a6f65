"""What a change still has to destroy once it stands: purged files, log entries, letters.

None of that can be undone, so it is noted before the change and done after it, by the next writer
if need be. The notes are in the user's data folder, where no repository can plant one.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from killick.base.errors import KillickError
from killick.evidence.history.earlier_text import SEALED_TEXTS
from killick.memory.record import PERSONAL
from killick.memory.store.folder import Store, explained
from killick.memory.store.journal import erase_entries
from killick.trust.inbox import Inbox
from killick.trust.recalls import RecallLog
from killick.userdata import activity
from killick.userdata.folders import cache_home, data_folder, data_home
from killick.userdata.json_log import JsonLines, parse


@dataclass(frozen=True)
class Cleanup:
    letters: Sequence[str] = ()
    doomed: Sequence[tuple[str, str, str]] = ()
    """Memories: the name of the store, the id and the file."""
    needles: Sequence[str] = ()
    """Texts that are to go from logs and caches."""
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
        self._folder = data_folder(self._root) / "errands"

    def commit(self, store: Store, errand: Cleanup) -> None:
        """Make the change that a store has staged, and then run its errand."""
        if proof := store.proof():
            errand = replace(errand, proof=(store.name, *proof))
        note = self._folder / f"{os.urandom(4).hex()}.json"
        try:
            with explained(f"cannot write to {self._folder}"):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                note.write_text(json.dumps(asdict(errand)), encoding="utf-8")
            store.commit()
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
        """An errand that cannot be run stays for later, and stands in nobody's way."""
        for note in self._notes():
            with suppress(KillickError):
                self._run(note)

    def closed_letters(self) -> set[str]:
        """Those that are dealt with, though the inbox may not know yet."""
        with suppress(OSError):
            due = (errand for note in self._notes() for errand in self._due(note))
            return {letter for errand in due for letter in errand.letters}
        return set()

    def _notes(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("*.json"))
        return []

    def _due(self, note: Path) -> Iterator[Cleanup]:
        """Nothing, if its writer died before the change stood."""
        for errand in parse([note.read_bytes()], Cleanup):
            if not errand.proof or self._stores[errand.proof[0]].holds(*errand.proof[1:]):
                yield errand

    def _run(self, note: Path) -> None:
        with explained("cannot remove all that was to go"):
            for errand in self._due(note):
                for letter in errand.letters:
                    Inbox(self._root).close(letter)
                if errand.needles:
                    self._purge(errand)
            note.unlink()

    def _purge(self, errand: Cleanup) -> None:
        with ExitStack() as locks:
            for name, store in self._stores.items():
                locks.enter_context(store.locked())
                doomed = [(id, file) for owner, id, file in errand.doomed if owner == name]
                store.entomb(id for id, _ in doomed)
                store.commit()
                for _, file in doomed:
                    store.delete(file)
                erase_entries(store, {id for _, id, _ in errand.doomed})
            for log in errand.logs(self._root):
                log.drop(errand.needles, apply=True)
            self._drop_caches()
            _clear_caches(errand.needles)


def text_of(file: Path) -> str:
    with suppress(OSError):
        if file.is_file() and not file.is_symlink():
            return file.read_text("utf-8", errors="replace")
    return ""


def holds(text: str, needles: Sequence[str]) -> bool:
    flat, *wanted = (" ".join(each.lower().split()) for each in (text, *needles))
    return any(each in flat for each in wanted)


def _clear_caches(needles: Sequence[str]) -> None:
    """Every project's index goes, since each holds the personal memories too."""
    for index in cache_home().glob("*/*.sqlite*"):
        index.unlink(missing_ok=True)
    patterns = "drafts/*", "*/sessions/*/*", f"*/{SEALED_TEXTS}/*"
    for file in (each for pattern in patterns for each in cache_home().glob(pattern)):
        if holds(text_of(file), needles):
            file.unlink(missing_ok=True)
