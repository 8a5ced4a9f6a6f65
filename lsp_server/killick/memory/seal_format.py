"""The `seal` key: a flat list with one line per anchor, pin and twin.

Flat, so that it reads well in a diff, and so that Aletheia can keep it as an unknown key.
"""

from collections.abc import Callable, Iterator
from typing import Any

from killick.frozen import as_dict
from killick.memory.matter import Value, quoted
from killick.memory.record import SCHEME, AnchorSeal, Pin, Seal, Twin

_FILE_KEYS = {"role": "pin", "place": "twin", "is_copy": "copy"}
_OWN_LINES = ("twins", "pins")
_FROM_TEXT: dict[object, Callable[[str], object]] = {
    str: str,
    int: int,
    bool: "true".__eq__,
    tuple[str, ...]: lambda text: tuple(text.split()),
}
_FIELDS = {
    kind: {
        _FILE_KEYS.get(name, name): (name, _FROM_TEXT[annotation])
        for name, annotation in kind.__annotations__.items()
        if name not in _OWN_LINES
    }
    for kind in (AnchorSeal, Pin, Twin)
}
"""By its key in the file, each field's name and its reader."""


def write_seal(seal: Seal) -> Iterator[str]:
    yield "seal:"
    yield f"  - {{scheme: {SCHEME}, claim: {quoted(seal.claim)}}}"
    for anchor in seal.anchors:
        yield _line(anchor)
        yield from map(_line, anchor.pins)
        yield from map(_line, anchor.twins)


def read_seal(lines: Value) -> Seal | None:
    """None for a seal of another scheme, or a damaged one: its memory is unsealed, not lost."""
    try:
        header, *rows = map(_row, lines if isinstance(lines, list) else ())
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
        return Seal(str(header["claim"]), tuple(anchors))
    except (IndexError, KeyError, TypeError, ValueError):
        return None


def _line(record: AnchorSeal | Pin | Twin) -> str:
    pairs = []
    for name, value in as_dict(record).items():
        if value == getattr(type(record), name, None) or name in _OWN_LINES:
            continue
        value = " ".join(value) if isinstance(value, tuple) else value
        spelled = quoted(value) if isinstance(value, str) else str(value).lower()
        pairs.append(f"{_FILE_KEYS.get(name, name)}: {spelled}")
    return f"  - {{{', '.join(pairs)}}}"


def _row(line: Value) -> dict[str, str]:
    if not isinstance(line, dict):
        raise TypeError(line)
    return {key: value for key, value in line.items() if isinstance(value, str)}


def _values(kind: type[AnchorSeal | Pin | Twin], row: dict[str, str]) -> dict[str, Any]:
    known = _FIELDS[kind]
    return {field[0]: field[1](text) for key, text in row.items() if (field := known.get(key))}
