"""What changed since a memory was sealed, as far as the disk and git can tell."""

import difflib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from killick.code import git
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.evidence.anchors import parse_anchor
from killick.evidence.moves import symbol_at
from killick.evidence.verdicts import Evidence
from killick.memory.record import Memory

_MOST_COMMITS = 20
_MOST_DIFF_LINES = 12


class History:
    """The project's past, for as long as HEAD stays where it is."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.head = git.head(root)
        self._commits: dict[str, list[str]] = {}

    def commits(self, path: str) -> list[str]:
        """The last few that changed a file, newest first."""
        if path not in self._commits:
            self._commits[path] = git.commits(self._root, path, _MOST_COMMITS) if self.head else []
        return self._commits[path]

    def is_committed(self, view: View, evidence: Evidence) -> bool:
        """Whether the declaration stands in HEAD as it stands now."""
        symbol = symbol_at(view, f"{evidence.path}::{evidence.symbol}")
        committed = _version(self._root, self.head, symbol.path) if symbol and self.head else None
        if symbol and committed and committed.text.data == symbol.source.text.data:
            return True
        twin = committed.symbols.get(symbol.name) if committed and symbol else None
        return symbol is None or (twin is not None and twin.shape == symbol.shape)

    def diff(self, view: View, memory: Memory, evidence: Evidence) -> list[str]:
        """A few lines of diff from the sealed version. Empty when that version cannot be found."""
        seal = memory.seal_of(evidence.spec)
        if seal is None or evidence.reason_code in ("invalid", "unparsed"):
            return []
        anchor = parse_anchor(evidence.spec)
        if anchor.kind in ("file", "contains"):
            return self._diff(view, anchor.path, seal.shape, evidence.path or anchor.path)
        if anchor.kind != "symbol":
            return []
        lines = self._diff(
            view,
            f"{anchor.path}::{anchor.target}",
            seal.shape,
            f"{evidence.path}::{evidence.symbol}",
        )
        for via, shape in dict.fromkeys((pin.via, pin.via_shape) for pin in seal.pins if pin.via):
            lines += self._diff(view, via, shape, via)
        return lines

    def _diff(self, view: View, sealed_at: str, shape: str, now_at: str) -> list[str]:
        now_shape, now = _look(view.source(now_at.partition("::")[0]), now_at)
        if now_shape == shape:
            return []
        looks = (
            _look(source, sealed_at) for source in self._earlier(view, sealed_at.partition("::")[0])
        )
        sealed = next((lines for found, lines in looks if found == shape), None)
        if sealed is None:
            return []
        lines = [
            "…" if line.startswith("@@") else line
            for line in difflib.unified_diff(sealed, now, n=0, lineterm="")
        ][3:]
        return lines if len(lines) <= _MOST_DIFF_LINES else [*lines[:_MOST_DIFF_LINES], "…"]

    def _earlier(self, view: View, path: str) -> Iterator[Source]:
        yield from filter(None, [View(view.disk).source(path)])
        yield from filter(None, (_version(self._root, each, path) for each in self.commits(path)))


def _look(source: Source | None, address: str) -> tuple[str, list[str]]:
    """The fingerprint and the lines of a file, or of a symbol in it."""
    name = address.partition("::")[2]
    if source and not name:
        return source.digest, [] if source.text.is_binary else str(source.text).split("\n")
    symbol = source.symbols.get(name) if source else None
    return (symbol.shape, symbol.source.text.dedented_lines(symbol.span)) if symbol else ("", [])


@lru_cache(maxsize=64)
def _version(root: Path, commit: str, path: str) -> Source | None:
    raw = git.show(root, commit, path)
    return None if raw is None else Source(path, Text.decode(raw))
