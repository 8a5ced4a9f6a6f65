"""The projects of a workspace, and the open files that they are told about."""

from collections.abc import Callable, Collection
from pathlib import Path

from killick.base.errors import NoStoreError
from killick.base.roots import STORE_NAMES
from killick.base.worktrees import WorkTree
from killick.code.disk import is_project_code
from killick.code.stores import stores_below
from killick.code.text import Text
from killick.live.board import Board
from killick.live.project import LiveProject
from killick.lsp.uris import path_in
from killick.lsp.watcher import OnChange, Watcher
from killick.memory.store.folder import Store


class Projects:
    def __init__(self, on_change: OnChange, on_roots: Callable[[list[Path]], None]) -> None:
        self._on_change, self._on_roots = on_change, on_roots
        self.folders: list[Path] = []
        self.boards: dict[Path, Board] = {}
        self.texts: dict[Path, Text] = {}
        """Of every open file, in a project or not."""
        self._untouched: set[Path] = set()
        """The open files with no edit since they were opened or saved."""
        self._visited: set[Path] = set()
        """The roots that a file or a command led to, and that the folders may not cover."""
        self._also_watched: list[Path] = []
        self._watchers: dict[tuple[Path, bool], Watcher] = {}

    def set_folders(self, folders: list[Path]) -> None:
        self.folders = folders
        self._set_roots(self._roots_in_sight())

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

    def reaching(self, file: Path) -> list[tuple[Board, str]]:
        """Those, and then the projects beside it in its repository, whose memories may use it."""
        beside = [
            (board, path)
            for root, board in self.boards.items()
            if (path := _path_around(root, board, file))
        ]
        return self.containing(file) + beside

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
        repository = tree.top if (tree := WorkTree.around(file.parent)) else file.parent
        return max(folders, key=lambda each: len(each.parts), default=repository)

    def text_of(self, file: Path) -> Text | None:
        if file in self.texts:
            return self.texts[file]
        sources = (board.project.shown(path) for board, path in self.reaching(file))
        return next((source.text for source in sources if source), None)

    def edit(self, file: Path, text: Text) -> None:
        if file not in self.texts or not self.containing(file):
            self._adopt(_roots_above(file.parent))
        if file in self.texts:
            self._untouched.discard(file)
        else:
            self._untouched.add(file)
        self.texts[file] = text
        for board, path in self.reaching(file):
            board.edit(path, text)

    def save(self, file: Path) -> None:
        self._untouched.add(file)
        for board, path in self.reaching(file):
            board.save(path)

    def close(self, file: Path) -> None:
        self.texts.pop(file, None)
        self._untouched.discard(file)
        for board, path in self.reaching(file):
            board.close(path)
        if self.folders and not self._visited.isdisjoint(file.parents):
            self._leave(self._visited.intersection(file.parents))

    def disk_changed(self, files: Collection[Path], has_listing_changed: bool) -> None:
        if has_listing_changed:
            places = (each for file in files for each in (file, *file.parents))
            stores = {each.parent for each in places if each.name in STORE_NAMES}
            found = self._roots_in_sight() if stores - self.boards.keys() else []
            candidates = [*self.boards, *self.folders, *found]
            self._set_roots([root for root in candidates if Store.at(root)])
        for root, board in self.boards.items():
            named = (board.project.around.path_of(root, file) for file in files)
            paths = {path or "." for path in named if path is not None}
            if any(map(root.is_relative_to, files)):
                board.store_changed()
            if any(".git" in file.parts for file in files):
                board.head_changed()
            if code := {path for path in paths if ".git" not in path.split("/")}:
                board.disk_changed(code, has_listing_changed and any(map(is_project_code, code)))

    def stop_watching(self) -> None:
        while self._watchers:
            self._watchers.popitem()[1].stop()

    def _roots_in_sight(self) -> list[Path]:
        roots = [
            root
            for folder in self.folders
            for root in (*_roots_above(folder), *(folder / each for each in stores_below(folder)))
        ]
        return [*roots, *(root for file in self.texts for root in _roots_above(file.parent))]

    def _adopt(self, roots: list[Path]) -> None:
        if new := [root for root in roots if root not in self.boards]:
            self._visited.update(new)
            self._set_roots([*self.boards, *new])

    def _leave(self, roots: set[Path]) -> None:
        """A look into another project's file does not add its memories to this one's for good."""
        if left := roots.difference(self._roots_in_sight()):
            self._visited -= left
            self._set_roots([root for root in self.boards if root not in left])

    def _set_roots(self, roots: list[Path]) -> None:
        self.boards = {
            root: self.boards.get(root) or self._open(root) for root in dict.fromkeys(roots)
        }
        self._watch()
        self._on_roots(list(self.boards))

    def _watch(self) -> None:
        tops = (board.project.around.top_from(root) for root, board in self.boards.items())
        roots = {*tops, *self._also_watched}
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
            if path := path_in(root, file) or _path_around(root, board, file):
                board.edit(path, text)
                # The checkout that brought the store may have changed it.
                if file in self._untouched:
                    board.save(path)
        return board


def _roots_above(folder: Path) -> list[Path]:
    return [store.root] if (store := Store.above(folder)) else []


def _path_around(root: Path, board: Board, file: Path) -> str | None:
    """Outside its root, a project sees what git lists. It must also hear the last of a buffer."""
    around = board.project.around
    path = around.path_of(root, file) if around.way and not path_in(root, file) else None
    return path if path and (path in around.files or board.project.buffer(path)) else None
