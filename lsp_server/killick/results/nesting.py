"""An answer from a store below, with its paths as they are from above."""

import re
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any, TypeVar

from killick.base import globs
from killick.base.paths import with_prefix
from killick.code.names import path_of
from killick.evidence.cards.card import Row, Section
from killick.evidence.verdicts import Change, Evidence, Place, Verdict
from killick.memory.memory_set import Problem
from killick.memory.record import Memory, anchor_kind, anchor_target
from killick.results.handoffs import Checkpoint

_Result = TypeVar("_Result")
_PATHS: dict[type, tuple[str, ...]] = {
    Evidence: ("path",),
    Change: ("path",),
    Section: ("path", "successor"),
    Problem: ("path",),
    Checkpoint: ("files", "changed", "absent"),
}
_DIFF_HEADER = re.compile(r"\A--- a/(.*)\n\+\+\+ b/(.*)")


def seen_from_above(result: _Result, folder: str) -> _Result:
    """With `folder` before each path. Anchors stay as they are stored."""
    return _moved(result, f"{folder}/") if folder else result


def _moved(value: Any, prefix: str) -> Any:
    move = partial(with_prefix, prefix)
    if isinstance(value, Memory):
        return replace(value, file=prefix + value.file)
    if isinstance(value, Place):
        return value._replace(path=move(value.path))
    if isinstance(value, list | tuple) and not isinstance(value, Row):
        items = (_moved(each, prefix) for each in value)
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    parts = {each.name: _moved(getattr(value, each.name), prefix) for each in fields(value)}
    for name in (each for each in _PATHS.get(type(value), ()) if parts[each]):
        path = parts[name]
        parts[name] = move(path) if isinstance(path, str) else tuple(map(move, path))
    if isinstance(value, Evidence | Verdict):
        for name in parts.keys() & {"reason", "move"}:
            parts[name] = _in_words(parts[name], _paths_of(value, prefix))
    elif isinstance(value, Change) and value.diff:
        parts["diff"] = _DIFF_HEADER.sub(
            lambda old: f"--- a/{move(old[1])}\n+++ b/{move(old[2])}", value.diff
        )
    return replace(value, **parts)


def _paths_of(finding: Evidence | Verdict, prefix: str) -> dict[str, str]:
    """Each that its words may name, and how that is written from above."""
    if isinstance(finding, Verdict):
        return dict(pair for each in finding.anchors for pair in _paths_of(each, prefix).items())
    kind, anchored = anchor_kind(finding.spec), path_of(anchor_target(finding.spec))
    found = (finding.path, finding.blame and finding.blame.path, *(c.path for c in finding.changes))
    paths = {each: with_prefix(prefix, each) for each in found if each}
    if kind == "absent":
        return {anchored: globs.from_above(anchored, prefix)} | paths
    return paths if kind == "memory" else paths | {anchored: with_prefix(prefix, anchored)}


def _in_words(text: str, paths: dict[str, str]) -> str:
    """A path stands as a word of its own in a reason."""
    spelled = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    named = rf"(?<!\S)(?:{spelled})(?![\w/-]|\.\w)"
    return re.sub(named, lambda match: paths[match[0]], text) if paths else text
