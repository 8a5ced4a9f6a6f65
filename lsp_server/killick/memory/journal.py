"""Outcomes and witnesses: whether a memory held when it was used, and who else has said the same.

Each is a file of its own, so branches merge without conflict. An outcome is named for its recall,
so a repeated report counts once, and it holds ids and hashes, never text.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from killick.atomic import replace_file
from killick.memory.store import Store

Result = Literal["held", "corrected", "unused"]
FOLDERS = ("journal", "witnesses")
_LARGEST_ENTRY = 2_000


@dataclass(frozen=True)
class Outcome:
    recall: str
    result: Result
    time: float
    claim: str
    """The hash of the memory's words at the time."""
    session: str = ""
    tool: str = ""

    def is_after(self, moment: datetime) -> bool:
        return self.time >= moment.timestamp()


@dataclass(frozen=True)
class Witness:
    author: str
    source: str
    voice: str
    time: float


class Journal:
    def __init__(self, *stores: Store) -> None:
        """The outcomes in all of these stores, as they stand when first asked for."""
        self._stores = stores

    def of(self, memory_id: str) -> list[Outcome]:
        """One for each recall. Where two stores differ, a correction counts."""
        found = (each for folder in self._folders.get(memory_id, ()) for each in _read(folder))
        return list(
            {
                each.recall: each
                for each in sorted(found, key=lambda each: each.result == "corrected")
            }.values()
        )

    def witnesses(self, memory_id: str) -> list[Witness]:
        """Besides its author. Oldest first."""
        found = []
        for store in self._stores:
            for _, fields in _entries(store.folder("witnesses", memory_id)):
                author, source, voice = _texts(fields, "author", "source", "voice")
                found.append(Witness(author, source, voice, fields["time"]))
        return sorted(found, key=lambda each: each.time)

    def ids(self) -> list[str]:
        return list(self._folders)

    def erase(self, memory_id: str) -> None:
        for folder in self._folders.get(memory_id, ()):
            shutil.rmtree(folder)
        for store in self._stores:
            shutil.rmtree(store.folder("witnesses", memory_id), ignore_errors=True)

    @cached_property
    def _folders(self) -> dict[str, list[Path]]:
        folders: dict[str, list[Path]] = {}
        for store in self._stores:
            with suppress(OSError), os.scandir(store.folder("journal")) as entries:
                for entry in (each for each in entries if each.is_dir(follow_symlinks=False)):
                    folders.setdefault(entry.name, []).append(Path(entry.path))
        return folders


def write_outcome(store: Store, memory_id: str, outcome: Outcome) -> None:
    (folder := store.folder("journal", memory_id)).mkdir(parents=True, exist_ok=True)
    # Reporting that a whole recall held does not take back a correction of one of its memories.
    if any((each.recall, each.result) == (outcome.recall, "corrected") for each in _read(folder)):
        return
    replace_file(folder / f"{outcome.recall}.json", json.dumps(asdict(outcome)).encode() + b"\n")


def write_witness(store: Store, memory_id: str, witness: Witness) -> None:
    (folder := store.folder("witnesses", memory_id)).mkdir(parents=True, exist_ok=True)
    data = json.dumps(asdict(witness)).encode() + b"\n"
    replace_file(folder / f"{os.urandom(4).hex()}.json", data)


def pseudonym(name: str | None) -> str:
    """Stands for a session or a tool, whose name is text too."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8] if name else ""


def _read(folder: Path) -> Iterator[Outcome]:
    for name, fields in _entries(folder):
        if "result" in fields:
            texts = _texts(fields, "claim", "session", "tool")
            yield Outcome(name, fields["result"], fields["time"], *texts)


def _entries(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for file in sorted(folder.glob("*.json")):
        with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
            if file.is_file() and not file.is_symlink() and file.stat().st_size < _LARGEST_ENTRY:
                fields = json.loads(file.read_bytes())
                if 0 <= fields["time"] < 2**33:
                    yield file.stem, fields


def _texts(fields: dict[str, Any], *keys: str) -> list[str]:
    return [str(fields.get(key, "")) for key in keys]
