"""A project's files and caches, which outlive any one answer."""

import os
import threading
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from pathlib import Path

from killick.code.buffers import Buffers
from killick.code.files import Disk
from killick.errors import NoStoreError
from killick.memory.store import STORE_NAMES, Store
from killick.recall.index import Index

Clock = Callable[[], datetime]
ROOT_VARIABLES = ("KILLICK_DIR", "ALETHEIA_DIR")


class Workspace:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.store, self.clock = store, clock
        self.disk = Disk(store.root)
        self.buffers = Buffers(self.disk)
        self.turn = threading.RLock()
        """Held for each answer, since the caches are not made for several threads."""

    @cached_property
    def index(self) -> Index:
        return Index()


def named_root(root: str | os.PathLike[str] | None) -> Path | None:
    """The root that the caller or the environment names, if either does."""
    named = root or next(filter(None, map(os.environ.get, ROOT_VARIABLES)), None)
    if named is None:
        return None
    path = Path(named).expanduser().absolute()
    return (path.parent if path.name in STORE_NAMES else path).resolve()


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
