"""Replacing a file so that a reader, or a crash, finds either all of the old or all of the new."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def replace_file(target: Path, data: bytes, scratch: Path | None = None) -> None:
    """`scratch` must be on the same file system, and used by nobody else."""
    scratch = scratch or target.with_name(f".{target.name}.{os.getpid()}.tmp")
    scratch.unlink(missing_ok=True)
    try:
        with scratch.open("xb") as stream:
            # Before the content, which may be private.
            with suppress(FileNotFoundError):
                shutil.copymode(target, scratch)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
