"""The declarations of a syntax tree, found by a walk that never enters a function's body."""

from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.table import Declaration, Declares, Kind, Language, Role, pick, text_of

MOST_NESTING = 40
_AS_MEMBER: dict[Kind, Kind] = {"function": "method", "constant": "field"}


def outline(root: Node, language: Language) -> list[Declaration]:
    walk = _Walk(language)
    walk.scope(root, (), is_member=False, depth=0)
    declared = {declaration.parts for declaration in walk.found}
    implied = {each.parts: each for each in reversed(walk.implied) if each.parts not in declared}
    return sorted([*walk.found, *implied.values()], key=lambda each: each.start)


class _Walk:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.found: list[Declaration] = []
        self.implied: list[Declaration] = []

    def scope(self, scope: Node, owner: tuple[str, ...], is_member: bool, depth: int) -> None:
        language = self.language
        for node in scope.named_children if depth < MOST_NESTING else ():
            if rule := language.declarations.get(node.type):
                self._declare(node, rule, owner, is_member, depth)
            # What the grammar could not place may still hold whole declarations.
            elif (
                node.type in language.containers or node.type in language.wrappers or node.is_error
            ):
                self.scope(node, owner, is_member, depth + 1)

    def _declare(
        self, node: Node, rule: Declares, owner: tuple[str, ...], is_member: bool, depth: int
    ) -> None:
        names, values = pick(node, rule.name), pick(node, rule.value)
        qualifiers = pick(node, rule.owner)
        owner += tuple(part for each in qualifiers for part in self._parts(each))
        extent = self._extent(node)
        for index, name in enumerate(names):
            parts = (*owner, *self._parts(name))
            value = values[index] if len(values) == len(names) else None
            if rule.kind and not name.is_missing:
                kind = "function" if value and self._is_function(value) else rule.kind
                kind = _AS_MEMBER.get(kind, kind) if is_member or qualifiers else kind
                self.found.append(_declaration(parts, kind, extent, (name, *qualifiers), value))
            for members in pick(node, rule.members):
                self.scope(members, parts, rule.kind != "module", depth + 1)
        if is_member and self.language.implied_fields:
            for name, statement, value in self.language.implied_fields(node):
                parts = (*owner, text_of(name))
                self.implied.append(_declaration(parts, "field", (statement,), (name,), value))

    def _parts(self, name: Node) -> Iterator[str]:
        if name.type in self.language.paths:
            for part in pick(name, "*"):
                yield from self._parts(part)
        elif name.type in self.language.strings:
            yield text_of(name)[1:-1]
        else:
            yield text_of(name)

    def _is_function(self, node: Node) -> bool:
        return any(marks.role is Role.PARAMETER for marks in self.language.roles.get(node.type, ()))

    def _extent(self, node: Node) -> tuple[Node, ...]:
        language = self.language
        while (parent := node.parent) and parent.type in language.wrappers:
            if sum(sibling.type == node.type for sibling in parent.named_children) > 1:
                break
            node = parent
        nodes = [node]
        sibling = node.prev_named_sibling if language.prefixes else None
        while sibling and (sibling.type in language.prefixes or sibling.is_extra):
            if not sibling.is_extra:
                nodes.insert(0, sibling)
            sibling = sibling.prev_named_sibling
        return tuple(nodes)


def _declaration(
    parts: tuple[str, ...],
    kind: Kind,
    nodes: tuple[Node, ...],
    names: tuple[Node, ...],
    value: Node | None,
) -> Declaration:
    start, end, name = nodes[0].start_byte, _end_of_code(nodes[-1]), names[0]
    return Declaration(parts, kind, start, end, name.start_byte, name.end_byte, nodes, names, value)


def _end_of_code(node: Node) -> int:
    """Where a node ends, without the comments and line ends that a grammar tucks into it."""
    while code := [c for c in node.children if not c.is_extra and (c.text or b"").strip()]:
        if code[-1].end_byte < node.end_byte and code[-1] == node.children[-1]:
            break
        node = code[-1]
    return node.end_byte
