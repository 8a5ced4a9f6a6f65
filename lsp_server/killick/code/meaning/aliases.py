"""Values that stand in one place and are repeated in others, as by YAML's `&name` and `*name`."""

from typing import NamedTuple

from killick.code.source import Source, Symbol


class Alias(NamedTuple):
    holders: list[Symbol]
    """The key in which the value stands, or else the keys that it is made of."""
    value: range
    """The offsets of the value."""
    is_scalar: bool
    is_redefined: bool
    """Whether its name has stood for another value further up."""


def aliases_in(source: Source) -> dict[int, Alias]:
    """By the offset at which each starts."""
    return source.once(_aliases) if source.scoping.aliases else {}


def _aliases(source: Source) -> dict[int, Alias]:
    language, syntax, find = source.language, source.syntax, source.scoping.aliases
    assert language and syntax and find
    found = {}
    for alias, value, is_redefined in find(syntax.tree.root_node):
        offsets = range(*value.byte_range)
        around = source.symbol_around(offsets.start, offsets.start + 1)
        inside = (each for at, each in source.declared_at.items() if at in offsets)
        holders = [around] if around else [each for each in inside if not each.owner]
        is_scalar = language.bare(value).type not in language.containers
        found[alias.start_byte] = Alias(holders, offsets, is_scalar, is_redefined)
    return found
