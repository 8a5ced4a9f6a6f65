"""Telling from its metadata alone that a file has not changed."""

import os
import time

Stamp = tuple[int, ...]
# FAT keeps times to two seconds, so a younger file could change again and look the same.
_COARSEST_TICK_NS = 2 * 10**9


def stamp_of(status: os.stat_result, read_at: int = 0) -> Stamp | None:
    """A value that changes when the file does. None when the file is too young to tell.

    `read_at` is the earliest that its content was read, in nanoseconds, if that is not now.
    """
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    settled = (read_at or time.time_ns()) - _COARSEST_TICK_NS
    if modified > settled or changed > settled:
        return None
    return modified, changed, status.st_size, status.st_ino
