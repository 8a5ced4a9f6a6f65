"""Earlier states of the whole project, and its files as a commit had them."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from killick.base.errors import KillickError
from killick.base.paths import is_outside
from killick.code import git
from killick.code.disk import Disk, is_project_code
from killick.code.git import names, run
from killick.code.source import Source
from killick.code.surroundings import Surroundings
from killick.code.text import Text


class TreeEntry(NamedTuple):
    mode: str
    object_id: str

    @property
    def is_file(self) -> bool:
        """Neither a link nor a submodule."""
        return self.mode.startswith("100")


def fork_point(root: Path, reference: str) -> str | None:
    """The last commit that HEAD shares with `reference`. None before the very first commit."""
    if git.top_level(root) is None:
        raise KillickError(f"cannot compare with {reference}: git finds no repository at {root}")
    if reference == "HEAD" and git.head(root) is None:
        return None
    name = f"{reference}^{{commit}}"
    commit = _line(run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name))
    if commit and (shared := _line(run(root, "merge-base", commit, "HEAD"))):
        return shared
    fault = f"HEAD shares no commit with {reference}" if commit else f"{reference!r} is no commit"
    if git.is_shallow(root):
        fault += " in this shallow clone; fetch the history (`fetch-depth: 0` in GitHub Actions)"
    raise KillickError(fault)


def commits_back_to(root: Path, moment: datetime) -> list[str]:
    """What this branch has stood at since `moment`, oldest first. Empty if it is not that old."""
    log = run(root, "rev-list", "--first-parent", "--timestamp", "HEAD", "--") or b""
    commits = []
    for seconds, commit in map(str.split, log.decode().splitlines()):
        commits.append(commit)
        if int(seconds) <= moment.timestamp():
            return commits[::-1]
    return []


def tree(root: Path, commit: str) -> Iterator[tuple[str, TreeEntry]]:
    """Every path below `root` in a commit."""
    for record in names(_required(root, commit, "ls-tree", "-r", "-z", commit)):
        details, _, path = record.partition("\t")
        mode, _, object_id = details.split()
        yield path, TreeEntry(mode, object_id)


def changed_since(root: Path, commit: str) -> list[str]:
    """The paths that may differ between a commit and the disk, untracked ones included."""
    # Unlike `git diff`, this never refreshes the index.
    options = ["--name-only", "-z", "--relative", "--no-renames"]
    tracked = _required(root, commit, "diff-index", *options, commit, "--")
    untracked = _required(root, commit, "ls-files", "-z", "--others", "--exclude-standard")
    return names(tracked) + names(untracked)


def content(root: Path, commit: str, entry: TreeEntry) -> bytes:
    return _required(root, commit, "cat-file", "blob", entry.object_id)


def _required(root: Path, commit: str, *arguments: str) -> bytes:
    if (output := run(root, *arguments)) is None:
        raise KillickError(f"git cannot read the files of {commit[:7]}; is this a partial clone?")
    return output


def _line(output: bytes | None) -> str:
    return (output or b"").decode().strip()


_composed = partial(unicodedata.normalize, "NFC")


class CommitFiles(Disk):
    """What has changed since comes from git. The rest, ignored files too, comes from the disk."""

    def __init__(
        self,
        disk: Disk,
        commit: str,
        previous: "CommitFiles | None" = None,
        former_root: Path | None = None,
    ) -> None:
        """A `previous` one lends the files that it has parsed.

        With a `former_root`, paths start there, and all that git knows comes from git.
        """
        super().__init__(disk.root)
        self._disk, self.commit = disk, commit
        top, now, then = disk.around.top_from(disk.root), disk.around, disk.around
        if former_root:
            top = git.top_level(disk.root) or top
            now, then = (_seen_from(each, top) for each in (disk.root, former_root))
        self.tree = {then.from_top(_composed(path)): entry for path, entry in tree(top, commit)}
        changed = [now.from_top(_composed(path)) for path in changed_since(top, commit)]
        self.changed = frozenset([*changed, *self.tree] if former_root else changed)
        self._around = then.with_files(filter(is_project_code, self.tree))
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
            raw = content(self.root, self.commit, entry)
            self._sources[path, entry] = Source(path, Text.decode(raw))
        return self._sources[path, entry]

    def skimmer(self) -> Callable[[str], Text | None]:
        return self._text

    def list_files(self) -> list[str]:
        return [path for path in self.tree if is_project_code(path) and not is_outside(path)]

    def _without_links(self, path: str) -> str:
        """A link that has not changed may lead to a file that has."""
        if path in self.tree and self.tree[path].is_file:
            return path
        real = Path(os.path.realpath(self.root / path))
        is_followed = path not in self.changed and real.is_relative_to(self.root)
        return _composed(real.relative_to(self.root).as_posix()) if is_followed else path


def _seen_from(root: Path, top: Path) -> Surroundings:
    return Surroundings(tuple(map(_composed, root.relative_to(top).parts)))


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
