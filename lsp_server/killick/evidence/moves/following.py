"""Following a declaration that is no longer where it was sealed.

Sealing and following run the same search. Whatever it finds at sealing is a look-alike, because
the declaration itself is still in place then.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum, auto
from functools import cached_property
from itertools import chain, islice
from weakref import WeakKeyDictionary

from killick.base.paths import is_outside
from killick.code.meaning.extents import is_function
from killick.code.names import fold, join_name, split_name, split_words
from killick.code.prefilter import apparent_words, is_code, may_use, namesakes, symbols_using
from killick.code.resolving.names import symbol_at
from killick.code.resolving.resolve import members, resolve
from killick.code.source import Source, Symbol
from killick.code.syntax.literals import CONSTANTS
from killick.code.view import View
from killick.evidence.moves.lookalikes import (
    MARGIN_AT_SEALING,
    MOST_LOOKALIKES,
    Fit,
    record_lookalikes,
    successors,
)
from killick.evidence.moves.sketch import Sketch, short_hash, sketch_of
from killick.memory.record import AnchorSeal

# Below this many tokens, unrelated declarations are often the same but for their names.
_DISTINCTIVE_SIZE = 12
# Below this many, a declaration that was both edited and renamed cannot be recognised.
_RICH_SIZE = 24
# The share of its words that an edited declaration must keep, by how much of its name is left.
_SAME_NAME, _SAME_LEAF, _NEW_NAME = 0.35, 0.5, 0.7
# Lower than `_NEW_NAME`, since the text does not show every word.
_APPARENTLY_KEPT = 0.5
_MOST_CALLERS, _MOST_PROBES = 8, 4


class _Move(IntEnum):
    """The ways in which a declaration can be recognised, the surest first."""

    INHERITED_OR_IMPORTED = auto()
    TO_ANOTHER_FILE = auto()
    TO_ANOTHER_OWNER = auto()
    RENAMED = auto()
    EDITED_IN_ANOTHER_FILE = auto()
    REWRITTEN_BUT_INHERITED_OR_IMPORTED = auto()
    EDITED_UNDER_ANOTHER_OWNER = auto()
    REWORKED_UNDER_ANOTHER_OWNER = auto()
    EDITED_AND_RENAMED = auto()


_SEALED: WeakKeyDictionary[View, dict[tuple[str, AnchorSeal], AnchorSeal]] = WeakKeyDictionary()


def seal_identity(view: View, symbol: Symbol, seal: AnchorSeal) -> AnchorSeal:
    """Add to a seal what it takes to recognise the symbol somewhere else."""
    # That is the same for every claim, and a batch may have many about one symbol.
    known, key = _SEALED.setdefault(view, {}), (symbol.address, seal)
    if key not in known or view.is_traced:
        known[key] = _with_identity(view, symbol, seal)
    return known[key]


def follow(view: View, path: str, name: str, seal: AnchorSeal) -> list[Symbol]:
    """What a missing symbol has become. More than one means that it cannot be told."""
    search = _Search(view, path, name, seal)
    present = [each.place for each in seal.twins if symbol_at(view, each.place)]
    places = successors(f"{path}::{name}", seal, search.fits(), present)
    return [search.candidates[place] for place in places]


def _with_identity(view: View, symbol: Symbol, seal: AnchorSeal) -> AnchorSeal:
    names = _longest_names(symbol)
    probes = names[:_MOST_PROBES] if symbol.size >= _DISTINCTIVE_SIZE else []
    holders = view.holders([*probes, symbol.leaf], like=symbol.path)
    seal = replace(
        seal,
        shape=symbol.shape,
        size=symbol.size,
        sketch=str(sketch_of(symbol)),
        probe=min(probes, key=lambda name: len(holders[name]), default=""),
    )
    search = _Search(view, symbol.path, symbol.name, seal, original=symbol)
    lookalikes, crowded = record_lookalikes(symbol.address, search.fits())
    return replace(seal, twins=lookalikes, crowded=crowded, callers=search.callers())


def _longest_names(symbol: Symbol) -> list[str]:
    names = (word for word in symbol.words if word.isidentifier() and word not in symbol.parts)
    return sorted(names, key=lambda word: (-len(word), word))


def _words_of_any_copy(symbol: Symbol) -> list[str]:
    """Unlike a name or a whole number, a string or `null` has several spellings."""
    words = symbol.words & apparent_words(symbol) if is_code(symbol.source) else ()
    plain = (each for each in words if each.isidentifier() or each.isdigit())
    return [each for each in plain if each.lower() not in CONSTANTS and each not in symbol.parts]


def _apparent_bits(source: Source, owner: tuple[str, ...]) -> list[tuple[Symbol, int]]:
    members = source.by_owner.get(owner, ())
    return [(each, Sketch.covering(apparent_words(each)).bits) for each in members]


class _Search:
    def __init__(
        self, view: View, path: str, name: str, seal: AnchorSeal, original: Symbol | None = None
    ) -> None:
        """`original` is the declaration while it is being sealed, and None once it is missing."""
        self._view, self._path, self._name, self._seal = view, path, name, seal
        self._is_sealing = original is not None
        self._margin = MARGIN_AT_SEALING if original else 0
        self._copy_words = _words_of_any_copy(original) if original else []
        self._origin, self._parts = f"{path}::{name}", split_name(name)
        self._leaf, self._sketch = fold(self._parts[-1]), Sketch.parse(seal.sketch)
        self._home = view.source(path)
        self._owner_noun = _noun(self._parts[:-1])
        self.candidates: dict[str, Symbol] = {}
        """All that `fits` has met, by address."""

    def fits(self) -> dict[str, Fit]:
        """Sealing takes from each group only enough to tell whether the seal is crowded."""
        most = MOST_LOOKALIKES + 1 if self._is_sealing else None
        return dict(fit for group in self._groups() for fit in islice(self._fits_in(group), most))

    def callers(self) -> tuple[str, ...]:
        """Its nearby callers. If it is inlined into one, that must not pass for a rename."""
        if not (self._seal.probe and self._home):
            return ()
        leaf, found = self._parts[-1], set[str]()
        for each in chain(self.candidates.values(), symbols_using(self._home, [leaf])):
            is_near = self._is_sibling(each) or self._has_leaf(each)
            is_other = is_function(each) and each.leaf != leaf
            if is_near and is_other and each.holds(leaf.encode()) and leaf in each.words:
                found.add(short_hash(each.name))
            if len(found) > _MOST_CALLERS:
                break
        return tuple(sorted(found))

    def _groups(self) -> Iterator[Iterable[Symbol]]:
        """Candidates in groups whose members would be equally misleading as look-alikes.

        Only files that hold the name or the probe are parsed, which is most of the cost.
        """
        view, leaf, probe = self._view, self._parts[-1], self._seal.probe
        if self._still_reached:
            yield [self._still_reached]
        if self._home:
            if self._seal.size >= _DISTINCTIVE_SIZE:
                yield self._copies_in(self._home)
            yield from self._namesakes_in(self._home)
            yield self._similar_siblings(self._home)
        # One pass over the files serves both of the searches below.
        view.holders([*filter(None, [probe]), leaf], like=self._path)
        for source in view.holding(leaf, like=self._path):
            if source is not self._home and source.mentions(self._owner_noun):
                yield from self._namesakes_in(source)
        for source in view.holding(probe, like=self._path) if probe else ():
            if source is not self._home:
                yield from self._namesakes_in(source)
                if may_use(source, filter(str.isidentifier, self._copy_words)):
                    yield self._copies_in(source)

    def _copies_in(self, source: Source) -> Iterator[Symbol]:
        words = self._copy_words or [self._seal.probe]
        # In settings and prose, a name may be spelled with escapes.
        symbols = symbols_using(source, words) if is_code(source) else source.symbols.values()
        probe, shape = self._seal.probe.encode(), self._seal.shape
        near = (s for s in symbols if self._is_sibling(s) or (probe and s.holds(probe)))
        return (each for each in near if each.shape == shape)

    def _namesakes_in(self, source: Source) -> Iterator[Iterable[Symbol]]:
        if found := namesakes(source, self._leaf):
            yield filter(None, [source.symbols.get(self._name)])
            yield (each for each in found if each.shape == self._seal.shape)
            yield found

    def _similar_siblings(self, home: Source) -> Iterable[Symbol]:
        """Most are ruled out by their text, which spares reading their syntax."""
        if self._seal.size < _RICH_SIZE:
            return ()
        if not is_code(home):
            return home.by_owner.get(self._parts[:-1], ())
        sealed, enough = self._sketch.bits, _APPARENTLY_KEPT * self._sketch.bits.bit_count()
        siblings = home.once(_apparent_bits, self._parts[:-1])
        return (each for each, bits in siblings if (bits & sealed).bit_count() >= enough)

    def _fits_in(self, group: Iterable[Symbol]) -> Iterator[tuple[str, Fit]]:
        for symbol in group:
            if (address := symbol.address) != self._origin and address not in self.candidates:
                self.candidates[address] = symbol
                if move := self._recognise(symbol):
                    is_copy = symbol.shape == self._seal.shape
                    yield address, Fit(move, is_copy, symbol is self._still_reached)

    def _recognise(self, symbol: Symbol) -> _Move | None:
        if symbol.shape == self._seal.shape:
            return self._recognise_copy(symbol)
        words = sketch_of(symbol)
        likeness = self._sketch.similarity(words) + self._margin
        if symbol is self._still_reached:
            if likeness >= _SAME_NAME:
                return _Move.INHERITED_OR_IMPORTED
            return _Move.REWRITTEN_BUT_INHERITED_OR_IMPORTED
        if symbol.name == self._name:
            return _Move.EDITED_IN_ANOTHER_FILE if likeness >= _SAME_NAME else None
        was_inlined = symbol.leaf != self._parts[-1] and self._was_caller(symbol)
        if was_inlined or self._seal.size < _DISTINCTIVE_SIZE:
            return None
        if not self._has_leaf(symbol):
            # Type annotations add many words and take none away.
            has_kept_most = self._sketch.share_kept(words) + self._margin >= _NEW_NAME
            is_alike = has_kept_most and likeness >= _SAME_LEAF
            return _Move.EDITED_AND_RENAMED if is_alike else None
        if likeness >= _NEW_NAME:
            return _Move.EDITED_UNDER_ANOTHER_OWNER
        enough = _SAME_NAME if self._has_lost_its_owner(symbol) else _SAME_LEAF
        return _Move.REWORKED_UNDER_ANOTHER_OWNER if likeness >= enough else None

    def _recognise_copy(self, symbol: Symbol) -> _Move | None:
        if symbol is self._still_reached:
            return _Move.INHERITED_OR_IMPORTED
        if symbol.name == self._name:
            return _Move.TO_ANOTHER_FILE
        is_distinctive = self._seal.size >= _DISTINCTIVE_SIZE
        if self._has_leaf(symbol) and (is_distinctive or self._has_lost_its_owner(symbol)):
            return _Move.TO_ANOTHER_OWNER
        return _Move.RENAMED if is_distinctive else None

    @cached_property
    def _still_reached(self) -> Symbol | None:
        """What the old name leads to now: an inherited member, or a name that is imported back."""
        *owner, leaf = self._parts
        view, home = self._view, self._home
        if not (home and (declared := resolve(view, home, ".".join(owner or [leaf])))):
            return None
        found = members(view, declared.source, declared.parts, [leaf]) if owner else [declared]
        inside = (each for each in found if not is_outside(each.path))  # No anchor leads out.
        return next((each for each in inside if each.address != self._origin), None)

    def _has_leaf(self, symbol: Symbol) -> bool:
        return symbol.folded_leaf == self._leaf

    def _is_sibling(self, symbol: Symbol) -> bool:
        return symbol.path == self._path and symbol.parts[:-1] == self._parts[:-1]

    def _was_caller(self, symbol: Symbol) -> bool:
        may_be_unrecorded = len(self._seal.callers) > _MOST_CALLERS and not self._has_leaf(symbol)
        return may_be_unrecorded or short_hash(symbol.name) in self._seal.callers

    def _has_lost_its_owner(self, symbol: Symbol) -> bool:
        """Whether its owner could be the old one, renamed. Sealing must assume so."""
        is_similar = bool(self._owner_noun) and _noun(symbol.parts[:-1]) == self._owner_noun
        if symbol.source is not self._home and not is_similar:
            return False
        is_gone = not (self._home and join_name(self._parts[:-1]) in self._home.symbols)
        return self._is_sealing or is_gone or self._is_sibling(symbol)


def _noun(owner: tuple[str, ...]) -> str:
    """The last word of an owner's name, which renames tend to keep: `BaseRequest`, `Request`."""
    return "".join(split_words(owner[-1])[-1:]) if owner else ""
