"""Telling from its metadata alone that a file has not changed."""

import os
import time

Stamp = tuple[int, ...]
# A file that is younger than a tick of its clock could change again and look the same. FAT keeps
# times to two seconds. Where they have a fraction, the tick is some milliseconds.
_COARSEST_TICK_NS, _FINE_TICK_NS = 2 * 10**9, 10**8
NO_FILE: Stamp = (0, 0, 0, 0)


def stamp_of(status: os.stat_result, read_at: int = 0) -> Stamp | None:
    """A value that changes when the file does. None when the file is too young to tell.

    `read_at` is the earliest that its content was read, in nanoseconds, if that is not now.
    """
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    tick = min(_COARSEST_TICK_NS, _FINE_TICK_NS) if modified % 10**9 else _COARSEST_TICK_NS
    if max(modified, changed) > (read_at or time.time_ns()) - tick:
        return None
    return modified, changed, status.st_size, status.st_ino


def stamp_at(path: str, read_at: int = 0) -> Stamp | None:
    try:
        return stamp_of(os.stat(path), read_at)  # noqa: PTH116
    except (OSError, ValueError):
        return NO_FILE
