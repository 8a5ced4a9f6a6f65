"""Files as they were before setup, where taking killick's entries out would not bring them back.

An empty `"hooks": {}` or a replaced `aletheia hook` leaves no trace in the new file. The original
is filed in the user's cache under the new content, so any later edit of the file disowns it.
"""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from killick.hosts.setup.files import File
from killick.userdata.folders import cache_folder


def keep(original: File, edited: File) -> None:
    # Without it, a removal is still right, if not to the byte.
    with suppress(OSError):
        _place(edited).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _place(edited).write_bytes(original.data or b"")


def forget(edited: File) -> None:
    with suppress(OSError):
        _place(edited).unlink()


def original_of(edited: File) -> File:
    """The file itself, if none is kept."""
    try:
        return replace(edited, data=_place(edited).read_bytes())
    except OSError:
        return edited


def _place(edited: File) -> Path:
    digest = hashlib.sha256(os.fsencode(edited.path) + b"\0" + (edited.data or b""))
    return cache_folder(edited.root) / "originals" / digest.hexdigest()[:32]
