"""Where a place in one version of a text lies in another."""

import difflib
from collections.abc import Callable
from functools import cached_property, lru_cache

from killick.code.text import Point, Span, Text

_MOST_LINES_COMPARED = 2_000


@lru_cache(maxsize=1)
def changed_lines(earlier: Text, now: Text) -> tuple[range, range]:
    """The lines between the first and the last difference, in the old text and the new."""
    # Each line then stands between two line ends.
    old, new = (b"\n%b\n" % each.data for each in (earlier, now))
    start = old.rfind(b"\n", 0, _shared_head(old, new))
    tail = _shared_tail(old, new, most=min(len(old), len(new)) - start)
    first = old.count(b"\n", 0, start)
    gone, come = (each.count(b"\n", start, len(each) - tail) for each in (old, new))
    return range(first, first + gone), range(first, first + come)


class Shift:
    def __init__(self, old: Text, new: Text) -> None:
        self._old, self._new = old, new

    def span(self, span: Span) -> Span:
        start = self.point(span.start)
        return Span(start, max(start, self.point(span.end)))

    def point(self, point: Point) -> Point:
        if self._old.data == self._new.data:
            return point
        for old_first, old_end, new_first, new_end in self._blocks:
            if old_first <= point.line < old_end:
                line = min(new_first + point.line - old_first, max(new_end - 1, new_first))
                return self._new.point(self._new.offset(Point(line, self._column(point, line))))
        return self._new.point(len(self._new.data))

    def _column(self, point: Point, line: int) -> int:
        """What follows an edit within a line moves with the line's end."""
        old, new = self._old.line(point.line).encode(), self._new.line(line).encode()
        head = _shared_head(old, new)
        tail = _shared_tail(old, new, most=min(len(old), len(new)) - head)
        is_after = point.column > head and point.column >= len(old) - tail
        return point.column + (len(new) - len(old)) * is_after

    @cached_property
    def _blocks(self) -> list[tuple[int, int, int, int]]:
        old, new = self._old, self._new
        gone, come = changed_lines(old, new)
        first = gone.start
        middle = [(first, gone.stop, first, come.stop)]
        if len(gone) + len(come) <= _MOST_LINES_COMPARED:
            matcher = difflib.SequenceMatcher(None, [*map(old.line, gone)], [*map(new.line, come)])
            steps = matcher.get_opcodes()
            middle = [(first + a, first + b, first + c, first + d) for _, a, b, c, d in steps]
        rest = gone.stop, old.line_count, come.stop, new.line_count
        return [(0, first, 0, first), *middle, rest]


def _shared_head(old: bytes, new: bytes) -> int:
    return _longest(min(len(old), len(new)), lambda near, far: old[near:far] == new[near:far])


def _shared_tail(old: bytes, new: bytes, most: int) -> int:
    def agree(near: int, far: int) -> bool:
        return old[len(old) - far : len(old) - near] == new[len(new) - far : len(new) - near]

    return _longest(most, agree)


def _longest(most: int, agree: Callable[[int, int], bool]) -> int:
    """How far two texts agree. It halves, since Python compares slices far faster than bytes."""
    known = 0
    while known < most:
        middle = (known + most + 1) // 2
        known, most = (middle, most) if agree(known, middle) else (known, middle - 1)
    return known
