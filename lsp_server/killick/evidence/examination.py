"""Checking each of a memory's anchors, by its kind."""

from collections.abc import Callable

from killick.code.view import View
from killick.evidence.anchors import Anchor, AnchorError, parse_anchor
from killick.evidence.claims import Claim
from killick.evidence.kinds.case import Case
from killick.evidence.kinds.intact import check_intact
from killick.evidence.verdicts import Evidence
from killick.frozen import replace
from killick.memory.record import Memory, anchor_kind


def examine(
    view: View, memory: Memory, check_support: Callable[[Evidence, str], Evidence]
) -> tuple[Evidence, ...]:
    claim, found = Claim(memory.claim), {}
    symbols: list[tuple[Anchor, Evidence]] = []
    for spec in sorted(memory.anchors, key=lambda each: anchor_kind(each) != "symbol"):
        try:
            anchor = parse_anchor(spec)
            case = Case(view, claim, spec, anchor, memory.seal_of(spec), symbols)
            if anchor.kind == "memory":
                evidence = check_support(replace(case.evidence(), path=None), anchor.target)
            else:
                evidence = _check(case)
        except AnchorError as error:
            found[spec] = Evidence(spec, sealed=False).broken("invalid", str(error))
            continue
        if memory.is_implied(spec):
            evidence = replace(evidence, implied=True, proves=bool(evidence.pins))
        if anchor.kind == "symbol":
            symbols.append((anchor, evidence))
        found[spec] = evidence
    return tuple(found[spec] for spec in memory.anchors)


def _check(case: Case) -> Evidence:
    if case.anchor.kind == "symbol" and (intact := check_intact(case)):
        return intact
    # These bring in all that it takes to follow a move or to tell what was lost.
    from killick.evidence.kinds import contains, path, symbol

    checks = {
        "symbol": symbol.check,
        "contains": contains.check,
        "exists": path.check,
        "file": path.check,
    }
    return checks[case.anchor.kind](case)
