"""What a declaration holds that a claim could be about: names and values, each with its role."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.table import Declaration, Language, Marks, Role, Sort, Token
from killick.code.syntax import literals
from killick.code.syntax.values import literal_of

_NAME = re.compile(r"[#@$]*[^\W\d][\w$]*[?!]?")
_LONGEST_EXPRESSION = 60
_LARGEST_PATH = 24
"""In nodes. Anything larger is a chain of calls, which names no constant."""


class Fact(NamedTuple):
    role: Role
    name: str
    """What is called, raised, inherited and so on, or what `value` is given to."""
    value: str
    """A literal as `literals` spells it, or else the text of an expression. Empty for a name."""
    start: int
    end: int
    site: str = ""
    """The tokens just before it, by which its successor can be found."""


class FactReader:
    def __init__(
        self, declaration: Declaration, tokens: Sequence[Token], data: bytes, language: Language
    ) -> None:
        self._declaration, self._data, self._language = declaration, data, language
        self._tokens = [token for token in tokens if token.sort is not Sort.STRUCTURE]
        self._starts = [token.start for token in self._tokens]
        self._texts = [token.text for token in self._tokens]
        self._references: list[Fact] = []

    def read(self) -> tuple[list[Fact], list[Fact]]:
        """The facts, and the references: names in the place of a value, which may stand for one."""
        facts = list(self._marked())
        if self._declaration.value:
            facts.append(self._binding(Role.VALUE, "", self._declaration.value))
        bound = {(fact.start, fact.end): fact for fact in reversed(facts) if fact.value}
        for token in self._tokens:
            if token.sort is Sort.WORD:
                facts.append(self._fact(Role.NAME, token.text, "", token.start, token.end))
            elif token.sort is Sort.LITERAL:
                binding = bound.get((token.start, token.end))
                if binding is None or binding.value != token.text:
                    facts.append(self._fact(Role.LITERAL, "", token.text, token.start, token.end))
        named = {f.end for f in facts if not f.value and f.role is not Role.NAME}
        references = [each for each in self._references if each.end not in named]
        return facts, [self._in_role(each, bound) for each in references]

    def bases(self) -> list[str]:
        return [fact.name for fact in self._marked(enters_classes=False) if fact.role is Role.BASE]

    def _in_role(self, reference: Fact, bound: dict[tuple[int, int], Fact]) -> Fact:
        binding = bound.get((reference.start, reference.end), reference)
        return binding._replace(value=reference.value)

    def _marked(self, enters_classes: bool = True) -> Iterator[Fact]:
        language, declaration = self._language, self._declaration
        # Each node goes with whether it lies inside a function, and whether inside a class.
        pending = [(node, False, False) for node in reversed(declaration.nodes)]
        pending += [(node, True, True) for node in reversed(declaration.shared)]
        while pending:
            node, in_function, in_class = pending.pop()
            if (kind := node.type) in language.comments:
                continue
            if rules := language.roles.get(kind):
                for marks in rules:
                    if self._is_own(marks.role, node, in_function, in_class):
                        yield from self._apply(marks, node)
                in_function |= language.gives(node, Role.PARAMETER)
                in_class |= language.gives(node, Role.BASE)
            if in_class and not enters_classes:
                continue
            is_reference = kind in language.names or kind in language.paths
            children = self._refer(node) if is_reference else node.named_children
            pending += [(child, in_function, in_class) for child in reversed(children)]

    def _is_own(self, role: Role, node: Node, in_function: bool, in_class: bool) -> bool:
        """A nested function's parameters, or a member's decorators, are not the declaration's."""
        if role is Role.DECORATOR:
            return node.start_byte < self._declaration.name_start
        return not ((role is Role.PARAMETER and in_function) or (role is Role.BASE and in_class))

    def _apply(self, marks: Marks, node: Node) -> Iterator[Fact]:
        own = self._declaration
        for item in pick(node, marks.each):
            names, values = pick(item, marks.name), pick(item, marks.value)
            owners = [
                self._name(each) for each in pick(item, marks.owner) if not self._quoted(each)
            ]
            for index, name_node in enumerate(names):
                is_key = marks.role is Role.KEY
                head = self._language.bare(name_node) if is_key else self._head(name_node)
                is_own_name = name_node.start_byte <= own.name_start < name_node.end_byte
                if (is_key and is_own_name) or not (name := self._name(head)):
                    continue
                name = ".".join(filter(None, (*owners, name)))
                yield self._fact(marks.role, name, "", head.start_byte, head.end_byte)
                if len(values) == len(names):
                    role = Role.DEFAULT if marks.role is Role.PARAMETER else marks.role
                    yield self._binding(role, name, values[index])

    def _binding(self, role: Role, name: str, value_node: Node) -> Fact:
        node = self._language.bare(value_node)
        value = literal_of(node, self._data, self._language)
        if value is None:
            end = min(node.end_byte, node.start_byte + _LONGEST_EXPRESSION)
            value = " ".join(self._data[node.start_byte : end].decode(errors="ignore").split())
            # The mark keeps the start of a long expression from passing for a literal.
            is_misleading = end < node.end_byte or not value or literals.is_literal(value)
            value += "…" if is_misleading and node.type not in self._language.names else ""
        return self._fact(role, name, value, node.start_byte, node.end_byte)

    def _refer(self, node: Node) -> list[Node]:
        """Notes a name or a path of names. Gives what is left to search of anything else."""
        language = self._language
        is_own_name = node.start_byte <= self._declaration.name_start < node.end_byte
        is_variable = node.type in language.heads  # Behind a sigil, as in PHP's `$limit`.
        if is_own_name or is_variable or literal_of(node, self._data, language):
            return []
        parts = language.path_parts(node) if node.descendant_count <= _LARGEST_PATH else []
        words = [self._word(part) for part in parts if not literal_of(part, self._data, language)]
        if words and all(words) and len(words) == len(parts):
            self._references.append(self._fact(Role.LITERAL, "", ".".join(words), *node.byte_range))
            return []
        # In `f().LIMIT` the last name is a member of something unknown.
        children = node.named_children
        return [*children[:1], *(each for each in children[1:] if each.child_count)]

    def _name(self, node: Node) -> str:
        """`a.b.c` as far as it is made of plain names, or the text of a string that is a key."""
        parts = self._language.path_parts(node)
        # `"-".join` is a call of `join`, but a part of a dotted key can be quoted.
        keeps_strings = len(parts) == 1 or self._language.implies_owners
        words = [
            self._word(part) or (self._quoted(part) if keeps_strings else "") for part in parts
        ]
        return ".".join(filter(None, words)) if words and words[-1] else ""

    def _quoted(self, node: Node) -> str:
        return literals.unquote(literal_of(node, self._data, self._language) or "") or ""

    def _word(self, node: Node) -> str:
        text = text_of(node) if node.descendant_count < 4 else ""
        return text if node.type in self._language.names or _NAME.fullmatch(text) else ""

    def _head(self, node: Node) -> Node:
        node = self._language.bare(node)
        while inner := pick(node, self._language.heads.get(node.type)):
            node = self._language.bare(inner[0])
        return node

    def _fact(self, role: Role, name: str, value: str, start: int, end: int) -> Fact:
        index = bisect_left(self._starts, start)
        site = " ".join(self._texts[max(index - 3, 0) : index])
        return Fact(role, name, value, start, end, site)
