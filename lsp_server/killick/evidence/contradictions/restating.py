"""A successor that says again what made its predecessor stale."""

import re

from killick.code.names import last_part
from killick.code.patterns import matches
from killick.code.resolving.names import symbol_at
from killick.code.syntax import literals
from killick.code.view import View
from killick.evidence.anchors import Anchor, parse_anchor
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.claim_signature import signature_of
from killick.evidence.contradictions.check import Code
from killick.evidence.contradictions.values import is_given_to
from killick.evidence.pins.choosing import text_of
from killick.evidence.pins.denials import denied_words
from killick.evidence.pins.holdings import Holdings
from killick.evidence.pins.losses import Loss, find_losses
from killick.evidence.pins.respelling import may_be_respelled
from killick.evidence.pins.roles import ABSENT, ACTION, VERSION
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.record import Memory, Pin, anchor_kind

_NO_OBJECTION = ("unparsed", "invalid", "forbidden")
_NUMBER = re.compile(r"(?i)(?<![\w.])v?(-?(?:0[xob][\da-f_]+|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?))")


def restated(view: View, new: Memory, old: Verdict) -> Evidence | None:
    """The broken evidence that speaks against the new words as it did against the old."""
    known = {spec for each in old.anchors for spec in (each.spec, each.followed)}
    added = [each for each in new.anchors if each not in known]
    cited = [each for each in added if anchor_kind(each) == "symbol" or not new.is_implied(each)]
    claim, is_reworded = Claim(new.claim), signature_of(new.claim) != signature_of(old.claim)
    for evidence in old.anchors:
        if evidence.state != "stale" or evidence.reason_code in _NO_OBJECTION:
            continue
        if not (cited or is_reworded):
            return evidence
        losses = _losses(view, old, evidence)
        claimed = [e.pin for e in losses if not is_reworded or _repeats_lost_pin(claim, e)]
        # Other code speaks for what was lost only by having it.
        is_kept = evidence.followed in new.anchors
        witnesses = new.anchors if cited and is_reworded and not is_kept else cited
        if not losses and (evidence.reason_code == "pin-lost" or old.claim in new.claim):
            # Its evidence has gone, or is a pattern, so any of its values may be lost.
            seal, witnesses = old.memory.seal_of(evidence.spec), new.anchors
            claimed = [p for p in (seal.pins if seal else ()) if p.value and restates(claim, p)]
        for pin in claimed:
            if not any(_bears_out(view, claim, pin, each, is_kept) for each in witnesses):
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


def _bears_out(view: View, claim: Claim, pin: Pin, spec: str, is_in_dispute: bool) -> bool:
    """`is_in_dispute` if the new memory also rests on the code that lost the pin."""
    anchor = parse_anchor(spec)
    if pin.role == ABSENT:  # Most code lacks a word, so that outweighs none that has it.
        return anchor.kind in ("symbol", "absent") and not is_in_dispute
    text = "\n".join(_vouched_for(view, anchor))
    if literals.number(pin.value) is not None and (mentions := claim.giving(pin.value)):
        return any(claim.scale(m, each) for each in _NUMBER.findall(text) for m in mentions)
    wanted = re.escape(literals.unquote(pin.value) or pin.value or last_part(pin.name))
    end = "" if pin.role == ACTION else r"(?!\w)"
    return bool(re.search(rf"(?<!\w)v?{wanted}{end}", text, re.IGNORECASE))


def _vouched_for(view: View, anchor: Anchor) -> list[str]:
    """What an anchor checks. That a file exists says nothing of what is in it."""
    if (source := view.source(anchor.file) if anchor.file else None) is None:
        return []
    if anchor.kind == "contains":
        lines = (source.span(*each).start.line for each in matches(source, anchor.target))
        matched = (source.text.slice(*each) for each in matches(source, anchor.target, False))
        return [*map(source.text.line, lines), *matched]
    if anchor.kind == "symbol" and (symbol := symbol_at(view, f"{anchor.path}::{anchor.target}")):
        facts = [f"{each.fact.name} {each.fact.value}" for each in Code(view, [symbol]).facts]
        has_no_facts = symbol.is_guessed or not facts
        return [source.code.slice(symbol.start, symbol.end)] if has_no_facts else facts
    return [str(source.text)] if anchor.kind == "file" else []


def _losses(view: View, verdict: Verdict, evidence: Evidence) -> list[Loss]:
    symbol = symbol_at(view, f"{evidence.path}::{evidence.symbol}")
    seal = verdict.memory.seal_of(evidence.spec)
    if not (symbol and seal and evidence.reason_code == "pin-lost"):
        return []
    claim, holdings = Claim(verdict.claim), Holdings(view, symbol)
    losses = find_losses(seal.pins, holdings, seal)
    return [each for each in losses if not may_be_respelled(claim, each, holdings)]


def _repeats_lost_pin(claim: Claim, loss: Loss) -> bool:
    """A claim that gives the successor too has taken note of the change."""
    now = text_of(loss.successor) if loss.successor else ""
    return restates(claim, loss.pin) and not (now and claim.giving(now))
