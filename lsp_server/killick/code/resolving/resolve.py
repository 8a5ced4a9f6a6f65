"""The resolver, for those who want one declaration for one name."""

from collections.abc import Iterator, Sequence

from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import CALL
from killick.code.languages.table import Role
from killick.code.meaning.construction import is_constructor
from killick.code.meaning.extents import is_class
from killick.code.meaning.references import SELF, Reference, Referrer, chain_of, whole_chain
from killick.code.meaning.scopes import Scopes
from killick.code.names import join_name
from killick.code.resolving.classes import (
    CONSTRUCTION,
    Receiver,
    ancestors_of,
    members_meant,
    own_members,
)
from killick.code.resolving.names import symbol_at
from killick.code.resolving.uses import meanings_of, values_of
from killick.code.source import Source, Symbol
from killick.code.view import View

RECEIVERS = frozenset(("self", "cls", "this", "Self", "static", "$this"))


def resolve(view: View, source: Source, dotted: str, within: Symbol | None = None) -> Symbol | None:
    """What `dotted` means where it is used: in `source`, inside the declaration `within`."""
    first, *rest = dotted.split(".")
    parts = within.parts if within else ()
    owner = parts if is_class(within) else parts[:-1]
    if within and rest and (first in RECEIVERS or first == _named_receiver(within)):
        values = values_of(view, source.path, Reference((SELF, *rest), owner)) if owner else []
        return next(filter(None, (symbol_at(view, each.address) for each in values)), None)
    if within and first in within.parameters:
        return None
    # Python's methods do not see their class's names, so the file's own come first.
    names = (Reference((first, *rest), scope) for scope in dict.fromkeys([(), owner]))
    found = (t for name in names for t in meanings_of(view, source.path, name) if not t.rest)
    return next(filter(None, (symbol_at(view, each.address) for each in found)), None)


def symbol_named_at(view: View, source: Source, offset: int) -> Symbol | None:
    """What the name at an offset refers to."""
    node, language = source.node_at(offset), source.language
    if node is None or language is None or node.named_child_count:
        return None
    scopes = Scopes(language.scoping)
    referrer = Referrer(source, scopes, source.symbol_around(*node.byte_range))
    if node.start_byte in source.declared_at:
        return None
    step = language.scoping.steps.get(node.parent.type) if node.parent else None
    is_member = step is not None and node.parent and node in pick(node.parent, step.member)
    expression = node.parent if node.parent and is_member else node
    scope = scopes.around(node)
    if not is_member and scope and scope.find(text_of(node), offset):
        return None
    references = referrer.values(expression, scope)
    named = (
        each._replace(steps=each.steps[: -1 if each.steps[-1] == CALL else None])
        for each in references
    )
    values = (value for each in named for value in values_of(view, source.path, each))
    return next(filter(None, (symbol_at(view, v.address) for v in values if not v.receiver)), None)


def constructors_called_at(view: View, source: Source, offset: int, named: Symbol) -> list[Symbol]:
    """What runs if the name at an offset is that of a class, and is called there."""
    if not (is_class(named) and (node := source.node_at(offset))):
        return []
    chain = chain_of(whole_chain(node, source.scoping), source.scoping)
    after = (word for word, step in chain.steps if step.end_byte > node.end_byte)
    if next(after, None) != CALL:
        return []
    special = members_meant(view, named.address, Receiver.EXACT, CONSTRUCTION)
    found = filter(None, (symbol_at(view, each) for each in special))
    return list(filter(is_constructor, found))


def members(
    view: View, source: Source, owner: Sequence[str], rest: Sequence[str]
) -> Iterator[Symbol]:
    """A member of `owner`, then each one that it overrides or inherits."""
    declared = source.symbols.get(join_name(owner)) or resolve(view, source, ".".join(owner))
    address = declared.address if declared else f"{source.path}::{join_name(owner)}"
    for each in (address, *ancestors_of(view, address)) if owner else ():
        for member in own_members(view, each, rest[0], is_declared=True):
            yield from filter(None, [symbol_at(view, ".".join((member, *rest[1:])))])


def ancestors(view: View, symbol: Symbol) -> Iterator[Symbol]:
    """The project's own base types of a type, nearest first."""
    return filter(None, (symbol_at(view, each) for each in ancestors_of(view, symbol.address)))


def _named_receiver(method: Symbol) -> str | None:
    """`s` in Go's `func (s *Store) Get()`: the one name that stands before the method's own."""
    declaration = next(iter(method.syntax), None)
    if declaration is None or len(declaration.name_nodes) < 2:
        return None
    before = (f for f in method.facts if f.role is Role.NAME and f.end < declaration.name_start)
    return next((fact.name for fact in before), None)
