"""Replacing a file so that a reader, or a crash, finds either all of the old or all of the new."""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Windows refuses to replace or delete a file for as long as a reader has it open.
_TRIES = 100 if os.name == "nt" else 1


def replace_file(target: Path, data: bytes, scratch: Path | None = None) -> None:
    """`scratch` must be on the same file system, and used by nobody else."""
    scratch = scratch or target.with_name(f".{target.name}.{os.getpid()}.tmp")
    scratch.unlink(missing_ok=True)
    try:
        with scratch.open("xb") as stream:
            # Before the content, which may be private.
            with suppress(FileNotFoundError):
                scratch.chmod(stat.S_IMODE(target.stat().st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        move_file(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


def move_file(source: Path, target: Path) -> None:
    _patiently(lambda: source.replace(target))


def remove_file(file: Path) -> None:
    _patiently(lambda: file.unlink(missing_ok=True))


def _patiently(change: Callable[[], object]) -> None:
    for _ in range(_TRIES - 1):
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.02)
    change()
