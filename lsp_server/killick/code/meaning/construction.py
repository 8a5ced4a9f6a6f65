"""What runs as an object is made: its constructors, and the methods of its own that they call."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import CALL
from killick.code.languages.table import Role
from killick.code.meaning.references import chain_of, occurrences, whole_chain
from killick.code.meaning.scopes import ancestors_of
from killick.code.source import Source, Symbol

_HOLDS_STATEMENTS = ("expression_statement", "body_statement", "statements", "block")


def is_constructor(symbol: Symbol) -> bool:
    is_namesake = symbol.parts[-2:-1] == symbol.parts[-1:]
    return is_namesake or symbol.leaf in symbol.source.scoping.constructors


def constructing(source: Source, call: Node) -> Symbol | None:
    """The method in which a call is made for its effect alone, as an object is made."""
    method = _method_running(source, call)
    return method if method and method.name in source.once(_builders, method.parts[:-1]) else None


def calls_leading_to(source: Source, statement: Node) -> Iterator[tuple[Node, Node]]:
    """The calls by which a constructor gets to a helper's statement, each with the name in it."""
    if (method := source.symbol_around(*statement.byte_range)) is None:
        return
    builders = source.once(_builders, method.parts[:-1])
    for name in (names := [method.name]):
        for caller, offset in builders.get(name, ()):
            names += [caller] * (caller not in names)
            if word := source.node_at(offset):
                yield whole_chain(word, source.scoping), word


def _builders(source: Source, owner: tuple[str, ...]) -> dict[str, list[tuple[str, int]]]:
    """By name, each with the others that call it and the offsets at which they do."""
    methods = [each for each in source.by_owner.get(owner, ()) if each.kind == "method"]
    pending = list(filter(is_constructor, methods))
    found: dict[str, list[tuple[str, int]]] = {each.name: [] for each in pending}
    helpers = [each for each in methods if each not in pending]
    for caller in pending:
        for helper in (each for each in helpers if caller.holds(each.leaf.encode())):
            for word in occurrences(source, helper.leaf, (caller.start, caller.end)):
                call = whole_chain(word, source.scoping)
                if _is_to_itself(source, call, word) and _method_running(source, call) is caller:
                    pending += [helper] * (helper not in pending)
                    found.setdefault(helper.name, []).append((caller.name, word.start_byte))
    return found


def _is_to_itself(source: Source, call: Node, word: Node) -> bool:
    scoping, chain = source.scoping, chain_of(call, source.scoping)
    if chain.root == word:
        return chain.words == (CALL,) and scoping.sees_members == "always"
    return chain.words == (text_of(word), CALL) and text_of(chain.root) in scoping.selves


def _method_running(source: Source, call: Node) -> Symbol | None:
    """None unless the call is a statement of the method itself: a callback runs later."""
    is_statement = call.parent is not None and call.parent.type.endswith(_HOLDS_STATEMENTS)
    if not (is_statement and (method := source.symbol_around(*call.byte_range))):
        return None
    inside = (each for each in ancestors_of(call) if each.start_byte >= method.start)
    return method if sum(each.type in source.scoping.functions for each in inside) < 2 else None


def constants_setting(field: Symbol, writes: Sequence[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """The constants of a field's enum, each with those of its parts that do not set the field."""
    source, owner = field.source, field.owner
    if not (source.scoping.enum_arguments and owner and owner.holds(b"enum ")):
        return
    names = _parameter_names(owner)
    setting = [*writes, *(node for each in field.syntax for node in each.nodes)]
    words = {word for node in setting for word in re.findall(r"\w+", text_of(node))}
    # Without one constructor whose parameter it is set from, any argument may end up in it.
    wanted = words.intersection(names)
    if not (wanted or any(_is_in_constructor(source, each) for each in writes)):
        return
    for constant in (n for m in source.by_owner[owner.parts] for d in m.syntax for n in d.nodes):
        if given := pick(constant, source.scoping.enum_arguments.get(constant.type)):
            others = [
                argument
                for argument, name in zip(given, names if wanted else (), strict=False)
                if (_label(source, argument) or name) not in wanted
            ]
            bodies = (n for n in constant.named_children if n.type in source.scoping.classes)
            yield constant, [*others, *bodies]


def _parameter_names(owner: Symbol) -> list[str]:
    """Of its constructor, in their order. Empty if it has several."""
    constructors = [*filter(is_constructor, owner.source.by_owner[owner.parts])]
    # A primary constructor is part of the head.
    body = owner.source.code.data.find(b"{", owner.declarations[0].name_end)
    facts = [[each for each in owner.facts if each.start < body], *(c.facts for c in constructors)]
    signatures = [[f.name for f in each if f.role is Role.PARAMETER] for each in facts]
    is_one = sum(len(each.declarations) for each in constructors) + bool(signatures[0]) == 1
    return signatures[-1] if is_one else []


def _is_in_constructor(source: Source, node: Node) -> bool:
    method = source.symbol_around(*node.byte_range)
    return method is not None and method.name in source.once(_builders, method.parts[:-1])


def _label(source: Source, argument: Node) -> str:
    return text_of(next(iter(pick(argument, source.scoping.labels.get(argument.type))), None))
