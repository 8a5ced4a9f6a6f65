"""The lock that lets one process at a time write to a store. It ends with its holder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from killick.base.errors import KillickError

_TIMEOUT_SECONDS = 120


@contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    file = folder / "lock"
    # A clone can bring anything along, such as a link to a file that locking would empty.
    for path, is_in_order in ((folder, Path.is_dir), (file, Path.is_file)):
        if path.is_symlink() or (path.exists() and not is_in_order(path)):
            raise KillickError(f"{path} is not what killick put there; delete it")
    folder.mkdir(parents=True, exist_ok=True)
    ignore_in_git(folder, "*")
    lock = filelock.FileLock(file)
    try:
        lock.acquire(timeout=_TIMEOUT_SECONDS, poll_interval=0.01)
    except filelock.Timeout as error:
        raise KillickError("another process keeps the store locked; try again") from error
    try:
        yield
    finally:
        lock.release()


def ignore_in_git(folder: Path, pattern: str) -> None:
    """Make a `.gitignore`, or fill in one that a kill or a full disk has left empty."""
    file = folder / ".gitignore"
    is_empty = file.is_file() and not file.is_symlink() and not file.stat().st_size
    with suppress(FileExistsError), file.open("r+b" if is_empty else "xb") as stream:
        stream.write(f"{pattern}\n".encode())
