"""What a project's `.gitignore` files say, where there is no repository to ask."""

from collections.abc import Callable
from functools import cache

from pathspec import GitIgnoreSpec

from killick.base import globs
from killick.code.text import Text


class IgnoreFiles:
    def __init__(self, read: Callable[[str], Text | None]) -> None:
        self._read, self._rules_in = read, cache(self._load)

    def cover(self, path: str) -> bool:
        """A folder's path ends in `/`. The nearest file with a rule for it decides."""
        folders = [path[: end + 1] for end, sign in enumerate(path.rstrip("/")) if sign == "/"]
        for folder in reversed(["", *folders]):
            if rules := self._rules_in(folder):
                is_ignored = rules.check_file(path.removeprefix(folder)).include
                if is_ignored is not None:
                    return is_ignored
        return False

    def _load(self, folder: str) -> GitIgnoreSpec | None:
        if (text := self._read(f"{folder}.gitignore")) is None:
            return None
        return globs.from_lines(filter(_is_well_formed, str(text).splitlines()))


def _is_well_formed(line: str) -> bool:
    """Git passes over a line that is not."""
    try:
        globs.from_lines([line])
    except Exception:  # pathspec, `re` and RE2 each have errors of their own.
        return False
    return True
