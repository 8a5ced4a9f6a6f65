"""What an answer rested on, and whether some changes touch that. Every cache asks here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

Question = tuple[Any, ...]
"""A `shared` function and its arguments."""
Search = tuple[str, bytes]
"""A family of languages, and text that was looked for in all its files. Empty for any content."""


class Grounds(NamedTuple):
    """A footprint that is complete, in a fraction of the memory."""

    paths: tuple[str, ...]
    searches: tuple[Search, ...]
    has_listed: bool
    questions: tuple[Question, ...] = ()


@dataclass
class Footprint:
    paths: set[str] = field(default_factory=set)
    searches: set[Search] = field(default_factory=set)
    has_listed: bool = False
    """Whether it matters which files there are."""
    questions: set[Question] = field(default_factory=set)
    """The `shared` answers that it built on. Each has grounds of its own."""

    def add(self, grounds: Grounds) -> None:
        self.paths.update(grounds.paths)
        self.searches.update(grounds.searches)
        self.has_listed |= grounds.has_listed
        self.questions.update(grounds.questions)

    def grounds(self) -> Grounds:
        return Grounds(
            tuple(self.paths), tuple(self.searches), self.has_listed, tuple(self.questions)
        )


class Changes:
    def __init__(
        self, paths: Collection[str], has_other_files: bool, read: Callable[[], list[bytes]]
    ) -> None:
        """`read` gives what the changed files hold now."""
        self._paths, self._has_other_files, self._read = set(paths), has_other_files, read
        self._is_present: dict[bytes, bool] = {}

    def touch(self, grounds: Grounds) -> bool:
        """A search has the files in which it found something among its paths."""
        if not self._paths.isdisjoint(grounds.paths):
            return True
        if self._has_other_files and grounds.has_listed:
            return True
        return bool(self._paths) and any(self._holds(needle) for _, needle in grounds.searches)

    def _holds(self, needle: bytes) -> bool:
        if needle not in self._is_present:
            self._is_present[needle] = any(needle in each for each in self._texts)
        return self._is_present[needle]

    @cached_property
    def _texts(self) -> list[bytes]:
        return self._read()
