"""What leads up to each block of a Markdown file: headings, lead-ins and outer list items."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.token import Token


_RUN_ON = re.compile(r"\s*[a-z`(]")


class Leads(NamedTuple):
    titles: tuple[str, ...] = ()
    """The headings above a block, and any line like "**Done:**" that introduces it."""
    items: tuple[str, ...] = ()
    """The words of the list items that it is, or is in."""
    lines: tuple[str, ...] = ()
    """Its own, if it is a paragraph."""

    def around(self, index: int) -> tuple[str, str]:
        """The lines before and after one of its own, where a sentence runs over."""
        above = self.lines[index - 1] if index and self._runs_on(index) else ""
        return above, self.lines[index + 1] if self._runs_on(index + 1) else ""

    def are_beside(self, other: Leads) -> bool:
        """Whether both lead to the same list or table."""
        return (self.titles, self.items[:-1]) == (other.titles, other.items[:-1])

    def _runs_on(self, index: int) -> bool:
        return index < len(self.lines) and _RUN_ON.match(self.lines[index]) is not None


def with_leads(tokens: Sequence[Token]) -> Iterator[tuple[Token, Leads]]:
    headings: dict[str, str] = {}
    items: list[str] = []
    label = ""
    for index, token in enumerate(tokens):
        words = _words_after(tokens, index)
        if token.type == "heading_open":
            headings = {tag: each for tag, each in headings.items() if tag < token.tag}
            headings[token.tag], label = words, ""
        elif token.type == "paragraph_open" and not items:
            label = words if words.endswith((":", "**")) else ""
        elif token.type == "list_item_open":
            items.append(words)
        elif token.type == "list_item_close":
            items.pop()
        lines = token.content.split("\n") if token.type == "inline" else []
        yield token, Leads((*headings.values(), label), tuple(items), tuple(lines))


def _words_after(tokens: Sequence[Token], index: int) -> str:
    return next((each.content for each in tokens[index + 1 : index + 3] if each.children), "")
