"""The folder of memory files. Reads take no lock; writes are locked, staged, and made as one."""

import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from killick.base.atomic import remove_file
from killick.base.encoding import decode
from killick.base.errors import KillickError, explained
from killick.base.paths import is_inside, real_path
from killick.base.roots import STORE_NAMES, root_above, store_name
from killick.base.stamps import Stamp, stamp_at, stamp_of
from killick.memory import aletheia
from killick.memory.format.front_matter import FormatError
from killick.memory.format.memory_file import LARGEST_FILE, format_memory, parse_memory
from killick.memory.memory_set import MemorySet, Problem
from killick.memory.record import Memory
from killick.memory.store.seals import (
    LARGEST_SEAL,
    SEALS,
    SealFiles,
    in_order,
    next_file,
    with_seals,
)
from killick.memory.store.undo_log import STATE, UndoLog, digest_of

_MEMORY_FOLDERS = ("memories/", aletheia.ARCHIVE)
_ATTRIBUTES = ".gitattributes"
Files = Mapping[str, bytes | None]
"""New contents, by their path in the store. None stands for deleting one."""
MOST_READINGS = 20
"""A reader starts again when a change of several files overtakes it, but not for ever."""


class _Loaded(NamedTuple):
    stamp: Stamp | None
    digest: str
    entry: Memory | Problem
    """As its file alone has it."""


class _Sealed(NamedTuple):
    plain: Memory
    stamp: Stamp | None
    """Of the folder of its seals."""
    names: tuple[str, ...]
    memory: Memory


