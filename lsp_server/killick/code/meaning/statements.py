"""A function as a tree of statements, each with what it reads, what it may change, and its exits.

Values go by their names, as `("order", "total")`. Namesakes in one function are taken for one,
which can only make a statement seem to bear on more than it does.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages import flow
from killick.code.languages.picks import chain, pick, pick_text, text_of
from killick.code.languages.scoping import CALL, ITEM, Scoping
from killick.code.languages.table import Language, types
from killick.code.meaning.references import chain_of
from killick.code.meaning.scopes import bindings_of
from killick.code.meaning.writes import CHANGING_VERBS, LOGGING_VERBS
from killick.code.names import split_words

Value = tuple[str, ...]

_NAME = re.compile(r"[@$]*[^\W\d][\w$]*")
_CHANGING_VERBS = CHANGING_VERBS | types("consume drain next read readline scan seek take write")
_REPORTING_VERBS = LOGGING_VERBS | types(
    "echo print println printf puts debugf infof warnf errorf logf eprintln"
)
_STOPPING_VERBS = types(
    "abort assert authorize bail check die ensure exit fail fatal fatalf panic precondition "
    "raise require throw todo unimplemented unreachable validate verify"
)
"""A call whose name starts with one of these is taken for an exit."""
_CHANGING_SIGNS = types("++ -- & delete out ref mut mutable_specifier")


class Exit(NamedTuple):
    leaves: Node
    """The function, loop or `switch` that it cuts short."""
    goes_on: bool
    """With the loop's next turn."""


class _Variables:
    def __init__(self, scoping: Scoping) -> None:
        self.scoping = scoping
        self._homes: dict[str, set[Node]] = {}

    def note(self, node: Node, function: Node) -> None:
        if rule := self.scoping.binds.get(node.type):
            for each in bindings_of(node, rule, self.scoping):
                self._homes.setdefault(text_of(each.name), set()).add(function)

    def all_at(self, node: Node) -> set[Value]:
        return {(self.at(node, name),) for name in self._homes}

    def at(self, node: Node, name: str) -> str:
        """The name, and where the outermost function starts that has such a variable."""
        homes = [each.start_byte for each in self._homes.get(name, ()) if holds(each, node)]
        return f"{name} {min(homes)}" if homes else name


