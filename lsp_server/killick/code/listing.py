"""Which files there are, arranged so that no question about them has to go through all."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from killick.code.languages import family_of
from killick.code.names import grouped


class Listing:
    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = sorted(set(paths))

    @cached_property
    def by_family(self) -> dict[str, list[str]]:
        return grouped(self.paths, family_of)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """Every folder, with the files directly inside it."""
        groups: dict[str, list[str]] = {}
        for path in self.paths:
            folder = path.rpartition("/")[0]
            groups.setdefault(folder, []).append(path)
            while folder and (folder := folder.rpartition("/")[0]) not in groups:
                groups[folder] = []
        return groups

    def has(self, path: str) -> bool:
        index = bisect_left(self.paths, path)
        return self.paths[index : index + 1] == [path]

    def below(self, folder: str) -> list[str]:
        """The files in a folder, at any depth. `0` is the character after `/`."""
        first, end = (bisect_left(self.paths, folder + each) for each in "/0")
        return self.paths[first:end]

    def files_ending(self, tail: str) -> list[str]:
        """Those whose path ends in these whole parts."""
        return _ending(self._files_by_name, tail)

    def folders_ending(self, tail: str) -> list[str]:
        return _ending(self._folders_by_name, tail)

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        return grouped(self.paths, posixpath.basename)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        return grouped(self.by_folder, posixpath.basename)


def _ending(by_name: dict[str, list[str]], tail: str) -> list[str]:
    named = by_name.get(posixpath.basename(tail), ())
    return [path for path in named if f"/{path}".endswith(f"/{tail}")]
