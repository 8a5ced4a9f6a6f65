"""From some selected lines of a function to the anchor that narrows its seal to them."""

import re
from collections.abc import Iterator
from itertools import islice

from killick.code.meaning.narrowing import left_out_of
from killick.code.patterns import matches
from killick.code.source import Source
from killick.code.text import Span
from killick.code.view import View
from killick.evidence.anchors import Anchor
from killick.evidence.kinds.contains import enclosing_symbol, line_pattern
from killick.evidence.privacy import quotable

_UP_TO = "(?s:.*?)"
_TOKEN = re.compile(r"\w+|\S")
_VALUE_OR_BRACKET = re.compile(r"""(?<!\w)\d|["'`]|(?<=[(\[{])""")
_MOST_LINES_ADDED = 3


def anchor_for_selection(view: View, source: Source, selection: Span) -> Anchor | None:
    """None unless it takes in statements of one function, and more than a part of one line.

    The pattern spells only how the first and the last line begin. So most edits of the statements
    leave it matching, and are told as what they are: a change, or a lost pin.
    """
    touched = range(selection.start.line, selection.end.line + 1)
    lines = [n for n in touched if _has_code(source, n) and _share(source, selection, n) > 0]
    if not lines or (len(lines) == 1 and _share(source, selection, lines[0]) <= 0.5):
        return None
    # A line that the file has twice is told apart by one above it.
    above = (n for n in range(lines[0], -1, -1) if _has_code(source, n))
    for start in islice(above, _MOST_LINES_ADDED + 1):
        if pattern := _pattern(view, source, start, lines[-1]):
            function = enclosing_symbol(source, pattern)
            is_narrowed = function and left_out_of(function, [pattern]) is not None
            return Anchor("contains", source.path, pattern) if is_narrowed else None
    return None


def _pattern(view: View, source: Source, first: int, last: int) -> str | None:
    def lines_of(pattern: str) -> list[tuple[int, int]]:
        spans = (source.text.span(*each) for each in matches(source, pattern))
        return [(each.start.line, each.end.line) for each in islice(spans, 2)]

    starts = _openings(view, source, first)
    start = next((each for each in starts if lines_of(each) == [(first, first)]), None)
    if start is None or first == last:
        return start
    wholes = (f"{start}{_UP_TO}{each}" for each in _openings(view, source, last))
    return next((each for each in wholes if lines_of(each) == [(first, last)]), None)


def _openings(view: View, source: Source, number: int) -> Iterator[str]:
    """Patterns for ever more of a line, from all that stands before its first value or bracket."""
    line = source.text.line(number).strip()
    start = source.text.offset(source.text.line_span(number).start)
    shortest = len(_VALUE_OR_BRACKET.split(line, maxsplit=1)[0].rstrip())
    # The anchor is committed, so it may not spell a secret.
    shown = quotable(view, source, line) or ""
    for token in _TOKEN.finditer(line):
        opening = line[: token.end()]
        offset = start + len(line[: token.start()].encode())
        if not shown.startswith(opening) or source.is_comment(offset, offset + 1):
            return
        if token.end() >= shortest or len(re.findall(r"\w+", opening)) > 2:
            yield line_pattern(opening)


def _share(source: Source, selection: Span, number: int) -> float:
    """How much of a line's text is selected."""
    line = source.text.line_span(number)
    start, end = max(line.start, selection.start), min(line.end, selection.end)
    return (end.column - start.column) / (line.end.column - line.start.column)


def _has_code(source: Source, number: int) -> bool:
    """More than brackets or a comment."""
    span = source.text.line_span(number)
    start, end = source.text.offset(span.start), source.text.offset(span.end)
    return bool(re.search(r"\w", source.text.line(number))) and not source.is_comment(start, end)
