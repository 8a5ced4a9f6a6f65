"""For an author: how well a memory can be checked, and which anchors would hold better."""

from collections.abc import Iterator
from dataclasses import dataclass

from killick.code.purposes import is_a_test
from killick.code.resolving.names import symbol_at
from killick.code.source import Source, Symbol
from killick.code.syntax import literals
from killick.code.view import View
from killick.evidence.anchors import Anchor, parse_anchor
from killick.evidence.claims.claim import Claim
from killick.evidence.history.earlier_text import History
from killick.evidence.kinds.absent import files_under
from killick.evidence.kinds.contains import enclosing_symbol, line_pattern
from killick.evidence.pins.choosing import choose_pins
from killick.evidence.pins.holdings import Holdings
from killick.evidence.pins.roles import shown
from killick.evidence.privacy import is_private, quotable
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.record import anchor_kind


def warnings_for(view: View, verdict: Verdict) -> tuple[str, ...]:
    memory, warnings = verdict.memory, []
    declarations = []
    for evidence in verdict.anchors:
        seal = memory.seal_of(evidence.spec)
        symbol = symbol_at(view, f"{evidence.path}::{evidence.symbol}")
        if seal and anchor_kind(evidence.spec) == "absent" and evidence.reason_code != "unchecked":
            glob = parse_anchor(evidence.spec).path
            warnings += [] if files_under(view, glob) else [f"no file fits {glob} yet"]
        if seal and seal.comment:
            warnings.append(f"{evidence.spec} matches only comments, which can outlive the code")
        if symbol and symbol.is_guessed:
            warnings.append(
                f"{symbol.name} was found by keyword, as there is no grammar for {symbol.path}, "
                "so an edit of its block can only flag the memory, and what it uses is not checked"
            )
        elif symbol and seal and evidence.state != "stale" and not is_a_test(symbol):
            declarations.append(symbol)
    if memory.supersedes and not (
        memory.anchors or memory.is_timeless or memory.key or memory.is_personal
    ):
        warnings.append("no evidence backs this claim; give it an anchor to have it checked")
    if declarations and not is_pinned(verdict):
        names = ", ".join(symbol.name for symbol in declarations)
        is_backed = any(each.proves for each in verdict.anchors)
        sequel = "an edit there can only flag it as edited" if is_backed else "nothing verifies it"
        warnings.append(
            f"nothing in the claim could be pinned in {names}, so {sequel}; "
            "name a value, call, parameter or error to have it checked"
        )
    return tuple(warnings)


def is_pinned(verdict: Verdict) -> bool:
    """Whether its evidence says more than that some code exists."""
    patterns = ("contains", "absent")
    return any(each.pins or anchor_kind(each.spec) in patterns for each in verdict.anchors)


_OFTEN = 2
_MANY_COMMITS = 5
_MOST_SUGGESTIONS = 3


@dataclass(frozen=True)
class FragileAnchor:
    id: str
    spec: str
    why: str
    advice: str
    suggestions: tuple[str, ...] = ()
    """Anchors that hold now, to use in its place."""


def fragile_anchors(view: View, history: History, verdict: Verdict) -> Iterator[FragileAnchor]:
    for evidence in (each for each in verdict.anchors if anchor_kind(each.spec) != "absent"):
        if evidence.reason_code != "invalid" and (why := _trouble(history, verdict, evidence)):
            advice, suggestions = _remedy(view, Claim(verdict.claim), evidence)
            specs = tuple(dict.fromkeys(map(str, suggestions)))[:_MOST_SUGGESTIONS]
            yield FragileAnchor(verdict.id, evidence.spec, why, advice, specs)


def _trouble(history: History, verdict: Verdict, evidence: Evidence) -> str | None:
    seal = verdict.memory.seal_of(evidence.spec)
    times = (seal.mended if seal else 0) + (evidence.state == "stale" or evidence.edited)
    if times >= _OFTEN:
        return f"it has gone stale or been edited {times} times"
    anchor = parse_anchor(evidence.spec)
    commits = len(history.commits(anchor.path)) if anchor.kind == "file" else 0
    return f"{commits} recent commits changed that file" if commits >= _MANY_COMMITS else None


def _remedy(view: View, claim: Claim, evidence: Evidence) -> tuple[str, list[Anchor]]:
    anchor, source = parse_anchor(evidence.spec), view.source(evidence.path or "")
    if source is None:
        return "anchor it to a declaration, which is followed when it moves", []
    if is_private(view, source.path):
        return "git ignores that file; anchor the code that reads it", []
    if anchor.kind == "file":
        narrower = _symbols_meant(view, claim, source, None) or _lines_meant(view, claim, source)
        advice = "any edit breaks it; anchor only what the claim is about"
        return advice, narrower or [Anchor("exists", source.path)]
    if anchor.kind == "contains":
        symbol = enclosing_symbol(source, anchor.target)
        found = [_anchor(symbol)] if symbol else _symbols_meant(view, claim, source, None)
        return "a pattern breaks on any respelling; a symbol's pins do not", found
    symbol = source.symbols.get(evidence.symbol or "")
    if symbol and (members := _symbols_meant(view, claim, source, symbol)):
        return "an edit to any member flags it; anchor the member that the claim is about", members
    if evidence.pins:
        return "what it pins keeps changing; say where the value is set, or why, instead", []
    return "it pins nothing, so each edit needs a look; name a value, call or error in it", []


def _symbols_meant(view: View, claim: Claim, source: Source, owner: Symbol | None) -> list[Anchor]:
    """The declarations that the claim names, or else the smallest in which it pins something."""
    inside = [
        each
        for each in source.symbols.values()
        if not each.is_guessed and each is not owner and (owner is None or each.owner is owner)
    ]
    said = {mention.leaf for mention in claim.names if mention.is_code}
    named = [each for each in inside if each.leaf in said]
    pinned = named or [each for each in inside if shown(choose_pins(claim, Holdings(view, each)))]
    return [_anchor(each) for each in sorted(pinned, key=lambda each: each.size)]


def _lines_meant(view: View, claim: Claim, source: Source) -> list[Anchor]:
    exact = [m.text for m in claim.mentions if m.is_code or literals.number(m.text) is not None]
    lines = (source.text.line(number).strip() for number in range(source.text.line_count))
    fitting = (line for line in lines if any(text in line for text in exact if text))
    public = (line for line in fitting if quotable(view, source, line) == line)
    return [Anchor("contains", source.path, line_pattern(line)) for line in public]


def _anchor(symbol: Symbol) -> Anchor:
    return Anchor("symbol", symbol.path, symbol.name)
