"""Where to point at a declaration that is gone, without seeming to mean another."""

from killick.code.names import split_name
from killick.code.source import Source
from killick.code.text import Point, Span


def gap_at(source: Source, line: int, name: str) -> Span:
    """The nearest place between declarations, on a blank line if there is one. It is empty."""
    text = source.text
    if around := neighbour_at(source, line, name):
        first, after = around.start.line, around.end.line + 1
        line = first if line - first < after - line else after
    end = text.point(len(text.data))
    blank = (n for n in (line, line - 1) if 0 <= n < end.line and not text.line(n).strip())
    point = min(Point(next(blank, line), 0), end)
    return Span(point, point)


def with_line_above(span: Span) -> Span:
    """A gap may lie after the last line end, where the cursor of some editors cannot go."""
    is_gap = span.start == span.end and span.start.line > 0
    return Span(Point(span.start.line - 1, 0), span.end) if is_gap else span


def neighbour_at(source: Source, line: int, name: str) -> Span | None:
    """The outermost declaration on a line, other than those that held the one of this name."""
    parts = tuple(split_name(name))
    others = (each for each in source.symbols.values() if each.parts != parts[: len(each.parts)])
    spans = (span for each in others for span in each.spans if span.touches_lines(line, line))
    return min(spans, key=lambda span: span.start, default=None)