class Statement:
    """Or a branch, or the function itself. Its own code is what is not in a statement inside it."""

    def __init__(self, node: Node, outer: "Statement | None", variables: _Variables) -> None:
        self.node, self.outer = node, outer
        self._variables, self._scoping = variables, variables.scoping
        self.own: list[Node] = []
        self.inner: list[Statement] = []

    @classmethod
    def tree(cls, declaration: Node, language: Language) -> list["Statement"]:
        """A function, and all statements in it, in the order of the file."""
        variables = _Variables(language.scoping)
        found = [top := cls(declaration, None, variables)]
        pending = [(declaration, top, declaration)]
        while pending:
            node, holder, function = pending.pop()
            if node is not declaration and _is_statement(node):
                holder.inner.append(inner := cls(node, holder, variables))
                found.append(holder := inner)
            holder.own.append(node)
            function = node if node.type in language.scoping.functions else function
            variables.note(node, function)
            code = (each for each in reversed(node.children) if not language.is_comment(each))
            pending += ((each, holder, function) for each in code)
        return found

    def holds(self, other: "Statement") -> bool:
        return holds(self.node, other.node)

    @cached_property
    def around(self) -> list[Node]:
        """Its node and those around it, from the inside out, up to the declaration."""
        if self.outer is None:
            return [self.node]
        between = (each for each in reversed(self.outer.own) if holds(each, self.node))
        return [self.node, *between, *self.outer.around[1:]]

    @cached_property
    def function(self) -> Node:
        """The innermost that it lies in."""
        functions = (each for each in self.around[1:] if each.type in self._scoping.functions)
        return next(functions, self.around[-1])

    @cached_property
    def is_branch(self) -> bool:
        return _is_branch(self.node)

    @cached_property
    def reads(self) -> set[Value]:
        """A method may read all of its object."""
        made = self._made if self.node.type in flow.LOOPS else ()
        found = {value for value, node in self._mentions if node not in made}
        for node in self.own:
            if template := self._scoping.templates.get(node.type):
                names = re.findall(template, text_of(node))
                found.update((self._variables.at(node, name),) for name in names)
        if any(self._callee(node) in self._scoping.reflectors for _, node in self._mentions):
            found |= self._variables.all_at(self.node)
        return found

    @cached_property
    def binds(self) -> set[Value]:
        """The variables that it makes."""
        scoping, names = self._scoping, set[str]()
        for node in self.own:
            if node.type in scoping.named_locally:
                names.add(pick_text(node, "name"))
            if node.type in scoping.unbinds:
                names.update(map(text_of, node.named_children))
            if read := scoping.local_imports.get(node.type):
                names.update(each.local.partition(".")[0] for each in read(node))
        others = ((self._variables.at(self.node, name),) for name in names)
        return {*others, *((self._variables.at(n, text_of(n)),) for n in self._made)}

    @cached_property
    def is_a_declaration(self) -> bool:
        """Whether it makes new variables, as `let` does, rather than assigning."""
        return bool(self._made) and not self._assigned_at

    @cached_property
    def sets(self) -> set[Value]:
        """What it gives a value to, or plainly changes."""
        return self.binds | {
            value
            for value, node in self._mentions
            if node.start_byte in self._assigned_at
            or self._has_changing_sign(node)
            or (self._is_method_call(node) and self._verb(node) in _CHANGING_VERBS)
        }

    @cached_property
    def changes(self) -> set[Value]:
        """A call whose result is dropped may also change its object, and all that it is given."""
        if (call := self._lone_call) is None or self._verb(call) in _REPORTING_VERBS:
            return self.sets
        handed = (
            value
            for value, node in self._mentions
            if CALL not in chain_of(node, self._scoping).words
            or (node.start_byte == call.start_byte and self._is_method_call(node))
        )
        return self.sets.union(handed)

    @cached_property
    def shares(self) -> set[Value]:
        """What its variables may be other names for, as in `lines = order.lines`."""
        plain = (v for v, node in self._mentions if CALL not in chain_of(node, self._scoping).words)
        assigned = (v for v, node in self._mentions if node.start_byte in self._assigned_at)
        return set(plain) - self.binds - set(assigned) if self.sets else set()

    @cached_property
    def exits(self) -> list[Exit]:
        kinds = flow.EXITS | flow.JUMPS
        found = [each for each in self.own if each.is_named and each.type in kinds]
        for value, node in self._mentions:
            # Kotlin has no node for `break` and `continue`.
            is_jump = node.type in self._scoping.names and value in (("break",), ("continue",))
            raises = self._callee(node) in self._scoping.raisers
            found += [node] if is_jump or raises or self._verb(node) in _STOPPING_VERBS else []
        return list(map(self._exit, found))

    @cached_property
    def only_leaves(self) -> bool:
        """Whether it is a `return` or a `raise` and no more."""
        return any(each.type in flow.RETURNS for each in chain(self.node, _sole_child))

    @cached_property
    def _assigned_at(self) -> set[int]:
        targets = [t for n in self.own for t in pick(n, self._scoping.assignments.get(n.type))]
        targets += (each for each in self.own if each.type in flow.CAPTURES)
        for node in targets:
            # `*total = 0` sets what `total` stands for.
            is_wrapper = text_of(node).startswith(("*", "(*")) or node.type in flow.CAPTURES
            targets += pick(node, "*" if is_wrapper else self._scoping.patterns.get(node.type))
        return {each.start_byte for each in targets}

    @cached_property
    def _made(self) -> list[Node]:
        """Not a callback's parameters, which no other statement sees."""
        rules = ((node, self._scoping.binds.get(node.type)) for node in self.own)
        return [
            each.name
            for node, rule in rules
            if rule and not rule.is_parameter
            for each in bindings_of(node, rule, self._scoping)
        ]

    @cached_property
    def _mentions(self) -> list[tuple[Value, Node]]:
        """Each value that its own code names, with the whole expression that starts from it."""
        found, taken = [], set[int]()
        for node in self.own:
            taken.update(each.id for each in pick(node, self._scoping.labels.get(node.type)))
            if (rule := self._scoping.binds.get(node.type)) and rule.is_parameter:
                taken.update(each.name.id for each in bindings_of(node, rule, self._scoping))
            if node.id in taken or not (node.is_named or node.type in self._scoping.selves):
                continue
            links = chain_of(node, self._scoping)
            taken.update(each.id for each in links.links)
            taken.update(each.id for word, each in links.steps if word not in (CALL, ITEM))
            if links.root.named_child_count <= 1 and _NAME.fullmatch(root := text_of(links.root)):
                taken.add(links.root.id)
                members = tuple(takewhile(lambda word: word not in (CALL, ITEM), links.words))
                is_method = links.words[len(members) :][:1] == (CALL,)
                variable = self._variables.at(node, root)
                found.append(((variable, *(members[:-1] if is_method else members)), node))
        return found

    @cached_property
    def _lone_call(self) -> Node | None:
        calls = (
            each
            for each in chain(self.node, _sole_child)
            if CALL in chain_of(each, self._scoping).words or "macro" in each.type
        )
        return None if self.only_leaves else next(calls, None)

    def _exit(self, node: Node) -> Exit:
        """A jump to a label is taken to leave the function."""
        word, kinds = text_of(node).rstrip("; "), self._scoping.functions
        goes_on = word in ("continue", "next")
        if goes_on or word == "break":
            kinds = kinds | flow.LOOPS if goes_on else kinds | flow.LOOPS | flow.SWITCHES
        left = (each for each in self.around if each.type in kinds and holds(each, node))
        inside = (each for each in reversed(self.own) if each.type in kinds and holds(each, node))
        return Exit(next(inside, None) or next(left, self.function), goes_on)

    def _is_method_call(self, node: Node) -> bool:
        return CALL in chain_of(node, self._scoping).words[1:]

    def _callee(self, node: Node) -> str:
        """The whole name of what an expression calls first: `error` is not `log.error`."""
        links = chain_of(node, self._scoping)
        members = takewhile(CALL.__ne__, links.words)
        return ".".join((text_of(links.root), *members)) if CALL in links.words else ""

    def _verb(self, node: Node) -> str:
        """The first word in the name of what an expression calls last. Empty if it is no call."""
        links = chain_of(node, self._scoping)
        words = (text_of(links.root), *links.words)
        if "macro" in node.type or (node.next_sibling and node.next_sibling.type == "!"):
            name = words[0].partition("!")[0].rpartition("::")[2]
        else:
            name = words[-2] if words[-1] == CALL and len(words) > 1 else ""
        return next(iter(split_words(name)), "")

    def _has_changing_sign(self, node: Node) -> bool:
        """As in `count++`, `&count` and `out count`."""
        before, after = node.prev_sibling, node.next_sibling
        is_unary = node.parent is not None and "binary" not in node.parent.type
        is_prefixed = before is not None and before.type in _CHANGING_SIGNS and is_unary
        is_suffixed = after is not None and after.type in ("++", "--")
        return is_prefixed or is_suffixed or text_of(node).startswith(("&", "++", "--"))


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def _sole_child(node: Node) -> Sequence[Node]:
    children = pick(node, "*")
    return children if len(children) == 1 else ()


def _is_branch(node: Node) -> bool:
    parent = node.parent
    is_alternative = parent and parent.type in flow.CHOICES and node in pick(parent, "alternative")
    return node.type in flow.BRANCHES or bool(is_alternative)


def _is_statement(node: Node) -> bool:
    kind, parent = node.type, node.parent
    if not (node.is_named and parent) or kind in flow.HANDLERS or kind.endswith("parameters"):
        return False
    if parent.type in flow.SEQUENCES and kind not in flow.SEQUENCES:
        return True
    is_in_branch = parent.type in flow.BRANCHES and kind.endswith(("statement", "declaration"))
    return _is_branch(node) or (is_in_branch and kind not in flow.SEQUENCES)
