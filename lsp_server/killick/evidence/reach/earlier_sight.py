"""Seals without the mark `inner` are blind to components, and to the items in Rust's macro calls.

A name that led nowhere when it was sealed may lead to one of those now, though nothing has changed.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse

from killick.code.disk import Listing
from killick.code.embedded import embeds_code
from killick.code.languages import family_of
from killick.code.languages.table import Language
from killick.code.source import Source, Symbol
from killick.code.view import View
from killick.evidence.claims.claim import Claim
from killick.evidence.reach.comparison import changes_since
from killick.evidence.verdicts import Change
from killick.memory.record import AnchorSeal


def may_reach_inner_code(symbol: Symbol) -> bool:
    return family_of(symbol.path) in ("javascript", "rust")


def has_only_come_into_sight(
    view: View, claim: Claim, seal: AnchorSeal, symbol: Symbol, changes: Sequence[Change]
) -> bool:
    """Whether the seal fits once that code is left out."""
    if not (changes and may_reach_inner_code(symbol)):
        return False
    if not all(_may_be_unedited(view, each) for each in changes):
        return False
    narrower = _WithoutInnerCode(view)
    source = narrower.source(symbol.path)
    same = source.symbols.get(symbol.name) if source else None
    return same is not None and not changes_since(narrower, claim, seal, same)


def _may_be_unedited(view: View, change: Change) -> bool:
    source = view.source(change.path)
    is_unedited = change.fate == "new" or change.code == change.sealed_code
    return is_unedited or bool(source and source.has_items_in_macros)


class _WithoutInnerCode(View):
    def __init__(self, whole: View) -> None:
        super().__init__(whole.disk, whole.buffers)
        self._whole = whole

    def _load(self, path: str) -> Source | None:
        source = self._whole.source(path)
        return source.once(_without_inner_code) if source else None

    def _listed(self) -> Listing:
        return self._whole.listing()

    def search(self, family: str, needles: Sequence[bytes]) -> dict[bytes, list[str]]:
        found = self._whole.search(family, needles)
        return {needle: list(filterfalse(embeds_code, paths)) for needle, paths in found.items()}


def _without_inner_code(source: Source) -> Source | None:
    if source.script:
        return None
    if source.language and source.has_items_in_macros:
        return source.read_as(_without_macros(source.language))
    return source


@cache
def _without_macros(language: Language) -> Language:
    return replace(language, unparsed={})
