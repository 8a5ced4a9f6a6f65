"""One consistent look at the files: what it has read once, it gives the same again."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from killick.code.concordance import Concordance
from killick.code.files import Disk, UnreadableError
from killick.code.languages import family_of
from killick.code.listing import Listing

if TYPE_CHECKING:
    from killick.code.source import Source

_ALL = "*"
_SCANS_WORTH_A_CONCORDANCE = 30


class Footprint:
    """What an answer rested on, and so which changes call for a new one."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.needles: set[bytes] = set()
        """Text that was looked for in every file. An empty one stands for any content."""
        self.has_listed = False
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
        self._listing: Listing | None = None
        self._found: dict[tuple[str, bytes | str], list[Source]] = {}
        """By language family and what was sought: some text, or a digest."""
        self._leads: dict[tuple[str, bytes | str], set[str]] = {}
        """The only files in which a search can find anything, where an earlier view made it."""
        self._scans: Counter[str] = Counter()
        self._concordances: dict[str, Concordance] = {}
        self._footprints: list[Footprint] = []

    def carry_on(self, earlier: View, changed: Collection[str]) -> None:
        """Build on another view's searches, given that no file has come or gone since."""
        self._listing = earlier._listing
        found = {key: {each.path for each in hits} for key, hits in earlier._found.items()}
        for (family, sought), paths in (earlier._leads | found).items():
            suspects = (each for each in changed if family in (_ALL, family_of(each)))
            self._leads[family, sought] = paths.union(filter(self._listed().has, suspects))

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

    def listing(self) -> Listing:
        """The project's files, without ignored ones. A file that git knows may be gone."""
        for footprint in self._footprints:
            footprint.has_listed = True
        return self._listed()

    def paths(self) -> list[str]:
        return self.listing().paths

    def folder(self, path: str) -> list[str]:
        """The files directly inside a folder."""
        return self.listing().by_folder.get(path, [])

    def folders(self) -> list[str]:
        return list(self.listing().by_folder)

    def holding(self, needle: str, like: str | None = None) -> list[Source]:
        """The files that hold some text: those in the language family of `like`, or all."""
        family, text = _ALL if like is None else family_of(like), needle.encode()
        return self._search(family, text, lambda source: text in source.text.data)

    def copies(self, digest: str, suffix: str) -> list[Source]:
        """The files with this content, of those whose path ends in this way."""
        return self._search(
            _ALL,
            f"{digest} {suffix}",
            lambda source: source.digest == digest,
            lambda path: path.endswith(suffix),
        )

    def _search(
        self,
        family: str,
        sought: bytes | str,
        fits: Callable[[Source], bool],
        may_fit: Callable[[str], bool] | None = None,
    ) -> list[Source]:
        if (key := (family, sought)) not in self._found:
            sources = map(self._load, filter(may_fit, self._candidates(family, sought)))
            self._found[key] = [each for each in sources if each and fits(each)]
        for footprint in self._footprints:
            footprint.needles.add(sought if isinstance(sought, bytes) else b"")
            footprint.paths.update(source.path for source in self._found[key])
        return self._found[key]

    def _candidates(self, family: str, sought: bytes | str) -> Iterable[str]:
        if (family, sought) in self._leads:
            return sorted(self._leads[family, sought])
        listing = self._listed()
        paths = listing.paths if family == _ALL else listing.by_family.get(family, [])
        if isinstance(sought, str):
            return paths
        self._scans[family] += 1
        if self._scans[family] == _SCANS_WORTH_A_CONCORDANCE:
            self._concordances[family] = Concordance(filter(None, map(self._load, paths)))
        concordance = self._concordances.get(family)
        fewer = concordance.candidates(sought) if concordance else None
        return paths if fewer is None else fewer

    def _load(self, path: str) -> Source | None:
        if path not in self._sources:
            try:
                self._sources[path] = self.buffers.get(path) or self.disk.read(path)
            except UnreadableError as error:
                self._sources[path], self._obstacles[path] = None, str(error)
        return self._sources[path]

    def _listed(self) -> Listing:
        if self._listing is None:
            never_saved = (path for path in self.buffers if not os.path.lexists(self.root / path))
            self._listing = Listing([*self.disk.list_files(), *never_saved])
        return self._listing
