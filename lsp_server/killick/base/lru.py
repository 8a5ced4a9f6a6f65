"""A cache that is bounded by the size of what it holds."""

from collections import OrderedDict
from threading import RLock
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_FEWEST = 3


class LruCache(Generic[Key, Value]):
    """Forgets what was used longest ago, but never the last few things. Threads may share it."""

    def __init__(self, budget: int) -> None:
        self.budget, self._total = budget, 0
        self._entries: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._lock = RLock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def forget(self, key: Key) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._total -= entry[1]

    def put(self, key: Key, value: Value, size: int) -> None:
        with self._lock:
            self.forget(key)
            self._entries[key] = value, size
            self._total += size
            while self._total > self.budget and len(self._entries) > _FEWEST:
                self._total -= self._entries.popitem(last=False)[1][1]