class Store:
    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root, name
        self._loaded: dict[str, _Loaded] = {}
        self._sealed: dict[str, _Sealed] = {}
        self._undo_log = UndoLog(root / name, self.folder)
        self._staged: dict[str, dict[str, bytes | None]] = {}
        """By folder and name."""
        self._is_locked = False

    @classmethod
    def at(cls, root: Path) -> Self | None:
        return cls(root, name) if (name := store_name(root)) else None

    @classmethod
    def above(cls, start: Path) -> Self | None:
        return cls.at(root) if (root := root_above(start)) else None

    @classmethod
    def create(cls, root: Path) -> Self:
        """The store at `root`, made unless it is there."""
        from killick.memory.store.lock import ignore_in_git  # filelock is slow to import.

        store = cls.at(root) or cls(root, STORE_NAMES[0])
        with explained(f"cannot create a store in {root}"):
            store.folder("memories").mkdir(parents=True, exist_ok=True)
            # Besides its plain job, this file carries a store with no memories through git.
            ignore_in_git(store.folder(), f"{STATE}/")
        return store

    def file_for(self, memory_id: str) -> str:
        return f"{self.name}/memories/{memory_id}.md"

    def is_memory_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return folder == f"{self.name}/memories" and _is_memory_name(name)

    def load(self, unsaved: Mapping[str, str] | None = None) -> MemorySet:
        """Every memory, with the text of `unsaved` files laid over the disk."""
        for _ in range(MOST_READINGS):
            mark = self.mark()
            self._load_all()
            entries = {file: self._with_seals(each.entry) for file, each in self._loaded.items()}
            purged = self.purged()
            if mark == self.mark():
                break
        self._sealed = {file: each for file, each in self._sealed.items() if file in entries}
        if unsaved:
            entries |= {
                file: self._with_seals(read_entry(text, file)) for file, text in unsaved.items()
            }
        return MemorySet(entries.values(), purged)

    def mark(self) -> bytes:
        """While this stays the same, what is read holds no part of a change without the rest."""
        return self._undo_log.mark()

    def stamps(self) -> dict[str, Stamp | None]:
        found, now = {}, time.time_ns()
        for folder in _MEMORY_FOLDERS:
            start = f"{self.name}/{folder}"
            with explained(f"cannot read {start}"):
                for item in self._scan(folder):
                    try:
                        found[start + item.name] = stamp_of(item.stat(follow_symlinks=False), now)
                    except FileNotFoundError:
                        continue
        for name, step in self._undo_log.unfinished().items():
            file = f"{self.name}/{name}"
            if file in found or (step.before and name.startswith(_MEMORY_FOLDERS)):
                found[file] = None
        return found

    def stamp(self, file: str) -> Stamp | None:
        try:
            return stamp_of(os.lstat(f"{self.root}/{file}"))
        except FileNotFoundError:
            return None

    def stamp_with_seals(self, file: str, stamp: Stamp | None) -> Stamp | None:
        """A reseal leaves the memory's own file as it is."""
        seals = self._seals_stamp(file.rpartition("/")[2].removesuffix(".md"))
        return (*stamp, *seals) if stamp and seals else None

    def read(self, file: str) -> Memory | Problem | None:
        """One of the files that `stamps` lists. None if it has gone."""
        stamp = None if self._undo_log.unfinished() else self.stamp(file)
        if (found := self._load_file(file, stamp)) is None:
            return None
        self._loaded[file], entry = found, self._with_seals(found.entry)
        tombstone = f"purged/{entry.id}" if isinstance(entry, Memory) else ""
        is_purged = tombstone and os.path.lexists(f"{self.root}/{self.name}/{tombstone}")
        return None if is_purged and self._undo_log.stand_in(tombstone) else entry

    def read_entries(self, folder: str, largest: int) -> dict[str, bytes]:
        """The small files of a folder by name, those that are staged included."""
        found = {}
        with suppress(OSError, KillickError):
            for file in self.folder(folder).iterdir():
                if name := self._undo_log.stand_in(f"{folder}/{file.name}"):
                    with suppress(OSError):
                        status = (source := self.root / self.name / name).lstat()
                        if stat.S_ISREG(status.st_mode) and status.st_size < largest:
                            found[file.name] = source.read_bytes()
        return found | {name: data for name, data in self._staged.get(folder, {}).items() if data}

    def purged(self) -> frozenset[str]:
        with suppress(OSError):
            names = [each.name for each in self.folder("purged").iterdir()]
            if self._undo_log.unfinished():
                names = [each for each in names if self._undo_log.stand_in(f"purged/{each}")]
            return frozenset(names)
        return frozenset()

    def holds(self, name: str, digest: str) -> bool:
        """Whether the change stands of which this was the `proof`."""
        return name not in self._undo_log.unfinished() and self._undo_log.digest(name) == digest

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, and undo what a dead one left half done.

        Load inside the lock, so as to build on what others wrote. One thread at a time may use it,
        and may take it twice.
        """
        from killick.memory.store.lock import write_lock  # filelock is slow to import.

        with ExitStack() as stack:
            if not self._is_locked:
                with explained(f"cannot write to {self.root / self.name}"):
                    stack.enter_context(write_lock(self.folder(STATE)))
                    self._undo_log.roll_back()
                self._is_locked = True
                stack.callback(setattr, self, "_is_locked", False)
            yield

    def rehearse(self, memory: Memory) -> Memory:
        """The memory as it would stand in its file."""
        return self._formatted(memory)[0]

    def write(self, memory: Memory) -> Memory:
        """Stage a memory's file and any new seal, and return the memory as it will stand there."""
        before = self._sealed.get(memory.file)
        written, text = self._formatted(_as_dated_before(memory, before))
        self.add_seal(memory)
        if before and before.memory.seals is not memory.seals:
            is_only_resealed = replace(memory, seals=()) == replace(before.memory, seals=())
            if is_only_resealed and written.file == memory.file:
                return self._attached(before.plain)
        name = memory.file.rpartition("/")[2]
        self.stage("memories", name, text.encode())
        if written.file != memory.file:
            self.stage("archive", name, None)
        self._loaded[written.file] = _Loaded(None, digest_of(text.encode()), written)
        return self._attached(written)

    def add_seal(self, memory: Memory) -> None:
        """Stage its newest seal, unless that has a file already."""
        if not isinstance(memory.seals, SealFiles) and memory.seals:
            names = self.seal_names(memory.id)
            self.stage(f"{SEALS}/{memory.id}", *next_file(memory.seals[0], names))
            if not os.path.lexists(self.root / self.name / SEALS / _ATTRIBUTES):
                self.stage(SEALS, _ATTRIBUTES, b"* linguist-generated=true\n")

    def seal_names(self, memory_id: str) -> tuple[str, ...]:
        """Those that are staged included."""
        folder, names = f"{SEALS}/{memory_id}", set[str]()
        with suppress(OSError):
            names.update(os.listdir(f"{self.root}/{self.name}/{folder}"))  # noqa: PTH208
        if self._undo_log.unfinished():
            names = {each for each in names if self._undo_log.stand_in(f"{folder}/{each}")}
        staged = self._staged.get(folder, {})
        return in_order(each for each in names.union(staged) if staged.get(each, True))

    def stage(self, folder: str, name: str, data: bytes | None) -> None:
        """None stands for deleting the file."""
        self._staged.setdefault(folder, {})[name] = data

    def take_staged(self) -> Files:
        folders, self._staged = self._staged.items(), {}
        return {f"{folder}/{name}": data for folder, each in folders for name, data in each.items()}

    def drop_staged(self) -> None:
        """Forget a change that is not to be written, so that the next does not build on it."""
        for name in self.take_staged():
            self._loaded.pop(file := f"{self.name}/{name}", None)
            self._sealed.pop(file, None)

    def proof(self, files: Files) -> tuple[str, str] | None:
        """One of these files and its new digest, to tell later whether `commit` got through."""
        digests = ((name, digest_of(data)) for name, data in files.items())
        return next((each for each in digests if not self.holds(*each)), None)

    def commit(self, files: Files) -> None:
        """Write all of these or none, inside `locked`."""
        with explained(f"cannot write to {self.root / self.name}"):
            self._undo_log.carry_out(files)

    def delete(self, file: str) -> None:
        """Remove a purged memory's file for good, inside `locked`."""
        folder, name = file.split("/")[-2:]
        with explained(f"cannot purge {file}"):
            remove_file(self.folder(folder) / name)

    def folder(self, *parts: str) -> Path:
        path = self.root.joinpath(self.name, *parts)
        if not is_inside(self.root, real_path(self.root, "/".join((self.name, *parts)))):
            raise KillickError(f"{path} is a link that leads out of the project")
        return path

    def _with_seals(self, entry: Memory | Problem) -> Memory | Problem:
        if isinstance(entry, Problem):
            return entry
        known = self._sealed.get(entry.file)
        stamp = None if self._undo_log.unfinished() else self._seals_stamp(entry.id)
        if known and known.plain is entry and stamp and stamp == known.stamp:
            return known.memory
        return self._attached(entry, stamp)

    def _attached(self, plain: Memory, stamp: Stamp | None = None) -> Memory:
        known, names = self._sealed.get(plain.file), self.seal_names(plain.id)
        if known and known.plain is plain and known.names == names:
            memory = known.memory
        else:
            staged = dict(self._staged.get(folder := f"{SEALS}/{plain.id}", {}))
            memory = with_seals(plain, names, partial(self._read_seal, folder, staged))
        self._sealed[plain.file] = _Sealed(plain, stamp, names, memory)
        return memory

    def _seals_stamp(self, memory_id: str) -> Stamp | None:
        return stamp_at(f"{self.root}/{self.name}/{SEALS}/{memory_id}")

    def _read_seal(self, folder: str, staged: dict[str, bytes | None], name: str) -> bytes:
        if data := staged.get(name):
            return data
        with suppress(OSError, KillickError):
            status = (file := self.folder(folder) / name).lstat()
            if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_SEAL:
                return file.read_bytes()
        return b""

    def _formatted(self, memory: Memory) -> tuple[Memory, str]:
        return written_out(memory, f"{self.name}/memories/{memory.file.rpartition('/')[2]}")

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.folder(folder)) as items:
                return [item for item in items if _is_memory_name(item.name)]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except PermissionError:
            # In a home that is somebody else's, as in many containers, the user has no store.
            if os.access(self.root / self.name, os.F_OK):
                raise
            return []

    def _load_all(self) -> None:
        stamps = self.stamps()
        files = sorted(sorted(stamps), key=lambda each: "/archive/" in each)
        loaded = ((file, self._load_file(file, stamps[file])) for file in files)
        self._loaded = {file: found for file, found in loaded if found}

    def _load_file(self, file: str, stamp: Stamp | None) -> _Loaded | None:
        known = self._loaded.get(file)
        if known and stamp and stamp == known.stamp:
            return known
        name = file.removeprefix(f"{self.name}/")
        source = name if stamp else self._undo_log.stand_in(name)
        text = read_text(self.root, f"{self.name}/{source}") if source else None
        if not isinstance(text, str):
            return _Loaded(None, "", replace(text, path=file)) if text else None
        digest = digest_of(text.encode())
        entry = known.entry if known and known.digest == digest else read_entry(text, file)
        if isinstance(entry, Memory) and not self.is_memory_file(file):
            entry = replace(entry, status="archived")
        return _Loaded(stamp, digest, entry)


