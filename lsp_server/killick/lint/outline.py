"""What leads up to each block of a Markdown file: headings, lead-ins, list items and headers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

_RUN_ON = re.compile(r"\s*[a-z`(]")


class Leads(NamedTuple):
    titles: tuple[str, ...] = ()
    """The headings above a block, and any line like "**Done:**" that introduces it."""
    items: tuple[str, ...] = ()
    """The words of the list items that it is, or is in."""
    lines: tuple[str, ...] = ()
    """Its own, if it is a paragraph."""
    column: str = ""
    """The header above it, if it is a cell of a table."""

    @property
    def nearest(self) -> tuple[str, ...]:
        """Those that may speak for it, as "Never:" does for each item below."""
        return (*self.titles[-2:], *self.items[:-1], self.column)

    def around(self, index: int) -> tuple[str, str]:
        """The lines before and after one of its own, where a sentence runs over."""
        above = self.lines[index - 1] if index and self._runs_on(index) else ""
        return above, self.lines[index + 1] if self._runs_on(index + 1) else ""

    def are_beside(self, other: "Leads") -> bool:
        """Whether both lead to the same list or table."""
        return (self.titles, self.items[:-1]) == (other.titles, other.items[:-1])

    def _runs_on(self, index: int) -> bool:
        return index < len(self.lines) and _RUN_ON.match(self.lines[index]) is not None


def with_leads(tokens: Sequence[Token]) -> Iterator[tuple[Token, Leads]]:
    headings: dict[str, str] = {}
    items: list[str] = []
    label = ""
    columns = dict(_columns(tokens))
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
        titles = (*headings.values(), label)
        yield token, Leads(titles, tuple(items), tuple(lines), columns.get(index, ""))


def _columns(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """The index of each cell's text, with its header. The parser makes all rows equally long."""
    headers: list[str] = []
    cells = 0
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            headers, cells = [], 0
        elif token.type == "th_open":
            headers.append(tokens[index + 1].content)
        elif token.type == "td_open":
            yield index + 1, headers[cells % len(headers)]
            cells += 1


def _words_after(tokens: Sequence[Token], index: int) -> str:
    return next((each.content for each in tokens[index + 1 : index + 3] if each.children), "")
