"""What one conversation has been told, and the task that it is on.

Losing this only makes killick repeat itself. Each thing told is an empty file, so that of two hooks
that run at once exactly one gets to tell it.
"""

import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from killick.base.digests import digest
from killick.userdata.folders import cache_folder
from killick.userdata.json_log import JsonLines

UNNAMED = "unnamed"
_REPEAT_SECONDS = 3
_UNNAMED_SECONDS = 4 * 3600
_LIFETIME_SECONDS = 14 * 86_400


class Session:
    def __init__(
        self, root: Path, name: str | None, is_rehearsal: bool = False, heeds_mutes: bool = True
    ) -> None:
        self.folder = cache_folder(root) / "sessions" / _digest(name) if name else None
        self.is_rehearsal, self._heeds_mutes = is_rehearsal, heeds_mutes
        self._muted = (self.folder or cache_folder(root) / "sessions" / UNNAMED) / "muted"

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


_LARGEST_WORK_LOG = 2**17
_MOST_FILES_AT_HAND = 30


@dataclass(frozen=True)
class Edit:
    time: float
    path: str
    prompt: str


class Task:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing is kept."""
        self._folder = folder
        self._work = JsonLines(folder / "work.jsonl", _LARGEST_WORK_LOG) if folder else None

    def begin(self, prompt: str) -> None:
        self._write("prompt", prompt, "w")

    def next_turn(self, now: float) -> float:
        """Note that a prompt has come, and say when the one before it did."""
        before = self._number("turn")
        self._write("turn", str(now), "w")
        return before

    def count_drift(self, is_adrift: bool) -> float:
        """How many prompts in a row have been about something else."""
        count = self._number("drift") + 1 if is_adrift else 0
        self._write("drift", str(count), "w")
        return count

    def add_work(self, paths: Collection[str], now: float) -> None:
        """Unlike the changed files, this outlasts the turn."""
        if self._work:
            for path in paths:
                self._work.append(asdict(Edit(now, path, self._read("prompt"))))

    def work(self) -> list[Edit]:
        return self._work.read(Edit) if self._work else []

    def visit(self, paths: Collection[str]) -> None:
        latest = list(dict.fromkeys([*paths, *self.files_at_hand()]))[:_MOST_FILES_AT_HAND]
        self._write("visited", "\n".join(latest), "w")

    def files_at_hand(self) -> list[str]:
        """Those that it has last read or changed."""
        return self._read("visited").splitlines()

    def add_files(self, paths: Collection[str]) -> None:
        self._write("changed", "".join(f"{path}\n" for path in paths), "a")

    def end(self) -> tuple[str, list[str]]:
        """Take the changed files. The prompt stays, since "go on" continues the same task."""
        if self._folder is None:
            return "", []
        # Of two hooks that run at once, only one succeeds in renaming.
        taken = self._folder / f"taken-{os.urandom(4).hex()}"
        try:
            paths = (self._folder / "changed").rename(taken).read_text("utf-8").splitlines()
            taken.unlink()
            return (self._folder / "prompt").read_text("utf-8"), list(dict.fromkeys(paths))
        except (OSError, ValueError):
            return "", []

    def _number(self, name: str) -> float:
        try:
            return float(self._read(name))
        except ValueError:
            return 0

    def _read(self, name: str) -> str:
        with suppress(OSError, ValueError):
            return (self._folder / name).read_text("utf-8") if self._folder else ""
        return ""

    def _write(self, name: str, content: str, mode: str) -> None:
        if self._folder and content:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                with (self._folder / name).open(mode, encoding="utf-8", errors="replace") as stream:
                    stream.write(content)
