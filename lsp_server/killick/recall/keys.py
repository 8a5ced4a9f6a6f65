"""What a memory can be looked up by exactly: its tags, files and symbols."""

import posixpath
from collections.abc import Iterator

from killick.code.names import fold, split_name
from killick.evidence.anchors import AnchorError, parse_anchor
from killick.evidence.claims import Claim
from killick.evidence.gist import gist_of
from killick.memory.record import Memory

LOCKED, TRIGGERED = "locked", "triggered"


def kin_keys(memory: Memory) -> list[str]:
    """Two memories that could conflict have one of these in common."""
    pair = (f"pair {each}" for each in (memory.id, *memory.linked("contradicts")))
    return [*pair, f"gist {' '.join(gist_of(memory.claim).skeleton)}"]


def tag_key(tag: str) -> str:
    return f"tag {tag.lower()}"


def path_key(path: str) -> str:
    """A path in full, or by its last parts."""
    return f"path {path}"


def evidence_key(path: str) -> str:
    """A file in which an edit could break the memory."""
    return f"evidence {path}"


def heir_key(memory_id: str) -> str:
    return f"supersedes {memory_id}"


def symbol_key(parts: tuple[str, ...]) -> str:
    return f"symbol {'.'.join(map(fold, parts[-2:]))}"


def keys_of(memory: Memory) -> set[str]:
    keys = {*map(tag_key, memory.tags), *map(heir_key, memory.supersedes)}
    keys.update(kin_keys(memory), [LOCKED] * memory.locked, [TRIGGERED] * memory.is_triggered)
    for spec in memory.anchors:
        try:
            anchor = parse_anchor(spec)
        except AnchorError:
            continue
        folders = anchor.path.split("/") if anchor.path else []
        keys.update(path_key("/".join(folders[start:])) for start in range(len(folders)))
        seal = memory.seal_of(spec)
        constants = [pin.via.partition("::")[0] for pin in seal.pins if pin.via] if seal else []
        keys.update(map(evidence_key, filter(None, [anchor.path, *constants])))
        if anchor.kind == "symbol":
            parts = split_name(anchor.target)
            keys |= {symbol_key(parts), symbol_key(parts[-1:])}
    return keys


def keys_in(query: str) -> Iterator[list[str]]:
    """For each symbol or path that a query spells out, its keys, the most exact first."""
    claim = Claim(query)
    for mention in claim.names:
        if mention.is_code or len(claim.names) == 1:
            yield [symbol_key(mention.parts), symbol_key(mention.parts[-1:])]
    for mention in claim.paths():
        parts = posixpath.normpath(mention.text.replace("\\", "/")).split("/")
        yield [path_key("/".join(parts[start:])) for start in range(len(parts))]
