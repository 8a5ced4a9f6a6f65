"""Where a place in one version of a text lies in another."""

import difflib
from functools import cached_property

from killick.code.names import shared_start
from killick.code.text import Point, Span, Text

_MOST_LINES_COMPARED = 2_000


class Shift:
    def __init__(self, old: Text, new: Text) -> None:
        self._old, self._new = old, new

    def span(self, span: Span) -> Span:
        start = self.point(span.start)
        return Span(start, max(start, self.point(span.end)))

    def gap(self, span: Span) -> Span:
        """The nearest line with something on it, to where something stood that is gone."""
        text, line = self._new, self.point(span.start).line
        nearby = (*range(line, text.line_count), *range(line, -1, -1))
        return text.line_span(next((each for each in nearby if text.line(each).strip()), 0))

    def point(self, point: Point) -> Point:
        if self._old.data == self._new.data:
            return point
        for old_first, old_end, new_first, new_end in self._blocks:
            if old_first <= point.line < old_end:
                line = min(new_first + point.line - old_first, max(new_end - 1, new_first))
                return self._new.point(self._new.offset(Point(line, point.column)))
        return self._new.point(len(self._new.data))

    @cached_property
    def changed_lines(self) -> tuple[range, range]:
        """The lines between the first and the last difference, in the old text and the new."""
        old, new = self._lines
        before = shared_start(old, new)
        after = shared_start(old[before:][::-1], new[before:][::-1])
        return range(before, len(old) - after), range(before, len(new) - after)

    @cached_property
    def _lines(self) -> tuple[list[str], list[str]]:
        return str(self._old).split("\n"), str(self._new).split("\n")

    @cached_property
    def _blocks(self) -> list[tuple[int, int, int, int]]:
        (old, new), (gone, come) = self._lines, self.changed_lines
        first = gone.start
        middle = [(first, gone.stop, first, come.stop)]
        if len(gone) + len(come) <= _MOST_LINES_COMPARED:
            matcher = difflib.SequenceMatcher(None, old[first : gone.stop], new[first : come.stop])
            steps = matcher.get_opcodes()
            middle = [(first + a, first + b, first + c, first + d) for _, a, b, c, d in steps]
        return [(0, first, 0, first), *middle, (gone.stop, len(old), come.stop, len(new))]
