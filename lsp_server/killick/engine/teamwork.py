"""The part of `Project` that is about working together: keyed facts, hand-offs and subjects."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from killick.base.errors import KillickError, NotFoundError
from killick.code import git
from killick.code.disk import is_project_code
from killick.engine.stewardship import SOURCE, Stewardship
from killick.engine.transaction import Transaction
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory, fold_name
from killick.memory.store.journal import Journal
from killick.results.teamwork import Brief, Checkpoint, Chronicle, Graph, Grounds, Version
from killick.trust import checkpoints, lineage
from killick.trust.keyed import rank
from killick.trust.recalls import RecallLog, gaps
from killick.trust.subjects import ALIAS, is_sound, links_of


class Teamwork(Stewardship):
    def lookup(self, subject: str, key: str) -> list[Verdict]:
        """The memory that holds a key. In a tension, all of them, the best evidence first."""
        with self._workspace.turn:
            memory_set, found = self._on_key(subject, key)
            if not (holders := [each for each in found if each.is_active]):
                raise NotFoundError(f"{key!r} of {subject!r} has no value now; see its history")
            judge, kin = self._judge(memory_set.find), self._kin(memory_set)
            verdicts = [self._in_full(judge, kin, each) for each in holders]
            journal = Journal(*self._workspace.stores)
            ranks = {v.id: rank(v, journal.witnesses(v.id)) for v in verdicts}
        return sorted(
            verdicts, key=lambda v: (v.state == "stale", -ranks[v.id], -v.memory.age_order)
        )

    def history(self, id: str | None = None, *, subject: str = "", key: str = "") -> Chronicle:
        """Every version of a memory, or of a subject's key."""
        with self._workspace.turn:
            if id is None:
                memory_set, starts = self._on_key(subject, key)
            else:
                memory = (memory_set := self._memory_set_of(id)).find(id)
                starts = [
                    memory,
                    *lineage.on_key(
                        memory_set, memory.subject, memory.key, self._judge(memory_set.find)
                    ),
                ]
            found = lineage.versions_of(memory_set, starts)
            check = self._appraiser(self._judge(memory_set.find), self._kin(memory_set))
            versions = (Version(check(each), lineage.end_of(each, memory_set)) for each in found)
            journal = Journal(*self._workspace.stores)
            return Chronicle(tuple(versions), lineage.writers_of(memory_set, found, journal))

    def why(self, id: str) -> Grounds:
        """What a memory rests on, what rests on it, and what contradicts it."""
        with self._workspace.turn:
            memory_set = self._memory_set_of(id)
            check = self._appraiser(self._judge(memory_set.find), self._kin(memory_set))
            verdict = check(memory_set.find(id))
            return Grounds(
                verdict,
                supports=tuple(map(check, lineage.supports_of(memory_set, verdict.memory))),
                dependants=tuple(map(check, memory_set.dependants_of(verdict.id))),
                tensions=tuple(check(memory_set.find(each)) for each in verdict.tensions),
            )

    def checkpoint(
        self,
        task: str,
        *,
        step: str = "",
        next: str = "",
        risks: Sequence[str] = (),
        files: Sequence[str] = (),
        done: bool = False,
        source: str = SOURCE,
    ) -> Checkpoint:
        """Note where a task stands on this branch, in place of its last checkpoint, or end it.

        Without `files`, they are those of the last checkpoint and those with uncommitted changes.
        """
        branch = checkpoints.branch_of(self.root)

        def change(revision: Transaction) -> Memory:
            earlier = revision.guards.known.on_key(checkpoints.subject_of(task), branch)
            if done:
                return revision.archive(earlier or self._left_behind(revision.memory_set, task))[0]
            paths = files or self._files_at_work(earlier)
            view = revision.judge.view
            note = checkpoints.note_for(view, task, branch, step, next, risks, paths, source)
            # Saying the same again still marks the moment.
            return revision.remember(replace(note, supersedes=[each.id for each in earlier]))

        with self._workspace.turn:
            return checkpoints.read(self._revise(change), self._view())

    def brief(self) -> Brief:
        """The locked rules, this branch's open checkpoints, and the open issues."""
        return self._brief()

    def graph(self) -> Graph:
        """The active memories with their subjects, and the questions that keep finding nothing."""
        with self._workspace.turn:
            memory_set = self._memory_set()
            verdicts = self._report(self._judge(memory_set.find), memory_set).memories
        links = (link for each in verdicts if is_sound(each) for link in links_of(each.memory))
        return Graph(
            self.root.name,
            verdicts,
            lineage.subjects_of(verdicts),
            tuple(each for each in links if each.type != ALIAS),
            tuple(each.query for each in gaps([] if self._guest else RecallLog(self.root).all())),
        )

    def _on_key(self, subject: str, key: str) -> tuple[MemorySet, list[Memory]]:
        if not (subject.strip() and key.strip()):
            raise KillickError("give an id, or a subject and a key")
        memory_sets = (self._memory_set(), *(each.load() for each in self._workspace.stores[1:]))
        found = [(s, lineage.on_key(s, subject, key, self._judge(s.find))) for s in memory_sets]
        memory_set, memories = max(
            found, key=lambda pair: (any(m.is_active for m in pair[1]), bool(pair[1]))
        )
        if not memories:
            doubt = "; verify lists files that cannot be read" * bool(memory_set.problems)
            raise NotFoundError(f"the subject {subject!r} has no key {key!r}{doubt}")
        return memory_set, memories

    def _left_behind(self, memory_set: MemorySet, task: str) -> list[Memory]:
        """A task's checkpoints on branches that were merged and deleted."""
        subject = fold_name(checkpoints.subject_of(task))
        ours = (
            m
            for m in memory_set.active()
            if m.kind == "checkpoint" and fold_name(m.subject) == subject
        )
        if not (found := [each for each in ours if not git.has_branch(self.root, each.key)]):
            raise NotFoundError(f"the task {task!r} has no open checkpoint on this branch")
        return found

    def _files_at_work(self, earlier: Sequence[Memory]) -> list[str]:
        known = (path for each in earlier for path in checkpoints.files_of(each))
        changed = filter(is_project_code, git.changed_files(self.root))
        view = self._view()
        readable = (each for each in dict.fromkeys([*changed, *known]) if not view.obstacle(each))
        return list(islice(readable, checkpoints.MOST_FILES))
