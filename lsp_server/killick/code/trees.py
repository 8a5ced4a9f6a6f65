"""Syntax trees are some forty times the size of their text, so only recent ones are kept."""

from dataclasses import replace
from functools import cached_property

from killick.code.facts import Fact
from killick.code.languages.table import Declaration, Language
from killick.code.names import grouped, join_name
from killick.code.outline import outline
from killick.code.parsing import Syntax, parse
from killick.code.recent import Recent
from killick.code.text import Text


class Parsed:
    """A tree, and all that is forgotten with it."""

    def __init__(self, text: Text, language: Language) -> None:
        self._data, self._language = text.data, language
        self.syntax = parse(text.data, language)
        self.readings: dict[str, tuple[list[Fact], list[Fact]]] = {}
        """The facts and references of some declarations, which are as large as their trees."""

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        return by_name(outline(self.syntax, self._data, self._language))

    @cached_property
    def with_comments(self) -> Syntax:
        """Another tree, where a repair may have hidden some comments."""
        # Settings and Markdown keep their comments, and their repairs guard the parser.
        if not self._language.parses_in_pieces or self.syntax.data.startswith(self._data):
            return self.syntax
        return parse(self._data, replace(self._language, repair=None, trips_over_comments=False))


TREES: Recent[tuple[Text, Language], Parsed] = Recent(budget=8 * 2**20)
"""Its budget is in bytes of text."""


def parsed(text: Text, language: Language) -> Parsed:
    if (found := TREES.get((text, language))) is None:
        TREES.put((text, language), found := Parsed(text, language), len(text.data) + 256)
    return found


def by_name(declarations: list[Declaration]) -> dict[str, list[Declaration]]:
    return grouped(declarations, lambda each: join_name(each.parts))
