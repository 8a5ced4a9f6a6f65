"""Where a command works, and the stores below that, as a monorepo has them."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from killick.base.errors import KillickError, NoStoreError
from killick.base.roots import STORE_NAMES, PathLike, find_root, named_root, root_above, store_name
from killick.base.worktrees import WorkTree
from killick.code import git
from killick.code.disk import is_project_code
from killick.code.names import grouped
from killick.code.purposes import copy_folders

_IN_A_STORE = re.compile(rf"(.+?)/(?:{'|'.join(map(re.escape, STORE_NAMES))})/")
_UP_TO_A_STORE = re.compile(rf".*?/(?:{'|'.join(map(re.escape, STORE_NAMES))})/")
_DEEPEST_WITHOUT_GIT, _MOST_FOLDERS = 3, 2_000


class LeftOut(NamedTuple):
    """A store that git has, and that a sparse checkout keeps off the disk."""

    top: Path
    path: str
    """From the top of the repository."""

    @property
    def root(self) -> Path:
        return (self.top / self.path).parent

    @property
    def cause(self) -> str:
        return f"git has the memory store {self.path}, but it is not checked out"

    @property
    def mend(self) -> str:
        return f"`git sparse-checkout add {shlex.quote(self.path)}` in {self.top}"

    def __str__(self) -> str:
        return f"{self.cause}; run {self.mend}"


def covering_root(named: PathLike | None, start: PathLike = ".") -> Path:
    """The nearest store's root. Where there is none, the folder itself, if stores lie below it."""
    try:
        return find_root(named, start)
    except NoStoreError:
        if (folder := named_root(named) or Path(start).resolve()).is_dir() and stores_below(folder):
            return folder
        if left_out := stores_left_out(folder):
            raise NoStoreError(str(left_out[0])) from None
        raise


def working_root(named: str | None) -> Path:
    """The root for a command that needs no store: the nearest store's, or the repository's."""
    if root := named_root(named):
        if not root.is_dir():
            raise KillickError(f"{root} is not a folder")
        return root
    here = Path.cwd().resolve()
    roots = filter(None, (root_above(here), git.top_level(here)))
    return max(roots, key=lambda root: len(root.parts), default=here)


def stores_below(root: Path) -> list[str]:
    """Their roots, from this one. Not those in ignored, hidden, vendored or fixtures' folders."""
    flags = ["-z", "--cached", "--others", "--exclude-standard"]
    # The files of a store would take most of git's time, and its folder says as much.
    flags += (f"--exclude={each}" for n in STORE_NAMES for each in (f"**/{n}/seals/", f"/{n}/"))
    listed = git.run(
        root, "ls-files", *flags, "--", *(f"*/{n}/*" for n in STORE_NAMES), literal=False
    )
    if listed is None:
        folders = set() if root in (Path.home(), root.parent) else set(_walk(root))
    else:
        folders = {found[1] for path in git.names(listed) if (found := _IN_A_STORE.match(path))}
    return sorted(each for each in folders if is_ours(each) and store_name(root / each))


def by_nearest_store(root: Path, paths: Iterable[str]) -> dict[Path, list[str]]:
    """Paths that start where the user stands, by the deepest store below `root` that holds each."""
    below = [root / each for each in stores_below(root)]

    def nearest(path: str) -> Path:
        place = Path(os.path.normpath(Path(path).absolute()))
        return max(filter(place.is_relative_to, below), default=root)

    return grouped(paths, nearest)


def stores_left_out(folder: Path) -> list[LeftOut]:
    """Those at, above or below a folder whose own root is checked out. The deepest comes first."""
    tree = WorkTree.around(folder)
    if tree is None or not tree.may_be_sparse():  # Spares all other checkouts a call to git.
        return []
    marks = (f"{name}/{each}" for name in STORE_NAMES for each in (".gitignore", "memories/*"))
    files = git.not_checked_out(tree.top, *(f":(glob)**/{each}" for each in marks))
    paths = {found[0][1:-1] for file in files if (found := _UP_TO_A_STORE.match(f"/{file}"))}
    stores = (LeftOut(tree.top, each) for each in sorted(paths, key=lambda p: (-p.count("/"), p)))
    return [each for each in stores if each.root.is_dir() and _is_in_line(each.root, folder)]


def refuse_if_left_out(root: Path) -> None:
    if own := [each for each in stores_left_out(root) if each.root == root]:
        raise NoStoreError(str(own[0]))


def _is_in_line(root: Path, folder: Path) -> bool:
    is_below = root.is_relative_to(folder) and is_ours("/".join(root.relative_to(folder).parts))
    return is_below or folder.is_relative_to(root)


def _walk(root: Path) -> Iterator[str]:
    for folder in (queue := [""]):
        if folder.count("/") < _DEEPEST_WITHOUT_GIT and len(queue) < _MOST_FOLDERS:
            with suppress(OSError), os.scandir(root / folder) as entries:
                inside = (f"{folder}{e.name}/" for e in entries if e.is_dir(follow_symlinks=False))
                queue += sorted(each for each in inside if is_ours(each.rstrip("/")))
        yield from filter(None, [folder.rstrip("/")])


def is_ours(folder: str) -> bool:
    is_hidden = any(part.startswith(".") for part in folder.split("/"))
    return is_project_code(folder) and not (is_hidden or copy_folders(f"{folder}/"))
