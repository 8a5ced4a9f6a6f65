"""When a path went, and where to."""

import posixpath
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from killick.code import git
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.paths import PathIndex

_CERTAIN_LIKENESS = 70


class Removal(NamedTuple):
    commit: str | None
    """None while it is not committed."""
    successor: str | None = None
    is_certain: bool = False


class PathHistory:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.past, self.resolver = inquiry, inquiry.past, inquiry.resolver

    def once_there(self, paths: list[str]) -> list[str]:
        gone = (each for each in dict.fromkeys(paths) if not self.resolver.exists(each))
        return [each for each in gone if each in self.just_removed or each in self.past.removed]

    def of(self, path: str) -> Removal:
        files = [each for each in self._removals if f"{each}/".startswith(f"{path}/")]
        if path in files:
            return self._removal_of_file(path)
        # A folder went with its last files, to wherever most of them went.
        commit = self._removals[files[0]]
        last = [each for each in files if self._removals[each] == commit]
        homes = Counter(
            successor.removesuffix(file[len(path) :])
            for file in last
            if (successor := self._removal_of_file(file).successor)
            and successor.endswith(file[len(path) :])
        )
        for home, count in homes.most_common(1):
            if count * 2 > len(last):
                return Removal(commit, home, len(homes) == 1 and count > 1)
        return Removal(commit)

    def _removal_of_file(self, path: str) -> Removal:
        commit, likeness = self._removals[path], 100
        for _, later, alike in self.past.later_paths(path) if commit else ():
            if not self.resolver.exists(path):
                path, likeness = later, min(likeness, alike)
        if path in self.just_removed and (renamed := self._just_renamed(path)):
            path, likeness = renamed[0], min(likeness, renamed[1])
        if not self.resolver.exists(path):
            return Removal(self._removals.get(path, commit))
        return Removal(commit, path, likeness >= _CERTAIN_LIKENESS)

    def _just_renamed(self, path: str) -> tuple[str, int] | None:
        """Git sees a rename once it is staged. Before that, a new file with the same text is it."""
        if staged := self._staged_renames.get(path):
            return staged
        head, view = self.past.head or "", self.inquiry.view
        if not (old := self.past.source(head, path)) or not old.text.data.strip():
            return None
        alike = (each for each in self.listed if each.endswith(posixpath.splitext(path)[1]))
        same = (each for each in alike if (s := view.source(each)) and s.digest == old.digest)
        new = [each for each in same if not self.past.has_path(head, each)]
        return (new[0], 100) if len(new) == 1 else None

    @cached_property
    def _staged_renames(self) -> dict[str, tuple[str, int]]:
        return git.renames(self.past.root, None)

    @cached_property
    def _deleted(self) -> list[str]:
        return [path for path in self.inquiry.uncommitted if not self.resolver.exists(path)]

    @cached_property
    def just_removed(self) -> PathIndex:
        return PathIndex(self._deleted)

    @cached_property
    def _removals(self) -> dict[str, str | None]:
        """The newest first."""
        deleted: dict[str, str | None] = dict.fromkeys(self._deleted)
        return deleted | self.past.removals | deleted

    @cached_property
    def listed(self) -> set[str]:
        return set(self.inquiry.view.paths())
