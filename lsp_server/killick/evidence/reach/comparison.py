"""What differs between a sealed reach and the code."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from killick.base.digests import digest
from killick.code.meaning.by_name import excerpt_of
from killick.code.meaning.extents import bare
from killick.code.names import path_of, split_address
from killick.code.resolving.classes import WHOLE_MODULE
from killick.code.source import Symbol
from killick.code.view import View, shared
from killick.evidence.claims.claim import Claim
from killick.evidence.reach.fingerprints import (
    DECLARATION,
    IMPORT,
    Renaming,
    code_digest,
    fingerprint,
    leaf_of,
    renamed_fingerprint,
    unsealed_hashes,
)
from killick.evidence.reach.renames import renaming_of, used_by
from killick.evidence.verdicts import Change, Place
from killick.memory.record import AnchorSeal, Dependency, Reach


def changes_since(
    view: View,
    claim: Claim,
    seal: AnchorSeal,
    symbol: Symbol,
    moves: Iterable[tuple[str, str]] = (),
) -> list[Change]:
    """Nearest first. `symbol` is the anchored declaration, wherever it is now."""
    assert seal.reach
    sealed = seal.reach.dependencies
    differing = [each for each in sealed if not _is_as_sealed(view, each)]
    has_moved = bare(sealed[0].address) != symbol.address
    if not (differing or has_moved):
        return []
    names = renaming_of(view, claim, sealed, differing, symbol.address, moves)
    if names.pairs:
        suspects = (d for d in sealed if d in differing or names.has_moved(d.address))
        differing = [each for each in suspects if not _is_as_sealed(view, each, names)]
    return _Comparison(view, seal, names).changes(differing, has_moved and not seal.reach.is_cut)


def passed_over(view: View, reach: Reach) -> str:
    """For `AnchorSeal.passed_over`."""
    sealed = reach.dependencies
    return " ".join(sorted(set(map(_hash, _used_beyond(view, sealed, sealed, Renaming())))))


def was_passed_over(seal: AnchorSeal, address: str) -> bool:
    return _hash(address) in seal.passed_over


def change_of(view: View, seal: AnchorSeal, sealed: Dependency, now: str) -> Change:
    """For a declaration or an import that is at `now`, or else gone."""
    code, place = _look(view, sealed.sort, now)
    path, name = split_address(now if code else sealed.address)
    return Change(
        path,
        bare(name),
        "edited" if code else "gone",
        sealed.address,
        now if code else "",
        sealed.sort,
        sealed.code,
        dict(seal.blobs).get(path_of(sealed.address), ""),
        code,
        place,
    )


def _is_as_sealed(view: View, sealed: Dependency, names: Renaming | None = None) -> bool:
    sort, address, member = sealed.sort, sealed.address, sealed.member
    if names:
        address = names.new_address(address)
        found = renamed_fingerprint(view, sort, address, names.new_word(member), names)
    else:
        found = fingerprint(view, sort, address, member)
    return found == sealed.digest and _keeps_mentioned(view, sealed, address)


class _Comparison:
    def __init__(self, view: View, seal: AnchorSeal, names: Renaming) -> None:
        assert seal.reach
        self._view, self._seal, self._names = view, seal, names
        self._sealed = seal.reach.dependencies

    def changes(self, differing: Sequence[Dependency], has_moved: bool) -> list[Change]:
        """Unedited code may now mean something else. Then the import or override is named."""
        edits, unedited = list[Change](), list[Dependency]()
        for each in (each for each in differing if each.sort == DECLARATION):
            change = self._change(each)
            if change.code == each.code and _keeps_mentioned(self._view, each, change.now):
                unedited.append(each)
            else:
                edits.append(change)
        lookups = [each for each in differing if each.sort not in (DECLARATION, IMPORT)]
        imports = [self._change(each) for each in differing if each.sort == IMPORT and unedited]
        # Under another class, `self.helper` may be another method.
        rebound = [*unedited, *lookups, *([self._sealed[0]] if has_moved else [])]
        causes = [*_own_edits(imports), *self._newcomers(rebound)]
        if edits or causes:
            return [*edits, *causes]
        heads = (head for each in lookups for head in self._to_blame(each))
        return list(map(self._change, dict.fromkeys([*unedited, *heads])))

    def _to_blame(self, lookup: Dependency) -> list[Dependency]:
        """Its class. A module has no code of its own, so for one, what it no longer offers."""
        path, name = split_address(lookup.address)
        if name != WHOLE_MODULE:
            return [Dependency(DECLARATION, lookup.address, "")]
        offered = used_by(self._view, lookup, self._names)
        own = (d for d in self._sealed if d.sort == DECLARATION and path_of(d.address) == path)
        return [each for each in own if bare(each.address) not in offered] or [self._sealed[0]]

    def _change(self, sealed: Dependency) -> Change:
        return change_of(self._view, self._seal, sealed, self._names.new_address(sealed.address))

    def _newcomers(self, users: Sequence[Dependency]) -> Iterator[Change]:
        if not users:
            return
        for address in _used_beyond(self._view, self._sealed, users, self._names):
            if was_passed_over(self._seal, self._names.old_address(address)):
                continue
            code, place = _look(self._view, DECLARATION, address)
            path, name = split_address(address)
            blob = dict(self._seal.blobs).get(path, "")
            change = Change(path, bare(name), "new", now=address)
            yield replace(change, sealed_blob=blob, code=code, place=place)


def _used_beyond(
    view: View, sealed: Sequence[Dependency], users: Iterable[Dependency], names: Renaming
) -> list[str]:
    """What some of the sealed dependencies lead to now, outside the seal."""
    known = {bare(names.new_address(d.address)) for d in sealed if d.sort == DECLARATION}
    used = dict.fromkeys(each for user in users for each in used_by(view, user, names))
    return [each for each in used if bare(each) not in known]


def _hash(address: str) -> str:
    return digest(bare(address), 6)


def _own_edits(imports: Sequence[Change]) -> list[Change]:
    """The imports whose own statement changed, and not merely what it leads to."""
    return [each for each in imports if each.fate == "edited" and each.code != each.sealed_code]


def _keeps_mentioned(view: View, sealed: Dependency, now: str) -> bool:
    """Whether it still has the variable names and annotations that the claim relies on."""
    return not sealed.mentioned or unsealed_hashes(view, now).issuperset(sealed.mentioned)


@shared
def _look(view: View, sort: str, address: str) -> tuple[str, Place | None]:
    """The digest of its code, and where to point at it."""
    path, name = split_address(address)
    if (source := view.source(path)) is None or not (code := code_digest(source, sort, name)):
        return "", None
    symbol = source.symbols.get(bare(name)) if sort == DECLARATION else None
    if symbol:
        return code, Place(path, symbol.name_spans[0])
    lines = excerpt_of(source, name, is_import=sort == IMPORT)
    named = (n for n in lines if leaf_of(address) in source.code.line(n))
    return code, Place(path, source.line_span(next(named, lines[0] if lines else 0)))
