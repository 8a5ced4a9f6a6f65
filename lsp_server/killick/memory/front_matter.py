"""A Markdown file as its front matter, with line numbers, and its body."""

import re
from typing import NamedTuple

from killick.memory.matter import Entry, FormatError, quoted
from killick.memory.plain_matter import read_plain_matter

__all__ = ["Document", "quoted", "read_document"]

_CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7})(?: |$)")


class Document(NamedTuple):
    entries: list[Entry]
    comments: list[str]
    body: str


def read_document(text: str, prose_keys: frozenset[str]) -> Document:
    """Values under `prose_keys` need no quotes, even with `: `, ` #` or a backtick in them."""
    lines = text.split("\n")
    if "<<<<<<<" in text:
        _refuse_conflict(lines)
    first, last = _fences(lines)
    matter, body = lines[first + 1 : last], "\n".join(lines[last + 1 :]).strip("\n")
    if entries := read_plain_matter("\n".join(matter) + "\n", first + 1):
        return Document(entries, [], body)
    from killick.memory.yaml_matter import read_matter

    return Document(*read_matter([""] * (first + 1) + matter, prose_keys), body)


def _refuse_conflict(lines: list[str]) -> None:
    markers = [(line[0], n) for n, line in enumerate(lines) if _CONFLICT_MARKER.match(line)]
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
