"""A memory's seals, one file each in `seals/ID/`.

A reseal only adds a file, so two branches that reseal one memory merge. Deleting the old one too
would look like a rename to git, and two of those conflict. A file's name says in which order they
came and when, as in `0002-20261201T100000Z-5db34ce3.json`, and its content is fixed.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from killick.base.digests import digest
from killick.base.times import format_time
from killick.memory.format.seal_file import read_seal, write_seal
from killick.memory.record import Memory, Seal

SEALS = "seals"
LARGEST_SEAL = 4 * 2**20
_NAME = re.compile(r"(\d{4,9})-(\d{8}T\d{6}Z|0)-[0-9a-f]{8}\.json")
_MOST_READ = 20


class SealFiles(Sequence[Seal]):
    """Newest first. They are read on first use, since few answers need every memory's."""

    def __init__(self, names: Iterable[str], read: Callable[[str], bytes]) -> None:
        self.names, self._read = in_order(names), read
        self._known: dict[str, Seal] = {}

    def __getitem__(self, index: Any) -> Any:
        return [*self.by_name.values()][index]

    def __len__(self) -> int:
        return len(self.by_name)

    def __iter__(self) -> Iterator[Seal]:
        return iter(self.by_name.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SealFiles) and self.names == other.names

    def __hash__(self) -> int:
        return hash(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the files' content, and no need of the store."""
        contents = {name: self._read(name) for name in self.names}
        return SealFiles, (self.names, contents.__getitem__)

    def __repr__(self) -> str:
        return f"SealFiles{self.names}"

    @property
    def by_name(self) -> dict[str, Seal]:
        """One that cannot be read is tried again, since git may be writing it."""
        wanted = self.names[:_MOST_READ]
        for name in wanted:
            if name not in self._known and (seal := read_seal(self._read(name))):
                self._known[name] = seal
        return {name: self._known[name] for name in wanted if name in self._known}


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Those that are a seal's, newest first."""
    return tuple(sorted(filter(_NAME.fullmatch, names), key=_order, reverse=True))


def with_seals(memory: Memory, names: Iterable[str], read: Callable[[str], bytes]) -> Memory:
    """A reseal leaves the memory's file alone, so the seal's time renews the memory."""
    if not (seals := SealFiles(names, read)).names:
        return memory
    memory, since = replace(memory, seals=seals), memory.updated or memory.created
    latest = max(filter(None, map(time_of, seals.names)), default=None)
    if not (latest and since and latest > since):
        return memory
    return replace(
        memory, updated=latest, expires=memory.expires and memory.expires + (latest - since)
    )


def next_file(seal: Seal, names: Sequence[str]) -> tuple[str, bytes]:
    """The name and content of the file that puts a seal after these."""
    data = write_seal(seal)
    number = max((_order(each)[0] for each in names), default=0) + 1
    time = re.sub("[-:]", "", format_time(seal.by.at)) if seal.by.at else "0"
    return f"{number:04}-{time}-{digest(data, 8)}.json", data


def outdated(names: Sequence[str], before: datetime) -> list[str]:
    """Those that a later one had replaced by then. The two sides of a merge replace neither."""
    settled = (_order(each)[0] for each in names if (time_of(each) or before) <= before)
    newest = max(settled, default=0)
    return [each for each in names if _order(each)[0] < newest]


def time_of(name: str) -> datetime | None:
    with suppress(ValueError):
        return time if (time := datetime.fromisoformat(name.split("-")[1])).year < 8000 else None
    return None


def _order(name: str) -> tuple[int, str]:
    return int(name.partition("-")[0]), name
