"""Which of a file's declarations are worth a place on a map."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from killick.codemap.outlines import Entry


class Choice(NamedTuple):
    path: str
    symbols: list[Entry]
    """Best first."""


def landmarks(outline: list[Entry]) -> list[Entry]:
    """Its declarations, without the fields and keys that their owners' lines cover."""
    return [s for s in outline if s.kind not in ("field", "key") or len(s.parts) == 1]


def key_symbols(outline: list[Entry], uses: Mapping[str, int] | None = None) -> list[Entry]:
    """Its public, outermost declarations: the most used first, then the longest."""
    outermost = [s for s in landmarks(outline) if s.is_outermost and not s.leaf.startswith("_")]
    public = [s for s in outermost if s.is_exported] or outermost
    # Members count towards their owner, since Go and Rust declare them outside it.
    lines: Counter[tuple[str, ...]] = Counter()
    for symbol in outline:
        for parts in (symbol.parts, symbol.parts[:-1]):
            lines[parts] += symbol.end_line - symbol.start_line + 1
    return sorted(public, key=lambda s: -lines[s.parts] * (1 + (uses or {}).get(s.leaf, 0)))
