"""What git remembers. All of it follows from one commit, so it can be kept until HEAD moves."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from killick.code import git
from killick.code.source import Source
from killick.code.text import Text
from killick.lint.context.paths import PathIndex
from killick.lint.files import VENDORED, is_instruction_file

_MOST_COMMITS = 6
_SPELLED_AS_CODE = re.compile(r"(`[^`]*`|(?<![\w./-])[\w./-]*\w[./_]\w[\w./-]*)")


class Writing(NamedTuple):
    """When a reference was written. Each is None until it is committed."""

    line: str | None
    """The commit that gave its line the present words."""
    first: str | None
    """The commit in which any instruction file first had it."""
    original: str = ""
    """Its line as it was first written, before any other reference in it was mended."""


class Past:
    def __init__(self, root: Path) -> None:
        self.root, self.head = root, git.head(root)
        self._has_missed_log = False
        self.has_path: Callable[[str, str], bool] = cache(partial(git.has_path, root))
        self.renames = cache(partial(git.renames, root))
        self.files_with_word = cache(self._files_with_word)
        self.source = cache(self._source)
        self.commits_changing = cache(self._commits_changing)
        self._added_lines = cache(lambda paths: list(git.added_lines(root, paths)))

    def refreshed(self) -> "Past":
        return self if git.head(self.root) == self.head else Past(self.root)

    @property
    def gap(self) -> str | None:
        """Why history may not show what once existed."""
        if self.head is None:
            return "there is no git history"
        if self._is_shallow:
            return "this clone is shallow"
        return "git did not list its history" if self._has_missed_log else None

    @cached_property
    def removals(self) -> dict[str, str]:
        """The commit that last removed or renamed each file, newest first."""
        found = git.removals(self.root) if self.head else {}
        self._has_missed_log = found is None
        return found or {}

    @cached_property
    def removed(self) -> PathIndex:
        return PathIndex(self.removals)

    def writing(self, files: tuple[str, ...], line: str, text: str) -> Writing:
        """When a `line` of one of `files` came to be, and when they first named `text`."""
        # Words often move from one tool's file to another's.
        earlier = tuple(filter(is_instruction_file, self.removals))
        added = [(c, each) for c, each in self._added_lines(files + earlier) if text in each]
        same = [(commit, each) for commit, each in added if _says_the_same(each, line, text)]
        commit, original = same[-1] if same else (None, "")
        return Writing(commit, added[-1][0] if added else None, original)

    def is_ignored(self, paths: list[str]) -> bool:
        return self.head is not None and git.is_ignored(self.root, paths)

    def later_paths(self, path: str) -> Iterator[tuple[str, str, int]]:
        """Each rename of a file in turn: the commit, the new path and their likeness."""
        seen = set()
        while path in self.removals and path not in seen:
            seen.add(path)
            commit = self.removals[path]
            if not (renamed := self.renames(commit).get(path)):
                return
            path, likeness = renamed
            yield commit, path, likeness

    @cached_property
    def _is_shallow(self) -> bool:
        return git.is_shallow(self.root)

    def _source(self, commit: str, path: str) -> Source | None:
        raw = git.show(self.root, commit, path)
        return None if raw is None else Source(path, Text.decode(raw))

    def _files_with_word(self, commit: str, word: str) -> list[str]:
        return git.files_with_word(self.root, commit, word, outside=VENDORED)

    def _commits_changing(self, word: str, paths: tuple[str, ...]) -> list[str]:
        return git.commits_changing(self.root, word, paths, _MOST_COMMITS)


def _says_the_same(earlier: str, line: str, text: str) -> bool:
    """Whether two lines have the same words around `text`, whatever other code they name."""
    was, now = (_SPELLED_AS_CODE.split(each.strip()) for each in (earlier, line))
    if was[::2] != now[::2]:
        return False
    return all(old == new for old, new in zip(was, now, strict=True) if text in new)
