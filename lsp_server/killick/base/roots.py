"""Finding a project's root: the folder that holds its store."""

import os
from pathlib import Path

from killick.base.errors import NoStoreError
from killick.base.worktrees import WorkTree

STORE_NAMES = (".killick", ".aletheia")
ROOT_VARIABLES = ("KILLICK_DIR", "ALETHEIA_DIR")
PathLike = str | os.PathLike[str]


def store_name(root: Path) -> str | None:
    return next((name for name in STORE_NAMES if (root / name).is_dir()), None)


def root_above(start: Path) -> Path | None:
    """A work tree may lie inside another of its repository, whose store tells of other files."""
    root = next(filter(store_name, (start, *start.parents)), None)
    if root is None or root == start:
        return root
    inner, outer = WorkTree.around(start), WorkTree.around(root)
    return None if inner and outer and inner.main == outer.main and inner != outer else root


def roots_around(root: Path) -> list[Path]:
    """The stores further up in the same repository, the nearest first."""
    top = next((each for each in (root, *root.parents) if (each / ".git").exists()), root)
    return [each for each in root.parents if each.is_relative_to(top) and store_name(each)]


def named_root(root: PathLike | None) -> Path | None:
    """The root that the caller or the environment names, if either does."""
    named = root or next(filter(None, map(os.environ.get, ROOT_VARIABLES)), None)
    if named is None:
        return None
    path = Path(named).expanduser().absolute()
    return (path.parent if path.name in STORE_NAMES else path).resolve()


def find_root(root: PathLike | None, start: PathLike = ".") -> Path:
    """The one that is named, or else the nearest from `start` upward."""
    named = named_root(root)
    if named and not named.is_dir():
        raise NoStoreError(f"{named} is not a folder")
    if found := (store_name(named) and named) if named else root_above(Path(start).resolve()):
        return found
    raise no_store_in(named or f"{Path(start).absolute()} or above it")


def no_store_in(place: object) -> NoStoreError:
    return NoStoreError(
        f"there is no memory store in {place}; run `killick init` in the project's root"
    )