def _as_dated_before(memory: Memory, before: _Sealed | None) -> Memory:
    """The times that a seal has moved on stay out of the file, where they would spoil a merge."""
    if before is None or memory.updated != before.memory.updated:
        return memory
    is_as_long_lived = memory.expires == before.memory.expires
    if memory.seals is not before.memory.seals or not (is_as_long_lived or memory.expires is None):
        return memory
    expires = memory.expires and before.plain.expires
    return replace(memory, updated=before.plain.updated, expires=expires)


def _is_memory_name(name: str) -> bool:
    return name.endswith((".md", ".MD", ".Md")) and name[0] != "."


_NOT_UTF_8 = "the file is not UTF-8; save it as UTF-8"


def read_text(root: Path, file: str) -> str | Problem | None:
    """None if it has gone."""
    try:
        if not stat.S_ISREG((status := (path := root / file).lstat()).st_mode):
            return Problem(file, 1, "a memory must be a regular file, not a link, folder or pipe")
        if status.st_size > LARGEST_FILE:
            return Problem(file, 1, f"the file is larger than {LARGEST_FILE // 2**10} KiB")
        text = decode(path.read_bytes(), "strict")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        return Problem(file, line, _NOT_UTF_8)
    except FileNotFoundError:
        return None
    except OSError as error:
        return Problem(file, 1, f"the file cannot be read ({error.strerror})")
    if "\0" in text[:2]:  # UTF-16 with no byte order mark.
        return Problem(file, 1, _NOT_UTF_8)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_entry(text: str, file: str) -> Memory | Problem:
    try:
        return parse_memory(text, file)
    except FormatError as error:
        return Problem(file, error.line + 1, str(error))


def written_out(memory: Memory, file: str) -> tuple[Memory, str]:
    """The memory as it would be read back, and its text."""
    text = format_memory(memory)
    if len(text.encode()) > LARGEST_FILE:
        raise KillickError(f"the memory is larger than {LARGEST_FILE // 2**10} KiB")
    return parse_memory(text, file), text
