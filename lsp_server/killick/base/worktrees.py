"""A repository's work trees, read from git's own files, since a hook has no time to start git."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

_LINKED = "worktrees"
_CORE_WORKTREE = re.compile(r'^\s*worktree\s*=\s*"?(.+?)"?\s*$', re.MULTILINE)
_CORE_BARE = re.compile(r"^\s*bare\s*=\s*true\s*$", re.MULTILINE)


class WorkTree(NamedTuple):
    top: Path
    main: Path
    """The top of the repository's main work tree. If it has none, its git folder."""
    git_folder: Path
    """The one that all its work trees share."""

    @classmethod
    def around(cls, folder: Path) -> Self | None:
        tops = (each for each in (folder, *folder.parents) if os.path.lexists(each / ".git"))
        if (top := next(tops, None)) is None:
            return None
        own = _path_in(top / ".git", "gitdir: ") or top / ".git"
        # The repository must name it in turn, or any folder could claim to belong to it.
        if own.parent.name == _LINKED and _path_in(own / "gitdir") == top / ".git":
            return cls(top, _main_of(own.parent.parent), own.parent.parent)
        return cls(top, top, own)

    def may_be_sparse(self) -> bool:
        own = _path_in(self.top / ".git", "gitdir: ") or self.top / ".git"
        return os.path.lexists(own / "info" / "sparse-checkout")

    def linked(self) -> list[Path]:
        """The tops of all those that `git worktree add` has made."""
        with suppress(OSError):
            links = (_path_in(each / "gitdir") for each in (self.git_folder / _LINKED).iterdir())
            tops = [each.parent for each in links if each]
            return [top for top in tops if self.around(top) == self._replace(top=top)]
        return []


def in_main_work_tree(folder: Path) -> Path:
    """The same for a folder and its counterparts in the repository's other work trees."""
    tree = WorkTree.around(folder)
    return tree.main / folder.relative_to(tree.top) if tree else folder


def counterpart(folder: Path, beside: Path) -> Path:
    """Where `folder` is in the work tree of `beside`. Itself, if that is another repository's."""
    ours, theirs = WorkTree.around(folder), WorkTree.around(beside)
    if ours and theirs and ours.main == theirs.main:
        return theirs.top / folder.relative_to(ours.top)
    return folder


def _main_of(git_folder: Path) -> Path:
    config = _text_of(git_folder / "config")
    if named := _CORE_WORKTREE.search(config):  # As a submodule has it.
        return Path(os.path.realpath(git_folder / named[1]))
    has_one = git_folder.name == ".git" and not _CORE_BARE.search(config)
    return git_folder.parent if has_one else git_folder


def _path_in(file: Path, opening: str = "") -> Path | None:
    text = _text_of(file).removeprefix(opening).rstrip("\r\n")
    return Path(os.path.realpath(file.parent / text)) if text and "\0" not in text else None


def _text_of(file: Path) -> str:
    with suppress(OSError, ValueError):
        if file.is_file():
            return os.fsdecode(file.read_bytes())
    return ""
