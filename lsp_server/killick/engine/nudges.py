"""When to suggest a checkpoint or a memory to an agent. Each is suggested once at most."""

from collections.abc import Sequence

from killick.evidence.claims.english import stem
from killick.recall.terms import terms
from killick.recall.vocabulary import CHATTER, is_routine
from killick.render.text import one_line
from killick.results.handoffs import Checkpoint
from killick.userdata.sessions import Session, Task

_DRIFTING_PROMPTS = 2
_MUCH_WORK = 12
_STEM = 5


def for_drift(
    prompt: str, checkpoints: Sequence["Checkpoint"], task: Task, session: Session
) -> list[str]:
    """The task is that of any open checkpoint, or else the one for which files were changed."""
    if checkpoints:
        name = checkpoints[0].task
        about = [text for each in checkpoints for text in _words_of(each)]
    else:
        work = task.work()
        name, about = work[0].prompt if work else "", [f"{w.prompt} {w.path}" for w in work]
    if not (name and (said := _topic(prompt))):
        return []
    drifting = task.count_drift(is_adrift=said.isdisjoint(_topic(" ".join(about))))
    if drifting < _DRIFTING_PROMPTS or not session.tell_for_good("the drift"):
        return []
    advice = "if it is unfinished, call checkpoint, so that it can be taken up again"
    return [one_line(f"The prompts have left the task “{name}”; {advice}")]


def for_work(last_saved: float, task: Task, session: Session) -> list[str]:
    unsaved = [each for each in task.work() if each.time > last_saved]
    if len(unsaved) < _MUCH_WORK or not session.tell_for_good("the work"):
        return []
    return [f"{len(unsaved)} edits and no memory saved; remember what took effort to learn"]


def _words_of(checkpoint: "Checkpoint") -> list[str]:
    return [checkpoint.task, checkpoint.step, checkpoint.next, *checkpoint.risks, *checkpoint.files]


def _topic(text: str) -> set[str]:
    telling = (each for each in terms(text[:20_000]) if not (each in CHATTER or is_routine(each)))
    return {stem(each)[:_STEM] for each in telling}
