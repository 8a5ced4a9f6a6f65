"""An open document. pygls has one too, but it also ends lines at form feeds and U+2028."""

import re

from lsprotocol import types

from killick.lsp.positions import Positions

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z")


class Document:
    def __init__(self, text: str, positions: Positions) -> None:
        self._lines, self._positions = _split(text), positions

    def __str__(self) -> str:
        return "".join(self._lines)

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            self._lines = _split(change.text)
            return
        (first, start), (last, end) = sorted(
            map(self._locate, (change.range.start, change.range.end))
        )
        # The line before is split again too, in case its `\r` is about to meet a `\n`.
        before = max(first - 1, 0)
        text = "".join(self._lines[before:first]) + self._lines[first][:start]
        lines = _split(text + change.text + self._lines[last][end:])
        self._lines[before : last + 1] = lines if last == len(self._lines) - 1 else lines[:-1]

    def _locate(self, position: types.Position) -> tuple[int, int]:
        if position.line >= len(self._lines):
            return len(self._lines) - 1, len(self._lines[-1])
        line = self._lines[position.line].rstrip("\r\n")
        return position.line, self._positions.index(line, position.character)


def _split(text: str) -> list[str]:
    """Lines with their ends. The last has none, and may be empty."""
    lines: list[str] = _LINE.findall(text)
    return lines[:-1] if len(lines) > 1 and not lines[-2].endswith(("\r", "\n")) else lines
