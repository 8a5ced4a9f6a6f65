"""A project as its editor sees it: open buffers count, whether they are saved or not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from killick.base.errors import KillickError
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.engine.transaction import Transaction
from killick.evidence.judge import Judge
from killick.evidence.moves.renamed_paths import with_renamed_paths
from killick.evidence.verdicts import Verdict
from killick.live.half_typed import is_half_typed, is_settled_by_saving
from killick.memory.format.memory_file import format_memory, parse_memory
from killick.memory.format.merge_conflicts import Side, with_side
from killick.memory.memory_set import MemorySet
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.memory.store.folder import Store, read_entry
from killick.memory.store.journal import Journal
from killick.project import Project
from killick.trust.conflicts import Kin
from killick.trust.standing import appraised

SOURCE = "editor"


class LiveProject(Project):
    def __init__(self, root: Path) -> None:
        super().__init__(root, resident=True)
        self.for_agents = self.as_agent()
        """The same project with the same caches, as agents see it."""
        self._workspace.disk.is_watched = True
        self._journal = Journal(*self._workspace.stores)
        self._last_good: dict[str, Source] = {}
        self._buffer_edits: dict[str, str] = {}

    def edit(self, path: str, text: Text) -> None:
        """Take the text of a buffer that was opened or typed in."""
        buffers = self._workspace.buffers
        if self.is_memory_file(path):
            buffers.put(path, text)
            return
        good = self._last_good.get(path) or buffers.saved(path)
        is_reloaded = buffers.put(path, text, base=good)
        self._last_good[path] = good or buffers.open[path]
        if not is_half_typed(self._last_good[path], buffers.open[path]):
            self._accept(path)
        elif is_reloaded:
            self.save(path)

    def save(self, path: str) -> None:
        good = self._last_good.get(path)
        if good and is_settled_by_saving(good, self._workspace.buffers.open[path]):
            self._accept(path)

    def close(self, path: str) -> None:
        self._workspace.buffers.close(path)
        self._last_good.pop(path, None)

    def forget_listing(self) -> None:
        self._workspace.disk.forget_listing()

    def is_memory_file(self, path: str) -> bool:
        return self._workspace.store.is_memory_file(path)

    def is_half_typed(self, path: str | None) -> bool:
        return (
            path in self._last_good
            and self._last_good[path] is not self._workspace.buffers.open[path]
        )

    def buffer(self, path: str) -> Source | None:
        return self._workspace.buffers.open.get(path)

    def shown(self, path: str) -> Source | None:
        """What the user sees of a file, half-typed or not."""
        return self.buffer(path) or self._workspace.buffers.saved(path)

    def view(self) -> View:
        """The files, with each buffer as it last stood while it could be judged."""
        half_typed = frozenset(filter(self.is_half_typed, self._last_good))
        return View(self._workspace.disk, self._last_good, half_typed)

    def memory_set(self) -> MemorySet:
        return self._workspace.store.load(self._unsaved_memories())

    def now(self) -> datetime:
        return self._workspace.clock()

    def judge(self, view: View, memory_set: MemorySet) -> Judge:
        return Judge(view, memory_set.find, self.now())

    def appraise(self, memory: Memory, judge: Judge, kin: Kin) -> Verdict:
        return appraised(judge.verdict(memory), judge, self._journal, kin)

    def forget_outcomes(self) -> None:
        self._journal = Journal(*self._workspace.stores)

    def rehearse(self, note: Note) -> None:
        """Raise whatever saving this note would raise, and save nothing."""
        memory_set = self.memory_set()
        Transaction(
            self._workspace.store, memory_set, self._judge(memory_set.find), lambda memory: memory
        ).remember(note)

    def remember_note(self, note: Note) -> Verdict:
        return self._revise(lambda revision: revision.remember(note))

    def reseal_each(self, ids: Iterable[str], force: bool) -> list[Verdict]:
        with self._revision() as revision:
            return [
                revision.judge.verdict(revision.reseal(each, force, "", SOURCE)) for each in ids
            ]

    def side_of(self, path: str, side: Side) -> Memory | None:
        """The memory that one side of a merge conflict in its file would make."""
        source = self.shown(path) if self.is_memory_file(path) else None
        if source is None or (chosen := with_side(str(source.text), side)) == str(source.text):
            return None
        return entry if isinstance(entry := read_entry(chosen, path), Memory) else None

    def resolve(self, path: str, side: Side) -> Verdict:
        if (memory := self.side_of(path, side)) is None:
            raise KillickError(f"{path} has no merge conflict that {side} would resolve")

        def change(revision: Transaction) -> Memory:
            # A memory that is kept in use stands beside the other side's successor, in tension.
            for heir in revision.memory_set.active() if memory.is_active else ():
                if memory.id in heir.supersedes:
                    rest = tuple(each for each in heir.supersedes if each != memory.id)
                    links = (*heir.links, f"contradicts:{memory.id}")
                    revision.save(replace(heir, supersedes=rest, links=links))
            return revision.save(memory)

        return self._revise(change)

    def record_renames(self, renames: Sequence[tuple[str, str]]) -> None:
        """Point anchors at files and folders that the user renamed. Seals stay as they are."""
        if any(with_renamed_paths(each, renames) != each for each in self.memory_set().active()):
            with self._revision() as revision:
                for memory in revision.memory_set.active():
                    if (renamed := with_renamed_paths(memory, renames)) != memory:
                        revision.save(renamed)

    def take_buffer_edits(self) -> dict[str, str]:
        """New text for memory files with unsaved edits, which the editor has to put in place."""
        edits, self._buffer_edits = self._buffer_edits, {}
        return edits

    def _accept(self, path: str) -> None:
        """Judge a buffer as it now stands."""
        earlier, now = self._last_good[path], self._workspace.buffers.open[path]
        self._last_good[path] = now
        if earlier is not now:
            earlier.forget_tree()

    def _memory_set(self) -> MemorySet:
        return self.memory_set()

    def _view(self) -> View:
        return self.view()

    def _checker(self, judge: Judge) -> Callable[[Memory], Verdict]:
        return judge.verdict

    def _write(self, memory: Memory) -> Memory:
        if memory.file not in self._unsaved_memories():
            return super()._write(memory)
        text = self._buffer_edits[memory.file] = format_memory(memory)
        self._workspace.store.add_seal(memory)
        return replace(parse_memory(text, memory.file), seals=memory.seals)

    @contextmanager
    def _revision(self, own: Store | None = None) -> Iterator[Transaction]:
        """One that fails changes no buffer either."""
        before = dict(self._buffer_edits)
        try:
            with super()._revision(own) as revision:
                yield revision
        except BaseException:
            self._buffer_edits = before
            raise

    def _unsaved_memories(self) -> dict[str, str]:
        unsaved = self._workspace.buffers.unsaved()
        return {path: str(unsaved[path].text) for path in filter(self.is_memory_file, unsaved)}
