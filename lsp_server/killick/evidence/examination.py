"""Checking each of a memory's anchors, by its kind, against the seal that fits best."""

from collections.abc import Callable
from dataclasses import replace

from killick.code.patterns import PatternError
from killick.code.purposes import is_test_code
from killick.code.view import View
from killick.evidence.anchors import Anchor, AnchorError, parse_anchor
from killick.evidence.claims.claim import Claim
from killick.evidence.contradictions.objections import objection_to
from killick.evidence.history.upgrading import upgraded
from killick.evidence.kinds import absent, contains, path, symbol
from killick.evidence.kinds.case import Case
from killick.evidence.not_checked_out import unless_not_checked_out
from killick.evidence.privacy import discreet
from killick.evidence.verdicts import Evidence
from killick.memory.record import SCHEME, Memory, Seal, anchor_kind, claim_hash

CheckSupport = Callable[[Evidence, str], Evidence]
_CHECKS = {
    "symbol": symbol.check,
    "contains": contains.check,
    "absent": absent.check,
    "exists": path.check,
    "file": path.check,
}
_ANOTHER_SEAL_MAY_FIT = ("edited", "pin-lost", "file-changed")


def examine(view: View, memory: Memory, check_support: CheckSupport) -> tuple[Evidence, ...]:
    """Any seal that fits will do: a merge brings two, and code may go back to an old one."""
    words = claim_hash(memory.claim)
    seals = [each for each in memory.seals if each.claim == words]
    if not seals and memory.inline_seal and memory.inline_seal.claim == words:
        seals = [upgraded(view, memory, memory.inline_seal)]
    seal = seals[0] if seals else None
    found = _against(view, memory, seal, check_support)
    if any(each.reason_code in _ANOTHER_SEAL_MAY_FIT for each in found):
        others = ((each, _against(view, memory, each, check_support)) for each in seals[1:])
        seal, found = next((pair for pair in others if all(map(_fits, pair[1]))), (seal, found))
    # Any other seal was held against the code when it was made.
    if seal and (seal.scheme < SCHEME or seal.may_be_contradicted):
        found = _with_objection(view, memory, found)
    return tuple(discreet(view, each) for each in found)


def has_own_change(view: View, memory: Memory) -> bool:
    """Whether its own code may differ from its seal. This leaves out the costly reach."""
    for spec in memory.anchors:
        if anchor_kind(spec) == "absent":
            return True
        seal = memory.seal_of(spec)
        if seal and anchor_kind(spec) == "symbol":
            anchor = parse_anchor(spec)
            symbol = (source := view.source(anchor.path)) and source.symbols.get(anchor.target)
            if not symbol or symbol.shape != seal.shape:
                return True
    return False


def _against(
    view: View, memory: Memory, seal: Seal | None, check_support: CheckSupport
) -> tuple[Evidence, ...]:
    claim, found = Claim(memory.claim), {}
    symbols: list[tuple[Anchor, Evidence]] = []
    all_seals = [anchor for each in memory.seals for anchor in each.anchors]
    for spec in sorted(memory.anchors, key=_followers_last):
        try:
            anchor = parse_anchor(spec)
            its_seal = seal.of(spec) if seal else None
            case = Case(view, claim, spec, anchor, its_seal, symbols, all_seals=all_seals)
            if anchor.kind == "memory":
                evidence = check_support(replace(case.evidence(), path=None), anchor.target)
            else:
                evidence = unless_not_checked_out(case, _CHECKS[anchor.kind](case))
        except (AnchorError, PatternError) as error:
            found[spec] = Evidence(spec, sealed=False).broken("invalid", str(error))
            continue
        if memory.is_implied(spec):
            evidence = replace(evidence, implied=True, proves=bool(evidence.pins))
        if anchor.kind == "symbol":
            symbols.append((anchor, evidence))
        found[spec] = replace(evidence, sealed_by=seal.by) if seal else evidence
    return tuple(found[spec] for spec in memory.anchors)


def _followers_last(spec: str) -> tuple[bool, bool]:
    """Matches, files and tests move with the declarations that were checked before them."""
    return anchor_kind(spec) != "symbol", is_test_code(spec.partition(":")[2])


def _with_objection(
    view: View, memory: Memory, found: tuple[Evidence, ...]
) -> tuple[Evidence, ...]:
    if any(each.state == "stale" for each in found):
        return found
    declared = [each for each in found if each.symbol]
    objection = objection_to(view, memory.claim, (f"{e.path}::{e.symbol}" for e in declared))
    if objection is None:
        return found
    contradicted = replace(
        declared[0],
        sealed=False,
        reason_code="contradicted",
        reason=objection.reason,
        blame=objection.places[0],
    )
    return tuple(contradicted if each is declared[0] else each for each in found)


def _fits(evidence: Evidence) -> bool:
    return evidence.state != "stale" and evidence.sealed and not evidence.edited
