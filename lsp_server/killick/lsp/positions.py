"""Between the core's byte columns and the client's code units."""

from lsprotocol import types

from killick.code.text import Point, Span, Text

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, encoding: str = "utf-16") -> None:
        self._codec, self._unit_bytes = _CODECS[encoding]

    def units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit_bytes

    def index(self, line: str, units: int) -> int:
        """How many characters of a line these units cover. Past its end, all of them."""
        head = line.encode(self._codec, "replace")[: units * self._unit_bytes]
        return len(head.decode(self._codec, "ignore"))

    def point(self, text: Text, position: types.Position) -> Point:
        line = text.line(position.line)
        return Point(position.line, len(line[: self.index(line, position.character)].encode()))

    def span(self, text: Text, range_: types.Range) -> Span:
        return Span(self.point(text, range_.start), self.point(text, range_.end))

    def position(self, text: Text, point: Point) -> types.Position:
        head = text.line(point.line).encode()[: point.column].decode(errors="ignore")
        return types.Position(line=point.line, character=self.units(head))

    def range(self, text: Text, span: Span) -> types.Range:
        return types.Range(start=self.position(text, span.start), end=self.position(text, span.end))
