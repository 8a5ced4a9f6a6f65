"""Questions to git about earlier states of the whole project. Each only reads."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from killick.code import git
from killick.code.git import names, run
from killick.errors import KillickError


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
