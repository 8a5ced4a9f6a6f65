"""What a memory's file says, as the plain values that the memo takes."""

from datetime import datetime
from typing import Any

from killick.frozen import restored
from killick.memory.record import AnchorSeal, Memory, Pin, Seal, Twin

_Fields = dict[str, Any]
_TIMES = ("created", "updated", "expires")
_PARTS: dict[str, type[Pin | Twin]] = {"pins": Pin, "twins": Twin}


def pack(memory: Memory) -> _Fields:
    fields = vars(memory).copy()
    for name in _TIMES:
        if moment := fields.get(name):
            fields[name] = moment.isoformat()
    if seal := memory.inline_seal:
        fields["inline_seal"] = seal.claim, list(map(_pack_anchor, seal.anchors)), seal.scheme
    return fields


def unpack(fields: _Fields) -> Memory:
    for name in _TIMES:
        if moment := fields.get(name):
            fields[name] = datetime.fromisoformat(moment)
    if seal := fields.get("inline_seal"):
        claim, anchors, scheme = seal
        fields["inline_seal"] = Seal(claim, tuple(map(_unpack_anchor, anchors)), scheme=scheme)
    return restored(Memory, fields)


def _pack_anchor(anchor: AnchorSeal) -> _Fields:
    return vars(anchor) | {name: list(map(vars, getattr(anchor, name))) for name in _PARTS}


def _unpack_anchor(fields: _Fields) -> AnchorSeal:
    for name, kind in _PARTS.items():
        fields[name] = tuple([restored(kind, each) for each in fields[name]])
    return restored(AnchorSeal, fields)
