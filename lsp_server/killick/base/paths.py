"""Where a path below a root really is, once its symbolic links are followed."""

import os
import re
import stat
from contextlib import suppress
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


def is_outside(path: str) -> bool:
    """Whether a project's path starts by leaving its root."""
    return path == ".." or path.startswith("../")


def with_prefix(prefix: str, path: str) -> str:
    """`svc/api/` before `../web/pay.py` gives `svc/web/pay.py`. The rest may be any text."""
    while prefix and path.startswith("../"):
        prefix, path = prefix[: prefix.rfind("/", 0, -1) + 1], path.removeprefix("../")
    return prefix + path


def in_its_own_case(root: Path, path: str) -> str:
    """Windows and macOS find `Cart.py` for `cart.py`, which git and a teammate's Linux do not."""
    parts = re.split(r"[/\\]", path)
    with suppress(OSError, ValueError):
        if path != path.swapcase() and (root / path.swapcase()).exists():
            for index, part in enumerate(parts):
                names = [each.name for each in root.joinpath(*parts[:index]).iterdir()]
                alike = (name for name in names if name.lower() == part.lower())
                parts[index] = part if part in names else next(alike, part)
            return "/".join(parts)
    return path


def _is_link(path: str, must_exist: bool) -> bool:
    return stat.S_ISLNK(os.lstat(path).st_mode) if must_exist else os.path.islink(path)  # noqa: PTH114
