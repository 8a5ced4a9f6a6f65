"""RE2 patterns over a file's text. `^` and `$` are per line, and spaces match any blanks."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

from killick.base.errors import KillickError
from killick.code.source import Source

# An escape, a character class, or a run of spaces that no quantifier follows.
_PIECE = re.compile(
    r"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|( +)(?![ *+?]|\{\d)"
)
MOST_MATCHES = 200
_MOST_FORBIDDEN, _LONGEST_BLANKED = 5_000, 2_000


class PatternError(KillickError):
    pass


def matches(
    source: Source,
    pattern: str,
    must_be_code: bool = True,
    start: int = 0,
    most: int = MOST_MATCHES,
) -> Iterator[tuple[int, int]]:
    data = source.text.data
    found = (match.span() for match in compiled(pattern).finditer(data, start))
    # A pattern that takes in the line's end still points at that line alone.
    trimmed = ((first, first + len(data[first:last].rstrip(b"\n"))) for first, last in found)
    wanted = (span for span in trimmed if not (must_be_code and source.is_comment(*span)))
    return islice(wanted, most)


def matches_by_table(source: Source, pattern: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """All those in code, even where a line alone does not show that it is in a comment."""
    found = matches(source, pattern, must_be_code=False, start=start, most=sys.maxsize)
    return (each for each in found if not source.is_comment_by_table(*each))


def matches_outside_comments(source: Source, pattern: str) -> Iterator[tuple[int, int]]:
    """Those that owe nothing to a comment, as `.*print` does on `x = 1  # print`."""
    data = source.text.data
    for start, end in islice(matches_by_table(source, pattern), _MOST_FORBIDDEN):
        start = end - len(data[start:end].lstrip() or data[start:end])
        line = data.rfind(b"\n", 0, start) + 1
        ends = (n for n in (start, end - 1) if start < end and end - line <= _LONGEST_BLANKED)
        is_mixed = any(source.is_comment_by_table(n, n + 1) for n in ends)
        if not is_mixed or compiled(pattern).search(_without_comments(source, line, end)):
            yield start, end


@lru_cache(maxsize=1024)
def matches_anything(pattern: str) -> bool:
    return all(map(compiled(pattern).search, (b"", b"\0")))


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    relaxed = _PIECE.sub(lambda piece: r"[ \t]+" if piece[1] else piece[0], pattern)
    try:
        return re2.compile(f"(?m){relaxed}".encode(), options)
    except re2.error as error:
        cause = error.args[0]
        text = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        message = f"the pattern {pattern!r} is not valid RE2: {text.replace('(?m)', '')}"
        raise PatternError(message) from None


def _without_comments(source: Source, start: int, end: int) -> bytes:
    data = source.text.data
    return bytes(data[n] for n in range(start, end) if not source.is_comment_by_table(n, n + 1))
