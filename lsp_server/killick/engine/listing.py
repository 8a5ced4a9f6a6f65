"""Browsing a store: every memory that fits some filters, with no ranking and no record."""

from typing import NamedTuple, get_args

from killick.base import globs
from killick.engine.snapshot import Snapshot
from killick.evidence.verdicts import Condition, Verdict
from killick.memory.record import Memory, Status
from killick.trust.rules import has_in_scope

STATES = (*get_args(Condition), *(each for each in get_args(Status) if each != "active"))


class Filters(NamedTuple):
    """An empty one lets all through."""

    state: str = ""
    """A condition, or the status of memories that are no longer active."""
    kind: str = ""
    tag: str = ""
    author: str = ""


def listing(snapshot: Snapshot, filters: Filters) -> list[Verdict]:
    status = filters.state if filters.state in get_args(Status) else "active"
    stored = snapshot.memories.oldest_first()
    verdicts = (snapshot.appraise(m) for m in stored if m.status == status and _fits(m, filters))
    return [each for each in verdicts if filters.state in ("", status, each.condition)]


def is_about(verdict: Verdict, path: str) -> bool:
    """`path` is a file, a folder or a glob."""
    places = filter(None, (each.path for each in verdict.anchors))
    is_anchored = any(f"{p}/".startswith(f"{path}/") or globs.matches(path, p) for p in places)
    return is_anchored or has_in_scope(verdict.memory, path)


def _fits(memory: Memory, filters: Filters) -> bool:
    return (
        filters.kind in ("", memory.kind)
        and filters.tag.casefold() in ("", *map(str.casefold, memory.tags))
        and filters.author.casefold() in memory.author.casefold()
    )
