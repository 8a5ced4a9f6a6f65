"""Which killick this is, down to its files and grammars. A cache serves one edition only."""

import os
import time
import zlib
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from killick.home import cache_folder

_DECIDING = (
    *("code", "code/languages", "code/meaning", "code/resolving"),
    *("evidence", "evidence/kinds", "evidence/reach", "memory", "recall", "trust"),
)
_KEPT_SECONDS = 7 * 86_400


def cache_file(root: Path, name: str) -> Path:
    """Another edition's goes once it has lain unchanged for a week."""
    file = cache_folder(root) / f"{name}-{_edition()}.sqlite"
    with suppress(OSError):
        for other in () if file.exists() else file.parent.glob(f"{name}-*.sqlite*"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()
    return file


@cache
def _edition() -> str:
    marks: list[object] = []
    for folder in _DECIDING:
        with os.scandir(Path(__file__).parent / folder) as items:
            statuses = ((each.name, each.stat()) for each in items if each.name.endswith(".py"))
            marks += sorted((name, s.st_mtime_ns, s.st_size) for name, s in statuses)
    if (parser := PathFinder.find_spec("tree_sitter")) and parser.origin:
        installed = os.listdir(Path(parser.origin).parents[1])  # noqa: PTH208
        marks += sorted(each for each in installed if each.startswith("tree_sitter"))
    return f"{zlib.crc32(repr(marks).encode()):08x}"
