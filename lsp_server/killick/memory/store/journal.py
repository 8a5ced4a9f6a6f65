"""The files of outcomes and witnesses.

Each is a file of its own, so branches merge without conflict. An outcome is named for its recall,
so a repeated report counts once, and it holds ids and hashes, never text.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any

from killick.base.errors import KillickError
from killick.memory.outcomes import Outcome, Witness
from killick.memory.store.folder import Store
from killick.memory.store.seals import SEALS

FOLDERS = ("journal", "witnesses")
_LARGEST_ENTRY = 2_000


class Journal:
    def __init__(self, *stores: Store) -> None:
        """The outcomes in all of these stores, as they stand when first asked for."""
        self._stores = stores

    def of(self, memory_id: str) -> list[Outcome]:
        """One for each recall. Where two stores differ, a correction counts."""
        if not (stores := self._holders.get(memory_id)):
            return []
        found = (each for store in stores for each in _read(store, memory_id))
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
            for _, fields in _entries(store, f"witnesses/{memory_id}"):
                author, source, voice = _texts(fields, "author", "source", "voice")
                found.append(Witness(author, source, voice, fields["time"]))
        return sorted(found, key=lambda each: each.time)

    def all(self) -> list[Outcome]:
        return [each for memory_id in self._holders for each in self.of(memory_id)]

    @cached_property
    def _holders(self) -> dict[str, list[Store]]:
        holders: dict[str, list[Store]] = {}
        for store in self._stores:
            for memory_id in _ids_in(store, "journal"):
                holders.setdefault(memory_id, []).append(store)
        return holders


def stage_outcome(store: Store, memory_id: str, outcome: Outcome) -> None:
    # Reporting that a whole recall held does not take back a correction of one of its memories.
    reported = {(each.recall, each.result) for each in _read(store, memory_id)}
    if (outcome.recall, "corrected") not in reported:
        store.stage(f"journal/{memory_id}", f"{outcome.recall}.json", _encoded(outcome))


def stage_witness(store: Store, memory_id: str, witness: Witness) -> None:
    store.stage(f"witnesses/{memory_id}", f"{os.urandom(4).hex()}.json", _encoded(witness))


def erase_entries(store: Store, ids: Collection[str]) -> None:
    """Remove the outcomes, witnesses and seals of these memories for good."""
    # Behind a link, a folder that is named like a memory could be anything.
    for folder in (each for each in (*FOLDERS, SEALS) if not store.folder(each).is_symlink()):
        for memory_id in set(_ids_in(store, folder)).intersection(ids):
            shutil.rmtree(store.folder(folder, memory_id))


def _ids_in(store: Store, folder: str) -> list[str]:
    with suppress(OSError, KillickError), os.scandir(store.folder(folder)) as entries:
        return [each.name for each in entries if each.is_dir(follow_symlinks=False)]
    return []


def _encoded(entry: Outcome | Witness) -> bytes:
    return json.dumps(asdict(entry)).encode() + b"\n"


def _read(store: Store, memory_id: str) -> Iterator[Outcome]:
    for name, fields in _entries(store, f"journal/{memory_id}"):
        if "result" in fields:
            texts = _texts(fields, "claim", "session", "tool")
            yield Outcome(name, fields["result"], fields["time"], *texts)


def _entries(store: Store, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, data in sorted(store.read_entries(folder, _LARGEST_ENTRY).items()):
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            if name.endswith(".json") and 0 <= (fields := json.loads(data))["time"] < 2**33:
                yield name.removesuffix(".json"), fields


def _texts(fields: dict[str, Any], *keys: str) -> list[str]:
    return [str(fields.get(key, "")) for key in keys]
