"""Where the working tree stands, and how it got there."""

from pathlib import Path
from typing import NamedTuple

from killick.base.roots import STORE_NAMES
from killick.code.git import names, prefix, run

_MOST_STEPS = 100
_OWN_COMMITS = ("commit:", "commit (amend):", "commit (initial):", "revert:")
# By the mark that opens a record of `git status`, the fields before its path.
_FIELDS = {"1": 8, "u": 10}


class Status(NamedTuple):
    head: str
    """Empty before the first commit."""
    changed: list[str]
    """The files that may differ from HEAD, new ones too, outside the stores."""
    conflicts: list[str]


def status(root: Path) -> Status | None:
    """None where there is no repository."""
    flags = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "-uno"]
    paths = [".", *(f":(exclude){each}" for each in STORE_NAMES)]
    if (output := run(root, "status", *flags, "--", *paths, literal=False)) is None:
        return None
    records = names(output)
    head = next(each.split()[-1] for each in records if each.startswith("# branch.oid "))
    marks = {
        each.split(" ", _FIELDS[each[0]])[-1]: each[0] for each in records if each[0] in _FIELDS
    }
    above = prefix(root) if marks and not (root / ".git").exists() else ""
    changed = {path.removeprefix(above): mark for path, mark in marks.items()}
    # `git status` would look for new files in every seal's folder, and take ten times as long.
    stores = (f"--exclude={each}/" for each in STORE_NAMES)
    new = names(run(root, "ls-files", "-z", "--others", "--exclude-standard", *stores))
    conflicts = [path for path, mark in changed.items() if mark == "u"]
    return Status("" if head == "(initial)" else head, [*changed, *new], conflicts)


def has_only_committed_since(root: Path, commit: str) -> bool:
    """Whether HEAD has left a commit by new commits alone, and by no pull, switch or reset."""
    log = run(root, "reflog", "--no-show-signature", f"-{_MOST_STEPS}", "--format=%H %gs") or b""
    steps = [line.partition(" ")[::2] for line in log.decode(errors="replace").splitlines()]
    earlier = [*(head for head, _ in steps[1:]), ""]
    for (head, reason), before in zip(steps, earlier, strict=False):
        if head != before and not reason.startswith(_OWN_COMMITS):
            return False
        if before == commit:
            return True
    return False


def changed_between(root: Path, old: str, new: str) -> list[str]:
    options = ["-r", "--name-only", "-z", "--relative", "--no-renames"]
    return names(run(root, "diff-tree", *options, old, new, "--")) if old and new else []
