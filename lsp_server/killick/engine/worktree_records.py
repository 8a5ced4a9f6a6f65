"""Moving the records that were kept for one linked work tree into those of its repository."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from killick.base.errors import KillickError
from killick.base.worktrees import WorkTree
from killick.memory.record import TASKS
from killick.memory.store.folder import Store
from killick.userdata.folders import checkout_folder

_RECORDS = (f"{TASKS}/[!.]*/**/*", "inbox/in-*", "capture-is-on", "*.old", "*.jsonl")
_LOGS = (".old", ".jsonl")


def gather(root: Path, tasks: Store) -> None:
    """From every work tree, so that none need be opened once more before it is removed.

    Each file is moved by itself. What a kill or a full disk leaves behind goes the next time.
    """
    if (tree := WorkTree.around(root)) is None:
        return
    for top in tree.linked():
        folder = checkout_folder(top / root.relative_to(tree.top))
        with suppress(OSError, KillickError):
            if any(_records_in(folder)):
                with tasks.locked(), Store(folder, TASKS).locked():
                    for file in list(_records_in(folder)):
                        _move(file, tasks.root / file.relative_to(folder))


def _records_in(folder: Path) -> Iterator[Path]:
    return (file for each in _RECORDS for file in folder.glob(each) if file.is_file())


def _move(file: Path, target: Path) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if file.suffix in _LOGS:
        # Into the older half of the repository's log, whose newest entries thus stay the last.
        with target.with_suffix(".old").open("ab") as stream:
            stream.write(b"\n" + file.read_bytes())
    elif not os.path.lexists(target):
        file.replace(target)
    file.unlink(missing_ok=True)
    with suppress(OSError):
        file.parent.rmdir()
