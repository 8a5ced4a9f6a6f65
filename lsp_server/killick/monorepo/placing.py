"""Which store a note belongs in, and its paths as they are from there."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from killick.base import globs
from killick.base.errors import KillickError
from killick.evidence.anchors import parse_anchor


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


def _inside(path: str, folder: str) -> str:
    if not path.startswith(f"{folder}/"):
        raise KillickError(f"{path} is outside {folder}, in whose store this memory is")
    return path.removeprefix(f"{folder}/")
