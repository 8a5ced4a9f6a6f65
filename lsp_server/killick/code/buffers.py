"""The text of the files that are open in an editor."""

from killick.code.disk import Disk, UnreadableError
from killick.code.source import Source
from killick.code.text import Text


class Buffers:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.open: dict[str, Source] = {}
        # A buffer that merely lags behind the disk, as after an agent's edit, has no unsaved edits.
        self._last_saved: dict[str, bytes | None] = {}

    def put(self, path: str, text: Text, base: Source | None = None) -> bool:
        """Whether the text is what the disk has. `base` is still in use, so it keeps its tree."""
        saved, earlier = self.saved(path), self.open.get(path)
        is_saved = saved is not None and saved.text.data == text.data
        if is_saved or earlier is None:
            self._last_saved[path] = saved.text.data if saved else None
        if earlier and earlier is not base and earlier.text.data != text.data:
            earlier.forget_tree()
        self.open[path] = saved if saved and is_saved else Source(path, text)
        return is_saved

    def close(self, path: str) -> None:
        self.open.pop(path, None)
        self._last_saved.pop(path, None)

    def unsaved(self) -> dict[str, Source]:
        """The buffers that were edited since they last matched the disk."""
        for path, source in self.open.items():
            is_edited = source.text.data != self._last_saved[path]
            if is_edited and (saved := self.saved(path)) and saved.text.data == source.text.data:
                self._last_saved[path] = source.text.data
        return {p: s for p, s in self.open.items() if s.text.data != self._last_saved[p]}

    def saved(self, path: str) -> Source | None:
        try:
            return self._disk.read(path)
        except UnreadableError:
            return None
