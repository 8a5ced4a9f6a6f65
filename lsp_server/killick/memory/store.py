"""The folder of memory files. Reads take no lock; writes are locked and replace whole files."""

import hashlib
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from killick.atomic import replace_file
from killick.errors import KillickError
from killick.memo import Memo
from killick.memory.record import Memory
from killick.memory.shelf import Problem, Shelf
from killick.stamps import Stamp, stamp_of

STORE_NAMES = (".killick", ".aletheia")
_LOCK_TIMEOUT_SECONDS = 120
_MANY = 100


class _Loaded(NamedTuple):
    stamp: Stamp | None
    digest: str
    entry: Memory | Problem


class Store:
    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root, name
        self.memo = Memo()
        self._loaded: dict[str, _Loaded] = {}

    @classmethod
    def at(cls, root: Path) -> Self | None:
        return next((cls(root, name) for name in STORE_NAMES if (root / name).is_dir()), None)

    @classmethod
    def above(cls, start: Path) -> Self | None:
        return next(filter(None, map(cls.at, (start, *start.parents))), None)

    @classmethod
    def create(cls, root: Path) -> Self:
        """The store at `root`, made unless it is there."""
        store = cls.at(root) or cls(root, STORE_NAMES[0])
        with _explained(f"cannot create a store in {root}"):
            store.folder("memories").mkdir(parents=True, exist_ok=True)
            # Besides its plain job, this file carries a store with no memories through git.
            _create(store.folder() / ".gitignore", ".state/\n")
        return store

    def file_for(self, memory_id: str) -> str:
        return f"{self.name}/memories/{memory_id}.md"

    def is_memory_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return folder == f"{self.name}/memories" and _is_memory_name(name)

    def load(self, unsaved: Mapping[str, str] | None = None) -> Shelf:
        """Every memory, with the text of `unsaved` files laid over the disk."""
        stamps, loaded = self.stamps(), {}
        is_first = len(stamps) - len(self._loaded) > _MANY
        with self.memo.reading_all(self.name, stamps) if is_first else nullcontext():
            for file in sorted(stamps, key=lambda each: ("/archive/" in each, each)):
                if found := self._load_file(file, stamps[file]):
                    loaded[file] = found
        self.memo.flush()
        self._loaded = loaded
        entries = {file: each.entry for file, each in loaded.items()}
        if unsaved:
            from killick.memory.files import read_entry

            entries |= {file: read_entry(text, file) for file, text in unsaved.items()}
        return Shelf(entries.values(), self.purged())

    def stamps(self) -> dict[str, Stamp | None]:
        found, now = {}, time.time_ns()
        # Aletheia archives a memory by moving its file.
        for folder in ("memories", "archive"):
            start = f"{self.name}/{folder}/"
            with _explained(f"cannot read {start}"):
                for item in self._scan(folder):
                    try:
                        found[start + item.name] = stamp_of(item.stat(follow_symlinks=False), now)
                    except FileNotFoundError:
                        continue
        return found

    def read(self, file: str) -> Memory | Problem | None:
        """One of the files that `stamps` lists. None if it has gone."""
        try:
            found = self._load_file(file, stamp_of(os.lstat(f"{self.root}/{file}")))
        except FileNotFoundError:
            return None
        if found is None:
            return None
        self._loaded[file], entry = found, found.entry
        tombstone = (
            f"{self.root}/{self.name}/purged/{entry.id}" if isinstance(entry, Memory) else ""
        )
        return None if os.path.lexists(tombstone) else entry

    def digest_of(self, memory: Memory) -> str:
        """Of the file's text, if this is the very memory that was read from it or written to it."""
        known = self._loaded.get(memory.file)
        return known.digest if known and known.entry is memory else ""

    def purged(self) -> frozenset[str]:
        with suppress(OSError):
            return frozenset(each.name for each in self.folder("purged").iterdir())
        return frozenset()

    def purge(self, memory_id: str, file: str) -> None:
        """Delete a file, inside `locked`. The tombstone keeps a merge from bringing it back."""
        with _explained(f"cannot purge {file}"):
            self.folder("purged").mkdir(exist_ok=True)
            _create(self.folder("purged") / memory_id, "")
            (self.root / file).unlink(missing_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. Load inside the lock, so as to build on what they wrote."""
        import filelock

        with _explained(f"cannot write to {self.root / self.name}"):
            self.folder(".state").mkdir(parents=True, exist_ok=True)
            _create(self.folder(".state", ".gitignore"), "*\n")
            lock = filelock.FileLock(self.folder(".state", "lock"))
            try:
                lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS, poll_interval=0.01)
            except filelock.Timeout as error:
                raise KillickError("another process keeps the store locked; try again") from error
        try:
            yield
        finally:
            lock.release()

    def rehearse(self, memory: Memory) -> Memory:
        """The memory as it would stand in its file."""
        return self._formatted(memory)[0]

    def write_all(self, memories: Sequence[Memory]) -> None:
        """Write several files, inside `locked`. If one fails, the others are put back."""
        files = [self.root / each.file for each in memories]
        before = {file: file.read_bytes() if file.exists() else None for file in files}
        try:
            for memory in memories:
                self.write(memory)
        except BaseException:
            for file, data in before.items():
                if data is None:
                    file.unlink(missing_ok=True)
                elif file.read_bytes() != data:
                    replace_file(file, data)
            raise

    def write(self, memory: Memory) -> Memory:
        """Write one file, inside `locked`, and return the memory as it now stands there."""
        written, text = self._formatted(memory)
        name = memory.file.rpartition("/")[2]
        with _explained(f"cannot write {written.file}"):
            self.folder("memories").mkdir(exist_ok=True)
            replace_file(
                self.folder("memories") / name, text.encode(), self.folder(".state") / "writing"
            )
            if written.file != memory.file:
                (self.folder("archive") / name).unlink(missing_ok=True)
        self._loaded[written.file] = _Loaded(None, _digest(text), written)
        return written

    def folder(self, *parts: str) -> Path:
        path = self.root.joinpath(self.name, *parts)
        if not Path(os.path.realpath(path)).is_relative_to(self.root):
            raise KillickError(f"{path} is a link that leads out of the project")
        return path

    def _formatted(self, memory: Memory) -> tuple[Memory, str]:
        from killick.memory.files import written_out

        return written_out(memory, f"{self.name}/memories/{memory.file.rpartition('/')[2]}")

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.folder(folder)) as items:
                return [item for item in items if _is_memory_name(item.name)]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _load_file(self, file: str, stamp: Stamp | None) -> _Loaded | None:
        known = self._loaded.get(file)
        if known and stamp and stamp == known.stamp:
            return known
        if stamp and not known and (kept := self.memo.get(self.name, file, str(stamp))):
            return _Loaded(stamp, *kept)
        from killick.memory.files import read_entry, read_text

        if not isinstance(text := read_text(self.root, file), str):
            return _Loaded(None, "", text) if text else None
        digest = _digest(text)
        entry = known.entry if known and known.digest == digest else read_entry(text, file)
        if isinstance(entry, Memory) and not self.is_memory_file(file):
            entry = replace(entry, status="archived")
        if stamp:
            self.memo.put(self.name, file, str(stamp), (digest, entry))
        return _Loaded(stamp, digest, entry)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _is_memory_name(name: str) -> bool:
    return name.endswith((".md", ".MD", ".Md")) and name[0] != "."


def _create(path: Path, text: str) -> None:
    with suppress(FileExistsError), path.open("x", encoding="utf-8", newline="\n") as stream:
        stream.write(text)


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KillickError(f"{what}: {error.strerror or error}") from error
