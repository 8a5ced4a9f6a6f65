"""Changing several files of a store as one.

Before it touches any, a writer sets their old contents aside and lists them in `.state/intent`.
Emptying that list is the moment at which the change takes effect. Until then readers are given the
old contents, and should the writer die, the next one puts them back.
"""

import json
import os
import re
import shutil
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from killick.base.atomic import move_file, remove_file, replace_file
from killick.base.digests import digest

STATE = ".state"
_RECORD, _BEFORE, _SCRATCH = "intent", "before", "writing"
_HEADER_BYTES = 50
_PART = r"(?!\.\.?(?:/|$))[^/\\\0]+"
_NAME = rf"(?:memories|archive|purged|seals|(?:journal|witnesses|seals)/{_PART})/{_PART}"


class _Step(NamedTuple):
    number: int
    before: str
    """The file's digest. Empty where there is no file."""
    after: str


class UndoLog:
    """Files are named by their path inside the store."""

    def __init__(self, folder: Path, locate: Callable[..., Path]) -> None:
        """`locate` turns a name into a path, and refuses one that leads out of the project."""
        self._state, self._locate = folder / STATE, locate
        self._record = self._state / _RECORD
        self._known: tuple[bytes, dict[str, _Step]] = (b"", {})

    def mark(self) -> bytes:
        """Differs once a change has begun or ended."""
        with suppress(OSError):
            record, state = self._record.lstat(), self._state.lstat()
            if stat.S_ISREG(record.st_mode) and stat.S_ISDIR(state.st_mode):
                with self._record.open("rb") as stream:
                    start = stream.read(_HEADER_BYTES + 1)
                return start if start.startswith(_signature(state)) else b""
        return b""

    def unfinished(self) -> Mapping[str, _Step]:
        """The files of a change that is under way, or whose writer has died."""
        try:
            if self._record.lstat().st_size <= _HEADER_BYTES:
                return {}
        except OSError:
            return {}
        if (mark := self.mark()) != self._known[0]:
            self._known = mark, self._steps(mark)
        return self._known[1]

    def stand_in(self, name: str) -> str | None:
        """The file that a reader takes for this one. None if it is not to be there yet."""
        step = self.unfinished().get(name)
        # Whatever else a file holds, somebody has put there since.
        if step is None or self.digest(name) not in (step.before, step.after):
            return name
        if not step.before:
            return None
        aside = f"{STATE}/{_BEFORE}/{step.number}"
        return aside if self.digest(aside) == step.before else name

    def digest(self, name: str) -> str:
        with suppress(OSError):
            if stat.S_ISREG((file := self._path(name)).lstat().st_mode):
                return digest_of(file.read_bytes())
        return ""

    def carry_out(self, files: Mapping[str, bytes | None]) -> None:
        """Write all of these or none, under the store's lock. None stands for deleting one."""
        steps = {
            name: step
            for number, (name, data) in enumerate(files.items())
            if (step := _Step(number, self.digest(name), digest_of(data))).before != step.after
        }
        try:
            if len(steps) > 1:
                self._announce(steps)
            for name in steps:
                self._put(name, files[name])
            if len(steps) > 1:
                self._close(steps)
        finally:
            # If this fails too, the record stays for readers and for the next writer.
            with suppress(OSError):
                self.roll_back()

    def roll_back(self) -> None:
        """Undo what is unfinished, under the store's lock. It takes no space on the disk."""
        for name in reversed([*(steps := self.unfinished())]):
            if (stand_in := self.stand_in(name)) is None:
                self._put(name, None)
            elif stand_in != name and self.digest(name) == steps[name].after:
                move_file(self._path(stand_in), self._path(name))
        if steps:
            os.truncate(self._record, _HEADER_BYTES)
        for name in (_BEFORE, _SCRATCH) if self.mark() else (_BEFORE, _SCRATCH, _RECORD):
            _remove(self._state / name)

    def _announce(self, steps: Mapping[str, _Step]) -> None:
        (folder := self._state / _BEFORE).mkdir()
        for name, step in steps.items():
            if step.before:
                _set_aside(self._path(name), folder / str(step.number))
        header = _signature(self._state.lstat()) + os.urandom(8).hex().encode() + b"\n"
        replace_file(self._record, header + json.dumps(steps).encode(), self._state / _SCRATCH)

    def _close(self, steps: Mapping[str, _Step]) -> None:
        with self._record.open("r+b") as stream:
            stream.truncate(_HEADER_BYTES)
            with suppress(OSError):
                os.fsync(stream.fileno())
        # An editor that watches these folders was given the old contents when it last looked.
        for name in {name.partition("/")[0]: name for name in steps}.values():
            with suppress(OSError):
                os.utime(self._path(name))

    def _put(self, name: str, data: bytes | None) -> None:
        file = self._path(name)
        try:
            if data is None:
                remove_file(file)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                replace_file(file, data, self._state / _SCRATCH)
        finally:
            if name.count("/") > 1:
                with suppress(OSError):
                    file.parent.rmdir()  # Unless it has other entries.

    def _steps(self, mark: bytes) -> dict[str, _Step]:
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            if mark and (data := self._record.read_bytes()).startswith(mark):
                listed = json.loads(data[_HEADER_BYTES:]).items()
                return {
                    name: _Step(int(number), before, after)
                    for name, (number, before, after) in listed
                    if re.fullmatch(_NAME, name)
                }
        return {}

    def _path(self, name: str) -> Path:
        folder, _, last = name.rpartition("/")
        return self._locate(folder) / last


def digest_of(data: bytes | None) -> str:
    return "" if data is None else digest(data, 16)


def _signature(state: os.stat_result) -> bytes:
    """A repository cannot know which inode its clone will get, so it cannot plant a record."""
    return b"%032x " % state.st_ino


def _set_aside(file: Path, place: Path) -> None:
    try:
        place.hardlink_to(file)
    except OSError:  # Not every file system has links.
        shutil.copy2(file, place)


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if stat.S_ISDIR(path.lstat().st_mode):
            shutil.rmtree(path)
        else:
            path.unlink()
