"""Following a declaration that is no longer where it was sealed.

Sealing and following run the same search. Whatever it finds at sealing is a look-alike, because
the declaration itself is still in place then.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from functools import cached_property
from weakref import WeakKeyDictionary

from killick.code.names import fold, join_name, split_name, split_words
from killick.code.prefilter import may_use, namesakes
from killick.code.resolving.names import symbol_at
from killick.code.resolving.resolve import members, resolve
from killick.code.source import Symbol
from killick.code.syntax.literals import CONSTANTS
from killick.code.view import View
from killick.evidence.moves.lookalikes import Fit, record_lookalikes, successors
from killick.evidence.moves.sketch import Sketch, short_hash, sketch_of
from killick.memory.record import AnchorSeal

# Below this many tokens, unrelated declarations are often the same but for their names.
_DISTINCTIVE_SIZE = 12
# The share of words that an edited declaration must have kept: the less of its name, the more.
_SAME_NAME, _SAME_LEAF, _NEW_NAME = 0.35, 0.5, 0.7
# A look-alike is recorded a little early, since it can grow more alike.
_TWIN_MARGIN = 0.1
_MOST_CALLERS = 8
_MOST_PROBES, _MOST_MARKS = 4, 12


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
    search = _Search(view, path, name, seal, margin=0)
    present = [twin.place for twin in seal.twins if symbol_at(view, twin.place)]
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
    # Unlike a name, `null` has several spellings.
    marks = [name for name in names[:_MOST_MARKS] if name.lower() not in CONSTANTS]
    search = _Search(view, symbol.path, symbol.name, seal, _TWIN_MARGIN, marks)
    twins, crowded = record_lookalikes(symbol.address, search.fits())
    return replace(seal, twins=twins, crowded=crowded, callers=search.callers())


def _longest_names(symbol: Symbol) -> list[str]:
    names = (word for word in symbol.words if word.isidentifier() and word not in symbol.parts)
    return sorted(names, key=lambda word: (-len(word), word))


class _Search:
    def __init__(
        self,
        view: View,
        path: str,
        name: str,
        seal: AnchorSeal,
        margin: float,
        marks: Sequence[str] = (),
    ) -> None:
        """`marks` are some names that every copy of it must hold, where those are known."""
        self._view, self._path, self._name = view, path, name
        self._seal, self._margin, self._marks = seal, margin, marks
        self._origin, self._parts = f"{path}::{name}", split_name(name)
        self._leaf, self._sketch = fold(self._parts[-1]), Sketch.parse(seal.sketch)
        self._home = view.source(path)
        self._owner_noun = _noun(self._parts[:-1])
        self.candidates: dict[str, Symbol] = {}
        """All that `fits` has met."""

    def fits(self) -> dict[str, Fit]:
        """Each is judged as it is met, while its file's tree is still at hand."""
        fits = {}
        for symbol in self._gather():
            if (address := symbol.address) != self._origin and address not in self.candidates:
                self.candidates[address] = symbol
                if move := self._recognise(symbol):
                    is_copy = symbol.shape == self._seal.shape
                    fits[address] = Fit(move, is_copy, symbol is self._still_reached)
        return fits

    def callers(self) -> tuple[str, ...]:
        """Those that could pass for it under a new name, were it inlined into them."""
        leaf = self._parts[-1]
        found = {
            short_hash(each.name)
            for each in self.candidates.values()
            if (self._is_sibling(each) or self._has_leaf(each))
            and each.kind in ("function", "method")
            and each.leaf != leaf
            and each.holds(leaf.encode())
            and leaf in each.words
        }
        return tuple(sorted(found)[: _MOST_CALLERS + 1]) if self._seal.probe else ()

    def _gather(self) -> Iterator[Symbol]:
        """Only files that hold the name or the probe are parsed, which is most of the cost."""
        probe = self._seal.probe
        if self._still_reached:
            yield self._still_reached
        if self._home:
            yield from self._home.by_owner.get(self._parts[:-1], ())
            yield from self._home.by_leaf.get(self._leaf, ())
        # One pass over the files serves both of the searches below.
        self._view.holders([*filter(None, [probe]), self._parts[-1]], like=self._path)
        for source in self._view.holding(self._parts[-1], like=self._path):
            if source.mentions(self._owner_noun):
                yield from namesakes(source, self._leaf)
        for source in self._view.holding(probe, like=self._path) if probe else ():
            yield from namesakes(source, self._leaf)
            if may_use(source, self._marks):
                yield from source.symbols_holding(probe.encode())

    def _recognise(self, symbol: Symbol) -> _Move | None:
        if symbol.shape == self._seal.shape:
            return self._recognise_copy(symbol)
        if not (
            self._has_leaf(symbol) or self._is_sibling(symbol) or symbol is self._still_reached
        ):
            return None
        words = sketch_of(symbol)
        likeness = self._sketch.similarity(words) + self._margin
        if symbol is self._still_reached:
            is_alike = likeness >= _SAME_NAME
            return (
                _Move.INHERITED_OR_IMPORTED
                if is_alike
                else _Move.REWRITTEN_BUT_INHERITED_OR_IMPORTED
            )
        if symbol.name == self._name:
            return _Move.EDITED_IN_ANOTHER_FILE if likeness >= _SAME_NAME else None
        if self._seal.size < _DISTINCTIVE_SIZE or (
            symbol.leaf != self._parts[-1] and self._was_caller(symbol)
        ):
            return None
        if not self._has_leaf(symbol):
            is_rich = self._seal.size >= 2 * _DISTINCTIVE_SIZE
            # Type annotations add many words and take none away.
            has_kept_most = self._sketch.share_kept(words) + self._margin >= _NEW_NAME
            is_alike = has_kept_most and likeness >= _SAME_LEAF
            return _Move.EDITED_AND_RENAMED if is_rich and is_alike else None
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
        declared = (
            resolve(self._view, self._home, ".".join(owner or [leaf])) if self._home else None
        )
        found = (
            members(self._view, declared.source, declared.parts, [leaf])
            if declared and owner
            else [declared]
        )
        return next((each for each in found if each and each.address != self._origin), None)

    def _has_leaf(self, symbol: Symbol) -> bool:
        return symbol.folded_leaf == self._leaf

    def _is_sibling(self, symbol: Symbol) -> bool:
        return symbol.path == self._path and symbol.parts[:-1] == self._parts[:-1]

    def _was_caller(self, symbol: Symbol) -> bool:
        callers = self._seal.callers
        return short_hash(symbol.name) in callers or (
            len(callers) > _MOST_CALLERS and not self._has_leaf(symbol)
        )

    def _has_lost_its_owner(self, symbol: Symbol) -> bool:
        """Whether its owner could be the old one, renamed. Sealing must assume so."""
        is_kin = bool(self._owner_noun) and _noun(symbol.parts[:-1]) == self._owner_noun
        if symbol.source is not self._home and not is_kin:
            return False
        is_gone = not (self._home and join_name(self._parts[:-1]) in self._home.symbols)
        return bool(self._margin) or is_gone or self._is_sibling(symbol)


def _noun(owner: tuple[str, ...]) -> str:
    """The last word of an owner's name, which renames tend to keep: `BaseRequest`, `Request`."""
    return "".join(split_words(owner[-1])[-1:]) if owner else ""
