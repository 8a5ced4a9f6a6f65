"""Carrying a memory over a rename that is known for certain, without looking at the code."""

from collections.abc import Sequence
from dataclasses import replace

from killick.code.names import path_of
from killick.evidence.anchors import AnchorError, parse_anchor
from killick.memory.record import AnchorSeal, Memory

Renames = Sequence[tuple[str, str]]


def with_renamed_paths(memory: Memory, renames: Renames) -> Memory:
    specs = {spec: _renamed_spec(memory, spec, renames) for spec in memory.anchors}
    renamed = replace(memory, anchors=tuple(specs.values()))
    if (seal := memory.seal) is None:
        return renamed
    anchors = (
        _renamed_seal(each, specs.get(each.anchor, each.anchor), renames) for each in seal.anchors
    )
    if (moved := replace(seal, anchors=tuple(anchors))) == seal or renamed == memory:
        return renamed
    return replace(renamed, seals=(moved,)) if memory.seals else replace(renamed, inline_seal=moved)


def _renamed_spec(memory: Memory, spec: str, renames: Renames) -> str:
    try:
        anchor = parse_anchor(spec)
    except AnchorError:
        return spec
    # The claim itself names this path, so it is left to be followed, and reworded.
    if anchor.kind == "exists" and memory.is_implied(spec):
        return spec
    if (path := _renamed(anchor.path, renames)) == anchor.path:
        return spec
    suffix = f"@{anchor.aletheia_seal}" if anchor.aletheia_seal else ""
    return f"{replace(anchor, path=path)}{suffix}"


def _renamed_seal(seal: AnchorSeal, spec: str, renames: Renames) -> AnchorSeal:
    """Its reach keeps the old paths, which its digests are made of. A check matches them up."""
    return replace(
        seal,
        anchor=spec,
        twins=tuple(replace(each, place=_renamed(each.place, renames)) for each in seal.twins),
        pins=tuple(replace(pin, via=_renamed(pin.via, renames)) for pin in seal.pins),
    )


def _renamed(address: str, renames: Renames) -> str:
    path = path_of(address)
    for old, new in renames:
        if f"{path}/".startswith(f"{old}/"):
            return new + address[len(old) :]
    return address
