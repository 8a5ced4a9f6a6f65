"""What a change broke of a memory that may have been broken before."""

from collections.abc import Callable
from dataclasses import replace

from killick.evidence.kinds.absent import with_new_breaches
from killick.evidence.verdicts import Evidence, Verdict, gravity


def with_new_faults(
    verdict: Verdict, earlier: Verdict, fault: Callable[[Evidence], object]
) -> Verdict | None:
    """The verdict, told by what an earlier one lacks. None if it has nothing new.

    Anchor by anchor, so that an old fault hides no other. `fault` tells one from another.
    """
    pairs = zip(verdict.anchors, earlier.anchors, strict=True)
    lost = [
        now
        for now, then in pairs
        if now.state == "stale" and not now.breaches and fault(now) != fault(then)
    ]
    breached = with_new_breaches(verdict, earlier)
    if not lost:
        return breached
    unbreached = tuple(replace(each, breaches=()) for each in verdict.anchors)
    anchors = breached.anchors if breached else unbreached
    if any(each.reason == verdict.reason for each in lost):
        return replace(verdict, anchors=anchors)
    cause = max(lost, key=gravity)
    return breached or replace(
        verdict,
        anchors=anchors,
        reason_code=cause.reason_code,
        reason=cause.reason,
        violated=verdict.violated and cause.reason_code in ("pin-lost", "pattern-missing"),
    )
