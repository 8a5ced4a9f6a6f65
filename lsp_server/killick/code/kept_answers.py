"""Answers that are kept from one command to the next, with when each file last changed.

Checking one memory's reach afresh can take seconds in a large project. Telling that none of its
files has changed takes a `stat` of each file, some milliseconds in all.
"""

import time
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from killick.base.stamps import NO_FILE, Stamp, stamp_at
from killick.code.footprint import Grounds
from killick.userdata.cache import Cache

_ANSWERS, _FILES = "answer", "files"
_LISTING, _UNLISTED = "", (0,)


class Kept(NamedTuple):
    value: Any
    grounds: Grounds
    since: int
    others: dict[str, Stamp | None]
    """The stamps of the files that it read and that git does not list."""


class KeptAnswers:
    def __init__(self, cache: Cache, root: Path, functions: Collection[object]) -> None:
        """For one view. `functions` are the `shared` ones whose answers are worth keeping."""
        self._cache, self._root, self.functions = cache, root, functions
        self._now = self._moment = time.time_ns()
        self._files: dict[str, tuple[Stamp | None, int]] = {}
        """The stamp of each file, and the moment at which it was first seen."""

    def get(self, key: str, inputs: str, listing: Sequence[str]) -> Kept | None:
        self._files = self._files or self._survey(listing)
        found: Kept | None = self._cache.get(_ANSWERS, key, inputs)
        others = found.others.items() if found else ()
        return found if all(stamp and stamp == self._stamp(p) for p, stamp in others) else None

    def put(self, key: str, inputs: str, value: object, grounds: Grounds) -> None:
        others = {path: self._stamp(path) for path in grounds.paths if not self.knows(path)}
        self._cache.put(_ANSWERS, key, inputs, Kept(value, grounds, self._moment, others))

    def knows(self, path: str) -> bool:
        return path in self._files and self._files[path][0] != _UNLISTED

    def lacks(self, path: str) -> bool:
        return (self._files[path][0] if self.knows(path) else self._stamp(path)) == NO_FILE

    def changed_since(self, moment: int) -> tuple[set[str], bool]:
        """The files, and whether any came or went."""
        changed = {path for path, (_, seen) in self._files.items() if seen > moment}
        return changed - {_LISTING}, _LISTING in changed

    def _survey(self, listing: Sequence[str]) -> dict[str, tuple[Stamp | None, int]]:
        known = self._cache.get(_FILES, "", "") or {}
        # The clock may have been put back.
        self._moment = max([self._now, *(seen + 1 for _, seen in known.values())])
        stamps = dict.fromkeys(known, _UNLISTED) | {path: self._stamp(path) for path in listing}
        stamps[_LISTING] = (zlib.crc32("\0".join(listing).encode(errors="replace")),)
        news = {
            path: (stamp, self._moment)
            for path, stamp in stamps.items()
            if stamp is None or path not in known or stamp != known[path][0]
        }
        if news:
            self._cache.put(_FILES, "", "", known | news)
        # Whatever is worked out now saw the files as they have been since the last change.
        self._moment = max(seen for _, seen in (known | news).values())
        return {**known, **news}

    def _stamp(self, path: str) -> Stamp | None:
        return stamp_at(f"{self._root}/{path}", self._now)
