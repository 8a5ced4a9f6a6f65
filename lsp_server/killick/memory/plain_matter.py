"""Front matter in the one spelling that killick writes, which takes no YAML parser to read."""

import json
import re

from killick.memory.matter import UNSAFE, Bare, Entry, Value

_KEY = "[a-z_]{1,30}"
_STRING = r'"(?:[^"\\\x00-\x1f]++|\\["\\nt])*+"'
_SCALAR = rf"(?:{_STRING}|[0-9]++(?:\.[0-9]++)?|true)"
_ROW = rf"\{{(?:{_KEY}: {_SCALAR}(?:, |(?=\}})))++\}}"
_MATTER = re.compile(rf"(?:{_KEY}:(?: {_SCALAR}|(?:\n  - (?:{_STRING}|{_ROW}))++)\n)++")
_PAIR = re.compile(rf"({_KEY}): ({_SCALAR})")


def read_plain_matter(lines: list[str], first: int) -> list[Entry] | None:
    """None for any other spelling. `first` is the number of the first line."""
    matter = "\n".join(lines) + "\n"
    is_tame = matter.isascii() and "\x7f" not in matter
    if not _MATTER.fullmatch(matter) or (not is_tame and re.search(f"[{UNSAFE}]", matter)):
        return None
    entries: list[Entry] = []
    items: list[Value] = []
    for number, line in enumerate(lines, first):
        if line.startswith("  - {"):
            items.append({key: _scalar(text) for key, text in _PAIR.findall(line)})
        elif line.startswith("  - "):
            items.append(_scalar(line[4:]))
        elif line.endswith(":"):
            below = range(number + 1, first + len(lines))
            entries.append(Entry(line[:-1], items := [], number, below))
        else:
            key, _, text = line.partition(": ")
            entries.append(Entry(key, _scalar(text), number))
    return entries


def _scalar(text: str) -> str:
    return Bare(text) if text[0] != '"' else json.loads(text) if "\\" in text else text[1:-1]
