"""Addresses, qualified names, and the words that identifiers are made of."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")

# A `#` that opens a part belongs to it, as in JavaScript's `Cart.#items`.
_PART = re.compile(r'"((?:[^"\\]|\\.)*)"|(#?(?:(?!::)[^.#"])+)')
_SEPARATOR = re.compile(r"\.|::|#")
_NEEDS_QUOTES = re.compile(r'[.\s"]|::|.#|^#?$|.@[0-9a-f]+$|^@[0-9a-f]{6,}$')
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def split_address(address: str) -> tuple[str, str]:
    """The path and the name of `path::Name`. The name is empty for a path alone."""
    path, _, name = address.partition("::")
    return path, name


def path_of(address: str) -> str:
    return split_address(address)[0]


def name_of(address: str) -> str:
    return split_address(address)[1]


def split_name(name: str) -> tuple[str, ...]:
    """The parts of `A.b`, `A::b`, `A#b` or `a."b.c"`. Raises ValueError on anything else."""
    if all(map(str.isidentifier, plain := name.split("."))):
        return tuple(plain)
    parts, position = [], 0
    while part := _PART.match(name, position):
        parts.append(part[2].strip() if part[1] is None else json.loads(part[0], strict=False))
        if part.end() == len(name):
            return tuple(parts)
        if not (separator := _SEPARATOR.match(name, part.end())):
            break
        position = separator.end()
    raise ValueError(name)


def join_name(parts: Sequence[str]) -> str:
    if all(map(str.isidentifier, parts)):
        return unicodedata.normalize("NFC", ".".join(parts))
    spelled = (
        json.dumps(part, ensure_ascii=False) if _NEEDS_QUOTES.search(part) else part
        for part in parts
    )
    return unicodedata.normalize("NFC", ".".join(spelled))


def last_part(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items two sequences begin with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(one), len(other)))


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def fold(name: str) -> str:
    """A name without what a change of naming style or visibility would alter."""
    return name.replace("_", "").lstrip("#").lower()


def split_words(identifier: str) -> list[str]:
    """`parseHTTPDate` and `parse_http_date` both give parse, http, date."""
    return [word.lower() for word in _WORD.findall(identifier)]
