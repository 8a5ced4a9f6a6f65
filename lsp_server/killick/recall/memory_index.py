"""The memories that can be recalled, the project's and the user's own, behind one index."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.recall import semantic
from killick.recall.conflict_keys import conflict_keys_of
from killick.recall.database import IndexDatabase, IndexLostError
from killick.recall.keys import NAME, heir_key, tag_key
from killick.recall.ranking import rank
from killick.userdata.build import cache_file

Rows = list[tuple[int, float]]
"""Of the index, each with a score, best first."""


class Scores(Rows):
    """An answer of the index, with what it takes to tell that it is out of date and to renew it."""

    def __init__(self, rows: Rows, question: Callable[[], Rows], basis: object) -> None:
        super().__init__(rows)
        self.question, self.basis = question, basis


class MemoryIndex:
    def __init__(self, stores: Sequence[Store], is_resident: bool, is_hurried: bool) -> None:
        """The project's store comes first."""
        self._stores, self._is_resident = stores, is_resident
        name = "index" if len(stores) > 1 else "shared-index"
        self._index = IndexDatabase(cache_file(stores[0].root, name), stores, is_hurried)

    def search(self, query: str, tag: str | None) -> Scores:
        return self._ask(partial(self._search, query, tag))

    def with_keys(self, keys: Iterable[str]) -> Scores:
        keys = list(keys)
        return self._ask(lambda: [(row, 1.0) for row in self.rows(keys)])

    def is_as_asked(self, scores: Scores) -> bool:
        """False if the index was lost since, or a change of several files has begun or ended."""
        return scores.basis == self._index.basis and not self._index.is_overtaken()

    def ask_again(self, scores: Scores) -> Scores:
        self.note_change()
        return self._ask(scores.question)

    def read(self, scores: Rows, with_own: bool = True) -> Iterator[tuple[Memory, float]]:
        """The memories behind the last search, each read only when it is wanted."""
        for row, score in scores:
            listing = self._index.listing(row)
            memory = self._stores[listing.store].read(listing.file) if listing else None
            if not (listing and isinstance(memory, Memory) and memory.is_active):
                continue
            if with_own if listing.store else self._stands(memory):
                yield memory, score

    def find(self, reference: str) -> Memory:
        """One of the project's memories, as of the last search."""
        project = self._stores[0]
        with suppress(IndexLostError):
            file = self._index.file_of(reference)
            memory = project.read(file) if file else None
            # A prefix, or a memory that another supersedes, takes a look at all of them.
            if isinstance(memory, Memory) and not self._index.with_key(heir_key(reference)):
                return memory
        return project.load().find(reference)

    def holding(self, keys: Iterable[str]) -> Iterator[Memory]:
        """The memories with any of these keys, as of the last search."""
        return (memory for memory, _ in self.read([(row, 0) for row in self.rows(keys)]))

    def rows(self, keys: Iterable[str]) -> list[int]:
        return sorted(self._index.with_keys(list(keys)))

    def last_saved(self) -> float:
        """When the project's newest memory was."""
        return self._index.consult(self._index.youngest_age)

    def names(self) -> list[str]:
        """Of subjects and their aliases, folded."""
        return [key.removeprefix(NAME) for key in self._index.keys_from(NAME)]

    def kin(self, memory: Memory) -> Iterator[Memory]:
        _, sought = conflict_keys_of(memory, self._stores[0])
        rows = sorted(self._index.with_keys(sought, except_file=memory.file))
        return (other for other, _ in self.read([(row, 0) for row in rows]))

    def note_change(self) -> None:
        self._index.is_current = False

    def close(self) -> None:
        self._index.close()

    def unreadable(self) -> int:
        return self._index.unreadable()

    def _ask(self, question: Callable[[], Rows]) -> Scores:
        return Scores(self._index.consult(question), question, self._index.basis)

    def _stands(self, memory: Memory) -> bool:
        """Whether it is no copy of another file, and has no heir."""
        if self._index.file_of(memory.id) != memory.file:
            return False
        return not self._index.with_key(heir_key(memory.id)) or self.find(memory.id).is_active

    def _search(self, query: str, tag: str | None) -> Rows:
        index = self._index
        if query.strip():
            ranked = rank(index, query, self._likeness(query))
            scores = sorted(ranked.items(), key=lambda pair: (-pair[1], pair[0]))
        else:
            scores = [(row, 1.0) for row in index.newest()]
        tagged = index.with_key(tag_key(tag)) if tag else None
        return [pair for pair in scores if tagged is None or pair[0] in tagged]

    def _likeness(self, query: str) -> dict[int, float]:
        if not (self._is_resident or os.environ.get("KILLICK_SEMANTIC")):
            return {}
        return semantic.likeness(self._index, query, self._claims, self._is_resident)

    def _claims(self, rows: list[int]) -> list[str]:
        found = (next(self.read([(row, 0)]), None) for row in rows)
        return [pair[0].claim if pair else "" for pair in found]
