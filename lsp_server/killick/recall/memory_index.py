"""Finding memories without reading them all: the project's and the user's own, by word or key."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.recall.database import IndexDatabase, IndexedFile
from killick.recall.error_names import errors_in
from killick.recall.keys import ERROR, FOLDER, MAP, NAME, REACH, SCOPE, error_key, heir_key, tag_key
from killick.recall.ranking import rank
from killick.recall.semantic import Embeddings
from killick.userdata.build import cache_file
from killick.userdata.folders import cache_folder

Scores = dict[IndexedFile, float]
"""Best first."""


def added(*scores: Scores) -> Scores:
    sums: Scores = {}
    for file, score in chain.from_iterable(each.items() for each in scores):
        sums[file] = sums.get(file, 0) + score
    return dict(sorted(sums.items(), key=lambda pair: -pair[1]))


class MemoryIndex:
    def __init__(self, stores: Sequence[Store], is_resident: bool = False) -> None:
        """The project's store comes first."""
        self._project = stores[0]
        name = "index" if len(stores) > 1 else "shared-index"
        self.database = IndexDatabase(cache_file(self._project.root, name), stores)
        self._embeddings = Embeddings(
            cache_folder(self._project.root) / "vectors.sqlite", is_resident
        )

    def search(self, query: str, tag: str | None = None) -> Scores:
        return self.database.consult(lambda: self._search(query, tag))

    def prepare(self, with_memories: bool = True) -> None:
        """Has the semantic model loaded, and the memories embedded, before anybody asks."""
        if self._embeddings.is_on:
            gists = self.database.consult(self.database.gists) if with_memories else {}
            self._embeddings.prepare(gists.values())

    def naming_errors_in(self, output: str) -> Scores:
        return self.with_keys(map(error_key, errors_in(output, self._keyed(ERROR))))

    def maps(self) -> Scores:
        return self.with_keys([MAP])

    def with_keys(self, keys: Iterable[str]) -> Scores:
        database, keys = self.database, list(keys)
        found = database.consult(lambda: database.files(database.with_keys(keys))) if keys else {}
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

    def reaches_outside(self) -> bool:
        """Whether any of those lies outside the store's root."""
        return bool(self._keyed(f"{REACH}../"))

    def scopes(self) -> list[str]:
        return self._keyed(SCOPE)

    def folders(self) -> list[str]:
        """Those that memories are anchored on."""
        return self._keyed(FOLDER)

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

    def _search(self, query: str, tag: str | None) -> Scores:
        database = self.database
        if query.strip():
            embeddings = self._embeddings
            likeness = embeddings.likeness(query, database.gists()) if embeddings.is_on else {}
            ranked = sorted(rank(database, query, likeness).items(), key=lambda p: (-p[1], p[0]))
        else:
            ranked = [(row, 1.0) for row in database.newest()]
        wanted = database.with_key(tag_key(tag)) if tag else (row for row, _ in ranked)
        files = database.files(wanted)
        return {files[row]: score for row, score in ranked if row in files}
