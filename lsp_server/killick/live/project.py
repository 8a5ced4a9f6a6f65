"""A project as its editor sees it: open buffers count, whether they are saved or not."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from killick.base.errors import KillickError
from killick.code.source import Source
from killick.code.surroundings import Surroundings
from killick.code.text import Text
from killick.code.view import View
from killick.engine import amending, resealing, saving
from killick.engine.snapshot import Caller, editors_view, unsaved_memories
from killick.engine.transaction import Transaction, rehearse, transact
from killick.evidence.moves.renamed_paths import with_renamed_paths
from killick.evidence.verdicts import Verdict
from killick.live.doubts import Shown, refuse_unless_as_shown
from killick.live.half_typed import is_half_typed, is_settled_by_saving
from killick.memory.format.merge_conflicts import Side, with_side
from killick.memory.memory_set import MemorySet
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.memory.store.folder import read_entry
from killick.memory.store.journal import Journal
from killick.project import Project
from killick.userdata import edit_log

SOURCE = "editor"


class LiveProject(Project):
    """It only adds to `Project`. The engine knows an editor by its `Caller`."""

    def __init__(self, root: Path) -> None:
        super().__init__(root, resident=True)
        self._caller, self._judged = Caller(is_editor=True), self._workspace.judged_buffers
        self._workspace.disk.is_watched = True

    @property
    def around(self) -> Surroundings:
        return self._workspace.disk.around

    def edit(self, path: str, text: Text) -> None:
        """Take the text of a buffer that was opened or typed in."""
        buffers = self._workspace.buffers
        if self.is_memory_file(path):
            buffers.put(path, text)
            return
        good = self._judged.get(path) or buffers.saved(path)
        is_reloaded = buffers.put(path, text, base=good)
        self._judged[path] = good or buffers.open[path]
        if not is_half_typed(self._judged[path], buffers.open[path]):
            self._accept(path)
        elif is_reloaded:
            self.save(path)

    def save(self, path: str) -> None:
        self._workspace.buffers.mark_saved(path)
        if saved := self._workspace.buffers.open.get(path):
            edit_log.claim(self.root, path, saved.digest, writer="an editor")
        good = self._judged.get(path)
        if good and is_settled_by_saving(good, self._workspace.buffers.open[path]):
            self._accept(path)

    def close(self, path: str) -> None:
        self._workspace.buffers.close(path)
        self._judged.pop(path, None)

    def forget_listing(self) -> None:
        self._workspace.disk.forget_listing()

    def is_memory_file(self, path: str) -> bool:
        return self._workspace.store.is_memory_file(path)

    def is_half_typed(self, path: str | None) -> bool:
        buffers = self._workspace.buffers
        if path is None or path not in self._judged or self._judged[path] is buffers.open[path]:
            return False
        return not buffers.lags(path)

    def refuse_if_lagging(self, path: str) -> None:
        """A seal would be of the disk's text, which the user has not seen."""
        if self._workspace.buffers.lags(path):
            raise KillickError(f"{path} has changed on disk; reload it first")

    def has_file(self, path: str) -> bool:
        """On disk, or as an unsaved buffer."""
        buffers = self._workspace.buffers
        return buffers.saved(path) is not None or buffers.is_unsaved(path)

    def buffer(self, path: str) -> Source | None:
        return self._workspace.buffers.open.get(path)

    def shown(self, path: str) -> Source | None:
        """What the user sees of a file, half-typed or not."""
        return self.buffer(path) or self._workspace.buffers.saved(path)

    def view(self) -> View:
        return editors_view(self._workspace)

    def memory_set(self) -> MemorySet:
        return self._workspace.store.load(unsaved_memories(self._workspace))

    def journal(self) -> Journal:
        return Journal(*self._workspace.stores)

    def now(self) -> datetime:
        return self._workspace.clock()

    def rehearse(self, note: Note) -> None:
        """Raise whatever saving this note would raise, and save nothing."""
        with self.snapshot() as snapshot:
            rehearse(snapshot, lambda transaction: saving.remember(transaction, note))

    def remember_note(self, note: Note) -> Verdict:
        return self._remember(note)

    def reseal_as_shown(self, ids: Sequence[str], shown: Shown, force: bool) -> Sequence[Verdict]:
        """All or none. What was `shown` is compared in the very view that is then sealed."""

        def change(transaction: Transaction) -> list[Memory]:
            judge = transaction.judge
            for memory in map(transaction.memories.find, ids):
                refuse_unless_as_shown(judge.view, judge.verdict(memory), shown)
            return resealing.reseal_each(transaction, ids, force, "", SOURCE)

        with self.snapshot() as snapshot:
            return list(map(snapshot.verdict, transact(snapshot, change)))

    def side_of(self, path: str, side: Side) -> Memory | None:
        """The memory that one side of a merge conflict in its file would make."""
        source = self.shown(path) if self.is_memory_file(path) else None
        if source is None or (chosen := with_side(str(source.text), side)) == str(source.text):
            return None
        return entry if isinstance(entry := read_entry(chosen, path), Memory) else None

    def resolve(self, path: str, side: Side) -> Verdict:
        if (memory := self.side_of(path, side)) is None:
            raise KillickError(f"{path} has no merge conflict that {side} would resolve")
        return self._change(memory.id, lambda transaction: amending.keep_side(transaction, memory))

    def record_renames(self, renames: Sequence[tuple[str, str]]) -> None:
        if any(with_renamed_paths(each, renames) != each for each in self.memory_set().active()):
            with self.snapshot() as snapshot:
                transact(snapshot, lambda t: resealing.record_renames(t, renames))

    def take_buffer_edits(self) -> dict[str, str]:
        edits, self._workspace.buffer_edits = self._workspace.buffer_edits, {}
        return edits

    def _accept(self, path: str) -> None:
        """Judge a buffer as it now stands."""
        earlier, now = self._judged[path], self._workspace.buffers.open[path]
        self._judged[path] = now
        if earlier is not now:
            earlier.forget_tree()
