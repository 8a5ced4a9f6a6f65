"""What one conversation has been told. Losing this only makes killick repeat itself.

Each fact is an empty file, so that of two hooks running at once exactly one gets to tell it.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from killick.base.digests import digest
from killick.evidence.verdicts import Verdict
from killick.render import text
from killick.userdata.folders import cache_folder

_REPEAT_SECONDS = 3
_UNNAMED_SECONDS = 4 * 3600
_LIFETIME_SECONDS = 14 * 86_400


class Session:
    def __init__(
        self, root: Path, name: str | None, is_rehearsal: bool = False, heeds_mutes: bool = True
    ) -> None:
        self._root, self._name = root, name
        self.folder = cache_folder(root) / "sessions" / _digest(name) if name else None
        self.is_rehearsal, self._heeds_mutes = is_rehearsal, heeds_mutes
        self._muted = (self.folder or cache_folder(root) / "sessions" / "unnamed") / "muted"

    def rehearsal(self) -> "Session":
        """The same conversation, for an answer that may not be given."""
        return Session(self._root, self._name, is_rehearsal=True, heeds_mutes=self._heeds_mutes)

    def knows(self, news: str) -> bool:
        return self.folder is not None and os.access(f"{self.folder}/told/{_digest(news)}", os.F_OK)

    def tell(self, news: str) -> bool:
        """Note that the conversation gets some news. False if it has had it."""
        if self.folder is None or self.is_rehearsal:
            return not self.knows(news)
        return _is_first(self.folder / "told" / _digest(news))

    def tell_for_good(self, news: str) -> bool:
        """The same, for what is not to be said again even after a compaction."""
        if self.folder is None or self.is_rehearsal:
            return False
        return _is_first(self.folder / "advised" / _digest(news))

    def is_repeat(self, event: str) -> bool:
        """Whether the very same event came a moment ago, as when a host runs a hook twice."""
        if self.folder is None or self.is_rehearsal:
            return False
        with suppress(OSError):
            (marker := self.folder / "events" / _digest(event)).parent.mkdir(
                parents=True, exist_ok=True
            )
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                if time.time() - marker.stat().st_mtime < _REPEAT_SECONDS:
                    return True
                marker.touch()
        return False

    def mute(self, memory_id: str) -> None:
        """Unlike what was told, this outlasts a compaction."""
        self._muted.mkdir(parents=True, exist_ok=True)
        (self._muted / _digest(memory_id)).touch()

    def has_muted(self, memory_id: str) -> bool:
        """A conversation without a name has no known end, so its mutes wear off."""
        try:
            age = time.time() - os.stat(f"{self._muted}/{_digest(memory_id)}").st_mtime  # noqa: PTH116
        except OSError:
            return False
        return self._heeds_mutes and (self.folder is not None or age < _UNNAMED_SECONDS)

    def forget(self) -> None:
        """Start afresh, and sweep away conversations that ended long ago."""
        if self.folder is None or self.is_rehearsal:
            return
        shutil.rmtree(self.folder / "told", ignore_errors=True)
        with suppress(OSError):
            for other in self.folder.parent.iterdir():
                if other.stat().st_mtime < time.time() - _LIFETIME_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)


def news_of(verdict: Verdict) -> str:
    """A memory is news again when its words or its state change."""
    return f"{verdict.id} {text.flags(verdict)} {verdict.claim} {verdict.tensions}"


def _is_first(marker: Path) -> bool:
    try:
        with suppress(FileExistsError):
            marker.parent.mkdir(parents=True)
        marker.touch(exist_ok=False)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def _digest(content: str) -> str:
    return digest(content, 16)
