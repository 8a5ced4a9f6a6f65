"""Paths between the user's folder and a store below it, and several stores' answers as one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from killick.base import globs
from killick.base.errors import KillickError
from killick.base.paths import with_prefix
from killick.evidence.anchors import parse_anchor
from killick.evidence.cards.card import Row, Section
from killick.evidence.verdicts import Change, Evidence, Place, Verdict
from killick.memory.memory_set import Problem
from killick.memory.record import Memory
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


def deepest_holder(folders: Iterable[str], anchors: Sequence[str], scopes: Sequence[str]) -> str:
    """The folder that holds all that these anchors and patterns are about. Empty for the top."""
    parsed = list(map(parse_anchor, anchors))
    patterns = (*scopes, *(each.path for each in parsed if each.kind == "absent"))
    taken = (p.removeprefix("./").lstrip("/") for each in patterns for p in globs.listed_in(each))
    paths = [*(each.file for each in parsed if each.file), *(p for p in taken if p[:1] != "!")]
    holders = (f for f in folders if paths and all(path.startswith(f"{f}/") for path in paths))
    return max(holders, key=len, default="")


def anchor_from_below(spec: str, folder: str) -> str:
    anchor = parse_anchor(spec) if folder else None
    if anchor is None or anchor.kind == "memory":
        return spec
    if anchor.kind == "absent":
        return str(replace(anchor, path=glob_from_below(anchor.path, folder)))
    return str(replace(anchor, path=_inside(anchor.path, folder)))


def glob_from_below(glob: str, folder: str) -> str:
    def rebased(pattern: str) -> str:
        sign, path = "!" * pattern.startswith("!"), pattern.removeprefix("!")
        if "/" not in path or path.startswith("**/"):  # It fits at any depth.
            return pattern
        return f"{sign}/{_inside(path.removeprefix('./').lstrip('/'), folder) or '**'}"

    return ", ".join(map(rebased, globs.listed_in(glob))) if folder else glob


def joined(results: Sequence[_Result]) -> _Result:
    """Lists follow one another, and counts add up. Of anything else, the first that is set."""
    given: list[Any] = [each for each in results if each is not None]
    first: Any = given[0] if given else None
    if is_dataclass(first) and not isinstance(first, type):
        parts = {f.name: joined([getattr(each, f.name) for each in given]) for f in fields(first)}
        first = replace(first, **parts)
    elif isinstance(first, list | tuple):
        first = type(first)(chain.from_iterable(given))
    elif isinstance(first, dict):
        first = {key: joined([each.get(key) for each in given]) for key in chain(*given)}
    elif type(first) is int:
        first = sum(given)
    return first  # type: ignore[no-any-return]


def _inside(path: str, folder: str) -> str:
    if not path.startswith(f"{folder}/"):
        raise KillickError(f"{path} is outside {folder}, in whose store this memory is")
    return path.removeprefix(f"{folder}/")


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
            parts[name] = _in_words(parts[name], _paths_of(value), prefix)
    elif isinstance(value, Change) and value.diff:
        parts["diff"] = _DIFF_HEADER.sub(
            lambda old: f"--- a/{move(old[1])}\n+++ b/{move(old[2])}", value.diff
        )
    return replace(value, **parts)


def _paths_of(finding: Evidence | Verdict) -> set[str]:
    if isinstance(finding, Verdict):
        return {path for each in finding.anchors for path in _paths_of(each)}
    anchored = finding.spec.partition(":")[2].partition("::")[0]
    found = (finding.path, finding.blame and finding.blame.path, *(c.path for c in finding.changes))
    return {*filter(None, found), *[anchored] * (not finding.spec.startswith("memory:"))}


def _in_words(text: str, paths: set[str], prefix: str) -> str:
    """A path stands as a word of its own in a reason."""
    spelled = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    named = rf"(?<!\S)(?:{spelled})(?![\w/-]|\.\w)"
    return re.sub(named, lambda match: with_prefix(prefix, match[0]), text) if paths else text
