"""What the formats share: line ends, and paragraphs that come and go without a trace."""

import re

_LINE_END = re.compile(r"\r\n|\r|\n")
_LAST_LINE_END = re.compile(r"(?:\r\n|\r|\n)?\Z")


class MalformedError(Exception):
    """A file that cannot be edited safely. Lines count from 1."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in _LINE_END.finditer(text))]


def line_at(text: str, offset: int) -> int:
    return len(line_starts(text[:offset]))


def in_line_ends_of(text: str, addition: str) -> str:
    first = _LINE_END.search(text)
    return addition.replace("\n", first[0]) if first else addition


def without_line_end(text: str) -> str:
    return _LAST_LINE_END.sub("", text, count=1)


def append_paragraph(text: str, paragraph: str) -> str:
    """After a blank line. The text goes on ending with a line end, or without one."""
    if not text:
        return paragraph + "\n"
    body = without_line_end(text)
    return body + in_line_ends_of(text, "\n\n" + paragraph) + text[len(body) :]


def cut_paragraph(text: str, start: int, end: int) -> str:
    """The inverse of `append_paragraph`, wherever the paragraph now stands."""
    before, after = text[:start], text[end:]
    if not before:
        return after.lstrip("\r\n")
    before = without_line_end(before)
    # The blank line stays if it is all that parts the neighbours.
    is_followed_closely = re.match(r"(?:\r\n|\r|\n)[ \t]*\S", after)
    return (before if is_followed_closely else without_line_end(before)) + after
