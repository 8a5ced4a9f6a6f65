"""The files that a conversation has changed, with their text before and after.

Losing this only means that nobody is asked about a doubt.
"""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from killick.base.digests import digest
from killick.userdata.folders import cache_folder
from killick.userdata.json_log import JsonLines

_LARGEST_LOG = 2**19
_CLAIM_SECONDS = 3600


@dataclass(frozen=True)
class Look:
    """The working tree at one moment."""

    head: str
    files: dict[str, str]
    """The version of each file that may differ from `head`."""
    conflicts: Sequence[str] = ()
    """The files that a merge has left to be mended."""


@dataclass(frozen=True)
class FileEdit:
    path: str
    before: str
    after: str
    """Versions: a text's digest, `@COMMIT` for that commit's, or empty for no file."""


class EditLog:
    def __init__(self, folder: Path) -> None:
        self._folder, self._log = folder, JsonLines(folder / "edits.jsonl", _LARGEST_LOG)

    def add(self, edit: FileEdit) -> None:
        self._log.append(asdict(edit))

    def edits(self) -> list[FileEdit]:
        """Those that follow one another in a file count as one."""
        found: list[FileEdit] = []
        last: dict[str, int] = {}
        for edit in self._log.read(FileEdit):
            if edit.path in last and (earlier := found[last[edit.path]]).after == edit.before:
                found[last[edit.path]] = FileEdit(edit.path, earlier.before, edit.after)
            else:
                last[edit.path] = len(found)
                found.append(edit)
        return found

    def last_steps(self) -> list[FileEdit]:
        """The last edit of each file, by itself."""
        return list({each.path: each for each in self._log.read(FileEdit)}.values())

    def blame(self, memory_id: str, fault: str) -> None:
        """Keep what an edit did to a memory, since later edits of the file can hide that."""
        self._write(f"blame-{digest(memory_id, 16)}", digest(fault, 16).encode())

    def is_blamed(self, memory_id: str, fault: str) -> bool:
        return self._read(f"blame-{digest(memory_id, 16)}") == digest(fault, 16).encode()

    def acquit(self, memory_id: str) -> None:
        self._drop(f"blame-{digest(memory_id, 16)}")

    def keep_look(self, call: str, look: Look) -> None:
        """Tools may run side by side, so each call has its own."""
        self._write(f"look-{digest(call, 16)}", json.dumps(asdict(look)).encode())

    def look(self, call: str) -> Look | None:
        with suppress(ValueError, TypeError):
            return Look(**json.loads(self._read(f"look-{digest(call, 16)}") or b""))
        return None

    def drop_look(self, call: str) -> None:
        self._drop(f"look-{digest(call, 16)}")

    def has_text(self, version: str) -> bool:
        return (self._folder / f"text-{version}").exists()

    def keep_text(self, version: str, text: str) -> None:
        self._write(f"text-{version}", text.encode())

    def text(self, version: str) -> bytes | None:
        return self._read(f"text-{version}")

    def _read(self, name: str) -> bytes | None:
        with suppress(OSError):
            return (self._folder / name).read_bytes()
        return None

    def _drop(self, name: str) -> None:
        with suppress(OSError):
            (self._folder / name).unlink()

    def _write(self, name: str, data: bytes) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self._folder / name, "wb", opener=partial(os.open, mode=0o600)) as stream:
                stream.write(data)


def claim(root: Path, path: str, version: str, writer: str) -> None:
    """Say who wrote a version, so that a command that ran meanwhile is not blamed for it."""
    with suppress(OSError):
        (file := _claim_file(root, path)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(f"{version} {digest(writer, 16)}", "utf-8")


def is_anothers(root: Path, path: str, version: str, writer: str) -> bool:
    with suppress(OSError, ValueError):
        claimed, claimant = (file := _claim_file(root, path)).read_text("utf-8").split(" ")
        is_recent = file.stat().st_mtime > time.time() - _CLAIM_SECONDS
        return is_recent and claimed == version and claimant != digest(writer, 16)
    return False


def _claim_file(root: Path, path: str) -> Path:
    return cache_folder(root) / "writers" / digest(os.fsencode(path), 16)
