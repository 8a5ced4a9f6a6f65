"""The project's files on disk, read again only when they change, and never outside the root."""

import os
import stat
import unicodedata
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path

from killick.code import git
from killick.code.source import Source
from killick.code.text import Text
from killick.stamps import Stamp, stamp_of

LARGEST_FILE = 32 * 2**20
_CACHE_BYTES = 64 * 2**20
_NOT_PROJECT_CODE = frozenset(
    (".git", ".hg", ".svn", ".killick", ".aletheia", "node_modules", "__pycache__", "site-packages")
)


class UnreadableError(Exception):
    """A path exists but cannot be read as a file. The message completes "PATH ..."."""


class Disk:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._cache: OrderedDict[str, tuple[Stamp | None, Source]] = OrderedDict()
        self._cached_bytes = 0
        self.is_watched = False
        """Whether somebody calls `forget_listing` when files come and go."""
        self._listing: list[str] | None = None

    def locate(self, path: str) -> Path | None:
        """Where a project path really is, or None when nothing is there."""
        # macOS may hand out a name decomposed that was typed composed.
        for spelling in dict.fromkeys((path, unicodedata.normalize("NFD", path))):
            try:
                real = (self.root / spelling).resolve(strict=True)
            except (OSError, RuntimeError):
                continue
            if not real.is_relative_to(self.root):
                raise UnreadableError("leads out of the project")
            return real
        return None

    def read(self, path: str) -> Source | None:
        if (real := self.locate(path)) is None:
            return None
        try:
            status = real.stat()
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("is a folder" if real.is_dir() else "is not a regular file")
            if status.st_size > LARGEST_FILE:
                raise UnreadableError(f"is larger than {LARGEST_FILE // 2**20} MiB")
            stamp = stamp_of(status)
            known_stamp, source = self._cache.get(path, (None, None))
            if source is None or stamp is None or stamp != known_stamp:
                text = Text.decode(real.read_bytes())
                source = source if source and source.text.data == text.data else Source(path, text)
        except OSError as error:
            raise UnreadableError(f"cannot be read ({error.strerror})") from error
        self._keep(stamp, source)
        return source

    def list_files(self) -> list[str]:
        if self._listing is None or not self.is_watched:
            paths = filter(is_project_code, git.list_files(self.root) or self._walk())
            self._listing = [unicodedata.normalize("NFC", path) for path in paths]
        return self._listing

    def forget_listing(self) -> None:
        self._listing = None

    def _keep(self, stamp: Stamp | None, source: Source) -> None:
        if replaced := self._cache.pop(source.path, None):
            self._cached_bytes -= len(replaced[1].text.data)
        self._cache[source.path] = stamp, source
        self._cached_bytes += len(source.text.data)
        while self._cached_bytes > _CACHE_BYTES:
            _, (_, oldest) = self._cache.popitem(last=False)
            self._cached_bytes -= len(oldest.text.data)

    def _walk(self) -> Iterator[str]:
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name not in _NOT_PROJECT_CODE]
            if "pyvenv.cfg" in names and folder != str(self.root):
                folders.clear()
                continue
            prefix = Path(folder).relative_to(self.root)
            yield from ((prefix / name).as_posix() for name in names)


def is_project_code(path: str) -> bool:
    return _NOT_PROJECT_CODE.isdisjoint(path.split("/"))
