"""What each memory's check rested on, and so which memories a change can touch."""

from collections import defaultdict
from collections.abc import Iterator

from killick.code.footprint import Footprint, Question
from killick.code.view import View


class Footprints:
    def __init__(self) -> None:
        self._paths: dict[str, tuple[str, ...]] = {}
        self._by_path: dict[str, set[str]] = defaultdict(set)
        self._by_needle: dict[bytes, set[str]] = defaultdict(set)
        self.searches: dict[str, set[bytes]] = {}
        """What each memory looked for in every file. Few have to."""
        self._questions: dict[str, tuple[Question, ...]] = {}
        self.listers: set[str] = set()
        """The memories to which it matters which files there are."""

    def expect(self, key: str, path: str) -> None:
        """File a memory under a path that it names, until its first check."""
        self._paths[key] = tuple({*self._paths.get(key, ()), path})
        self._by_path[path].add(key)

    def record(self, key: str, footprint: Footprint) -> None:
        self.drop(key)
        self._paths[key] = tuple(footprint.paths)
        for path in footprint.paths:
            self._by_path[path].add(key)
        for _, needle in footprint.searches:
            self._by_needle[needle].add(key)
            self.searches.setdefault(key, set()).add(needle)
        self._questions[key] = tuple(footprint.questions)
        if footprint.has_listed:
            self.listers.add(key)

    def drop(self, key: str) -> None:
        for path in self._paths.pop(key, ()):
            self._by_path[path].discard(key)
        for needle in self.searches.pop(key, ()):
            self._by_needle[needle].discard(key)
            if not self._by_needle[needle]:
                del self._by_needle[needle]
        self.listers.discard(key)
        self._questions.pop(key, None)

    def askers_of(self, questions: set[Question]) -> Iterator[str]:
        if questions:
            yield from (
                key for key, asked in self._questions.items() if not questions.isdisjoint(asked)
            )

    def readers_of(self, path: str) -> set[str]:
        return self._by_path.get(path, set())

    def seekers_in(self, path: str, view: View) -> Iterator[str]:
        """The memories that looked for something that a file has now."""
        if self._by_needle and (source := view.source(path)):
            for needle, keys in self._by_needle.items():
                yield from keys if needle in source.text.data else ()
