"""A seal as text: a JSON file of its own, or in scheme 1 the `seal` key of a memory's file.

The JSON has `scheme`, `claim`, `sealed_by`, `unvetted` and `anchors`. Their keys are the fields of
`Seal`, `AnchorSeal`, `Pin` and `Lookalike` in `record.py`, left out where they have their default.
Each line of a `reach` is a `Dependency`: `SORT DIGEST CODE MEMBER MENTIONED PATH::NAME`, with `-`
for what is empty. A narrowed function's name ends in `{/PATTERN}`, and a path may start with `../`.
"""

import dataclasses
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from sys import intern
from typing import Any

from killick.base.times import format_time, parse_time
from killick.memory.format.front_matter import Value, quoted
from killick.memory.record import (
    SCHEME,
    AnchorSeal,
    Dependency,
    Lookalike,
    Pin,
    Reach,
    Seal,
    SealedBy,
)

_INLINE_SCHEME = 1
_FILE_KEYS = {"role": "pin", "place": "twin", "is_copy": "copy"}
_PARTS = ("twins", "pins", "reach", "blobs")
_READERS: dict[object, Callable[[Any], object]] = {
    str: str,
    int: int,
    bool: lambda value: value in (True, "true"),
    tuple[str, ...]: lambda text: tuple(text.split()),
}
_FIELDS = {
    kind: {
        _FILE_KEYS.get(name, name): (name, _READERS[annotation])
        for name, annotation in kind.__annotations__.items()
        if name not in _PARTS
    }
    for kind in (AnchorSeal, Pin, Lookalike)
}
"""By its key in the file, each field's name and its reader."""
_DAMAGE = (AttributeError, IndexError, KeyError, RecursionError, TypeError, ValueError)
_NOTHING = "-"


def write_seal(seal: Seal) -> bytes:
    at = seal.by.at
    fields = {
        "scheme": seal.scheme,
        "claim": seal.claim,
        "sealed_by": {**asdict(seal.by), "at": at and format_time(at)},
        **({"unvetted": True} if seal.may_be_contradicted else {}),
        "anchors": list(map(_anchor_fields, seal.anchors)),
    }
    return json.dumps(fields, indent=1).encode() + b"\n"


def read_seal(data: bytes) -> Seal | None:
    """None for a seal of another scheme, or a damaged one: its memory is unsealed, not lost."""
    with suppress(*_DAMAGE):
        if (fields := json.loads(data))["scheme"] == SCHEME:
            by = fields["sealed_by"]
            return Seal(
                str(fields["claim"]),
                tuple(map(_read_anchor, fields["anchors"])),
                SealedBy(intern(by["author"]), intern(by["source"]), parse_time(by["at"] or "")),
                may_be_contradicted=bool(fields.get("unvetted")),
            )
    return None


def write_inline_seal(seal: Seal) -> Iterator[str]:
    yield "seal:"
    yield f"  - {{scheme: {seal.scheme}, claim: {quoted(seal.claim)}}}"
    records: list[AnchorSeal | Pin | Lookalike] = []
    for anchor in seal.anchors:
        records += (anchor, *anchor.pins, *anchor.twins)
    for record in records:
        pairs = (
            f"{key}: {quoted(value) if isinstance(value, str) else str(value).lower()}"
            for key, value in _fields(record).items()
        )
        yield f"  - {{{', '.join(pairs)}}}"


def read_inline_seal(lines: Value) -> Seal | None:
    """A flat list, with one line per anchor, pin and twin."""
    with suppress(*_DAMAGE):
        header, *rows = map(_row, lines if isinstance(lines, list) else ())
        anchors: list[dict[str, Any]] = []
        for row in rows:
            if "anchor" in row:
                anchors.append({**row, "pins": [], "twins": []})
            else:
                anchors[-1]["twins" if "twin" in row else "pins"].append(row)
        if header["scheme"] == str(_INLINE_SCHEME):
            return Seal(header["claim"], tuple(map(_read_anchor, anchors)), scheme=_INLINE_SCHEME)
    return None


def _anchor_fields(anchor: AnchorSeal) -> dict[str, Any]:
    reach = anchor.reach
    parts = {
        "pins": list(map(_fields, anchor.pins)),
        "twins": list(map(_fields, anchor.twins)),
        "blobs": dict(anchor.blobs),
        "cut": reach and reach.is_cut,
        "reach": reach and list(map(_dependency_line, reach.dependencies)),
    }
    return _fields(anchor) | {key: value for key, value in parts.items() if value}


def _read_anchor(fields: Mapping[str, Any]) -> AnchorSeal:
    dependencies = tuple(map(_read_dependency, fields.get("reach", ())))
    return AnchorSeal(
        **_values(AnchorSeal, fields),
        pins=tuple(Pin(**_values(Pin, each)) for each in fields.get("pins", ())),
        twins=tuple(Lookalike(**_values(Lookalike, each)) for each in fields.get("twins", ())),
        reach=Reach(dependencies, bool(fields.get("cut"))) if dependencies else None,
        blobs=tuple(_blob(*each) for each in fields.get("blobs", {}).items()),
    )


def _dependency_line(each: Dependency) -> str:
    """The address goes last, since only it may have spaces."""
    words = each.sort, each.digest, each.code, each.member, ",".join(each.mentioned)
    return " ".join([*(word or _NOTHING for word in words), each.address])


@lru_cache(maxsize=2**17)
def _read_dependency(line: str) -> Dependency:
    """Reaches overlap, so the seals of a project share these."""
    *words, address = line.split(" ", 5)
    sort, digest, code, member, mentioned = ("" if each == _NOTHING else each for each in words)
    if "::" not in address or not address.isprintable():
        raise ValueError(line)
    hashes = tuple(filter(None, mentioned.split(",")))
    return Dependency(intern(sort), intern(address), digest, code, member, hashes)


@lru_cache(maxsize=2**14)
def _blob(path: str, blob_id: str) -> tuple[str, str]:
    return path, f"{int(blob_id, 16):016x}"


def _fields(record: AnchorSeal | Pin | Lookalike) -> dict[str, Any]:
    """Those that differ from their default."""
    values = ((each, getattr(record, each.name)) for each in dataclasses.fields(record))
    return {
        _FILE_KEYS.get(each.name, each.name): " ".join(value) if isinstance(value, tuple) else value
        for each, value in values
        if value != each.default and each.name not in _PARTS
    }


def _row(line: Value) -> dict[str, str]:
    if not isinstance(line, dict):
        raise TypeError(line)
    return {
        key: value for key, value in line.items() if isinstance(value, str) and key not in _PARTS
    }


def _values(kind: type[AnchorSeal | Pin | Lookalike], row: Mapping[str, Any]) -> dict[str, Any]:
    known = _FIELDS[kind]
    return {field[0]: field[1](value) for key, value in row.items() if (field := known.get(key))}
