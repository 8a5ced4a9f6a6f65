"""What the author of a memory should know about how well it can be checked."""

from killick.code.resolving.names import symbol_at
from killick.code.view import View
from killick.evidence.verdicts import Verdict
from killick.memory.record import anchor_kind


def warnings_for(view: View, verdict: Verdict) -> tuple[str, ...]:
    memory, warnings = verdict.memory, []
    held_by = []
    for evidence in verdict.anchors:
        seal = memory.seal_of(evidence.spec)
        symbol = symbol_at(view, f"{evidence.path}::{evidence.symbol}")
        if seal and seal.comment:
            warnings.append(f"{evidence.spec} matches only comments, which can outlive the code")
        if symbol and symbol.is_guessed:
            warnings.append(
                f"{symbol.name} was found by keyword, as there is no grammar for {symbol.path}, "
                "so the memory is unsealed; a contains: anchor can be verified"
            )
        elif symbol and seal and evidence.state != "stale":
            held_by.append(symbol)
    if memory.supersedes and not (memory.anchors or memory.is_timeless or memory.key):
        warnings.append("no evidence backs this claim; give it an anchor to have it checked")
    if held_by and not is_pinned(verdict):
        names = ", ".join(symbol.name for symbol in held_by)
        warnings.append(
            f"nothing in the claim could be pinned in {names}, so an edit there can only flag it "
            "as edited; name a value, call, parameter or error to have it checked"
        )
    return tuple(warnings)


def is_pinned(verdict: Verdict) -> bool:
    """Whether its evidence says more than that some code exists."""
    return any(each.pins or anchor_kind(each.spec) == "contains" for each in verdict.anchors)
