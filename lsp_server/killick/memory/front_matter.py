"""A Markdown file as its front matter, with line numbers, and its body."""

import re
from typing import NamedTuple

from killick.memory.matter import Entry, FormatError, quoted
from killick.memory.plain_matter import read_plain_matter

__all__ = ["Document", "quoted", "read_document"]

_CONFLICT_MARKER = r"(?:<{7}|>{7})(?: |$)"
# What stands before a value. Copied from a web page, it has no-break spaces that nobody can see.
_LEAD = r"^[ \xa0-]*+(?:[\w-]+:\xa0)?"


class Document(NamedTuple):
    entries: list[Entry]
    lines: list[str]
    """Of the front matter, after a blank one for each line before it."""
    body: str

    @property
    def comments(self) -> list[str]:
        return [line for line in self.lines if line[:1] == "#"]

    def text_of(self, index: int) -> str:
        """The lines that an entry takes up, as they were written."""
        start, *end = (each.line for each in self.entries[index : index + 2])
        top = self.lines[self.entries[0].line]
        indent = " " * (len(top) - len(top.lstrip(" ")))
        own = (line for line in self.lines[start : end[0] if end else None] if line[:1] != "#")
        return "\n".join(line.removeprefix(indent) for line in own).rstrip()


def read_document(text: str, prose_keys: frozenset[str]) -> Document:
    """Values under `prose_keys` need no quotes, even with `: `, ` #` or a backtick in them."""
    lines = text.split("\n")
    if "<<<<<<<" in text:
        _refuse_conflict(lines)
    first, last = _fences(lines)
    matter = [""] * (first + 1) + lines[first + 1 : last]
    if "\xa0" in text:
        matter = [re.sub(_LEAD, lambda lead: lead[0].replace("\xa0", " "), it) for it in matter]
    if (entries := read_plain_matter(matter[first + 1 :], first + 1)) is None:
        from killick.memory.yaml_matter import read_matter

        entries = read_matter(matter, prose_keys)
    return Document(entries, matter, "\n".join(lines[last + 1 :]).strip("\n"))


def _refuse_conflict(lines: list[str]) -> None:
    markers = [(line[0], n) for n, line in enumerate(lines) if re.match(_CONFLICT_MARKER, line)]
    if {sign for sign, _ in markers} == {"<", ">"}:
        raise FormatError(
            "the text holds an unresolved merge conflict; keep one side", markers[0][1]
        )


def _fences(lines: list[str]) -> tuple[int, int]:
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not lines[first].strip():
        raise FormatError("the file is empty", 0)
    if lines[first].rstrip() != "---":
        raise FormatError("a memory file starts with a line of three dashes (---)", first)
    for number in range(first + 1, len(lines)):
        if lines[number].rstrip() in ("---", "..."):
            return first, number
    raise FormatError("the front matter has no closing line of three dashes (---)", first)
