"""Front matter in the one spelling that killick writes, which takes no YAML parser to read."""

import json
import re
from functools import lru_cache, partial
from sys import intern

from killick.memory.matter import UNSAFE, Bare, Entry, Value

_KEY = "[a-z_]{1,30}"
_STRING = r'"(?:[^"\\\x00-\x1f]++|\\["\\nt])*+"'
_SCALAR = rf"(?:{_STRING}|[0-9]++(?:\.[0-9]++)?|true)"
_ROW = rf"\{{(?:{_KEY}: {_SCALAR}(?:, |(?=\}})))++\}}"
_MATTER = re.compile(rf"(?:{_KEY}:(?: {_SCALAR}|(?:\n  - (?:{_STRING}|{_ROW}))++)\n)++")
_PAIR = re.compile(rf"({_KEY}): ({_SCALAR})")
_entry = partial(tuple.__new__, Entry)


def read_plain_matter(lines: list[str], first: int) -> list[Entry] | None:
    """None for any other spelling. `first` is the number of the first line."""
    matter = "\n".join(lines) + "\n"
    is_tame = matter.isascii() and "\x7f" not in matter
    if not _MATTER.fullmatch(matter) or (not is_tame and re.search(f"[{UNSAFE}]", matter)):
        return None
    entries: list[Entry] = []
    items: list[Value] = []
    end = first + len(lines)
    for number, line in enumerate(lines, first):
        if line[0] != " ":
            key, _, text = line.partition(": ")
            if text:
                entries.append(_entry((intern(key), _scalar(text), number, ())))
            else:
                key, items = intern(key[:-1]), []
                entries.append(_entry((key, items, number, range(number + 1, end))))
        elif line[4] == "{":
            items.append({key: _scalar(text) for key, text in _PAIR.findall(line)})
        else:
            items.append(_scalar(line[4:]))
    return entries


@lru_cache(maxsize=512)
def _scalar(text: str) -> str:
    """Memories have many values in common, and a server holds them all."""
    return Bare(text) if text[0] != '"' else json.loads(text) if "\\" in text else text[1:-1]
