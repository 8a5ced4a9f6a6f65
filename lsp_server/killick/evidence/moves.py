"""Following a declaration that is no longer where it was sealed.

Sealing and following run the same search. Whatever it finds at sealing is a look-alike, because
the declaration itself is still in place then.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from killick.code.names import fold, join_name, split_name
from killick.code.resolve import members, resolve
from killick.code.source import Source, Symbol
from killick.code.view import View
from killick.evidence.sketch import Sketch
from killick.evidence.twins import record_twins, successors
from killick.memory.record import AnchorSeal

# Below this many tokens, unrelated declarations are often the same but for their names.
_DISTINCTIVE_SIZE = 12
# The share of words that an edited declaration must have kept: the less of its name, the more.
_SAME_NAME, _SAME_LEAF, _NEW_NAME = 0.35, 0.5, 0.7
# A look-alike is recorded a little early, since it can grow more alike.
_TWIN_MARGIN = 0.1


def seal_identity(view: View, symbol: Symbol, seal: AnchorSeal) -> AnchorSeal:
    """Add to a seal what it takes to recognise the symbol somewhere else."""
    seal = replace(
        seal,
        shape=symbol.shape,
        size=symbol.size,
        sketch=str(Sketch.of(symbol.words)),
        probe=_probe(view, symbol),
    )
    lookalikes = _Search(view, symbol.path, symbol.name, seal, _TWIN_MARGIN).fits()
    twins, crowded = record_twins(symbol.address, (each.address for each in lookalikes))
    return replace(seal, twins=twins, crowded=crowded)


def follow(view: View, path: str, name: str, seal: AnchorSeal) -> list[Symbol]:
    """What a missing symbol has become. More than one means that it cannot be told."""
    fits = _Search(view, path, name, seal, margin=0).fits()
    by_address = {symbol.address: symbol for symbol in fits}
    ranks = {symbol.address: rank for symbol, rank in fits.items()}
    present = [twin for twin in seal.twins if symbol_at(view, twin)]
    return [by_address[each] for each in successors(f"{path}::{name}", seal, ranks, present)]


def symbol_at(view: View, address: str) -> Symbol | None:
    path, _, name = address.partition("::")
    source = view.source(path)
    return source.symbols.get(name) if source else None


def _probe(view: View, symbol: Symbol) -> str:
    if symbol.size < _DISTINCTIVE_SIZE:
        return ""
    names = (word for word in symbol.words if word.isidentifier() and word not in symbol.parts)
    longest = sorted(names, key=lambda word: (-len(word), word))[:4]
    return min(longest, key=lambda word: len(view.holding(word, like=symbol.path)), default="")


class _Search:
    def __init__(self, view: View, path: str, name: str, seal: AnchorSeal, margin: float) -> None:
        self._view, self._path, self._name = view, path, name
        self._seal, self._margin = seal, margin
        self._origin, self._parts = f"{path}::{name}", split_name(name)
        self._sketch = Sketch.parse(seal.sketch)
        self._home = view.source(path)

    def fits(self) -> dict[Symbol, float]:
        """Every declaration that could be the sealed one, with its rank: lower is surer."""
        candidates = dict.fromkeys(self._candidates())
        ranked = {each: self._rank(each) for each in candidates if each.address != self._origin}
        return {symbol: rank for symbol, rank in ranked.items() if rank is not None}

    def _candidates(self) -> Iterator[Symbol]:
        leaf, probe = self._parts[-1], self._seal.probe
        owners = [part.encode() for part in self._parts[:-1]]
        if self._still_reached:
            yield self._still_reached
        if self._home:
            for symbol in self._home.symbols.values():
                if symbol.parts[:-1] == self._parts[:-1] or self._has_leaf(symbol):
                    yield symbol
        for source in self._view.holding(leaf, like=self._path):
            if all(owner in source.text.data for owner in owners):
                yield from self._namesakes(source)
        for source in self._view.holding(probe, like=self._path) if probe else ():
            for symbol in source.symbols.values():
                if symbol.holds(probe.encode()) or self._has_leaf(symbol):
                    yield symbol

    def _rank(self, symbol: Symbol) -> float | None:
        is_unchanged = symbol.shape == self._seal.shape
        is_distinctive = self._seal.size >= _DISTINCTIVE_SIZE
        is_at_home = symbol.path == self._path
        likeness = self._sketch.similarity(Sketch.of(symbol.words)) + self._margin
        has_name, has_leaf = symbol.name == self._name, self._has_leaf(symbol)
        if symbol is self._still_reached:
            return 0 if is_unchanged or likeness >= _SAME_NAME else 4
        if is_unchanged and has_name:
            return 1
        if is_unchanged and (
            is_distinctive or (has_leaf and is_at_home and self._may_be_renamed(symbol))
        ):
            return 2 if has_leaf else 2.5
        if has_name and likeness >= _SAME_NAME:
            return 3
        if not is_distinctive:
            return None
        if has_leaf and likeness >= (
            _SAME_NAME if is_at_home and self._may_be_renamed(symbol) else _SAME_LEAF
        ):
            return 5 if likeness >= _NEW_NAME else 5.5
        is_sibling = is_at_home and symbol.parts[:-1] == self._parts[:-1]
        is_rich = self._seal.size >= 2 * _DISTINCTIVE_SIZE
        return 6 if is_sibling and is_rich and likeness >= _NEW_NAME else None

    @cached_property
    def _still_reached(self) -> Symbol | None:
        """What the old name leads to now: an inherited member, or a name that is imported back."""
        if self._home is None:
            return None
        *owner, leaf = self._parts
        if not owner:
            return resolve(self._view, self._home, leaf)
        if declared := resolve(self._view, self._home, ".".join(owner)):
            found = members(self._view, declared.source, declared.parts, [leaf])
            return next((each for each in found if each.address != self._origin), None)
        return None

    def _has_leaf(self, symbol: Symbol) -> bool:
        return fold(symbol.leaf) == fold(self._parts[-1])

    def _may_be_renamed(self, symbol: Symbol) -> bool:
        """Whether its owner is the old one, or the old one is gone. Sealing must assume so."""
        owner = join_name(self._parts[:-1])
        is_gone = not (self._home and owner in self._home.symbols)
        return bool(self._margin) or is_gone or symbol.parts[:-1] == self._parts[:-1]

    def _namesakes(self, source: Source) -> list[Symbol]:
        return [symbol for symbol in source.symbols.values() if self._has_leaf(symbol)]
