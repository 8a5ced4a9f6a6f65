"""Files by their real paths, and back to the URIs that the client knows them by."""

import os
import unicodedata
from functools import lru_cache
from pathlib import Path

from killick.base.file_uris import file_of

_MOST_KEPT = 256


@lru_cache(_MOST_KEPT)
def file_in(root: Path, path: str) -> Path:
    """The same object each time, since a new `Path` is slow to hash and to print."""
    return Path(os.path.normpath(root / path))


def path_in(root: Path, file: Path) -> str | None:
    """The project's name for a file."""
    return _path_in(root, file, str(file))


@lru_cache(_MOST_KEPT)
def _path_in(root: Path, file: Path, _spelling: str) -> str | None:
    """Kept by its spelling too, since on Windows `a.py` equals `A.py`."""
    if not file.is_relative_to(root):
        return None
    return unicodedata.normalize("NFC", file.relative_to(root).as_posix())


class Spellings:
    """The client must get its own spelling back, or it takes one file for two."""

    def __init__(self) -> None:
        self._uris: dict[Path, str] = {}
        self._spelled = lru_cache(_MOST_KEPT)(self._spell)

    def learn(self, uri: str) -> Path | None:
        if (file := file_of(uri)) and self._uris.get(file) != uri.rstrip("/"):
            self._uris[file] = uri.rstrip("/")
            self._spelled = lru_cache(_MOST_KEPT)(self._spell)
        return file

    def uri(self, file: Path) -> str:
        decomposed = unicodedata.normalize("NFD", str(file))
        if decomposed != str(file) and not os.path.lexists(file) and os.path.lexists(decomposed):
            file = Path(decomposed)
        return self._spelled(str(file))

    def _spell(self, name: str) -> str:
        own = (file := Path(name)).as_uri()
        for known in (file, *file.parents):
            if known in self._uris:
                return self._uris[known] + own[len(known.as_uri().rstrip("/")) :]
        return own
