"""All the memories of a store, as they stood at one moment."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from killick.base.errors import NotFoundError
from killick.memory.record import Memory

SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Problem:
    """A file that cannot be read as a memory."""

    path: str
    line: int
    """Counted from 1."""
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class MemorySet:
    def __init__(self, entries: Iterable[Memory | Problem], purged: Collection[str] = ()) -> None:
        self._purged = purged
        self.by_id: dict[str, Memory] = {}
        self.problems: list[Problem] = []
        for entry in entries:
            if isinstance(entry, Problem):
                self.problems.append(entry)
            elif entry.id not in purged:
                self._add(entry)
        for heir in [each for each in self.by_id.values() if each.supersedes]:
            self._retire_predecessors(heir)

    def active(self) -> list[Memory]:
        return [memory for memory in self.by_id.values() if memory.is_active]

    def find(self, reference: str) -> Memory:
        """The memory with this id, or with the only id that starts this way."""
        reference = reference.strip()
        if memory := self.by_id.get(reference):
            return memory
        prefix = reference.lower()
        matches = [each for each in self.by_id if each.lower().startswith(prefix)]
        if len(prefix) < SHORTEST_PREFIX:
            raise NotFoundError(
                f"the id {reference!r} is too short: give {SHORTEST_PREFIX} characters or more"
            )
        if len(matches) == 1:
            return self.by_id[matches[0]]
        if matches:
            raise NotFoundError(
                f"the id {reference!r} is ambiguous: it fits {', '.join(matches[:5])}"
            )
        if any(each.startswith(prefix) for each in self._purged):
            raise NotFoundError(f"the memory {reference} was purged")
        for problem in self.problems:
            if PurePosixPath(problem.path).stem.lower().startswith(prefix):
                raise NotFoundError(f"that memory cannot be read: {problem}")
        raise NotFoundError(f"no memory has the id {reference!r}")

    def lacks(self, reference: str) -> bool:
        return not any(each.lower().startswith(reference.strip().lower()) for each in self.by_id)

    def heir_of(self, memory: Memory) -> Memory | None:
        """The active memory that stands in a superseded one's place, after any number of steps."""
        seen = {memory.id}
        while not memory.is_active and memory.superseded_by not in seen:
            if memory.superseded_by not in self.by_id:
                return None
            memory = self.by_id[memory.superseded_by]
            seen.add(memory.id)
        return memory if memory.is_active and len(seen) > 1 else None

    def dependants_of(self, memory_id: str) -> list[Memory]:
        """The active memories that rest on one, at any distance."""
        resting, found = [each for each in self.active() if each.supports], []
        for current in (queue := [memory_id]):
            for memory in resting:
                if memory.id not in queue and any(map(current.startswith, memory.supports)):
                    queue.append(memory.id)
                    found.append(memory)
        return found

    def predecessors_of(self, memory: Memory) -> list[Memory]:
        """The superseded memories that one stands in for, nearest first."""
        found = {memory.id: memory}
        for current in (queue := [memory]):
            for older in filter(None, map(self.by_id.get, current.supersedes)):
                if older.status == "superseded" and older.id not in found:
                    queue.append(found.setdefault(older.id, older))
        return queue[1:]

    def _retire_predecessors(self, heir: Memory) -> None:
        """A supersession counts from the successor's file, even if the other was not committed.

        A keyed fact's file does not name its successor, so that two branches may each give it one.
        """
        for old in filter(None, map(self.by_id.get, heir.supersedes)):
            is_mutual = heir.id in old.supersedes
            is_later = bool(heir.updated and old.updated and heir.updated > old.updated)
            is_half_done = heir.is_active and old.is_active and (is_later or not is_mutual)
            is_unnamed = old.status == "superseded" and not old.superseded_by
            if (is_half_done and not old.locked) or is_unnamed:
                self.by_id[old.id] = replace(old, status="superseded", superseded_by=heir.id)

    def _add(self, memory: Memory) -> None:
        rival = self.by_id.setdefault(memory.id, memory)
        if rival is memory:
            return
        # A copied file keeps its id, so the file that is named after the id is the original.
        if PurePosixPath(memory.file).stem == memory.id != PurePosixPath(rival.file).stem:
            self.by_id[memory.id], memory, rival = memory, rival, memory
        message = f"the id {memory.id} is already used by {rival.file}"
        self.problems.append(Problem(memory.file, memory.lines.get("id", 0) + 1, message))
