"""What a declaration holds that a claim could be about: names and values, each with its role."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from killick.code import literals
from killick.code.languages.table import Declaration, Language, Marks, Role, pick, text_of
from killick.code.tokens import Sort, Token, literal_of

_NAME = re.compile(r"[#@$]*[^\W\d][\w$]*[?!]?")
_LONGEST_EXPRESSION = 60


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
        named = {(f.start, f.end) for f in facts if not f.value and f.role is not Role.NAME}
        spans = ((each, (each.start, each.end)) for each in self._references)
        return facts, [bound.get(span, each) for each, span in spans if span not in named]

    def _marked(self) -> Iterator[Fact]:
        language = self._language
        # Each node goes with whether it lies inside a function, and whether inside a class.
        pending = [(node, False, False) for node in reversed(self._declaration.nodes)]
        while pending:
            node, in_function, in_class = pending.pop()
            rules = language.roles.get(node.type, ())
            for marks in rules:
                if self._is_own(marks.role, node, in_function, in_class):
                    yield from self._apply(marks, node)
            if rules:
                in_function |= any(marks.role is Role.PARAMETER for marks in rules)
                in_class |= any(marks.role is Role.BASE for marks in rules)
            if (node.type in language.paths or not node.child_count) and self._refer(node):
                continue
            pending += ((child, in_function, in_class) for child in reversed(node.named_children))

    def _is_own(self, role: Role, node: Node, in_function: bool, in_class: bool) -> bool:
        """A nested function's parameters, or a member's decorators, are not the declaration's."""
        if role is Role.DECORATOR:
            return node.start_byte < self._declaration.name_start
        return not ((role is Role.PARAMETER and in_function) or (role is Role.BASE and in_class))

    def _apply(self, marks: Marks, node: Node) -> Iterator[Fact]:
        for item in pick(node, marks.each):
            names, values = pick(item, marks.name), pick(item, marks.value)
            for index, name_node in enumerate(names):
                head = (
                    self._head(name_node) if marks.role is not Role.KEY else self._bare(name_node)
                )
                if head in self._declaration.name_nodes or not (name := self._name(head)):
                    continue
                yield self._fact(marks.role, name, "", head.start_byte, head.end_byte)
                if len(values) == len(names):
                    role = Role.DEFAULT if marks.role is Role.PARAMETER else marks.role
                    yield self._binding(role, name, values[index])

    def _binding(self, role: Role, name: str, value_node: Node) -> Fact:
        node = self._bare(value_node)
        value = literal_of(node, self._data, self._language)
        if value is None:
            end = min(node.end_byte, node.start_byte + _LONGEST_EXPRESSION)
            value = " ".join(self._data[node.start_byte : end].decode(errors="ignore").split())
            # The mark keeps the start of a long expression from passing for a literal.
            value += "…" if end < node.end_byte or not value else ""
        return self._fact(role, name, value, node.start_byte, node.end_byte)

    def _refer(self, node: Node) -> bool:
        parts = re.split(r"\s*(?:\.|::)\s*", text_of(node)) if node.descendant_count < 12 else [""]
        if node in self._declaration.name_nodes or not all(map(_NAME.fullmatch, parts)):
            return False
        if "identifier" in node.type or node.type in self._language.paths or parts[0][0].isupper():
            dotted = ".".join(parts)
            self._references.append(
                self._fact(Role.LITERAL, "", dotted, node.start_byte, node.end_byte)
            )
        return True

    def _name(self, node: Node) -> str:
        """`a.b.c` as far as it is made of plain names, or the text of a string that is a key."""
        if node.type in self._language.paths:
            parts = [self._bare(part) for part in pick(node, "*")]
            names = [self._name(part) for part in parts if part.type != "optional_chain"]
            return ".".join(filter(None, names)) if names and names[-1] else ""
        if node.type in self._language.strings:
            return literals.unquote(literal_of(node, self._data, self._language) or "") or ""
        text = text_of(node) if node.descendant_count < 4 else ""
        return text if _NAME.fullmatch(text) else ""

    def _head(self, node: Node) -> Node:
        node = self._bare(node)
        while inner := pick(node, self._language.heads.get(node.type)):
            node = self._bare(inner[0])
        return node

    def _bare(self, node: Node) -> Node:
        """A node without the parentheses and casts around it."""
        language = self._language
        while inner := pick(
            node, "*" if node.type in language.transparent else language.casts.get(node.type)
        ):
            node = inner[0]
        return node

    def _fact(self, role: Role, name: str, value: str, start: int, end: int) -> Fact:
        index = bisect_left(self._starts, start)
        site = " ".join(token.text for token in self._tokens[max(index - 3, 0) : index])
        return Fact(role, name, value, start, end, site)
