"""Vouching for a memory again, and recording where its code has gone."""

from collections.abc import Sequence

from killick.base.errors import KillickError
from killick.engine import dealt_cards
from killick.engine.amending import guard_lifetime
from killick.engine.guards import Wish
from killick.engine.transaction import Transaction
from killick.evidence.drafting import renewed
from killick.evidence.judge import Judge
from killick.evidence.moves.renamed_paths import with_renamed_paths
from killick.evidence.sealing import (
    awaits_seal,
    in_the_new_form,
    is_plain_move,
    reseal_refusal,
    seal_again,
)
from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory, SealedBy
from killick.render.account import named


def reseal(transaction: Transaction, reference: str, force: bool, ttl: str, source: str) -> Memory:
    verdict = transaction.judge.verdict(transaction.memories.find(reference))
    by = SealedBy(transaction.author, source, transaction.now)
    memory = seal_again(transaction.judge, verdict, by, force and not transaction.caller.is_agent)
    if transaction.caller.is_agent and dealt_cards.is_outdated(transaction.judge.view, verdict):
        raise KillickError(f"{memory.id} has changed since its card was shown; `get` it again")
    # The seal's time renews it, so that its own file can stay as it is.
    is_undated = not (memory.updated or memory.created)
    words = f"reseal {named(memory)}" + (f" for {ttl}" if ttl else "")
    words += f" ({verdict.reason})" if verdict.reason else ""
    wish = Wish(words, {"action": "reseal", "id": memory.id, "ttl": ttl})
    guard_lifetime(transaction, verdict.memory, ttl, wish)
    return transaction.save(
        renewed(memory, ttl, transaction.now) if ttl or is_undated else memory, wish=wish
    )


def reseal_each(
    transaction: Transaction, references: Sequence[str], force: bool, ttl: str, source: str
) -> list[Memory]:
    ids = dict.fromkeys(transaction.snapshot.find(each).id for each in references)
    return [reseal(transaction.home_of(each), each, force, ttl, source) for each in ids]


def record_moves(transaction: Transaction, with_unsealed: bool) -> list[Memory]:
    """Reseal whatever needs nobody's judgement. Nobody has looked, so nothing gets younger."""
    view, resealed = transaction.judge.view, []
    for memory in transaction.memories.all.active():
        verdict = transaction.judge.verdict(memory)
        is_half_typed = not view.half_typed.isdisjoint(each.path for each in verdict.anchors)
        if is_half_typed or not transaction.guards.allows(memory, memory):
            continue
        is_old_form = not memory.seals and memory.inline_seal is not None and verdict.is_verified
        is_due = is_plain_move(verdict) or (
            with_unsealed and _awaits_seal(transaction.judge, verdict)
        )
        if not is_due and (rewritten := in_the_new_form(view, verdict)):
            resealed.append(transaction.save(rewritten))
        elif is_due or is_old_form:
            by = verdict.sealed_by or SealedBy(
                transaction.author, "", memory.updated or memory.created
            )
            resealed.append(transaction.save(seal_again(transaction.judge, verdict, by)))
    return resealed


def record_renames(transaction: Transaction, renames: Sequence[tuple[str, str]]) -> None:
    """Point anchors at files and folders that the user renamed. Seals stay as they are."""
    for memory in transaction.memories.all.active():
        if (renamed := with_renamed_paths(memory, renames)) != memory:
            transaction.save(renamed)


def _awaits_seal(judge: Judge, verdict: Verdict) -> bool:
    is_due = awaits_seal(judge.view, verdict) and not verdict.edited
    return is_due and reseal_refusal(judge.view, verdict) is None
