"""Where the stores that Aletheia writes differ from killick's. They are read as they are."""

import re
from datetime import timedelta

from killick.base.digests import digest
from killick.memory.record import Memory

ARCHIVE = "archive/"
"""A memory is archived by moving its file here."""
UNKNOWN_TIME = "0001-01-01"
_SEALS = {"symbol": re.compile(r"@([0-9a-f]{6,64})$"), "file": re.compile(r"@([0-9a-f]{64})$")}


def split_seal(kind: str, target: str) -> tuple[str, str]:
    """An anchor may end in `@` and a hash."""
    match = _SEALS[kind].search(target) if kind in _SEALS else None
    return (target[: match.start()], match[1]) if match else (target, "")


def is_seal_of(seal: str, text: str) -> bool:
    """The hash is of a file's bytes as they were saved."""
    encodings = ("utf-8", "utf-8-sig", "cp1252")
    return any(digest(text.encode(each, errors="replace"), 64) == seal for each in encodings)


def lifetime_of(memory: Memory) -> timedelta | None:
    """The end of a lifetime is stored, but not its length."""
    since, until = memory.updated or memory.created, memory.expires
    return until - since if since and until and until > since else None
