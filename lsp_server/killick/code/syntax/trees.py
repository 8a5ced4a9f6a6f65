"""Syntax trees are some forty times the size of their text, so only recent ones are kept."""

from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from killick.base.lru import LruCache
from killick.code.languages.scoping import Import
from killick.code.languages.table import Declaration, Language
from killick.code.names import grouped, join_name
from killick.code.syntax.facts import Fact
from killick.code.syntax.outline import Harvest, Walk, outline
from killick.code.syntax.parsing import Syntax, parse, syntax_errors
from killick.code.syntax.reuse import Reusable
from killick.code.syntax.sections import Sections
from killick.code.text import Text


class Parsed:
    """A tree, and all that is forgotten with it."""

    def __init__(self, data: bytes, language: Language) -> None:
        self.data, self.language = data, language
        self.readings: dict[str, tuple[list[Fact], list[Fact]]] = {}
        """The facts and references of some declarations, which are as large as their trees."""
        self.reusable: Reusable | None = None
        """Only a file that is being typed in keeps results for its next version."""

    @cached_property
    def syntax(self) -> Syntax:
        return parse(self.data, self.language)

    def syntax_at(self, _offset: int) -> Syntax:
        """A tree that holds at least the top-level statement there."""
        return self.syntax

    def comment_end(self, offset: int) -> int | None:
        """Of the comment or docstring at an offset. None where there is code."""
        # A repair may hide comments. Settings and Markdown keep theirs, and need their repairs.
        is_intact = not self.language.parses_in_pieces or self.is_as_written
        root = (self.syntax_at(offset) if is_intact else self._unrepaired).tree.root_node
        node = root.descendant_for_byte_range(offset, offset + 1)
        while node and not self.language.is_comment(node):
            node = node.parent
        return node.end_byte if node else None

    @cached_property
    def is_as_written(self) -> bool:
        return self.repaired.startswith(self.data)

    @cached_property
    def repaired(self) -> bytes:
        return self.syntax.data

    @cached_property
    def sections(self) -> Sections:
        return Sections.of(self.syntax, self.language, 0, len(self.repaired))

    @cached_property
    def is_damaged(self) -> bool:
        """Whether the grammar itself finds errors."""
        return self.syntax.has_error

    @property
    def has_errors(self) -> bool:
        return self.is_damaged or bool(self.errors)

    @cached_property
    def errors(self) -> list[str]:
        return syntax_errors(self.syntax, self.language, self._is_suspect)

    @cached_property
    def imports(self) -> list[Import]:
        if (read := self.language.imports) is None:
            return []
        roots = self.syntax.pieces or [self.syntax.tree.root_node]
        return [each for root in roots for each in read(root)]

    @cached_property
    def harvest(self) -> Harvest:
        return self._harvest

    @cached_property
    def outline(self) -> dict[str, list[Declaration]]:
        """By name. They may lack their nodes."""
        return self._declarations

    def declarations_of(self, name: str) -> list[Declaration]:
        return self._declarations[name]

    @cached_property
    def _harvest(self) -> Harvest:
        return Walk(self.syntax, self.data, self.language).run(self.syntax.tree.root_node)

    @cached_property
    def _declarations(self) -> dict[str, list[Declaration]]:
        if read := self.language.outline:
            return by_name(list(read(self.syntax.tree.root_node)))
        return by_name(outline(self._harvest, self.syntax, self.data, self.language))

    @cached_property
    def _unrepaired(self) -> Syntax:
        return parse(self.data, replace(self.language, repair=None, trips_over_comments=False))

    def _is_suspect(self, _declaration: Node) -> bool:
        return True


TREES: LruCache[tuple[Text, Language], Parsed] = LruCache(budget=8 * 2**20)
"""Its budget is in bytes of text."""


def parsed(text: Text, language: Language) -> Parsed:
    if (found := kept(text, language)) is None:
        keep(text, language, found := Parsed(text.data, language))
    return found


def kept(text: Text, language: Language) -> Parsed | None:
    return TREES.get((text, language))


def keep(text: Text, language: Language, found: Parsed) -> None:
    TREES.put((text, language), found, len(text.data) + 256)


def forget(text: Text, language: Language) -> None:
    TREES.forget((text, language))


def by_name(declarations: list[Declaration]) -> dict[str, list[Declaration]]:
    return grouped(declarations, lambda each: join_name(each.parts))
