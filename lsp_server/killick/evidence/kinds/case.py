"""What the check of one anchor has to go on, and the findings that all kinds share."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from killick.code.names import grouped
from killick.code.source import Source
from killick.code.view import View
from killick.evidence.anchors import Anchor
from killick.evidence.claims.claim import Claim
from killick.evidence.verdicts import Evidence, Place, ReasonCode, Rewording
from killick.memory.record import AnchorSeal


class Case(NamedTuple):
    view: View
    claim: Claim
    spec: str
    anchor: Anchor
    seal: AnchorSeal | None
    symbols: Sequence[tuple[Anchor, Evidence]] = ()
    """The same memory's `symbol:` anchors, already checked, for the others to move with."""
    patterns: tuple[str, ...] = ()
    """In sealing a function: those that it is to be narrowed to."""
    is_cited_test: bool = False
    """In sealing a test: the code that it tests has an anchor of its own."""
    all_seals: Sequence[AnchorSeal] = ()
    """The memory's. What any of them could see, the others must answer for too."""

    def evidence(self) -> Evidence:
        """The finding that all is as it was."""
        anchor, is_sealed = self.anchor, self.seal is not None
        return Evidence(self.spec, sealed=is_sealed, path=anchor.path, followed=str(anchor))

    def is_unparsed(self, source: Source | None) -> bool:
        """Whether syntax errors that came after the seal may be hiding the evidence."""
        return bool(source and source.errors) and not (self.seal and self.seal.errors)


def moved(evidence: Evidence, now: Anchor, move: str, rewordings: Iterable[Rewording]) -> Evidence:
    return replace(
        evidence,
        state="moved",
        reason_code="moved",
        reason=f"moved: {move}",
        path=now.path,
        move=move,
        followed=str(now),
        rewordings=tuple(rewordings),
    )


def unparsed(evidence: Evidence, path: str) -> Evidence:
    return evidence.broken("unparsed", f"{path} has syntax errors, so this cannot be checked")


def no_file(case: Case, code: ReasonCode, candidates: Sequence[str] = ()) -> Evidence:
    view, path = case.view, case.anchor.path
    if obstacle := view.obstacle(path):
        return case.evidence().broken("invalid", f"{path} {obstacle}")
    return case.evidence().broken(code, f"{path} does not exist{which_of(candidates)}")


def top_of(source: Source) -> Place:
    return Place(source.path, source.text.line_span(0))


def which_of(candidates: Sequence[str]) -> str:
    return f"; it could now be {' or '.join(candidates[:5])}" if candidates else ""


def nearest(wanted: str, known: Iterable[str], separator: str) -> str | None:
    """The known name or path that a mistyped one most likely means."""
    known, leaf = list(known), wanted.rpartition(separator)[2].lower()
    by_leaf = grouped(known, lambda each: each.rpartition(separator)[2].lower())
    candidates, cutoff = (by_leaf[leaf], 0) if leaf in by_leaf else (known, 0.6)
    if matches := difflib.get_close_matches(wanted, candidates, n=1, cutoff=cutoff):
        return matches[0]
    leaves = difflib.get_close_matches(leaf, by_leaf, n=1, cutoff=0.7)
    return by_leaf[leaves[0]][-1] if leaves else None
