"""A project's files and caches, which outlive any one answer."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from threading import RLock

from killick.base.errors import KillickError, NoStoreError
from killick.code import git
from killick.code.buffers import Buffers
from killick.code.disk import Disk
from killick.engine.deferred_cleanup import DeferredCleanups
from killick.memory.record import PERSONAL, TASKS
from killick.memory.store.folder import STORE_NAMES, Store
from killick.recall.memory_index import MemoryIndex
from killick.userdata.build import cache_file
from killick.userdata.cache import Memo
from killick.userdata.folders import data_folder, data_home

Clock = Callable[[], datetime]
ROOT_VARIABLES = ("KILLICK_DIR", "ALETHEIA_DIR")


class Workspace:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        is_resident: bool,
        is_shared: bool = False,
        is_hurried: bool = False,
    ) -> None:
        """A shared one leaves out the user's own stores. A hurried one samples a large store."""
        self.store, self.clock, self.is_resident = store, clock, is_resident
        self._is_shared, self._is_hurried = is_shared, is_hurried
        self.disk = Disk(store.root)
        self.buffers = Buffers(self.disk)
        self._library: MemoryIndex | None = None
        self._lock, self._depth = RLock(), 0
        store.memo = Memo(cache_file(store.root, "memo"))

    @property
    @contextmanager
    def turn(self) -> Iterator[None]:
        """Held for each answer, since the caches are not made for several threads."""
        with self._lock:
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1
                if not self._depth:
                    self.store.memo.flush()
                    self.note_change()

    @contextmanager
    def locked(self, store: Store) -> Iterator[None]:
        """A turn at writing, which starts by seeing to whatever a dead writer left behind."""
        with self.turn, store.locked():
            if store is self.store:
                self.errands.catch_up()
            try:
                yield
            finally:
                self.note_change()

    @cached_property
    def errands(self) -> "DeferredCleanups":
        return DeferredCleanups((self.store, self.tasks, self.personal), self.drop_caches)

    def note_change(self) -> None:
        """Within one turn, the index looks at the files again only after this."""
        if self._library:
            self._library.note_change()

    @cached_property
    def tasks(self) -> Store:
        """The user's own map memories: which files each of their tasks changed."""
        return Store(data_folder(self.store.root), TASKS)

    @cached_property
    def personal(self) -> Store:
        return Store(data_home(), PERSONAL)

    @property
    def stores(self) -> tuple[Store, ...]:
        return (self.store,) if self._is_shared else (self.store, self.tasks, self.personal)

    @cached_property
    def for_guests(self) -> "Workspace":
        return (
            self
            if self._is_shared
            else Workspace(
                Store(self.store.root, self.store.name),
                self.clock,
                self.is_resident,
                is_shared=True,
            )
        )

    @property
    def library(self) -> MemoryIndex:
        self._library = self._library or MemoryIndex(
            self.stores, self.is_resident, self._is_hurried
        )
        return self._library

    def drop_caches(self) -> None:
        """Let go of their files, which Windows cannot delete while they are open."""
        self.store.memo.close()
        if self._library:
            self._library.close()
        self._library = None


def named_root(root: str | os.PathLike[str] | None) -> Path | None:
    """The root that the caller or the environment names, if either does."""
    named = root or next(filter(None, map(os.environ.get, ROOT_VARIABLES)), None)
    if named is None:
        return None
    path = Path(named).expanduser().absolute()
    return (path.parent if path.name in STORE_NAMES else path).resolve()


def store_above(start: str | os.PathLike[str]) -> Store:
    if (store := Store.above(Path(start).resolve())) is None:
        raise NoStoreError(f"there is no memory store in {start} or above it")
    return store


def find_store(root: str | os.PathLike[str] | None) -> Store:
    named = named_root(root)
    if named and not named.is_dir():
        raise NoStoreError(f"{named} is not a folder")
    store = Store.at(named) if named else Store.above(Path.cwd().resolve())
    if store is None:
        where = named or f"{Path.cwd()} or above it"
        raise NoStoreError(
            f"there is no memory store in {where}; run `killick init` in the project's root"
        )
    return store


def working_root(named: str | None) -> Path:
    """The root for a command that needs no store: the nearest store's, or the repository's."""
    if root := named_root(named):
        if not root.is_dir():
            raise KillickError(f"{root} is not a folder")
        return root
    here = Path.cwd().resolve()
    store = Store.above(here)
    roots = filter(None, (store.root if store else None, git.top_level(here)))
    return max(roots, key=lambda root: len(root.parts), default=here)
