"""Which memories have been stale for long.

No file records when a memory went stale, so this counts only what can be shown: the date on
which it expired, or that it was broken in every commit at which the branch has stood since.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime

from killick.base.errors import KillickError
from killick.base.progress import Progress, tracked
from killick.code import git
from killick.code.git import timeline
from killick.code.git.timeline import CommitFiles
from killick.evidence.anchors import parse_anchor
from killick.evidence.history.baseline import Baseline
from killick.evidence.judge import Judge, expiry
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.store.folder import Store


def stale_since(
    moment: datetime, verdicts: Sequence[Verdict], judge: Judge, store: Store, progress: Progress
) -> Iterator[Verdict]:
    suspects = []
    for verdict in verdicts:
        if _is_surely_stale(verdict) and (moment >= judge.now or _had_expired(verdict, moment)):
            yield verdict
        elif _is_surely_broken(verdict) and _is_on_record(verdict, judge):
            suspects.append(verdict)
    if not suspects or not (commits := timeline.commits_back_to(store.root, moment)):
        return
    snapshot = None
    for commit in tracked(commits, progress):
        snapshot = CommitFiles(judge.view.disk, commit, snapshot)
        baseline = Baseline(snapshot, store, judge.now)
        suspects = [each for each in suspects if _is_surely_broken(baseline.earlier(each))]
        if not suspects:
            return
    yield from suspects


def _is_surely_stale(verdict: Verdict) -> bool:
    return verdict.state == "stale" and verdict.reason_code != "unparsed"


def _is_surely_broken(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.is_broken and _is_surely_stale(verdict)


def _had_expired(verdict: Verdict, moment: datetime) -> bool:
    # A memory with broken evidence did not expire as an unanchored one does.
    is_proven = verdict.is_broken or any(each.proves for each in verdict.anchors)
    expires = expiry(verdict.memory, is_proven)
    return expires is not None and expires <= moment


def _is_on_record(verdict: Verdict, judge: Judge, seen: tuple[str, ...] = ()) -> bool:
    """Whether git saw what broke it. A file that git never had may have gone a minute ago."""
    broken = (each for each in verdict.anchors if each.state == "stale")
    return verdict.id not in seen and all(
        _is_tracked(each, judge, (*seen, verdict.id)) for each in broken
    )


def _is_tracked(evidence: Evidence, judge: Judge, seen: tuple[str, ...]) -> bool:
    root = judge.view.root
    if path := evidence.path:
        return bool(git.commits(root, path, 1)) and not git.is_ignored(root, [path])
    try:
        support = judge.find(parse_anchor(evidence.spec).target)
    except KillickError:  # The memory files say so themselves, and they are in the commits.
        return True
    return not support.is_active or _is_on_record(judge.verdict(support), judge, seen)
