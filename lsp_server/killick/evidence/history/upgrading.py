"""Seals of scheme 1 have no reach. It is taken from the commit that wrote the seal."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from killick.base.errors import KillickError
from killick.base.lru import LruCache
from killick.code import git
from killick.code.disk import Disk
from killick.code.git.timeline import CommitFiles
from killick.code.patterns import PatternError
from killick.code.view import View
from killick.evidence.anchors import AnchorError, parse_anchor
from killick.evidence.claims.claim import Claim
from killick.evidence.kinds import contains, symbol
from killick.evidence.kinds.case import Case
from killick.evidence.privacy import discreet_seal
from killick.memory.record import AnchorSeal, Memory, Seal, SealedBy
from killick.memory.store.folder import read_entry

_SEAL_LINE = r"^ *- \{(scheme|anchor|pin): "
_MOST_COMMITS_OPEN = 4
_ADDITIONS: dict[str, Callable[[Case], AnchorSeal | None]] = {
    "symbol": symbol.with_reach,
    "contains": contains.with_matches,
}


class _Past:
    """What one disk's history has given so far."""

    def __init__(self) -> None:
        self.seals: dict[tuple[str, Seal], Seal] = {}
        self.views: LruCache[str, View] = LruCache(budget=_MOST_COMMITS_OPEN)


_PASTS: WeakKeyDictionary[Disk, _Past] = WeakKeyDictionary()
_HEADS: WeakKeyDictionary[View, str | None] = WeakKeyDictionary()


def upgraded(view: View, memory: Memory, seal: Seal) -> Seal:
    """An anchor for which no commit has the sealed code stays as it is."""
    sealed_at = memory.updated or memory.created
    seal = replace(seal, by=SealedBy(memory.author, memory.source, sealed_at))
    disk = view.disk.live
    past, key = _PASTS.setdefault(disk, _Past()), (memory.file, seal)
    if key in past.seals:
        return past.seals[key]
    if view not in _HEADS:
        _HEADS[view] = git.head(view.root)
    head, folder = _HEADS[view], memory.file.rpartition("/")[0]
    commit = _sealing_commits(view.root, folder, head).get(memory.file) if head else None
    try:
        then = _view_at(disk, past, commit) if commit else None
        if then is None or not _has_seal(then, memory):
            return seal
        anchors = tuple(_upgraded(then, Claim(memory.claim), each) for each in seal.anchors)
    except KillickError:  # A partial clone lacks the files.
        return seal
    past.seals[key] = replace(seal, anchors=anchors)
    return past.seals[key]


def _upgraded(then: View, claim: Claim, sealed: AnchorSeal) -> AnchorSeal:
    try:
        anchor = parse_anchor(sealed.anchor)
        add = _ADDITIONS.get(anchor.kind)
        fuller = add(Case(then, claim, sealed.anchor, anchor, sealed)) if add else None
    except (AnchorError, PatternError):
        return sealed
    return discreet_seal(then, anchor.path, claim, fuller) if fuller else sealed


def _has_seal(then: View, memory: Memory) -> bool:
    source = then.source(memory.file)
    entry = read_entry(str(source.text), memory.file) if source else None
    return isinstance(entry, Memory) and entry.inline_seal == memory.inline_seal


def _view_at(disk: Disk, past: _Past, commit: str) -> View:
    if (view := past.views.get(commit)) is None:
        past.views.put(commit, view := View(CommitFiles(disk, commit)), 1)
    return view


@lru_cache(maxsize=4)
def _sealing_commits(root: Path, folder: str, _head: str) -> dict[str, str]:
    return git.last_commits_changing(root, _SEAL_LINE, folder)
