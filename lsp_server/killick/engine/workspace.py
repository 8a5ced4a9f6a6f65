"""A project's stores, files and caches, which outlive any one answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from threading import RLock

from killick.base import times
from killick.base.roots import STORE_NAMES, no_store_in, store_name
from killick.code.buffers import Buffers
from killick.code.disk import Disk
from killick.code.source import Source
from killick.code.stores import stores_below
from killick.engine.deferred_cleanup import DeferredCleanups
from killick.engine.worktree_records import gather
from killick.memory.record import PERSONAL, TASKS
from killick.memory.store.folder import Store
from killick.recall.memory_index import MemoryIndex
from killick.userdata.build import cache_file
from killick.userdata.cache import Cache
from killick.userdata.folders import data_folder, data_home

Clock = Callable[[], datetime]


class Workspace:
    def __init__(
        self,
        root: Path,
        clock: Clock = times.now,
        is_resident: bool = False,
        is_shared: bool = False,
    ) -> None:
        """A shared one leaves out the user's own stores. A root with no store can only be read."""
        self.root, self.clock, self.is_resident = root, clock, is_resident
        self.store = Store.at(root) or Store(root, STORE_NAMES[0])
        self.tasks = Store(data_folder(root), TASKS)
        """The user's own map memories: which files each of their tasks changed."""
        gather(root, self.tasks)
        self.personal = Store(data_home(), PERSONAL)
        self.stores = (self.store,) if is_shared else (self.store, self.tasks, self.personal)
        self.disk = Disk(root, looks_around=True)
        self.buffers = Buffers(self.disk)
        self.judged_buffers: dict[str, Source] = {}
        """Each open file as it last stood while it could be judged, and was not half typed."""
        self.buffer_edits: dict[str, str] = {}
        """New text for memory files with unsaved edits, which the editor has to put in place."""
        self.cache, self.index = (
            Cache(cache_file(root, "answers")),
            MemoryIndex(self.stores, is_resident),
        )
        self.cleanups = DeferredCleanups((self.store, self.tasks, self.personal), self._drop_caches)
        self._below: dict[str, Workspace] = {}
        self._lock, self._depth = RLock(), 0

    @cached_property
    def for_guests(self) -> "Workspace":
        is_shared = len(self.stores) == 1
        return self if is_shared else Workspace(self.root, self.clock, self.is_resident, True)

    def below(self) -> dict[str, "Workspace"]:
        """Those of the stores below its root. The user's own memories come with this one alone."""
        self._below = {
            folder: self._below.get(folder)
            or Workspace(self.root / folder, self.clock, self.is_resident, True)
            for folder in stores_below(self.root)
        }
        return self._below

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Held for each answer, since the caches are not made for several threads."""
        with self._lock:
            self._depth += 1
            try:
                if self._depth == 1:
                    self.cleanups.finish_writes()
                yield
            finally:
                self._depth -= 1
                self.cache.flush()

    @contextmanager
    def locked(self, store: Store) -> Iterator[None]:
        """A turn at writing, which starts by seeing to whatever a dead writer left behind."""
        if store is self.store and not store_name(self.root):
            raise no_store_in(self.root)
        with self.turn(), store.locked():
            if store is self.store:
                self.cleanups.catch_up()
            yield

    def _drop_caches(self) -> None:
        """Let go of their files, which Windows cannot delete while they are open."""
        self.cache.close()
        self.index.database.close()
