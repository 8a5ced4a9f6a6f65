"""Which names are variables of a function, and where each gets its value."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import Binds, Import, Scoping


class Binding(NamedTuple):
    """One place that makes a variable or gives it a value."""

    name: Node
    values: Sequence[Node] = ()
    types: Sequence[Node] = ()
    code: Sequence[Node] = ()
    """The syntax that does so, without a loop's body and the like."""
    position: int | None = None
    """Among the parameters, if it is one."""
    imports: tuple[Import, ...] = ()


class Scope:
    def __init__(self, node: Node, outer: "Scope | None", scoping: Scoping) -> None:
        self.node, self.outer, self._scoping = node, outer, scoping
        self.is_function = node.type in scoping.functions
        self.depth: int = self.is_function + (outer.depth if outer else 0)
        """How many functions it lies in."""

    def find(self, name: str, offset: int) -> "Scope | None":
        """The scope whose variable a name is, where it stands."""
        scope: Scope | None = self
        while scope and not any(scope._sees(each, offset) for each in scope.bindings.get(name, ())):
            scope = scope.outer
        return scope

    def home_of(self, name: Node) -> "Scope | None":
        is_a_function = name.type in self._scoping.function_names
        return None if is_a_function else self.find(text_of(name), name.start_byte)

    @cached_property
    def body_start(self) -> int:
        body = self.node.child_by_field_name("body") if self.is_function else None
        return (body or self.node).start_byte

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        scoping, found, foreign = self._scoping, dict[str, list[Binding]](), set[str]()
        pending = [self.node]
        while pending:
            kind = (node := pending.pop()).type
            if node is not self.node:
                if kind in scoping.named_locally:
                    for name in pick(node, "name"):
                        found.setdefault(text_of(name), []).append(Binding(name, code=[node]))
                if _opens_scope(kind, scoping) or kind in scoping.classes or kind in scoping.steps:
                    continue
            if kind in scoping.unbinds:
                foreign.update(map(text_of, node.named_children))
            elif (read := scoping.local_imports.get(kind)) and (imports := tuple(read(node))):
                for each in imports:
                    binding = Binding(node, code=[node], imports=imports)
                    found.setdefault(each.local.partition(".")[0], []).append(binding)
                continue
            elif rule := scoping.binds.get(kind):
                for binding in bindings_of(node, rule, scoping):
                    found.setdefault(text_of(binding.name), []).append(binding)
            pending += reversed(node.named_children)
        return {name: each for name, each in found.items() if name not in foreign}

    def _sees(self, binding: Binding, offset: int) -> bool:
        """In `url := url.Parse(text)`, the second `url` is still the package."""
        if binding.name.start_byte <= offset < binding.name.end_byte:
            return True
        if self._scoping.hoists and offset >= self.body_start:
            return True
        return offset >= max(each.end_byte for each in (binding.name, *binding.values))


class Scopes:
    """Those of one file, each scanned once."""

    def __init__(self, scoping: Scoping) -> None:
        self._scoping = scoping
        self._known: dict[tuple[int, int, str], Scope] = {}

    def inside(self, node: Node, outer: Scope | None) -> Scope | None:
        """The scope of a node's children, given its own."""
        scoping, kind = self._scoping, node.type
        if not (kind in scoping.functions or (outer and kind in scoping.blocks)):
            return outer
        if (key := (*node.byte_range, kind)) not in self._known:
            self._known[key] = Scope(node, outer, scoping)
        return self._known[key]

    def around(self, node: Node) -> Scope | None:
        scope = None
        for ancestor in reversed(list(ancestors_of(node))):
            scope = self.inside(ancestor, scope)
        return scope


def ancestors_of(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def bindings_of(node: Node, rule: Binds, scoping: Scoping) -> Iterator[Binding]:
    for position, item in enumerate(pick(node, rule.each)):
        patterns, values = pick(item, rule.names), pick(item, rule.value)
        types = pick(item, rule.type)
        is_whole = not item.child_by_field_name("body") and not _opens_scope(item.type, scoping)
        code = [item] if is_whole else [*patterns, *values]
        for name in names_in(patterns, scoping):
            yield Binding(name, values, types, code, position if rule.is_parameter else None)


def names_in(patterns: Sequence[Node], scoping: Scoping) -> Iterator[Node]:
    for node in (pending := list(patterns)):
        if node.type in scoping.names or node.type in scoping.shorthands:
            yield node
        else:
            pending += pick(node, scoping.patterns.get(node.type))


def _opens_scope(kind: str, scoping: Scoping) -> bool:
    return kind in scoping.functions or kind in scoping.blocks
