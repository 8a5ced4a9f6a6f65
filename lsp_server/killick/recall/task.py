"""The task that a conversation is on: a shortened prompt, and the files changed so far."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from killick.userdata.json_log import JsonLines

_LARGEST_WORK_LOG = 2**17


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
