"""A project's earlier text: from git, or from the user's cache if it was never committed."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from killick.code import git
from killick.code.names import name_of, path_of
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.reach.fingerprints import code_digest
from killick.evidence.verdicts import SHAPE, Change
from killick.memory.record import Memory
from killick.userdata.folders import cache_folder

SEALED_TEXTS = "sealed"
_MOST_COMMITS = 20
_KEPT_SECONDS = 365 * 86_400


class History:
    """The project's past, for as long as HEAD stays where it is."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.head = git.head(root)
        self._commits: dict[str, list[str]] = {}

    def commits(self, path: str) -> list[str]:
        """The last few that changed a file, newest first."""
        if path not in self._commits:
            self._commits[path] = git.commits(self._root, path, _MOST_COMMITS) if self.head else []
        return self._commits[path]

    def committed(self, path: str) -> Source | None:
        return _version(self._root, self.head, path) if self.head else None

    def is_committed(self, view: View, change: Change) -> bool:
        """Whether HEAD has the code as it stands now."""
        then, now = self.committed(change.path), view.source(change.path)
        if then and now and then.text.data == now.text.data:
            return True
        return (code_in(then, change.sort, change.now or change.was) if then else "") == change.code

    def as_sealed(self, view: View, change: Change, sealed_at: datetime | None) -> Source | None:
        """A version of the file in which the changed code is as it was sealed."""
        path = path_of(change.was) or change.path
        if change.sealed_blob and (found := self._blob(path, change.sealed_blob)):
            return found
        # The rest of the file may have changed again before it was committed.
        versions = self._versions(view, path, sealed_at) if change.sealed_code else ()
        fitting = (s for s in versions if code_in(s, change.sort, change.was) == change.sealed_code)
        return next(fitting, None)

    def _blob(self, path: str, blob_id: str) -> Source | None:
        raw = git.blob(self._root, blob_id)
        if raw is None:
            with suppress(OSError):
                raw = (cache_folder(self._root) / SEALED_TEXTS / blob_id).read_bytes()
        return None if raw is None else _source(path, raw)

    def _versions(self, view: View, path: str, sealed_at: datetime | None) -> Iterator[Source]:
        yield from filter(None, [View(view.disk).source(path)])
        if self.head is None:
            return
        next_ones = git.first_commits_since(self._root, path, sealed_at, 5) if sealed_at else []
        for commit in dict.fromkeys([*next_ones, *self.commits(path)]):
            yield from filter(None, [_version(self._root, commit, path)])


def keep_sealed_texts(view: View, memories: Iterable[Memory]) -> None:
    """Caches the sealed versions of files that git lacks, since a seal holds no text itself."""
    anchors = (anchor for each in memories if each.seal for anchor in each.seal.anchors)
    sealed = {pair for anchor in anchors for pair in anchor.blobs}
    sources = ((blob_id, view.source(path)) for path, blob_id in sealed)
    current = {blob_id: s for blob_id, s in sources if s and s.is_parsable and s.blob_id == blob_id}
    folder = cache_folder(view.root) / SEALED_TEXTS
    with suppress(OSError):
        for blob_id in git.missing_blobs(view.root, list(current)) if current else ():
            source = current[blob_id]
            if (text := privacy.quotable(view, source, str(source.text))) is not None:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                # Not atomic: a file that is cut short does not match its seal, and is not used.
                (folder / blob_id).write_bytes(text.encode())
        for file in folder.iterdir() if current else ():
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()


def code_in(source: Source, sort: str, address: str) -> str:
    """The digest that a change would have as its `code`, in this version of its file."""
    name = name_of(address)
    if sort == SHAPE:
        return symbol.shape if (symbol := source.symbols.get(name)) else ""
    return code_digest(source, sort, name) if name else source.digest


@lru_cache(maxsize=64)
def _version(root: Path, commit: str, path: str) -> Source | None:
    raw = git.show(root, commit, path)
    return None if raw is None else _source(path, raw)


@lru_cache(maxsize=32)
def _source(path: str, raw: bytes) -> Source:
    return Source(path, Text.decode(raw))
