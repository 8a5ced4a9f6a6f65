"""The project's files as a commit had them, with nothing checked out."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from killick.code import timeline
from killick.code.files import Disk, is_project_code
from killick.code.source import Source
from killick.code.text import Text
from killick.code.timeline import TreeEntry

_composed = partial(unicodedata.normalize, "NFC")


class Snapshot(Disk):
    """What has changed since comes from git. The rest, ignored files too, comes from the disk."""

    def __init__(self, disk: Disk, commit: str, previous: "Snapshot | None" = None) -> None:
        """A `previous` one lends the files that it has parsed."""
        super().__init__(disk.root)
        self._disk, self.commit = disk, commit
        self.tree = {_composed(path): entry for path, entry in timeline.tree(disk.root, commit)}
        self.changed = frozenset(map(_composed, timeline.changed_since(disk.root, commit)))
        lent = previous._sources.items() if previous else ()
        self._sources: dict[tuple[str, TreeEntry], Source] = {
            (path, entry): source for (path, entry), source in lent if self.tree.get(path) == entry
        }
        self._changed_folders = {folder for path in self.changed for folder in _folders(path)}

    @property
    def live(self) -> Disk:
        return self._disk

    def knows(self, path: str) -> bool:
        """False behind a link or in a submodule that has changed since."""
        entries = (self.tree.get(each) for each in (path, *_folders(path)) if each in self.changed)
        return all(entry.is_file for entry in entries if entry)

    def locate(self, path: str) -> Path | None:
        path = self._without_links(path)
        if path not in self.changed and path not in self._changed_folders:
            return self._disk.locate(path)
        was_there = path in self.tree or any(each.startswith(f"{path}/") for each in self.tree)
        return self.root / path if was_there else None

    def read(self, path: str) -> Source | None:
        if (real := self._without_links(path)) not in self.changed:
            return self._disk.read(path)
        if (entry := self.tree.get(real)) is None or not entry.is_file:
            return None
        if (path, entry) not in self._sources:
            raw = timeline.content(self.root, self.commit, entry)
            self._sources[path, entry] = Source(path, Text.decode(raw))
        return self._sources[path, entry]

    def skimmer(self) -> Callable[[str], Text | None]:
        return self._text

    def list_files(self) -> list[str]:
        return list(filter(is_project_code, self.tree))

    def _without_links(self, path: str) -> str:
        """A link that has not changed may lead to a file that has."""
        if path in self.tree and self.tree[path].is_file:
            return path
        real = Path(os.path.realpath(self.root / path))
        is_followed = path not in self.changed and real.is_relative_to(self.root)
        return _composed(real.relative_to(self.root).as_posix()) if is_followed else path


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
