"""An import and a discovery, as text and as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from killick.importing.candidates import Fate, Outcome
from killick.importing.discovery import Find
from killick.render.payloads import Payload
from killick.render.text import counted, flags, memories, one_line

_KINDS = {
    "instructions": "instructions for agents",
    "notes": "an agent's notes",
    "claude-code": "Claude Code's own memory of this project",
    "decisions": "decision records",
    "facts": "perhaps entity, key and value facts",
    "conversations": "perhaps a claude.ai export, for your personal store",
    "memories": "perhaps claude.ai's memory of you, for your personal store",
    "aelfrice": "an aelfrice database",
    "dialeto": "Dialeto notes",
}
_TALLIES: dict[Fate, str] = {
    "known": "known already",
    "older": "too old",
    "left-out": "left out",
    "conflict": "in conflict",
    "failed": "failed",
}


def as_json(outcomes: Sequence[Outcome], dry_run: bool) -> Payload:
    counts = Counter(each.fate for each in outcomes)
    notes = [
        {
            "outcome": each.fate,
            "origin": each.origin,
            "claim": each.claim or None,
            "reason": each.reason or None,
            "id": each.verdict.id if each.verdict and not dry_run else None,
            "state": each.verdict.state if each.verdict else None,
            "locked": bool(each.verdict and each.verdict.memory.locked),
            "personal": each.is_personal,
            "anchors": list(each.verdict.memory.anchors) if each.verdict else [],
        }
        for each in outcomes
        if each.fate != "older"
    ]
    tallies = {fate: counts[fate] for fate in get_args(Fate)}
    return {"dry_run": dry_run, "counts": tallies, "notes": notes}


def as_text(outcomes: Sequence[Outcome], dry_run: bool) -> str:
    """What needs a look comes last, where it is seen."""
    verdicts = [each.verdict for each in outcomes if each.verdict]
    lines = [
        f"{'' if dry_run else each.id} [{flags(each)}] {each.claim} "
        f"({each.memory.origin}{', locked' if each.memory.locked else ''})"
        for each in verdicts
    ]
    lines += [
        f"{each.origin}: {_TALLIES[each.fate]}: {each.reason}" for each in outcomes if each.reason
    ]
    done = f"{'would import' if dry_run else 'imported'} {memories(len(verdicts))}"
    if personal := sum(each.is_personal for each in outcomes if each.verdict):
        done += f" ({'all' if personal == len(verdicts) else personal} into your personal store)"
    elif verdicts:
        done += f" ({sum(each.is_verified for each in verdicts)} verified)"
    counts = Counter(each.fate for each in outcomes)
    tallies = [f"{counts[fate]} {words}" for fate, words in _TALLIES.items() if counts[fate]]
    return "\n".join(map(one_line, [*lines, ", ".join([done, *tallies])]))


def finds_as_json(finds: Sequence[Find]) -> Payload:
    return {"sources": [each._asdict() for each in finds]}


def finds_as_text(finds: Sequence[Find]) -> str:
    if not finds:
        return "found nothing to import; `killick onboard` proposes memories without any notes"
    width = max(len(each.path) for each in finds)
    lines = [f"{one_line(each.path):<{width}}  {_KINDS[each.kind]}" for each in finds]
    advice = "preview one with `killick import SOURCE --dry-run`"
    return "\n".join([*lines, f"{counted(len(finds), 'source')}, none opened; {advice}"])
