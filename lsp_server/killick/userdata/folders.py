"""Per-user folders. They lie outside every repository, so a clone cannot plant files in them."""

import os
from functools import cache
from pathlib import Path

from killick.base.digests import digest
from killick.base.worktrees import in_main_work_tree


def cache_folder(root: Path) -> Path:
    """Where the disposable files of the project at `root` go."""
    return cache_home() / project_key(root)


def data_folder(root: Path) -> Path:
    """Where the user's own records of the project at `root` go, from all of its work trees."""
    return checkout_folder(in_main_work_tree(root))


def checkout_folder(root: Path) -> Path:
    """Where those go that hold for this work tree alone."""
    return data_home() / project_key(root)


@cache
def project_key(root: Path) -> str:
    return digest(os.fsencode(os.path.normcase(root)), 16)


def cache_home() -> Path:
    return _home("cache")


def data_home() -> Path:
    return _home("data")


def _home(kind: str) -> Path:
    if home := os.environ.get("KILLICK_HOME"):
        return _resolved(os.path.abspath(home), kind)  # noqa: PTH100
    # On Windows the cache is a folder inside the data folder, hence the extra level.
    return _resolved(_platform_folder(kind), "data" if kind == "data" else "")


@cache
def _resolved(folder: str, below: str) -> Path:
    return Path(folder).resolve() / below


def _platform_folder(kind: str) -> str:
    import platformdirs  # Late, so that `doctor` starts without any library.

    find = platformdirs.user_cache_dir if kind == "cache" else platformdirs.user_data_dir
    return find("killick", appauthor=False)
