"""A memory as the plain values that the memo takes."""

import marshal
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from killick.frozen import Frozen, as_dict, restored
from killick.memory.record import AnchorSeal, Memory, Pin, Seal, Twin

_Fields = dict[str, Any]
_TIMES = ("created", "updated", "expires")
_PARTS: dict[str, type[Frozen]] = {"pins": Pin, "twins": Twin}


def pack(memory: Memory) -> _Fields:
    fields = vars(memory).copy()
    for name in _TIMES:
        if moment := fields.get(name):
            fields[name] = moment.isoformat()
    if seal := memory.seal:
        fields["seal"] = seal.claim, marshal.dumps(list(map(_pack_anchor, seal.anchors)))
    return fields


def unpack(fields: _Fields) -> Memory:
    for name in _TIMES:
        if moment := fields.get(name):
            fields[name] = datetime.fromisoformat(moment)
    if seal := fields.get("seal"):
        fields["seal"] = restored(_PackedSeal, {"claim": seal[0], "_anchors": seal[1]})
    return restored(Memory, fields)


class _PackedSeal(Seal):
    """Half of a memory is its seal, which is not looked at while its findings are in the memo."""

    if not TYPE_CHECKING:

        @cached_property
        def anchors(self) -> tuple[AnchorSeal, ...]:
            if isinstance(found := self._anchors, bytes):
                found = vars(self)["_anchors"] = tuple(map(_unpack_anchor, marshal.loads(found)))
            return found

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seal) and as_dict(self) == as_dict(other)

    __hash__ = Seal.__hash__


def _pack_anchor(anchor: AnchorSeal) -> _Fields:
    return vars(anchor) | {name: list(map(vars, getattr(anchor, name))) for name in _PARTS}


def _unpack_anchor(fields: _Fields) -> AnchorSeal:
    for name, kind in _PARTS.items():
        fields[name] = tuple([restored(kind, each) for each in fields[name]])
    return restored(AnchorSeal, fields)
