"""What a memory can be looked up by exactly: its tags, files and symbols."""

import posixpath
from collections.abc import Iterator

from killick.code.names import fold, path_of, split_name
from killick.evidence.anchors import AnchorError, parse_anchor
from killick.evidence.claims.mentions import Wording
from killick.memory.record import SUBJECT_LINK_TYPES, Memory, fold_name
from killick.recall.conflict_keys import conflict_keys_of
from killick.recall.error_names import errors_named

LOCKED, TRIGGERED, OPEN_ISSUE, CHECKPOINT = "locked", "triggered", "open issue", "checkpoint"
SUPPORTED = "rests on others"
MAP = "map"
REACH, SCOPE, FOLDER, ERROR = "reach ", "scope ", "folder ", "error "
NAME = "name "
"""Opens the key of every name that a memory gives to a subject."""


def subject_key(subject: str) -> str:
    return f"subject {fold_name(subject)}"


def name_key(name: str) -> str:
    return NAME + fold_name(name)


def owner_key(name: str) -> str:
    return f"owner {fold(name)}"


def tag_key(tag: str) -> str:
    return f"tag {tag.lower()}"


def path_key(path: str) -> str:
    """A path in full, or by its last parts."""
    return f"path {path.casefold()}"


def evidence_key(path: str) -> str:
    """A file that the memory is about."""
    return f"evidence {path}"


def reach_key(path: str) -> str:
    """A file in which an edit could change its verdict."""
    return REACH + path


def scope_key(glob: str) -> str:
    return SCOPE + glob


def folder_key(path: str) -> str:
    """A folder whose seal lets it be followed."""
    return FOLDER + path


def error_key(error: str) -> str:
    return ERROR + error


def heir_key(memory_id: str) -> str:
    return f"supersedes {memory_id}"


def symbol_key(parts: tuple[str, ...]) -> str:
    return f"symbol {'.'.join(map(fold, parts[-2:]))}"


def keys_of(memory: Memory) -> set[str]:
    keys = {*map(tag_key, memory.tags), *map(heir_key, memory.supersedes)}
    filed, _ = conflict_keys_of(memory)
    keys.update(filed, [LOCKED] * memory.locked, [TRIGGERED] * memory.is_triggered)
    keys.update([SUPPORTED] * bool(memory.supports), map(scope_key, memory.applies_to))
    said = "" if memory.is_map else f"{memory.claim}\n{memory.body}"
    keys.update([MAP] * memory.is_map, map(error_key, errors_named(said)))
    if memory.subject:
        targets = (each for kind in SUBJECT_LINK_TYPES for each in memory.linked(kind))
        keys.update(map(name_key, [memory.subject, *memory.aliases, *targets]))
        keys.add(subject_key(memory.subject))
    keys.update([OPEN_ISSUE] * memory.is_open_issue, [CHECKPOINT] * (memory.kind == "checkpoint"))
    for spec in memory.anchors:
        try:
            anchor = parse_anchor(spec)
        except AnchorError:
            continue
        if anchor.kind == "absent":
            keys.add(scope_key(anchor.path))
            continue
        folders = anchor.path.split("/") if anchor.path else []
        keys.update(path_key("/".join(folders[start:])) for start in range(len(folders)))
        seal = memory.seal_of(spec)
        constants = [path_of(pin.via) for pin in seal.pins if pin.via] if seal else []
        keys.update(map(evidence_key, filter(None, [anchor.path, *constants])))
        reached = [path for path, _ in seal.blobs] if seal else []
        keys.update(map(reach_key, filter(None, [anchor.path, *constants, *reached])))
        if anchor.kind == "exists" and seal and not seal.shape:
            keys.add(folder_key(anchor.path))
        if anchor.kind == "symbol":
            parts = split_name(anchor.target)
            keys |= {symbol_key(parts), symbol_key(parts[-1:]), *map(owner_key, parts[:-1])}
    return keys


def keys_in(query: str) -> Iterator[list[str]]:
    """For each symbol or path that a query spells out, its keys, the most exact first."""
    wording = Wording(query)
    for mention in wording.names:
        if mention.is_code or len(wording.names) == 1:
            yield [symbol_key(mention.parts), symbol_key(mention.parts[-1:])]
    for parts in (path.split("/") for path in paths_in(query)):
        yield [path_key("/".join(parts[start:])) for start in range(len(parts))]


def paths_in(query: str) -> Iterator[str]:
    return (posixpath.normpath(each.text.replace("\\", "/")) for each in Wording(query).paths())
