"""Where an agent is working, which says which memories are likelier to matter."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from killick.base import deadline
from killick.base.deadline import OutOfTimeError
from killick.code.meaning.extents import bare
from killick.code.source import Symbol
from killick.code.text import Point
from killick.code.view import View
from killick.engine.snapshot import Snapshot
from killick.memory.record import Memory
from killick.recall.keys import evidence_key, reach_key, symbol_key
from killick.recall.memory_index import Scores, added
from killick.recall.ranking import EXACT

# Python's `File "cart.py", line 17`, .NET's `in Cart.cs:line 17`, and everybody's `cart.js:17:3`.
_FRAME = re.compile(
    r"""([^\s"'()<>\[\]]{1,300}\.\w{1,8})(?:", line |:line | on line |[:(])(\d{1,7})"""
)
_OUTSIDE = re.compile(r"\b(?:node_modules|(?:site|dist)-packages)/")
_MOST_FRAMES, _MOST_SEALS_READ = 40, 150
_LONGEST_LINE = 1_000
_IN_A_FILE_AT_HAND = 1.15
_ON_THE_DECLARATION, _USING_THE_DECLARATION = 2.0 * EXACT, 1.0 * EXACT


def with_files_at_hand(snapshot: Snapshot, scores: Scores, paths: Collection[str]) -> Scores:
    """Such a file lifts a memory that was found, and finds none."""
    near = snapshot.index.with_keys(map(evidence_key, paths)) if scores else {}
    bonus = {each: scores[each] * (_IN_A_FILE_AT_HAND - 1) for each in near if each in scores}
    return added(scores, bonus)


def on_stack_frames(snapshot: Snapshot, text: str) -> Scores:
    """The memories on the functions that a stack trace runs through."""
    found: Scores = {}
    for symbol in dict.fromkeys(_frames(snapshot.view, text)):
        found |= _anchored_on(snapshot, symbol)
    return found


def around_edit(snapshot: Snapshot, path: str, old_text: str) -> Scores:
    """The memories on the declaration that has this text, and those on code that uses it."""
    source, index = snapshot.view.source(path), snapshot.index
    old = old_text.replace("\r\n", "\n").strip().encode(errors="replace")
    if source is None or not old or (start := source.text.data.find(old)) < 0:
        return {}
    edges = (source.in_code(offset, offset + 1) for offset in (start, start + len(old) - 1))
    ends = (source.symbol_around(*each) for each in edges)
    symbols, found = [each for each in dict.fromkeys(ends) if each], Scores()
    addresses = {each.address for each in symbols}
    with suppress(OutOfTimeError):
        for each in list(index.with_keys([reach_key(path)]))[:_MOST_SEALS_READ] if symbols else ():
            deadline.check()
            if any(not addresses.isdisjoint(_reach_of(m)) for m, _ in index.read({each: 0})):
                found[each] = _USING_THE_DECLARATION
    for symbol in symbols:
        found |= _anchored_on(snapshot, symbol)
    return found


def _anchored_on(snapshot: Snapshot, symbol: Symbol) -> Scores:
    in_its_file = snapshot.index.with_keys([evidence_key(symbol.path)])
    namesakes = snapshot.index.with_keys([symbol_key(symbol.parts)])
    return {each: _ON_THE_DECLARATION for each in namesakes if each in in_its_file}


def _frames(view: View, text: str) -> Iterator[Symbol]:
    lines = (line for line in text.split("\n") if len(line) < _LONGEST_LINE)
    frames = [each for line in lines for each in _FRAME.findall(line.replace("\\", "/"))]
    # The failing call comes last in some languages, and first in others.
    half = _MOST_FRAMES // 2
    for path, line in dict.fromkeys([*frames[:half], *frames[-half:]]):
        source = None if _OUTSIDE.search(path) else view.source(_in_project(view, path))
        if source and 0 < int(line) <= source.text.line_count:
            end = source.text.offset(Point(int(line) - 1, 0)) + len(
                source.text.line(int(line) - 1).rstrip().encode()
            )
            yield from filter(None, [source.symbol_around(*source.in_code(max(end - 1, 0), end))])


def _in_project(view: View, path: str) -> str:
    """A trace may come from another machine, so a file is known by the end of its path."""
    parts = path.split("/")
    for start in range(len(parts)):
        if len(found := view.listing().files_ending("/".join(parts[start:]))) == 1:
            return found[0]
    return ""


def _reach_of(memory: Memory) -> Iterator[str]:
    reaches = (each.reach for each in memory.seal.anchors) if memory.seal else ()
    return (bare(d.address) for r in reaches if r for d in r.dependencies)
