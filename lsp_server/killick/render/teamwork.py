"""Hand-offs, histories and grounds as text."""

from collections.abc import Sequence

from killick.base.times import format_time
from killick.render import text
from killick.results.teamwork import Brief, Checkpoint, Chronicle, Grounds, Version

_MOST_CHECKPOINTS, _MOST_ISSUES, _MOST_FILES = 3, 8, 6


def brief(result: Brief, is_whole: bool = False) -> list[str]:
    """An agent gets the newest few, and a count of the rest."""
    checkpoints = result.checkpoints[: None if is_whole else _MOST_CHECKPOINTS]
    issues = result.issues[: None if is_whole else _MOST_ISSUES]
    left_out = [
        (len(result.checkpoints) - len(checkpoints), "more open checkpoint", ""),
        (len(result.issues) - len(issues), "more open issue", ""),
        (result.hidden, "stale open issue", "; verify says why"),
        (result.unreadable, "unreadable memory file", "; verify says why"),
    ]
    return [
        *(text.locked_rule(each, is_brief=False) for each in result.rules),
        *map(checkpoint, checkpoints),
        *(text.line(each) for each in issues if not each.memory.locked),
        *(f"({text.counted(count, name)}{advice})" for count, name, advice in left_out if count),
    ]


def checkpoint(result: Checkpoint) -> str:
    verdict, memory = result.verdict, result.verdict.memory
    if not memory.is_active:
        return text.one_line(f"{verdict.id} [done] Task “{result.task}” on {result.branch}")
    unchanged = [each for each in result.files if each not in (*result.changed, *result.absent)]
    files = {"changed since": result.changed, "unchanged": unchanged, "not found": result.absent}
    remarks = [text.provenance(memory)]
    remarks += [f"{name}: {_some(paths)}" for name, paths in files.items() if paths]
    remarks += [f"in tension with {', '.join(verdict.tensions)}"] if verdict.tensions else []
    return text.one_line(f"{verdict.id} [checkpoint] {verdict.claim} — {'; '.join(remarks)}")


def chronicle(result: Chronicle) -> str:
    writers = (
        f"{each.author or 'somebody'}{f' via {each.source}' if each.source else ''}"
        f" ({each.statements})"
        for each in result.writers
    )
    lines = [line for each in result.versions for line in _version(each)]
    return "\n".join([*lines, text.one_line(f"writers: {', '.join(writers)}")])


def grounds(result: Grounds) -> str:
    sections = {
        "supports": result.supports,
        "dependants": result.dependants,
        "tensions": result.tensions,
    }
    lines = [text.details(result.verdict)]
    for title, verdicts in sections.items():
        lines += [f"{title}:" if verdicts else f"{title}: none"]
        lines += [f"  {text.line(each)}" for each in verdicts]
    return "\n".join(lines)


def _version(version: Version) -> list[str]:
    memory = version.verdict.memory
    facts = [text.provenance(memory)]
    facts += [f"reason: {memory.reason}"] if memory.reason else []
    facts += [f"{memory.status} {format_time(version.until)}"] if version.until else []
    facts += [memory.retracted_because] if memory.retracted_because else []
    return [text.line(version.verdict), f"  {text.one_line('; '.join(facts))}"]


def _some(paths: Sequence[str]) -> str:
    rest = len(paths) - _MOST_FILES
    return ", ".join(paths[:_MOST_FILES]) + f" and {rest} more" * (rest > 0)
