"""The `seal` key: a flat list with one line per anchor, pin and twin.

Flat, so that it reads well in a diff, and so that Aletheia can keep it as an unknown key.
"""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import yaml

from killick.memory.front_matter import quoted
from killick.memory.record import SCHEME, AnchorSeal, Pin, Seal, Twin

_FILE_KEYS = {"role": "pin", "place": "twin", "is_copy": "copy"}
_OWN_LINES = ("twins", "pins")


def write_seal(seal: Seal) -> Iterator[str]:
    yield "seal:"
    yield f"  - {{scheme: {SCHEME}, claim: {quoted(seal.claim)}}}"
    for anchor in seal.anchors:
        yield _line(anchor)
        yield from map(_line, anchor.pins)
        yield from map(_line, anchor.twins)


def read_seal(node: yaml.Node) -> Seal | None:
    """None for a seal of another scheme, or a damaged one: its memory is unsealed, not lost."""
    try:
        header, *rows = map(_row, node.value)
        if header["scheme"] != str(SCHEME):
            return None
        groups: list[tuple[dict[str, str], list[Pin], list[Twin]]] = []
        for row in rows:
            if "anchor" in row:
                groups.append((row, [], []))
            elif "twin" in row:
                groups[-1][2].append(Twin(**_values(Twin, row)))
            else:
                groups[-1][1].append(Pin(**_values(Pin, row)))
        anchors = (
            AnchorSeal(**_values(AnchorSeal, row), pins=tuple(pins), twins=tuple(twins))
            for row, pins, twins in groups
        )
        return Seal(header["claim"], tuple(anchors))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        return None


def _line(record: AnchorSeal | Pin | Twin) -> str:
    pairs = []
    for field in fields(record):
        value = getattr(record, field.name)
        if value == field.default or field.name in _OWN_LINES:
            continue
        value = " ".join(value) if isinstance(value, tuple) else value
        spelled = quoted(value) if isinstance(value, str) else str(value).lower()
        pairs.append(f"{_FILE_KEYS.get(field.name, field.name)}: {spelled}")
    return f"  - {{{', '.join(pairs)}}}"


def _row(node: yaml.Node) -> dict[str, str]:
    return {key.value: value.value for key, value in node.value if isinstance(value.value, str)}


def _values(kind: type[AnchorSeal | Pin | Twin], row: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in fields(kind):
        text = row.get(_FILE_KEYS.get(field.name, field.name))
        if text is None or field.name in _OWN_LINES:
            continue
        if isinstance(field.default, bool):
            values[field.name] = text == "true"
        elif isinstance(field.default, int):
            values[field.name] = int(text)
        else:
            values[field.name] = tuple(text.split()) if field.default == () else text
    return values
