"""A file's content in one spelling: UTF-8 with `\\n` line ends, whatever was saved."""

from array import array
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple, Self

from killick.base.digests import digest
from killick.base.encoding import decode, encoding_of


class Point(NamedTuple):
    """Lines count from 0, and columns in UTF-8 bytes."""

    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Span:
    start: Point
    end: Point

    def __contains__(self, point: Point) -> bool:
        return self.start <= point <= self.end

    def touches_lines(self, first: int, last: int) -> bool:
        return self.start.line <= last and first <= self.end.line


class Text:
    def __init__(self, data: bytes) -> None:
        self.data = data

    @classmethod
    def of(cls, content: str) -> Self:
        content = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return cls(content.encode(errors="replace"))

    @classmethod
    def decode(cls, raw: bytes) -> Self:
        """Read bytes as an editor would. Binary content stays as it is."""
        is_binary = _is_binary(raw) and encoding_of(raw) != "utf-16"
        return cls(raw) if is_binary else cls.of(decode(raw))

    def __str__(self) -> str:
        return self.slice(0, len(self.data))

    @property
    def is_binary(self) -> bool:
        return _is_binary(self.data)

    @property
    def digest(self) -> str:
        return digest(self.data, 12)

    @property
    def line_count(self) -> int:
        return len(self._line_starts) - 1

    def slice(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def line(self, number: int) -> str:
        if not 0 <= number < self.line_count:
            return ""
        return self.slice(self._line_starts[number], self._line_starts[number + 1] - 1)

    def lines(self, span: Span) -> list[str]:
        return [self.line(number) for number in range(span.start.line, span.end.line + 1)]

    def dedented_lines(self, span: Span) -> list[str]:
        lines = self.lines(span)
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        return [line.removeprefix(indent) for line in lines]

    def point(self, offset: int) -> Point:
        starts, offset = self._line_starts, min(offset, len(self.data))
        line = bisect_right(starts, offset) - 1
        return Point(line, offset - starts[line])

    def offset(self, point: Point) -> int:
        """The offset of `point`, or of the nearest place that exists."""
        if point.line >= self.line_count:
            return len(self.data)
        start, next_start = self._line_starts[point.line : point.line + 2]
        return min(start + point.column, next_start - 1)

    def span(self, start: int, end: int) -> Span:
        return Span(self.point(start), self.point(end))

    def line_span(self, number: int) -> Span:
        """One line without its indentation."""
        line = self.line(number).encode()
        return Span(Point(number, len(line) - len(line.lstrip())), Point(number, len(line)))

    @cached_property
    def _line_starts(self) -> "array[int]":
        lines = BytesIO(self.data + b"\n")
        return array("L", list(accumulate(map(len, lines), initial=0)))


def _is_binary(data: bytes) -> bool:
    return b"\0" in data[:8192]
