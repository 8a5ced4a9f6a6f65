"""One memory's file: from bytes on disk to a memory or a problem, and back to text."""

import codecs
import os
import stat
from pathlib import Path

from killick.errors import KillickError
from killick.memory.file_format import LARGEST_FILE, format_memory, parse_memory
from killick.memory.matter import FormatError
from killick.memory.record import Memory
from killick.memory.shelf import Problem

_NOT_UTF_8 = "the file is not UTF-8; save it as UTF-8"


def read_text(root: Path, file: str) -> str | Problem | None:
    """None if it has gone."""
    try:
        path = f"{root}/{file}"  # A `Path` would take as long as the reading.
        if not stat.S_ISREG((status := os.lstat(path)).st_mode):
            return Problem(file, 1, "a memory must be a regular file, not a link, folder or pipe")
        if status.st_size > LARGEST_FILE:
            return Problem(file, 1, f"the file is larger than {LARGEST_FILE // 2**10} KiB")
        raw = _read(path, status.st_size)
        is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = raw.decode("utf-16") if is_wide else raw.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        return Problem(file, line, _NOT_UTF_8)
    except FileNotFoundError:
        return None
    except OSError as error:
        return Problem(file, 1, f"the file cannot be read ({error.strerror})")
    if "\0" in text[:2]:  # UTF-16 with no byte order mark.
        return Problem(file, 1, _NOT_UTF_8)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read(path: str, size: int) -> bytes:
    """A file object would take as long again."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        raw = os.read(descriptor, size + 1)
        return raw if len(raw) == size else raw + os.read(descriptor, LARGEST_FILE)
    finally:
        os.close(descriptor)


def read_entry(text: str, file: str) -> Memory | Problem:
    try:
        return parse_memory(text, file)
    except FormatError as error:
        return Problem(file, error.line + 1, str(error))


def written_out(memory: Memory, file: str) -> tuple[Memory, str]:
    """The memory as it would be read back, and its text."""
    text = format_memory(memory)
    if len(text.encode()) > LARGEST_FILE:
        raise KillickError(f"the memory is larger than {LARGEST_FILE // 2**10} KiB")
    return parse_memory(text, file), text
