"""Hand-offs. A checkpoint is a keyed memory: its task is the subject, and its branch the key."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from killick.base.errors import KillickError
from killick.code import git
from killick.code.view import View
from killick.evidence.anchors import made_relative, parse_anchor
from killick.evidence.verdicts import Verdict
from killick.memory.format import values
from killick.memory.format.memory_file import LONGEST_CLAIM
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.results.teamwork import Checkpoint

MOST_FILES = 50
_LONGEST_TASK = 150
_ABSENT = ""


def branch_of(root: Path) -> str:
    return git.branch(root) or "HEAD"


def subject_of(task: str) -> str:
    return f"task: {task.strip()}"


def note_for(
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
    subject = subject_of(task)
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
    files = files_of(memory)
    return Checkpoint(
        verdict,
        task=memory.subject.removeprefix(subject_of("")),
        branch=memory.key,
        step=str(fields.get("step", "")),
        next=str(fields.get("next", "")),
        risks=tuple(map(str, risks)),
        files=tuple(files),
        changed=tuple(path for path, digest in files.items() if _digest(view, path) != digest),
        absent=tuple(p for p, digest in files.items() if digest == _ABSENT == _digest(view, p)),
    )


def files_of(memory: Memory) -> dict[str, object]:
    value = values.decode(memory.value)
    files = value.get("files") if isinstance(value, dict) else None
    return files if isinstance(files, dict) else {}


def on_branch(memories: Iterable[Memory], branch: str) -> list[Memory]:
    """Newest first."""
    found = (each for each in memories if each.key == branch)
    return sorted(found, key=lambda each: (-each.age_order, each.id))


def _digest(view: View, path: str) -> str:
    if not path.isprintable():  # Only a hand writes such a path, and a NUL in it would raise.
        return _ABSENT
    if source := view.source(path):
        return source.digest
    return view.obstacle(path) or _ABSENT
