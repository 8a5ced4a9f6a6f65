"""One store's memories, as an answer or a change sees them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter

from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.memory.store.folder import Store
from killick.recall.conflict_keys import conflict_keys_of, fact_key
from killick.recall.keys import SUPPORTED
from killick.recall.memory_index import MemoryIndex
from killick.trust.conflicts import Conflicts


class Memories:
    """Most work needs only a few, and finds those in the index. `all` reads every file."""

    def __init__(
        self, store: Store, index: MemoryIndex | None, unsaved: Mapping[str, str] | None = None
    ) -> None:
        """`unsaved` has the text of memory files that are being edited."""
        self.store, self._index, self._unsaved = store, index, unsaved
        self._changed: dict[str, Memory] = {}
        self._conflicts: Conflicts | None = Conflicts() if index else None

    @cached_property
    def all(self) -> MemorySet:
        """Once they are all at hand, the index is not asked again."""
        loaded = self.store.load(self._unsaved)
        loaded.by_id.update(self._changed)
        self._index = self._conflicts = None
        return loaded

    def oldest_first(self) -> list[Memory]:
        return sorted(self.all.by_id.values(), key=attrgetter("age_order"))

    def find(self, reference: str) -> Memory:
        known = self._changed.get(reference) or (self._index and self._index.get(reference))
        return known or self.all.find(reference)

    def with_keys(self, keys: Sequence[str]) -> Iterator[Memory]:
        """The active ones with any of these conflict keys."""
        stored = self._index.holding(keys, with_own=False) if self._index else ()
        self._conflicts = self._conflicts or Conflicts(self.all.active())
        unchanged = (each for each in stored if each.id not in self._changed)
        return chain(unchanged, self._conflicts.with_keys(keys))

    def similar_to(self, memory: Memory) -> Iterator[Memory]:
        return self.with_keys(conflict_keys_of(memory)[1])

    def on_key(self, subject: str, key: str) -> list[Memory]:
        return list(self.with_keys([fact_key(subject, key)]))

    def dependants_of(self, memory_id: str) -> list[Memory]:
        is_possible = self._index is None or self._index.with_keys([SUPPORTED])
        is_staged = any(each.supports for each in self._changed.values())
        return self.all.dependants_of(memory_id) if is_possible or is_staged else []

    def put(self, memory: Memory) -> None:
        """Take in what a change has staged."""
        self._changed[memory.id] = memory
        if "all" in vars(self):
            self.all.by_id[memory.id] = memory
        if self._conflicts:
            self._conflicts.update(memory)
