"""A file's declarations, kept in the cache, and which of them are worth a place on a map."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from killick.code.languages.table import Kind
from killick.code.source import Source, Symbol
from killick.code.text import Text
from killick.userdata.cache import Cache

_OUTLINES = "outline"


class Entry(NamedTuple):
    name: str
    parts: tuple[str, ...]
    kind: Kind
    start_line: int
    """Counted from 1."""
    end_line: int
    offsets: tuple[tuple[int, int], ...]
    """The start and end of each of its declarations."""
    is_outermost: bool
    is_exported: bool

    @property
    def leaf(self) -> str:
        return self.parts[-1]

    def holds(self, needle: bytes, source: Source) -> bool:
        return any(source.text.data.find(needle, start, end) >= 0 for start, end in self.offsets)


def outline_of(source: Source, cache: Cache) -> list[Entry]:
    """In the order of the file."""
    if (kept := cache.get(_OUTLINES, source.path, source.digest)) is not None:
        return list(map(Entry._make, kept))
    entries = _parsed_outline(source)
    cache.put(_OUTLINES, source.path, source.digest, list(map(tuple, entries)))
    return entries


def _parsed_outline(source: Source) -> list[Entry]:
    """From a copy, whose tree nobody else can be using: a map may parse dozens of large files."""
    copy = Source(source.path, Text(source.text.data))
    entries = list(map(_entry, copy.symbols.values()))
    copy.forget_tree()
    return entries


def _entry(symbol: Symbol) -> Entry:
    return Entry(
        symbol.name,
        symbol.parts,
        symbol.kind,
        symbol.span.start.line + 1,
        symbol.span.end.line + 1,
        tuple(symbol.source.in_text(each.start, each.end) for each in symbol.declarations),
        _is_outermost(symbol),
        _is_exported(symbol),
    )


def _is_outermost(symbol: Symbol) -> bool:
    """A namespace or a module holds the whole file, and so says nothing about it."""
    return symbol.kind != "module" and (symbol.owner is None or symbol.owner.kind == "module")


def _is_exported(symbol: Symbol) -> bool:
    if symbol.path.endswith(".go"):
        return symbol.leaf[:1].isupper()
    if symbol.path.endswith((".ts", ".tsx", ".js", ".jsx")):
        return symbol.source.text.line(symbol.name_spans[0].start.line).startswith("export")
    return True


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
