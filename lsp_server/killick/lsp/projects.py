"""The projects of a workspace, and the open files that they are told about."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from killick.base.errors import NoStoreError
from killick.base.roots import STORE_NAMES
from killick.code.disk import is_project_code
from killick.code.text import Text
from killick.live.board import Board
from killick.live.project import LiveProject
from killick.lsp.uris import path_in
from killick.lsp.watcher import OnChange, Watcher
from killick.memory.store.folder import Store

_MOST_FOLDERS_SEARCHED = 5_000


class Projects:
    def __init__(self, on_change: OnChange, on_roots: Callable[[list[Path]], None]) -> None:
        self._on_change, self._on_roots = on_change, on_roots
        self.folders: list[Path] = []
        self.boards: dict[Path, Board] = {}
        self.texts: dict[Path, Text] = {}
        """Of every open file, in a project or not."""
        self._also_watched: list[Path] = []
        self._watchers: dict[tuple[Path, bool], Watcher] = {}

    def set_folders(self, folders: list[Path]) -> None:
        self.folders = folders
        roots = [
            root for folder in folders for root in (*_roots_above(folder), *_roots_below(folder))
        ]
        self._set_roots(
            [*roots, *(root for file in self.texts for root in _roots_above(file.parent))]
        )

    def also_watch(self, roots: list[Path]) -> None:
        """Folders whose changes matter whether or not they have a store."""
        self._also_watched = roots
        self._watch()

    def containing(self, file: Path) -> list[tuple[Board, str]]:
        """Each project that holds a file, innermost first, with its name for the file."""
        found = [
            (board, path) for root, board in self.boards.items() if (path := path_in(root, file))
        ]
        return sorted(found, key=lambda pair: len(pair[1]))

    def at(self, root: Path) -> Board:
        self._adopt([root] if Store.at(root) else [])
        if root not in self.boards:
            raise NoStoreError(f"there is no memory store in {root}")
        return self.boards[root]

    def root_for(self, file: Path) -> Path:
        """The root of a file's project, or where to start one."""
        if projects := self.containing(file):
            return projects[0][0].project.root
        if store := Store.above(file):
            return store.root
        folders = [folder for folder in self.folders if file.is_relative_to(folder)]
        repository = next((each for each in file.parents if (each / ".git").exists()), file.parent)
        return max(folders, key=lambda each: len(each.parts), default=repository)

    def text_of(self, file: Path) -> Text | None:
        if file in self.texts:
            return self.texts[file]
        sources = (board.project.shown(path) for board, path in self.containing(file))
        return next((source.text for source in sources if source), None)

    def edit(self, file: Path, text: Text) -> None:
        if file not in self.texts or not self.containing(file):
            self._adopt(_roots_above(file.parent))
        self.texts[file] = text
        for board, path in self.containing(file):
            board.edit(path, text)

    def save(self, file: Path) -> None:
        for board, path in self.containing(file):
            board.save(path)

    def close(self, file: Path) -> None:
        self.texts.pop(file, None)
        for board, path in self.containing(file):
            board.close(path)

    def disk_changed(self, files: Collection[Path], has_listing_changed: bool) -> None:
        if has_listing_changed:
            stores = {
                each for file in files for each in (file, *file.parents) if each.name in STORE_NAMES
            }
            candidates = [*self.boards, *self.folders, *(store.parent for store in stores)]
            self._set_roots([root for root in candidates if Store.at(root)])
        for root, board in self.boards.items():
            paths = {path for file in files if (path := path_in(root, file))}
            if "." in paths:
                board.store_changed()
            if any(".git" in file.parts for file in files):
                board.head_changed()
            if code := {path for path in paths if ".git" not in path.split("/")}:
                board.disk_changed(code, has_listing_changed and any(map(is_project_code, code)))

    def stop_watching(self) -> None:
        while self._watchers:
            self._watchers.popitem()[1].stop()

    def _adopt(self, roots: list[Path]) -> None:
        if any(root not in self.boards for root in roots):
            self._set_roots([*self.boards, *roots])

    def _set_roots(self, roots: list[Path]) -> None:
        self.boards = {
            root: self.boards.get(root) or self._open(root) for root in dict.fromkeys(roots)
        }
        self._watch()
        self._on_roots(list(self.boards))

    def _watch(self) -> None:
        roots = {*self.boards, *self._also_watched}
        wanted = {(root, True) for root in roots if roots.isdisjoint(root.parents)}
        # Any other folder may be huge, and is only watched for getting a store or instructions.
        wanted |= {(f, False) for f in self.folders if roots.isdisjoint((f, *f.parents))}
        for key in self._watchers.keys() - wanted:
            self._watchers.pop(key).stop()
        for key in wanted - self._watchers.keys():
            self._watchers[key] = Watcher(*key, self._on_change)

    def _open(self, root: Path) -> Board:
        board = Board(LiveProject(root))
        for file, text in self.texts.items():
            if path := path_in(root, file):
                board.edit(path, text)
        return board


def _roots_above(folder: Path) -> list[Path]:
    return [store.root] if (store := Store.above(folder)) else []


def _roots_below(top: Path) -> Iterator[Path]:
    """Shallow ones first. One that this gives up on is found when a file of it is opened."""
    queue = [top]
    for folder in queue:
        try:
            with os.scandir(folder) as entries:
                names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
        except OSError:
            continue
        if any(name in STORE_NAMES for name in names):
            yield folder
        if len(queue) < _MOST_FOLDERS_SEARCHED:
            queue += [
                folder / name for name in sorted(names) if is_project_code(name) and name[0] != "."
            ]
