"""What is around a statement and bears on it: an `if`, an `#if`, its place in a list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import Scoping
from killick.code.meaning.scopes import ancestors_of

_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(if|el|endif)\w*\b(?:[^\n\\/]|\\\n?|/(?![/*]))*")
_INCLUDE_GUARD = re.compile(rb"\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1\b(?:[ \t]+1)?[ \t]*(?:\n|/)")


class Conditions(NamedTuple):
    nodes: list[Node]
    places: list[int]
    """Among the members of an enum, or the items of each list around it."""
    earlier: list[Node]
    """The members before it, which decide its place."""


def conditions_of(statement: Node, scoping: Scoping) -> Conditions:
    found, inner = Conditions([], [], []), statement
    _count_on(statement, scoping, found)
    for outer in ancestors_of(statement):
        for part in pick(outer, scoping.conditions.get(outer.type)):
            holds_it = part.start_byte <= statement.start_byte < part.end_byte
            # An `elif` further down has no say.
            is_later_branch = part.start_byte >= inner.end_byte and part.parent != outer
            found.nodes.extend([] if holds_it or is_later_branch else [part])
        if outer.type in scoping.lists:
            _count_items(inner, outer, found)
        inner = outer
    return found


def directives_over(data: bytes, offset: int, scoping: Scoping) -> Iterator[tuple[int, int]]:
    """The lines such as `#if` and `#else` under which an offset lies. No tree has them."""
    if scoping.directives != "#":
        start = data.find(scoping.directives.encode(), 0, offset) if scoping.directives else -1
        yield from [(start, data.index(b"\n", start))] if start >= 0 else ()
        return
    open_ones: list[list[tuple[int, int]]] = []
    for directive in _DIRECTIVE.finditer(data, 0, offset):
        if directive[1] == b"if":
            is_guard = _INCLUDE_GUARD.match(data, directive.start())
            open_ones.append([] if is_guard else [directive.span()])
        elif open_ones and directive[1] == b"el":
            open_ones[-1].append(directive.span())
        elif open_ones:
            open_ones.pop()
    yield from (span for branches in open_ones for span in branches)


def directives_in(node: Node, data: bytes, scoping: Scoping) -> Iterator[tuple[int, int]]:
    found = _DIRECTIVE.finditer(data, *node.byte_range) if scoping.directives == "#" else ()
    return (each.span() for each in found)


def _count_items(item: Node, sequence: Node, found: Conditions) -> None:
    items = list(pick(sequence, "*"))
    if item in items:
        found.places.append(items.index(item))
        found.earlier.extend(items[: items.index(item)])


def _count_on(member: Node, scoping: Scoping, found: Conditions) -> None:
    """A member without a value of its own counts on from the last that has one, or repeats it."""
    pattern = scoping.ordered.get(member.type)
    if pattern is None or member.parent is None or not re.search(pattern, text_of(member)):
        return
    members = [each for each in pick(member.parent, "*") if each.start_byte < member.start_byte]
    peers = [each for each in members if each.type == member.type or "=" in text_of(each)]
    found.places.append(len(peers))
    found.earlier.extend(peers)
    if "=" not in text_of(member):
        found.nodes.extend([each for each in peers if "=" in text_of(each)][-1:])
