"""One consistent look at the files: what it has read once, it gives the same again."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from killick.code.files import Disk, UnreadableError
from killick.code.languages import family_of
from killick.code.source import Source


@dataclass
class Footprint:
    """What an answer rested on, and so which changes call for a new one."""

    paths: set[str] = field(default_factory=set)
    needles: set[bytes] = field(default_factory=set)
    """Text that was looked for in every file."""
    has_listed: bool = False
    """Whether it matters which files there are."""


class View:
    def __init__(
        self,
        disk: Disk,
        buffers: Mapping[str, Source] | None = None,
        half_typed: frozenset[str] = frozenset(),
    ) -> None:
        self.disk, self.root = disk, disk.root
        self.buffers = dict(buffers or {})
        self.half_typed = half_typed
        """Files of which this view has an earlier version than the user has."""
        self._sources: dict[str, Source | None] = {}
        self._obstacles: dict[str, str] = {}
        self._holders: dict[tuple[str, bytes], list[Source]] = {}
        self._footprints: list[Footprint] = []

    @contextmanager
    def tracing(self) -> Iterator[Footprint]:
        self._footprints.append(footprint := Footprint())
        try:
            yield footprint
        finally:
            self._footprints.pop()

    def source(self, path: str) -> Source | None:
        for footprint in self._footprints:
            footprint.paths.add(path)
        return self._load(path)

    def obstacle(self, path: str) -> str | None:
        """Why `source` gives nothing for a path, completing "PATH ...". None when it is absent."""
        self.source(path)
        return self._obstacles.get(path)

    def exists(self, path: str) -> bool:
        try:
            return self.source(path) is not None or self.disk.locate(path) is not None
        except UnreadableError:
            return False

    def paths(self) -> list[str]:
        """The project's files, without ignored ones. A file that git knows may be gone."""
        self._note_listing()
        return self._paths

    def folder(self, path: str) -> list[str]:
        """The files directly inside a folder."""
        self._note_listing()
        return self._by_folder.get(path, [])

    def folders(self) -> list[str]:
        self._note_listing()
        return list(self._by_folder)

    def holding(self, needle: str, like: str | None = None) -> list[Source]:
        """The files that hold some text: those in the language family of `like`, or all."""
        key = "*" if like is None else family_of(like), needle.encode()
        if key not in self._holders:
            sources = map(self._load, self._paths if like is None else self._by_family[key[0]])
            self._holders[key] = [s for s in sources if s and key[1] in s.text.data]
        for footprint in self._footprints:
            footprint.needles.add(key[1])
            footprint.paths.update(source.path for source in self._holders[key])
        return self._holders[key]

    def _load(self, path: str) -> Source | None:
        if path not in self._sources:
            try:
                self._sources[path] = self.buffers.get(path) or self.disk.read(path)
            except UnreadableError as error:
                self._sources[path], self._obstacles[path] = None, str(error)
        return self._sources[path]

    def _note_listing(self) -> None:
        for footprint in self._footprints:
            footprint.has_listed = True

    @cached_property
    def _paths(self) -> list[str]:
        never_saved = (path for path in self.buffers if not os.path.lexists(self.root / path))
        return sorted({*self.disk.list_files(), *never_saved})

    @cached_property
    def _by_family(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in self._paths:
            groups[family_of(path)].append(path)
        return groups

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self._paths:
            folder = path.rpartition("/")[0]
            groups.setdefault(folder, []).append(path)
            while folder and (folder := folder.rpartition("/")[0]) not in groups:
                groups[folder] = []
        return groups
