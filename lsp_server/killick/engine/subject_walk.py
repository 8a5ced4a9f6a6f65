"""From the subjects that a query names to those linked with them, and their memories."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from killick.code.names import name_of, split_address, split_name
from killick.engine.snapshot import Snapshot
from killick.evidence.claims.mentions import UNSPACED
from killick.evidence.verdicts import Step
from killick.memory.record import fold_name
from killick.recall.database import IndexedFile
from killick.recall.keys import name_key, owner_key, path_key, subject_key, symbol_key
from killick.recall.memory_index import MemoryIndex
from killick.trust.lineage import ALIAS, is_sound, links_of

# What a memory scores at each distance. A telling word in common is worth about 1.
_SCORES = (0.9, 0.6, 0.4)
_MOST_SUBJECTS, _MOST_MEMORIES = 30, 50
_LONGEST_QUERY = 4_000
_WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+[+#]*"

Road = tuple[Step, ...]


class Reached(NamedTuple):
    score: float
    road: Road


def walk(snapshot: Snapshot, query: str) -> dict[IndexedFile, Reached]:
    """The memories within two steps of the subjects that a query names."""
    index = snapshot.index
    if not (names := index.names()):
        return {}
    said = _spelled(query[:_LONGEST_QUERY])
    named = (name for name in names if any(each in said for each in _sayings(name)))
    roads: dict[str, Road] = dict.fromkeys(islice(named, _MOST_SUBJECTS), ())
    queue = list(roads)
    while queue:
        name = queue.pop(0)
        for step in _steps_from(snapshot, name):
            end = fold_name(step.link.subject if step.is_backward else step.link.target)
            road = (*roads[name], step)
            if end not in roads and _length(road) < len(_SCORES) and len(roads) < _MOST_SUBJECTS:
                roads[end] = road
                # An alias is the same subject, so it goes before those that are a step further.
                queue.insert(0 if step.link.type == ALIAS else len(queue), end)
    reached: dict[IndexedFile, Reached] = {}
    for name, road in sorted(roads.items(), key=lambda pair: _length(pair[1])):
        found = list(index.with_keys([subject_key(name)])) + (_in_code(index, name) if road else [])
        for file in found[:_MOST_MEMORIES]:
            reached.setdefault(file, Reached(_SCORES[_length(road)], road))
    return reached


def _steps_from(snapshot: Snapshot, name: str) -> Iterator[Step]:
    for memory in snapshot.index.holding([name_key(name)]):
        if (links := links_of(memory)) and is_sound(snapshot.verdict(memory)):
            for link in links:
                if name in (fold_name(link.subject), fold_name(link.target)):
                    yield Step(link, memory.claim, is_backward=name != fold_name(link.subject))


def _in_code(index: MemoryIndex, name: str) -> list[IndexedFile]:
    """A file is the subject of all that is anchored in it, and a class of its members."""
    path, symbol = split_address(name)
    if not symbol and (in_file := list(index.with_keys([path_key(path)]))):
        return in_file
    try:
        parts = split_name(symbol or name)
    except ValueError:
        return []
    found = list(index.with_keys([symbol_key(parts), owner_key(parts[-1])]))
    in_file = list(index.with_keys([path_key(path)])) if symbol else []
    return [each for each in found if each in (in_file or found)]


def _length(road: Road) -> int:
    return sum(step.link.type != ALIAS for step in road)


def _sayings(name: str) -> list[str]:
    """A declaration is named without its file too."""
    spellings = {_spelled(name), _spelled(name_of(name))}
    return [each for each in spellings if each.strip()]


def _spelled(text: str) -> str:
    """Whole words between blanks, without plurals."""
    words = re.findall(_WORD, fold_name(text))
    return f" {' '.join(word.removesuffix('s') if len(word) > 3 else word for word in words)} "
