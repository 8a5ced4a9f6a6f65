"""The rest of the repository, for a store below its top. Only a reach leads there.

Like all paths, those of its files start at the store's root: `../../libs/money/cents.py`.
"""

import posixpath
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from killick.base.paths import is_outside
from killick.base.worktrees import WorkTree


class Surroundings(NamedTuple):
    way: tuple[str, ...] = ()
    """The folders from the top to the store's root. Empty if the project stands alone."""
    files: frozenset[str] = frozenset()
    """Those that git lists outside the root."""

    @property
    def top(self) -> str:
        return "/".join([".."] * len(self.way))

    def top_from(self, root: Path) -> Path:
        return (root, *root.parents)[len(self.way)]

    def from_top(self, path: str) -> str:
        """The project's name for a path that starts at the top."""
        for depth, folder in enumerate(self.way):
            first, _, rest = path.partition("/")
            if first != folder:
                return ("../" * (len(self.way) - depth) + path).rstrip("/")
            path = rest
        return path

    def path_of(self, root: Path, file: Path) -> str | None:
        """The project's name for a file, listed or not. None beyond the top."""
        top = self.top_from(root)
        if not file.is_relative_to(top):
            return None
        return self.from_top(unicodedata.normalize("NFC", file.relative_to(top).as_posix()))

    def normal(self, path: str) -> str:
        """The one spelling of a path that may leave the root and come back. The root's is empty."""
        whole = posixpath.normpath(posixpath.join(*self.way, path))
        return self.from_top("" if whole == "." else whole)

    def with_files(self, paths: Iterable[str]) -> "Surroundings":
        return self._replace(files=frozenset(filter(is_outside, paths)))


def way_to(root: Path) -> tuple[str, ...]:
    """A home folder that is a repository keeps settings, and would take long to list."""
    tree = WorkTree.around(root)
    if tree is None or tree.top == Path.home().resolve():
        return ()
    return tuple(unicodedata.normalize("NFC", each) for each in root.relative_to(tree.top).parts)
