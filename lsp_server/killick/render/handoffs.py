"""The brief and checkpoints, as text."""

from killick.render import text
from killick.results.handoffs import Brief, Checkpoint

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
    remarks += [
        f"{name}: {text.first_few(paths, _MOST_FILES)}" for name, paths in files.items() if paths
    ]
    remarks += [f"in tension with {', '.join(verdict.tensions)}"] if verdict.tensions else []
    return text.one_line(f"{verdict.id} [checkpoint] {verdict.claim} — {'; '.join(remarks)}")
