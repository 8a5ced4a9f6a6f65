"""Syntax trees are some forty times the size of their text, so only recent ones are kept."""

from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from killick.base.lru import LruCache
from killick.code.languages.picks import chain
from killick.code.languages.scoping import Import
from killick.code.languages.table import Declaration, Language
from killick.code.names import grouped, join_name
from killick.code.syntax.facts import Fact
from killick.code.syntax.outline import outline
from killick.code.syntax.parsing import Syntax, parse, syntax_errors
from killick.code.text import Text


class Parsed:
    """A tree, and all that is forgotten with it.

    An edited file is parsed whole. tree-sitter's incremental parsing would not do: where code can
    be read in two ways, as Python's `f(*a.b() + c)` can, the nodes that it reuses tip the choice,
    so a fingerprint would depend on the order in which the keys were typed.
    """

    def __init__(self, data: bytes, language: Language) -> None:
        self.data, self.language = data, language
        self.readings: dict[str, tuple[list[Fact], list[Fact]]] = {}
        """The facts and references of some declarations, which are as large as their trees."""

    @cached_property
    def syntax(self) -> Syntax:
        return parse(self.data, self.language)

    @cached_property
    def errors(self) -> list[str]:
        return syntax_errors(self.syntax, self.language)

    @cached_property
    def imports(self) -> list[Import]:
        if (read := self.language.imports) is None:
            return []
        roots = [*(self.syntax.pieces or [self.syntax.tree.root_node]), *self.inner_roots]
        return [each for root in roots for each in read(root)]

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        return by_name(outline(self.syntax, self.data, self.language))

    @cached_property
    def inner_roots(self) -> list[Node]:
        """Of the macro calls that declare something, each after those around it."""
        groups = self.declarations.values() if self.language.unparsed else ()
        inner = (each.nodes[0] for group in groups for each in group if each.shared)
        roots = {[*chain(node, "..")][-1] for node in inner}
        return sorted(roots, key=lambda root: root.start_byte)

    def node_at(self, offset: int) -> Node | None:
        inner = (each for each in reversed(self.inner_roots) if offset in range(*each.byte_range))
        return next(inner, self.syntax.tree.root_node).named_descendant_for_byte_range(
            offset, offset
        )

    def comment_end(self, offset: int) -> int | None:
        """Of the comment or docstring at an offset. None where there is code."""
        node = self._with_comments.tree.root_node.descendant_for_byte_range(offset, offset + 1)
        while node and not self.language.is_comment(node):
            node = node.parent
        return node.end_byte if node else None

    @cached_property
    def _with_comments(self) -> Syntax:
        """A repair may hide comments. Settings and Markdown keep theirs, and need their repairs."""
        if not self.language.parses_in_pieces or self.syntax.data.startswith(self.data):
            return self.syntax
        return parse(self.data, replace(self.language, repair=None, trips_over_comments=False))


TREES: LruCache[tuple[Text, Language], Parsed] = LruCache(budget=8 * 2**20)
"""Its budget is in bytes of text."""


def parsed(text: Text, language: Language) -> Parsed:
    if (found := TREES.get((text, language))) is None:
        TREES.put((text, language), found := Parsed(text.data, language), len(text.data) + 256)
    return found


def forget(text: Text, language: Language) -> None:
    TREES.forget((text, language))


def by_name(declarations: list[Declaration]) -> dict[str, list[Declaration]]:
    return grouped(declarations, lambda each: join_name(each.parts))
