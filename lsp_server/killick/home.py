"""Per-user folders. They lie outside every repository, so a clone cannot plant files in them."""

import hashlib
import os
from pathlib import Path


def cache_folder(root: Path) -> Path:
    """Where the disposable files of the project at `root` go."""
    return cache_home() / project_key(root)


def data_folder(root: Path) -> Path:
    """Where the user's own records of the project at `root` go."""
    return data_home() / project_key(root)


def project_key(root: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]


def cache_home() -> Path:
    return _home("cache")


def data_home() -> Path:
    return _home("data")


def _home(kind: str) -> Path:
    if home := os.environ.get("KILLICK_HOME"):
        return Path(home).resolve() / kind
    import platformdirs

    if kind == "cache":
        return platformdirs.user_cache_path("killick", appauthor=False).resolve()
    # On Windows the cache is a folder inside this one, hence the extra level.
    return platformdirs.user_data_path("killick", appauthor=False).resolve() / "data"
