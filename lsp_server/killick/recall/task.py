"""The task that a conversation is on: a shortened prompt, and the files changed so far."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path


class Task:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing is kept."""
        self._folder = folder

    def begin(self, prompt: str) -> None:
        self._write("prompt", prompt, "w")

    def next_turn(self, now: float) -> float:
        """Note that a prompt has come, and say when the one before it did."""
        try:
            before = float((self._folder / "turn").read_text("ascii")) if self._folder else 0
        except (OSError, ValueError):
            before = 0
        self._write("turn", str(now), "w")
        return before

    def add_files(self, paths: Collection[str]) -> None:
        self._write("changed", "".join(f"{path}\n" for path in paths), "a")

    def end(self) -> tuple[str, list[str]]:
        """Take the changed files. The prompt stays, since "go on" continues the same task."""
        if self._folder is None:
            return "", []
        # Of two hooks that run at once, only one succeeds in renaming.
        taken = self._folder / f"taken-{secrets.token_hex(4)}"
        try:
            paths = (self._folder / "changed").rename(taken).read_text("utf-8").splitlines()
            taken.unlink()
            return (self._folder / "prompt").read_text("utf-8"), list(dict.fromkeys(paths))
        except (OSError, ValueError):
            return "", []

    def _write(self, name: str, content: str, mode: str) -> None:
        if self._folder and content:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                with (self._folder / name).open(mode, encoding="utf-8", errors="replace") as stream:
                    stream.write(content)
