"""The folder of memory files. Reads take no lock; writes are locked and replace whole files."""

import codecs
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from killick.atomic import replace_file
from killick.errors import KillickError
from killick.memory.file_format import LARGEST_FILE, format_memory, parse_memory
from killick.memory.front_matter import FormatError
from killick.memory.record import Memory
from killick.memory.shelf import Problem, Shelf
from killick.stamps import Stamp, stamp_of

STORE_NAMES = (".killick", ".aletheia")
_LOCK_TIMEOUT_SECONDS = 120


class _Loaded(NamedTuple):
    stamp: Stamp | None
    content: str
    entry: Memory | Problem


class Store:
    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root, name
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
        loaded = {}
        for file, status in self._statuses().items():
            with suppress(FileNotFoundError):
                loaded[file] = self._load_file(file, status)
        self._loaded = loaded
        entries = {file: each.entry for file, each in loaded.items()}
        entries |= {file: read_entry(text, file) for file, text in (unsaved or {}).items()}
        return Shelf(entries.values(), self.purged())

    def stamps(self) -> dict[str, Stamp | None]:
        return {file: stamp_of(status) for file, status in self._statuses().items()}

    def read(self, file: str) -> Memory | Problem | None:
        """One of the files that `stamps` lists. None if it has gone."""
        try:
            self._loaded[file] = self._load_file(file, (self.root / file).lstat())
        except FileNotFoundError:
            return None
        entry = self._loaded[file].entry
        is_purged = isinstance(entry, Memory) and (self.folder("purged") / entry.id).exists()
        return None if is_purged else entry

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
        text = format_memory(memory)
        if len(text.encode()) > LARGEST_FILE:
            raise KillickError(f"the memory is larger than {LARGEST_FILE // 2**10} KiB")
        return parse_memory(text, f"{self.name}/memories/{memory.file.rpartition('/')[2]}")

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
        written, data = self.rehearse(memory), format_memory(memory).encode()
        name = memory.file.rpartition("/")[2]
        with _explained(f"cannot write {written.file}"):
            self.folder("memories").mkdir(exist_ok=True)
            replace_file(self.folder("memories") / name, data, self.folder(".state") / "writing")
            if written.file != memory.file:
                (self.folder("archive") / name).unlink(missing_ok=True)
        return written

    def folder(self, *parts: str) -> Path:
        path = self.root.joinpath(self.name, *parts)
        if not Path(os.path.realpath(path)).is_relative_to(self.root):
            raise KillickError(f"{path} is a link that leads out of the project")
        return path

    def _statuses(self) -> dict[str, os.stat_result]:
        found = {}
        # Aletheia archives a memory by moving its file.
        for folder in ("memories", "archive"):
            with _explained(f"cannot read {self.name}/{folder}"):
                for item in sorted(self._scan(folder), key=lambda each: each.name):
                    with suppress(FileNotFoundError):
                        found[f"{self.name}/{folder}/{item.name}"] = item.stat(
                            follow_symlinks=False
                        )
        return found

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.folder(folder)) as items:
                return [item for item in items if _is_memory_name(item.name)]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _load_file(self, file: str, status: os.stat_result) -> _Loaded:
        known = self._loaded.get(file)
        stamp = stamp_of(status)
        if known and stamp and stamp == known.stamp:
            return known
        try:
            content = _read(self.root / file, status)
        except FormatError as error:
            return _Loaded(None, "", Problem(file, error.line + 1, str(error)))
        if known and content and content == known.content:
            return known._replace(stamp=stamp)
        entry = read_entry(content, file)
        if isinstance(entry, Memory) and not self.is_memory_file(file):
            entry = replace(entry, status="archived")
        return _Loaded(stamp, content, entry)


def read_entry(text: str, file: str) -> Memory | Problem:
    try:
        return parse_memory(text, file)
    except FormatError as error:
        return Problem(file, error.line + 1, str(error))


def _read(path: Path, status: os.stat_result) -> str:
    if not stat.S_ISREG(status.st_mode):
        raise FormatError("a memory must be a regular file, not a link, folder or pipe", 0)
    if status.st_size > LARGEST_FILE:
        raise FormatError(f"the file is larger than {LARGEST_FILE // 2**10} KiB", 0)
    try:
        raw = path.read_bytes()
        is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = raw.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n")
        raise FormatError("the file is not UTF-8; save it as UTF-8", line) from error
    except FileNotFoundError:
        raise
    except OSError as error:
        raise FormatError(f"the file cannot be read ({error.strerror})", 0) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_memory_name(name: str) -> bool:
    return name.lower().endswith(".md") and not name.startswith(".")


def _create(path: Path, text: str) -> None:
    with suppress(FileExistsError), path.open("x", encoding="utf-8", newline="\n") as stream:
        stream.write(text)


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KillickError(f"{what}: {error.strerror or error}") from error
