"""Which of a file's declarations are worth a place on a map."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from killick.code.source import Source, Symbol


class Choice(NamedTuple):
    path: str
    symbols: list[Symbol]
    """Best first."""


def landmarks(source: Source) -> list[Symbol]:
    """Its declarations, without the fields and keys that their owners' lines cover."""
    symbols = source.symbols.values()
    return [s for s in symbols if s.kind not in ("field", "key") or len(s.parts) == 1]


def key_symbols(source: Source, uses: Mapping[str, int] | None = None) -> list[Symbol]:
    """Its public, outermost declarations: the most used first, then the longest."""
    outermost = [s for s in landmarks(source) if _is_outermost(s) and not s.leaf.startswith("_")]
    public = list(filter(_is_exported, outermost)) or outermost
    # Members count towards their owner, since Go and Rust declare them outside it.
    lines: Counter[tuple[str, ...]] = Counter()
    for symbol in source.symbols.values():
        for parts in (symbol.parts, symbol.parts[:-1]):
            lines[parts] += symbol.span.end.line - symbol.span.start.line + 1
    return sorted(public, key=lambda s: -lines[s.parts] * (1 + (uses or {}).get(s.leaf, 0)))


def _is_outermost(symbol: Symbol) -> bool:
    """A namespace or a module holds the whole file, and so says nothing about it."""
    return symbol.kind != "module" and (symbol.owner is None or symbol.owner.kind == "module")


def _is_exported(symbol: Symbol) -> bool:
    if symbol.path.endswith(".go"):
        return symbol.leaf[:1].isupper()
    if symbol.path.endswith((".ts", ".tsx", ".js", ".jsx")):
        return symbol.source.text.line(symbol.name_spans[0].start.line).startswith("export")
    return True
