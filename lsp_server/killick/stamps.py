"""Telling from its metadata alone that a file has not changed."""

import os
import time

Stamp = tuple[int, int, int, int]
# FAT keeps times to two seconds, so a younger file could change again and look the same.
_COARSEST_TICK_NS = 2 * 10**9


def stamp_of(status: os.stat_result) -> Stamp | None:
    """A value that changes when the file does. None when the file is too young to tell."""
    if time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _COARSEST_TICK_NS:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
