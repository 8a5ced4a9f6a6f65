"""Evidence that git knows of and has not checked out, which is unchecked and nobody's fault."""

from dataclasses import replace

from killick.base import globs
from killick.base.paths import is_outside
from killick.code import git
from killick.code.view import View
from killick.evidence.kinds.case import Case
from killick.evidence.verdicts import Evidence


def unless_not_checked_out(case: Case, evidence: Evidence) -> Evidence:
    """An edit to the code that is there still counts."""
    view, anchor = case.view, case.anchor
    if anchor.kind == "absent":
        unseen = view.once(unseen_paths) if evidence.reason_code != "forbidden" else ()
        missing = next((each for each in unseen if globs.matches(anchor.path, each)), None)
    elif evidence.reason_code is None:
        return evidence
    elif _is_unseen(view, anchor.path):
        missing, evidence = anchor.path, case.evidence()
    else:
        there = tuple(each for each in evidence.changes if not _is_unseen(view, each.path))
        if any(each.code != each.sealed_code for each in there):
            return replace(evidence, changes=there)
        reached = (path for path, _ in case.seal.blobs) if case.seal else ()
        missing = next((each for each in reached if _is_unseen(view, each)), None)
    if missing is None:
        return evidence
    unchecked = replace(evidence, state="ok", sealed=False, edited=False, changes=(), rewordings=())
    return replace(unchecked, reason_code="unchecked", reason=f"{missing} is not checked out")


def _is_unseen(view: View, path: str) -> bool:
    if view.exists(path):
        return False
    # A copy without its repository. One that has become a repository has lost that code for good.
    if is_outside(path) and not (view.around.way or (view.root / ".git").exists()):
        return True
    # The path may lie in a submodule, or be a folder of files that were left out.
    return any(
        f"{path}/".startswith(f"{each}/") or each.startswith(f"{path}/")
        for each in view.once(unseen_paths)
    )


def unseen_paths(view: View) -> list[str]:
    """Files and submodules. Ask through `view.once`, since git lists its whole index."""
    return list(map(view.around.from_top, git.not_checked_out(view.around.top_from(view.root))))
