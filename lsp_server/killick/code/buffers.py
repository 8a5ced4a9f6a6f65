"""The text of the files that are open in an editor."""

from killick.code.disk import Disk, UnreadableError
from killick.code.source import Source
from killick.code.text import Text


class Buffers:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.open: dict[str, Source] = {}
        # A buffer that merely lags behind the disk, as after an agent's edit, has no unsaved edits.
        self._last_saved: dict[str, bytes] = {}

    def put(self, path: str, text: Text, base: Source | None = None) -> bool:
        """Whether the text is what the disk has. `base` is still in use, so it keeps its tree."""
        saved, earlier = self.saved(path), self.open.get(path)
        is_saved = saved is not None and saved.text.data == text.data
        if is_saved or earlier is None:
            self._last_saved[path] = saved.text.data if saved else b""
        if earlier and earlier is not base and earlier.text.data != text.data:
            earlier.forget_tree()
        self.open[path] = saved if saved and is_saved else Source(path, text)
        return is_saved

    def mark_saved(self, path: str) -> None:
        """The editor wrote it, whatever has happened on disk since."""
        if path in self.open:
            self._last_saved[path] = self.open[path].text.data

    def close(self, path: str) -> None:
        self.open.pop(path, None)
        self._last_saved.pop(path, None)

    def unsaved(self) -> dict[str, Source]:
        """The buffers that were edited since they last matched the disk."""
        return {path: source for path, source in self.open.items() if self.is_unsaved(path)}

    def is_unsaved(self, path: str) -> bool:
        if path not in self.open or self.open[path].text.data == self._last_saved[path]:
            return False
        if is_saved := self._is_on_disk(path):
            self.mark_saved(path)
        return not is_saved

    def lags(self, path: str) -> bool:
        """Whether the file has changed or gone under a buffer without unsaved edits."""
        return path in self.open and not self.is_unsaved(path) and not self._is_on_disk(path)

    def _is_on_disk(self, path: str) -> bool:
        saved = self.saved(path)
        return saved is not None and saved.text.data == self.open[path].text.data

    def saved(self, path: str) -> Source | None:
        try:
            return self._disk.read(path)
        except UnreadableError:
            return None
