"""The second half of `review`: the worklist, with a key for each move that a person can make."""

from collections.abc import Callable
from functools import partial

from killick.base.errors import KillickError
from killick.cli.keyboard import Keyboard
from killick.cli.output import say
from killick.project import Project
from killick.render import reports, text
from killick.results.upkeep import Chore

KEYS = {
    "a": "accept",
    "d": "dismiss",
    "c": "confirm",
    "1": "keep the first",
    "2": "keep the second",
}


def chores_of(project: Project) -> list[Chore]:
    """Without the doubts and violations, which the first half has been through."""
    return [each for each in project.worklist() if each.kind not in ("doubt", "violation")]


def walk_worklist(project: Project, keyboard: Keyboard, labels: dict[str, str]) -> bool:
    """False if the user has left."""
    chores = chores_of(project)
    for number, chore in enumerate(chores, start=1):
        # An earlier move may have settled it.
        if number > 1 and chore not in project.worklist():
            continue
        moves = _moves(project, chore)
        say(f"── worklist, {number} of {len(chores)}\n{reports.worklist([chore])}\n")
        keys = [*moves, "n", "q"]
        key = keyboard.key("  ".join(f"[{each}] {labels[each]}" for each in keys), keys)
        if key in moves:
            try:
                moves[key]()
                say("done\n")
            except KillickError as refusal:
                say(f"{text.receipt(refusal)}\n")
        elif key != "n":
            return False
    return True


def _disputed_lock(project: Project, chore: Chore) -> str | None:
    """The locked one, if the tension is with a branch that retired it."""
    sides = [project.get(each).memory for each in chore.ids]
    return next((each.id for each in sides if each.retired_elsewhere), None)


def _moves(project: Project, chore: Chore) -> dict[str, Callable[[], object]]:
    first, last = chore.ids[0], chore.ids[-1]
    if chore.kind == "inbox":
        return {
            key: partial(project.consolidate, [{"action": KEYS[key], "id": first}], source="cli")
            for key in "ad"
        }
    if chore.kind == "tension" and (lock := _disputed_lock(project, chore)):
        return {
            "1": partial(project.lock, lock, locked=lock == first),
            "2": partial(project.lock, lock, locked=lock != first),
        }
    if chore.kind in ("tension", "near-duplicate"):
        return {
            "1": partial(project.retract, last, reason=f"{first} was kept"),
            "2": partial(project.retract, first, reason=f"{last} was kept"),
        }
    if chore.kind in ("gap", "no-trigger"):
        return {}
    keep = {"c": project.confirm} if chore.kind == "open-question" else {"r": project.reseal}
    return {key: partial(move, first) for key, move in {**keep, "x": project.retract}.items()}
