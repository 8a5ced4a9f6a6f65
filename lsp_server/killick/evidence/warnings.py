"""What the author of a memory should know about how well it can be checked."""

from collections.abc import Iterator

from killick.code import literals
from killick.code.languages.table import Role
from killick.code.names import last_part
from killick.code.resolving.names import symbol_at
from killick.code.view import View
from killick.evidence.claims import Claim
from killick.evidence.holdings import Held, Holdings
from killick.evidence.mentions import Mention
from killick.evidence.verdicts import Verdict
from killick.memory.record import anchor_kind

_MOST_VALUES_NAMED = 3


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
            held_by.append(Holdings(view, symbol))
    if len(held_by) == len([each for each in verdict.anchors if each.symbol]):
        warnings += _contradictions(Claim(memory.claim), held_by)
    if memory.supersedes and not (memory.anchors or memory.is_timeless or memory.key):
        warnings.append("no evidence backs this claim; give it an anchor to have it checked")
    if held_by and not is_pinned(verdict):
        names = ", ".join(holdings.symbol.name for holdings in held_by)
        warnings.append(
            f"nothing in the claim could be pinned in {names}, so an edit there can only flag it "
            "as edited; name a value, call, parameter or error to have it checked"
        )
    return tuple(warnings)


def is_pinned(verdict: Verdict) -> bool:
    """Whether its evidence says more than that some code exists."""
    return any(each.pins or anchor_kind(each.spec) == "contains" for each in verdict.anchors)


def is_contradicted(view: View, verdict: Verdict) -> bool:
    symbols = (symbol_at(view, f"{each.path}::{each.symbol}") for each in verdict.anchors)
    return any(_contradictions(Claim(verdict.claim), [Holdings(view, s) for s in symbols if s]))


def _contradictions(claim: Claim, held_by: list[Holdings]) -> Iterator[str]:
    """A value in the claim that the code has nowhere, in a place where the code has another."""
    if not any(map(_sort_of_mention, claim.mentions)):
        return
    held = [h for r in held_by for h in (*r.own, *r.constants) if literals.is_literal(h.fact.value)]
    bindings = [each for each in held if _is_about(claim, each)]
    giving = {value: set(claim.giving(value)) for value in {each.fact.value for each in held}}
    for mention in claim.mentions:
        if not (sort := _sort_of_mention(mention)) or mention.before == "not":
            continue
        rivals = [each for each in bindings if _sort_of(each.fact.value) == sort]
        # A number can be told wrong even when the claim does not say what it is the value of.
        rivals = rivals or [h for h in held if sort == "number" == _sort_of(h.fact.value)]
        is_given = any(
            mention in giving[each.fact.value]
            for each in held
            if sort != "constant" or each in rivals
        )
        is_quoted_from = any(mention.text in (literals.unquote(h.fact.value) or "") for h in held)
        are_all_named = all(giving[each.fact.value] for each in rivals)
        if not (is_given or is_quoted_from or are_all_named):
            values = list(dict.fromkeys(map(_spell, rivals)))[:_MOST_VALUES_NAMED]
            yield f"the claim says {mention.text}, but the code has {', '.join(values)}"


def _is_about(claim: Claim, held: Held) -> bool:
    fact = held.fact
    return fact.role is Role.VALUE or any(
        mention.leaf == last_part(fact.name) and (mention.is_code or fact.role is Role.DEFAULT)
        for mention in claim.names
    )


def _spell(held: Held) -> str:
    name = held.fact.name or (
        held.holder.leaf if held.holder.kind in ("constant", "field", "key") else ""
    )
    return f"{name} = {held.spelling}" if name else held.spelling


def _sort_of_mention(mention: Mention) -> str | None:
    if mention.kind in ("number", "string"):
        return mention.kind
    return "constant" if mention.text in ("True", "False", "true", "false") else None


def _sort_of(value: str) -> str:
    if value.lower() in literals.CONSTANTS:
        return "constant"
    return "string" if value.startswith('"') else "number"
