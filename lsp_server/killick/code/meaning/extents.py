"""The code that belongs to a name: its declarations, and the statements that set or change it.

A name can have such code without being declared, as a field has that only a method sets.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote, unquote

from tree_sitter import Node

from killick.code.languages.scoping import CALL, ITEM
from killick.code.languages.table import Declaration
from killick.code.meaning.construction import calls_leading_to, constants_setting
from killick.code.meaning.scopes import Scopes
from killick.code.meaning.writes import Write, startup_calls, target_names, writes_to
from killick.code.names import join_name, split_name
from killick.code.source import Source, Symbol

WITH_FIELDS = "{}"
"""After a class's name. The name alone stands for its head: bases, decorators, loose statements."""
AT_STARTUP = "(…)"
"""After a function's name: the calls of it that a file makes as it is loaded."""
_EXTENT = re.compile(r"\{((?:/[^/{}]*)*)\}$")
"""`WITH_FIELDS`, or the patterns that narrow a function."""
_ASSIGNED = re.compile(rb"(?<![\w.])[\w.]++(?=[ \t]*=[^=>])")


class Piece(NamedTuple):
    nodes: Sequence[Node]
    declaration: Declaration | None = None
    position: int | None = None
    """Of a parameter, or of the write that a call leads to."""
    left_out: Sequence[Node] = ()

    @property
    def start(self) -> int:
        return self.nodes[0].start_byte

    @property
    def end(self) -> int:
        return self.nodes[-1].end_byte


def narrowed(name: str, patterns: Sequence[str]) -> str:
    """The name for the part of a function that bears on what these patterns match."""
    return name + "{" + "".join(f"/{quote(each, safe='')}" for each in patterns) + "}"


def patterns_in(name: str) -> list[str]:
    extent = _EXTENT.search(name) if name.endswith("}") else None
    return [unquote(each) for each in extent[1].split("/")[1:]] if extent else []


def bare(name: str) -> str:
    """A name or an address, without what says how much of the declaration is meant."""
    return _EXTENT.sub("", name) if name.endswith("}") else name


def is_class(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.kind in ("class", "type", "module")


def is_function(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.kind in ("function", "method")


def is_variable(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.kind in ("field", "constant")


def is_only_a_type(symbol: Symbol | None) -> bool:
    """As a TypeScript interface is, with all its members."""
    language = symbol.source.language if symbol else None
    if not (symbol and language and language.scoping.only_a_type):
        return False
    heads = (symbol.source.code.slice(each.start, each.name_start) for each in symbol.declarations)
    is_one = symbol.kind == "type" and all(
        re.search(language.scoping.only_a_type, h) for h in heads
    )
    return is_one or is_only_a_type(symbol.owner)


def declared_pieces(source: Source, name: str) -> list[Piece]:
    """Of a class, without the members that have code of their own."""
    with_fields = name.endswith(WITH_FIELDS)
    if (symbol := source.symbols.get(bare(name))) is None:
        return []
    if not is_class(symbol):
        return [Piece([*each.shared, *each.nodes], each) for each in symbol.syntax]
    members = symbol.source.by_owner.get(symbol.parts, ())
    holes = sorted(
        (each.start, each.end)
        for member in members
        if not (with_fields and is_variable(member))
        for each in member.declarations
    )
    return [Piece(carved(each.nodes, holes), each) for each in symbol.syntax]


def written_pieces(source: Source, scopes: Scopes, name: str) -> list[Piece]:
    if name.endswith(AT_STARTUP):
        return [Piece([each]) for each in startup_calls(source, name.removesuffix(AT_STARTUP))]
    parts, symbol = split_name(name), source.symbols.get(name)
    writes = list(_writes_of(source, scopes, name, symbol))
    owner = symbol.owner if symbol else None
    if owner and is_variable(owner):
        # `Object.assign(settings, overrides)` can set `settings.retries` too.
        others = {each.leaf for each in source.by_owner[owner.parts]} - {parts[-1]}
        to_owner = _writes_of(source, scopes, owner.name, owner)
        writes += (each for each in to_owner if others.isdisjoint(each.target.words))
    declared = symbol.declarations if symbol else ()
    statements = {each.statement.byte_range: each.statement for each in writes}
    pieces = [
        Piece([statement])
        for (start, _), statement in statements.items()
        if not any(each.start <= start < each.end for each in declared)
    ]
    if len(parts) > 1 and (symbol is None or is_variable(symbol)):
        pieces += _helper_calls(source, [*statements.values()])
    if symbol and symbol.kind == "field":
        constants = constants_setting(symbol, [*statements.values()])
        pieces += (Piece([constant], left_out=others) for constant, others in constants)
    return pieces


def _helper_calls(source: Source, writes: Sequence[Node]) -> list[Piece]:
    """A helper goes by the write that it makes, so that its name and its other work stay out."""
    calls: dict[int, Piece] = {}
    for position, write in enumerate(writes):
        for call, name in calls_leading_to(source, write):
            calls.setdefault(call.id, Piece([call], position=position, left_out=[name]))
    return [*calls.values()]


def names_written(source: Source, leaf: str) -> tuple[str, ...]:
    """The qualified names that end in this one, and that the file sets without declaring them."""
    return source.once(_names_written, leaf) if source.language else ()


def _names_written(source: Source, leaf: str) -> tuple[str, ...]:
    scopes = Scopes(source.scoping)
    names = (n for write in writes_to(source, leaf) for n in target_names(source, scopes, write))
    return tuple(each for each in dict.fromkeys(names) if each not in source.symbols)


def _assigned_words(source: Source) -> bytes:
    """All that stands before an `=`, with a dot on either side of each word."""
    return b".%b." % b".".join(set(_ASSIGNED.findall(source.code.data)))


def _writes_of(source: Source, scopes: Scopes, name: str, symbol: Symbol | None) -> Iterator[Write]:
    leaf = split_name(name)[-1]
    is_value = symbol is None or is_variable(symbol)
    # Functions and classes are named far more often than they are replaced.
    if not (is_value or f".{leaf}.".encode() in source.once(_assigned_words)):
        return
    is_imported = symbol is None and any(e.local == name.partition(".")[0] for e in source.imports)
    for write in writes_to(source, leaf):
        after = write.target.words[write.steps_before :]
        is_own = is_value or not (CALL in after or ITEM in after or (is_class(symbol) and after))
        # What is imported and then used in a function, as `cache.set(...)` is, belongs elsewhere.
        if is_imported and scopes.around(write.statement) and CALL in after:
            continue
        if is_own and _may_be(source, name, set(target_names(source, scopes, write)), symbol):
            yield write


def _may_be(source: Source, name: str, targets: set[str], symbol: Symbol | None) -> bool:
    """A namespace may be left out before a name, as in C++'s `Cart::limit = 3`."""
    if name in targets or symbol is None:
        return name in targets
    owners = (source.symbols.get(join_name(symbol.parts[:n])) for n in range(1, len(symbol.parts)))
    modules = sum(each is not None and each.kind == "module" for each in owners)
    return join_name(symbol.parts[modules:]) in targets


def carved(nodes: Sequence[Node], holes: Sequence[tuple[int, int]]) -> list[Node]:
    def carve(node: Node) -> Iterator[Node]:
        start, end = node.byte_range
        inside = [hole for hole in holes if hole[0] < end and start < hole[1]]
        if not inside:
            yield node
        elif not any(first <= start and end <= last for first, last in inside):
            yield from carved(node.children, inside)

    return list(chain.from_iterable(map(carve, nodes)))
