"""The project's files on disk, read again only when they change.

Outside the root, it reads only what git lists in the same work tree.
"""

import os
import posixpath
import stat
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path

from killick.base.lru import LruCache
from killick.base.paths import is_inside, is_outside, real_path
from killick.base.roots import STORE_NAMES
from killick.base.stamps import Stamp, stamp_of
from killick.base.worktrees import WorkTree
from killick.code import git
from killick.code.git.ignore_files import IgnoreFiles
from killick.code.languages import family_of
from killick.code.names import grouped
from killick.code.source import Source
from killick.code.surroundings import Surroundings, way_to
from killick.code.text import Text

LARGEST_FILE = 32 * 2**20
_CACHE_BYTES = 64 * 2**20
_NOT_PROJECT_CODE = frozenset(
    (".git", ".hg", ".svn", *STORE_NAMES, "node_modules", "__pycache__", "site-packages")
)


class UnreadableError(Exception):
    """A path exists but cannot be read as a file. The message completes "PATH ..."."""


class Disk:
    def __init__(self, root: Path, looks_around: bool = False) -> None:
        self.root, self._looks_around = root, looks_around
        self._cache: LruCache[str, tuple[Stamp | None, Source]] = LruCache(_CACHE_BYTES)
        self.is_watched = False
        """Whether somebody calls `forget_listing` when files come and go."""
        self._listing: list[str] | None = None
        self._around: Surroundings | None = None

    @property
    def live(self) -> "Disk":
        """The files as they are, if this stands for an earlier state of them."""
        return self

    @property
    def around(self) -> Surroundings:
        """As they have been since `forget_listing`."""
        if self._around is None:
            self._around = _surroundings(self.root) if self._looks_around else Surroundings()
        return self._around

    def locate(self, path: str) -> Path | None:
        """Where a project path really is, or None when nothing is there."""
        return Path(real) if (real := self._real(path)) else None

    def read(self, path: str) -> Source | None:
        if (real := self._real(path)) is None:
            return None
        try:
            status = os.stat(real)  # noqa: PTH116
            if not stat.S_ISREG(status.st_mode):
                is_folder = stat.S_ISDIR(status.st_mode)
                raise UnreadableError("is a folder" if is_folder else "is not a regular file")
            if status.st_size > LARGEST_FILE:
                raise UnreadableError(f"is larger than {LARGEST_FILE // 2**20} MiB")
            stamp = stamp_of(status)
            known_stamp, source = self._cache.get(path) or (None, None)
            if source is None or stamp is None or stamp != known_stamp:
                text = Text.decode(Path(real).read_bytes())
                source = source if source and source.text.data == text.data else Source(path, text)
                self._cache.put(path, (stamp, source), len(source.text.data))
        except OSError as error:
            raise UnreadableError(f"cannot be read ({error.strerror})") from error
        return source

    def skimmer(self) -> Callable[[str], Text | None]:
        """For one pass over many files: it keeps none, and follows each folder's links once."""
        real_folder = cache(self._resolved)

        def glance(path: str) -> Text | None:
            folder, _, name = path.rpartition("/")
            with suppress(OSError, ValueError, UnreadableError):
                if self._may_read(path) and (real := real_folder(folder)):
                    status = os.lstat(file := f"{real}{os.sep}{name}")
                    if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE:
                        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
                            return Text.decode(stream.readall())
            return self._text(path)

        return glance

    def list_files(self) -> list[str]:
        if self._listing is None or not self.is_watched:
            paths = filter(is_project_code, git.list_files(self.root) or self._walk())
            self._listing = [unicodedata.normalize("NFC", path) for path in paths]
        return self._listing

    def forget_listing(self) -> None:
        self._listing = self._around = None

    def is_private(self, path: str) -> bool:
        """Whether git ignores it, or will once the project is a repository."""
        is_ruled_by_git = WorkTree.around(self.root) is not None
        return git.is_private(self.root, path) or (
            not is_ruled_by_git and IgnoreFiles(self._text).cover(path)
        )

    def _text(self, path: str) -> Text | None:
        try:
            return source.text if (source := self.read(path)) else None
        except UnreadableError:
            return None

    def _may_read(self, path: str) -> bool:
        return not is_outside(path) or path in self.around.files

    def _real(self, path: str) -> str | None:
        return self._resolved(path) if self._may_read(path) else None

    def _resolved(self, path: str) -> str | None:
        """In plain strings: a search asks about every file, and `Path` would triple its time."""
        # macOS may hand out a name decomposed that was typed composed.
        for spelling in dict.fromkeys((path, unicodedata.normalize("NFD", path))):
            try:
                real = real_path(self.root, spelling, strict=True)
            except OSError:
                continue
            # Around the root, git lists a link but does not vouch for what it leads to.
            if is_outside(path) and Path(real) != Path(os.path.normpath(self.root / spelling)):
                raise UnreadableError("is behind a link outside the project")
            if not (is_outside(path) or is_inside(self.root, real)):
                raise UnreadableError("leads out of the project")
            return real
        return None

    def _walk(self) -> Iterator[str]:
        ignored = IgnoreFiles(self._text)
        for folder, folders, names in os.walk(self.root):
            prefix = "".join(f"{part}/" for part in Path(folder).relative_to(self.root).parts)
            ours = (name for name in folders if name not in _NOT_PROJECT_CODE)
            folders[:] = [name for name in ours if not ignored.cover(f"{prefix}{name}/")]
            if "pyvenv.cfg" in names and folder != str(self.root):
                folders.clear()
                continue
            yield from filterfalse(ignored.cover, (prefix + name for name in names))


def is_project_code(path: str) -> bool:
    return _NOT_PROJECT_CODE.isdisjoint(path.split("/"))


def _surroundings(root: Path) -> Surroundings:
    around = Surroundings(way_to(root))
    listed = git.list_files(around.top_from(root)) if around.way else ()
    named = (around.from_top(unicodedata.normalize("NFC", each)) for each in listed)
    paths = list(filter(is_project_code, named))
    # A project that its repository ignores is no part of it.
    return Surroundings() if all(map(is_outside, paths)) else around.with_files(paths)


class Listing:
    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = sorted(set(paths))

    @cached_property
    def inside(self) -> "Listing":
        return Listing(filterfalse(is_outside, self.paths)) if self.below("..") else self

    @cached_property
    def by_family(self) -> dict[str, list[str]]:
        return grouped(self.paths, family_of)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """Every folder, with the files directly inside it."""
        groups: dict[str, list[str]] = {}
        for path in self.paths:
            folder = path.rpartition("/")[0]
            groups.setdefault(folder, []).append(path)
            while folder and (folder := folder.rpartition("/")[0]) not in groups:
                groups[folder] = []
        return groups

    def has(self, path: str) -> bool:
        index = bisect_left(self.paths, path)
        return self.paths[index : index + 1] == [path]

    def below(self, folder: str) -> list[str]:
        """The files in a folder, at any depth. `0` is the character after `/`."""
        first, end = (bisect_left(self.paths, folder + each) for each in "/0")
        return self.paths[first:end]

    def files_ending(self, tail: str) -> list[str]:
        """Those whose path ends in these whole parts."""
        return _ending(self._files_by_name, tail)

    def folders_ending(self, tail: str) -> list[str]:
        return _ending(self._folders_by_name, tail)

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        return grouped(self.paths, posixpath.basename)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        return grouped(self.by_folder, posixpath.basename)


def _ending(by_name: dict[str, list[str]], tail: str) -> list[str]:
    named = by_name.get(posixpath.basename(tail), ())
    return [path for path in named if f"/{path}".endswith(f"/{tail}")]
