"""Matching what is gone from a reach with what is in it under a new name or in a new home."""

from collections.abc import Iterable, Sequence

from killick.code.meaning.extents import WITH_FIELDS, bare
from killick.code.names import fold, path_of
from killick.code.resolving.classes import Receiver, members_meant
from killick.code.resolving.guesses import members_named
from killick.code.resolving.names import is_private, symbol_at
from killick.code.resolving.uses import reading_at, uses_of
from killick.code.view import View
from killick.evidence.claims.claim import Claim
from killick.evidence.reach.fingerprints import (
    DECLARATION,
    Renaming,
    leaf_of,
    owner_of,
    parts_of,
    renamed_fingerprint,
)
from killick.memory.record import Dependency

_MOST_NEWCOMERS = 200


def renaming_of(
    view: View,
    claim: Claim,
    sealed: Sequence[Dependency],
    differing: Sequence[Dependency],
    subject: str,
    moves: Iterable[tuple[str, str]],
) -> Renaming:
    """`subject` is where the anchored declaration is now. `moves` are those known already.

    A wrong match does no harm: the fingerprints of those that use it then still differ.
    """
    names = Renaming(moves)
    if bare(sealed[0].address) != subject:
        names = _paired(view, names, sealed[0].address, subject)
    declarations = [each for each in differing if each.sort == DECLARATION]
    said = {part for mention in claim.names for part in mention.parts}
    while gone := [d for d in declarations if not reading_at(view, names.new_address(d.address))]:
        known = {names.new_address(each.address) for each in sealed if each.sort == DECLARATION}
        candidates, before = _newcomers(view, differing, gone, names, known), names
        for old in gone:
            if reading_at(view, names.new_address(old.address)):
                continue
            may_rename = leaf_of(old.address) not in said
            if new := _successor(view, old, candidates, names, may_rename):
                names = _paired(view, names, old.address, new)
                candidates.remove(new)
        if names is before:
            break
    return names


def used_by(view: View, dependency: Dependency, names: Renaming) -> Sequence[str]:
    """What a sealed dependency leads to now."""
    address = names.new_address(dependency.address)
    if dependency.sort == DECLARATION:
        return uses_of(view, address).certain
    if dependency.sort not in tuple(Receiver):
        return ()
    member = names.new_word(dependency.member)
    return members_meant(view, address, Receiver(dependency.sort), member)


def _newcomers(
    view: View,
    differing: Sequence[Dependency],
    gone: Iterable[Dependency],
    names: Renaming,
    known: set[str],
) -> list[str]:
    starts = [each for dependency in differing for each in used_by(view, dependency, names)]
    for each in gone:
        path = path_of(each.address)
        starts += members_named(view, path, leaf_of(each.address)) if owner_of(each.address) else ()
    found = list(dict.fromkeys(each for each in starts if each not in known))
    for address in found:
        if len(found) < _MOST_NEWCOMERS:
            further = uses_of(view, address).certain
            found += [each for each in further if each not in known and each not in found]
    return found


def _successor(
    view: View, old: Dependency, candidates: Sequence[str], names: Renaming, may_rename: bool
) -> str | None:
    def is_unchanged(new: str) -> bool:
        trial = _paired(view, names, old.address, new)
        return renamed_fingerprint(view, DECLARATION, new, "", trial) == old.digest

    alike = [c for c in candidates if c.endswith(WITH_FIELDS) == old.address.endswith(WITH_FIELDS)]
    leaf = leaf_of(old.address)
    spelled = fold if may_rename else str
    namesakes = [each for each in alike if spelled(leaf_of(each)) == spelled(leaf)]
    renamed = (each for each in alike if may_rename and _is_private(view, each))
    edited = (each for each in namesakes if parts_of(each) == parts_of(old.address))
    return next(filter(is_unchanged, [*namesakes, *renamed]), None) or next(edited, None)


def _paired(view: View, names: Renaming, old: str, new: str) -> Renaming:
    """Adds a pair. If the old owner is gone too, it is paired with the new owner."""
    names, old_owner, new_owner = names.plus(old, new), owner_of(old), owner_of(new)
    if old_owner and new_owner and not symbol_at(view, names.new_address(old_owner)):
        return _paired(view, names, old_owner, new_owner) if old_owner != new_owner else names
    return names


def _is_private(view: View, address: str) -> bool:
    """A field that is only set has no declaration, and so nothing but its name to go by."""
    symbol = symbol_at(view, bare(address))
    return is_private(symbol) if symbol else leaf_of(address).startswith(("_", "#", "@"))
