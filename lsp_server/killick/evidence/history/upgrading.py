"""Seals of scheme 1 have no reach. It is taken from the commit that vouched for them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from killick.base.errors import KillickError
from killick.base.lru import LruCache
from killick.code import git
from killick.code.disk import Disk
from killick.code.git.timeline import CommitFiles
from killick.code.patterns import PatternError
from killick.code.view import View
from killick.evidence.anchors import Anchor, AnchorError, parse_anchor
from killick.evidence.claims.claim import Claim
from killick.evidence.history.rereading import reread
from killick.evidence.history.vouching import Vouching, last_vouching
from killick.evidence.kinds import contains, symbol
from killick.evidence.kinds.case import Case
from killick.evidence.privacy import discreet_seal
from killick.memory.record import AnchorSeal, Memory, Seal, SealedBy

_MOST_COMMITS_OPEN = 4
_ADDITIONS: dict[str, Callable[[Case], AnchorSeal | None]] = {
    "symbol": symbol.with_reach,
    "contains": contains.with_matches,
}


class _Past:
    """What one disk's history has given so far."""

    def __init__(self) -> None:
        self.seals: dict[tuple[str, Seal], Seal] = {}
        self.views: LruCache[tuple[str, Path], View] = LruCache(budget=_MOST_COMMITS_OPEN)


_PASTS: WeakKeyDictionary[Disk, _Past] = WeakKeyDictionary()
_HEADS: WeakKeyDictionary[View, str | None] = WeakKeyDictionary()


def upgraded(view: View, memory: Memory, inline: Seal) -> Seal:
    seal = _from_its_commit(view, memory, inline)
    return replace(seal, anchors=tuple(_from_the_files(view, each) for each in seal.anchors))


def _from_the_files(view: View, sealed: AnchorSeal) -> AnchorSeal:
    """The sealed bytes may be in no commit, and yet still be there."""
    try:
        return sealed if sealed.reach else reread(view, parse_anchor(sealed.anchor), sealed)
    except AnchorError:
        return sealed


def _from_its_commit(view: View, memory: Memory, inline: Seal) -> Seal:
    """An anchor for which no commit has the sealed code stays as it is."""
    sealed_at = memory.updated or memory.created
    seal = replace(inline, by=SealedBy(memory.author, memory.source, sealed_at))
    disk = view.disk.live
    past, key = _PASTS.setdefault(disk, _Past()), (memory.file, seal)
    if key in past.seals:
        return past.seals[key]
    if view not in _HEADS:
        _HEADS[view] = git.head(view.root)
    head = _HEADS[view]
    if not (vouching := last_vouching(view.root, head, memory, inline) if head else None):
        return seal
    try:
        then, claim = _view_at(disk, past, vouching), Claim(memory.claim)
        anchors = tuple(_upgraded(then, claim, each, vouching.seal) for each in seal.anchors)
    except KillickError:  # A partial clone lacks the files.
        return seal
    past.seals[key] = replace(seal, anchors=anchors)
    return past.seals[key]


def _upgraded(then: View, claim: Claim, sealed: AnchorSeal, vouched: Seal) -> AnchorSeal:
    try:
        if (anchor := _before_its_moves(sealed, vouched)) is None:
            return sealed
        sealed, add = reread(then, anchor, sealed), _ADDITIONS.get(anchor.kind)
        fuller = add(Case(then, claim, sealed.anchor, anchor, sealed)) if add else None
    except (AnchorError, PatternError):
        return sealed
    return discreet_seal(then, anchor.path, claim, fuller) if fuller else sealed


def _before_its_moves(sealed: AnchorSeal, vouched: Seal) -> Anchor | None:
    """Where its evidence was when somebody vouched for it, unless that cannot be told."""
    if vouched.of(sealed.anchor):
        return parse_anchor(sealed.anchor)
    same = [each for each in vouched.anchors if _essence(each) == _essence(sealed)]
    return parse_anchor(same[0].anchor) if len(same) == 1 else None


def _essence(sealed: AnchorSeal) -> tuple[str, str]:
    """What a move leaves as it is."""
    anchor = parse_anchor(sealed.anchor)
    return anchor.kind, anchor.target if anchor.kind == "contains" else sealed.shape


def _view_at(disk: Disk, past: _Past, vouching: Vouching) -> View:
    commit, root = key = vouching.commit, vouching.root
    if (view := past.views.get(key)) is None:
        files = CommitFiles(disk, commit, former_root=None if root == disk.root else root)
        past.views.put(key, view := View(files), 1)
    return view
