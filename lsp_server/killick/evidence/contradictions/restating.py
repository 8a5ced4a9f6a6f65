"""A successor that says again what made its predecessor stale."""

from killick.code.names import last_part
from killick.code.resolving.names import symbol_at
from killick.code.view import View
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.claim_signature import signature_of
from killick.evidence.contradictions.values import is_given_to
from killick.evidence.pins.choosing import text_of
from killick.evidence.pins.denials import denied_words
from killick.evidence.pins.holdings import Holdings
from killick.evidence.pins.losses import Loss, find_losses
from killick.evidence.pins.roles import ABSENT, ACTION, VERSION
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.record import Memory, Pin, anchor_kind

_NO_OBJECTION = ("unparsed", "invalid", "forbidden")


def restated(view: View, new: Memory, old: Verdict) -> Evidence | None:
    """The broken evidence that speaks against the new words as it did against the old."""
    known = {spec for each in old.anchors for spec in (each.spec, each.followed)}
    added = (each for each in new.anchors if each not in known)
    if any(anchor_kind(each) == "symbol" or not new.is_implied(each) for each in added):
        return None  # It is said of other code.
    claim, is_reworded = Claim(new.claim), signature_of(new.claim) != signature_of(old.claim)
    for evidence in old.anchors:
        if evidence.state != "stale" or evidence.reason_code in _NO_OBJECTION:
            continue
        if not is_reworded or any(
            _repeats_lost_pin(claim, each) for each in _losses(view, old, evidence)
        ):
            return evidence
    return None


def restates(claim: Claim, pin: Pin) -> bool:
    """Whether a claim still asserts what a pin stands for."""
    if pin.role == ABSENT:
        return english.telling_stems([pin.name]) <= english.telling_stems(denied_words(claim))
    if pin.role == ACTION:
        mentions = [m for m in claim.names if english.stem(m.text) == english.stem(pin.name)]
    elif pin.role == VERSION:
        mentions = [m for m in claim.mentions if m.text == pin.value]
    elif pin.value:
        mentions = claim.giving(pin.value)
        # "timeout is 50, and it tries 30 times" has moved on from `timeout=30`.
        if pin.name and (given := [m for m in claim.mentions if is_given_to(claim, m, pin.name)]):
            mentions = [each for each in mentions if each in given]
    else:
        mentions = [m for m in claim.mentions if pin.name and m.leaf == last_part(pin.name)]
        mentions += claim.spelling_out(pin.name)
    return any(usage.is_asserted(claim, mention) for mention in mentions)


def _losses(view: View, verdict: Verdict, evidence: Evidence) -> list[Loss]:
    symbol = symbol_at(view, f"{evidence.path}::{evidence.symbol}")
    seal = verdict.memory.seal_of(evidence.spec)
    if not (symbol and seal and evidence.reason_code == "pin-lost"):
        return []
    return find_losses(seal.pins, Holdings(view, symbol), seal)


def _repeats_lost_pin(claim: Claim, loss: Loss) -> bool:
    """A claim that gives the successor too has taken note of the change."""
    now = text_of(loss.successor) if loss.successor else ""
    return restates(claim, loss.pin) and not (now and claim.giving(now))
