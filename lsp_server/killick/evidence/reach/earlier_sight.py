"""What a seal could not see when it was made.

Without the mark `inner` it is blind to components, to SvelteKit's `$lib`, and to the items in
Rust's macro calls. Without `outer` it is blind to the repository around its store.

A name that led nowhere when it was sealed may lead to one of those now, though nothing has changed.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import filterfalse

from killick.base.paths import is_outside
from killick.code.disk import Listing
from killick.code.embedded import embeds_code
from killick.code.languages import family_of
from killick.code.languages.table import Language
from killick.code.resolving.names import symbol_at
from killick.code.source import Source, Symbol
from killick.code.surroundings import Surroundings
from killick.code.view import View
from killick.evidence.claims.claim import Claim
from killick.evidence.pins.holdings import Holdings
from killick.evidence.pins.losses import find_losses
from killick.evidence.reach.comparison import changes_since
from killick.evidence.verdicts import Change
from killick.memory.record import AnchorSeal, Pin


def may_reach_inner_code(symbol: Symbol) -> bool:
    return family_of(symbol.path) in ("javascript", "rust")


class EarlierSight:
    """A declaration without the code to which all these seals were blind."""

    def __init__(self, view: View, symbol: Symbol, seals: Sequence[AnchorSeal]) -> None:
        self._view, self._symbol, self._seals = view, symbol, seals

    def explains(self, changes: Sequence[Change], claim: Claim, seal: AnchorSeal) -> bool:
        """Whether the seal fits once that code is left out."""
        if not (changes and self._narrower):
            return False
        if not all(_may_be_unedited(self._view, each) for each in changes):
            return False
        same = symbol_at(self._narrower, self._symbol.address)
        return same is not None and not changes_since(self._narrower, claim, seal, same)

    def still_holds(self, pins: Sequence[Pin], seal: AnchorSeal, patterns: Sequence[str]) -> bool:
        if not (self._narrower and (same := symbol_at(self._narrower, self._symbol.address))):
            return False
        return not find_losses(pins, Holdings(self._narrower, same, patterns), seal)

    @cached_property
    def _narrower(self) -> View | None:
        inner = may_reach_inner_code(self._symbol) and not any(each.inner for each in self._seals)
        outer = bool(self._view.around.way) and not any(each.outer for each in self._seals)
        return _Narrower(self._view, inner, outer) if inner or outer else None


def _may_be_unedited(view: View, change: Change) -> bool:
    source = view.source(change.path)
    return change.sealed_code in ("", change.code) or bool(source and source.has_items_in_macros)


class _Narrower(View):
    def __init__(self, whole: View, lacks_inner: bool, lacks_outer: bool) -> None:
        super().__init__(whole.disk, whole.buffers)
        self._whole, self._lacks_inner, self._lacks_outer = whole, lacks_inner, lacks_outer
        self.knows_components = not lacks_inner

    @property
    def around(self) -> Surroundings:
        return Surroundings() if self._lacks_outer else self._whole.around

    def _load(self, path: str) -> Source | None:
        source = self._whole.source(path)
        return source.once(_without_inner_code) if source and self._lacks_inner else source

    def _listed(self) -> Listing:
        return self._whole.listing() if self._lacks_outer else self._whole.reachable()

    def search(self, family: str, needles: Sequence[bytes]) -> dict[bytes, list[str]]:
        found = self._whole.search(family, needles)
        return {needle: list(filterfalse(self._hides, paths)) for needle, paths in found.items()}

    def _hides(self, path: str) -> bool:
        return (self._lacks_inner and embeds_code(path)) or (self._lacks_outer and is_outside(path))


def _without_inner_code(source: Source) -> Source | None:
    if source.script:
        return None
    if source.language and source.has_items_in_macros:
        return source.read_as(_without_macros(source.language))
    return source


@cache
def _without_macros(language: Language) -> Language:
    return replace(language, unparsed={})
