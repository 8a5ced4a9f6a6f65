"""Hand-offs. A checkpoint is a keyed memory: its task is the subject, and its branch the key."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from killick.base.errors import KillickError, NotFoundError
from killick.code import git
from killick.code.disk import is_project_code
from killick.code.view import View
from killick.engine import amending, saving
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction
from killick.evidence.anchors import made_relative, parse_anchor
from killick.evidence.verdicts import Verdict
from killick.memory.format import values
from killick.memory.format.memory_file import LONGEST_CLAIM
from killick.memory.note import Note
from killick.memory.record import Memory, fold_name
from killick.recall.keys import CHECKPOINT
from killick.results.handoffs import Checkpoint

MOST_FILES = 50
_LONGEST_TASK = 150
_ABSENT = ""


def save(
    transaction: Transaction,
    task: str,
    step: str,
    next_step: str,
    risks: Sequence[str],
    files: Sequence[str],
    source: str,
) -> Memory:
    view, branch = transaction.judge.view, _branch_of(transaction.snapshot.root)
    earlier = transaction.memories.on_key(_subject_of(task), branch)
    paths = files or _files_at_work(view, earlier)
    note = _note_for(view, task, branch, step, next_step, risks, paths, source)
    # Saying the same again still marks the moment.
    return saving.remember(transaction, replace(note, supersedes=[m.id for m in earlier])).memory


def end(transaction: Transaction, task: str) -> Memory:
    """Its checkpoint on this branch, or else those on branches that were merged and deleted."""
    root, subject = transaction.snapshot.root, _subject_of(task)
    if not (found := transaction.memories.on_key(subject, _branch_of(root))):
        every = (each for each in transaction.memories.all.active() if each.kind == "checkpoint")
        its = (each for each in every if fold_name(each.subject) == fold_name(subject))
        found = [each for each in its if not git.has_branch(root, each.key)]
    if not found:
        raise NotFoundError(f"the task {task!r} has no open checkpoint on this branch")
    return amending.archive(transaction, found)[0]


def open_ones(snapshot: Snapshot) -> tuple[Checkpoint, ...]:
    """Those of this branch, newest first."""
    if not (found := list(snapshot.index.holding([CHECKPOINT]))):
        return ()
    branch = _branch_of(snapshot.root)
    ours = sorted((m for m in found if m.key == branch), key=lambda m: (-m.age_order, m.id))
    return tuple(read(v, snapshot.view) for v in map(snapshot.appraise, ours) if v.state != "stale")


def _files_at_work(view: View, earlier: Sequence[Memory]) -> list[str]:
    known = (path for each in earlier for path in _files_of(each))
    changed = filter(is_project_code, git.changed_files(view.root))
    readable = (each for each in dict.fromkeys([*changed, *known]) if not view.obstacle(each))
    return list(islice(readable, MOST_FILES))


def _branch_of(root: Path) -> str:
    return git.branch(root) or "HEAD"


def _subject_of(task: str) -> str:
    return f"task: {task.strip()}"


def _note_for(
    view: View,
    task: str,
    branch: str,
    step: str,
    next_step: str,
    risks: Sequence[str],
    files: Sequence[str],
    source: str,
) -> Note:
    if not task.strip():
        raise KillickError("the task is empty")
    if len(files) > MOST_FILES:
        raise KillickError(f"a checkpoint can have {MOST_FILES} files at most")
    paths = [parse_anchor(made_relative(f"exists:{each}", view.root)).path for each in files]
    if blocked := next(filter(view.obstacle, paths), None):
        raise KillickError(f"{blocked} {view.obstacle(blocked)}")
    said = {"step": step.strip(), "next": next_step.strip()}
    parts = [f"{name}: {words}" for name, words in said.items() if words]
    parts += [f"risk: {each.strip()}" for each in risks]
    value = {
        **said,
        "risks": list(risks),
        "files": {path: _digest(view, path) for path in paths},
    }
    claim = "; ".join([f"Task “{task.strip()}” on {branch}", *parts])
    subject = _subject_of(task)
    if len(claim) > LONGEST_CLAIM or len(task) > _LONGEST_TASK:
        raise KillickError(
            f"a task has at most {_LONGEST_TASK} characters, and its checkpoint {LONGEST_CLAIM}"
        )
    return Note(
        claim,
        source=source,
        force=True,
        kind="checkpoint",
        subject=subject,
        key=branch,
        value=value,
    )


def read(verdict: Verdict, view: View) -> Checkpoint:
    """Makes do with whatever a hand has left of its value."""
    memory = verdict.memory
    fields = value if isinstance(value := values.decode(memory.value), dict) else {}
    risks = fields["risks"] if isinstance(fields.get("risks"), list) else []
    files = _files_of(memory)
    return Checkpoint(
        verdict,
        task=memory.subject.removeprefix(_subject_of("")),
        branch=memory.key,
        step=str(fields.get("step", "")),
        next=str(fields.get("next", "")),
        risks=tuple(map(str, risks)),
        files=tuple(files),
        changed=tuple(path for path, digest in files.items() if _digest(view, path) != digest),
        absent=tuple(p for p, digest in files.items() if digest == _ABSENT == _digest(view, p)),
    )


def _files_of(memory: Memory) -> dict[str, object]:
    value = values.decode(memory.value)
    files = value.get("files") if isinstance(value, dict) else None
    return files if isinstance(files, dict) else {}


def _digest(view: View, path: str) -> str:
    if not path.isprintable():  # Only a hand writes such a path, and a NUL in it would raise.
        return _ABSENT
    if source := view.source(path):
        return source.digest
    return view.obstacle(path) or _ABSENT
