"""Front matter in the one spelling that killick writes, which takes no YAML parser to read."""

import json
import re

from killick.memory.matter import UNSAFE, Entry, Node

_CHARACTERS = rf'[^"\\\x00-\x1f{UNSAFE}\ud800-\udfff]*+'
_SCALAR = rf'"{_CHARACTERS}(?:\\["\\nt]{_CHARACTERS})*+"|\d+(?:\.\d+)?|true'
_KEY = "[a-z_]{1,30}"
_ENTRY = re.compile(rf"({_KEY}):(?: ({_SCALAR})\n|\n((?:  - .*\n)+))", re.ASCII)
_ITEM = re.compile(_SCALAR, re.ASCII)
_PAIR = re.compile(rf"({_KEY}): ({_SCALAR})(?:, |\Z)", re.ASCII)


def read_plain_matter(matter: str, line: int) -> list[Entry] | None:
    """None for any other spelling. `matter` starts on `line`, and ends with a line end."""
    entries, position = [], 0
    while position < len(matter):
        if not (entry := _ENTRY.match(matter, position)):
            return None
        key, scalar, listed = entry.groups()
        rows = listed[:-1].split("\n") if listed else []
        items = [node for at, row in enumerate(rows, line + 1) if (node := _item(row[4:], at))]
        if len(items) < len(rows):
            return None
        value = Node(items, line + 1) if items else _scalar(scalar, line)
        entries.append(Entry(key, value, line, entry[0][:-1]))
        position, line = entry.end(), line + 1 + len(rows)
    return entries


def _item(text: str, line: int) -> Node | None:
    if not (text.startswith("{") and text.endswith("}")):
        return _scalar(text, line) if _ITEM.fullmatch(text) else None
    # Each pair comes with what stands before it, which must be nothing.
    parts = _PAIR.split(text[1:-1])
    pairs = zip(parts[1::3], parts[2::3], strict=True)
    return None if any(parts[::3]) else Node({key: _scalar(it, line) for key, it in pairs}, line)


def _scalar(text: str, line: int) -> Node:
    if text[0] != '"':
        return Node(text, line)
    return Node(json.loads(text) if "\\" in text else text[1:-1], line, True)
