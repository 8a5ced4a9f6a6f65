"""`file:` URIs, as editors and agents' hosts write them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

_BEFORE_A_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


def file_of(uri: str) -> Path | None:
    """Its real path. None for `untitled:`, `git:` and whatever else is not a file."""
    try:
        scheme, host, path, *_ = urlsplit(uri)
        if host.lower() not in ("", "localhost"):
            path = f"//{host}{path}"
        path = unquote(path)
        path = _BEFORE_A_DRIVE.sub("", path) if os.name == "nt" else path
        # On Windows, resolving also gives each part the letter case that it has on disk.
        is_file = scheme == "file" and Path(path).is_absolute()
        return Path(os.path.realpath(path)) if is_file else None
    except (ValueError, OSError):
        return None
