"""What has become of the stores that an earlier commit had."""

import posixpath
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from killick.base.roots import STORE_NAMES
from killick.code.git.timeline import changed_since, tree
from killick.code.names import grouped
from killick.code.stores import is_ours
from killick.memory.store.folder import Store


def vacated(stores: Mapping[str, Store], commit: str) -> dict[Store, str | None]:
    """Each store that has lost all its memories since, and the folder of a new one that has some.

    `stores` are today's, by their folders.
    """
    root = stores[""].root
    then = _stores_at(root, commit)
    now = {posixpath.join(f, each.name): (f, _ids_in(each)) for f, each in stores.items()}
    emptied = [each for each in then if not (each in now and now[each][1])]
    # What a sparse checkout leaves out has not changed.
    changed = set(changed_since(root, commit)) if emptied else set()
    new = dict(found for each, found in now.items() if each not in then)
    found: dict[Store, str | None] = {}
    for path in (each for each in emptied if not changed.isdisjoint(then[each])):
        ids = _stems(then[path])
        shares = {folder: len(ids & its) for folder, its in new.items() if ids & its}
        heir = max(shares, key=shares.__getitem__, default=None)
        new = {folder: its for folder, its in new.items() if folder != heir}
        found[Store((root / path).parent, posixpath.basename(path))] = heir
    return found


def _stores_at(root: Path, commit: str) -> dict[str, list[str]]:
    """Their paths, with their memories' files. Of two in one folder, only one was ever read."""
    files = grouped(filter(_is_in_memories, dict(tree(root, commit))), _store_of)
    rivals = grouped(files, posixpath.dirname).values()
    read = (min(each, key=lambda p: STORE_NAMES.index(posixpath.basename(p))) for each in rivals)
    return {each: files[each] for each in read}


def _store_of(file: str) -> str:
    return posixpath.dirname(posixpath.dirname(file))


def _is_in_memories(file: str) -> bool:
    folder, name = posixpath.split(_store_of(file))
    is_memory = name in STORE_NAMES and posixpath.dirname(file).endswith("/memories")
    return is_memory and is_ours(folder)


def _ids_in(store: Store) -> set[str]:
    return _stems(store.stamps()) | store.purged()


def _stems(files: Collection[str]) -> set[str]:
    return {PurePosixPath(each).stem for each in files}
