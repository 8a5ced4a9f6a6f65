"""Files by their real paths, and back to the URIs that the client knows them by."""

import os
import unicodedata
from pathlib import Path

from pygls import uris


def file_of(uri: str) -> Path | None:
    """None for `untitled:`, `git:` and whatever else is not a file."""
    try:
        path = uris.to_fs_path(uri)
        # On Windows, resolving also gives each part the letter case that it has on disk.
        return Path(os.path.realpath(path)) if path and Path(path).is_absolute() else None
    except (ValueError, OSError):
        return None


def path_in(root: Path, file: Path) -> str | None:
    """The project's name for a file."""
    if not file.is_relative_to(root):
        return None
    return unicodedata.normalize("NFC", file.relative_to(root).as_posix())


class Spellings:
    """The client must get its own spelling back, or it takes one file for two."""

    def __init__(self) -> None:
        self._uris: dict[Path, str] = {}

    def learn(self, uri: str) -> Path | None:
        if file := file_of(uri):
            self._uris[file] = uri.rstrip("/")
        return file

    def uri(self, file: Path) -> str:
        if not os.path.lexists(file) and os.path.lexists(
            decomposed := unicodedata.normalize("NFD", str(file))
        ):
            file = Path(decomposed)
        own = file.as_uri()
        for known in (file, *file.parents):
            if known in self._uris:
                return self._uris[known] + own[len(known.as_uri().rstrip("/")) :]
        return own
