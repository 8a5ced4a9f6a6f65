"""Where a path below a root really is, once its symbolic links are followed."""

import os
import stat
from pathlib import Path


def real_path(root: Path, path: str, strict: bool = False) -> str:
    """As `os.path.realpath` gives it. It trusts the root, which saves most of the work."""
    real = str(root).rstrip("/")
    for part in path.removesuffix("/").split("/"):
        real += f"/{part}"
        if os.name == "nt" or part in ("", ".", "..") or _is_link(real, strict):
            return os.path.realpath(root / path, strict=strict)
    return real


def is_inside(root: Path, real: str) -> bool:
    inside = os.path.normcase(root).rstrip(os.sep) + os.sep
    return os.path.normcase(real + os.sep).startswith(inside)


def _is_link(path: str, must_exist: bool) -> bool:
    return stat.S_ISLNK(os.lstat(path).st_mode) if must_exist else os.path.islink(path)  # noqa: PTH114
