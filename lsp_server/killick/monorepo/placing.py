"""Which store a note belongs in, and its paths as they are from there."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from killick.base import globs
from killick.base.errors import KillickError
from killick.engine.saving import meets_a_memory
from killick.engine.snapshot import Snapshot
from killick.evidence.anchors import parse_anchor
from killick.evidence.drafting import drafted
from killick.memory.note import Note
from killick.memory.record import Memory


def deepest_holder(folders: Iterable[str], anchors: Sequence[str], scopes: Sequence[str]) -> str:
    """The folder that holds all that these anchors and patterns are about. Empty for the top."""
    parsed = list(map(parse_anchor, anchors))
    patterns = (*scopes, *(each.path for each in parsed if each.kind == "absent"))
    taken = (p.removeprefix("./").lstrip("/") for each in patterns for p in globs.listed_in(each))
    paths = [*(each.file for each in parsed if each.file), *(p for p in taken if p[:1] != "!")]
    holders = (f for f in folders if paths and all(path.startswith(f"{f}/") for path in paths))
    return max(holders, key=len, default="")


def meeting_place(
    stores: Mapping[str, Snapshot], nearest: str, note_in: Callable[[str], Note]
) -> str:
    """Keys and conflicts are settled within a store, so a note joins the memory that it meets.

    That may be above the `nearest` store, but never beside it.
    """
    above = sorted((f for f in stores if not f or nearest.startswith(f"{f}/")), reverse=True)
    with suppress(KillickError):  # The nearest store will say what is wrong with it.
        for folder in (nearest, *above) if nearest and above else ():
            if meets_a_memory(stores[folder], note_in(folder)):
                return folder
    return nearest


def expect(store: Snapshot, note: Note) -> None:
    """Lets the later notes of a batch meet this one, which is not saved yet."""
    store.memories.put(drafted(Memory(secrets.token_hex(4), ""), note, (), (), store.judge))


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
