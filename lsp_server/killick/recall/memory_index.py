"""Finding memories without reading them all: the project's and the user's own, by word or key."""

import os
from collections.abc import Iterable, Iterator, Sequence

from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.recall import semantic
from killick.recall.database import IndexDatabase, Listing
from killick.recall.keys import NAME, REACH, SCOPE, heir_key, tag_key
from killick.recall.ranking import rank
from killick.userdata.build import cache_file

Scores = dict[Listing, float]
"""Best first."""


class MemoryIndex:
    def __init__(self, stores: Sequence[Store]) -> None:
        """The project's store comes first."""
        self._project = stores[0]
        name = "index" if len(stores) > 1 else "shared-index"
        self.database = IndexDatabase(cache_file(self._project.root, name), stores)

    def search(self, query: str, tag: str | None = None, is_resident: bool = False) -> Scores:
        """Only a resident process has the time to load the semantic model."""
        return self.database.consult(lambda: self._search(query, tag, is_resident))

    def with_keys(self, keys: Iterable[str]) -> Scores:
        database, keys = self.database, list(keys)
        found = (
            database.consult(lambda: database.listings(database.with_keys(keys))) if keys else {}
        )
        return {found[row]: 1.0 for row in sorted(found)}

    def read(self, scores: Scores, with_own: bool = True) -> Iterator[tuple[Memory, float]]:
        """The active memories behind some scores, each read only when it is wanted."""
        for (store, file), score in scores.items():
            memory = store.read(file)
            if not (isinstance(memory, Memory) and memory.is_active):
                continue
            if self._stands(memory) if store is self._project else with_own:
                yield memory, score

    def holding(self, keys: Iterable[str], with_own: bool = True) -> Iterator[Memory]:
        return (memory for memory, _ in self.read(self.with_keys(keys), with_own))

    def get(self, memory_id: str) -> Memory | None:
        """One of the project's, by its whole id. None too if another may have superseded it."""
        file, has_heir = self._standing_of(memory_id)
        memory = self._project.read(file) if file and not has_heir else None
        return memory if isinstance(memory, Memory) and memory.id == memory_id else None

    def last_saved(self) -> float:
        """When the project's newest memory was."""
        return self.database.consult(self.database.youngest_age)

    def names(self) -> list[str]:
        """Of subjects and their aliases, folded."""
        return self._keyed(NAME)

    def reached_files(self) -> set[str]:
        """All in which an edit could change a verdict."""
        return set(self._keyed(REACH))

    def scopes(self) -> list[str]:
        return self._keyed(SCOPE)

    def unreadable(self) -> int:
        return self.database.consult(self.database.unreadable)

    def _keyed(self, opening: str) -> list[str]:
        keys = self.database.consult(lambda: self.database.keys_from(opening))
        return [key.removeprefix(opening) for key in keys]

    def _standing_of(self, memory_id: str) -> tuple[str | None, bool]:
        database = self.database
        return database.consult(
            lambda: (database.file_of(memory_id), bool(database.with_key(heir_key(memory_id))))
        )

    def _stands(self, memory: Memory) -> bool:
        """Whether it is no copy of another file, and has no heir."""
        file, has_heir = self._standing_of(memory.id)
        if file != memory.file or not has_heir:
            return file == memory.file
        return self._project.load().by_id.get(memory.id, memory).is_active

    def _search(self, query: str, tag: str | None, is_resident: bool) -> Scores:
        database = self.database
        if query.strip():
            is_semantic = is_resident or os.environ.get("KILLICK_SEMANTIC")
            likeness = (
                semantic.likeness(database, query, self._claims, is_resident) if is_semantic else {}
            )
            ranked = sorted(rank(database, query, likeness).items(), key=lambda p: (-p[1], p[0]))
        else:
            ranked = [(row, 1.0) for row in database.newest()]
        wanted = database.with_key(tag_key(tag)) if tag else (row for row, _ in ranked)
        listings = database.listings(wanted)
        return {listings[row]: score for row, score in ranked if row in listings}

    def _claims(self, rows: list[int]) -> list[str]:
        listings = self.database.listings(rows)
        found = (
            listings[row].store.read(listings[row].file) if row in listings else None
            for row in rows
        )
        return [each.claim if isinstance(each, Memory) else "" for each in found]
