"""Which killick this is, down to its files and grammars.

A cache, or a running process, serves one build only.
"""

import importlib.util
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from killick.base.digests import digest
from killick.userdata.folders import cache_folder

_KEPT_SECONDS = 7 * 86_400


@cache
def build_id() -> str:
    marks = sorted(_modules_in(str(Path(__file__).parents[1])))
    if (parser := importlib.util.find_spec("tree_sitter")) and parser.origin:
        installed = Path(parser.origin).parents[1].glob("tree_sitter*")
        marks += sorted(each.name for each in installed)
    return digest("\n".join(marks), 8)


def cache_file(root: Path, name: str) -> Path:
    """Another build's goes once it has lain unchanged for a week."""
    file = cache_folder(root) / f"{name}-{build_id()}.sqlite"
    with suppress(OSError):
        for other in () if file.exists() else file.parent.glob(f"{name}-*.sqlite*"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()
    return file


def _modules_in(folder: str) -> Iterator[str]:
    with os.scandir(folder) as items:
        for each in items:
            if each.name.endswith(".py"):
                yield f"{each.name} {each.stat().st_mtime_ns} {each.stat().st_size}"
            elif each.name != "__pycache__" and each.is_dir():
                yield from _modules_in(each.path)
