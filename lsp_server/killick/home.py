"""Per-user folders. They lie outside every repository, so a clone cannot plant files in them."""

import hashlib
import os
from pathlib import Path


def cache_folder(root: Path) -> Path:
    """Where the disposable files of the project at `root` go."""
    return cache_home() / project_key(root)


def project_key(root: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]


def cache_home() -> Path:
    if home := os.environ.get("KILLICK_HOME"):
        return Path(home).resolve() / "cache"
    import platformdirs

    return platformdirs.user_cache_path("killick", appauthor=False).resolve()
