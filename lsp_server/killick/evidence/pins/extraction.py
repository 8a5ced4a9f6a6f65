"""Where code that was taken out of a declaration may have gone.

A reach is wide, and most calls and values occur somewhere in it by chance. Extracted code leaves a
trail: the declaration names a helper, and helpers beyond that are made of the declaration's words.
"""

from functools import cached_property
from itertools import filterfalse

from killick.code.meaning.extents import is_function
from killick.code.source import Symbol
from killick.evidence.moves.sketch import Sketch
from killick.evidence.pins.holdings import Holdings
from killick.evidence.reach.fingerprints import leaf_of
from killick.memory.record import AnchorSeal

_FAMILIAR_SHARE = 0.4


class Extraction:
    def __init__(self, holdings: Holdings, seal: AnchorSeal) -> None:
        self._holdings, self._reach = holdings, seal.reach
        self.sealed_words = Sketch.parse(seal.sketch)

    @cached_property
    def trail(self) -> dict[Symbol, bool]:
        """The dependencies on it, each with whether the way there starts with a new name."""
        direct = self._holdings.used_by(self._holdings.symbol)
        # A field or a constant that was in use already has taken over no code.
        first = [each for each in direct if is_function(each) or self._is_new(each)]
        trail = {each: self._is_new(each) for each in sorted(first, key=self._is_new, reverse=True)}
        for symbol in (pending := list(trail)):
            is_helper = symbol in first and is_function(symbol) and self.is_named(symbol)
            if is_helper or self.is_familiar(symbol):
                further = [each for each in self._holdings.used_by(symbol) if each not in trail]
                if symbol.kind == "field":  # What computes its value does not run on a read of it.
                    further = list(filterfalse(is_function, further))
                trail |= dict.fromkeys(further, trail[symbol])
                pending += further
        return trail

    def is_named(self, direct: Symbol) -> bool:
        """False for a constructor, `__str__` and the like, which come with the use of a class."""
        symbol = self._holdings.symbol
        return direct.kind != "method" or direct.leaf in (symbol.leaf, *symbol.words)

    def is_familiar(self, symbol: Symbol) -> bool:
        """Whether it is made of the sealed declaration's words, new helpers aside."""
        helpers = {each.leaf for each in self._holdings.used_by(symbol) if self._is_new(each)}
        words = symbol.words - symbol.parameters - helpers
        return self.sealed_words.share_held(words) >= _FAMILIAR_SHARE

    def _is_new(self, symbol: Symbol) -> bool:
        """The method that it overrides counts too, since code is often pulled up into that."""
        if self._reach and symbol.leaf not in self._sealed_names:
            return True
        return symbol.leaf == self._holdings.symbol.leaf or self.sealed_words.lacks(symbol.leaf)

    @cached_property
    def _sealed_names(self) -> set[str]:
        return (
            {leaf_of(each.address) for each in self._reach.dependencies} if self._reach else set()
        )
