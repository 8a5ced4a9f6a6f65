"""What an expression refers to, with the function's own variables worked out of it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import CALL, ITEM, Import, Scoping
from killick.code.languages.table import Kind
from killick.code.meaning.scopes import Binding, Scope, Scopes
from killick.code.names import join_name
from killick.code.source import Source, Symbol

SELF, SUPER, UNKNOWN = "<self>", "<super>", "<unknown>"
"""The roots of a reference that are no name."""
ASSIGNED = "="
"""The last step of a reference to a member that is only given a value."""
_NAME = re.compile(r"[#@~]*[^\W\d][\w$]*[?!]?")
_TYPE_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)*")
_CLASS_NAME = re.compile(r"[A-Z](?![A-Z\d_]+$)")
_WORD_PART = re.compile(rb"[\w$]")
_MOST_VARIABLES_IN_A_ROW, _MOST_VALUES = 3, 6


class Chain(NamedTuple):
    """An expression as a root and the steps from it: `pool.get()[0]` is pool, get, CALL, ITEM."""

    root: Node
    steps: list[tuple[str, Node]]
    """A member with its name's node, and a call or an index with its whole node."""
    links: list[Node]
    """The nodes from the whole expression down to the root, which is left out."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple([word for word, _ in self.steps])


def chain_of(node: Node, scoping: Scoping) -> Chain:
    steps, links = list[tuple[str, Node]](), list[Node]()
    while step := scoping.steps.get(node.type):
        base, member = pick(node, step.base), pick(node, step.member)
        if not (base or member):
            break
        links.append(node)
        if step.then:
            steps.append((step.then, node))
        if base and member and base[0] != member[0] and (name := _NAME.search(text_of(member[0]))):
            steps.append((name[0], member[0]))
        # Java's `total()` is a member of nothing, and so is the root.
        node = (base or member)[0]
    return Chain(node, steps[::-1], links)


def whole_chain(node: Node, scoping: Scoping) -> Node:
    """The longest chain that goes through a node, other than as an argument or an index."""
    while (parent := node.parent) and (step := scoping.steps.get(parent.type)):
        if node not in (*pick(parent, step.base), *pick(parent, step.member)):
            break
        node = parent
    return node


def occurrences(source: Source, name: str, within: tuple[int, int] | None = None) -> Iterator[Node]:
    data, word = source.code.data, name.encode()
    start, end = within or (0, len(data))
    while word and (start := data.find(word, start, end)) >= 0:
        span = start, (start := start + len(word))
        is_whole = not _WORD_PART.match(data, start)
        if is_whole and (node := source.node_at(span[0])) and node.byte_range == span:
            yield node


class Reference(NamedTuple):
    steps: tuple[str, ...]
    """A root, and then members, calls and indexes."""
    scope: tuple[str, ...] = ()
    """The class or module whose members are in view. For `super`, the method that says it."""
    imports: tuple[Import, ...] = ()
    """Those inside a function that give the root its meaning."""
    borrowed: int = 0
    """How many steps only say what a variable holds. The rest are what is done with it."""
    is_type: bool = False

    def then(self, steps: Sequence[str]) -> "Reference":
        return self._replace(steps=(*self.steps, *steps))

    @property
    def name(self) -> "Reference":
        """Its leading names, which can be looked up without knowing any value's type."""
        end = next((i for i, step in enumerate(self.steps) if step in (CALL, ITEM)), None)
        return Reference(self.steps[:end], self.scope, self.imports)


class Referrer:
    """Reads the expressions of one declaration, or of code outside any."""

    def __init__(self, source: Source, scopes: Scopes, within: Symbol | None) -> None:
        assert source.language
        self._source, self._scopes = source, scopes
        self._scoping: Scoping = source.scoping
        parts = within.parts if within else ()
        size = len(parts) - (self._kind(parts) not in ("class", "type", "module"))
        while size > 1 and self._kind(parts[:size]) in ("function", "method"):
            size -= 1
        self._owner, self._member = parts[: max(size, 0)], parts[: size + 1]
        modules = (n for n in range(size, 0, -1) if self._kind(parts[:n]) == "module")
        self._module = parts[: next(modules, 0)]

    def is_name(self, node: Node) -> bool:
        kind, scoping = node.type, self._scoping
        return kind in scoping.names or kind in scoping.type_names or kind in scoping.shorthands

    def receiver(self, root: Node) -> Reference | None:
        """For `self`, `super` and their like."""
        word = text_of(root) if root.end_byte - root.start_byte < 8 else ""
        if self._owner and word in self._scoping.selves:
            return Reference((SELF,), self._owner)
        return Reference((SUPER,), self._member) if word in self._scoping.supers else None

    def declared(self, root: Node, scope: Scope | None) -> Reference:
        """For a name that is no variable."""
        sees = self._scoping.sees_members
        is_in_body = scope is not None and (scope.depth > 1 or root.start_byte >= scope.body_start)
        sees_members = sees == "always" or (sees == "outside bodies" and not is_in_body)
        is_type = root.type in self._scoping.type_names
        around = self._owner if sees_members else self._module
        return Reference((text_of(root),), around, is_type=is_type)

    def values(self, node: Node, scope: Scope | None, hops: int = 0) -> list[Reference]:
        """What an expression may stand for."""
        chain = chain_of(node, self._scoping)
        roots = self.roots(chain.root, scope, hops)
        found = [root.then(chain.words) for root in islice(roots, _MOST_VALUES)]
        requested = pick(node, self._scoping.requested_types.get(node.type))
        classes = [n for n in requested if self.is_name(n) and _CLASS_NAME.match(text_of(n))]
        return [*found, *self.instances(classes)]

    def roots(self, root: Node, scope: Scope | None, hops: int = 0) -> Iterator[Reference]:
        if receiver := self.receiver(root):
            yield receiver
        elif not self.is_name(root):
            inner = self._scopes.inside(root, scope)
            for choice in pick(root, self._scoping.choices.get(root.type))[:_MOST_VALUES]:
                if hops <= _MOST_VARIABLES_IN_A_ROW:
                    yield from self.values(choice, inner, hops + 1)
        elif not (scope and (home := scope.home_of(root))):
            yield self.declared(root, scope)
        elif hops < _MOST_VARIABLES_IN_A_ROW:
            name = text_of(root)
            for binding in home.bindings[name]:
                yield from self.held(name, binding, home, hops + 1)

    def held(self, name: str, binding: Binding, home: Scope | None, hops: int) -> list[Reference]:
        """What a variable gets from one of its bindings."""
        if binding.imports:
            return [Reference((name,), imports=binding.imports)]
        # `const { save } = store`
        taken = [name] if binding.name.type in self._scoping.shorthands else []
        values = (each for node in binding.values for each in self.values(node, home, hops))
        return [each.then(taken) for each in (*self.instances(binding.types), *values)]

    def instances(self, types: Sequence[Node]) -> list[Reference]:
        """Of every type that is named. A list of carts is taken for a cart."""
        names = dict.fromkeys(n for each in types for n in _TYPE_NAME.findall(text_of(each)))
        return [
            Reference((SELF,), self._owner)
            if name == "Self"
            else Reference((*re.split(r"\.|::", name), ITEM), self._owner, is_type=True)
            for name in islice(names, _MOST_VALUES)
        ]

    def _kind(self, parts: tuple[str, ...]) -> Kind | None:
        symbol = self._source.symbols.get(join_name(parts))
        return symbol.kind if symbol else None
